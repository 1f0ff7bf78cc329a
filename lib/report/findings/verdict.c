/* How a pack's text report ends: what was left unchecked and why, then the verdict on one line. */
#include <inttypes.h>
#include <string.h>

#include "report/findings/formats.h"

enum {
    MOST_NAMED = 3,     /* things on one line */
    MOST_REASONS = 8,   /* lines above the verdict */
    LONGEST_TEXT = 400, /* bytes of a name or a reason */
};

struct reason {
    const char *text;
    struct pack_strings things;
};

static void print_things(const struct pack_rendering *rendering, const struct pack_strings *things)
{
    size_t most = rendering->verbose || things->count <= MOST_NAMED ? things->count : MOST_NAMED;
    for (size_t i = 0; i < most; i++)
        fprintf(rendering->out->file, "%s%s", i ? ", " : "",
                pack_abridged(rendering->arena, things->items[i], LONGEST_TEXT));
    if (most < things->count)
        fprintf(rendering->out->file, " and %zu more", things->count - most);
}

static void print_reasons(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome)
{
    struct pack_arena *arena = rendering->arena;
    struct reason *reasons = PACK_NEW_ARRAY(arena, struct reason, outcome->unchecked.count);
    struct pack_map by_text = {0};
    size_t count = 0;
    PACK_EACH (entry, outcome->unchecked) {
        struct reason *reason = pack_map_get(&by_text, entry->reason);
        if (!reason) {
            reason = &reasons[count++];
            reason->text = entry->reason;
            pack_map_put(arena, &by_text, entry->reason, reason);
        }
        PACK_APPEND(arena, reason->things, entry->what);
    }
    for (size_t i = 0; i < count; i++) {
        pack_print(rendering->out, PACK_STYLE_DIM, "not checked: ");
        if (i == MOST_REASONS && !rendering->verbose) {
            fprintf(rendering->out->file, "%zu more (--verbose shows each)\n", count - i);
            break;
        }
        print_things(rendering, &reasons[i].things);
        pack_print(rendering->out, PACK_STYLE_DIM, " (%s)",
                   pack_abridged(arena, reasons[i].text, LONGEST_TEXT));
        fputc('\n', rendering->out->file);
    }
}

/* "lora_targets" as "3 lora targets" or "1 lora target". */
static const char *counted(struct pack_arena *arena, const struct pack_tally *tally)
{
    char *noun = pack_strdup(arena, tally->what);
    for (char *at = noun; (at = strchr(at, '_'));)
        *at = ' ';
    size_t length = strlen(noun);
    if (tally->count == 1 && pack_ends_with(noun, "ies"))
        memcpy(noun + length - 3, "y", 2);
    else if (tally->count == 1 && (pack_ends_with(noun, "ases") || pack_ends_with(noun, "nches")))
        noun[length - 2] = '\0';
    else if (tally->count == 1 && pack_ends_with(noun, "s"))
        noun[length - 1] = '\0';
    return pack_format(arena, "%" PRIu64 " %s", tally->count, noun);
}

static void print_coverage(const struct pack_rendering *rendering,
                           const struct pack_outcome *outcome)
{
    FILE *file = rendering->out->file;
    size_t printed = 0;
    fputs("; checked", file);
    PACK_EACH (tally, outcome->checked) {
        if (tally->count)
            fprintf(file, "%s %s", printed++ ? "," : "", counted(rendering->arena, tally));
    }
    fputs(printed ? "" : " nothing further", file);

    struct pack_strings things = {0};
    struct pack_map seen = {0};
    PACK_EACH (entry, outcome->unchecked) {
        if (pack_map_add(rendering->arena, &seen, entry->what))
            PACK_APPEND(rendering->arena, things, entry->what);
    }
    fputs(things.count ? "; not checked: " : "", file);
    print_things(rendering, &things);
}

void pack_render_verdict(const struct pack_rendering *rendering, const struct pack_outcome *outcome)
{
    const struct pack_terminal *out = rendering->out;
    print_reasons(rendering, outcome);
    pack_print(out, PACK_STYLE_BOLD, "%s: ", pack_inert(rendering->arena, outcome->path));
    pack_print(out,
               outcome->status == PACK_OK        ? PACK_STYLE_GOOD
               : outcome->status == PACK_INVALID ? PACK_STYLE_ERROR
                                                 : PACK_STYLE_WARNING,
               "%s", pack_outcome_verdict(outcome));
    if (outcome->status == PACK_INVALID && !outcome->counts[PACK_ERROR])
        fputs(" under --strict", out->file);
    for (enum pack_severity severity = PACK_ERROR; severity > PACK_NOTE; severity--) {
        size_t count = outcome->counts[severity];
        if (count)
            fprintf(out->file, ", %zu %s%s", count, pack_severity_name(severity),
                    pack_plural(count));
    }
    if (outcome->hidden)
        fprintf(out->file, ", %zu finding%s hidden", outcome->hidden, pack_plural(outcome->hidden));
    print_coverage(rendering, outcome);
    fputc('\n', out->file);
}
