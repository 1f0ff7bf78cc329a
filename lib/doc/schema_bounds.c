/* The schema keywords that bound a value: enum, const, ranges, sizes and patterns. */
#include "base/pcre.h"
#include "base/text.h"
#include "diag/suggest.h"
#include "doc/schema_walk.h"

static bool is_near_choice(const struct pack_node *choices, const struct pack_node *node)
{
    struct pack_suggestion nearest = {.wanted = node->text};
    for (size_t i = 0; choices && i < choices->count; i++)
        pack_suggest_offer(&nearest, choices->items[i]->text);
    return nearest.best && nearest.distance <= PACK_SCHEMA_SLIP;
}

static void visit_choices(struct pack_schema_walk *walk, const struct pack_schema *schema,
                          const struct pack_node *node, const struct pack_schema_place *place)
{
    struct pack_arena *arena = walk->sink->arena;
    size_t count = schema->choices ? schema->choices->count : 1;
    const struct pack_node *const *choices =
        schema->choices ? schema->choices->items : &schema->constant;
    for (size_t i = 0; i < count; i++) {
        if (pack_node_equal(arena, choices[i], node))
            return;
    }
    if (schema->grows && walk->options->incomplete && !is_near_choice(schema->choices, node)) {
        if (pack_schema_depart(walk, node, 0))
            pack_schema_unknown_here(walk, node, place);
        return;
    }
    pack_schema_reject(walk, node);
    if (!pack_schema_depart(walk, node, 1))
        return;
    struct pack_strings allowed = {0};
    for (size_t i = 0; i < count; i++)
        PACK_APPEND(arena, allowed,
                    choices[i]->text ? choices[i]->text : pack_node_describe(arena, choices[i]));
    pack_schema_report_choice(walk, node, place, &allowed);
}

static bool matches(struct pack_arena *arena, const pcre2_code *pattern, const char *text)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result =
        match ? pcre2_match(pattern, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL)
              : PCRE2_ERROR_NOMEMORY;
    pcre2_match_data_free(match);
    if (result == PCRE2_ERROR_NOMEMORY)
        pack_arena_exhausted(arena);
    return result >= 0;
}

struct breach {
    const char *demand; /* follows "must" */
    const struct pack_node *bound;
    const char *unit;
};

static double value_of(const struct pack_node *number)
{
    return number->kind == PACK_NODE_INT ? (double)number->integer : number->real;
}

static struct breach number_breach(const struct pack_schema *schema, double value)
{
    if (schema->minimum && !(value >= value_of(schema->minimum)))
        return (struct breach){"be at least", schema->minimum, ""};
    if (schema->maximum && !(value <= value_of(schema->maximum)))
        return (struct breach){"be at most", schema->maximum, ""};
    if (schema->above && !(value > value_of(schema->above)))
        return (struct breach){"be above", schema->above, ""};
    return (struct breach){0};
}

static struct breach find_breach(struct pack_arena *arena, const struct pack_schema *schema,
                                 const struct pack_node *node)
{
    if (node->kind == PACK_NODE_INT || node->kind == PACK_NODE_REAL)
        return number_breach(schema, value_of(node));
    if (node->kind == PACK_NODE_STRING && schema->pattern &&
        !matches(arena, schema->compiled_pattern, node->text))
        return (struct breach){"match", schema->pattern, ""};
    if (node->kind == PACK_NODE_STRING && schema->min_length &&
        (double)pack_text_count(pack_text_of(node->text)) < value_of(schema->min_length))
        return (struct breach){"have at least", schema->min_length, " character"};
    const struct pack_node *least = node->kind == PACK_NODE_LIST  ? schema->min_items
                                    : node->kind == PACK_NODE_MAP ? schema->min_properties
                                                                  : NULL;
    if (least && (double)node->count < value_of(least))
        return (struct breach){"have at least", least, " item"};
    if (schema->max_items && (double)pack_node_list_size(node) > value_of(schema->max_items))
        return (struct breach){"have at most", schema->max_items, " item"};
    return (struct breach){0};
}

void pack_schema_visit_bounds(struct pack_schema_walk *walk, const struct pack_schema *schema,
                              const struct pack_node *node, const struct pack_schema_place *place)
{
    if (schema->choices || schema->constant) {
        visit_choices(walk, schema, node, place);
        return;
    }
    struct pack_sink *sink = walk->sink;
    struct breach breach = find_breach(sink->arena, schema, node);
    if (!breach.demand)
        return;
    if (!schema->advisory)
        pack_schema_reject(walk, node);
    else if (!walk->trial)
        pack_schema_own(node)->rejected = true;
    if (!pack_schema_depart(walk, node, 1))
        return;
    const struct pack_schema_options *options = walk->options;
    pack_report(
        sink,
        pack_schema_rule(walk, schema->advisory ? options->doubtful_value : options->bad_value),
        node->span, "%s is %s, but %s %s %s%s%s", pack_schema_where(walk, place),
        node->text    ? pack_node_describe(sink->arena, node)
        : node->count ? pack_format(sink->arena, "of length %zu", node->count)
                      : "empty",
        schema->advisory ? "should" : "must", breach.demand, breach.bound->text, breach.unit,
        *breach.unit ? pack_plural((uint64_t)breach.bound->integer) : "");
}
