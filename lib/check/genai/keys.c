/* Every key against the tables: whether the runtime knows it, and the kind of its value. */
#include <string.h>

#include "check/genai/genai.h"
#include "runtime/genai.h"
#include "runtime/target.h"

#define KIND(name) (1u << PACK_GENAI_##name)

/* An object or list of the document. */
struct place {
    const struct pack_genai_key *key;
    const char *path; /* NULL at the top */
    const struct pack_node *node;
};

static void check_members(struct pack_genai_check *genai, const struct place *place);

static const char *path_of(struct pack_genai_check *genai, const struct place *place,
                           const char *name)
{
    return place->path ? pack_format(genai->arena, "%s.%.80s", place->path, name) : name;
}

static enum pack_genai_value kind_of(const struct pack_node *value)
{
    switch (value->kind) {
    case PACK_NODE_STRING:
        return PACK_GENAI_STRING;
    case PACK_NODE_BOOL:
        return PACK_GENAI_BOOL;
    case PACK_NODE_MAP:
        return PACK_GENAI_OBJECT;
    case PACK_NODE_LIST:
        return PACK_GENAI_LIST;
    case PACK_NODE_NULL:
        return PACK_GENAI_NULL;
    default:
        return pack_genai_int(value, INT64_MIN) != INT64_MIN ? PACK_GENAI_INTEGER
                                                             : PACK_GENAI_NUMBER;
    }
}

static void suggest_key(struct pack_genai_check *genai, const struct place *place,
                        const struct pack_node *key, struct pack_diag *diag)
{
    struct pack_suggestion nearest = {.wanted = key->text};
    const struct pack_genai_key *row;
    const char *last = PACK_GENAI_ANY_KEY;
    for (size_t i = 0; (row = pack_genai_member_at(place->key, i)); i++) {
        if (!row->lifetime.left && !pack_streq(row->name, last))
            pack_suggest_offer(&nearest, last = row->name);
    }
    if (!pack_diag_suggest(genai->sink, diag, &nearest) || pack_node_key(place->node, nearest.best))
        return;
    pack_map_add(genai->arena, &genai->reported_keys, path_of(genai, place, nearest.best));
    if (pack_suggestion_is_sure(&nearest))
        pack_diag_edit(genai->sink, diag, key->span, "%s", nearest.best);
}

static void report_unknown(struct pack_genai_check *genai, const struct place *place,
                           const struct pack_node *key)
{
    struct pack_diag *diag = pack_genai_report_unknown(
        genai, &pack_rule_genai_unknown_key, key->span,
        pack_format(genai->arena, "the key `%s`", path_of(genai, place, key->text)));
    if (diag && pack_suggest_affordable(genai->sink))
        suggest_key(genai, place, key, diag);
}

static const char *describe_kinds(struct pack_arena *arena, unsigned kinds)
{
    static const char *const names[] = {"a string",  "an integer of 32 bits",
                                        "a number",  "`true` or `false`",
                                        "an object", "a list"};
    if (kinds & KIND(NUMBER))
        kinds &= ~KIND(INTEGER);
    struct pack_buffer text = {.arena = arena};
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++) {
        if (kinds >> i & 1)
            pack_buffer_printf(&text, "%s%s", text.length ? " or " : "", names[i]);
    }
    return pack_buffer_text(&text);
}

static struct pack_diag *report_kind(struct pack_genai_check *genai, const char *path,
                                     const struct pack_node *value, unsigned kinds)
{
    struct pack_diag *diag = pack_report(
        genai->sink, &pack_rule_genai_wrong_type, value->span, "`%s` must be %s, but has %s", path,
        describe_kinds(genai->arena, kinds), pack_node_describe(genai->arena, value));
    if (value->kind == PACK_NODE_NULL)
        pack_diag_help(genai->sink, diag, "give a value, or leave the key out");
    else if (kinds == KIND(STRING) && value->text)
        pack_diag_help(genai->sink, diag, "put it in quotes");
    PACK_APPEND(genai->arena, genai->rejected, value);
    pack_map_add(genai->arena, &genai->reported_keys, path);
    return diag;
}

/* `key` is NULL for an item of a list. */
static void check_entry(struct pack_genai_check *genai, const struct place *place,
                        const struct pack_node *key, const struct pack_node *value)
{
    enum pack_genai_value kind = kind_of(value);
    struct pack_genai_match match =
        pack_genai_match(place->key, key ? key->text : PACK_GENAI_ITEMS, kind,
                         pack_target_genai(genai->check->options->target));
    struct place inner = {match.key, key ? path_of(genai, place, key->text) : place->path, value};
    /* The runtime passes over any scalar at the top. */
    bool is_passed_over = !place->path && kind != PACK_GENAI_OBJECT && kind != PACK_GENAI_LIST;
    if (key && !match.is_listed && !match.key && (!match.kinds || !place->path)) {
        if (!is_passed_over)
            report_unknown(genai, place, key);
        PACK_APPEND(genai->arena, genai->rejected, value);
    } else if (!match.key ||
               !(match.kinds & ~(KIND(OBJECT) | KIND(LIST)) || match.kinds >> kind & 1)) {
        /* A scalar in the place of a container may be read as a key of no meaning. */
        struct pack_diag *diag = report_kind(genai, inner.path, value, match.kinds);
        if ((match.key || is_passed_over) && !pack_streq(inner.path, "model"))
            diag->severity = PACK_WARNING;
    } else {
        if (key)
            pack_genai_date(genai, inner.path, place->node, key, match.lifetime);
        check_members(genai, &inner);
    }
}

/* The tables have no cycle, so they bound the depth. */
static void check_members(struct pack_genai_check *genai, const struct place *place)
{
    const struct pack_node *node = place->node;
    pack_count_checked(genai->sink, "config_keys", pack_node_map_size(node));
    for (size_t i = 0; i < node->count; i++)
        check_entry(genai, place, node->kind == PACK_NODE_MAP ? node->keys[i] : NULL,
                    node->items[i]);
}

void pack_genai_check_keys(struct pack_genai_check *genai)
{
    const struct pack_node *root = genai->config->root;
    if (root->kind == PACK_NODE_MAP)
        check_members(genai, &(struct place){.key = pack_genai_root(), .node = root});
    else
        pack_report(genai->sink, &pack_rule_genai_wrong_type, root->span,
                    "the config must be an object, but is %s",
                    pack_node_describe(genai->arena, root));
    if (!genai->rejected.count)
        return;
    struct pack_genai_config *marked = PACK_NEW(genai->arena, struct pack_genai_config);
    *marked = *genai->config;
    pack_genai_config_set(genai->arena, marked,
                          pack_node_copy(genai->arena, root, genai->rejected));
    genai->config = marked;
}
