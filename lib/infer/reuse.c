#include "infer/reuse.h"

#include "infer/op.h"
#include "infer/sort.h"
#include "infer/types.h"

enum {
    WIDTHS = 17 /* of elements, in bytes */
};

/* The free buffers of one declared shape and width. */
struct pool {
    struct value *latest;
    bool has_activation; /* whose node the runtime may fuse, or run in place */
};

/* A node without a float16 kernel runs on float32 copies, with a Cast on each side where needed. So
 * each slot has two values. */
struct value {
    uint32_t slot;
    bool is_widened;
    bool made_as_half, read_as_half; /* by a float16 kernel */
    size_t maker;                    /* the number of a task; 0 if there is none */
    size_t readers;      /* tasks; and of an owner, those of every value in its buffer */
    struct value *owner; /* the value that its buffer was allocated for */
    struct pool *pool;   /* of an owner; NULL if its buffer is not used again */
    struct value *next;  /* in that pool */
};

/* A node, or an inserted Cast. */
struct task {
    PACK_VEC(struct value *) inputs, outputs;
    bool is_view, is_activation;
};

struct planner {
    struct pack_arena *arena;
    const struct pack_infer_plan *plan;
    const struct pack_dry_tensor *tensors; /* by slot */
    struct value (*values)[2];             /* by slot: its own, and the widened one */
    struct pool (*pools)[WIDTHS];          /* by the number of a declared shape */
    PACK_VEC(struct task) tasks;           /* an empty one, the nodes in order, the Casts */
    struct pack_short_buffer found;
};

/* NULL unless the runtime relies on it. It drops a declared size where it can infer another. */
static const struct pack_declared_shape *trusted_shape(const struct planner *planner, uint32_t slot)
{
    const struct pack_slot *about = &planner->plan->slots.items[slot];
    const struct pack_dry_tensor *tensor = &planner->tensors[slot];
    if (!about->shape || about->is_output || about->is_constant ||
        about->shape->type.rank != tensor->rank || pack_dry_length(tensor) == PACK_UNKNOWN)
        return NULL;
    for (int axis = 0; axis < tensor->rank; axis++) {
        struct pack_dim dim = about->shape->type.dims[axis];
        if (dim.symbol ? pack_dry_size(&planner->plan->values[slot], axis).origin != NULL
                       : dim.size != tensor->dims[axis].value)
            return NULL;
    }
    return about->shape;
}

/* Nearly every graph has none, and then needs no plan. */
static bool has_shape_of_two_sizes(const struct planner *planner, const struct pack_block *main)
{
    uint64_t *lengths = PACK_NEW_ARRAY(planner->arena, uint64_t, planner->plan->graph->shape_count);
    for (uint32_t slot = main->first_inner; slot < main->end_slot; slot++) {
        const struct pack_declared_shape *shape = planner->plan->slots.items[slot].shape;
        /* From 1, so that 0 is unknown. */
        uint64_t length = shape ? (uint64_t)pack_dry_length(&planner->tensors[slot]) + 1 : 0;
        if (!length || length == lengths[shape->number] || !trusted_shape(planner, slot))
            continue;
        if (lengths[shape->number])
            return true;
        lengths[shape->number] = length;
    }
    return false;
}

static bool lacks_kernel(const struct pack_infer_plan *plan, const struct pack_infer_step *step)
{
    return step->signature && !pack_kernel_exists(step->signature, PACK_PROVIDER_CPU, plan->release,
                                                  pack_infer_step_bound_types(plan, step).types);
}

static struct value *value_at(const struct planner *planner, uint32_t slot, bool widens)
{
    bool is_widened = widens && planner->tensors[slot].dtype == PACK_FLOAT16;
    struct value *value = &planner->values[slot][is_widened];
    value->slot = slot;
    value->is_widened = is_widened;
    return value;
}

static void note_half_kernel(struct planner *planner, const struct pack_infer_step *step)
{
    for (uint32_t read = step->first_read; read < step->end_read; read++) {
        uint32_t slot = planner->plan->operands.items[read];
        planner->values[slot]->read_as_half = planner->tensors[slot].dtype == PACK_FLOAT16;
    }
    for (uint32_t i = 0; i < step->node->outputs.count && !step->is_constant; i++) {
        uint32_t slot = step->first_output + i;
        planner->values[slot]->made_as_half = planner->tensors[slot].dtype == PACK_FLOAT16;
    }
}

/* A node that follows another, and has no float16 kernel for a neighbour, is widened too. */
static bool is_isolated(const struct planner *planner, const struct pack_infer_step *step)
{
    const struct pack_slot *slots = planner->plan->slots.items;
    bool follows = false;
    for (uint32_t read = step->first_read; read < step->end_read; read++) {
        uint32_t slot = planner->plan->operands.items[read];
        if (planner->values[slot]->made_as_half)
            return false;
        follows |= slot >= planner->plan->blocks.items[0]->first_inner && !slots[slot].is_constant;
    }
    for (uint32_t i = 0; i < step->node->outputs.count; i++)
        if (planner->values[step->first_output + i]->read_as_half ||
            slots[step->first_output + i].is_output)
            return false;
    return follows && !step->blocks;
}

static void add_input(struct planner *planner, size_t task, struct value *value)
{
    PACK_APPEND(planner->arena, planner->tasks.items[task].inputs, value);
    value->readers++;
}

