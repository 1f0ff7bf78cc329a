/* Carries types through every invoke, carry, branch and emit, in the order that the steps run. */
#include <inttypes.h>
#include <string.h>

#include "check/workflow/claims.h"

#include "diag/rules/type.def"

/* The size that one invoke gives to a symbol of its component. */
struct symbol_size {
    const struct pack_step *step;
    const struct pack_binding *binding;
    struct pack_claim *size;
    bool ambiguous;
};

struct symbol_clash {
    const char *symbol;
    struct symbol_size first, second;
};

struct flow {
    struct pack_workflow_checker *checker;
    struct pack_map symbols;
    PACK_VEC(struct symbol_clash) clashes;
};

static void flow_step(struct flow *flow, const struct pack_step *step);

static struct pack_claims claims_of(const struct flow *flow, const struct pack_ref *ref)
{
    const struct pack_value *value = pack_ref_trusted(flow->checker->sink, ref);
    return value ? flow->checker->typing->values[value->slot] : (struct pack_claims){0};
}

static void give_claims(struct flow *flow, const struct pack_ref *ref, struct pack_claims claims)
{
    if (ref->value)
        flow->checker->typing->values[ref->value->slot] = claims;
}

/* A copy whose sizes can be changed. */
static struct pack_claims copy_claims(struct flow *flow, struct pack_claims claims)
{
    size_t rank = (size_t)pack_claims_rank(&claims);
    struct pack_claim **sizes = PACK_NEW_ARRAY(flow->checker->arena, struct pack_claim *, rank);
    if (rank > 0)
        memcpy(sizes, claims.sizes, rank * sizeof *sizes);
    claims.sizes = sizes;
    return claims;
}

static bool flow_into(struct flow *flow, const struct pack_ref *ref, const struct pack_site *target,
                      struct pack_claims wanted, uint64_t free_axes)
{
    const struct pack_meeting meeting = {ref->name, claims_of(flow, ref), wanted, target,
                                         free_axes};
    return pack_claims_meet(flow->checker, &meeting);
}

static const char *declared_symbol(const struct pack_sink *sink, const struct pack_site *port,
                                   int axis)
{
    const struct pack_contract *contract = port->contract;
    if (!contract || PACK_IS_BLAMED(sink, contract) || !contract->type.dims)
        return NULL;
    return contract->factor == 1 || axis != contract->axis ? contract->type.dims[axis].symbol
                                                           : NULL;
}

static const char *symbol_of(const struct pack_sink *sink, const struct pack_site *port, int axis)
{
    if (port->contract && port->contract->type.dims)
        return declared_symbol(sink, port, axis);
    return port->actual && port->actual->type.dims ? port->actual->type.dims[axis].symbol : NULL;
}

static void bind_symbols(struct flow *flow, const struct pack_step *step,
                         const struct pack_binding *binding, const struct pack_site *port)
{
    struct pack_arena *arena = flow->checker->arena;
    struct pack_claims given = claims_of(flow, &binding->ref);
    for (int axis = 0; given.rank && axis < pack_claims_rank(&port->claims); axis++) {
        const char *symbol = symbol_of(flow->checker->sink, port, axis);
        if (!symbol || !given.sizes[axis] || port->claims.sizes[axis])
            continue;
        void **slot = pack_map_slot(arena, &flow->symbols, symbol, strlen(symbol));
        struct symbol_size *known = *slot ? *slot : (*slot = PACK_NEW(arena, struct symbol_size));
        const struct symbol_size found = {step, binding, given.sizes[axis], false};
        if (known->step != step) {
            *known = found;
        } else if (known->size->value != found.size->value) {
            /* A runtime holds declared symbols to one size, but not those of a graph. */
            if (declared_symbol(flow->checker->sink, port, axis) && !known->ambiguous)
                PACK_APPEND(arena, flow->clashes, (struct symbol_clash){symbol, *known, found});
            known->ambiguous = true;
        }
    }
}

