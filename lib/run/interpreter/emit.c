/* `emit`, and the outputs that it builds. Chunks are kept apart and joined late, so that appending
 * costs linear time. */
#include <inttypes.h>

#include "run/interpreter/machine.h"
#include "run/limits.h"

enum {
    FEW_CHUNKS = 64
};

struct emission {
    struct pack_machine *machine;
    const struct pack_emit *emit;
    struct pack_tensor *value, *when, *valid_length; /* the controls may be NULL */
    int axis;
};

static struct pack_emitted *emitted_to(const struct pack_machine *machine,
                                       const struct pack_output *output)
{
    return &machine->emitted[output - machine->program->outputs.items];
}

static void clear(struct pack_pieces *pieces)
{
    PACK_EACH (chunk, pieces->chunks)
        pack_tensor_release(*chunk);
    pieces->chunks.count = 0;
}

static void join(struct pack_arena *arena, struct pack_pieces *pieces)
{
    if (pieces->chunks.count < 2)
        return;
    struct pack_tensor *whole =
        pack_tensor_concat(arena, pieces->chunks.items, pieces->chunks.count, pieces->axis);
    clear(pieces);
    PACK_APPEND(arena, pieces->chunks, whole);
}

static enum pack_status prepare_append(const struct emission *emission, struct pack_pieces *pieces,
                                       const struct pack_tensor *piece)
{
    const struct pack_machine *machine = emission->machine;
    const struct pack_tensors *chunks = &pieces->chunks;
    if (chunks->count == 0)
        return PACK_OK;
    /* Joining once the headers outweigh what is joined keeps the memory near that of the data. */
    bool wasteful = chunks->count > FEW_CHUNKS &&
                    chunks->count * sizeof *piece > pack_tensor_bytes(chunks->items[0]);
    if (wasteful || pieces->axis != emission->axis)
        join(machine->arena, pieces);
    if (pack_tensor_alike(chunks->items[0], piece, emission->axis))
        return PACK_OK;
    join(machine->arena, pieces);
    return pack_fail(machine->error, PACK_INVALID, "`%s` is %s, which cannot follow %s on axis %d",
                     emission->emit->value.name.text, pack_machine_describe(machine, piece),
                     pack_machine_describe(machine, chunks->items[0]), emission->axis);
}

static enum pack_status cut(const struct emission *emission, size_t row, struct pack_tensor **piece)
{
    const struct pack_machine *machine = emission->machine;
    int64_t length = pack_control_at(emission->valid_length, row);
    if (length > (*piece)->dims[emission->axis])
        return pack_fail(machine->error, PACK_INVALID,
                         "`%s` keeps %" PRId64 " entries of axis %d, but `%s` is %s",
                         emission->emit->valid_length.name.text, length, emission->axis,
                         emission->emit->value.name.text,
                         pack_machine_describe(machine, emission->value));
    struct pack_tensor *kept = pack_tensor_slice(machine->arena, *piece, emission->axis, 0, length);
    pack_tensor_release(*piece);
    *piece = kept;
    return PACK_OK;
}

static enum pack_status emit_row(const struct emission *emission, size_t row)
{
    struct pack_machine *machine = emission->machine;
    const struct pack_emit *emit = emission->emit;
    struct pack_emitted *emitted = emitted_to(machine, emit->output);
    while (emitted->rows.count <= row)
        PACK_APPEND(machine->arena, emitted->rows, (struct pack_pieces){0});
    if (emission->when && !pack_control_at(emission->when, row))
        return PACK_OK;

    struct pack_tensor *piece =
        emit->output->ragged
            ? pack_tensor_slice(machine->arena, emission->value, 0, (int64_t)row, 1)
            : pack_tensor_retain(emission->value);
    if (emission->valid_length)
        PACK_TRY(cut(emission, row, &piece));
    piece->frozen = true;
    struct pack_contract_owner subject = {.kind = "output", .name = emit->output->name.text};
    if (emit->mode == PACK_EMIT_APPEND || emission->valid_length)
        subject.free_axes = PACK_AXIS_BIT(emission->axis);
    if (emit->output->ragged)
        subject.free_axes |= PACK_AXIS_BIT(0);
    PACK_TRY(pack_contract_check(&machine->symbols, &emit->output->contract, piece, subject,
                                 machine->error));

    struct pack_pieces *pieces = &emitted->rows.items[row];
    if (emit->mode == PACK_EMIT_APPEND)
        PACK_TRY(prepare_append(emission, pieces, piece));
    else
        clear(pieces);
    pieces->axis = emission->axis;
    PACK_APPEND(machine->arena, pieces->chunks, piece);
    if (emit->mode != PACK_EMIT_REPLACE && machine->on_emit)
        machine->on_emit(machine->context, emit->output, row, piece);
    return PACK_OK;
}

