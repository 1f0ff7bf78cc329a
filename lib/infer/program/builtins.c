/* What the built-in steps give, as program/builtins.h describes them. Operands are in the order of
 * that table. */
#include "infer/program/machine.h"

struct call {
    struct pack_dry_machine *machine;
    const struct pack_invoke *invoke;
};

static const struct pack_dry_tensor *input(struct call call, size_t index)
{
    return pack_dry_read(call.machine, &call.invoke->inputs.items[index].ref);
}

static void give(struct call call, size_t index, struct pack_dry_tensor tensor)
{
    pack_dry_bind(call.machine, &call.invoke->outputs.items[index].ref, tensor);
}

static void give_tokens(struct call call, size_t index, struct pack_num count)
{
    struct pack_num *dims = PACK_NEW_ARRAY(call.machine->arena, struct pack_num, 2);
    dims[0] = PACK_NUM(1);
    dims[1] = count;
    give(call, index, (struct pack_dry_tensor){.dtype = PACK_INT64, .rank = 2, .dims = dims});
}

static void give_count(struct call call, size_t index, struct pack_num count)
{
    struct pack_dry_tensor scalar = {.dtype = PACK_INT64};
    give(call, index, pack_dry_ranging(call.machine, scalar, count, count));
}

static struct pack_num fresh(struct call call)
{
    return pack_dry_size(input(call, 0), -1);
}

static struct pack_num past(struct call call)
{
    return pack_dry_uniform(input(call, 1));
}

static struct pack_num plus(struct call call, struct pack_num left, struct pack_num right)
{
    return pack_num_add(call.machine->arena, left, right);
}

static struct pack_num total(struct call call)
{
    return plus(call, past(call), fresh(call));
}

/* The declared `value`, with `length` on each axis that is not fixed, and a row for each beam. */
static struct pack_dry_tensor value_of(struct call call, struct pack_num length, bool has_rows)
{
    struct pack_num *dims;
    struct pack_dry_tensor value = pack_dry_of_type(
        call.machine, &call.invoke->component->outputs.items[0].contract.type, &dims);
    for (int axis = 0; axis < value.rank; axis++)
        dims[axis] = pack_num_or(dims[axis], length);
    if (has_rows)
        dims[0] = pack_num_mul(call.machine->arena, dims[0], call.machine->rows);
    return value;
}

/* A value with an element for each new token. A port that fixes their number takes no other. */
static struct pack_dry_tensor per_token(struct call call)
{
    struct pack_dry_tensor value = value_of(call, fresh(call), true);
    call.machine->result.is_refused |=
        value.rank > 1 && pack_num_differ(pack_dry_size(&value, -1), fresh(call));
    return value;
}

static void give_range(struct call call, struct pack_dry_tensor value, struct pack_num least,
                       struct pack_num most)
{
    give(call, 0, pack_dry_ranging(call.machine, value, least, most));
}

static void give_filled(struct call call, struct pack_num number)
{
    struct pack_dry_tensor value = value_of(call, PACK_NUM(1), false);
    if (value.dtype == PACK_BOOL)
        number.value = number.value != 0;
    give_range(call, value, number, number);
}

static void source(struct call call)
{
    bool is_closed = call.invoke->component->builtin == PACK_HOST_CLOSED_SOURCE;
    give_tokens(call, 0, plus(call, fresh(call), PACK_NUM(is_closed)));
    give_count(call, 1, PACK_NUM(0));
}

static void start(struct call call)
{
    give_tokens(call, 0, PACK_NUM(call.machine->result.request.start));
}

static void begin(struct call call)
{
    give_count(call, 2, PACK_NUM(0));
}

static void zeros(struct call call)
{
    const struct pack_state *state = call.invoke->component->state;
    if (state)
        give(call, 0, pack_dry_allocate(call.machine, state, PACK_NUM(0)));
    else
        give_range(call, value_of(call, PACK_NUM_UNKNOWN, false), PACK_NUM(0), PACK_NUM(0));
}

