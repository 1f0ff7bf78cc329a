/* What the checks of task profiles share, and the entry point of each task. */
#ifndef PACK_CHECK_PROFILES_PROFILE_H
#define PACK_CHECK_PROFILES_PROFILE_H

#include "check/declarations/declarations.h"

#include "diag/rules/profile.def"

struct pack_profile {
    struct pack_check *check;
    const char *name, *version;
    const struct pack_node *node, *outputs, *decoding;
};

/* Reports "profile `name` ...". A profile that is not of its task misses many things, so they are
 * one finding. */
void pack_profile_refuse(const struct pack_profile *profile, struct pack_span span,
                         const char *format, ...) PACK_PRINTF(3, 4);

/* The workflow output in a role; NULL if there is none, or it has been reported. */
const struct pack_output *pack_profile_output(const struct pack_profile *profile, const char *role);

/* The same for a role that the task needs, in an output with the role `tensor`. */
const struct pack_output *pack_profile_require_output(const struct pack_profile *profile,
                                                      const char *role);

/* The workflow input that a node names, or NULL. An unknown name is reported. */
const struct pack_input *pack_profile_input(const struct pack_profile *profile,
                                            const struct pack_node *name, const char *field);

/* Each list is space-separated. */
void pack_profile_allow_roles(const struct pack_profile *profile, const char *roles);
void pack_profile_forbid_keys(const struct pack_profile *profile, const char *keys);

/* For a task whose result is no text. */
void pack_profile_forbid_text_outputs(const struct pack_profile *profile);

/* Requires the inputs that a tokenizer fills. Unless `extra` is NULL, every other input needs a
 * default, or must be the one that the application knows by that name. */
void pack_profile_require_text_inputs(const struct pack_profile *profile, const char *extra);

/* Requires a template that is not blank, and that parses. */
void pack_profile_require_template(const struct pack_profile *profile,
                                   const struct pack_node *source);

/* For an input that the task does not fill. */
void pack_profile_require_default(const struct pack_profile *profile,
                                  const struct pack_input *input);

void pack_check_decoding(const struct pack_profile *profile);
void pack_check_reranking(const struct pack_profile *profile);
void pack_check_decision(const struct pack_profile *profile);
void pack_check_realtime(const struct pack_profile *profile);
void pack_check_transcription(const struct pack_profile *profile);

#endif
