/* How a decoder is fed. Each source of decoders fills in a plan, and loop.c makes the program. */
#ifndef PACK_LOWER_DECODER_PLAN_H
#define PACK_LOWER_DECODER_PLAN_H

#include "lower/decoder.h"
#include "program/host_steps.h"

/* Where an input gets its value: from a host step, or else from the state or the embedding. */
struct pack_decoding_feed {
    const char *step;      /* one of program/host_steps.h, or NULL */
    struct pack_type type; /* that the step makes */
    const char *source;    /* an output of the embedding graph; NULL for a state */
};

struct pack_decoding_graph {
    const char *name;
    const struct pack_graph *graph; /* NULL when the plan has no such graph */
    struct pack_span span;
    struct pack_map feeds; /* input's name to its feed */
};

struct pack_decoding_state {
    const char *input, *output;
    struct pack_type type; /* at the start; an axis that is not fixed takes the capacity */
    bool shared;           /* the output is written onto the input */
};

struct pack_decoding {
    struct pack_arena *arena;
    struct pack_error *error;
    const struct pack_inventory *inventory;
    const struct pack_unit *unit;
    const struct pack_part *chosen; /* by the user, or NULL */

    struct pack_program *program; /* the source sets its end ids and context length */
    struct pack_decoding_graph decoder;
    struct pack_decoding_graph
        prefill; /* takes the prompt in the decoder's place, without a cache */
    struct pack_decoding_graph embedding;
    const char *logits;
    PACK_VEC(struct pack_decoding_state) states;
    struct pack_map in_place; /* the decoder's caches that may be shared, input to output */
    bool names_every_input;   /* so that one which nothing feeds is the pack's fault */
};

/* Sizes for the axes of a cache that its graph leaves symbolic; PACK_UNKNOWN where there is none.
 */
struct pack_cache_geometry {
    int64_t heads, head_size;
    bool sequence_first; /* [batch, sequence, heads, head size] */
    bool is_static;      /* written at an index, so that it starts at its full size */
};

enum pack_status pack_decoding_open(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                                    const char *name, struct pack_file *file,
                                    struct pack_span span) PACK_MUST_USE;

/* Each of these does nothing if the graph has no such input, or if `port` is NULL. */
void pack_decoding_feed(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                        const char *port, const char *step);
void pack_decoding_link(struct pack_decoding *plan, const char *embedding_output, const char *port);
void pack_decoding_zeros(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                         const char *port, struct pack_type shape);

/* Feeds the embedding graph no image or audio features. */
void pack_decoding_no_features(struct pack_decoding *plan, const char *port, int64_t width);

/* From here on, caches that attention writes in place get one buffer for past and present. */
void pack_decoding_allow_sharing(struct pack_decoding *plan);

/* Carries an output of the decoder back to an input. `cache` is NULL for a state of fixed size. */
enum pack_status pack_decoding_state(struct pack_decoding *plan, const char *input,
                                     const char *output,
                                     const struct pack_cache_geometry *cache) PACK_MUST_USE;

/* Lowers the context length to `length`, if that is positive. */
void pack_decoding_limit(struct pack_decoding *plan, int64_t length);

/* Refuses a plan that leaves an input unfed, or that asks for what the host steps cannot make. */
enum pack_status pack_decoding_verify(struct pack_decoding *plan) PACK_MUST_USE;

/* The sources. */
enum pack_status pack_decoding_from_genai(struct pack_decoding *plan) PACK_MUST_USE;
enum pack_status pack_decoding_from_model_io(struct pack_decoding *plan,
                                             const struct pack_metadata *metadata) PACK_MUST_USE;
enum pack_status pack_decoding_from_optimum(struct pack_decoding *plan) PACK_MUST_USE;

/* Fills in the program's inputs, output, components, cells and steps, by name. */
void pack_decoding_build_loop(struct pack_decoding *plan);

#endif
