/* Groups of compressed attention: records that each stand for several positions, and the carries
 * that hold what has not yet become a record. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/group.def"

static const struct {
    const char *name, *update;
    bool needs_index; /* only a layer with `ratio4` has an index */
} roles[] = {
    {"compressed_kv", "append", false},
    {"compression_carry", "replace", false},
    {"index_key", "append", true},
    {"index_carry", "replace", true},
};

/* What one component keeps for one layer, over all groups. */
struct layer {
    const struct pack_alias *first, *by_role[PACK_COUNT_OF(roles)];
    const struct pack_group *group; /* of the first */
};

struct layers {
    struct pack_workflow_checker *checker;
    PACK_VEC(struct layer *) all;
    struct pack_map index;
    bool is_sound;
};

#define REFUSE(layers, thing, span, ...)                                                           \
    ((layers)->is_sound = false,                                                                   \
     pack_report_cause((layers)->checker->sink,                                                    \
                       pack_cause_in((layers)->checker->sink, "compressed", thing),                \
                       &pack_rule_group_compression, span, __VA_ARGS__))

static const char *property(const struct pack_group *group, const char *key)
{
    return pack_node_text(pack_node_get(pack_node_get(group->node, "properties"), key));
}

/* PACK_COUNT_OF(roles) for any other role. */
static size_t role_of(const struct pack_alias *alias)
{
    size_t role = 0;
    while (role < PACK_COUNT_OF(roles) && !pack_streq(alias->role.text, roles[role].name))
        role++;
    return role;
}

static void add_to_layer(struct layers *layers, const struct pack_group *group,
                         const struct pack_alias *alias)
{
    struct pack_arena *arena = layers->checker->arena;
    const char *key =
        pack_format(arena, "%" PRId64 " %s", alias->layer, alias->component_name.text);
    struct layer *layer = pack_map_get(&layers->index, key);
    if (!layer) {
        layer = PACK_NEW(arena, struct layer);
        *layer = (struct layer){.first = alias, .group = group};
        pack_map_put(arena, &layers->index, key, layer);
        PACK_APPEND(arena, layers->all, layer);
    }
    const struct pack_alias **holder = &layer->by_role[role_of(alias)];
    if (!pack_streq(property(group, "ratio"), property(layer->group, "ratio")) ||
        !pack_streq(property(group, "record_format"), property(layer->group, "record_format")))
        REFUSE(layers, layer, pack_node_span(group->node, "properties"),
               "groups `%s` and `%s` both hold layer %" PRId64 ", but their `properties` differ",
               layer->group->name.text, group->name.text, alias->layer);
    else if (*holder)
        REFUSE(layers, layer, alias->role.span,
               "cells `%s` and `%s` are both the `%s` of layer %" PRId64, (*holder)->cell_name.text,
               alias->cell_name.text, alias->role.text, alias->layer);
    *holder = alias;
}

static void check_alias(struct layers *layers, const struct pack_group *group,
                        const struct pack_alias *alias)
{
    size_t role = role_of(alias);
    const char *update = group->update.text ? group->update.text : "append";
    if (PACK_IS_BLAMED(layers->checker->sink, alias) || !alias->cell)
        layers->is_sound = false;
    else if (role == PACK_COUNT_OF(roles) || alias->layer == PACK_UNKNOWN)
        REFUSE(layers, group, alias->cell_name.span,
               "the alias of cell `%s` needs a `layer`, and the `role` of a record or a carry",
               alias->cell_name.text);
    else if (!pack_streq(update, roles[role].update))
        REFUSE(layers, group, alias->role.span,
               "cell `%s` is a `%s`, which belongs in a group updated by `%s`, not by `%s`",
               alias->cell_name.text, alias->role.text, roles[role].update, update);
    else if (group->sequence_axis != PACK_UNKNOWN &&
             pack_contract_row_axis(&alias->cell->contract) == group->sequence_axis)
        REFUSE(layers, group, pack_node_span(group->node, "sequence_axis"),
               "cell `%s` has both its requests and its records on axis %" PRId64,
               alias->cell_name.text, group->sequence_axis);
    else if (!alias->read_only)
        add_to_layer(layers, group, alias);
}

static void check_plain_group(struct layers *layers, const struct pack_group *group)
{
    if (pack_node_get(group->node, "properties")) {
        REFUSE(layers, group, group->kind.span,
               "group `%s` has the `properties` of `compressed_attention`, but is of the kind `%s`",
               group->name.text, group->kind.text);
        return;
    }
    PACK_EACH (alias, group->aliases) {
        if (role_of(alias) < PACK_COUNT_OF(roles) && !PACK_IS_BLAMED(layers->checker->sink, alias))
            REFUSE(layers, group, alias->role.span,
                   "cell `%s` is a `%s`, but its group is not `compressed_attention`",
                   alias->cell_name.text, alias->role.text);
    }
}

static void check_group(struct layers *layers, const struct pack_group *group)
{
    const char *format = property(group, "record_format"),
               *recurrence = property(group, "recurrence");
    if (!format) {
        REFUSE(layers, group, group->kind.span,
               "group `%s` is `compressed_attention`, so it needs `properties`", group->name.text);
    } else if (pack_streq(format, "fp4_e2m1_block32")) {
        REFUSE(layers, group, pack_node_span(group->node, "properties.record_format"),
               "group `%s` stores records as `%s`, which readers refuse", group->name.text, format);
    } else if (recurrence && !pack_streq(recurrence, "standard")) {
        REFUSE(layers, group, pack_node_span(group->node, "properties.recurrence"),
               "group `%s` advances by `%s`, which readers refuse", group->name.text, recurrence);
    } else {
        PACK_EACH (alias, group->aliases)
            check_alias(layers, group, alias);
    }
}

static void check_layer(struct layers *layers, const struct layer *layer)
{
    const char *ratio = property(layer->group, "ratio");
    for (size_t role = 0; role < PACK_COUNT_OF(roles); role++) {
        bool is_needed = !roles[role].needs_index || pack_streq(ratio, "ratio4");
        if (is_needed != (layer->by_role[role] != NULL)) {
            REFUSE(layers, layer, pack_node_span(layer->group->node, "properties.ratio"),
                   "layer %" PRId64 " has `%s`, so it %s a cell with the role `%s`",
                   layer->first->layer, ratio, is_needed ? "needs" : "cannot have",
                   roles[role].name);
            return;
        }
    }
}

void pack_check_workflow_compression(struct pack_workflow_checker *checker)
{
    struct layers layers = {.checker = checker, .is_sound = true};
    PACK_EACH (group, checker->program->groups) {
        if (PACK_IS_BLAMED(checker->sink, group))
            layers.is_sound = false;
        else if (pack_streq(group->kind.text, "compressed_attention"))
            check_group(&layers, group);
        else
            check_plain_group(&layers, group);
    }
    /* A cell that is at fault leaves its layer incomplete. */
    for (size_t i = 0; layers.is_sound && i < layers.all.count; i++)
        check_layer(&layers, layers.all.items[i]);
}
