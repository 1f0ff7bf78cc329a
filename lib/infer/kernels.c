#include "infer/kernels.h"

#include "runtime/node.h"

static bool has_kernel(const struct pack_signature *signature, enum pack_provider provider,
                       int32_t release, struct pack_bound_types bound)
{
    if (pack_kernel_exists(signature, provider, release, bound.types) ||
        pack_kernel_exists(signature, PACK_PROVIDER_CPU, release, bound.types))
        return true;
    for (size_t i = 0; i < PACK_OPERATOR_CONSTRAINTS; i++)
        if (bound.types[i].dtype == PACK_FLOAT16)
            bound.types[i].dtype = PACK_FLOAT32;
    return pack_kernel_exists(signature, PACK_PROVIDER_CPU, release, bound.types);
}

/* The operator in a function's body that has the fewest kernels, and that binds the function's
 * constraints in the same order. NULL for a body that computes nothing in its operands' types. */
static const char *deciding_operator(const char *function)
{
    if (pack_streq(function, "CastLike"))
        return "Cast";
    if (pack_streq(function, "Bernoulli"))
        return "RandomUniformLike";
    if (pack_streq(function, "SwiGLU"))
        return "Swish";
    if (pack_streq(function, "Gelu"))
        return "Erf";
    return pack_is_one_of(
               function,
               "SequenceMap CenterCropPad DepthToSpace SpaceToDepth Range ReduceLogSumExp "
               "GroupNormalization LinearAttention CausalConvWithState")
               ? NULL
               : "Mul";
}

static bool body_can_run(const struct pack_infer_plan *plan, const struct pack_infer_step *step,
                         int64_t opset, enum pack_provider provider, struct pack_bound_types bound)
{
    const char *name = *step->node->domain ? NULL : deciding_operator(step->node->op);
    const struct pack_signature *inner =
        name ? pack_operator_signature(pack_operator_find("", name), opset, plan->release) : NULL;
    if (!inner)
        return true;
    /* Its body is not taken in later opsets, which redefine the operators in it. */
    if (pack_streq(step->node->op, "Swish") && opset > step->signature->since)
        return false;
    if (!pack_streq(name, "Cast")) {
        const struct pack_dry_tensor *first = &plan->values[pack_infer_step_input(plan, step, 0)];
        bound = (struct pack_bound_types){.types = {{first->kind, first->dtype}}};
    }
    return has_kernel(inner, provider, plan->release, bound);
}

bool pack_infer_step_can_run(const struct pack_infer_plan *plan, const struct pack_infer_step *step,
                             const struct pack_graph_body *body, enum pack_provider provider)
{
    if (pack_graph_is_op(step->node, "", "Constant")) /* it becomes an initializer */
        return true;
    struct pack_bound_types bound = pack_infer_step_bound_types(plan, step);
    if (has_kernel(step->signature, provider, plan->release, bound))
        return true;
    return step->signature->has_function &&
           body_can_run(plan, step, pack_domain_opset(plan->graph, body, "", plan->release),
                        provider, bound);
}
