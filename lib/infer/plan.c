/* Turns names into slots and nodes into steps. */
#include "infer/walk.h"
#include "runtime/node.h"

enum {
    DEEPEST_CALL = 2 * PACK_MAX_GRAPH_DEPTH
};

/* An operator's rule, kept for the next node like it. */
struct lookup {
    const struct pack_signature *signature;
    const struct pack_op_rule *rule;
};

struct binding {
    uint32_t name, slot;
};

struct builder {
    struct pack_arena *arena, *scratch;
    struct pack_infer_plan *plan;
    uint32_t *slot_of;                 /* by the number of a name; 0 if it is not in scope */
    PACK_VEC(struct binding) shadowed; /* to be restored when a block ends */
    struct lookup **lookups;           /* by the number of an operator's name */
    struct pack_map without_rule;
    size_t depth, inlined;
};

/* The call of the function that a body is, or is in. */
struct call {
    const struct pack_graph_node *node;
    const struct pack_graph_body *function;
};

static struct pack_block *build_block(struct builder *builder, const struct pack_graph_body *body,
                                      const struct call *call);

static uint32_t *binding_of(const struct builder *builder, const char *name)
{
    return &builder->slot_of[pack_graph_name_number(name)];
}

static void bind_name(struct builder *builder, const char *name, uint32_t slot)
{
    if (!*name)
        return;
    uint32_t *binding = binding_of(builder, name);
    if (builder->depth > 1)
        PACK_APPEND(builder->scratch, builder->shadowed,
                    (struct binding){pack_graph_name_number(name), *binding});
    *binding = slot;
}

static uint32_t add_slot(struct builder *builder, const char *name)
{
    PACK_APPEND(builder->arena, builder->plan->slots, (struct pack_slot){.name = name});
    return (uint32_t)builder->plan->slots.count - 1;
}

/* UINT32_MAX stands for a function's input that its caller leaves out. */
static uint32_t resolve(const struct builder *builder, const char *name)
{
    uint32_t slot = *binding_of(builder, name);
    if (!*name || slot == UINT32_MAX)
        return PACK_SLOT_ABSENT;
    return slot ? slot : PACK_SLOT_UNDEFINED;
}

/* The block's own slot of that name, or NULL. */
static struct pack_slot *own_slot(const struct builder *builder, const struct pack_block *block,
                                  const char *name)
{
    uint32_t slot = resolve(builder, name);
    return slot >= block->first_slot ? &builder->plan->slots.items[slot] : NULL;
}

static void define_outer_values(struct builder *builder, struct pack_block *block,
                                const struct call *call)
{
    const struct pack_graph_body *body = block->body;
    PACK_EACH (port, body->inputs) {
        uint32_t slot = add_slot(builder, port->name);
        const char *passed = call && body->domain
                                 ? pack_graph_operand(&call->node->inputs, slot - block->first_slot)
                                 : "";
        bind_name(builder, port->name, passed ? slot : UINT32_MAX);
    }
    PACK_EACH (tensor, body->initializers) {
        if (!own_slot(builder, block, tensor->name))
            bind_name(builder, tensor->name, add_slot(builder, tensor->name));
        struct pack_slot *slot = own_slot(builder, block, tensor->name);
        if (slot)
            slot->stored = tensor;
    }
}

static void define_inner_values(struct builder *builder, struct pack_block *block)
{
    struct pack_infer_step *step = block->steps;
    PACK_EACH (node, block->body->nodes) {
        step++->first_output = (uint32_t)builder->plan->slots.count;
        PACK_EACH (name, node->outputs) {
            bool is_taken = own_slot(builder, block, *name) ||
                            *binding_of(builder, *name) == PACK_SLOT_UNDEFINED;
            uint32_t slot = add_slot(builder, *name);
            builder->plan->slots.items[slot].producer = (uint32_t)(node - block->body->nodes.items);
            bind_name(builder, *name, is_taken ? PACK_SLOT_UNDEFINED : slot);
        }
    }
}

/* ONNX Runtime takes the first declaration of a value, and passes over those of a stored one. */
static void declare(struct pack_slot *slot, enum pack_dtype dtype,
                    const struct pack_declared_shape *shape)
{
    if (!slot || slot->declared || slot->stored)
        return;
    slot->declared = (uint8_t)dtype;
    slot->shape = shape;
}

