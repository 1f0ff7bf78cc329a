/* The order of steps: sequences, loops and branches. */
#include "infer/program/machine.h"

static bool run_steps(struct pack_dry_machine *machine, const struct pack_steps *steps);

static bool goes_on(const struct pack_dry_machine *machine)
{
    return !machine->result.misfits.count && !machine->result.is_refused;
}

/* Every cell takes its next value at once, since one may be the next value of another. */
static void commit_cells(struct pack_dry_machine *machine, const struct pack_loop *loop,
                         bool may_go_on)
{
    if (machine->result.request.measures)
        pack_dry_measure_cells(machine, loop);
    struct pack_dry_tensor *next =
        PACK_NEW_ARRAY(machine->arena, struct pack_dry_tensor, loop->carries.count);
    for (size_t i = 0; i < loop->carries.count; i++) {
        const struct pack_carry *carry = &loop->carries.items[i];
        const struct pack_dry_tensor *current = pack_dry_read(machine, &carry->self);
        const struct pack_cell *cell = carry->cell;
        next[i] = *pack_dry_read(machine, &carry->next);
        if (cell && cell->contract.node)
            pack_dry_require_fit(machine,
                                 (struct pack_dry_misfit){.kind = PACK_DRY_MISFIT_CELL,
                                                          .carry = carry,
                                                          .tensor = next[i],
                                                          .wanted = *current},
                                 cell->recurrence == PACK_RECUR_INVARIANT ? PACK_UNKNOWN
                                                                          : cell->axis);
        /* What follows the loop can rely only on what its trips leave as it is. */
        if (may_go_on)
            next[i] = pack_dry_either(machine->arena, current, &next[i]);
    }
    for (size_t i = 0; i < loop->carries.count; i++)
        pack_dry_bind(machine, &loop->carries.items[i].self, next[i]);
    machine->work_left -= (int64_t)loop->carries.count;
}

static bool makes_trip(const struct pack_dry_machine *machine, const struct pack_loop *loop,
                       int trip)
{
    struct pack_num most = pack_dry_uniform(pack_dry_read(machine, &loop->max_iterations));
    return !pack_num_less(most, PACK_NUM(trip + 1)) &&
           !pack_num_is(pack_dry_uniform(pack_dry_read(machine, &loop->continue_when)), 0);
}

static void run_loop(struct pack_dry_machine *machine, const struct pack_loop *loop)
{
    if (!run_steps(machine, &loop->setup))
        return;
    PACK_EACH (carry, loop->carries)
        pack_dry_bind(machine, &carry->self, *pack_dry_read(machine, &carry->initial));
    machine->depth++;
    int trips = machine->result.request.trips;
    for (int trip = 0; trip < trips && goes_on(machine) && makes_trip(machine, loop, trip);
         trip++) {
        struct pack_dry_tensor counter =
            pack_dry_of_type(machine, &loop->iteration_contract.type, NULL);
        pack_dry_bind(machine, &loop->iteration,
                      pack_dry_ranging(machine, counter, PACK_NUM(trip), PACK_NUM(trip)));
        if (machine->depth == 1)
            machine->result.trip = trip;
        if (run_steps(machine, &loop->body))
            commit_cells(machine, loop, trip == trips - 1);
    }
    machine->depth--;
}

static const struct pack_arm *choose_arm(struct pack_dry_machine *machine,
                                         const struct pack_branch *branch)
{
    const struct pack_dry_tensor *predicate = pack_dry_read(machine, &branch->predicate);
    struct pack_num number = pack_dry_uniform(predicate);
    if (!number.origin)
        return NULL;
    const char *key = predicate->dtype != PACK_BOOL
                          ? pack_format(machine->arena, "%lld", (long long)number.value)
                      : number.value ? "true"
                                     : "false";
    PACK_EACH (arm, branch->arms) {
        if (!arm->key.text || pack_streq(arm->key.text, key))
            return arm;
    }
    return NULL;
}

/* Where the data decides, no arm is followed: it may never be taken with these sizes. */
static void run_branch(struct pack_dry_machine *machine, const struct pack_branch *branch)
{
    const struct pack_arm *arm = choose_arm(machine, branch);
    if (arm && arm->step)
        run_steps(machine, &(struct pack_steps){arm->step, 1, 1});
    PACK_EACH (phi, branch->phis)
        pack_dry_bind(machine, &phi->self,
                      arm && phi->sources
                          ? *pack_dry_read(machine, &phi->sources[arm - branch->arms.items])
                          : PACK_DRY_UNKNOWN);
    machine->work_left -= (int64_t)(branch->arms.count + branch->phis.count);
}

static void run_invoke(struct pack_dry_machine *machine, const struct pack_invoke *invoke)
{
    machine->work_left -= (int64_t)(invoke->inputs.count + invoke->outputs.count);
    if (invoke->component && invoke->component->graph)
        pack_dry_call_graph(machine, invoke);
    else if (invoke->component)
        pack_dry_call_builtin(machine, invoke);
}

static bool run_steps(struct pack_dry_machine *machine, const struct pack_steps *steps)
{
    PACK_EACH (step, *steps) {
        machine->result.is_refused |= --machine->work_left < 0;
        if (!goes_on(machine))
            break;
        if (step->kind == PACK_STEP_SEQUENCE)
            run_steps(machine, &step->sequence);
        else if (step->kind == PACK_STEP_INVOKE)
            run_invoke(machine, &step->invoke);
        else if (step->kind == PACK_STEP_LOOP)
            run_loop(machine, &step->loop);
        else if (step->kind == PACK_STEP_BRANCH)
            run_branch(machine, &step->branch);
    }
    return goes_on(machine);
}

struct pack_dry_result pack_dry_run(struct pack_arena *arena, const struct pack_program *program,
                                    int32_t release, struct pack_dry_request request)
{
    struct pack_dry_machine machine = {
        .arena = arena,
        .program = program,
        .release = release,
        .result = {.request = request},
        .slots = PACK_NEW_ARRAY(arena, struct pack_dry_tensor, program->values.count),
        .work_left = PACK_MAX_DRY_RUN_WORK,
        .rows = PACK_NUM(1),
    };
    for (size_t slot = 0; slot < program->values.count; slot++)
        machine.slots[slot] = PACK_DRY_UNKNOWN;
    if (program->geometry->beams.value > 1 && !request.without_beams)
        machine.rows = PACK_NUM(program->geometry->beams.value);
    pack_dry_bind_inputs(&machine);
    run_steps(&machine, &program->steps);
    return machine.result;
}
