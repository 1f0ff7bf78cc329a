/* The checks of a document's adapters. Private to this folder.
 *
 * One wrong number is contradicted in many places: by every target, the config, and each encoding.
 * So a node of the document is blamed once, and what has been blamed is not compared again. */
#ifndef PACK_CHECK_ADAPTERS_CHECKER_H
#define PACK_CHECK_ADAPTERS_CHECKER_H

#include "check/blame.h"
#include "check/weights/weights.h"
#include "diag/rules/lora.def"

struct pack_lora_checker {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_program *program;
    const struct pack_adapters *adapters;
    const struct pack_graph *bare_decoder; /* of a document without a workflow, or NULL */
    struct pack_batch batch;
};

#define PACK_LORA_REPORT(checker, rule, span, ...)                                                 \
    PACK_BATCH_ADD(&(checker)->batch, &pack_rule_##rule, span, __VA_ARGS__)

/* Returns whether the node had not been blamed before. Both accept NULL, which is never blamed. */
bool pack_lora_blame(struct pack_lora_checker *checker, const struct pack_node *node);
bool pack_lora_is_blamed(const struct pack_lora_checker *checker, const struct pack_node *node);

/* Each reports a value of `map` that is present and unfit, and then returns false. */
bool pack_lora_require_text(struct pack_lora_checker *checker, const struct pack_node *map,
                            const char *key);
bool pack_lora_require_positive(struct pack_lora_checker *checker, const struct pack_node *map,
                                const char *key);
bool pack_lora_require_float(struct pack_lora_checker *checker, const struct pack_node *map,
                             const char *key);

/* Reports a list or map that is absent or empty. */
void pack_lora_require_items(struct pack_lora_checker *checker, const struct pack_node *map,
                             const char *key);

/* The node that gives a binding its `rank` or `alpha`: its own, else the adapter's. */
const struct pack_node *pack_lora_source(const struct pack_lora *lora,
                                         const struct pack_lora_binding *binding, const char *key);

/* Equal as float32, which is what runtimes hold. */
bool pack_lora_same(double left, double right);

/* Whether the binding and its target are sound enough to be held against files. */
bool pack_lora_is_usable(const struct pack_lora_checker *checker,
                         const struct pack_lora_binding *binding);

/* The graph that a target is in, or NULL. */
const struct pack_graph *pack_lora_graph(struct pack_lora_checker *checker,
                                         const struct pack_lora_target *target);

void pack_check_lora_selection(struct pack_lora_checker *checker);
void pack_check_lora_targets(struct pack_lora_checker *checker);
void pack_check_lora_graphs(struct pack_lora_checker *checker);
void pack_check_lora_artifacts(struct pack_lora_checker *checker);
void pack_check_lora_bindings(struct pack_lora_checker *checker);
void pack_check_lora_pins(struct pack_lora_checker *checker);
void pack_check_lora_files(struct pack_lora_checker *checker, const struct pack_lora *lora);
void pack_check_lora_factors(struct pack_lora_checker *checker, const struct pack_lora *lora,
                             const struct pack_lora_encoding *encoding,
                             const struct pack_factors *factors);
void pack_check_lora_config(struct pack_lora_checker *checker, const struct pack_lora *lora,
                            const struct pack_peft *config, const struct pack_factors *factors);

#endif