/* In sound graphs, one symbol can name an axis before and after it grows. That happens to caches
 * and to sequences of no or one token, so those sizes are not passed on. */
static struct pack_claims pass_sizes(struct flow *flow, const struct pack_step *step,
                                     const struct pack_site *port)
{
    const struct pack_port_notes *notes =
        pack_workflow_side(flow->checker, port->stage, PACK_OUTWARD);
    if (pack_map_get(&notes->aliases, port->name))
        return port->claims;
    struct pack_claims claims = copy_claims(flow, port->claims);
    for (int axis = 0; axis < pack_claims_rank(&claims); axis++) {
        const struct symbol_size *known =
            pack_map_get(&flow->symbols, symbol_of(flow->checker->sink, port, axis));
        if (!claims.sizes[axis] && known && known->step == step && !known->ambiguous &&
            known->size->value > 1)
            claims.sizes[axis] = known->size;
    }
    return claims;
}

static void flow_invoke(struct flow *flow, const struct pack_step *step)
{
    const struct pack_stage *stage = step->invoke.component;
    if (!stage)
        return;
    PACK_EACH (binding, step->invoke.inputs) {
        const struct pack_site *port =
            pack_site_of_port(flow->checker, stage, PACK_INWARD, binding->port.text);
        if (port && flow_into(flow, &binding->ref, port, port->claims, 0))
            bind_symbols(flow, step, binding, port);
    }
    PACK_EACH (binding, step->invoke.outputs) {
        const struct pack_site *port =
            pack_site_of_port(flow->checker, stage, PACK_OUTWARD, binding->port.text);
        if (port)
            give_claims(flow, &binding->ref, pass_sizes(flow, step, port));
    }
}

static void flow_steps(struct flow *flow, const struct pack_steps *steps)
{
    PACK_EACH (step, *steps)
        flow_step(flow, step);
}

static struct pack_site *cell_site(struct flow *flow, const struct pack_cell *cell)
{
    return pack_site_of(flow->checker, &cell->contract, "cell", cell->name.text);
}

/* The axis on which a cell may change size; any, if the cell could not be read. */
static uint64_t changing_axes(const struct pack_sink *sink, const struct pack_cell *cell)
{
    return PACK_IS_BLAMED(sink, cell) ? UINT64_MAX : pack_axis_bit(cell->axis);
}

/* Off its recurrence axis a cell keeps the sizes that it starts with. */
static void start_carry(struct flow *flow, const struct pack_carry *carry)
{
    const struct pack_site *site = cell_site(flow, carry->cell);
    uint64_t changing = changing_axes(flow->checker->sink, carry->cell);
    bool is_bounded = carry->cell->recurrence != PACK_RECUR_GROWING;
    bool fits = flow_into(flow, &carry->initial, site, site->claims, is_bounded ? changing : 0);
    struct pack_claims initial = claims_of(flow, &carry->initial);
    struct pack_claims claims = copy_claims(flow, site->claims);
    for (int axis = 0; fits && initial.rank && axis < pack_claims_rank(&claims); axis++) {
        if (!claims.sizes[axis] && !(changing & pack_axis_bit(axis)))
            claims.sizes[axis] = initial.sizes[axis];
    }
    give_claims(flow, &carry->self, claims);
}

static void flow_loop(struct flow *flow, const struct pack_loop *loop)
{
    flow_steps(flow, &loop->setup);
    if (loop->iteration.value)
        give_claims(flow, &loop->iteration,
                    pack_site_of(flow->checker, &loop->iteration_contract, "iteration",
                                 loop->iteration.name.text)
                        ->claims);
    PACK_EACH (carry, loop->carries) {
        if (carry->cell && !carry->self.value->broken)
            start_carry(flow, carry);
    }
    flow_steps(flow, &loop->body);
    PACK_EACH (carry, loop->carries) {
        if (carry->cell)
            flow_into(flow, &carry->next, cell_site(flow, carry->cell),
                      claims_of(flow, &carry->self),
                      changing_axes(flow->checker->sink, carry->cell));
    }
}

