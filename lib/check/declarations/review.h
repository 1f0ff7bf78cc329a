/* What the checks of a document's declarations share, and the entry point of each. */
#ifndef PACK_CHECK_DECLARATIONS_REVIEW_H
#define PACK_CHECK_DECLARATIONS_REVIEW_H

#include "check/check.h"
#include "diag/suggest.h"

#define PACK_MAX_TRACE_STEPS 4000000 /* steps spent tracing values through carries and branches */

struct pack_review {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    struct pack_program *program;
    const struct pack_metadata *metadata;
    const struct pack_node *root;

    struct pack_map faulty; /* components already at fault, by name: conclude nothing from them */
    struct pack_map cited;  /* the places that errors of the workflow's own checks point at */
    size_t *traced;         /* per value, the last trace that reached it */
    size_t traces, trace_steps;
};

struct pack_origins {
    const struct pack_value **items;
    size_t count, capacity;
};

struct pack_name pack_review_field(const struct pack_node *map, const char *key);

/* The place of a key, or of the map if it lacks that key. */
struct pack_span pack_review_key(const struct pack_node *map, const char *key);

/* Whether the node is there, and nothing in it has been reported. */
bool pack_review_is_intact(const struct pack_node *node);

/* Whether the map has a key that was reported as ignored, and may be the one that is missing. */
bool pack_review_has_ignored_key(const struct pack_node *map);

/* Whether an error points at this place. */
bool pack_review_is_cited(const struct pack_review *review, struct pack_span span);

bool pack_review_is_faulty(const struct pack_review *review, const struct pack_stage *stage);
void pack_review_fault(struct pack_review *review, const struct pack_stage *stage);

/* Reports that `name`, which `user` gives, is no key of `declared`: once per name, with a
 * suggestion. `kind` is a phrase such as "a workflow input". */
void pack_review_unknown(struct pack_review *review, const struct pack_rule *rule,
                         struct pack_name name, const char *user, const char *kind,
                         const struct pack_node *declared);

/* The declared port of that direction. If there is none, reports it under `rule`. */
const struct pack_port *pack_review_require_port(struct pack_review *review,
                                                 const struct pack_rule *rule,
                                                 const struct pack_stage *stage, bool is_output,
                                                 struct pack_name name, const char *user);

/* The nearest of some space-separated words, or NULL. */
const char *pack_review_nearest(struct pack_review *review, const char *wanted, const char *words);
struct pack_strings pack_review_words(struct pack_review *review, const char *words);

/* Whether two types have the same first `count` axes, symbols compared by name. */
bool pack_review_same_axes(const struct pack_type *left, const struct pack_type *right, int count);
bool pack_review_same_layout(const struct pack_contract *left, const struct pack_contract *right);

/* The inputs and results that a value may be, through carries and branches. Empty if unknown. */
struct pack_origins pack_review_origins(struct pack_review *review, const struct pack_value *value);

void pack_review_inputs(struct pack_review *review);
void pack_review_default(struct pack_review *review, const struct pack_input *input);
void pack_review_presence(struct pack_review *review);
void pack_review_outputs(struct pack_review *review);
void pack_review_tokens(struct pack_review *review);
void pack_review_components(struct pack_review *review);
void pack_review_contract(struct pack_review *review, const struct pack_stage *stage);
void pack_review_token_context(struct pack_review *review);
void pack_review_batching(struct pack_review *review);
void pack_review_capabilities(struct pack_review *review);
void pack_review_generation(struct pack_review *review);
void pack_review_profiles(struct pack_review *review);
void pack_review_preprocessing(struct pack_review *review);
void pack_review_transforms(struct pack_review *review, const struct pack_node *program,
                            bool is_audio);
void pack_review_speculative(struct pack_review *review);
void pack_review_proposal(struct pack_review *review, const struct pack_stage *proposer,
                          const struct pack_stage *target);
void pack_review_descriptions(struct pack_review *review);
void pack_review_files(struct pack_review *review);

#endif
