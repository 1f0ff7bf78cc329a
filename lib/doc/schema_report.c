/* The wording and bookkeeping that every part of a schema walk shares. */
#include <string.h>

#include "diag/suggest.h"
#include "doc/schema_walk.h"

enum {
    MOST_REPORTS = 5000, /* beyond which nodes are only marked */
    LONGEST_SEGMENT = 120,
    MOST_CHOICES_SHOWN = 12,
};

bool pack_schema_depart(struct pack_schema_walk *walk, const struct pack_node *at, size_t cost)
{
    walk->cost += cost + walk->strict;
    if (walk->trial || ++walk->reports > MOST_REPORTS)
        return false;
    struct pack_arena *arena = walk->sink->arena;
    return pack_map_add(arena, &walk->placed, pack_format(arena, "%p %zu", (const void *)at, cost));
}

void pack_schema_reject(const struct pack_schema_walk *walk, const struct pack_node *node)
{
    if (!walk->trial)
        pack_schema_own(node)->rejected = pack_schema_own(node)->has_rejected = true;
}

const struct pack_rule *pack_schema_rule(const struct pack_schema_walk *walk,
                                         const struct pack_rule *specific)
{
    return specific ? specific : walk->options->rule;
}

static void add_path(struct pack_buffer *path, const struct pack_schema_place *place)
{
    if (place->parent)
        add_path(path, place->parent);
    if (!place->key) {
        pack_buffer_printf(path, "[%zu]", place->index);
        return;
    }
    const char *name = place->key->text;
    bool fits = strnlen(name, LONGEST_SEGMENT + 1) <= LONGEST_SEGMENT;
    pack_buffer_printf(path, "%s%s", place->parent ? "." : "", fits ? name : "(a long name)");
}

const char *pack_schema_where(const struct pack_schema_walk *walk,
                              const struct pack_schema_place *place)
{
    if (!place)
        return "the document";
    struct pack_buffer path = {.arena = walk->sink->arena};
    pack_buffer_putc(&path, '`');
    add_path(&path, place);
    pack_buffer_putc(&path, '`');
    return path.data;
}

const struct pack_node *pack_schema_head(const struct pack_node *node,
                                         const struct pack_schema_place *place)
{
    return place && place->key ? place->key : node;
}

void pack_schema_unknown_here(const struct pack_schema_walk *walk, const struct pack_node *word,
                              const struct pack_schema_place *place)
{
    pack_not_checked(walk->sink,
                     pack_format(walk->sink->arena, "`%.200s` in %s", word->text,
                                 pack_schema_where(walk, place)),
                     "this version of the format is known only in part");
}

void pack_schema_report_choice(struct pack_schema_walk *walk, const struct pack_node *node,
                               const struct pack_schema_place *place,
                               const struct pack_strings *allowed)
{
    struct pack_sink *sink = walk->sink;
    struct pack_diag *diag =
        pack_report(sink, pack_schema_rule(walk, walk->options->bad_value), node->span,
                    "%s is %s, but must be %s%s", pack_schema_where(walk, place),
                    pack_node_describe(sink->arena, node), allowed->count > 1 ? "one of " : "",
                    pack_quote_list(sink->arena, allowed, MOST_CHOICES_SHOWN));
    struct pack_suggestion nearest = {.wanted = node->text};
    PACK_EACH (choice, *allowed)
        pack_suggest_offer(&nearest, *choice);
    pack_diag_suggest(sink, diag, &nearest);
}

void pack_schema_mention_merge_key(struct pack_diag *diag, const struct pack_node *map)
{
    if (pack_node_key(map, "<<"))
        diag->help = "merge keys are not resolved: write the entries out";
}
