/* Turns the names in a program into pointers, walking the steps in the order that they run. */
#include "diag/suggest.h"
#include "program/scope.h"

#include "diag/rules/ssa.def"

static void resolve_step(struct pack_scope *scope, struct pack_step *step);

static void index_ports(struct pack_arena *arena, struct pack_ports *ports)
{
    pack_map_reserve(arena, &ports->index, ports->count);
    PACK_EACH (port, *ports)
        pack_map_put(arena, &ports->index, port->name.text, port);
}

static void index_declarations(struct pack_program *program)
{
    struct pack_arena *arena = program->arena;
    PACK_EACH (input, program->inputs)
        pack_map_put(arena, &program->input_index, input->self.name.text, input);
    PACK_EACH (output, program->outputs)
        pack_map_put(arena, &program->output_index, output->name.text, output);
    PACK_EACH (stage, program->components) {
        pack_map_put(arena, &program->component_index, stage->name.text, stage);
        if (!stage->builtin)
            stage->builtin = pack_builtin_named(stage->abi.text, stage->abi_version.text);
        index_ports(arena, &stage->inputs);
        index_ports(arena, &stage->outputs);
    }
    PACK_EACH (group, program->groups)
        pack_map_put(arena, &program->group_index, group->name.text, group);
    PACK_EACH (cell, program->cells) {
        pack_map_put(arena, &program->cell_index, cell->name.text, cell);
        cell->group = pack_map_get(&program->group_index, cell->group_name.text);
    }
}

static void define_inputs(struct pack_scope *scope)
{
    struct pack_contract *presence = PACK_NEW(scope->program->arena, struct pack_contract);
    *presence = (struct pack_contract){
        .type = {PACK_BOOL, 0, NULL}, .dtype.text = "bool", .axis = PACK_UNKNOWN, .factor = 1};
    PACK_EACH (input, scope->program->inputs)
        pack_scope_define(scope, &input->self,
                          (struct pack_value){.kind = PACK_VALUE_INPUT,
                                              .contract = &input->contract,
                                              .input = input});
    PACK_EACH (input, scope->program->inputs)
        pack_scope_define(
            scope, &input->presence,
            (struct pack_value){.kind = PACK_VALUE_PRESENCE, .contract = presence, .input = input});
}

static void resolve_steps(struct pack_scope *scope, struct pack_steps *steps)
{
    PACK_EACH (step, *steps)
        resolve_step(scope, step);
}

static void resolve_invoke(struct pack_scope *scope, struct pack_step *step)
{
    struct pack_invoke *invoke = &step->invoke;
    struct pack_stage *stage =
        pack_program_require_component(scope->program, scope->sink, invoke->component_name);
    invoke->component = stage;
    if (stage)
        stage->invocations++;
    if (invoke->outputs.count == 0 && step->node && step->node->has_rejected)
        scope->results_in_doubt = true;
    PACK_EACH (binding, invoke->inputs) {
        binding->declared = stage ? pack_map_get(&stage->inputs.index, binding->port.text) : NULL;
        pack_scope_read(scope, &binding->ref);
    }
    PACK_EACH (binding, invoke->outputs) {
        binding->declared = stage ? pack_map_get(&stage->outputs.index, binding->port.text) : NULL;
        const struct pack_value result = {
            .kind = PACK_VALUE_RESULT,
            .contract = binding->declared ? &binding->declared->contract : NULL,
            .step = step,
            .binding = binding,
        };
        pack_scope_define(scope, &binding->ref, result);
    }
}

static void resolve_carry_start(struct pack_scope *scope, struct pack_carry *carry)
{
    carry->cell = pack_program_require_cell(scope->program, scope->sink, carry->self.name);
    pack_scope_read(scope, &carry->initial);
    if (!carry->cell) {
        scope->cells_in_doubt = true;
        return;
    }
    /* The format wants the initializer in scope even where `initial` replaces it. */
    struct pack_ref initializer = {.name = carry->cell->initializer};
    pack_scope_read(scope, &initializer);
    if (!carry->initial.name.text)
        carry->initial = initializer;
    carry->increment.name = carry->cell->increment;
    carry->max.name = carry->cell->max;
    pack_scope_read(scope, &carry->increment);
    pack_scope_read(scope, &carry->max);
}

