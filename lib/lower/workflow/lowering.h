/* What the parts of pack_lower_metadata() share. */
#ifndef PACK_LOWER_WORKFLOW_LOWERING_H
#define PACK_LOWER_WORKFLOW_LOWERING_H

#include "program/program.h"

struct pack_lowering {
    struct pack_arena *arena;
    struct pack_sink *sink;
    struct pack_program *program;
    struct pack_map last_entry; /* scratch for pack_lower_entries() */
    size_t phi_sources;
};

struct pack_entries {
    struct pack_named_node {
        struct pack_name key;
        const struct pack_node *value;
    } * items;
    size_t count, capacity;
};

/* The entries of a map. Of a repeated key only the last is kept. */
struct pack_entries pack_lower_entries(struct pack_lowering *lowering, const struct pack_node *map);

/* A whole number that is not negative, or PACK_UNKNOWN. */
int64_t pack_lower_count(const struct pack_node *map, const char *key);

/* The index of the field's text among the NULL-terminated `words`; 0 if it is none of them. */
int pack_lower_choice(const struct pack_node *map, const char *key, const char *const *words);

struct pack_pairs pack_lower_pairs(struct pack_lowering *lowering, const struct pack_node *map);

/* `node` may be NULL. */
struct pack_contract pack_lower_contract(struct pack_lowering *lowering,
                                         const struct pack_node *node);

/* Both accept NULL. */
struct pack_literal pack_lower_literal(struct pack_lowering *lowering,
                                       const struct pack_node *node);
const struct pack_preprocessing *pack_lower_preprocessing(struct pack_lowering *lowering,
                                                          const struct pack_node *node);

/* NULL if `node` is. */
struct pack_adapters *pack_lower_adapters(struct pack_arena *arena, const struct pack_node *node);

struct pack_steps pack_lower_steps(struct pack_lowering *lowering, const struct pack_node *list);

/* The rest take a resolved program. */
void pack_lower_check_contracts(struct pack_lowering *lowering);

/* Also records the program's claims: of declarations, then of invokes, then of references. */
void pack_lower_bind(struct pack_program *program, bool read_graphs);

/* After that, since graphs outrank declarations. */
void pack_lower_geometry(struct pack_program *program);

/* The ports that a component declares, and those that an invoke of a known component binds. */
struct pack_port_claims pack_claim_declared(struct pack_arena *arena,
                                            const struct pack_stage *stage);
struct pack_port_claims pack_claim_bound(struct pack_arena *arena, const struct pack_step *step);

/* Records the ports that the groups and the roles of each component refer to. */
void pack_claim_references(struct pack_program *program);

#endif
