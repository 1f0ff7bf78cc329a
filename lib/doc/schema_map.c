/* The schema keywords for maps: known, unknown, repeated and missing keys. */
#include <string.h>

#include "diag/suggest.h"
#include "doc/schema_walk.h"

enum {
    FEW_KEYS = 12, /* are compared pair by pair */
    MOST_KEYS_SHOWN = 14,
    MISSING_COST = 1,
    UNKNOWN_COST = 2,
    REPEAT_COST = 3,
};

struct visit {
    struct pack_schema_walk *walk;
    const struct pack_schema *schema;
    const struct pack_node *map;
    const struct pack_schema_place *place;
    bool present[PACK_SCHEMA_MOST_PROPERTIES];
};

struct guess {
    const struct pack_schema_property *property; /* or NULL */
    bool is_slip; /* so near that no later version would have both keys */
};

static bool has_repeats(struct pack_arena *arena, const struct pack_node *map)
{
    bool repeats = false;
    if (map->count <= FEW_KEYS) {
        for (size_t i = 1; i < map->count; i++) {
            for (size_t j = 0; j < i; j++)
                repeats = repeats || pack_streq(map->keys[i]->text, map->keys[j]->text);
        }
        return repeats;
    }
    struct pack_arena *scratch = pack_arena_child(arena);
    struct pack_map seen = {0};
    pack_map_reserve(scratch, &seen, map->count);
    for (size_t i = 0; i < map->count && !repeats; i++)
        repeats = !pack_map_add(scratch, &seen, map->keys[i]->text);
    pack_arena_destroy(scratch);
    return repeats;
}

static void drop_rejected_keys(struct pack_arena *arena, const struct pack_node *map)
{
    struct pack_nodes kept = {0};
    PACK_EACH_ENTRY (key, value, map) {
        if (!key->rejected) {
            PACK_APPEND(arena, kept, key);
            PACK_APPEND(arena, kept, value);
        }
    }
    struct pack_node *rest = pack_node_collect(arena, PACK_NODE_MAP, map->span, &kept, 0);
    rest->rejected = map->rejected;
    rest->has_rejected = map->has_rejected;
    *pack_schema_own(map) = *rest;
}

static void report_repeats(const struct visit *visit)
{
    struct pack_schema_walk *walk = visit->walk;
    struct pack_sink *sink = walk->sink;
    const struct pack_node *map = visit->map;
    struct pack_arena *scratch = pack_arena_child(sink->arena);
    struct pack_map latest = {0};
    for (size_t i = 0; i < map->count; i++) {
        const struct pack_node *key = map->keys[i], *earlier = pack_map_get(&latest, key->text);
        pack_map_put(scratch, &latest, key->text, key);
        if (earlier && walk->options->repair)
            pack_schema_own(earlier)->rejected = true;
        if (!earlier || !pack_schema_depart(walk, key, REPEAT_COST))
            continue;
        struct pack_diag *diag = pack_report(
            sink, pack_schema_rule(walk, walk->options->repeated_key), key->span,
            "key `%.200s` is repeated in %s", key->text, pack_schema_where(walk, visit->place));
        pack_diag_relate(sink, diag, earlier->span, "already given here");
    }
    if (walk->options->repair)
        drop_rejected_keys(sink->arena, map);
    pack_arena_destroy(scratch);
}

static const struct pack_schema_property *find_property(const struct pack_schema *schema,
                                                        const char *name)
{
    for (size_t i = 0; i < schema->property_count; i++) {
        if (pack_streq(schema->properties[i].name, name))
            return &schema->properties[i];
    }
    return NULL;
}

static void visit_entry(const struct visit *visit, const struct pack_schema *schema, size_t index)
{
    struct pack_schema_place place = {visit->place, visit->map->keys[index], index};
    const struct pack_node *value = visit->map->items[index];
    pack_schema_visit(visit->walk, schema, value, &place);
    if (value->has_rejected && !visit->walk->trial)
        pack_schema_own(visit->map)->has_rejected = true;
}

