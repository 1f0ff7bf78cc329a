/* Holds every node to the kernels of the execution provider that is to run it. */
#include "check/graph/checker.h"
#include "diag/rules/inference.def"
#include "infer/types.h"
#include "runtime/node.h"
#include "runtime/target.h"

struct search {
    struct pack_graph_checker *checker;
    const struct pack_infer_plan *plan;
    enum pack_provider provider;
    bool is_named;
    struct pack_diag *by_dtype[PACK_DTYPE_COUNT]; /* one type that is lacking is one cause */
};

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

/* A node may run on a kernel of the provider, on one of the CPU, in float32 between inserted casts,
 * or as a body of other operators. */
static bool can_run(const struct pack_infer_plan *plan, const struct pack_infer_step *step,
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

/* The first constraint whose type no kernel takes; else the last that is bound. */
static size_t lacking_constraint(const struct search *search,
                                 const struct pack_signature *signature,
                                 const struct pack_bound_types *bound)
{
    size_t last = 0;
    for (size_t i = 0; i < signature->constraints.count; i++) {
        struct pack_type_set taken =
            pack_kernel_types(signature, search->provider, search->plan->release, i);
        if (bound->names[i] && !pack_type_set_has(&taken, bound->types[i]))
            return i;
        last = bound->names[i] ? i : last;
    }
    return last;
}

static void report(struct search *search, const struct pack_graph_body *body,
                   const struct pack_infer_step *step)
{
    struct pack_graph_checker *checker = search->checker;
    struct pack_arena *scratch = checker->scratch;
    int32_t release = search->plan->release;
    const struct pack_value_type any[PACK_OPERATOR_CONSTRAINTS] = {0};
    struct pack_bound_types bound = pack_infer_step_bound_types(search->plan, step);
    size_t lacking = lacking_constraint(search, step->signature, &bound);
    bool has_some = pack_kernel_exists(step->signature, search->provider, release, any);
    struct pack_diag **first =
        &search->by_dtype[has_some ? bound.types[lacking].dtype : PACK_DTYPE_UNKNOWN];
    if (*first) {
        (*first)->more++;
        return;
    }
    const char *what =
        has_some ? pack_format(scratch, "on %s, the type of `%.200s`",
                               pack_value_type_format(scratch, bound.types[lacking]),
                               bound.names[lacking])
                 : pack_format(scratch, "as version %d of its operator", step->signature->since);
    *first = PACK_GRAPH_REPORT(checker, graph_missing_kernel,
                               "the %s provider of ONNX Runtime %s cannot run %s %s",
                               search->provider == PACK_PROVIDER_CUDA ? "CUDA" : "CPU",
                               pack_release_format(scratch, release),
                               pack_node_format(checker->scratch, body, step->source), what);
    if (!search->is_named)
        (*first)->severity = PACK_WARNING;
    struct pack_type_set taken =
        pack_kernel_types(step->signature, search->provider, release, lacking);
    if (has_some)
        pack_diag_help(checker->sink, *first,
                       "its kernels take %s: cast around the node, or export in another precision",
                       pack_type_set_format(scratch, &taken));
    else
        pack_diag_help(checker->sink, *first,
                       "export the graph for another opset, or without this operator");
}

void pack_check_graph_kernels(struct pack_graph_checker *checker,
                              const struct pack_infer_plan *plan)
{
    enum pack_provider named = checker->provider;
    struct search search = {
        checker, plan, named ? named : PACK_PROVIDER_CPU, named != PACK_PROVIDER_NONE, {0}};
    if (pack_target_is_past_ort(checker->check->options->target) ||
        !pack_kernels_are_known(search.provider, plan->release)) {
        pack_not_checked(checker->sink, "kernels",
                         "those of this provider and release of ONNX Runtime are not known");
        return;
    }
    PACK_EACH (block, plan->blocks) {
        const struct pack_graph_body *body = (*block)->body;
        for (const struct pack_infer_step *step = (*block)->steps;
             step < (*block)->steps + body->nodes.count; step++)
            if (step->signature && !pack_graph_is_op(step->node, "com.microsoft", "EPContext") &&
                !can_run(plan, step, body, search.provider))
                report(&search, body, step);
    }
}
