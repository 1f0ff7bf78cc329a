/* Evaluates blocks, step by step. */
#include "infer/walk.h"

#include <string.h>

#include "format/onnx/elements.h"

/* Loops repeat steps. One evaluation takes at most this many operands for each in the plan. */
enum {
    REPEATS = 4,
    SPARE_WORK = 100000,
};

static void reset_outputs(struct pack_op *op)
{
    struct pack_dry_tensor *outputs = &op->walk->values[op->step->first_output];
    for (size_t i = 0; i < op->output_count; i++)
        outputs[i] =
            (struct pack_dry_tensor){outputs[i].kind, outputs[i].dtype, .rank = PACK_UNKNOWN};
}

static uint64_t numbers_in(const struct pack_dry_tensor *value)
{
    uint64_t numbers = (uint64_t)(value->rank + 1) + (uint64_t)value->count;
    return value->items ? numbers * (sizeof *value / sizeof *value->dims) : numbers;
}

/* A rule's time and memory follow the numbers in its inputs, and the axes of its outputs. */
static bool may_afford(const struct pack_op *op)
{
    struct pack_walk *walk = op->walk;
    for (size_t i = 0; i < op->input_count; i++)
        walk->numbers += numbers_in(pack_op_input(op, i));
    uint64_t ahead = op->output_count * (uint64_t)(pack_op_input(op, 0)->rank + 1);
    walk->result.is_cut_short |= walk->numbers + ahead > PACK_MAX_DRY_RUN_NUMBERS;
    return !walk->result.is_cut_short;
}

static void settle_outputs(struct pack_op *op)
{
    for (size_t i = 0; i < op->output_count; i++) {
        struct pack_dry_tensor *output = pack_op_output(op, i);
        for (int axis = 0; axis < output->rank; axis++)
            if (pack_num_less(output->dims[axis], PACK_NUM(0)))
                pack_op_fail(op, output->dims[axis], PACK_NUM_UNKNOWN, "would give the shape %s",
                             pack_nums_format(op->arena, pack_dry_shape(output)));
        pack_dry_settle(op->arena, output);
        op->walk->numbers += numbers_in(output);
    }
    if (op->has_failed)
        reset_outputs(op);
}

/* The subgraphs of a node that has no rule, or whose rule passed them by, still need types. */
static void type_blocks(struct pack_walk *walk, const struct pack_infer_step *step)
{
    walk->doubts++;
    for (struct pack_block *block = step->blocks; block; block = block->next) {
        if (block->is_typed)
            continue;
        PACK_EACH (port, block->body->inputs)
            walk->values[block->first_slot + (port - block->body->inputs.items)] =
                pack_dry_from_port(walk->arena, walk->plan->graph, port);
        pack_walk_block(walk, block);
    }
    walk->doubts--;
}

static void note_constant(struct pack_walk *walk, struct pack_infer_step *step)
{
    step->is_constant = !step->blocks;
    for (uint32_t read = step->first_read; read < step->end_read; read++)
        step->is_constant &= walk->slots[walk->plan->operands.items[read]].is_constant;
    for (size_t i = 0; i < step->node->outputs.count; i++)
        walk->slots[step->first_output + i].is_constant = step->is_constant;
}

static uint64_t held_bytes(const struct pack_walk *walk, uint32_t slot)
{
    const struct pack_slot *about = &walk->plan->slots.items[slot];
    return about->is_constant || about->is_output ? 0 : pack_dry_bytes(&walk->values[slot]);
}

static void count_memory(struct pack_walk *walk, const struct pack_op *op)
{
    const struct pack_infer_step *step = op->step;
    uint64_t before = walk->live_bytes;
    for (uint32_t i = 0; i < op->output_count; i++)
        walk->live_bytes += held_bytes(walk, step->first_output + i);
    uint64_t during = (op->is_view ? before : walk->live_bytes) + op->workspace_bytes;
    if (during > walk->result.peak_bytes && during <= INT64_MAX)
        walk->result.peak_bytes = during;
    for (uint32_t slot = step->first_released; slot;
         slot = walk->plan->slots.items[slot].next_released)
        walk->live_bytes -= held_bytes(walk, slot);
}

static void run_step(struct pack_walk *walk, struct pack_infer_step *step)
{
    struct pack_op op = {.arena = walk->arena,
                         .node = step->node,
                         .since = step->signature ? step->signature->since : 0,
                         .release = walk->plan->release,
                         .input_count = step->node->inputs.count,
                         .output_count = step->node->outputs.count,
                         .walk = walk,
                         .step = step,
                         .values = walk->values,
                         .input_slots = walk->plan->operands.items + step->first_read};
    size_t failures = walk->failure_count;
    walk->work_left -= (int64_t)(1 + op.input_count + op.output_count);
    reset_outputs(&op);
    if (walk->is_typing)
        pack_op_type_inputs(&op);
    if (step->apply && !step->has_failed && !op.has_failed && may_afford(&op))
        step->apply(&op);
    settle_outputs(&op);
    if (walk->is_typing) {
        step->is_view = op.is_view;
        type_blocks(walk, step);
        pack_op_type_outputs(&op);
        if (!op.has_failed)
            note_constant(walk, step);
    }
    if (walk->slots && op.has_failed && walk->failure_count > failures)
        step->has_failed = true;
    count_memory(walk, &op);
}

