/* Every key against the table: whether the runtime knows it, and the type of its value. */
#include <string.h>

#include "check/genai/genai.h"
#include "check/genai/key_table.h"

/* An object of the document. */
struct place {
    const char *scope;
    const char *outer; /* the scope around it, which is the section if it holds ports */
    const char *path;  /* NULL at the top */
    const struct pack_node *map;
};

static void check_object(struct pack_genai_check *genai, const struct place *place);

static const char *path_of(struct pack_genai_check *genai, const struct place *place,
                           const char *name)
{
    return place->path ? pack_format(genai->arena, "%s.%.80s", place->path, name) : name;
}

/* The next row, from `*index` on, that applies to the place; port keys included. */
static bool next_row(const struct place *place, size_t *index, struct pack_genai_key *out_row)
{
    if (pack_is_one_of(place->scope, "inputs outputs")) {
        for (const struct pack_genai_port_key *port; (port = pack_genai_port_key_at((*index)++));) {
            if (pack_streq(port->direction, place->scope) &&
                pack_is_one_of(place->outer, port->sections)) {
                *out_row = (struct pack_genai_key){.names = port->key,
                                                   .since = port->since,
                                                   .dropped = port->dropped,
                                                   .instead = port->instead};
                return true;
            }
        }
        return false;
    }
    for (const struct pack_genai_key *row; (row = pack_genai_key_at((*index)++));) {
        if (pack_is_one_of(place->scope, row->scopes)) {
            *out_row = *row;
            return true;
        }
    }
    return false;
}

static bool find_row(const struct place *place, const char *name, const struct pack_node *value,
                     struct pack_genai_key *out_row)
{
    for (size_t index = 0; next_row(place, &index, out_row);) {
        /* A dropped session option lives on as a free-form one, if it is a string. */
        bool lives_on =
            out_row->dropped && out_row->shape == PACK_KEY_BOOL && value->kind == PACK_NODE_STRING;
        if (!lives_on && (pack_streq(out_row->names, "*") || pack_is_one_of(name, out_row->names)))
            return true;
    }
    return false;
}

static void report_unknown(struct pack_genai_check *genai, const struct place *place,
                           const struct pack_node *key)
{
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_unknown_key, key->span,
                                         "no release of ONNX Runtime GenAI up to " PACK_GENAI_NEWEST
                                         " knows `%s`, and an unknown key stops it",
                                         path_of(genai, place, key->text));
    if (!pack_suggest_affordable(genai->sink))
        return;
    struct pack_suggestion nearest = {.wanted = key->text};
    struct pack_genai_key row;
    for (size_t index = 0; next_row(place, &index, &row);) {
        char *names = pack_strdup(genai->arena, row.names);
        for (const char *name; !row.dropped && (name = strsep(&names, " "));)
            pack_suggest_offer(&nearest, name);
    }
    if (!pack_diag_suggest(genai->sink, diag, &nearest) || pack_node_key(place->map, nearest.best))
        return;
    pack_map_add(genai->arena, &genai->doubts, path_of(genai, place, nearest.best));
    if (pack_suggestion_is_sure(&nearest))
        pack_diag_edit(genai->sink, diag, key->span, "%s", nearest.best);
}

/* The new name of a port's key that was only renamed, unless the config has that too. */
static const char *successor(struct pack_genai_check *genai, const struct place *place,
                             const struct pack_genai_key *row)
{
    if (row->shape == PACK_KEY_OBJECT || !row->instead || row->instead[0] != '`')
        return NULL;
    const char *name = pack_strndup(genai->arena, row->instead + 1, strcspn(row->instead + 1, "`"));
    return pack_node_key(place->map, name) ? NULL : name;
}

static const struct shape {
    const char *expected;
    enum pack_genai_shape element; /* what it is, or a list of */
    bool single, list;
} shapes[] = {
    [PACK_KEY_STRING] = {"a string", PACK_KEY_STRING, true, false},
    [PACK_KEY_INTEGER] = {"an integer of 32 bits", PACK_KEY_INTEGER, true, false},
    [PACK_KEY_NUMBER] = {"a number", PACK_KEY_NUMBER, true, false},
    [PACK_KEY_BOOL] = {"`true` or `false`", PACK_KEY_BOOL, true, false},
    [PACK_KEY_OBJECT] = {"an object", PACK_KEY_OBJECT, true, false},
    [PACK_KEY_STRINGS] = {"a list of strings", PACK_KEY_STRING, false, true},
    [PACK_KEY_INTEGERS] = {"a list of integers", PACK_KEY_INTEGER, false, true},
    [PACK_KEY_OBJECTS] = {"a list of objects", PACK_KEY_OBJECT, false, true},
    [PACK_KEY_INTEGER_OR_LIST] = {"an integer or a list of them", PACK_KEY_INTEGER, true, true},
    [PACK_KEY_OBJECT_OR_LIST] = {"an object or a list of them", PACK_KEY_OBJECT, true, true},
};

