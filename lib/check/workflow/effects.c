/* Effect domains, and the row scope of the components that have effects. */
#include <inttypes.h>

#include "check/workflow/checker.h"

#include "diag/rules/effect.def"
#include "doc/suggest.h"

static struct pack_map check_domains(struct pack_workflow_checker *checker,
                                     const struct pack_node *domains)
{
    struct pack_map declared = {0};
    for (size_t i = 0; i < pack_node_map_size(domains); i++) {
        const struct pack_node *key = domains->keys[i];
        const struct pack_node *depth =
            pack_node_path(domains->items[i], "speculation_safety.max_depth");
        if (key->text)
            pack_map_add(checker->arena, &declared, key->text);
        if (pack_is_blank(key->text))
            pack_report(checker->sink, &pack_rule_effect_invalid, key->span,
                        "the name of this effect is blank");
        else if (depth && !depth->rejected && pack_node_int(depth, 1) == 0)
            pack_report(checker->sink, &pack_rule_effect_invalid, depth->span,
                        "effect `%s` is rewindable to a depth of 0; `max_depth` must be at least 1",
                        key->text);
    }
    return declared;
}

static void report_undeclared(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                              struct pack_name effect)
{
    const struct pack_node *domains = pack_node_get(checker->program->workflow, "effects");
    struct pack_diag *diag = pack_report(
        checker->sink, &pack_rule_effect_undeclared, effect.span,
        "component `%s` has the effect `%s`, which is not declared", stage->name.text, effect.text);
    pack_diag_suggest_key(checker->sink, diag, effect.text, domains);
}

static void check_listed(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                         const struct pack_map *declared)
{
    struct pack_map listed = {0};
    PACK_EACH (effect, stage->effects) {
        if (!pack_map_get(declared, effect->text)) {
            if (pack_program_blame(checker->program, checker->sink, effect->text))
                report_undeclared(checker, stage, *effect);
        } else if (!pack_map_add(checker->arena, &listed, effect->text) && stage->invocations > 0) {
            pack_report(checker->sink, &pack_rule_effect_invalid, effect->span,
                        "component `%s` lists the effect `%s` twice", stage->name.text,
                        effect->text);
        }
    }
}

/* Returns false once it has reported. */
static bool check_port_rows(struct pack_workflow_checker *checker, const struct pack_stage *stage,
                            const struct pack_port *port, const struct pack_node *scope_axis)
{
    const struct pack_contract *contract = &port->contract;
    int64_t axis = pack_node_int(scope_axis, PACK_UNKNOWN), rows = pack_contract_row_axis(contract);
    if (PACK_IS_BLAMED(checker->sink, contract) || contract->layout == PACK_LAYOUT_SHARED)
        return true;
    if (!scope_axis && rows != PACK_UNKNOWN)
        pack_report(checker->sink, &pack_rule_effect_row_scope, stage->name.span,
                    "component `%s` has effects and its port `%s` has rows, but it has no "
                    "`row_scope`",
                    stage->name.text, port->name.text);
    else if (scope_axis && rows != PACK_UNKNOWN && rows != axis)
        pack_report(checker->sink, &pack_rule_effect_row_scope, scope_axis->span,
                    "`row_scope` is on axis %" PRId64
                    ", but port `%s` keeps its requests on axis %" PRId64,
                    axis, port->name.text, rows);
    else if (scope_axis && contract->type.rank != PACK_UNKNOWN && contract->type.rank <= axis)
        pack_report(checker->sink, &pack_rule_effect_row_scope, scope_axis->span,
                    "`row_scope` is on axis %" PRId64 ", but port `%s` has rank %d", axis,
                    port->name.text, contract->type.rank);
    else
        return true;
    return false;
}

static void check_row_scope(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    const struct pack_node *axis = pack_node_path(stage->node, "row_scope.axis");
    bool has_effects = stage->effects.count > 0 ||
                       pack_node_list_size(pack_node_get(stage->node, "cache_affects_state")) > 0;
    if (PACK_IS_BLAMED(checker->sink, stage) || !(axis || has_effects))
        return;
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        PACK_EACH (port, *pack_stage_ports(stage, side)) {
            if (!check_port_rows(checker, stage, port, axis))
                return;
        }
    }
}

void pack_check_workflow_effects(struct pack_workflow_checker *checker)
{
    struct pack_map declared =
        check_domains(checker, pack_node_get(checker->program->workflow, "effects"));
    PACK_EACH (stage, checker->program->components) {
        check_listed(checker, stage, &declared);
        check_row_scope(checker, stage);
    }
}