static void load_initializers(struct pack_walk *walk, const struct pack_block *block)
{
    uint32_t first = block->first_slot + (uint32_t)block->body->inputs.count;
    for (uint32_t slot = first; slot < block->first_inner; slot++) {
        if (!walk->slots[slot].stored)
            continue;
        walk->values[slot] = pack_dry_from_stored(walk->arena, walk->plan->graph,
                                                  walk->slots[slot].stored, walk->slots[slot].name);
        walk->slots[slot].is_constant = true;
    }
}

bool pack_walk_block(struct pack_walk *walk, struct pack_block *block)
{
    if (block->is_typed && walk->work_left < 0)
        return false;
    const struct pack_block *outer = walk->block;
    bool was_typing = walk->is_typing;
    walk->block = block;
    walk->is_typing = walk->slots && !block->is_typed;
    walk->work_left -= (int64_t)(1 + block->body->inputs.count + block->body->outputs.count +
                                 block->body->nodes.count);
    if (walk->is_typing) {
        block->is_typed = true;
        load_initializers(walk, block);
        pack_walk_type_ports(walk);
    }
    for (size_t i = 0; i < block->body->nodes.count; i++)
        if (!block->steps[i].is_constant)
            run_step(walk, &block->steps[i]);
    walk->block = outer;
    walk->is_typing = was_typing;
    return true;
}

const struct pack_dry_tensor *pack_walk_result(const struct pack_walk *walk,
                                               const struct pack_block *block, size_t output)
{
    if (output >= block->body->outputs.count)
        return &walk->values[PACK_SLOT_ABSENT];
    return &walk->values[walk->plan->operands.items[block->first_result + output]];
}

static struct pack_walk begin_walk(struct pack_arena *arena, const struct pack_infer_plan *plan,
                                   struct pack_dry_tensor *values)
{
    size_t size = 2 * plan->step_count + plan->operands.count + plan->slots.count;
    return (struct pack_walk){.arena = arena,
                              .plan = plan,
                              .values = values,
                              .work_left = (int64_t)(REPEATS * size + SPARE_WORK)};
}

static struct pack_evaluation finish_walk(struct pack_walk *walk)
{
    struct pack_block *main = walk->plan->blocks.items[0];
    size_t count = main->body->outputs.count;
    pack_walk_block(walk, main);
    struct pack_dry_tensor *outputs = PACK_NEW_ARRAY(walk->arena, struct pack_dry_tensor, count);
    for (size_t i = 0; i < count; i++)
        outputs[i] = *pack_walk_result(walk, main, i);
    walk->result.outputs = outputs;
    return walk->result;
}

const struct pack_infer_plan *pack_infer_prepare(const struct pack_graph *graph, int32_t release)
{
    static const char key;
    void **memo = pack_file_memo(graph->file, &key);
    struct pack_infer_plan *plan = *memo;
    if (plan && plan->release == release)
        return plan;
    struct pack_arena *arena = pack_store_arena(graph->file->store);
    pack_graph_load_elements(graph);
    plan = pack_infer_plan_build(arena, graph, release);
    plan->spare_values = PACK_NEW(arena, struct pack_dry_tensor *);
    plan->values = PACK_NEW_ARRAY(arena, struct pack_dry_tensor, plan->slots.count);
    for (size_t slot = 0; slot < plan->slots.count; slot++)
        plan->values[slot].rank = PACK_UNKNOWN;
    for (size_t i = 0; i < graph->main->inputs.count; i++)
        plan->values[PACK_FIRST_SLOT + i] =
            pack_dry_from_port(arena, graph, &graph->main->inputs.items[i]);
    struct pack_walk walk = begin_walk(arena, plan, plan->values);
    walk.slots = plan->slots.items;
    plan->declared = finish_walk(&walk);
    return *memo = plan;
}

const struct pack_evaluation *pack_infer_declared(const struct pack_infer_plan *plan)
{
    return &plan->declared;
}

const struct pack_strings *pack_infer_without_rule(const struct pack_infer_plan *plan)
{
    return &plan->without_rule;
}

struct pack_evaluation pack_infer_evaluate(struct pack_arena *arena,
                                           const struct pack_infer_plan *plan,
                                           const struct pack_dry_tensor *const *inputs)
{
    const struct pack_graph *graph = plan->graph;
    size_t bytes = plan->slots.count * sizeof *plan->values;
    if (!*plan->spare_values)
        *plan->spare_values = pack_alloc(pack_store_arena(graph->file->store), bytes, 1);
    struct pack_dry_tensor *values = memcpy(*plan->spare_values, plan->values, bytes);
    for (size_t i = 0; i < graph->main->inputs.count; i++) {
        const struct pack_graph_tensor *stored = plan->slots.items[PACK_FIRST_SLOT + i].stored;
        struct pack_dry_tensor *value = &values[PACK_FIRST_SLOT + i];
        if (inputs[i])
            *value = pack_dry_from_fed(arena, graph, &graph->main->inputs.items[i], inputs[i]);
        else if (stored && pack_graph_port_takes(&graph->main->inputs.items[i], &stored->type))
            *value = pack_dry_from_stored(arena, graph, stored, stored->name);
    }
    struct pack_walk walk = begin_walk(arena, plan, values);
    return finish_walk(&walk);
}
