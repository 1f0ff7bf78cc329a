/* What the checks of a document's declarations share, and the entry point of each. */
#ifndef PACK_CHECK_DECLARATIONS_CHECKER_H
#define PACK_CHECK_DECLARATIONS_CHECKER_H

#include "check/blame.h"
#include "check/check.h"
#include "diag/suggest.h"

#define PACK_MAX_TRACE_STEPS 4000000 /* steps in tracing a workflow's values to their origins */

struct pack_declaration_checker {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_program *program;
    const struct pack_metadata *metadata;
    const struct pack_node *root;

    struct pack_map cited;   /* the places that errors of the workflow's own checks point at */
    struct pack_map ignored; /* the findings on ignored keys, by place */
    size_t *traced;          /* per value, the last trace that reached it */
    size_t traces, trace_steps;
};

struct pack_origins {
    const struct pack_value **items;
    size_t count, capacity;
};

/* The place of a key, or of the map if it lacks that key. */
struct pack_span pack_declaration_key(const struct pack_node *map, const char *key);

/* Whether the node is there, and nothing in it has been reported. */
bool pack_declaration_is_intact(const struct pack_node *node);

/* Whether the map has a key that was reported as ignored, and may be the one that is missing. */
bool pack_declaration_has_ignored_key(const struct pack_node *map);

/* If `key` is missing only because it is misspelt, makes that warning the error and returns true.
 */
bool pack_declaration_blame_misspelling(struct pack_declaration_checker *checker,
                                        const struct pack_node *map, const char *key);

/* A span as a key of the maps above. */
const char *pack_declaration_place(const struct pack_declaration_checker *checker,
                                   struct pack_span span);

/* Whether an error points at this place. */
bool pack_declaration_is_cited(const struct pack_declaration_checker *checker,
                               struct pack_span span);

bool pack_declaration_is_faulty(const struct pack_declaration_checker *checker,
                                const struct pack_stage *stage);
void pack_declaration_fault(struct pack_declaration_checker *checker,
                            const struct pack_stage *stage);

/* Reports that `name`, which `user` gives, is no key of `declared`: once per name, with a
 * suggestion. `kind` is a phrase such as "a workflow input". Gives the finding, or NULL. */
struct pack_diag *pack_declaration_unknown(struct pack_declaration_checker *checker,
                                           const struct pack_rule *rule, struct pack_name name,
                                           const char *user, const char *kind,
                                           const struct pack_node *declared);

/* The declared port of that direction. If there is none, reports it under `rule`. */
const struct pack_port *pack_declaration_require_port(struct pack_declaration_checker *checker,
                                                      const struct pack_rule *rule,
                                                      const struct pack_stage *stage,
                                                      bool is_output, struct pack_name name,
                                                      const char *user);

/* The nearest of some space-separated words, or NULL. */
const char *pack_declaration_nearest(struct pack_declaration_checker *checker, const char *wanted,
                                     const char *words);

/* Whether two types have the same first `count` axes, symbols compared by name. */
bool pack_declaration_same_axes(const struct pack_type *left, const struct pack_type *right,
                                int count);
bool pack_declaration_same_layout(const struct pack_contract *left,
                                  const struct pack_contract *right);

/* The inputs and results that a value may be, through carries and branches. Empty if unknown. */
struct pack_origins pack_declaration_origins(struct pack_declaration_checker *checker,
                                             const struct pack_value *value);

void pack_check_declared_inputs(struct pack_declaration_checker *checker);
void pack_check_declared_default(struct pack_declaration_checker *checker,
                                 const struct pack_input *input);
void pack_check_declared_presence(struct pack_declaration_checker *checker);
void pack_check_declared_outputs(struct pack_declaration_checker *checker);
void pack_check_declared_tokens(struct pack_declaration_checker *checker);
void pack_check_declared_components(struct pack_declaration_checker *checker);
void pack_check_declared_contract(struct pack_declaration_checker *checker,
                                  const struct pack_stage *stage);
void pack_check_declared_token_context(struct pack_declaration_checker *checker);
void pack_check_declared_batching(struct pack_declaration_checker *checker);
void pack_check_declared_capabilities(struct pack_declaration_checker *checker);
void pack_check_declared_generation(struct pack_declaration_checker *checker);
void pack_check_declared_profiles(struct pack_declaration_checker *checker);
void pack_check_declared_preprocessing(struct pack_declaration_checker *checker);
void pack_check_declared_transforms(struct pack_declaration_checker *checker,
                                    const struct pack_node *program, bool is_audio);
void pack_check_declared_speculative(struct pack_declaration_checker *checker);
void pack_check_declared_proposal(struct pack_declaration_checker *checker,
                                  const struct pack_stage *proposer,
                                  const struct pack_stage *target);
void pack_check_declared_descriptions(struct pack_declaration_checker *checker);
void pack_check_declared_readers(struct pack_declaration_checker *checker);
void pack_check_declared_files(struct pack_declaration_checker *checker);

#endif
