/* What the checks of a document's declarations share, and the entry point of each. */
#ifndef PACK_CHECK_DECLARATIONS_DECLARATIONS_H
#define PACK_CHECK_DECLARATIONS_DECLARATIONS_H

#include "check/blame.h"
#include "check/ports/ports.h"
#include "diag/suggest.h"

/* The value at a path from the root of the document, or NULL. */
const struct pack_node *pack_declared(const struct pack_check *check, const char *path);

/* Whether the node is there, and nothing in it has been reported. */
bool pack_declaration_is_intact(const struct pack_node *node);

/* Whether the map has a key that was reported as ignored, and may be the one that is missing. */
bool pack_declaration_has_ignored_key(const struct pack_node *map);

/* Records where the errors so far point, but for those of the document's structure. */
void pack_declaration_note_errors(struct pack_check *check);
/* Whether one of them points at this place, and whether there is any. */
bool pack_declaration_has_error_at(const struct pack_check *check, struct pack_span span);
bool pack_declaration_has_errors(const struct pack_check *check);

/* Like PACK_BLAME(), for a component, but heeded only by these checks. NULL is faulty. */
void pack_declaration_fault(struct pack_check *check, const struct pack_stage *stage);
bool pack_declaration_is_faulty(const struct pack_check *check, const struct pack_stage *stage);

/* Reports that `name`, which `user` gives, is no key of `declared`: once per name, with a
 * suggestion. `kind` is a phrase such as "a workflow input". Gives the finding, or NULL. */
struct pack_diag *pack_declaration_unknown(struct pack_check *check, const struct pack_rule *rule,
                                           struct pack_name name, const char *user,
                                           const char *kind, const struct pack_node *declared);

enum pack_declared_kind {
    PACK_DECLARED_INPUT,
    PACK_DECLARED_OUTPUT,
    PACK_DECLARED_COMPONENT,
    PACK_DECLARED_GROUP,
};

/* The workflow's input, output, component or state group of that name; else NULL, after such a
 * finding. An absent name gives NULL in silence. */
const void *pack_declaration_require(struct pack_check *check, const struct pack_rule *rule,
                                     enum pack_declared_kind kind, const struct pack_node *name,
                                     const char *user);

/* The declared port of that direction. If there is none, reports it under `rule`. */
const struct pack_port *pack_declaration_require_port(struct pack_check *check,
                                                      const struct pack_rule *rule,
                                                      const struct pack_stage *stage,
                                                      enum pack_direction side,
                                                      struct pack_name name, const char *user);

/* The nearest of some space-separated words. NULL if none is near, or `wanted` is one of them. */
const char *pack_declaration_nearest(struct pack_check *check, const char *wanted,
                                     const char *words);

/* Whether two types have the same first `count` axes, symbols compared by name. */
bool pack_declaration_same_axes(const struct pack_type *left, const struct pack_type *right,
                                int count);
bool pack_declaration_same_layout(const struct pack_contract *left,
                                  const struct pack_contract *right);

void pack_check_declared_inputs(struct pack_check *check);
void pack_check_declared_default(struct pack_check *check, const struct pack_input *input);
void pack_check_declared_presence(struct pack_check *check);
void pack_check_declared_outputs(struct pack_check *check);
void pack_check_declared_tokens(struct pack_check *check);
void pack_check_declared_components(struct pack_check *check);
void pack_check_declared_contract(struct pack_check *check, const struct pack_stage *stage);
void pack_check_declared_token_context(struct pack_check *check);
void pack_check_declared_batching(struct pack_check *check);
void pack_check_declared_capabilities(struct pack_check *check);
void pack_check_declared_generation(struct pack_check *check);
void pack_check_declared_profiles(struct pack_check *check);
void pack_check_declared_preprocessing(struct pack_check *check);
void pack_check_declared_transforms(struct pack_check *check, const struct pack_node *program,
                                    bool is_audio);
void pack_check_declared_speculative(struct pack_check *check);
void pack_check_declared_proposal(struct pack_check *check, const struct pack_stage *proposer,
                                  const struct pack_stage *target);
void pack_check_declared_descriptions(struct pack_check *check);
void pack_check_declared_readers(struct pack_check *check);
void pack_check_declared_files(struct pack_check *check);

#endif