/* Tokens of rank 1 are one for each row. */
static void tokens(struct call call)
{
    struct pack_dry_machine *machine = call.machine;
    struct pack_dry_tensor value = per_token(call);
    machine->result.is_refused |= value.rank < 2 && pack_num_less(PACK_NUM(1), fresh(call));
    machine->fresh = fresh(call);
    machine->total = total(call);
    give(call, 0, value);
}

static void segments(struct call call)
{
    give_range(call, per_token(call), PACK_NUM(0), PACK_NUM(0));
}

static void mask(struct call call)
{
    struct pack_dry_tensor value = value_of(call, total(call), true);
    struct pack_num width = pack_dry_size(&value, -1);
    call.machine->result.is_refused |= value.rank != 2 || pack_num_less(width, total(call));
    give_range(call, value, PACK_NUM(!pack_num_less(total(call), width)), PACK_NUM(1));
}

static void positions(struct call call)
{
    give_range(call, per_token(call), past(call), plus(call, total(call), PACK_NUM(-1)));
}

static void past_length(struct call call)
{
    give_filled(call, past(call));
}

static void total_length(struct call call)
{
    give_filled(call, total(call));
}

static void last_position(struct call call)
{
    give_filled(call, plus(call, total(call), PACK_NUM(-1)));
}

static void cast(struct call call)
{
    give(call, 0,
         (struct pack_dry_tensor){
             .dtype = call.invoke->component->outputs.items[0].contract.type.dtype,
             .rank = input(call, 0)->rank,
             .dims = input(call, 0)->dims,
         });
}

static void log_mel(struct call call)
{
    give(call, 0, value_of(call, PACK_NUM_UNKNOWN, true));
}

/* How many rows an image has is the processor's choice. */
static void features(struct call call)
{
    struct pack_type type = pack_dry_type(call.machine->arena, input(call, 0));
    struct pack_num *dims;
    struct pack_dry_tensor value = pack_dry_of_type(call.machine, &type, &dims);
    for (int axis = 0; axis < value.rank - 1; axis++)
        dims[axis] = PACK_NUM_UNKNOWN;
    give(call, 0, value);
}

static void advance(struct call call)
{
    give_tokens(call, 0, PACK_NUM(call.machine->result.request.step));
    give_count(call, 1, total(call));
}

static void extend(struct call call)
{
    give_tokens(call, 0, plus(call, fresh(call), PACK_NUM(call.machine->result.request.step)));
    give_count(call, 1, PACK_NUM(0));
}

/* Of any other step, only what its ports declare is known. */
static void as_declared(struct call call)
{
    PACK_EACH (binding, call.invoke->outputs)
        pack_dry_bind(call.machine, &binding->ref,
                      binding->declared
                          ? pack_dry_of_type(call.machine, &binding->declared->contract.type, NULL)
                          : PACK_DRY_UNKNOWN);
}

void pack_dry_call_builtin(struct pack_dry_machine *machine, const struct pack_invoke *invoke)
{
    static void (*const steps[PACK_BUILTIN_COUNT])(struct call) = {
        [PACK_HOST_SOURCE] = source,
        [PACK_HOST_CLOSED_SOURCE] = source,
        [PACK_HOST_START] = start,
        [PACK_HOST_BEGIN] = begin,
        [PACK_HOST_ZEROS] = zeros,
        [PACK_HOST_TOKENS] = tokens,
        [PACK_HOST_SEGMENTS] = segments,
        [PACK_HOST_MASK] = mask,
        [PACK_HOST_POSITIONS] = positions,
        [PACK_HOST_PAST_LENGTH] = past_length,
        [PACK_HOST_TOTAL_LENGTH] = total_length,
        [PACK_HOST_LAST_POSITION] = last_position,
        [PACK_HOST_CAST] = cast,
        [PACK_HOST_LOG_MEL] = log_mel,
        [PACK_HOST_FEATURES] = features,
        [PACK_HOST_ADVANCE] = advance,
        [PACK_HOST_EXTEND] = extend,
    };
    void (*step)(struct call) = steps[invoke->component->builtin];
    (step ? step : as_declared)((struct call){machine, invoke});
}
