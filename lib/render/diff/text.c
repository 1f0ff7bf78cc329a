/* A comparison for people. */
#include <math.h>

#include "base/table.h"
#include "base/text.h"
#include "render/diff/formats.h"

enum {
    LONGEST_VALUE = 72, /* bytes */
    LEAD = 16,          /* bytes before the first difference */
    MOST_OF_A_KIND = 20,
    MOST_SKIPPED = 5,
};

const char *pack_diff_value(struct pack_arena *arena, const char *value, const char *other)
{
    size_t start = 0, length = strlen(value);
    if (other && (length > LONGEST_VALUE || strlen(other) > LONGEST_VALUE)) {
        while (value[start] && value[start] == other[start])
            start++;
        start = start > LEAD ? start - LEAD : 0;
    }
    while (start && pack_continues_character(value[start]))
        start--;
    size_t end = length - start > LONGEST_VALUE ? start + LONGEST_VALUE : length;
    while (pack_continues_character(value[end]))
        end++;
    return pack_format(arena, "%s%.*s%s", start ? "..." : "", (int)(end - start), value + start,
                       value[end] ? "..." : "");
}

const char *pack_diff_summary(struct pack_arena *arena, const struct pack_diff *diff)
{
    size_t count = diff->changes.count;
    if (!count)
        return "no changes";
    const char *breaking = diff->breaking ? pack_format(arena, "%zu", diff->breaking) : "none";
    return pack_format(arena, "%zu change%s, %s breaking", count, pack_plural(count), breaking);
}

static void add_figure(struct pack_arena *arena, struct pack_diff_figures *figures, double value,
                       const char *label, const char *text)
{
    if (!isnan(value))
        PACK_APPEND(arena, *figures, (struct pack_diff_figure){label, text});
}

struct pack_diff_figures pack_diff_figures(struct pack_arena *arena,
                                           const struct pack_agreement *found)
{
    struct pack_diff_figures figures = {0};
    add_figure(arena, &figures, found->top1, "top-1 agreement",
               pack_format(arena, "%.3f over %zu positions", found->top1, found->positions));
    add_figure(arena, &figures, found->mean_kl, "mean KL divergence",
               pack_format(arena, "%.4f", found->mean_kl));
    add_figure(arena, &figures, found->perplexity[0], "perplexity",
               pack_format(arena, "%.2f -> %.2f", found->perplexity[0], found->perplexity[1]));
    add_figure(arena, &figures, found->cosine, "cosine similarity",
               pack_format(arena, "%.4f over %zu vectors, and at least %.4f", found->cosine,
                           found->positions, found->least_cosine));
    if (!found->generated)
        return figures;
    add_figure(arena, &figures, 0, "greedy text",
               found->parted ? pack_format(arena, "parts at token %zu", found->alike + 1)
                             : pack_format(arena, "the same for %zu tokens", found->alike));
    for (size_t side = 0; side < 2 && found->parted; side++)
        add_figure(arena, &figures, 0, side ? "new" : "old",
                   pack_format(arena, "%s[%s]", found->common, found->continuations[side]));
    return figures;
}

static const char *describe(struct pack_arena *arena, const struct pack_change *change)
{
    const char *old = change->old.text, *new = change->new.text;
    if (!old || !new)
        return pack_format(arena, "%s: %s", old ? "removed" : "added",
                           pack_diff_value(arena, old ? old : new, NULL));
    if (change->kind == PACK_TRAIT_TENSOR && pack_starts_with(new, old))
        return new; /* the same type, and what became of the values */
    return pack_format(arena, "%s -> %s", pack_diff_value(arena, old, new),
                       pack_diff_value(arena, new, old));
}

static void add_changes(const struct pack_rendering *rendering, const struct pack_changes *changes,
                        struct pack_table *table)
{
    for (size_t first = 0, end; first < changes->count; first = end) {
        const struct pack_change *head = &changes->items[first];
        for (end = first; end < changes->count && changes->items[end].kind == head->kind &&
                          changes->items[end].breaking == head->breaking;)
            end++;
        size_t most = rendering->verbose || head->breaking ? end : first + MOST_OF_A_KIND;
        for (size_t i = first; i < end && i <= most; i++) {
            pack_table_row(table);
            pack_table_cell(table, PACK_STYLE_ERROR, "%s", head->breaking ? "breaking" : "");
            pack_table_cell(table, PACK_STYLE_DIM, "%s", pack_trait_kind_name(head->kind));
            if (i == most) {
                pack_table_cell(table, PACK_STYLE_DIM, "%zu more (%s shows each)", end - i,
                                pack_render_message(rendering, PACK_OPTION(verbose)));
                break;
            }
            pack_table_cell(table, PACK_STYLE_BOLD, "%s", changes->items[i].subject);
            pack_table_cell(table, PACK_STYLE_PLAIN, "%s",
                            describe(table->arena, &changes->items[i]));
        }
    }
}

static void print_table(const struct pack_table *table, const struct pack_terminal *out)
{
    pack_table_print(table, out);
    if (table->cells.count)
        fputc('\n', out->file);
}

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_diff *diff = content;
    struct pack_arena *arena = rendering->arena;
    struct pack_table changes = {.arena = arena}, agreement = {.arena = arena};
    add_changes(rendering, &diff->changes, &changes);
    print_table(&changes, rendering->out);
    struct pack_diff_figures figures = {0};
    if (diff->agreement)
        figures = pack_diff_figures(arena, diff->agreement);
    PACK_EACH (figure, figures) {
        pack_table_row(&agreement);
        pack_table_cell(&agreement, PACK_STYLE_DIM, "%s", figure->label);
        pack_table_cell(&agreement, PACK_STYLE_PLAIN, "%s", figure->text);
    }
    print_table(&agreement, rendering->out);
    pack_print(rendering->out, PACK_STYLE_BOLD, "%s -> %s: ", pack_inert(arena, diff->paths[0]),
               pack_inert(arena, diff->paths[1]));
    pack_print(rendering->out, diff->breaking ? PACK_STYLE_ERROR : PACK_STYLE_GOOD, "%s\n",
               pack_diff_summary(arena, diff));
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_diff *diff = content;
    struct pack_arena *arena = rendering->arena;
    const struct pack_terminal *out = rendering->out;
    for (size_t side = 0; side < 2; side++) {
        if (!diff->errors[side])
            continue;
        pack_print(out, PACK_STYLE_WARNING, "warning");
        fprintf(out->file, ": %s has %zu error%s; `validate` has the details\n",
                pack_inert(arena, diff->paths[side]), diff->errors[side],
                pack_plural(diff->errors[side]));
    }
    for (size_t i = 0; i < diff->skipped.count && i < MOST_SKIPPED; i++) {
        const struct pack_unchecked *entry = &diff->skipped.items[i];
        pack_print(out, PACK_STYLE_DIM, "not compared: %s (%s)\n", pack_inert(arena, entry->what),
                   pack_inert(arena, pack_render_message(rendering, entry->reason)));
    }
    if (diff->skipped.count > MOST_SKIPPED)
        pack_print(out, PACK_STYLE_DIM, "not compared: %zu more\n",
                   diff->skipped.count - MOST_SKIPPED);
}

const struct pack_answer_format pack_diff_formats[] = {
    {"text", write_text},
    {"json", pack_render_diff_json},
    {"markdown", pack_render_diff_markdown},
    {"remarks", write_remarks},
    {0},
};