static bool has_shape(const struct pack_node *value, enum pack_genai_shape element)
{
    switch (element) {
    case PACK_KEY_STRING:
        return value->kind == PACK_NODE_STRING;
    case PACK_KEY_INTEGER:
        return pack_genai_int(value, INT64_MIN) != INT64_MIN;
    case PACK_KEY_NUMBER:
        return value->kind == PACK_NODE_INT || value->kind == PACK_NODE_REAL;
    case PACK_KEY_BOOL:
        return value->kind == PACK_NODE_BOOL;
    default:
        return value->kind == PACK_NODE_MAP;
    }
}

static void report_type(struct pack_genai_check *genai, const char *path, struct pack_node *value,
                        const struct shape *shape)
{
    struct pack_diag *diag = pack_report(genai->sink, &pack_rule_genai_wrong_type, value->span,
                                         "`%s` must be %s, but has %s", path, shape->expected,
                                         pack_node_describe(genai->arena, value));
    if (value->kind == PACK_NODE_NULL)
        pack_diag_help(genai->sink, diag, "give a value, or leave the key out");
    else if (shape->single && shape->element == PACK_KEY_STRING && value->text)
        pack_diag_help(genai->sink, diag, "put it in quotes");
    value->rejected = true;
    pack_map_add(genai->arena, &genai->doubts, path);
}

static void check_element(struct pack_genai_check *genai, struct place inner,
                          struct pack_node *value, const struct shape *shape)
{
    inner.map = value;
    if (!has_shape(value, shape->element))
        report_type(genai, inner.path, value, shape);
    else if (value->kind == PACK_NODE_MAP)
        check_object(genai, &inner);
}

static void check_entry(struct pack_genai_check *genai, const struct place *place,
                        const struct pack_node *key, struct pack_node *value)
{
    struct pack_genai_key row;
    if (!find_row(place, key->text, value, &row)) {
        /* The runtime passes over an unknown scalar at the top, and only there. */
        if (place->path || value->kind == PACK_NODE_MAP || value->kind == PACK_NODE_LIST)
            report_unknown(genai, place, key);
        value->rejected = true;
        return;
    }
    struct place inner = {
        .scope = row.scope ? row.scope : key->text,
        .outer = place->scope,
        .path = path_of(genai, place, key->text),
    };
    if (row.since || row.dropped)
        PACK_APPEND(genai->arena, genai->dated_keys,
                    (struct pack_genai_dated_key){inner.path, key->span, row.since, row.dropped,
                                                  row.instead, successor(genai, place, &row),
                                                  row.vendor});
    const struct shape *shape = &shapes[row.shape];
    if (shape->list && value->kind == PACK_NODE_LIST) {
        for (size_t i = 0; i < value->count; i++)
            check_element(genai, inner, value->items[i], shape);
    } else if (shape->single) {
        check_element(genai, inner, value, shape);
    } else {
        report_type(genai, inner.path, value, shape);
    }
}

/* The table has no cycle, so it bounds the depth. */
static void check_object(struct pack_genai_check *genai, const struct place *place)
{
    pack_count_checked(genai->sink, "config_keys", place->map->count);
    for (size_t i = 0; i < place->map->count; i++)
        check_entry(genai, place, place->map->keys[i], place->map->items[i]);
}

void pack_genai_check_keys(struct pack_genai_check *genai)
{
    const struct pack_node *root = genai->config->root;
    if (root->kind == PACK_NODE_MAP)
        check_object(genai, &(struct place){.scope = "root", .map = root});
    else
        pack_report(genai->sink, &pack_rule_genai_wrong_type, root->span,
                    "the config must be an object, but is %s",
                    pack_node_describe(genai->arena, root));
}
