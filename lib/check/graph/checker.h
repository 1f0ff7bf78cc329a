/* The examination of one graph file, behind pack_require_graph(). Private to this folder. */
#ifndef PACK_CHECK_GRAPH_CHECKER_H
#define PACK_CHECK_GRAPH_CHECKER_H

#include "check/check.h"
#include "diag/batch.h"
#include "diag/rules/graph.def"
#include "runtime/ort.h"

struct pack_infer_plan;

struct pack_graph_checker {
    struct pack_check *check;
    struct pack_sink *sink;
    struct pack_arena *scratch; /* ends with the checker */
    const struct pack_graph *graph;
    struct pack_span span;       /* where a document names the graph, else the graph itself */
    enum pack_provider provider; /* that is to run it, if anything names one */
    struct pack_batch batch;
};

/* Adds a finding about the graph. The format must be a literal with at least one argument. */
#define PACK_GRAPH_REPORT(checker, rule, format, ...)                                              \
    PACK_BATCH_ADD(&(checker)->batch, &pack_rule_##rule, (checker)->span, "`%s`: " format,         \
                   (checker)->graph->file->path, __VA_ARGS__)

void pack_check_graph_versions(struct pack_graph_checker *checker);
void pack_check_graph_operators(struct pack_graph_checker *checker);
void pack_check_graph_signatures(struct pack_graph_checker *checker);
void pack_check_graph_functions(struct pack_graph_checker *checker);
void pack_check_graph_values(struct pack_graph_checker *checker);
void pack_check_graph_tensors(struct pack_graph_checker *checker);
void pack_check_graph_unused_tensors(struct pack_graph_checker *checker);
void pack_check_graph_inference(struct pack_graph_checker *checker);
void pack_check_graph_kernels(struct pack_graph_checker *checker,
                              const struct pack_infer_plan *plan);
void pack_check_graph_quantized(struct pack_graph_checker *checker);
void pack_check_graph_data_files(struct pack_graph_checker *checker);
void pack_check_graph_contexts(struct pack_graph_checker *checker);
void pack_check_graph_cache_paths(struct pack_graph_checker *checker);

/* Whether the tensor's data file is there, but ends before the tensor does. */
bool pack_graph_tensor_is_cut(const struct pack_graph *graph,
                              const struct pack_graph_tensor *tensor);

/* Whether the location stays within the graph's folder, and the file can be opened. */
bool pack_check_graph_location(struct pack_graph_checker *checker, const char *location,
                               struct pack_file *file, const char *what);

/* In a deep validation: the numbers of those of the tensors that `file` holds, and its checksums.
 */
struct pack_tensor_list {
    const struct pack_graph_tensor **items;
    size_t count, capacity;
};
void pack_check_graph_payloads(struct pack_graph_checker *checker, struct pack_file *file,
                               const struct pack_tensor_list *tensors);

#endif