/* The axes on which a value's own contract fixes no size. */
static uint64_t undeclared_axes(const struct pack_ref *ref)
{
    const struct pack_contract *contract = ref->value ? ref->value->contract : NULL;
    uint64_t axes = UINT64_MAX;
    for (int axis = 0; contract && axis < contract->type.rank; axis++) {
        if (pack_type_extent(&contract->type, axis) != PACK_UNKNOWN)
            axes &= ~pack_axis_bit(axis);
    }
    return axes;
}

/* Cases may give different sizes, unless both declare theirs. The result keeps what all share. */
static struct pack_claims join_cases(struct flow *flow, const struct pack_phi *phi, size_t count)
{
    const struct pack_ref *first = phi->sources;
    while (first < phi->sources + count && !claims_of(flow, first).dtype)
        first++;
    if (first == phi->sources + count)
        return (struct pack_claims){0};
    struct pack_claims joined = copy_claims(flow, claims_of(flow, first));
    uint64_t open_axes = undeclared_axes(first);
    for (const struct pack_ref *source = phi->sources; source < phi->sources + count; source++) {
        struct pack_claims given = claims_of(flow, source);
        if (!flow_into(flow, source, NULL, claims_of(flow, first),
                       open_axes | undeclared_axes(source)))
            return (struct pack_claims){0};
        for (int axis = 0; axis < pack_claims_rank(&joined); axis++) {
            const struct pack_claim *size = given.rank ? given.sizes[axis] : NULL;
            if (joined.sizes[axis] && (open_axes & pack_axis_bit(axis)) &&
                (!size || size->value != joined.sizes[axis]->value))
                joined.sizes[axis] = NULL;
        }
    }
    return joined;
}

static void flow_branch(struct flow *flow, const struct pack_branch *branch)
{
    PACK_EACH (arm, branch->arms)
        flow_step(flow, arm->step);
    PACK_EACH (phi, branch->phis)
        give_claims(flow, &phi->self, join_cases(flow, phi, branch->arms.count));
}

static void flow_emit(struct flow *flow, const struct pack_step *step)
{
    const struct pack_emit *emit = &step->emit;
    if (!emit->output)
        return;
    const struct pack_site *site =
        pack_site_of(flow->checker, &emit->output->contract, "output", emit->output->name.text);
    uint64_t last = pack_axis_bit(pack_claims_rank(&site->claims) - 1);
    uint64_t along = emit->axis == PACK_UNKNOWN ? last : pack_axis_bit(emit->axis);
    uint64_t free_axes = 0;
    if (step->node->has_rejected)
        free_axes = UINT64_MAX;
    else if (emit->valid_length.name.text)
        free_axes = last | (along & undeclared_axes(&emit->value));
    else if (emit->mode == PACK_EMIT_APPEND)
        free_axes = along & undeclared_axes(&emit->value);
    /* An output of tokens is right to be an integer, so blame a value that is none. */
    const struct pack_claim *given = claims_of(flow, &emit->value).dtype;
    if (given && site->claims.dtype && pack_streq(emit->output->role.text, "tokens") &&
        pack_dtype_is_integer(emit->output->contract.type.dtype) &&
        !pack_dtype_is_integer((enum pack_dtype)given->value))
        site->claims.dtype->agreements++;
    flow_into(flow, &emit->value, site, site->claims, free_axes);
}

static void flow_step(struct flow *flow, const struct pack_step *step)
{
    switch (step->kind) {
    case PACK_STEP_BROKEN:
        break;
    case PACK_STEP_SEQUENCE:
        flow_steps(flow, &step->sequence);
        break;
    case PACK_STEP_INVOKE:
        flow_invoke(flow, step);
        break;
    case PACK_STEP_LOOP:
        flow_loop(flow, &step->loop);
        break;
    case PACK_STEP_BRANCH:
        flow_branch(flow, &step->branch);
        break;
    case PACK_STEP_EMIT:
        flow_emit(flow, step);
        break;
    }
}

