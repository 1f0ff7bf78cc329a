/* A pack's meaning as a flat list of traits, which leaves out order, style and where bytes lie. Two
 * packs are compared by joining their traits on kind, owner and name. */
#ifndef PACK_INSPECT_DIFF_OUTLINE_H
#define PACK_INSPECT_DIFF_OUTLINE_H

#include "base/number.h"
#include "inspect/facts.h"
#include "text/tokenizer.h"

#define PACK_MAX_OUTLINE_BYTES (128 * PACK_MIB) /* bytes that describe one pack in a comparison */

/* In the order in which changes are listed. */
enum pack_trait_kind {
    PACK_TRAIT_COMPONENT,
    PACK_TRAIT_INPUT,
    PACK_TRAIT_OUTPUT,
    PACK_TRAIT_ADAPTER,
    PACK_TRAIT_CONTEXT,
    PACK_TRAIT_RUNTIME,
    PACK_TRAIT_REQUIREMENT,
    PACK_TRAIT_PRECISION,
    PACK_TRAIT_SIZE,
    PACK_TRAIT_TOKENIZER,
    PACK_TRAIT_VOCABULARY,
    PACK_TRAIT_SPECIAL_TOKEN,
    PACK_TRAIT_CHAT_PROMPT,
    PACK_TRAIT_CONFIG,
    PACK_TRAIT_WORKFLOW,
    PACK_TRAIT_OPSET,
    PACK_TRAIT_OPERATOR,
    PACK_TRAIT_ATTRIBUTE,
    PACK_TRAIT_WIRING,
    PACK_TRAIT_TENSOR,
    PACK_TRAIT_KIND_COUNT
};

/* A value as it is shown. */
struct pack_trait_value {
    const char *text; /* NULL when there is none */
    bool is_literal;  /* the text is that of a JSON number or boolean */
};

struct pack_trait {
    enum pack_trait_kind kind;
    const char *scope; /* the component or file that it is of; "" for the pack */
    const char *name;  /* "" for the scope itself */
    struct pack_trait_value value;

    /* When an owner comes or goes, that is one change, which stands for all that it owns. */
    const struct pack_trait *owner;
    bool only_owns; /* its own value is not compared */
    bool is_minor;  /* its change is listed only if nothing else of its owner has changed */
    bool is_needed; /* an input that must be fed, or a component that is whole */

    uint64_t digest;              /* of what the value leaves out; or 0 */
    int64_t number;               /* of a context or a release */
    const struct pack_type *type; /* of a port; it is compared instead of the value */
    const char *key;              /* set by pack_outline_add() */
};

struct pack_outline {
    struct pack_arena *arena;
    PACK_VEC(struct pack_trait *) traits; /* each after its owner */
    struct pack_map index, repeats;
    size_t bytes;
    PACK_VEC(struct pack_vocabulary_source {
        const struct pack_trait *trait;
        const struct pack_tokenizer *tokenizer;
    }) vocabularies;
    PACK_VEC(struct pack_unchecked) skipped;
};

/* `deep` reads every payload. The validation has an inventory. */
enum pack_status pack_outline_gather(struct pack_arena *arena,
                                     const struct pack_validation *validation, bool deep,
                                     struct pack_outline *out,
                                     struct pack_error *error) PACK_MUST_USE;

/* For the parts of gathering, one per file. A name that its scope already has is numbered. */
struct pack_trait *pack_outline_add(struct pack_outline *outline, struct pack_trait given);

/* The same for a trait in its owner's scope. The caller may set what the key leaves out. */
struct pack_trait *pack_outline_text(struct pack_outline *outline, const struct pack_trait *owner,
                                     enum pack_trait_kind kind, const char *name, const char *text);
struct pack_trait *pack_outline_number(struct pack_outline *outline, const struct pack_trait *owner,
                                       enum pack_trait_kind kind, const char *name, int64_t number);

struct pack_trait_value pack_trait_integer(struct pack_arena *arena, int64_t value);
void pack_outline_skip(struct pack_outline *outline, const char *what, const char *reason);
bool pack_outline_is_full(const struct pack_outline *outline);

/* Counts one more of `key`, and returns how many there now are. */
size_t pack_count_repeat(struct pack_arena *arena, struct pack_map *counts, const char *key);

void pack_outline_component(struct pack_outline *outline, const struct pack_trait *model,
                            const struct pack_component_facts *component, bool deep);
void pack_outline_workflow_ports(struct pack_outline *outline, const struct pack_trait *model,
                                 const struct pack_program *program);
void pack_outline_graph(struct pack_outline *outline, const struct pack_trait *owner,
                        const struct pack_component_facts *component);
void pack_outline_payloads(struct pack_outline *outline, const struct pack_trait *owner,
                           const struct pack_component_facts *component);
void pack_outline_tokenizer(struct pack_outline *outline, const struct pack_trait *model,
                            struct pack_file *file);

/* `name` is that under which the other pack would have the file. */
void pack_outline_document(struct pack_outline *outline, const struct pack_trait *owner,
                           const char *name, const struct pack_node *root);

#endif