static void add_output(struct planner *planner, size_t task, struct value *value)
{
    PACK_APPEND(planner->arena, planner->tasks.items[task].outputs, value);
    value->maker = task;
}

static void add_step(struct planner *planner, size_t task, const struct pack_infer_step *step)
{
    bool widens = lacks_kernel(planner->plan, step) || is_isolated(planner, step);
    planner->tasks.items[task].is_view = step->is_view;
    planner->tasks.items[task].is_activation = step->apply == pack_op_same_shape;
    for (uint32_t read = step->first_read; read < step->end_read; read++) {
        struct value *value = value_at(planner, planner->plan->operands.items[read], widens);
        struct value *other = value_at(planner, value->slot, !value->is_widened);
        if (!value->maker && (value->is_widened || other->maker)) {
            PACK_APPEND(planner->arena, planner->tasks, (struct task){0});
            add_input(planner, planner->tasks.count - 1, other);
            add_output(planner, planner->tasks.count - 1, value);
        }
        add_input(planner, task, value);
    }
    for (uint32_t i = 0; i < step->node->outputs.count; i++)
        add_output(planner, task, value_at(planner, step->first_output + i, widens));
}

static int compare_later_first(const void *left, const void *right)
{
    const struct pack_dependency *one = left, *other = right;
    return (one->needed < other->needed) - (one->needed > other->needed);
}

/* The runtime goes depth first from the last node, and into a node's latest producer first. */
static const size_t *order_tasks(const struct planner *planner, size_t nodes)
{
    struct pack_dependencies needs = {0};
    for (size_t task = 1; task < planner->tasks.count; task++) {
        if (task <= nodes)
            PACK_APPEND(planner->arena, needs, (struct pack_dependency){0, task});
        PACK_EACH (input, planner->tasks.items[task].inputs)
            PACK_APPEND(planner->arena, needs, (struct pack_dependency){task, (*input)->maker});
    }
    PACK_SORT(needs, compare_later_first);
    return pack_sort_by_need(planner->arena, planner->tasks.count, needs).order;
}

/* The owner of the buffer that was freed last, else the value itself. */
static struct value *take_buffer(struct planner *planner, const struct task *task,
                                 struct value *value)
{
    const struct pack_dry_tensor *tensor = &planner->tensors[value->slot];
    const struct pack_declared_shape *shape = trusted_shape(planner, value->slot);
    size_t width = value->is_widened ? sizeof(float) : pack_dtype_bits(tensor->dtype) / 8;
    if (!shape || !width)
        return value;
    struct pool *pool = value->pool = &planner->pools[shape->number][width];
    struct value *owner = pool->latest;
    pool->has_activation |= task->is_activation;
    if (!owner)
        return value;
    pool->latest = owner->next;
    struct pack_short_buffer use = {
        .value = planner->plan->slots.items[value->slot].name,
        .owner = planner->plan->slots.items[owner->slot].name,
        .shape = &shape->type,
        .needed = pack_dry_length(tensor),
        .available = pack_dry_length(&planner->tensors[owner->slot]),
        .is_widened = value->is_widened || owner->is_widened,
        .is_certain = !pool->has_activation,
    };
    if (use.needed > use.available && (!planner->found.value || use.is_certain))
        planner->found = use;
    return owner;
}

static void release(struct value *owner)
{
    if (owner && --owner->readers == 0 && owner->pool) {
        owner->next = owner->pool->latest;
        owner->pool->latest = owner;
    }
}

static void run_task(struct planner *planner, const struct task *task)
{
    PACK_EACH (item, task->outputs) {
        struct value *value = *item;
        value->owner =
            task->is_view ? task->inputs.items[0]->owner : take_buffer(planner, task, value);
        /* The task counts as a reader, so that an output which nothing reads is freed too. */
        if (value->owner)
            value->owner->readers += 1 + (value->owner == value ? 0 : value->readers);
    }
    PACK_EACH (input, task->inputs)
        release((*input)->owner);
    PACK_EACH (output, task->outputs)
        release((*output)->owner);
}

struct pack_short_buffer pack_infer_short_buffer(struct pack_arena *arena,
                                                 const struct pack_infer_plan *plan)
{
    const struct pack_block *main = plan->blocks.items[0];
    size_t nodes = main->body->nodes.count;
    struct planner planner = {.arena = arena, .plan = plan, .tensors = *plan->spare_values};
    if (!has_shape_of_two_sizes(&planner, main))
        return planner.found;
    planner.arena = pack_arena_child(arena);
    planner.values = pack_alloc(planner.arena, plan->slots.count, sizeof *planner.values);
    planner.pools = pack_alloc(planner.arena, plan->graph->shape_count, sizeof *planner.pools);
    PACK_RESERVE(planner.arena, planner.tasks, 1 + nodes);
    planner.tasks.count = 1 + nodes;
    for (const struct pack_infer_step *step = main->steps; step < main->steps + nodes; step++)
        if (!lacks_kernel(plan, step))
            note_half_kernel(&planner, step);
    for (const struct pack_infer_step *step = main->steps; step < main->steps + nodes; step++)
        add_step(&planner, 1 + (size_t)(step->source - main->body->nodes.items), step);
    const size_t *order = order_tasks(&planner, nodes);
    for (size_t i = 0; i < planner.tasks.count && !planner.found.is_certain; i++)
        run_task(&planner, &planner.tasks.items[order[i]]);
    pack_arena_destroy(planner.arena);
    return planner.found;
}
