/* The dry run of one graph: its execution on types and shapes, with small values folded. A graph is
 * prepared once, and then evaluated for any number of requests. Nothing is reported here: what
 * would fail is returned as data. An unknown fails no condition. */
#ifndef PACK_INFER_INFER_H
#define PACK_INFER_INFER_H

#include "infer/tensor.h"

#define PACK_MAX_INLINED_OPERANDS 2000000 /* operands in all the calls of a graph's functions */
#define PACK_MAX_DRY_RUN_NUMBERS 10000000 /* sizes and elements in one dry run of a graph */

enum pack_failure_kind {
    PACK_FAILS_CONDITION,     /* on a size, an attribute or an element */
    PACK_FAILS_OPERAND_TYPE,  /* the signature does not allow the type */
    PACK_FAILS_TYPE_MISMATCH, /* two operands that need one type have two */
    PACK_FAILS_DECLARED_TYPE, /* a value does not have the type that a port or value_info states */
};

/* The first symptom of one cause. The node's outputs become unknown, so nothing follows from it. */
struct pack_failure {
    enum pack_failure_kind kind;
    const struct pack_graph_body *body;
    const struct pack_graph_node *node; /* NULL if the input of a subgraph is at fault */
    const char *text;      /* continues the node's name: "needs ..., but ..."; else stands alone */
    struct pack_num found; /* the number that breaks the condition; may be unknown */
    struct pack_num expected; /* the one that it was held against; may be unknown */
    const char *value;        /* the name of the operand at fault, or NULL */
    bool is_cpu_only;         /* the condition is that of the CPU's kernel; others may differ */
    size_t more; /* other nodes that fail in the same way, or through the same origin */
};

struct pack_evaluation {
    const struct pack_dry_tensor *outputs; /* in the order of the main graph's */
    PACK_VEC(struct pack_failure) failures;

    /* The most that inner values and kernels' workspaces hold at one time. It leaves out inputs,
     * outputs, stored tensors, what is computed from those alone, and values of unknown size. */
    uint64_t peak_bytes;

    bool is_cut_short; /* at PACK_MAX_DRY_RUN_NUMBERS, from where on all is unknown */
};

struct pack_infer_plan;

/* Resolves names, order and signatures for a release of ONNX Runtime, gives every value its type,
 * and evaluates the graph on the input shapes that it declares. `graph` has no problem. The plan is
 * made once per file and release, in the store's arena. */
const struct pack_infer_plan *pack_infer_prepare(const struct pack_graph *graph, int32_t release);

/* The evaluation on the declared shapes. Only this one has failures of types. A node that fails
 * here fails in no other evaluation. */
const struct pack_evaluation *pack_infer_declared(const struct pack_infer_plan *plan);

/* The operators whose outputs have no shape because they have no rule, each once:
 * "com.microsoft.Foo". */
const struct pack_strings *pack_infer_without_rule(const struct pack_infer_plan *plan);

/* `inputs` has an entry for each input of the main graph, in order. One that is NULL takes the
 * input's initializer, else its declared shape. Types are as declared, whatever is fed, and what is
 * fed is not held against the declared shape. The result points into `arena` and into the inputs.
 */
struct pack_evaluation pack_infer_evaluate(struct pack_arena *arena,
                                           const struct pack_infer_plan *plan,
                                           const struct pack_dry_tensor *const *inputs);

#endif