static void visit_property(struct visit *visit, const struct pack_schema_property *property,
                           size_t index)
{
    const struct pack_schema *schema =
        property->schema ? property->schema : visit->schema->additional;
    visit->present[property - visit->schema->properties] = true;
    if (!schema)
        return;
    if (visit->map->items[index]->kind != PACK_NODE_NULL || property->required ||
        schema->has_default || !visit->walk->options->null_is_absent)
        visit_entry(visit, schema, index);
}

static void require_quoted_key(const struct visit *visit, const struct pack_node *key)
{
    struct pack_schema_walk *walk = visit->walk;
    if (!pack_schema_depart(walk, key, UNKNOWN_COST))
        return;
    struct pack_diag *diag = pack_report(
        walk->sink, pack_schema_rule(walk, walk->options->wrong_type), key->span,
        "a key of %s is %s, but must be a string", pack_schema_where(walk, visit->place),
        pack_node_describe(walk->sink->arena, key));
    pack_diag_help(walk->sink, diag, "quote it: `'%.200s'`", key->text);
}

static bool is_offered(const struct pack_schema_property *property)
{
    return property->schema && !property->schema->forbidden;
}

/* The absent property that an unknown key stands for: one spelled nearly the same, or else the
 * only required one that is missing, if the value suits it. */
static struct guess guess_property(const struct visit *visit, size_t index)
{
    const struct pack_schema *schema = visit->schema;
    struct pack_suggestion nearest = {.wanted = visit->map->keys[index]->text};
    const struct pack_schema_property *missing = NULL;
    size_t missing_count = 0;
    for (size_t i = 0; i < schema->property_count; i++) {
        if (visit->present[i] || !is_offered(&schema->properties[i]))
            continue;
        pack_suggest_offer(&nearest, schema->properties[i].name);
        if (schema->properties[i].required) {
            missing = &schema->properties[i];
            missing_count++;
        }
    }
    const struct pack_schema_property *meant = nearest.best ? find_property(schema, nearest.best)
                                               : missing_count == 1 ? missing
                                                                    : NULL;
    bool suits = meant && !pack_schema_try(visit->walk, meant->schema, visit->map->items[index]);
    return (struct guess){nearest.best || suits ? meant : NULL,
                          suits && nearest.best && nearest.distance <= PACK_SCHEMA_SLIP};
}

/* Unlike a guess, this weighs the keys that are present too. */
static bool is_sure(const struct visit *visit, const struct pack_node *key, const char *meant)
{
    struct pack_suggestion nearest = {.wanted = key->text};
    for (size_t i = 0; i < visit->schema->property_count; i++)
        pack_suggest_offer(&nearest, visit->schema->properties[i].name);
    return pack_suggestion_is_sure(&nearest) && pack_streq(nearest.best, meant);
}

static void report_unknown(const struct visit *visit, const struct pack_node *key,
                           const struct pack_schema_property *guess, bool refused)
{
    struct pack_schema_walk *walk = visit->walk;
    struct pack_sink *sink = walk->sink;
    const struct pack_schema *schema = visit->schema;
    const char *where = pack_schema_where(walk, visit->place);
    if (!refused && !guess && walk->options->incomplete) {
        pack_schema_unknown_here(walk, key, visit->place);
        return;
    }
    bool ignored = !refused && schema->lax;
    struct pack_diag *diag = pack_report(
        sink,
        pack_schema_rule(walk, ignored ? walk->options->ignored_key : walk->options->unknown_key),
        key->span, "unknown key `%.200s` in %s%s", key->text, where, ignored ? " is ignored" : "");
    if (!refused)
        diag->severity = PACK_WARNING;
    if (pack_streq(key->text, "<<")) {
        pack_schema_mention_merge_key(diag, visit->map);
        return;
    }
    if (guess) {
        pack_diag_help(sink, diag, "did you mean `%s`?", guess->name);
        if (is_sure(visit, key, guess->name))
            pack_diag_edit(sink, diag, key->span, "%s", guess->name);
        return;
    }
    struct pack_strings names = {0};
    for (size_t i = 0; i < schema->property_count; i++) {
        if (is_offered(&schema->properties[i]))
            PACK_APPEND(sink->arena, names, schema->properties[i].name);
    }
    if (names.count)
        pack_diag_help(sink, diag, "the keys here are %s",
                       pack_quote_list(sink->arena, &names, MOST_KEYS_SHOWN));
}

