/* What the checks of a document's declarations share, and the entry point of each. */
#ifndef PACK_CHECK_DECLARATIONS_VETTING_H
#define PACK_CHECK_DECLARATIONS_VETTING_H

#include "check/check.h"
#include "diag/suggest.h"

#define PACK_MAX_TRACE_STEPS 4000000 /* steps in tracing a workflow's values to their origins */

struct pack_vetting {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    struct pack_program *program;
    const struct pack_metadata *metadata;
    const struct pack_node *root;

    struct pack_map faulty;  /* components already at fault, by name: conclude nothing from them */
    struct pack_map cited;   /* the places that errors of the workflow's own checks point at */
    struct pack_map ignored; /* the findings on ignored keys, by place */
    size_t *traced;          /* per value, the last trace that reached it */
    size_t traces, trace_steps;
};

struct pack_origins {
    const struct pack_value **items;
    size_t count, capacity;
};

struct pack_name pack_vet_field(const struct pack_node *map, const char *key);

/* The place of a key, or of the map if it lacks that key. */
struct pack_span pack_vet_key(const struct pack_node *map, const char *key);

/* Whether the node is there, and nothing in it has been reported. */
bool pack_vet_is_intact(const struct pack_node *node);

/* Whether the map has a key that was reported as ignored, and may be the one that is missing. */
bool pack_vet_has_ignored_key(const struct pack_node *map);

/* If `key` is missing only because it is misspelt, makes that warning the error and returns true.
 */
bool pack_vet_blame_misspelling(struct pack_vetting *vetting, const struct pack_node *map,
                                const char *key);

/* A span as a key of the maps above. */
const char *pack_vet_place(const struct pack_vetting *vetting, struct pack_span span);

/* Whether an error points at this place. */
bool pack_vet_is_cited(const struct pack_vetting *vetting, struct pack_span span);

bool pack_vet_is_faulty(const struct pack_vetting *vetting, const struct pack_stage *stage);
void pack_vet_fault(struct pack_vetting *vetting, const struct pack_stage *stage);

/* Reports that `name`, which `user` gives, is no key of `declared`: once per name, with a
 * suggestion. `kind` is a phrase such as "a workflow input". */
void pack_vet_unknown(struct pack_vetting *vetting, const struct pack_rule *rule,
                      struct pack_name name, const char *user, const char *kind,
                      const struct pack_node *declared);

/* The declared port of that direction. If there is none, reports it under `rule`. */
const struct pack_port *pack_vet_require_port(struct pack_vetting *vetting,
                                              const struct pack_rule *rule,
                                              const struct pack_stage *stage, bool is_output,
                                              struct pack_name name, const char *user);

/* The nearest of some space-separated words, or NULL. */
const char *pack_vet_nearest(struct pack_vetting *vetting, const char *wanted, const char *words);

/* Whether two types have the same first `count` axes, symbols compared by name. */
bool pack_vet_same_axes(const struct pack_type *left, const struct pack_type *right, int count);
bool pack_vet_same_layout(const struct pack_contract *left, const struct pack_contract *right);

/* The inputs and results that a value may be, through carries and branches. Empty if unknown. */
struct pack_origins pack_vet_origins(struct pack_vetting *vetting, const struct pack_value *value);

void pack_vet_inputs(struct pack_vetting *vetting);
void pack_vet_default(struct pack_vetting *vetting, const struct pack_input *input);
void pack_vet_presence(struct pack_vetting *vetting);
void pack_vet_outputs(struct pack_vetting *vetting);
void pack_vet_tokens(struct pack_vetting *vetting);
void pack_vet_components(struct pack_vetting *vetting);
void pack_vet_contract(struct pack_vetting *vetting, const struct pack_stage *stage);
void pack_vet_token_context(struct pack_vetting *vetting);
void pack_vet_batching(struct pack_vetting *vetting);
void pack_vet_capabilities(struct pack_vetting *vetting);
void pack_vet_generation(struct pack_vetting *vetting);
void pack_vet_profiles(struct pack_vetting *vetting);
void pack_vet_preprocessing(struct pack_vetting *vetting);
void pack_vet_transforms(struct pack_vetting *vetting, const struct pack_node *program,
                         bool is_audio);
void pack_vet_speculative(struct pack_vetting *vetting);
void pack_vet_proposal(struct pack_vetting *vetting, const struct pack_stage *proposer,
                       const struct pack_stage *target);
void pack_vet_descriptions(struct pack_vetting *vetting);
void pack_vet_files(struct pack_vetting *vetting);

#endif
