/* How a pack's text report ends: what was left unchecked and why, then the verdict on one line. */
#include <inttypes.h>
#include <string.h>

#include "config.h"
#include "render/findings/formats.h"

enum {
    MOST_NAMED = 3,     /* things on one line */
    MOST_TALLIES = 4,   /* kinds of things checked, on the last line */
    MOST_REASONS = 8,   /* lines above the verdict */
    LONGEST_TEXT = 400, /* bytes of a name or a reason */
};

struct reason {
    const char *text;
    struct pack_strings things;
};

struct reasons {
    struct reason *items;
    size_t count;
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

static struct reasons group_reasons(struct pack_arena *arena, const struct pack_outcome *outcome)
{
    struct reasons reasons = {PACK_NEW_ARRAY(arena, struct reason, outcome->unchecked.count), 0};
    struct pack_map by_text = {0};
    PACK_EACH (entry, outcome->unchecked) {
        struct reason *reason = pack_map_get(&by_text, entry->reason);
        if (!reason) {
            reason = &reasons.items[reasons.count++];
            reason->text = entry->reason;
            pack_map_put(arena, &by_text, entry->reason, reason);
        }
        PACK_APPEND(arena, reason->things, entry->what);
    }
    return reasons;
}

static void print_reason(const struct pack_rendering *rendering, const struct reason *reason)
{
    print_things(rendering, &reason->things);
    pack_print(rendering->out, PACK_STYLE_DIM, " (%s)",
               pack_abridged(rendering->arena, reason->text, LONGEST_TEXT));
}

static void print_reasons(const struct pack_rendering *rendering, struct reasons reasons)
{
    for (size_t i = 0; i < reasons.count; i++) {
        pack_print(rendering->out, PACK_STYLE_DIM, "not checked: ");
        if (i == MOST_REASONS && !rendering->verbose) {
            fprintf(rendering->out->file, "%zu more (%s shows each)\n", reasons.count - i,
                    pack_render_message(rendering, PACK_OPTION(verbose)));
            break;
        }
        print_reason(rendering, &reasons.items[i]);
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

/* The kinds that say most to a reader come first. */
static size_t prominence(const struct pack_tally *tally)
{
    static const char *const order[] = {"graphs",   "ports",      "steps",
                                        "adapters", "tokenizers", "tensors"};
    size_t rank = 0;
    while (rank < PACK_COUNT_OF(order) && !pack_streq(order[rank], tally->what))
        rank++;
    return rank;
}

static int compare_tallies(const void *left, const void *right)
{
    const struct pack_tally *a = left, *b = right;
    if (prominence(a) != prominence(b))
        return prominence(a) < prominence(b) ? -1 : 1;
    return strcmp(a->what, b->what);
}

static void print_checked(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome)
{
    FILE *file = rendering->out->file;
    PACK_VEC(struct pack_tally) tallies = {0};
    PACK_EACH (tally, outcome->checked) {
        if (tally->count)
            PACK_APPEND(rendering->arena, tallies, *tally);
    }
    PACK_SORT(tallies, compare_tallies);
    for (size_t i = 0; i < tallies.count; i++) {
        if (i == MOST_TALLIES && !rendering->verbose) {
            fputs(" and more", file);
            break;
        }
        fprintf(file, "%s %s", i ? "," : "; checked", counted(rendering->arena, &tallies.items[i]));
    }
}

void pack_render_verdict(const struct pack_rendering *rendering, const struct pack_outcome *outcome)
{
    const struct pack_terminal *out = rendering->out;
    struct reasons reasons = group_reasons(rendering->arena, outcome);
    if (reasons.count > 1)
        print_reasons(rendering, reasons);
    pack_print(out, PACK_STYLE_BOLD, "%s: ", pack_inert(rendering->arena, outcome->path));
    pack_print(out,
               outcome->status == PACK_OK        ? PACK_STYLE_GOOD
               : outcome->status == PACK_INVALID ? PACK_STYLE_ERROR
                                                 : PACK_STYLE_WARNING,
               "%s", pack_outcome_verdict(outcome));
    if (outcome->status == PACK_INVALID && !outcome->counts[PACK_ERROR])
        fputs(pack_render_message(rendering, " under " PACK_OPTION(strict)), out->file);
    for (enum pack_severity severity = PACK_ERROR; severity > PACK_NOTE; severity--) {
        size_t count = outcome->counts[severity];
        if (count)
            fprintf(out->file, ", %zu %s%s", count, pack_severity_name(severity),
                    pack_plural(count));
    }
    if (outcome->hidden)
        fprintf(out->file, ", %zu finding%s hidden", outcome->hidden, pack_plural(outcome->hidden));
    if (outcome->mendable)
        fprintf(out->file, "; `" PACK_PROGRAM_NAME " fix` can mend %zu", outcome->mendable);
    if (outcome->revision)
        fprintf(out->file, "; commit %s", outcome->revision);
    print_checked(rendering, outcome);
    if (reasons.count == 1) {
        fputs("; not checked: ", out->file);
        print_reason(rendering, reasons.items);
    } else if (reasons.count) {
        fprintf(out->file, "; %zu things not checked", outcome->unchecked.count);
    }
    fputc('\n', out->file);
}
