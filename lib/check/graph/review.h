/* The examination of one graph file, behind pack_require_graph(). Private to this folder. */
#ifndef PACK_CHECK_GRAPH_REVIEW_H
#define PACK_CHECK_GRAPH_REVIEW_H

#include "check/check.h"
#include "diag/batch.h"
#include "diag/rules/graph.def"

struct pack_review {
    struct pack_check *check;
    struct pack_sink *sink;
    struct pack_arena *scratch; /* ends with the review */
    const struct pack_graph *graph;
    struct pack_span span; /* where a document names the graph, else the graph itself */
    struct pack_batch batch;
};

/* Adds a finding about the graph. The format must be a literal with at least one argument. */
#define PACK_REVIEW_REPORT(review, rule, format, ...)                                              \
    PACK_BATCH_ADD(&(review)->batch, &pack_rule_##rule, (review)->span, "`%s`: " format,           \
                   (review)->graph->file->path, __VA_ARGS__)

/* "MatMul node `name`", and the subgraph or function that it is in. */
const char *pack_review_node(const struct pack_review *review, const struct pack_graph_body *body,
                             const struct pack_graph_node *node);

/* " in function `name`", " in subgraph `name`" or "". */
const char *pack_review_place(const struct pack_review *review, const struct pack_graph_body *body);

void pack_review_versions(struct pack_review *review);
void pack_review_operators(struct pack_review *review);
void pack_review_signatures(struct pack_review *review);
void pack_review_values(struct pack_review *review);
void pack_review_tensors(struct pack_review *review);
void pack_review_types(struct pack_review *review);
void pack_review_quantized(struct pack_review *review);
void pack_review_data_files(struct pack_review *review);
void pack_review_contexts(struct pack_review *review);
void pack_review_cache_paths(struct pack_review *review);

/* Whether the location stays within the graph's folder, and the file can be opened. */
bool pack_review_location(struct pack_review *review, const char *location, struct pack_file *file,
                          const char *what);

/* Under --deep: the numbers of those of the tensors that `file` holds, and its checksums. */
struct pack_review_tensors {
    const struct pack_graph_tensor **items;
    size_t count, capacity;
};
void pack_review_payloads(struct pack_review *review, struct pack_file *file,
                          const struct pack_review_tensors *tensors);

#endif
