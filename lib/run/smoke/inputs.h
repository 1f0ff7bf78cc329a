/* Made-up inputs for one graph. What a port is for, and what an open axis counts, is taken from the
 * pack's configs where they say, and otherwise from the names that exporters use. */
#ifndef PACK_RUN_SMOKE_INPUTS_H
#define PACK_RUN_SMOKE_INPUTS_H

#include "format/processor/image.h"
#include "program/geometry.h"
#include "run/tensor.h"

/* One kind of call. */
struct pack_scenario {
    int64_t fresh, past; /* positions that are new, and that are in the cache */
    int64_t side;        /* of an image */
    int64_t filler;      /* for integers whose purpose is not known */
};

/* Either is NULL if the pack has none for the graph. */
struct pack_input_hints {
    const struct pack_geometry *geometry;
    const struct pack_image_plan *image;
};

enum pack_purpose {
    PACK_PURPOSE_UNKNOWN,
    PACK_PURPOSE_IDS,
    PACK_PURPOSE_MASK,
    PACK_PURPOSE_ZEROS,
    PACK_PURPOSE_STATE,
    PACK_PURPOSE_POSITIONS,
    PACK_PURPOSE_FRESH_LENGTH,
    PACK_PURPOSE_PAST_LENGTH,
    PACK_PURPOSE_TOTAL_LENGTH,
    PACK_PURPOSE_LAST_POSITION,
    PACK_PURPOSE_PIXELS,
    PACK_PURPOSE_IMAGE_SIZE,
    PACK_PURPOSE_PATCH_GRID,
};

/* The size of one axis, or of all the axes that bear one symbol. */
struct pack_axis_size {
    int64_t value;
    bool is_open; /* another value may be tried */
    bool is_batch;
};

struct pack_made_input {
    const struct pack_graph_port *port;
    enum pack_purpose purpose;
    int rank;
    struct pack_axis_size *sizes[PACK_MAX_RANK];
    const struct pack_state *state; /* or NULL */
    bool is_shared;                 /* the state's output is written onto it */
};

struct pack_made_inputs {
    const struct pack_graph *graph;
    const struct pack_scenario *scenario;
    const struct pack_input_hints *hints;
    struct pack_made_input *items; /* without those that have an initializer */
    size_t count, capacity;
};

/* PACK_UNSUPPORTED names an input that no tensor of numbers can feed. */
enum pack_status pack_made_inputs_plan(struct pack_arena *arena, struct pack_made_inputs *inputs,
                                       struct pack_error *error) PACK_MUST_USE;

/* Changes open sizes until the graph's dry run has no objection, or nothing more helps. */
void pack_made_inputs_fit(struct pack_arena *arena, struct pack_made_inputs *inputs);

/* Fills a zeroed tensor that has the input's type and present sizes. */
void pack_made_fill(const struct pack_made_inputs *inputs, const struct pack_made_input *input,
                    struct pack_tensor *tensor);

#endif
