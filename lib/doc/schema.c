/* The walk of a tree against a schema: types, lists, and the keywords that combine schemas. */
#include <math.h>
#include <string.h>

#include "diag/suggest.h"
#include "doc/schema_walk.h"

enum {
    TYPE_COST = 2
};

static const struct pack_schema *dereference(const struct pack_schema *schema)
{
    while (schema->reference && !schema->properties)
        schema = schema->reference;
    return schema;
}

static unsigned allowed_kinds(const struct pack_schema *schema)
{
    unsigned of_branches = schema->any.count ? 0 : PACK_ANY_KIND;
    for (size_t i = 0; i < schema->any.count; i++)
        of_branches |= allowed_kinds(schema->any.items[i]);
    return schema->kinds & of_branches &
           (schema->reference ? allowed_kinds(schema->reference) : PACK_ANY_KIND);
}

/* Whether the node is of one of the kinds, once it is taken for what it may stand for. */
static bool suits(struct pack_schema_walk *walk, unsigned kinds, const struct pack_node *node)
{
    if (kinds & PACK_KIND_BIT(node->kind))
        return true;
    if (node->kind == PACK_NODE_REAL && kinds & PACK_KIND_BIT(PACK_NODE_INT))
        return !walk->options->plain_integers && isfinite(node->real) &&
               node->real == floor(node->real);
    if (!walk->options->yaml || walk->exact || !node->text)
        return false;
    if (node->kind != PACK_NODE_NULL)
        return kinds == PACK_KIND_BIT(PACK_NODE_STRING);
    enum pack_node_kind empty =
        kinds & PACK_KIND_BIT(PACK_NODE_MAP) ? PACK_NODE_MAP : PACK_NODE_LIST;
    if (*node->text || !(kinds & PACK_KIND_BIT(empty)))
        return false;
    walk->cost += walk->strict;
    if (!walk->trial)
        *pack_schema_own(node) = (struct pack_node){.kind = empty, .span = node->span};
    return true;
}

static void refuse_kind(struct pack_schema_walk *walk, unsigned kinds, const struct pack_node *node,
                        const struct pack_schema_place *place)
{
    static const char *const names[] = {"null",     "true or false", "an integer", "a number",
                                        "a string", "a list",        "a map"};
    pack_schema_reject(walk, node);
    if (!pack_schema_depart(walk, node, TYPE_COST))
        return;
    struct pack_sink *sink = walk->sink;
    struct pack_buffer expected = {.arena = sink->arena};
    if (kinds & PACK_KIND_BIT(PACK_NODE_REAL))
        kinds &= ~PACK_KIND_BIT(PACK_NODE_INT);
    if (kinds != PACK_KIND_BIT(PACK_NODE_NULL))
        kinds &= ~PACK_KIND_BIT(PACK_NODE_NULL);
    for (size_t kind = 0; kind < PACK_COUNT_OF(names); kind++) {
        if (kinds & PACK_KIND_BIT(kind))
            pack_buffer_printf(&expected, "%s%s", expected.length ? " or " : "", names[kind]);
    }
    bool is_word = node->text && node->kind != PACK_NODE_NULL;
    struct pack_diag *diag =
        pack_report(sink, pack_schema_rule(walk, walk->options->wrong_type),
                    is_word ? node->span : pack_schema_head(node, place)->span,
                    "%s is %s, but must be %s", pack_schema_where(walk, place),
                    pack_node_describe(sink->arena, node), pack_buffer_text(&expected));
    if (node->kind == PACK_NODE_REAL && kinds & PACK_KIND_BIT(PACK_NODE_INT))
        diag->help = "write a whole number without a point, that fits 63 bits";
    else if (is_word && kinds & PACK_KIND_BIT(PACK_NODE_STRING))
        pack_diag_help(sink, diag, "if `%.200s` is meant as text, quote it", node->text);
    else if (is_word && kinds == PACK_KIND_BIT(PACK_NODE_LIST))
        pack_diag_help(sink, diag, "a list of one is written `[%.200s]`", node->text);
}

static void refuse_outright(struct pack_schema_walk *walk, const struct pack_schema *schema,
                            const struct pack_node *node, const struct pack_schema_place *place)
{
    pack_schema_reject(walk, node);
    if (!pack_schema_depart(walk, node, TYPE_COST))
        return;
    struct pack_diag *diag = pack_report(
        walk->sink, pack_schema_rule(walk, walk->options->retired_key),
        pack_schema_head(node, place)->span, "%s is %s", pack_schema_where(walk, place),
        schema->forbidden ? "no longer part of the format" : "of a form that is not allowed");
    diag->help = schema->description;
}

size_t pack_schema_try(const struct pack_schema_walk *walk, const struct pack_schema *schema,
                       const struct pack_node *node)
{
    struct pack_schema_walk trial = {walk->sink, walk->options, walk->exact, .trial = true};
    pack_schema_visit(&trial, schema, node, NULL);
    return trial.cost;
}