/* A runtime that owns a cache feeds the cell to the input, and the output back to it. */
static void flow_alias(struct flow *flow, const struct pack_group *group,
                       const struct pack_alias *alias)
{
    struct pack_workflow_checker *checker = flow->checker;
    const struct pack_site *input =
        pack_site_of_port(checker, alias->component, PACK_INWARD, alias->input.text);
    const struct pack_site *output =
        pack_site_of_port(checker, alias->component, PACK_OUTWARD, alias->output.text);
    if (!input)
        return;
    uint64_t free_axes =
        pack_axis_bit(group->sequence_axis) | changing_axes(flow->checker->sink, alias->cell);
    if (group->sequence_axis == PACK_UNKNOWN && !pack_streq(group->update.text, "replace"))
        free_axes = UINT64_MAX;
    struct pack_meeting meeting = {
        .value = {alias->cell_name.text, alias->input.span},
        .given = cell_site(flow, alias->cell)->claims,
        .wanted = input->claims,
        .target = input,
        .free_axes = free_axes,
    };
    bool fits = pack_claims_meet(checker, &meeting);
    if (output && fits) {
        meeting.value = alias->output;
        meeting.given = output->claims;
        fits = pack_claims_meet(checker, &meeting);
    }
    if (!fits)
        PACK_BLAME(checker->sink, alias);
}

static void report_clash(struct pack_workflow_checker *checker, const struct symbol_clash *clash)
{
    const struct symbol_size *first = &clash->first, *second = &clash->second;
    const struct pack_stage *stage = first->step->invoke.component;
    if (pack_claim_settled(first->size) == PACK_UNKNOWN ||
        pack_claim_settled(second->size) == PACK_UNKNOWN)
        return;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, clash->symbol, stage),
        &pack_rule_type_symbol_conflict, second->binding->ref.name.span,
        "dimension `%s` of `%s` is %" PRId64 " at input `%s`, but %" PRId64 " at input `%s`",
        clash->symbol, stage->name.text, second->size->value, second->binding->port.text,
        first->size->value, first->binding->port.text);
    pack_diag_relate(checker->sink, diag, first->binding->ref.name.span, "the other input");
}

static void flow_declarations(struct flow *flow)
{
    struct pack_workflow_checker *checker = flow->checker;
    PACK_EACH (stage, checker->program->components) {
        for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
            PACK_EACH (port, *pack_stage_ports(stage, side))
                pack_site_of_port(checker, stage, side, port->name.text);
        }
    }
    PACK_EACH (item, checker->program->values) {
        const struct pack_value *value = *item;
        if (value->input)
            checker->typing->values[value->slot] =
                pack_site_of(checker, value->contract, "input", value->name.text)->claims;
    }
}

void pack_check_workflow_types(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    struct flow flow = {.checker = checker};
    checker->typing->values =
        PACK_NEW_ARRAY(checker->arena, struct pack_claims, program->values.count);
    flow_declarations(&flow);
    flow_steps(&flow, &program->steps);
    PACK_EACH (group, program->groups) {
        PACK_EACH (alias, group->aliases) {
            if (!PACK_IS_BLAMED(checker->sink, alias) && !PACK_IS_BLAMED(checker->sink, group))
                flow_alias(&flow, group, alias);
        }
    }
    pack_report_conflicts(checker);
    PACK_EACH (clash, flow.clashes)
        report_clash(checker, clash);
    PACK_EACH (value, program->values) {
        const struct pack_claim *dtype = checker->typing->values[(*value)->slot].dtype;
        if ((*value)->input && dtype && dtype->agreements > 0)
            pack_map_add(checker->arena, &checker->check->confirmed_inputs, (*value)->name.text);
    }
}
