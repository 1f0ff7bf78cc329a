/* The dry run of a program: the steps that the interpreter would take for one request, on types and
 * shapes. Nothing is reported here. A size that a config states enters with its `struct pack_size`
 * as the tag of its origin, so that a failure leads back to the key. */
#ifndef PACK_INFER_PROGRAM_DRY_RUN_H
#define PACK_INFER_PROGRAM_DRY_RUN_H

#include "infer/reuse.h"
#include "program/program.h"

#define PACK_MAX_DRY_RUN_WORK 2000000 /* nodes and steps that the dry run of one request takes */

struct pack_dry_request {
    int64_t prompt;    /* tokens that the pack is given */
    int64_t start;     /* tokens that a decoder starts from, if it follows an encoder */
    int64_t step;      /* tokens of each later trip of the loop */
    int64_t capacity;  /* positions that the request may reach, for which buffers are allocated */
    int trips;         /* of each loop */
    bool has_optional; /* the inputs that may be left out are given, such as an image */
    bool measures;     /* the result has `memory` */

    /* Departures from the config, to learn whether a setting is the cause of a failure. */
    bool without_beams, flips_sharing;
};

enum pack_dry_misfit_kind {
    PACK_DRY_MISFIT_NODE,     /* `failure` */
    PACK_DRY_MISFIT_INPUT,    /* what is fed is not what the port declares */
    PACK_DRY_MISFIT_DECLARED, /* the runtime's buffer for an output is not what the port declares */
    PACK_DRY_MISFIT_BUFFER,   /* what a graph computes for a port is not the runtime's buffer */
    PACK_DRY_MISFIT_CELL, /* a cell changes its shape where its recurrence says that it does not */
};

/* One reason why a request fails. */
struct pack_dry_misfit {
    enum pack_dry_misfit_kind kind;
    const struct pack_stage *stage;     /* NULL for a cell */
    const struct pack_failure *failure; /* of a node */
    const struct pack_graph_port *port; /* of an input or output */
    const struct pack_binding *binding; /* of an input */
    const struct pack_carry *carry;     /* of a cell */
    struct pack_dry_tensor tensor, wanted;
    int axis;                        /* on which those two differ; PACK_UNKNOWN for their ranks */
    struct pack_num found, expected; /* the two sizes, or the numbers of the node's failure */
};

struct pack_dry_result {
    struct pack_dry_request request;
    PACK_VEC(struct pack_dry_misfit) misfits; /* all of the first step that fails */
    int trip;                                 /* of the outermost loop, in which it fails; from 0 */
    bool is_refused; /* the pack does not take this request, or it is too much work to follow */

    /* The first, which does not end the dry run: whether it matters depends on the provider. */
    struct pack_dry_shortage {
        const struct pack_stage *stage; /* NULL if there is none */
        struct pack_short_buffer buffer;
        struct pack_dry_request request;
        int trip;
    } shortage;

    /* Of the calls outside loops and in their last trips. Sizes that are unknown count as 0. */
    struct pack_dry_memory {
        double carried; /* bytes of the states that a loop carries */
        double cross;   /* bytes of the cross caches that it only reads */
        double peak;    /* the most that one call holds, with those, and without stored tensors */
    } memory;
};

/* `release` is that of ONNX Runtime. The result points into `arena`. */
struct pack_dry_result pack_dry_run(struct pack_arena *arena, const struct pack_program *program,
                                    int32_t release, struct pack_dry_request request);

/* The input that takes a prompt of any length, or NULL. */
const struct pack_input *pack_dry_prompt(const struct pack_program *program);

/* Whether the loop starts from the request's `start`, and not from its prompt. */
bool pack_dry_follows_encoder(const struct pack_program *program);

/* A short prompt with all optional inputs, and one more step, at the pack's default length. */
struct pack_dry_request pack_dry_usual_request(const struct pack_program *program);

struct pack_dry_verdict {
    struct pack_dry_result result;     /* of the first request that fails, else of the last */
    struct pack_dry_shortage shortage; /* the first of any request */
    size_t requests;                   /* that were followed */
    bool is_late;                    /* short requests pass, and this is the shortest that fails */
    const struct pack_size *setting; /* of beams or sharing, if the request passes with another */
};

/* Tries the few requests that stand for all that the program promises to serve. */
struct pack_dry_verdict pack_dry_run_promises(struct pack_arena *arena,
                                              const struct pack_program *program, int32_t release);

#endif