static void resolve_loop(struct pack_scope *scope, struct pack_step *step)
{
    struct pack_loop *loop = &step->loop;
    resolve_steps(scope, &loop->setup);
    pack_scope_read(scope, &loop->max_iterations);
    size_t missing = scope->missing.count;
    PACK_EACH (carry, loop->carries)
        resolve_carry_start(scope, carry);
    if (loop->setup.count == 0 && scope->missing.count > missing && !scope->lost_block)
        scope->lost_block = "the loop has no `setup`: add the steps that define these values";
    PACK_EACH (carry, loop->carries) {
        const struct pack_value cell = {
            .kind = PACK_VALUE_CELL,
            .contract = carry->cell ? &carry->cell->contract : NULL,
            .step = step,
            .carry = carry,
        };
        pack_scope_define(scope, &carry->self, cell);
    }

    size_t outside = scope->visible.count;
    pack_scope_define(scope, &loop->iteration,
                      (struct pack_value){.kind = PACK_VALUE_ITERATION,
                                          .contract = &loop->iteration_contract,
                                          .step = step});
    if (loop->body.count == 0 || (loop->iteration_contract.node && !loop->iteration.value))
        scope->results_in_doubt = true;
    pack_scope_read(scope, &loop->continue_when);
    resolve_steps(scope, &loop->body);
    PACK_EACH (carry, loop->carries)
        pack_scope_read(scope, &carry->next);
    pack_scope_leave(scope, outside);
}

static void resolve_branch(struct pack_scope *scope, struct pack_step *step)
{
    struct pack_branch *branch = &step->branch;
    pack_scope_read(scope, &branch->predicate);
    for (size_t arm = 0; arm < branch->arms.count; arm++) {
        size_t outside = scope->visible.count;
        resolve_step(scope, branch->arms.items[arm].step);
        PACK_EACH (phi, branch->phis)
            pack_scope_read(scope, &phi->sources[arm]);
        pack_scope_leave(scope, outside);
    }
    PACK_EACH (phi, branch->phis) {
        struct pack_value joined = {.kind = PACK_VALUE_PHI, .step = step};
        for (size_t arm = 0; arm < branch->arms.count && !joined.contract; arm++)
            joined.contract = phi->sources[arm].value ? phi->sources[arm].value->contract : NULL;
        pack_scope_define(scope, &phi->self, joined);
    }
}

static void report_unknown_output(struct pack_scope *scope, struct pack_name name)
{
    struct pack_diag *diag = pack_report(scope->sink, &pack_rule_ssa_unknown_output, name.span,
                                         "output `%s` is not declared", name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    if (pack_suggest_affordable(scope->sink)) {
        PACK_EACH (output, scope->program->outputs)
            pack_suggest_offer(&nearest, output->name.text);
    }
    pack_diag_suggest(scope->sink, diag, &nearest);
}

static void resolve_emit(struct pack_scope *scope, struct pack_emit *emit)
{
    pack_scope_read(scope, &emit->value);
    pack_scope_read(scope, &emit->when);
    pack_scope_read(scope, &emit->valid_length);
    emit->output = pack_map_get(&scope->program->output_index, emit->output_name.text);
    if (!emit->output) {
        /* Where there are no outputs at all, the first finding says so for the rest. */
        if (pack_program_blame(scope->program, scope->sink, emit->output_name.text) &&
            (scope->program->outputs.count > 0 ||
             pack_program_blame(scope->program, scope->sink, "`outputs`")))
            report_unknown_output(scope, emit->output_name);
    } else if ((emit->when.name.text || emit->valid_length.name.text) &&
               pack_contract_row_axis(&emit->output->contract) != PACK_UNKNOWN) {
        emit->output->ragged = true;
    }
}

static void resolve_step(struct pack_scope *scope, struct pack_step *step)
{
    struct pack_program *program = scope->program;
    PACK_APPEND(program->arena, program->all_steps, step);
    size_t before = program->all_steps.count;
    switch (step->kind) {
    case PACK_STEP_BROKEN:
        break;
    case PACK_STEP_SEQUENCE:
        resolve_steps(scope, &step->sequence);
        break;
    case PACK_STEP_INVOKE:
        PACK_APPEND(program->arena, program->invokes, step);
        resolve_invoke(scope, step);
        break;
    case PACK_STEP_LOOP:
        PACK_APPEND(program->arena, program->loops, step);
        resolve_loop(scope, step);
        break;
    case PACK_STEP_BRANCH:
        PACK_APPEND(program->arena, program->branches, step);
        resolve_branch(scope, step);
        break;
    case PACK_STEP_EMIT:
        PACK_APPEND(program->arena, program->emits, step);
        resolve_emit(scope, &step->emit);
        break;
    }
    step->descendants = program->all_steps.count - before;
}

void pack_program_resolve(struct pack_program *program, struct pack_sink *sink)
{
    struct pack_scope scope = {.program = program, .sink = sink};
    index_declarations(program);
    define_inputs(&scope);
    if (program->inputs.count == 0)
        scope.lost_block = "the workflow has no `inputs`: declare these values there";
    resolve_steps(&scope, &program->steps);
    if (program->steps.count > 0) {
        pack_scope_read(&scope, &program->active);
        pack_scope_read(&scope, &program->done);
        pack_scope_read(&scope, &program->accepted_len);
    }
    pack_scope_finish(&scope);
    PACK_EACH (group, program->groups) {
        PACK_EACH (alias, group->aliases) {
            alias->component = pack_program_require_component(program, sink, alias->component_name);
            alias->cell = pack_program_require_cell(program, sink, alias->cell_name);
        }
    }
    pack_program_bind_graphs(program);
}
