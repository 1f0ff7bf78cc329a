/* The aliases of state groups: their cells, ports, roles and layers. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/cache.def"

/* The aliases that one component has in one group. */
struct alias_set {
    const struct pack_group *group;
    const struct pack_alias *items;
    size_t count;
};

static bool check_cell(struct pack_workflow_checker *checker, const struct pack_group *group,
                       const struct pack_alias *alias)
{
    const struct pack_cell *cell = alias->cell;
    if (cell->group == group)
        return true;
    /* A cell that names no known group is reported as such. */
    if (!PACK_IS_BLAMED(checker->sink, cell) && (cell->group || !cell->group_name.text)) {
        struct pack_diag *diag =
            pack_report_cause(checker->sink, pack_cause_in(checker->sink, "foreign", group),
                              &pack_rule_cache_foreign_cell, alias->cell_name.span,
                              "group `%s` has an alias for cell `%s`, which is not its member",
                              group->name.text, cell->name.text);
        pack_diag_relate(checker->sink, diag, cell->name.span, "the cell");
        pack_diag_help(checker->sink, diag, "give the cell `service_group: %s`", group->name.text);
        PACK_BLAME(checker->sink, cell);
    }
    return false;
}

static bool check_ports(struct pack_workflow_checker *checker, const struct pack_group *group,
                        const struct pack_alias *alias)
{
    if (!alias->output.text && !alias->read_only)
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "no output", group),
                          &pack_rule_cache_missing_output, alias->cell_name.span,
                          "the alias of cell `%s` has no `output`, but is not `read_only`",
                          alias->cell_name.text);
    return pack_stage_has_port(alias->component, PACK_INWARD, alias->input.text) &&
           (alias->output.text
                ? pack_stage_has_port(alias->component, PACK_OUTWARD, alias->output.text)
                : alias->read_only);
}

static bool roles_differ(const char *left, const char *right)
{
    return pack_is_one_of(left, "key value") && pack_is_one_of(right, "key value") &&
           !pack_streq(left, right);
}

static bool check_names(struct pack_workflow_checker *checker, const struct pack_group *group,
                        const struct pack_alias *alias)
{
    struct pack_port_hint input = pack_port_hint(alias->input.text);
    struct pack_port_hint output = pack_port_hint(alias->output.text);
    bool layers_differ =
        input.layer != output.layer && input.layer != PACK_UNKNOWN && output.layer != PACK_UNKNOWN;
    /* Names such as `input_7` and `output_3` number the ports, not the layers. */
    if (input.role && output.role && (layers_differ || roles_differ(input.role, output.role))) {
        bool input_fits = !roles_differ(input.role, alias->role.text) &&
                          (!layers_differ || input.layer == alias->layer);
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "alias names", group),
                          &pack_rule_cache_alias_mismatch,
                          input_fits ? alias->output.span : alias->input.span,
                          "the alias of cell `%s` pairs the input `%s` with the output `%s`",
                          alias->cell_name.text, alias->input.text, alias->output.text);
        return false;
    }
    if (!roles_differ(input.role, alias->role.text))
        return true;
    pack_report_cause(checker->sink, pack_cause_in(checker->sink, "alias names", group),
                      &pack_rule_cache_alias_mismatch, alias->role.span,
                      "the alias of cell `%s` has the role `%s`, but its port `%s` is a %s",
                      alias->cell_name.text, alias->role.text, alias->input.text, input.role);
    return false;
}

