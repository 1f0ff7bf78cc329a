/* Finds every packed or padded tensor, and resolves its companions. */
#include "check/declarations/batching.h"

#include "diag/rules/batch.def"

static void add_site(struct pack_batching *batching, struct pack_name name,
                     const struct pack_contract *contract, const struct pack_input *input)
{
    struct pack_contract_use *site = PACK_NEW(batching->check->arena, struct pack_contract_use);
    *site = (struct pack_contract_use){name, contract, .input = input};
    pack_map_put_first(batching->check->arena, &batching->sites, name.text, site);
}

static void index_sites(struct pack_batching *batching)
{
    const struct pack_program *program = batching->check->program;
    PACK_EACH (value, program->values)
        add_site(batching, (*value)->name, (*value)->contract, (*value)->input);
    PACK_EACH (cell, program->cells)
        add_site(batching, cell->name, &cell->contract, NULL);
    PACK_EACH (output, program->outputs)
        add_site(batching, output->name, &output->contract, NULL);
}

struct pack_contract_use pack_batching_find(struct pack_batching *batching,
                                            const struct pack_contract_use *site, const char *name)
{
    const struct pack_stage *stage = site->stage;
    const struct pack_port *input = stage ? pack_map_get(&stage->inputs.index, name) : NULL;
    const struct pack_port *output = stage ? pack_map_get(&stage->outputs.index, name) : NULL;
    if (output && (site->is_output_port || !input))
        return (struct pack_contract_use){output->name, &output->contract, stage, true, NULL};
    if (input)
        return (struct pack_contract_use){input->name, &input->contract, stage, false, NULL};
    if (!batching->sites.count)
        index_sites(batching);
    const struct pack_contract_use *found = pack_map_get(&batching->sites, name);
    return found ? *found : (struct pack_contract_use){0};
}

struct pack_contract_use pack_batching_require(struct pack_batching *batching,
                                               const struct pack_contract_use *site,
                                               struct pack_name name, const char *field)
{
    struct pack_check *check = batching->check;
    if (pack_streq(name.text, site->name.text)) {
        pack_report(check->sink, &pack_rule_batch_companion_invalid, name.span,
                    "`%s` names itself as its `%s`", name.text, field);
        return (struct pack_contract_use){0};
    }
    struct pack_contract_use companion = pack_batching_find(batching, site, name.text);
    if (!companion.name.text)
        pack_declaration_unknown(
            check, &pack_rule_batch_companion_unknown, name,
            pack_format(check->arena, "the `%s` of `%s`", field, site->name.text),
            site->stage ? "a port of the component or a value" : "a value, cell or output",
            site->stage ? pack_node_path(site->stage->node,
                                         site->is_output_port ? "ports.outputs" : "ports.inputs")
                        : pack_node_get(check->program->workflow, "inputs"));
    if (companion.contract && PACK_IS_BLAMED(check->sink, companion.contract))
        companion.contract = NULL;
    return companion;
}

const char *pack_batching_symbol(const struct pack_contract *contract, int64_t axis)
{
    return contract ? pack_type_symbol(&contract->type, axis) : NULL;
}

static void check_site(struct pack_batching *batching, struct pack_contract_use site)
{
    if (PACK_IS_BLAMED(batching->check->sink, site.contract))
        return;
    if (site.contract->layout == PACK_LAYOUT_PACKED)
        pack_batching_check_packed(batching, &site);
    if (site.contract->padding.count)
        pack_batching_check_padded(batching, &site);
}

static void check_component(struct pack_batching *batching, const struct pack_stage *stage)
{
    struct pack_check *check = batching->check;
    size_t findings = check->sink->diags.count;
    batching->input_levels = (struct pack_map){0};
    PACK_EACH (port, stage->inputs)
        check_site(batching,
                   (struct pack_contract_use){port->name, &port->contract, stage, false, NULL});
    bool inputs_are_sound = check->sink->diags.count == findings;
    PACK_EACH (port, stage->outputs) {
        if (inputs_are_sound)
            check_site(batching,
                       (struct pack_contract_use){port->name, &port->contract, stage, true, NULL});
    }
    if (check->sink->diags.count > findings)
        pack_declaration_fault(check, stage);
    else if (pack_node_get(stage->node, "batch_capacity"))
        pack_batching_check_capacity(batching, stage);
}

void pack_check_declared_batching(struct pack_check *check)
{
    struct pack_batching batching = {.check = check};
    const struct pack_program *program = check->program;
    size_t findings = check->sink->diags.count;
    PACK_EACH (input, program->inputs)
        check_site(&batching,
                   (struct pack_contract_use){input->self.name, &input->contract, .input = input});
    PACK_EACH (output, program->outputs)
        check_site(&batching,
                   (struct pack_contract_use){.name = output->name, .contract = &output->contract});
    PACK_EACH (cell, program->cells)
        check_site(&batching,
                   (struct pack_contract_use){.name = cell->name, .contract = &cell->contract});
    PACK_EACH (stage, program->components) {
        if (!pack_declaration_is_faulty(check, stage))
            check_component(&batching, stage);
    }
    /* The wiring can be checked only against sound declarations. */
    if (check->sink->diags.count > findings)
        return;
    struct pack_tracer tracer = {.check = check};
    PACK_EACH (step, program->invokes) {
        if (!pack_declaration_is_faulty(check, (*step)->invoke.component))
            pack_batching_check_lengths(&tracer, &(*step)->invoke);
    }
}