static void declare_types(struct builder *builder, const struct pack_block *block)
{
    PACK_EACH (port, block->body->inputs)
        declare(own_slot(builder, block, port->name), port->type.dtype, NULL);
    PACK_EACH (port, block->body->outputs) {
        struct pack_slot *slot = own_slot(builder, block, port->name);
        declare(slot, port->type.dtype, NULL);
        if (slot)
            slot->is_output = true;
    }
    PACK_EACH (info, block->body->value_info)
        declare(own_slot(builder, block, info->name), info->dtype, info->shape);
}

static const struct pack_graph_attribute *passed_attribute(const struct call *call,
                                                           const char *name)
{
    const struct pack_graph_attribute *passed = pack_graph_attribute(call->node, name);
    PACK_EACH (fallback, call->function->defaults)
        if (!passed && fallback->name == name)
            passed = fallback;
    return passed;
}

static const struct pack_graph_node *with_passed_attributes(struct builder *builder,
                                                            const struct pack_graph_node *node,
                                                            const struct call *call)
{
    if (!call || !node->attributes.count)
        return node;
    struct pack_graph_node *copy = PACK_NEW(builder->arena, struct pack_graph_node);
    *copy = *node;
    copy->attributes = (__typeof__(copy->attributes)){0};
    PACK_RESERVE(builder->arena, copy->attributes, node->attributes.count);
    PACK_EACH (attribute, node->attributes) {
        const struct pack_graph_attribute *value =
            attribute->reference ? passed_attribute(call, attribute->reference) : attribute;
        if (!value)
            continue;
        PACK_APPEND(builder->arena, copy->attributes, *value);
        copy->attributes.items[copy->attributes.count - 1].name = attribute->name;
    }
    return copy;
}

static const struct pack_op_rule *look_up(struct builder *builder,
                                          const struct pack_infer_step *step)
{
    struct lookup **kept = &builder->lookups[pack_graph_name_number(step->node->op)];
    if (!*kept)
        *kept = PACK_NEW(builder->scratch, struct lookup);
    if ((*kept)->signature != step->signature)
        **kept =
            (struct lookup){step->signature, pack_op_rule_find(step->node->domain, step->node->op)};
    return (*kept)->rule;
}

static void note_without_rule(struct builder *builder, const struct pack_graph_node *node)
{
    const char *name = pack_format(builder->scratch, "%.200s%s%.200s", node->domain,
                                   *node->domain ? "." : "", node->op);
    if (pack_map_add(builder->scratch, &builder->without_rule, name))
        PACK_APPEND(builder->arena, builder->plan->without_rule, pack_strdup(builder->arena, name));
}

/* Calls multiply the work, so all that is built inside one counts against a limit. */
static bool may_inline(struct builder *builder, const struct pack_graph_body *body)
{
    enum {
        ATTRIBUTE_COST = 4
    };
    if (builder->depth >= DEEPEST_CALL || builder->inlined > PACK_MAX_INLINED_OPERANDS)
        return false;
    builder->inlined += ATTRIBUTE_COST + body->inputs.count + body->outputs.count +
                        body->initializers.count + body->value_info.count;
    PACK_EACH (node, body->nodes)
        builder->inlined +=
            1 + node->inputs.count + node->outputs.count + ATTRIBUTE_COST * node->attributes.count;
    return true;
}

static bool build_subgraphs(struct builder *builder, struct pack_infer_step *step,
                            const struct call *call)
{
    struct pack_block **last = &step->blocks;
    PACK_EACH (attribute, step->node->attributes) {
        PACK_EACH (body, attribute->bodies) {
            if (call && !may_inline(builder, *body))
                return false;
            *last = build_block(builder, *body, call);
            (*last)->attribute = attribute->name;
            last = &(*last)->next;
        }
    }
    return true;
}

static void find_rule(struct builder *builder, struct pack_infer_step *step,
                      const struct pack_graph_body *body, const struct call *call)
{
    const struct pack_infer_plan *plan = builder->plan;
    const struct pack_graph_node *node = step->node;
    const struct pack_signature *signature =
        pack_node_signature(plan->graph, body, node, plan->release);
    const struct call inner = {node, signature ? NULL : pack_graph_function(plan->graph, node)};
    if (inner.function && may_inline(builder, inner.function)) {
        step->blocks = build_block(builder, inner.function, &inner);
        step->apply = pack_op_call;
    } else if (inner.function || !build_subgraphs(builder, step, call)) {
        note_without_rule(builder, node);
    } else if (signature && !pack_node_misfit(node, signature).kind) {
        step->signature = signature;
        const struct pack_op_rule *rule = look_up(builder, step);
        if (rule)
            step->apply = rule->apply;
        else
            note_without_rule(builder, node);
    }
}