static enum pack_status emit_ragged(const struct emission *emission)
{
    const struct pack_machine *machine = emission->machine;
    const struct pack_tensor *value = emission->value;
    const struct pack_tensor *controls[] = {emission->when, emission->valid_length};
    bool fits = value->rank > 0 && value->dims[0] <= PACK_MAX_RUN_ROWS;
    for (size_t i = 0; fits && i < PACK_COUNT_OF(controls); i++)
        fits =
            !controls[i] || controls[i]->count == 1 || controls[i]->count == (size_t)value->dims[0];
    if (!fits)
        return pack_fail(machine->error, PACK_INVALID,
                         "`%s` is %s, which does not have the rows of its `when` and "
                         "`valid_length` on axis 0",
                         emission->emit->value.name.text, pack_machine_describe(machine, value));
    for (size_t row = 0; row < (size_t)value->dims[0]; row++)
        PACK_TRY(emit_row(emission, row));
    return PACK_OK;
}

enum pack_status pack_machine_emit(struct pack_machine *machine, const struct pack_emit *emit)
{
    struct emission emission = {.machine = machine, .emit = emit};
    PACK_TRY(pack_machine_read(machine, &emit->value, &emission.value));
    if (emit->when.name.text)
        PACK_TRY(
            pack_machine_control(machine, &emit->when, PACK_CONTROL_PREDICATE, &emission.when));
    if (emit->valid_length.name.text)
        PACK_TRY(pack_machine_control(machine, &emit->valid_length, PACK_CONTROL_COUNTS,
                                      &emission.valid_length));
    int64_t axis = emit->axis == PACK_UNKNOWN ? emission.value->rank - 1 : emit->axis;
    if (axis >= 0 && axis < emission.value->rank)
        emission.axis = (int)axis;
    else if (emit->mode == PACK_EMIT_APPEND || emission.valid_length)
        return pack_fail(machine->error, PACK_INVALID, "`%s` is %s, which lacks the axis to %s",
                         emit->value.name.text, pack_machine_describe(machine, emission.value),
                         emission.valid_length ? "cut" : "append along");
    return emit->output->ragged ? emit_ragged(&emission) : emit_row(&emission, 0);
}

/* What a row of a ragged output holds when nothing was emitted to it. */
static enum pack_status fill_silent_rows(struct pack_machine *machine,
                                         const struct pack_output *output, int64_t axis)
{
    const struct pack_contract *contract = &output->contract;
    struct pack_emitted *emitted = emitted_to(machine, output);
    int64_t rows = pack_symbols_extent(&machine->symbols, contract, 0);
    if (emitted->rows.count == 0) {
        for (int64_t row = 0; row == 0 || (row < rows && row < PACK_MAX_RUN_ROWS); row++)
            PACK_APPEND(machine->arena, emitted->rows, (struct pack_pieces){0});
    }
    int rank = contract->type.rank < 1 ? 1 : contract->type.rank;
    PACK_EACH (pieces, emitted->rows) {
        if (pieces->chunks.count > 0)
            continue;
        int64_t dims[PACK_MAX_RANK] = {0};
        PACK_TRY_IN(pack_contract_shape(&machine->symbols, contract, dims, machine->error),
                    machine->error, "output `%s`", output->name.text);
        dims[0] = 1;
        dims[axis >= 0 && axis < rank ? axis : rank - 1] = 0;
        PACK_APPEND(machine->arena, pieces->chunks,
                    pack_tensor_create(machine->arena, contract->type.dtype, rank, dims));
    }
    return PACK_OK;
}

enum pack_status pack_machine_finish_outputs(struct pack_machine *machine)
{
    PACK_EACH (step, machine->program->emits) {
        const struct pack_emit *emit = &(*step)->emit;
        if (emit->output->ragged)
            PACK_TRY(fill_silent_rows(machine, emit->output, emit->axis));
    }
    PACK_EACH (output, machine->program->outputs) {
        PACK_EACH (pieces, emitted_to(machine, output)->rows) {
            join(machine->arena, pieces);
            struct pack_contract_owner subject = {.kind = "the whole output",
                                                  .name = output->name.text};
            if (!output->ragged && pieces->chunks.count > 0)
                PACK_TRY(pack_contract_check(&machine->symbols, &output->contract,
                                             pieces->chunks.items[0], subject, machine->error));
        }
    }
    return PACK_OK;
}

struct pack_tensors pack_machine_output(struct pack_machine *machine,
                                        const struct pack_output *output)
{
    struct pack_tensors tensors = {0};
    PACK_EACH (pieces, emitted_to(machine, output)->rows) {
        if (pieces->chunks.count > 0)
            PACK_APPEND(machine->arena, tensors, pieces->chunks.items[0]);
    }
    return tensors;
}