/* A port that serves two groups, as when one graph runs on two caches, is left without an alias. */
static bool claim_port(struct pack_workflow_checker *checker, const struct pack_group *group,
                       const struct pack_alias *alias, enum pack_direction side,
                       struct pack_map *taken)
{
    struct pack_name port = side == PACK_INWARD ? alias->input : alias->output;
    struct pack_map *aliases = &pack_workflow_side(checker, alias->component, side)->aliases;
    if (!port.text)
        return true;
    const struct pack_alias *other = pack_map_get(taken, port.text);
    pack_map_put(checker->arena, taken, port.text, alias);
    pack_map_put(checker->arena, aliases, port.text, other ? NULL : alias);
    if (!other || other->cell->group != group)
        return true;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "shared port", group),
        &pack_rule_cache_shared_port, port.span,
        "cells `%s` and `%s` are both tied to the %s `%s` of `%s`", other->cell_name.text,
        alias->cell_name.text, pack_direction_noun(side), port.text, alias->component_name.text);
    pack_diag_relate(checker->sink, diag, other->cell_name.span, "the other alias");
    PACK_BLAME(checker->sink, other);
    return false;
}

/* `taken` has a map of ports for each side of each component. */
static bool check_alias(struct pack_workflow_checker *checker, const struct pack_group *group,
                        const struct pack_alias *alias, struct pack_map *taken)
{
    if (alias->cell)
        PACK_APPEND(checker->arena, pack_workflow_cell(checker, alias->cell)->aliases, alias);
    if (PACK_IS_BLAMED(checker->sink, alias) || !alias->cell || !alias->component)
        return false;
    taken += (alias->component - checker->program->components.items) * PACK_DIRECTIONS;
    return check_cell(checker, group, alias) && check_ports(checker, group, alias) &&
           check_names(checker, group, alias) &&
           claim_port(checker, group, alias, PACK_INWARD, &taken[PACK_INWARD]) &&
           claim_port(checker, group, alias, PACK_OUTWARD, &taken[PACK_OUTWARD]);
}

struct layered {
    const struct pack_alias *alias;
    int64_t order;
};

struct layered_list {
    struct layered *items;
    size_t count, capacity;
};

static int compare_layered(const void *left, const void *right)
{
    const struct layered *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->alias > b->alias) - (a->alias < b->alias);
}

static struct pack_span layer_span(const struct pack_alias *alias)
{
    return alias->layer == PACK_UNKNOWN ? alias->cell_name.span
                                        : pack_node_span(alias->node, "layer");
}

/* The aliases by the number in their input's name. Empty if a number is used by more than a key and
 * a value, as in a component with two stacks of layers. */
static struct layered_list sort_by_name(struct pack_workflow_checker *checker,
                                        const struct alias_set *set)
{
    struct layered_list sorted = {0};
    PACK_EACH (alias, *set) {
        struct pack_port_hint hint = pack_port_hint(alias->input.text);
        if (hint.role && hint.layer != PACK_UNKNOWN && alias->layer != PACK_UNKNOWN)
            PACK_APPEND(checker->arena, sorted, (struct layered){alias, hint.layer});
    }
    PACK_SORT(sorted, compare_layered);
    for (size_t i = 2; i < sorted.count; i++) {
        if (sorted.items[i].order == sorted.items[i - 2].order)
            sorted.count = 0;
    }
    return sorted;
}

/* A group may number its layers afresh, but in the order of its ports' own numbers. */
static bool check_layer_order(struct pack_workflow_checker *checker, const struct alias_set *set)
{
    struct layered_list sorted = sort_by_name(checker, set);
    for (size_t i = 1; i < sorted.count; i++) {
        const struct layered *before = &sorted.items[i - 1], *after = &sorted.items[i];
        if (before->order == after->order ? before->alias->layer == after->alias->layer
                                          : before->alias->layer < after->alias->layer)
            continue;
        const struct layered *wrong = after->alias->layer == after->order ? before : after;
        pack_report(checker->sink, &pack_rule_cache_alias_mismatch, layer_span(wrong->alias),
                    "the alias of cell `%s` has `layer: %" PRId64
                    "`, which is out of step with its port `%s`",
                    wrong->alias->cell_name.text, wrong->alias->layer, wrong->alias->input.text);
        return false;
    }
    return true;
}

