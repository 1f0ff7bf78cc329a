/* What `inspect` knows of a pack: gathered once, then printed as text or JSON, or drawn. A number
 * that could not be had is PACK_UNKNOWN. */
#ifndef PACK_INSPECT_FACTS_H
#define PACK_INSPECT_FACTS_H

#include "check/validate.h"
#include "format/onnx/summary.h"

struct pack_parameter_row {
    const char *dtype;
    struct pack_parameter_count count;
};

/* The oldest ONNX Runtime that loads something. */
struct pack_runtime_floor {
    const char *release; /* NULL if no known release does */
    const char *because; /* NULL when there is nothing to load */
};

struct pack_component_facts {
    const struct pack_part *part;
    const struct pack_stage *stage; /* in its model's program, or NULL */
    const struct pack_graph *graph; /* NULL unless it has one that could be read */
    struct pack_graph_summary summary;
    struct pack_runtime_floor floor;
    struct pack_graph_ports inputs, outputs;
    PACK_VEC(struct pack_parameter_row) parameters; /* as stored, the largest first */
    struct pack_parameter_count total;
};

struct pack_capability_facts {
    const char *name;
    bool declared, needed;
};

struct pack_adapter_facts {
    const char *name;
    int64_t rank, parameters;
    double alpha; /* or NAN */
    struct pack_strings formats, targets;
};

/* State that is kept between steps, for one sequence. */
struct pack_cache_facts {
    const char *name;
    size_t tensors;
    enum pack_dtype dtype;   /* unknown if they differ */
    int64_t bytes_per_token; /* of the tensors that grow */
    int64_t fixed_bytes;     /* of those that do not */
    int64_t context_length, bytes_at_full_context;
};

/* The estimated peak of a run on the CPU. The total includes the backend and its copies of weights.
 */
struct pack_memory_facts {
    int64_t tokens;       /* 0 unless it was asked for */
    const char *obstacle; /* why there is no estimate, or NULL */
    int64_t weights_bytes, cache_bytes, activation_bytes, total_bytes;
};

struct pack_statement {
    const char *key;
    const struct pack_node *value; /* a scalar */
};

struct pack_listing {
    struct pack_listing_line {
        int depth;
        const char *head, *rest; /* a component or keyword, and the rest of the line */
    } * items;
    size_t count, capacity;
};

struct pack_component_list {
    struct pack_component_facts **items;
    size_t count, capacity;
};

/* One unit of the pack. */
struct pack_model_facts {
    const struct pack_unit *unit;
    const char *manifest;               /* the path of the file that describes it, or NULL */
    const struct pack_program *program; /* declared, or lowered from a decoder; or NULL */
    struct pack_component_list components;
    struct pack_map by_stage; /* a component's name in the program, to its facts */
    struct pack_runtime_floor floor;
    struct pack_strings needs; /* that stock ONNX Runtime lacks */
    bool lists_capabilities;   /* the newest dialect has no list */
    PACK_VEC(struct pack_capability_facts) capabilities;
    PACK_VEC(struct pack_adapter_facts) adapters;
    PACK_VEC(struct pack_cache_facts) caches;
    struct pack_memory_facts memory;
    struct pack_listing listing;
    PACK_VEC(struct pack_statement) state_layout; /* what `STATE_LAYOUT.json` says, but its map */
};

struct pack_facts {
    const char *path;
    const struct pack_sink *sink; /* of its validation */
    bool one_component;           /* the user asked for it alone */
    uint64_t bytes, parameters;
    struct pack_component_list components;
    PACK_VEC(struct pack_model_facts) models;
};

/* `component` is a name, or NULL for the whole pack. The validation has an inventory. */
enum pack_status pack_facts_gather(struct pack_arena *arena,
                                   const struct pack_validation *validation, const char *component,
                                   struct pack_facts *out, struct pack_error *error) PACK_MUST_USE;

/* For a request of so many tokens, prompt and answer together. */
struct pack_memory_facts pack_gather_memory(struct pack_arena *arena,
                                            const struct pack_model_facts *model, int64_t tokens);

/* Whether it is one of the networks, rather than an adapter or the plumbing around them. */
bool pack_component_is_model(const struct pack_component_facts *component);

/* The parts of gathering, one per file. */
struct pack_component_facts *pack_gather_component(struct pack_arena *arena,
                                                   const struct pack_part *part,
                                                   const struct pack_stage *stage);
void pack_gather_adapters(struct pack_arena *arena, struct pack_model_facts *model,
                          const struct pack_program *declared);
void pack_gather_caches(struct pack_arena *arena, struct pack_model_facts *model,
                        const struct pack_loaded_unit *loaded);
void pack_gather_runtime(struct pack_arena *arena, struct pack_model_facts *model,
                         const struct pack_program *declared);
struct pack_listing pack_list_workflow(struct pack_arena *arena,
                                       const struct pack_program *program);

#endif
