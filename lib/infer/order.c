/* The order in which a block's steps run, and how long each of its values lives. */
#include <string.h>

#include "infer/plan.h"
#include "infer/sort.h"

static bool is_inner(const struct pack_block *block, uint32_t slot)
{
    return slot >= block->first_inner && slot < block->end_slot;
}

static bool is_sorted(const struct pack_infer_plan *plan, const struct pack_block *block)
{
    for (size_t i = 0; i < block->body->nodes.count; i++) {
        const struct pack_infer_step *step = &block->steps[i];
        for (uint32_t read = step->first_read; read < step->end_read; read++) {
            uint32_t slot = plan->operands.items[read];
            if (is_inner(block, slot) && slot >= step->first_output)
                return false;
        }
    }
    return true;
}

/* A step that closes a cycle comes before its producer, and so reads an unknown. */
static void sort(struct pack_arena *arena, const struct pack_infer_plan *plan,
                 struct pack_block *block)
{
    size_t count = block->body->nodes.count;
    struct pack_dependencies reads = {0};
    for (size_t i = 0; i < count; i++) {
        for (uint32_t read = block->steps[i].first_read; read < block->steps[i].end_read; read++) {
            uint32_t slot = plan->operands.items[read];
            if (is_inner(block, slot))
                PACK_APPEND(arena, reads,
                            (struct pack_dependency){i, plan->slots.items[slot].producer});
        }
    }
    const size_t *order = pack_sort_by_need(arena, count, reads).order;
    struct pack_infer_step *sorted = PACK_NEW_ARRAY(arena, struct pack_infer_step, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = block->steps[order[i]];
    memcpy(block->steps, sorted, count * sizeof *sorted);
}

static void release_after(struct pack_infer_plan *plan, struct pack_infer_step *step, uint32_t slot,
                          bool *is_released)
{
    if (*is_released || plan->slots.items[slot].is_output)
        return;
    *is_released = true;
    plan->slots.items[slot].next_released = step->first_released;
    step->first_released = slot;
}

static void find_last_uses(struct pack_arena *arena, struct pack_infer_plan *plan,
                           struct pack_block *block)
{
    bool *is_released = PACK_NEW_ARRAY(arena, bool, block->end_slot - block->first_inner);
    for (size_t i = block->body->nodes.count; i-- > 0;) {
        struct pack_infer_step *step = &block->steps[i];
        uint32_t end_output = step->first_output + (uint32_t)step->node->outputs.count;
        for (uint32_t slot = step->first_output; slot < end_output; slot++)
            release_after(plan, step, slot, &is_released[slot - block->first_inner]);
        for (uint32_t read = step->first_read; read < step->end_read; read++) {
            uint32_t slot = plan->operands.items[read];
            if (is_inner(block, slot))
                release_after(plan, step, slot, &is_released[slot - block->first_inner]);
        }
    }
}

void pack_infer_plan_order(struct pack_arena *scratch, struct pack_infer_plan *plan,
                           struct pack_block *block)
{
    if (!is_sorted(plan, block))
        sort(scratch, plan, block);
    find_last_uses(scratch, plan, block);
}
