/* What a manifest says of the ports of its components, whether or not they are there. Every
 * lowering records it, and check/ports/ holds the graphs to it. */
#ifndef PACK_PROGRAM_CLAIMS_H
#define PACK_PROGRAM_CLAIMS_H

#include "format/onnx/graph.h"

enum pack_direction {
    PACK_INWARD,
    PACK_OUTWARD,
    PACK_DIRECTIONS, /* in a claim: either of them */
};

/* What the absence of a port means. */
enum pack_claim_need {
    PACK_CLAIM_REQUIRED,  /* the runtime fails */
    PACK_CLAIM_STATED,    /* probably a mistake, although the runtime does without */
    PACK_CLAIM_CUSTOMARY, /* little: exporters name it even if the graph does without */
    PACK_CLAIM_IMPLIED,   /* nothing: no key states it, and the runtime uses it if it is there */
};

enum pack_claim_content {
    PACK_HOLDS_ANYTHING,
    PACK_HOLDS_INTEGERS,
    PACK_HOLDS_REALS,
};

struct pack_port_claim {
    struct pack_name name; /* no text for a key that names no port, but may be in doubt */
    enum pack_direction direction;
    const char *key;  /* that names the port, as a path; or NULL */
    const char *user; /* without a key, a clause such as "this invoke names" */
    bool is_default;  /* the key is absent, and the name is the runtime's */
    bool is_template; /* with `%d` for the layer */
    int set;          /* if not 0, the templates of one set must name the same layers */
    enum pack_claim_need need;
    enum pack_claim_content content;
    struct pack_claim_rival {
        const char *port; /* that a graph of another kind has in this one's place, or NULL */
        const char *help;
    } rival;
};

enum pack_claims_kind {
    PACK_CLAIMS_CALL,        /* the ports that one call feeds and reads */
    PACK_CLAIMS_DECLARATION, /* those that a workflow's component declares */
    PACK_CLAIMS_REFERENCE,   /* those that its roles or aliases refer to */
};

/* The claims that one place makes of one component. */
struct pack_port_claims {
    enum pack_claims_kind kind;
    const struct pack_graph *graph; /* NULL where it has not been read */
    const struct pack_stage *stage; /* of a workflow, which may declare its ports; else NULL */
    const struct pack_step *step;   /* of a workflow's call; else NULL */
    struct pack_span span;          /* where that place names the graph or the component */
    PACK_VEC(struct pack_port_claim) ports;

    /* If not 0, so many ports were claimed, and so few found that the place must mean another
     * graph or component. `ports` then holds only the absent ones. */
    size_t mismatched_of;

    /* Of a call. */
    bool needs_state; /* some template of a set must name a port */
    enum {
        PACK_FED_AS_CLAIMED,   /* by the claims and the program's steps alone */
        PACK_FED_AS_LISTED,    /* an invoke or a pipeline's stage, which gets only what it lists */
        PACK_FED_BY_PROCESSOR, /* which may supply inputs that no key names */
        PACK_FED_IN_UNKNOWN_WAYS
    } feeding;
};

#endif
