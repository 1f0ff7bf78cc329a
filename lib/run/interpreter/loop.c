/* `loop`: its cells' first values, its trips, and the room that the context leaves for them. */
#include "run/interpreter/machine.h"

static enum pack_status start_cells(struct pack_machine *machine, const struct pack_loop *loop)
{
    PACK_EACH (carry, loop->carries) {
        struct pack_tensor *initial;
        PACK_TRY(pack_machine_read(machine, &carry->initial, &initial));
        struct pack_contract_owner subject = {.kind = "cell", .name = carry->self.name.text};
        PACK_TRY(pack_contract_check(&machine->symbols, &carry->cell->contract, initial, subject,
                                     machine->error));
        pack_machine_bind(machine, carry->self.value, pack_tensor_retain(initial));
    }
    return PACK_OK;
}

/* The single integer that a value holds, or PACK_UNKNOWN. */
static int64_t known_count(const struct pack_machine *machine, const struct pack_ref *ref)
{
    const struct pack_tensor *tensor = pack_machine_peek(machine, ref->value);
    return tensor && tensor->count == 1 ? pack_tensor_int(tensor, 0) : PACK_UNKNOWN;
}

/* How many trips fit before the cell passes its maximum. A bounded attention cache gains a
 * position a trip, unless it starts at full size and is written in place. */
static int64_t trips_left(const struct pack_machine *machine, const struct pack_carry *carry)
{
    const struct pack_cell *cell = carry->cell;
    const struct pack_tensor *tensor = pack_machine_peek(machine, carry->self.value);
    int64_t most = known_count(machine, &carry->max);
    if (most < 0 || cell->axis < 0 || cell->axis >= tensor->rank)
        return INT64_MAX;
    int64_t room = most - tensor->dims[cell->axis];
    int64_t increment = 0;
    if (cell->recurrence == PACK_RECUR_GROWING && carry->increment.value &&
        carry->increment.value->kind == PACK_VALUE_INPUT)
        increment = known_count(machine, &carry->increment);
    else if (cell->recurrence == PACK_RECUR_BOUNDED && room > 0 && cell->group &&
             pack_streq(cell->group->kind.text, "full_attention"))
        increment = 1;
    if (increment <= 0)
        return INT64_MAX;
    return room < 0 ? 0 : room / increment;
}

static enum pack_status count_trips(struct pack_machine *machine, const struct pack_loop *loop,
                                    int64_t *out_trips)
{
    struct pack_tensor *count;
    PACK_TRY(
        pack_machine_control(machine, &loop->max_iterations, PACK_CONTROL_SINGLE_COUNT, &count));
    *out_trips = pack_tensor_int(count, 0);
    if (loop->max_iterations.value != machine->budget)
        return PACK_OK;
    PACK_EACH (carry, loop->carries) {
        int64_t left = trips_left(machine, carry);
        if (left < *out_trips)
            *out_trips = machine->capped = left;
    }
    return PACK_OK;
}

static enum pack_status bind_iteration(struct pack_machine *machine, const struct pack_loop *loop,
                                       int64_t trip)
{
    if (!loop->iteration.value)
        return PACK_OK;
    const struct pack_type *type = &loop->iteration_contract.type;
    int64_t dims[PACK_MAX_RANK];
    PACK_TRY_IN(
        pack_contract_shape(&machine->symbols, &loop->iteration_contract, dims, machine->error),
        machine->error, "`%s`", loop->iteration.name.text);
    struct pack_tensor *tensor =
        pack_tensor_create(machine->arena, type->dtype, type->rank < 0 ? 0 : type->rank, dims);
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_int(tensor, i, trip);
    pack_machine_bind(machine, loop->iteration.value, tensor);
    return PACK_OK;
}

static bool any_live(const struct pack_tensor *live)
{
    for (size_t row = 0; row < live->count; row++) {
        if (pack_tensor_int(live, row))
            return true;
    }
    return false;
}

static enum pack_status run_trip(struct pack_machine *machine, const struct pack_loop *loop,
                                 int64_t trip, const struct pack_tensor *live)
{
    PACK_TRY(pack_interrupt_status(machine->interrupt, machine->error));
    PACK_TRY(bind_iteration(machine, loop, trip));
    PACK_TRY(pack_machine_steps(machine, &loop->body));
    PACK_EACH (carry, loop->carries)
        PACK_TRY(pack_machine_commit(machine, carry, live));
    return PACK_OK;
}

enum pack_status pack_machine_loop(struct pack_machine *machine, const struct pack_loop *loop)
{
    /* An inner loop starts afresh on every outer trip. */
    PACK_EACH (carry, loop->carries)
        pack_machine_bind(machine, carry->self.value, NULL);
    PACK_TRY(pack_machine_steps(machine, &loop->setup));
    PACK_TRY(start_cells(machine, loop));
    int64_t trips;
    PACK_TRY(count_trips(machine, loop, &trips));
    if (machine->splits_prompt && trips > 0)
        PACK_TRY(pack_machine_prefill(machine, loop));

    for (int64_t trip = 0; trip < trips; trip++) {
        struct pack_tensor *live;
        PACK_TRY(
            pack_machine_control(machine, &loop->continue_when, PACK_CONTROL_PREDICATE, &live));
        if (!any_live(live))
            break;
        pack_tensor_retain(live); /* it is usually a cell, which the commits replace */
        enum pack_status status = run_trip(machine, loop, trip, live);
        pack_tensor_release(live);
        PACK_TRY(status);
    }
    return PACK_OK;
}
