/* The capabilities that the structure of a workflow needs from a runtime. */
#ifndef PACK_PROGRAM_CAPABILITIES_H
#define PACK_PROGRAM_CAPABILITIES_H

#include "program/program.h"

struct pack_needs {
    struct pack_need {
        const char *name;
        const char *reason;    /* the first thing that needs it, as a phrase: "this `emit` step" */
        struct pack_span span; /* of that thing */
    } * items;
    size_t count, capacity;
};

/* Each capability once. Empty unless the program was lowered from a workflow document. */
struct pack_needs pack_program_needs(const struct pack_program *program);

/* The entries of schemas/capabilities.json, by name. */
const struct pack_node *pack_capability_catalogue(struct pack_arena *arena);

#endif