/* The first property of a branch, if it is a required constant. */
static const struct pack_schema_property *tag_of(const struct pack_schema *branch)
{
    const struct pack_schema *schema = dereference(branch);
    const struct pack_schema_property *first = schema->property_count ? schema->properties : NULL;
    return first && first->required && first->schema && first->schema->constant ? first : NULL;
}

/* The entry that holds the tag, under its name or a misspelling of it. */
static size_t find_tag(const struct pack_node *map, const char *name)
{
    const struct pack_node *key = pack_node_key(map, name);
    for (size_t i = 0; i < map->count; i++) {
        struct pack_suggestion nearest = {.wanted = map->keys[i]->text};
        if (!key)
            pack_suggest_offer(&nearest, name);
        if (map->keys[i] == key || nearest.best)
            return i;
    }
    return map->count;
}

static bool has_required_keys(const struct pack_schema *schema, const struct pack_node *map)
{
    for (size_t i = 0; i < schema->property_count; i++) {
        if (schema->properties[i].required && !pack_node_key(map, schema->properties[i].name))
            return false;
    }
    return true;
}

static size_t count_known_keys(const struct pack_schema *schema, const struct pack_node *map)
{
    size_t known = 0;
    for (size_t i = 0; i < schema->property_count; i++)
        known += pack_node_key(map, schema->properties[i].name) != NULL;
    return known;
}

/* A map with exactly the keys of another branch has the wrong tag, not many wrong keys. */
static bool refuse_tag(struct pack_schema_walk *walk, struct pack_schemas branches, size_t named,
                       const struct pack_node *map, size_t entry)
{
    const struct pack_schema *own = dereference(branches.items[named]);
    if (walk->trial || has_required_keys(own, map) || count_known_keys(own, map) == map->count)
        return false;
    for (size_t i = 0; i < branches.count; i++) {
        const struct pack_schema *other = dereference(branches.items[i]);
        if (!has_required_keys(other, map) || count_known_keys(other, map) != map->count)
            continue;
        const struct pack_node *tag = map->items[entry];
        pack_schema_reject(walk, map);
        pack_schema_reject(walk, tag);
        if (pack_schema_depart(walk, map, 1)) {
            const char *meant = tag_of(other)->schema->constant->text;
            struct pack_diag *diag =
                pack_report(walk->sink, pack_schema_rule(walk, walk->options->bad_value), tag->span,
                            "`%s` is `%s`, but the keys beside it are those of `%s`",
                            tag_of(other)->name, tag->text, meant);
            pack_diag_help(walk->sink, diag, "did you mean `%s`?", meant);
        }
        return true;
    }
    return false;
}

static void visit_tagged(struct pack_schema_walk *walk, struct pack_schemas branches,
                         const struct pack_node *map, const struct pack_schema_place *place)
{
    struct pack_arena *arena = walk->sink->arena;
    const char *name = tag_of(branches.items[0])->name;
    size_t entry = find_tag(map, name);
    for (size_t i = 0; entry < map->count && i < branches.count; i++) {
        if (!pack_node_equal(arena, tag_of(branches.items[i])->schema->constant, map->items[entry]))
            continue;
        if (refuse_tag(walk, branches, i, map, entry))
            return;
        bool was_exact = walk->exact;
        walk->exact = true;
        pack_schema_visit(walk, branches.items[i], map, place);
        walk->exact = was_exact;
        return;
    }
    pack_schema_reject(walk, map);
    if (entry < map->count)
        pack_schema_reject(walk, map->items[entry]);
    if (!pack_schema_depart(walk, map, 1))
        return;
    struct pack_strings tags = {0};
    for (size_t i = 0; i < branches.count; i++)
        PACK_APPEND(arena, tags, tag_of(branches.items[i])->schema->constant->text);
    if (entry < map->count) {
        pack_schema_report_choice(walk, map->items[entry],
                                  &(struct pack_schema_place){place, map->keys[entry], 0}, &tags);
        return;
    }
    struct pack_diag *diag = pack_report(
        walk->sink, pack_schema_rule(walk, walk->options->missing_key),
        pack_schema_head(map, place)->span, "%s lacks the required key `%s`: one of %s",
        pack_schema_where(walk, place), name, pack_quote_list(arena, &tags, tags.count));
    pack_schema_mention_merge_key(diag, map);
}

static bool is_tagged(struct pack_schemas branches)
{
    const struct pack_schema_property *first = tag_of(branches.items[0]);
    for (size_t i = 1; first && i < branches.count; i++) {
        const struct pack_schema_property *tag = tag_of(branches.items[i]);
        if (!tag || strcmp(tag->name, first->name) != 0)
            return false;
    }
    return first != NULL;
}

