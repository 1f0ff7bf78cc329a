/* What state groups leave out: cells without an alias, cache ports without one, missing layers. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/cache.def"

/* What all the groups together say of one component. */
struct cover {
    struct pack_map inputs, patterns, layers; /* sets */
    const struct pack_alias *highest;
};

static bool groups_are_sound(const struct pack_sink *sink, const struct pack_program *program)
{
    PACK_EACH (group, program->groups) {
        if (PACK_IS_BLAMED(sink, group))
            return false;
        PACK_EACH (alias, group->aliases) {
            if (PACK_IS_BLAMED(sink, alias))
                return false;
        }
    }
    return true;
}

static bool check_cells(struct pack_workflow_checker *checker)
{
    bool covered = true;
    PACK_EACH (cell, checker->program->cells) {
        const struct pack_group *group = cell->group;
        const char *name = cell->name.text;
        if (!group || PACK_IS_BLAMED(checker->sink, cell) || cell->session ||
            pack_workflow_cell(checker, cell)->aliases.count > 0 ||
            pack_streq(name, group->logical_lengths.text) ||
            pack_streq(name, group->total_length.text) ||
            pack_streq(name, group->write_indices.text))
            continue;
        pack_report_cause(checker->sink, pack_cause_in(checker->sink, "no alias", group),
                          &pack_rule_cache_missing_alias, cell->group_name.span,
                          "cell `%s` is in group `%s`, which ties it to no port", name,
                          group->name.text);
        covered = false;
    }
    return covered;
}

/* The name without its digits, which is the same for every layer. */
static const char *pattern_of(struct pack_workflow_checker *checker, const char *name)
{
    char *pattern = pack_strdup(checker->arena, name), *end = pattern;
    for (; *name; name++) {
        if (*name < '0' || *name > '9')
            *end++ = *name;
    }
    *end = '\0';
    return pattern;
}

static void add_alias(struct pack_workflow_checker *checker, struct cover *cover,
                      const struct pack_alias *alias)
{
    pack_map_add(checker->arena, &cover->inputs, alias->input.text);
    if (pack_port_hint(alias->input.text).role && pack_name_is_numbered(alias->input.text))
        pack_map_add(checker->arena, &cover->patterns, pattern_of(checker, alias->input.text));
    if (alias->layer == PACK_UNKNOWN || alias->read_only)
        return;
    *pack_map_slot(checker->arena, &cover->layers, &alias->layer, sizeof alias->layer) = cover;
    if (!cover->highest || alias->layer > cover->highest->layer)
        cover->highest = alias;
}

static void check_component(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                            const struct cover *cover)
{
    PACK_EACH (input, pack_workflow_side(checker, stage, PACK_INWARD)->used) {
        if (cover->patterns.count > 0 && !pack_map_get(&cover->inputs, *input) &&
            pack_map_get(&cover->patterns, pattern_of(checker, *input)))
            pack_report_cause(checker->sink, pack_cause_in(checker->sink, "uncovered", stage),
                              &pack_rule_cache_missing_alias, stage->name.span,
                              "no group has an alias for the cache input `%s` of `%s`", *input,
                              stage->name.text);
    }
    /* Hybrid models have layers without state, and there the ports bear the same numbers. */
    const struct pack_alias *highest = cover->highest;
    if (!highest || (uint64_t)highest->layer < cover->layers.count)
        return;
    int64_t named = pack_port_hint(highest->input.text).layer;
    if (named != PACK_UNKNOWN && named != highest->layer)
        pack_report(
            checker->sink, &pack_rule_cache_layer_gap, pack_node_span(highest->node, "layer"),
            "the alias for `%s` has `layer: %" PRId64 "`, but `%s` has state for %zu layer%s",
            highest->input.text, highest->layer, stage->name.text, cover->layers.count,
            pack_plural(cover->layers.count));
}

void pack_check_workflow_coverage(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    if (!groups_are_sound(checker->sink, program) || !check_cells(checker))
        return;
    struct cover *covers = PACK_NEW_ARRAY(checker->arena, struct cover, program->components.count);
    PACK_EACH (group, program->groups) {
        PACK_EACH (alias, group->aliases)
            add_alias(checker, &covers[alias->component - program->components.items], alias);
    }
    for (size_t i = 0; i < program->components.count; i++)
        check_component(checker, &program->components.items[i], &covers[i]);
}
