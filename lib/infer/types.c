/* Element types, from signatures and declarations. */
#include "infer/types.h"

#include "infer/walk.h"

static struct pack_value_type type_of(const struct pack_dry_tensor *value)
{
    return (struct pack_value_type){value->kind, value->dtype};
}

static bool is_same(struct pack_value_type left, struct pack_value_type right)
{
    return left.kind == right.kind && left.dtype == right.dtype;
}

const char *pack_value_type_format(struct pack_arena *arena, struct pack_value_type type)
{
    return pack_dry_format(arena,
                           &(struct pack_dry_tensor){type.kind, type.dtype, .rank = PACK_UNKNOWN});
}

const char *pack_type_set_format(struct pack_arena *arena, const struct pack_type_set *set)
{
    enum {
        MOST_SHOWN = 8
    };
    struct pack_strings names = {0};
    for (int kind = 0; kind < PACK_KIND_OTHER; kind++)
        for (int dtype = 1; dtype < PACK_DTYPE_COUNT; dtype++)
            if (set->dtypes[kind] >> dtype & 1)
                PACK_APPEND(arena, names,
                            pack_value_type_format(arena, (struct pack_value_type){kind, dtype}));
    struct pack_buffer text = {.arena = arena};
    for (size_t i = 0; i < names.count && i < MOST_SHOWN; i++)
        pack_buffer_printf(&text, "%s%s",
                           !i                    ? ""
                           : i + 1 < names.count ? ", "
                                                 : " or ",
                           names.items[i]);
    if (names.count > MOST_SHOWN)
        pack_buffer_printf(&text, " or %zu more", names.count - MOST_SHOWN);
    return names.count ? pack_buffer_text(&text) : "a map";
}

static const struct pack_type_set *allowed_types(const struct pack_signature *signature,
                                                 const struct pack_formal_operand *formal)
{
    return pack_constraint_types(pack_signature_constraint(signature, formal->constraint));
}

/* Unknown unless the set has just one. */
static struct pack_value_type only_type(const struct pack_type_set *set)
{
    struct pack_value_type only = {0};
    int count = 0;
    for (int kind = 0; kind < PACK_KIND_COUNT; kind++) {
        if (!set->dtypes[kind])
            continue;
        count += __builtin_popcountll(set->dtypes[kind]);
        only = (struct pack_value_type){kind,
                                        pack_dtype_from_onnx(__builtin_ctzll(set->dtypes[kind]))};
    }
    return count == 1 && only.kind != PACK_KIND_OTHER ? only : (struct pack_value_type){0};
}

/* Returns false if the constraint is bound to another type already. */
static bool bind_constraint(struct pack_bound_types *bound,
                            const struct pack_formal_operand *formal,
                            const struct pack_dry_tensor *value, const char *name)
{
    if (!formal || !value->dtype || formal->use == PACK_OPERAND_VARIADIC_MIXED)
        return true;
    if (bound->names[formal->constraint])
        return is_same(bound->types[formal->constraint], type_of(value));
    bound->types[formal->constraint] = type_of(value);
    bound->names[formal->constraint] = name;
    return true;
}

struct pack_bound_types pack_infer_step_bound_types(const struct pack_infer_plan *plan,
                                                    const struct pack_infer_step *step)
{
    const struct pack_graph_node *node = step->node;
    struct pack_bound_types bound = {0};
    for (size_t i = 0; i < node->inputs.count; i++)
        bind_constraint(&bound, pack_signature_input(step->signature, i),
                        &plan->values[pack_infer_step_input(plan, step, i)], node->inputs.items[i]);
    for (size_t i = 0; i < node->outputs.count; i++)
        if (*node->outputs.items[i])
            bind_constraint(&bound, pack_signature_output(step->signature, i),
                            &plan->values[step->first_output + i], node->outputs.items[i]);
    return bound;
}

static void bind_operand(struct pack_op *op, struct pack_bound_types *bound,
                         const struct pack_formal_operand *formal,
                         const struct pack_dry_tensor *value, const char *name)
{
    if (!bind_constraint(bound, formal, value, name))
        pack_op_fail_types(op, PACK_FAILS_TYPE_MISMATCH, name,
                           "needs operands of one type, but `%.200s` is %s and `%.200s` is %s",
                           bound->names[formal->constraint],
                           pack_value_type_format(op->arena, bound->types[formal->constraint]),
                           name, pack_value_type_format(op->arena, type_of(value)));
}

