/* The sizes of a model, and the state that it keeps between steps, as the
 * pack's own runtime allocates them. Each size remembers the key that states it. */
#ifndef PACK_PROGRAM_GEOMETRY_H
#define PACK_PROGRAM_GEOMETRY_H

#include "format/onnx/graph.h"

struct pack_size {
    int64_t value;         /* PACK_UNKNOWN if nothing says */
    const char *key;       /* its path in the config; NULL if a graph or a convention gives it */
    struct pack_span span; /* of the key's value; of its section, if the key is absent */
    bool is_absent;
};

#define PACK_SIZE(number) ((struct pack_size){.value = (number)})

/* The last part of the key of a size that has one. */
const char *pack_size_name(const struct pack_size *size);

/* The cause of every finding that blames that key (see pack_report_cause()). */
const char *pack_size_cause(struct pack_arena *arena, const struct pack_size *size);

enum pack_state_kind {
    PACK_STATE_CACHE,        /* of self-attention: it gains a position with each token */
    PACK_STATE_STATIC_CACHE, /* the same at its full size from the start, written at an index */
    PACK_STATE_CROSS_CACHE,  /* made once from the encoder's input, and then only read */
    PACK_STATE_RECURRENT,    /* of a fixed size, and replaced at each step */
};

struct pack_state {
    enum pack_state_kind kind;
    const struct pack_graph *graph; /* that takes it; in a workflow, NULL if that is unread */
    struct pack_name input, output; /* placed where the manifest names them */
    struct pack_type taken;         /* the type of that input */
    int64_t layer;                  /* or PACK_UNKNOWN */
    const struct pack_group *group; /* these two state it in a workflow; else NULL */
    const struct pack_alias *alias;

    /* The tensor of one sequence. Beams multiply the batch axis. */
    enum pack_dtype dtype;
    int rank;
    struct pack_size *sizes;       /* unknown on the sequence axis, unless the graph fixes that */
    int batch_axis, sequence_axis; /* either may be PACK_UNKNOWN */
    int heads_axis; /* PACK_UNKNOWN unless it holds plain heads, whose size is its last axis */

    bool is_opaque;          /* in a vendor's layout, where past and present differ in length */
    bool shared;             /* one buffer is input and output, as long as the request may get */
    struct pack_size window; /* if known, the buffer never has more positions than this */
};

struct pack_geometry {
    struct pack_size layers, heads, head_size; /* `heads` counts those of keys and values */
    struct pack_size hidden_size, vocabulary;
    struct pack_size context;      /* positions that the model can hold */
    struct pack_size max_length;   /* positions that a request gets unless it says otherwise */
    struct pack_size window;       /* positions that sliding attention looks back on */
    struct pack_size beams, chunk; /* the second: tokens of a prompt that are fed at once */
    struct pack_size sharing;      /* 1 if the config asks for shared buffers */
    enum pack_dtype dtype;         /* of the weights, if the config says */
    bool preallocates; /* the runtime sizes logits and states itself, and a graph must agree */
    PACK_VEC(struct pack_state) states;
};

/* Every size is unknown. */
struct pack_geometry *pack_geometry_create(struct pack_arena *arena);

/* The type of the state's tensor, with the sizes that are known. */
struct pack_type pack_state_type(struct pack_arena *arena, const struct pack_state *state);

/* For a message: "`past.0.key` of `model.onnx` is TYPE". */
const char *pack_state_describe(struct pack_arena *arena, const struct pack_state *state);

/* The positions of the state's buffer, for a request that may reach `length` of them. */
int64_t pack_state_capacity(const struct pack_geometry *geometry, const struct pack_state *state,
                            int64_t length);

enum pack_cache_measure {
    PACK_CACHE_HEADS,
    PACK_CACHE_HEAD_SIZE
};

/* What the inputs of the caches fix that size at, beside a value that a config states. */
struct pack_cache_survey {
    const struct pack_state *odd; /* the first that has another, or NULL */
    int axis;                     /* where that one has it */
    int64_t size;
    bool fits_some; /* sizes may vary by layer, and some layer has the stated one or takes any */
    bool varies;
    bool is_certain; /* `size` is the only one that could be stated */
};

struct pack_cache_survey pack_survey_caches(const struct pack_geometry *geometry,
                                            enum pack_cache_measure measure, int64_t stated);

#endif