/* Follows the branch that the node is nearest to, so that it is told what to change. */
static void visit_branches(struct pack_schema_walk *walk, const struct pack_schema *schema,
                           const struct pack_node *node, const struct pack_schema_place *place)
{
    if (node->kind == PACK_NODE_MAP && is_tagged(schema->any)) {
        visit_tagged(walk, schema->any, node, place);
        return;
    }
    const struct pack_schema *best = NULL;
    size_t lowest = SIZE_MAX;
    for (size_t i = 0; i < schema->any.count && lowest; i++) {
        if (!suits(walk, allowed_kinds(schema->any.items[i]), node))
            continue;
        size_t cost = pack_schema_try(walk, schema->any.items[i], node);
        if (cost < lowest) {
            best = schema->any.items[i];
            lowest = cost;
        }
    }
    if (!best)
        refuse_kind(walk, allowed_kinds(schema), node, place);
    else if (walk->trial && !walk->strict)
        walk->cost += lowest;
    else
        pack_schema_visit(walk, best, node, place);
}

static void visit_logic(struct pack_schema_walk *walk, const struct pack_schema *schema,
                        const struct pack_node *node, const struct pack_schema_place *place)
{
    for (size_t i = 0; i < schema->all.count; i++)
        pack_schema_visit(walk, schema->all.items[i], node, place);
    if (schema->any.count)
        visit_branches(walk, schema, node, place);
    if (schema->forbidden || (schema->negation && !pack_schema_try(walk, schema->negation, node)))
        refuse_outright(walk, schema, node, place);
    if (!schema->condition)
        return;
    const struct pack_schema *consequence =
        pack_schema_try(walk, schema->condition, node) ? schema->otherwise : schema->then;
    if (consequence)
        pack_schema_visit(walk, consequence, node, place);
}

void pack_schema_visit(struct pack_schema_walk *walk, const struct pack_schema *schema,
                       const struct pack_node *node, const struct pack_schema_place *place)
{
    if (schema->reference)
        pack_schema_visit(walk, schema->reference, node, place);
    if (schema->reference && node->rejected && !walk->trial)
        return;
    if (!(schema->kinds & PACK_KIND_BIT(node->kind)) && !suits(walk, schema->kinds, node)) {
        refuse_kind(walk, schema->kinds, node, place);
        return;
    }
    if (schema->has_bounds)
        pack_schema_visit_bounds(walk, schema, node, place);
    if (node->kind == PACK_NODE_MAP && (schema->properties || schema->additional))
        pack_schema_visit_map(walk, schema, node, place);
    for (size_t i = 0; schema->items && node->kind == PACK_NODE_LIST && i < node->count; i++) {
        pack_schema_visit(walk, schema->items, node->items[i],
                          &(struct pack_schema_place){place, NULL, i});
        if (node->items[i]->has_rejected && !walk->trial)
            pack_schema_own(node)->has_rejected = true;
    }
    if (schema->has_logic || schema->forbidden)
        visit_logic(walk, schema, node, place);
    if (schema->marked && walk->options->marks && (!walk->trial || walk->strict) && !node->rejected)
        PACK_APPEND(
            walk->sink->arena, *walk->options->marks,
            (struct pack_schema_mark){schema->annotations, place ? place->key : NULL, node});
}

const struct pack_node *pack_schema_check(struct pack_sink *sink, const struct pack_schema *schema,
                                          const struct pack_node *root,
                                          const struct pack_schema_options *options)
{
    /* A trial changes nothing, and spares a sound document its copy. */
    struct pack_schema_walk trial = {
        .sink = sink, .options = options, .trial = true, .strict = true};
    pack_schema_visit(&trial, schema, root, NULL);
    if (trial.cost == 0)
        return root;
    if (options->marks)
        options->marks->count = 0;
    struct pack_schema_walk walk = {.sink = sink, .options = options};
    struct pack_node *copy = pack_node_copy(sink->arena, root, (struct pack_nodes){0});
    pack_schema_visit(&walk, schema, copy, NULL);
    return copy;
}

enum pack_status pack_schema_require(struct pack_arena *arena, const char *name,
                                     const struct pack_node *root, struct pack_error *error)
{
    static const struct pack_rule departure = {.id = "schema", .severity = PACK_ERROR};
    const struct pack_schema *schema;
    PACK_TRY(pack_schema_load(arena, name, &schema, error));
    struct pack_sink sink = {.arena = arena};
    pack_schema_check(&sink, schema, root, &(struct pack_schema_options){.rule = &departure});
    pack_sink_sort(&sink);
    PACK_EACH (item, sink.diags) {
        const struct pack_diag *diag = *item;
        if (diag->severity == PACK_ERROR)
            return pack_fail(error, PACK_FAILED, "%s:%u:%u: %s%s%s", diag->span.file,
                             diag->span.line, diag->span.column, diag->message,
                             diag->help ? "; " : "", diag->help ? diag->help : "");
    }
    return PACK_OK;
}
