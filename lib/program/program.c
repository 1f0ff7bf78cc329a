/* Questions about a resolved program. */
#include "program/program.h"

#include "diag/rules/ssa.def"
#include "diag/suggest.h"

void pack_program_bind_graphs(struct pack_program *program)
{
    PACK_EACH (step, program->all_steps) {
        struct pack_invoke *invoke = &(*step)->invoke;
        if ((*step)->kind != PACK_STEP_INVOKE || !invoke->component || !invoke->component->graph)
            continue;
        PACK_EACH (binding, invoke->inputs)
            binding->actual = pack_graph_input(invoke->component->graph, binding->port.text);
        PACK_EACH (binding, invoke->outputs)
            binding->actual = pack_graph_output(invoke->component->graph, binding->port.text);
    }
}

bool pack_program_blame(struct pack_program *program, const char *name)
{
    return name && pack_map_add(program->arena, &program->excused, name);
}

struct pack_stage *pack_program_require_component(struct pack_program *program,
                                                  struct pack_sink *sink, struct pack_name name)
{
    struct pack_stage *found = pack_map_get(&program->component_index, name.text);
    bool unreadable =
        program->components.count == 0 && program->workflow && program->workflow->tainted;
    if (found || !pack_program_blame(program, name.text) || unreadable)
        return found;
    struct pack_diag *diag = pack_report(sink, &pack_rule_ssa_unknown_component, name.span,
                                         "component `%s` is not declared", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < program->components.count && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, program->components.items[i].name.text);
    pack_diag_suggest(sink, diag, &nearest);
    return NULL;
}

struct pack_cell *pack_program_require_cell(struct pack_program *program, struct pack_sink *sink,
                                            struct pack_name name)
{
    struct pack_cell *found = pack_map_get(&program->cell_index, name.text);
    /* Where there are no cells at all, the first finding says so for the rest. */
    if (found || !pack_program_blame(program, name.text) ||
        (program->cells.count == 0 && !pack_program_blame(program, "`state`")))
        return found;
    struct pack_diag *diag = pack_report(sink, &pack_rule_ssa_unknown_cell, name.span,
                                         "cell `%s` is not declared in `state`", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < program->cells.count && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, program->cells.items[i].name.text);
    pack_diag_suggest(sink, diag, &nearest);
    return NULL;
}

bool pack_stage_infers_ports(const struct pack_stage *stage)
{
    return stage->implementation == PACK_IMPL_ONNX && stage->inputs.count == 0 &&
           stage->outputs.count == 0;
}

bool pack_group_is_self_attention(const struct pack_group *group)
{
    return pack_is_one_of(group->kind.text,
                          "full_attention sliding_attention multi_latent_attention");
}

int64_t pack_contract_row_axis(const struct pack_contract *contract)
{
    bool has_rows = contract && (contract->layout == PACK_LAYOUT_ALIGNED ||
                                 contract->layout == PACK_LAYOUT_EXPANDED);
    return has_rows ? contract->axis : PACK_UNKNOWN;
}

const char *pack_pairs_get(const struct pack_pairs *pairs, const char *key)
{
    PACK_EACH (pair, *pairs) {
        if (pack_streq(pair->key.text, key))
            return pair->value.text;
    }
    return NULL;
}

const char *pack_stage_port_with_role(const struct pack_stage *stage, const char *roles)
{
    PACK_EACH (pair, stage->roles) {
        if (pack_is_one_of(pair->value.text, roles))
            return pair->key.text;
    }
    return NULL;
}

const struct pack_stage *pack_program_decoder(const struct pack_program *program)
{
    bool *owns_cache = PACK_NEW_ARRAY(program->arena, bool, program->components.count);
    PACK_EACH (group, program->groups) {
        if (!pack_group_is_self_attention(group))
            continue;
        PACK_EACH (alias, group->aliases) {
            if (alias->component)
                owns_cache[alias->component - program->components.items] = true;
        }
    }
    const struct pack_stage *decoder = NULL;
    PACK_EACH (stage, program->components) {
        if (!pack_stage_port_with_role(stage, "token_ids inputs_embeds") ||
            !(pack_stage_port_with_role(stage, "logits") ||
              owns_cache[stage - program->components.items]))
            continue;
        if (decoder)
            return NULL;
        decoder = stage;
    }
    return decoder;
}