static void require_allowed(struct pack_op *op, const struct pack_formal_operand *formal,
                            const struct pack_dry_tensor *value, const char *name, const char *verb)
{
    const struct pack_type_set *allowed =
        formal ? allowed_types(op->step->signature, formal) : NULL;
    if (allowed && value->dtype && !pack_type_set_has(allowed, type_of(value)))
        pack_op_fail_types(op, PACK_FAILS_OPERAND_TYPE, name, "%s %s as `%s`, but `%.200s` is %s",
                           verb, pack_type_set_format(op->arena, allowed), formal->name, name,
                           pack_value_type_format(op->arena, type_of(value)));
}

void pack_op_type_inputs(struct pack_op *op)
{
    const struct pack_signature *signature = op->step->signature;
    const char **names = op->node->inputs.items;
    if (!signature)
        return;
    struct pack_bound_types bound = {0};
    for (size_t i = 0; i < op->input_count; i++)
        bind_operand(op, &bound, pack_signature_input(signature, i), pack_op_input(op, i),
                     names[i]);
    for (size_t i = 0; i < op->input_count; i++)
        require_allowed(op, pack_signature_input(signature, i), pack_op_input(op, i), names[i],
                        "takes");
    for (size_t i = 0; i < op->output_count && !op->has_failed; i++) {
        const struct pack_formal_operand *formal = pack_signature_output(signature, i);
        if (!formal || formal->use == PACK_OPERAND_VARIADIC_MIXED)
            continue;
        struct pack_value_type type = bound.names[formal->constraint]
                                          ? bound.types[formal->constraint]
                                          : only_type(allowed_types(signature, formal));
        pack_op_output(op, i)->kind = type.kind;
        pack_op_output(op, i)->dtype = type.dtype;
    }
}

/* An unknown type becomes the declared one. Returns false if the two contradict each other. */
static bool agrees_with_declaration(struct pack_dry_tensor *value, const struct pack_slot *slot)
{
    if (!value->dtype && value->kind == PACK_KIND_TENSOR)
        value->dtype = slot->declared;
    return !slot->declared || !value->dtype ||
           (value->dtype == slot->declared && value->kind == PACK_KIND_TENSOR);
}

void pack_op_type_outputs(struct pack_op *op)
{
    const struct pack_signature *signature = op->step->signature;
    if (pack_graph_is_op(op->node, "", "Constant")) /* it is loaded as an initializer */
        return;
    for (uint32_t i = 0; i < op->output_count; i++) {
        const struct pack_slot *slot = &op->walk->slots[op->step->first_output + i];
        struct pack_dry_tensor *value = pack_op_output(op, i);
        if (!*slot->name)
            continue;
        if (signature)
            require_allowed(op, pack_signature_output(signature, i), value, slot->name, "gives");
        if (agrees_with_declaration(value, slot))
            continue;
        pack_op_fail_types(op, PACK_FAILS_DECLARED_TYPE, slot->name,
                           "gives %s, but %s `%.200s` is declared as %s",
                           pack_value_type_format(op->arena, type_of(value)),
                           slot->is_output ? "the output" : "in `value_info` its result",
                           slot->name, pack_dtype_name(slot->declared));
        *value = PACK_DRY_UNKNOWN;
    }
}

void pack_walk_type_ports(struct pack_walk *walk)
{
    for (uint32_t at = walk->block->first_slot; at < walk->block->first_inner; at++) {
        const struct pack_slot *slot = &walk->slots[at];
        struct pack_dry_tensor *value = &walk->values[at];
        if (agrees_with_declaration(value, slot))
            continue;
        pack_walk_fail_declaration(
            walk, slot->name, "`%.200s` is declared as %s, but it is given %s", slot->name,
            pack_dtype_name(slot->declared), pack_value_type_format(walk->arena, type_of(value)));
        *value = PACK_DRY_UNKNOWN;
    }
}
