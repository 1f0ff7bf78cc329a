/* Questions about a resolved program. */
#include "program/program.h"

#include <string.h>

#include "diag/rules/ssa.def"
#include "diag/suggest.h"

/* From each symbol of the graph's inputs to the dimension that the invoke fixes it at. One symbol
 * can name a sequence before and after it grows, so sizes of 0 and 1 are left out. */
static struct pack_map fixed_symbols(struct pack_arena *arena, const struct pack_invoke *invoke)
{
    struct pack_map sizes = {0};
    PACK_EACH (binding, invoke->inputs) {
        const struct pack_value *value = binding->actual ? binding->ref.value : NULL;
        for (int axis = 0; value && axis < value->type.rank; axis++) {
            const char *symbol = pack_type_symbol(&binding->actual->type, axis);
            if (symbol && pack_type_extent(&value->type, axis) > 1)
                pack_map_put(arena, &sizes, symbol, &value->type.dims[axis]);
        }
    }
    return sizes;
}

/* Gives the results that declare no type that of their ports. */
static void type_results(struct pack_arena *arena, const struct pack_invoke *invoke)
{
    struct pack_map sizes = fixed_symbols(arena, invoke);
    PACK_EACH (binding, invoke->outputs) {
        if (!binding->actual || !binding->ref.value || binding->declared)
            continue;
        struct pack_type type = binding->actual->type;
        if (type.dims && sizes.count) {
            type.dims = PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)type.rank);
            for (int axis = 0; axis < type.rank; axis++) {
                const struct pack_dim *own = &binding->actual->type.dims[axis];
                const struct pack_dim *fixed = pack_map_get(&sizes, own->symbol);
                type.dims[axis] = fixed ? *fixed : *own;
            }
        }
        binding->ref.value->type = type;
    }
}

void pack_program_bind_graphs(struct pack_program *program)
{
    PACK_EACH (step, program->invokes) {
        struct pack_invoke *invoke = &(*step)->invoke;
        if (!invoke->component || !invoke->component->graph)
            continue;
        PACK_EACH (binding, invoke->inputs)
            binding->actual = pack_graph_input(invoke->component->graph, binding->port.text);
        PACK_EACH (binding, invoke->outputs)
            binding->actual = pack_graph_output(invoke->component->graph, binding->port.text);
        type_results(program->arena, invoke);
    }
}

bool pack_program_blame(const struct pack_program *program, struct pack_sink *sink,
                        const char *name)
{
    return name && !pack_map_get(&program->unread_names, name) &&
           pack_cause_explain(sink,
                              pack_format(sink->arena, "name %p %s", (const void *)program, name));
}

struct pack_stage *pack_program_require_component(const struct pack_program *program,
                                                  struct pack_sink *sink, struct pack_name name)
{
    struct pack_stage *found = pack_map_get(&program->component_index, name.text);
    bool unreadable =
        program->components.count == 0 && program->workflow && program->workflow->has_rejected;
    if (found || !pack_program_blame(program, sink, name.text) || unreadable)
        return found;
    struct pack_diag *diag = pack_report(sink, &pack_rule_ssa_unknown_component, name.span,
                                         "component `%s` is not declared", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < program->components.count && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, program->components.items[i].name.text);
    pack_diag_suggest(sink, diag, &nearest);
    return NULL;
}

struct pack_cell *pack_program_require_cell(const struct pack_program *program,
                                            struct pack_sink *sink, struct pack_name name)
{
    struct pack_cell *found = pack_map_get(&program->cell_index, name.text);
    /* Where there are no cells at all, the first finding says so for the rest. */
    if (found || !pack_program_blame(program, sink, name.text) ||
        (program->cells.count == 0 && !pack_program_blame(program, sink, "`state`")))
        return found;
    struct pack_diag *diag = pack_report(sink, &pack_rule_ssa_unknown_cell, name.span,
                                         "cell `%s` is not declared in `state`", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    for (size_t i = 0; i < program->cells.count && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, program->cells.items[i].name.text);
    pack_diag_suggest(sink, diag, &nearest);
    return NULL;
}

int64_t pack_input_integer(const struct pack_input *input)
{
    return input && input->literal.dtype == PACK_INT64 && !input->literal.is_list
               ? input->literal.elements[0].integer
               : PACK_UNKNOWN;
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

enum pack_state_kind pack_group_state_kind(const struct pack_group *group)
{
    if (pack_streq(group->update.text, "indexed_scatter"))
        return PACK_STATE_STATIC_CACHE;
    return group->sequence_axis == PACK_UNKNOWN ? PACK_STATE_RECURRENT : PACK_STATE_CACHE;
}

int pack_group_axis(const struct pack_group *group, char letter)
{
    static const char *const orders[] = {"bnsh", "bsnh"};
    for (size_t i = 0; i < PACK_COUNT_OF(orders); i++) {
        if (pack_ends_with(group->layout.text, orders[i]))
            return (int)(strchr(orders[i], letter) - orders[i]);
    }
    return PACK_UNKNOWN;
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
