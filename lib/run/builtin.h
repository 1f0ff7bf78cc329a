/* Components that are implemented here rather than by a graph. None keeps state between calls. */
#ifndef PACK_RUN_BUILTIN_H
#define PACK_RUN_BUILTIN_H

#include "run/lora/selection.h"
#include "run/run.h"

struct pack_call {
    struct pack_arena *arena;   /* for tensors */
    struct pack_arena *scratch; /* ends with the call */
    const struct pack_program *program;
    const struct pack_invoke *invoke;
    struct pack_tensor **inputs;            /* parallel to the invoke's; borrowed */
    struct pack_tensor **outputs;           /* parallel to the invoke's; NULL until set */
    struct pack_error *error;               /* the interpreter adds the step and the component */
    const struct pack_selection *selection; /* the request's adapters */
    const struct pack_run_observer *observer;
};

typedef enum pack_status pack_builtin(struct pack_call *call);

/* NULL when it is not implemented. */
pack_builtin *pack_builtin_find(enum pack_builtin_kind kind);

/* By port name. NULL when the port is not bound. */
struct pack_tensor *pack_call_input(const struct pack_call *call, const char *port);

/* Takes the reference, and drops it if the port is not bound. */
void pack_call_output(struct pack_call *call, const char *port, struct pack_tensor *tensor);

/* The port that the component's contract binds to a role, else the port of that name. */
const char *pack_call_port(const struct pack_call *call, const char *role);

pack_builtin pack_builtin_overlay, pack_builtin_grammar, pack_builtin_telemetry, pack_builtin_image,
    pack_builtin_audio;

#endif