static struct layered_list sort_role(struct pack_workflow_checker *checker,
                                     const struct alias_set *set, const char *role)
{
    struct layered_list sorted = {0};
    PACK_EACH (alias, *set) {
        if (pack_streq(alias->role.text, role))
            PACK_APPEND(checker->arena, sorted,
                        (struct layered){alias, alias->layer == PACK_UNKNOWN ? 0 : alias->layer});
    }
    PACK_SORT(sorted, compare_layered);
    return sorted;
}

static bool check_distinct_layers(struct pack_workflow_checker *checker,
                                  const struct layered_list *sorted)
{
    for (size_t i = 0; sorted->count > 1 && i < sorted->count; i++) {
        const struct pack_alias *alias = sorted->items[i].alias;
        if (alias->layer == PACK_UNKNOWN)
            pack_report(checker->sink, &pack_rule_cache_layers_invalid, layer_span(alias),
                        "the alias of cell `%s` has no `layer`, but is one of %zu with role `%s`",
                        alias->cell_name.text, sorted->count, alias->role.text);
        else if (i > 0 && sorted->items[i - 1].order == alias->layer)
            pack_report(checker->sink, &pack_rule_cache_layers_invalid, layer_span(alias),
                        "cells `%s` and `%s` are both the %s of layer %" PRId64,
                        sorted->items[i - 1].alias->cell_name.text, alias->cell_name.text,
                        alias->role.text, alias->layer);
        else
            continue;
        return false;
    }
    return true;
}

static bool check_pairs(struct pack_workflow_checker *checker, const struct layered_list *keys,
                        const struct layered_list *values)
{
    size_t i = 0;
    while (i < keys->count && i < values->count && keys->items[i].order == values->items[i].order)
        i++;
    if (i == keys->count && i == values->count)
        return true;
    bool is_key =
        i == values->count || (i < keys->count && keys->items[i].order < values->items[i].order);
    const struct layered *lone = is_key ? &keys->items[i] : &values->items[i];
    pack_report(checker->sink, &pack_rule_cache_layers_invalid, lone->alias->cell_name.span,
                "layer %" PRId64 " of `%s` has a %s, in cell `%s`, but no alias with role `%s`",
                lone->order, lone->alias->component_name.text, lone->alias->role.text,
                lone->alias->cell_name.text, is_key ? "value" : "key");
    return false;
}

static bool check_layers(struct pack_workflow_checker *checker, const struct alias_set *set)
{
    struct layered_list keys = sort_role(checker, set, "key");
    struct layered_list values = sort_role(checker, set, "value");
    struct layered_list combined = sort_role(checker, set, "combined");
    bool is_paired = pack_group_is_self_attention(set->group) ||
                     pack_streq(set->group->kind.text, "cross_attention");
    return check_layer_order(checker, set) && check_distinct_layers(checker, &keys) &&
           check_distinct_layers(checker, &values) && check_distinct_layers(checker, &combined) &&
           (!is_paired || check_pairs(checker, &keys, &values));
}

static void check_set(struct pack_workflow_checker *checker, const struct alias_set *set,
                      struct pack_map *taken)
{
    bool sound = true;
    PACK_EACH (alias, *set) {
        if (!check_alias(checker, set->group, alias, taken)) {
            PACK_BLAME(checker->sink, alias);
            sound = false;
        }
    }
    if (sound && !check_layers(checker, set))
        PACK_BLAME(checker->sink, &set->items[0]);
}

void pack_check_workflow_aliases(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    struct pack_map *taken = PACK_NEW_ARRAY(checker->arena, struct pack_map,
                                            program->components.count * PACK_DIRECTIONS);
    PACK_EACH (group, program->groups) {
        const struct pack_alias *aliases = group->aliases.items;
        for (size_t start = 0, end = 0; start < group->aliases.count; start = end) {
            while (end < group->aliases.count &&
                   aliases[end].component_name.text == aliases[start].component_name.text)
                end++;
            check_set(checker, &(struct alias_set){group, aliases + start, end - start}, taken);
        }
        pack_count_checked(checker->sink, "state_aliases", group->aliases.count);
    }
}