static void visit_unknown(struct visit *visit, size_t index)
{
    struct pack_schema_walk *walk = visit->walk;
    if (walk->trial) {
        walk->cost += visit->schema->lax && !walk->strict ? 0 : UNKNOWN_COST;
        return;
    }
    struct pack_node *map = pack_schema_own(visit->map), *key = pack_schema_own(map->keys[index]);
    bool worded = pack_schema_depart(walk, key, UNKNOWN_COST);
    struct guess guessed = worded || walk->reports < PACK_MAX_FINDINGS_PER_RULE
                               ? guess_property(visit, index)
                               : (struct guess){0};
    const struct pack_schema_property *guess = guessed.property;
    bool tolerated = visit->schema->lax || (walk->options->incomplete && !guessed.is_slip);
    bool refused = !tolerated || (guess && guess->required);
    if (worded)
        report_unknown(visit, key, guess, refused);
    if (refused && guess && walk->options->repair) {
        key->text = guess->name;
        visit_property(visit, guess, index);
        return;
    }
    key->rejected = pack_schema_own(map->items[index])->rejected = true;
    map->has_rejected |= refused;
    if (guess && guess->required) {
        visit->present[guess - visit->schema->properties] = true;
        map->rejected = true;
    }
}

static void report_missing(const struct visit *visit)
{
    struct pack_schema_walk *walk = visit->walk;
    struct pack_arena *arena = walk->sink->arena;
    struct pack_strings missing = {0};
    for (size_t i = 0; i < visit->schema->property_count; i++) {
        if (!visit->schema->properties[i].required || visit->present[i])
            continue;
        if (walk->trial)
            walk->cost += MISSING_COST;
        else
            PACK_APPEND(arena, missing, visit->schema->properties[i].name);
    }
    if (!missing.count)
        return;
    pack_schema_reject(walk, visit->map);
    if (!pack_schema_depart(walk, visit->map, MISSING_COST))
        return;
    struct pack_diag *diag =
        pack_report(walk->sink, pack_schema_rule(walk, walk->options->missing_key),
                    pack_schema_head(visit->map, visit->place)->span,
                    "%s lacks the required key%s %s", pack_schema_where(walk, visit->place),
                    pack_plural(missing.count), pack_quote_list(arena, &missing, MOST_KEYS_SHOWN));
    pack_schema_mention_merge_key(diag, visit->map);
}

void pack_schema_visit_map(struct pack_schema_walk *walk, const struct pack_schema *schema,
                           const struct pack_node *map, const struct pack_schema_place *place)
{
    struct visit visit = {walk, schema, map, place, {0}};
    const struct pack_schema *additional = schema->additional;
    bool closed = schema->lax || (additional && additional->forbidden), has_unknown = false;
    if (walk->strict)
        walk->cost += has_repeats(walk->sink->arena, map);
    else if (!walk->trial && has_repeats(walk->sink->arena, map))
        report_repeats(&visit);
    for (size_t i = 0; i < map->count; i++) {
        const struct pack_schema_property *property = find_property(schema, map->keys[i]->text);
        if (property) {
            visit_property(&visit, property, i);
        } else if (closed) {
            has_unknown = true;
        } else if (additional) {
            if (walk->exact && map->keys[i]->kind != PACK_NODE_STRING)
                require_quoted_key(&visit, map->keys[i]);
            visit_entry(&visit, additional, i);
        }
    }
    /* Only now is it known which properties are absent. */
    for (size_t i = 0; has_unknown && i < map->count; i++) {
        if (!find_property(schema, map->keys[i]->text))
            visit_unknown(&visit, i);
    }
    /* A flood of unknown keys would slow every later check. */
    if (has_unknown && !walk->trial && walk->options->repair &&
        map->count > PACK_SCHEMA_MOST_PROPERTIES)
        drop_rejected_keys(walk->sink->arena, map);
    report_missing(&visit);
}
