/* What a manifest without a workflow says of the ports of its graphs, whether or not they are
 * there. The lowering records it, and check/ports/ holds the graphs to it. */
#ifndef PACK_PROGRAM_CLAIMS_H
#define PACK_PROGRAM_CLAIMS_H

#include "format/onnx/graph.h"

/* What the absence of a port means. */
enum pack_claim_need {
    PACK_CLAIM_IMPLIED,   /* nothing: no key states it, and the runtime uses it if it is there */
    PACK_CLAIM_CUSTOMARY, /* little: exporters name it even if the graph does without */
    PACK_CLAIM_STATED,    /* probably a mistake, although the runtime does without */
    PACK_CLAIM_REQUIRED,  /* the runtime fails */
};

enum pack_claim_content {
    PACK_HOLDS_ANYTHING,
    PACK_HOLDS_INTEGERS,
    PACK_HOLDS_REALS,
};

struct pack_port_claim {
    const char *key;       /* that names the port, as a path; NULL where a convention does */
    struct pack_name name; /* no text for a key that names no port, but may be in doubt */
    bool is_input;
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

struct pack_port_claims {
    const struct pack_graph *graph; /* NULL where only the manifest has been read */
    struct pack_span span;          /* where the manifest names the graph */
    PACK_VEC(struct pack_port_claim) ports;
    bool needs_state; /* some template of a set must name a port */
    enum {
        PACK_FED_AS_CLAIMED,   /* by the claims and the program's steps alone */
        PACK_FED_AS_LISTED,    /* a stage of a pipeline, which gets only what it lists */
        PACK_FED_BY_PROCESSOR, /* which may supply inputs that no key names */
        PACK_FED_IN_UNKNOWN_WAYS
    } feeding;
};

#endif
