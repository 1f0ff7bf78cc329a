/* What the checks of `genai_config.json` share. genai.c fixes their order. */
#ifndef PACK_CHECK_GENAI_GENAI_H
#define PACK_CHECK_GENAI_GENAI_H

#include "check/check.h"
#include "diag/rules/genai.def"
#include "diag/suggest.h"
#include "format/genai/ports.h"

/* A key that only some releases of the runtime read. */
struct pack_genai_dated_key {
    const char *path;
    struct pack_span span;
    const char *since, *dropped; /* either may be NULL */
    const char *instead;         /* what took a dropped key's place, as a phrase */
    const char *successor;       /* the key to rename it to, or NULL */
    bool vendor;                 /* it is meant for a vendor's build */
};

struct pack_genai_check {
    struct pack_check *check;
    struct pack_arena *arena;
    struct pack_sink *sink;
    const struct pack_genai_config *config;
    PACK_VEC(struct pack_genai_dated_key) dated_keys;
    const char *release;    /* the oldest that is to run the pack, by `--target` or by its keys */
    bool type_in_doubt;     /* so that nothing is known of how the graphs are fed */
    struct pack_map doubts; /* paths of keys that have been reported, or probably misspelt */
    const struct pack_graph **graphs; /* parallel to the config's; NULL where one cannot be read */
};

/* The document alone. */
void pack_genai_check_keys(struct pack_genai_check *genai);
void pack_genai_check_releases(struct pack_genai_check *genai);
void pack_genai_check_sections(struct pack_genai_check *genai);
void pack_genai_check_templates(struct pack_genai_check *genai);
void pack_genai_check_search(struct pack_genai_check *genai);

/* These also look at the files, unless they are not to be opened. */
void pack_genai_check_files(struct pack_genai_check *genai); /* fills `graphs` */
void pack_genai_check_providers(struct pack_genai_check *genai);
void pack_genai_check_pipeline(struct pack_genai_check *genai);
void pack_genai_check_ports(struct pack_genai_check *genai);
void pack_genai_check_types(struct pack_genai_check *genai);
void pack_genai_check_geometry(struct pack_genai_check *genai,
                               const struct pack_geometry *geometry);
void pack_genai_check_links(struct pack_genai_check *genai);

/* Whether the key at this path, or one that holds it, is among the `doubts`. */
bool pack_genai_in_doubt(struct pack_genai_check *genai, const char *path_format, ...)
    PACK_PRINTF(2, 3);

/* Whether every release that is to run the pack is at least `release`. */
bool pack_genai_release_reaches(const struct pack_genai_check *genai, const char *release);

/* The release that `--target` names, or NULL. */
const char *pack_genai_target(const struct pack_genai_check *genai);

/* The graph of an entry of the config, or of a section; NULL unless it is loaded and readable. */
const struct pack_graph *pack_genai_loaded(const struct pack_genai_check *genai,
                                           const struct pack_genai_graph *entry);
const struct pack_graph *pack_genai_section_graph(const struct pack_genai_check *genai,
                                                  const char *section);

/* Warns if a request of the default length would go beyond `cap`, which `whose` names. */
void pack_genai_check_length_cap(struct pack_genai_check *genai, int64_t cap, const char *whose);

/* Whether an output has the element type and the width of the input that it feeds; reports it if
 * not. Passes over a graph that is NULL, and a port that is absent. */
bool pack_genai_check_link(struct pack_genai_check *genai, struct pack_span span,
                           const struct pack_graph *from, const char *output,
                           const struct pack_graph *to, const char *input);

#endif
