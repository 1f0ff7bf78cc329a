/* What the checks of `genai_config.json` share. genai.c fixes their order. */
#ifndef PACK_CHECK_GENAI_GENAI_H
#define PACK_CHECK_GENAI_GENAI_H

#include "check/ports/ports.h"
#include "diag/rules/genai.def"
#include "diag/suggest.h"
#include "format/genai/ports.h"
#include "runtime/release.h"

/* A key, or a model type, that only some releases of the runtime read. */
struct pack_genai_dated_key {
    const char *path;
    const struct pack_node *owner, *word;
    struct pack_lifetime lifetime;
};

struct pack_genai_check {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_genai_config *config;
    const struct pack_program *program;
    /* NULL if no graph is to be read */ /* once the keys are checked, with `rejected` marked */
    struct pack_nodes rejected;
    PACK_VEC(struct pack_genai_dated_key) dated_keys;
    bool type_in_doubt;            /* so that nothing is known of how the graphs are fed */
    struct pack_map reported_keys; /* paths of keys that have been reported, or probably misspelt */
    const struct pack_graph **graphs; /* parallel to the config's; NULL where one cannot be read */
};

/* The document alone. */
void pack_genai_check_keys(struct pack_genai_check *genai);
void pack_genai_check_releases(struct pack_genai_check *genai);
void pack_genai_check_sections(struct pack_genai_check *genai);
void pack_genai_check_values(struct pack_genai_check *genai);
void pack_genai_check_templates(struct pack_genai_check *genai);
void pack_genai_check_draft(struct pack_genai_check *genai); /* if there is one */
void pack_genai_check_search(struct pack_genai_check *genai);

/* These also look at the files, unless they are not to be opened. */
void pack_genai_check_files(struct pack_genai_check *genai); /* fills `graphs` */
void pack_genai_check_providers(struct pack_genai_check *genai);
void pack_genai_check_pipeline(struct pack_genai_check *genai);
void pack_genai_check_ports(struct pack_genai_check *genai);
void pack_genai_check_types(struct pack_genai_check *genai);
void pack_genai_check_geometry(struct pack_genai_check *genai);
void pack_genai_check_links(struct pack_genai_check *genai);

/* Whether the key at this path, or one that holds it, is among the `reported_keys`. */
bool pack_genai_in_doubt(struct pack_genai_check *genai, const char *path_format, ...)
    PACK_PRINTF(2, 3);

/* Reports a key of a section, or of `model` itself if that is NULL, unless it is there or in doubt.
 */
struct pack_diag *pack_genai_report_absent(struct pack_genai_check *genai, const char *section,
                                           const char *key, const char *consequence);

/* Records the releases that read a word of the object `owner`, for pack_genai_check_releases(). */
void pack_genai_date(struct pack_genai_check *genai, const char *path,
                     const struct pack_node *owner, const struct pack_node *word,
                     struct pack_lifetime lifetime);

/* Reports `what`, a phrase such as "the key `x`", as known to no release. Under a target that is
 * later than the tables it is listed as not checked instead, and the result is NULL. */
struct pack_diag *pack_genai_report_unknown(struct pack_genai_check *genai,
                                            const struct pack_rule *rule, struct pack_span span,
                                            const char *what);

/* Reports the value of `key`, which may be NULL, if it is none of the space-separated `choices`. */
void pack_genai_check_choice(struct pack_genai_check *genai, const struct pack_node *node,
                             const char *key, const char *choices, bool any_case);

/* The session and run options of a section or stage. Its graph may be NULL. */
void pack_genai_check_options(struct pack_genai_check *genai, const struct pack_node *owner,
                              const struct pack_graph *graph);

/* The graph of an entry of the config, or of a section; NULL unless it is loaded and readable. */
const struct pack_graph *pack_genai_loaded(const struct pack_genai_check *genai,
                                           const struct pack_genai_graph *entry);
const struct pack_graph *pack_genai_section_graph(const struct pack_genai_check *genai,
                                                  const char *section);

/* Whether the runtime lays out the decoder's state by `layer_types`: a cache for each layer of
 * `full_attention`, and a convolution's state for any other. */
bool pack_genai_goes_by_layer_types(const struct pack_genai_check *genai);

/* Warns if a request of the default length would go beyond `cap`, which `whose` names. */
void pack_genai_check_length_cap(struct pack_genai_check *genai, int64_t cap, const char *whose);

#endif
