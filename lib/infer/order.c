/* The order in which a block's steps run, and how long each of its values lives. */
#include <string.h>

#include "infer/plan.h"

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

/* For each inner slot, the position of the step that produces it. */
static uint32_t *find_producers(struct pack_arena *arena, const struct pack_block *block)
{
    uint32_t *producers = PACK_NEW_ARRAY(arena, uint32_t, block->end_slot - block->first_inner);
    for (uint32_t i = 0; i < block->body->nodes.count; i++)
        for (size_t output = 0; output < block->steps[i].node->outputs.count; output++)
            producers[block->steps[i].first_output + output - block->first_inner] = i;
    return producers;
}

/* Depth first, with a stack of its own, since a chain may be as long as the graph. A step that
 * closes a cycle comes before its producer, and so reads an unknown. */
static void sort(struct pack_arena *arena, const struct pack_infer_plan *plan,
                 struct pack_block *block)
{
    size_t count = block->body->nodes.count, done = 0;
    const uint32_t *producers = find_producers(arena, block);
    struct pack_infer_step *sorted = PACK_NEW_ARRAY(arena, struct pack_infer_step, count);
    uint32_t *stack = PACK_NEW_ARRAY(arena, uint32_t, count);
    uint32_t *followed = PACK_NEW_ARRAY(arena, uint32_t, count);
    bool *is_seen = PACK_NEW_ARRAY(arena, bool, count);
    for (uint32_t start = 0; start < count; start++) {
        size_t depth = !is_seen[start];
        stack[0] = start;
        while (depth) {
            uint32_t top = stack[depth - 1], read = block->steps[top].first_read + followed[top]++;
            is_seen[top] = true;
            if (read == block->steps[top].end_read) {
                sorted[done++] = block->steps[stack[--depth]];
                continue;
            }
            uint32_t slot = plan->operands.items[read];
            if (is_inner(block, slot) && !is_seen[producers[slot - block->first_inner]])
                stack[depth++] = producers[slot - block->first_inner];
        }
    }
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