static void build_step(struct builder *builder, struct pack_infer_step *step,
                       const struct pack_graph_body *body, const struct call *call)
{
    struct pack_infer_plan *plan = builder->plan;
    step->node = with_passed_attributes(builder, step->source, call);
    step->first_read = (uint32_t)plan->operands.count;
    PACK_EACH (name, step->node->inputs)
        PACK_APPEND(builder->arena, plan->operands, resolve(builder, *name));
    find_rule(builder, step, body, call);
    step->end_read = (uint32_t)plan->operands.count;
}

static struct pack_block *build_block(struct builder *builder, const struct pack_graph_body *body,
                                      const struct call *call)
{
    struct pack_infer_plan *plan = builder->plan;
    struct pack_block *block = PACK_NEW(builder->arena, struct pack_block);
    size_t shadowed = builder->shadowed.count;
    PACK_APPEND(builder->arena, plan->blocks, block);
    plan->step_count += body->nodes.count;
    builder->depth++;

    block->body = body;
    block->steps = PACK_NEW_ARRAY(builder->arena, struct pack_infer_step, body->nodes.count);
    block->first_slot = (uint32_t)plan->slots.count;
    define_outer_values(builder, block, call);
    block->first_inner = (uint32_t)plan->slots.count;
    define_inner_values(builder, block);
    block->end_slot = (uint32_t)plan->slots.count;
    declare_types(builder, block);

    for (size_t i = 0; i < body->nodes.count; i++) {
        block->steps[i].source = &body->nodes.items[i];
        build_step(builder, &block->steps[i], body, call);
    }
    block->first_result = (uint32_t)plan->operands.count;
    PACK_EACH (port, body->outputs)
        PACK_APPEND(builder->arena, plan->operands, resolve(builder, port->name));
    pack_infer_plan_order(builder->scratch, plan, block);

    builder->depth--;
    while (builder->shadowed.count > shadowed) {
        struct binding outer = builder->shadowed.items[--builder->shadowed.count];
        builder->slot_of[outer.name] = outer.slot;
    }
    return block;
}

/* Enough for a graph without functions, so that the vectors are not copied as they grow. */
static void reserve(struct pack_arena *arena, struct pack_infer_plan *plan)
{
    size_t slots = PACK_FIRST_SLOT, operands = 0;
    PACK_EACH (body, plan->graph->bodies) {
        slots += (*body)->inputs.count + (*body)->initializers.count;
        operands += (*body)->outputs.count;
        PACK_EACH (node, (*body)->nodes) {
            slots += node->outputs.count;
            operands += node->inputs.count;
        }
    }
    PACK_RESERVE(arena, plan->slots, slots);
    PACK_RESERVE(arena, plan->operands, operands);
}

struct pack_infer_plan *pack_infer_plan_build(struct pack_arena *arena,
                                              const struct pack_graph *graph, int32_t release)
{
    struct pack_infer_plan *plan = PACK_NEW(arena, struct pack_infer_plan);
    *plan = (struct pack_infer_plan){.graph = graph, .release = release};
    struct builder builder = {.arena = arena, .scratch = pack_arena_child(arena), .plan = plan};
    builder.slot_of = PACK_NEW_ARRAY(builder.scratch, uint32_t, graph->name_count);
    builder.lookups = PACK_NEW_ARRAY(builder.scratch, struct lookup *, graph->name_count);
    reserve(arena, plan);
    add_slot(&builder, "");
    add_slot(&builder, "");
    plan->slots.items[PACK_SLOT_ABSENT].is_constant = true;
    build_block(&builder, graph->main, NULL);
    pack_arena_destroy(builder.scratch);
    return plan;
}

uint32_t pack_infer_step_input(const struct pack_infer_plan *plan,
                               const struct pack_infer_step *step, size_t input)
{
    return input < step->node->inputs.count ? plan->operands.items[step->first_read + input]
                                            : PACK_SLOT_ABSENT;
}
