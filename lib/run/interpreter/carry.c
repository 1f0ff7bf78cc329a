/* Committing a cell at the end of a trip: its recurrence, and the rows that have finished. */
#include <inttypes.h>
#include <string.h>

#include "run/interpreter/machine.h"

struct change {
    struct pack_machine *machine;
    const struct pack_carry *carry;
    const struct pack_tensor *old;
    struct pack_tensor *new;
    int axis; /* PACK_UNKNOWN for an invariant cell */
};

static enum pack_status breach(const struct change *change, const char *why)
{
    const struct pack_machine *machine = change->machine;
    return pack_fail(machine->error, PACK_INVALID, "cell `%s` goes from %s to %s (`%s`), but %s",
                     change->carry->self.name.text, pack_machine_describe(machine, change->old),
                     pack_machine_describe(machine, change->new), change->carry->next.name.text,
                     why);
}

static enum pack_status check_most(const struct change *change, int64_t extent, int64_t most)
{
    if (extent <= most)
        return PACK_OK;
    return breach(change, pack_format(change->machine->arena, "`%s` bounds axis %d at %" PRId64,
                                      change->carry->max.name.text, change->axis, most));
}

static enum pack_status check_bounded(const struct change *change)
{
    struct pack_tensor *max;
    PACK_TRY(pack_machine_control(change->machine, &change->carry->max, PACK_CONTROL_SINGLE_COUNT,
                                  &max));
    PACK_TRY(check_most(change, change->old->dims[change->axis], pack_tensor_int(max, 0)));
    return check_most(change, change->new->dims[change->axis], pack_tensor_int(max, 0));
}

/* Rows that grow at their own pace share one buffer, which their state group keeps track of. */
static enum pack_status check_growing_rows(const struct change *change,
                                           const struct pack_tensor *increment,
                                           const struct pack_tensor *max)
{
    if (!change->carry->cell->group)
        return breach(change, "only a cell of a state group may grow by row");
    if (increment->count > 1 && max->count > 1 && increment->count != max->count)
        return breach(change, "its increment and maximum have different numbers of rows");
    int64_t largest = 0;
    for (size_t row = 0; row < increment->count || row < max->count; row++) {
        int64_t most = pack_control_at(max, row);
        PACK_TRY(check_most(change, pack_control_at(increment, row), most));
        largest = most > largest ? most : largest;
    }
    return check_most(change, change->new->dims[change->axis], largest);
}

static enum pack_status check_growing(const struct change *change)
{
    const struct pack_carry *carry = change->carry;
    struct pack_tensor *increment, *max;
    PACK_TRY(
        pack_machine_control(change->machine, &carry->increment, PACK_CONTROL_COUNTS, &increment));
    PACK_TRY(pack_machine_control(change->machine, &carry->max, PACK_CONTROL_COUNTS, &max));
    if (increment->count > 1 || max->count > 1)
        return check_growing_rows(change, increment, max);
    int64_t extent = change->new->dims[change->axis];
    if (extent - change->old->dims[change->axis] != pack_tensor_int(increment, 0))
        return breach(change, pack_format(change->machine->arena,
                                          "`%s` says that axis %d grows by %" PRId64,
                                          carry->increment.name.text, change->axis,
                                          pack_tensor_int(increment, 0)));
    return check_most(change, extent, pack_tensor_int(max, 0));
}

static enum pack_status check_recurrence(struct change *change)
{
    const struct pack_cell *cell = change->carry->cell;
    if (cell->recurrence == PACK_RECUR_INVARIANT) {
        bool alike = pack_tensor_alike(change->old, change->new, PACK_UNKNOWN);
        return alike ? PACK_OK : breach(change, "it is invariant");
    }
    if (cell->axis < 0 || cell->axis >= change->old->rank)
        return breach(change, "it lacks the axis of its recurrence");
    change->axis = (int)cell->axis;
    if (!pack_tensor_alike(change->old, change->new, change->axis))
        return breach(change,
                      pack_format(change->machine->arena, "only axis %d may change", change->axis));
    return cell->recurrence == PACK_RECUR_BOUNDED ? check_bounded(change) : check_growing(change);
}

static bool all_live(const struct pack_tensor *live)
{
    return !memchr(live->data, 0, live->count);
}

/* Puts back every element that a finished row had; a tail that has grown stays new. */
static void restore_rows(struct pack_tensor *merged, const struct pack_tensor *old,
                         const struct pack_tensor *live, int row_axis)
{
    int64_t factor = old->dims[row_axis] / (int64_t)live->count;
    size_t size = old->count ? pack_tensor_bytes(old) / old->count : 0;
    for (size_t element = 0; element < old->count; element++) {
        size_t rest = element, target = 0, stride = 1, row = 0;
        for (int axis = old->rank - 1; axis >= 0; axis--) {
            size_t index = rest % (size_t)old->dims[axis];
            rest /= (size_t)old->dims[axis];
            target += index * stride;
            stride *= (size_t)merged->dims[axis];
            if (axis == row_axis)
                row = index / (size_t)factor;
        }
        if (!pack_tensor_int(live, row))
            memcpy((char *)merged->data + target * size, (char *)old->data + element * size, size);
    }
}

static enum pack_status merge(const struct change *change, const struct pack_tensor *live)
{
    const struct pack_cell *cell = change->carry->cell;
    const struct pack_tensor *old = change->old;
    int64_t row_axis = pack_contract_row_axis(&cell->contract);
    int64_t factor = pack_contract_factor(&cell->contract, (int)row_axis);
    if (row_axis < 0 || row_axis >= old->rank || old->dims[row_axis] % factor != 0 ||
        old->dims[row_axis] / factor != (int64_t)live->count)
        return breach(change, "some rows have finished, and it has no axis with a place for each");
    int axis = change->axis;
    bool grown =
        cell->recurrence == PACK_RECUR_GROWING && change->new->dims[axis] >= old->dims[axis];
    if (!pack_tensor_alike(old, change->new, grown ? axis : PACK_UNKNOWN))
        return breach(change, "some rows have finished, and must keep their values");
    struct pack_tensor *merged = pack_tensor_copy(change->machine->arena, change->new);
    restore_rows(merged, old, live, (int)row_axis);
    pack_machine_bind(change->machine, change->carry->self.value, merged);
    return PACK_OK;
}

enum pack_status pack_machine_commit(struct pack_machine *machine, const struct pack_carry *carry,
                                     const struct pack_tensor *live)
{
    const struct pack_cell *cell = carry->cell;
    if (cell->group && !pack_machine_peek(machine, carry->next.value))
        return PACK_OK;
    struct change change = {machine, carry, pack_machine_peek(machine, carry->self.value),
                            .axis = PACK_UNKNOWN};
    PACK_TRY(pack_machine_read(machine, &carry->next, &change.new));
    /* A lowered decoder states no contracts for its caches: the graph alone knows them. */
    if (cell->contract.node || cell->contract.type.rank != PACK_UNKNOWN)
        PACK_TRY(check_recurrence(&change));
    if (!cell->group && !all_live(live))
        return merge(&change, live);
    pack_machine_bind(machine, carry->self.value, pack_tensor_retain(change.new));
    return PACK_OK;
}
