/* The workflow of a single decoder that its runtime drives: one graph whose ports carry roles, a
 * binding for the runtime's choice of a token, and state that the runtime manages. */
#ifndef PACK_EDIT_DECODER_WORKFLOW_H
#define PACK_EDIT_DECODER_WORKFLOW_H

#include "program/geometry.h"

struct pack_decoder_ports {
    const char *artifact;
    const struct pack_geometry *geometry; /* for its states */
    const struct pack_graph_port *tokens, *logits;

    /* Each of the rest may be NULL. */
    const struct pack_graph_port *mask, *positions;
    const struct pack_graph_port *write_indices, *lengths; /* of a static cache */
    const char *hidden;
    const char *layout, *aliasing; /* of the cache */
};

/* As YAML on one line, for a document of version 1.`minor`. */
const char *pack_decoder_workflow(struct pack_arena *arena, const struct pack_decoder_ports *ports,
                                  unsigned minor);

#endif
