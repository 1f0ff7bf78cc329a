/* Holds the graphs of a lowered program to what its manifest says of their ports. */
#ifndef PACK_CHECK_PORTS_PORTS_H
#define PACK_CHECK_PORTS_PORTS_H

#include "check/check.h"

/* Each kind of manifest has its own rule for each kind of defect. */
struct pack_port_rules {
    const struct pack_rule *missing; /* a port that the runtime needs */
    const struct pack_rule *unused;  /* one that it does without */
    const struct pack_rule *unfed;   /* an input that a node reads, and nothing feeds */
    const struct pack_rule *type;    /* a port that cannot hold what it is used for */
    const struct pack_rule *state;   /* an output that cannot come back as its input */

    /* Whether a finding about the manifest itself puts the key in doubt. May be NULL. */
    bool (*in_doubt)(void *context, const char *key);
    void *context;
    bool leaves_inputs_unnamed; /* through a fault of the manifest that has been reported */
};

/* Gives whether every state is whole and can be carried, so that its sizes can be judged. */
bool pack_check_ports(struct pack_check *check, const struct pack_program *program,
                      const struct pack_port_rules *rules);

/* The type that an output has. ONNX Runtime forgets a declared rank or size that the graph's nodes
 * contradict, and so does this. */
struct pack_type pack_output_type(const struct pack_check *check, const struct pack_graph *graph,
                                  const struct pack_graph_port *output);

/* The nodes of a graph fail on a port that is gone, or has the wrong type or rank. These fold such
 * findings into the one about the port, whose subject must be set. */
void pack_fold_undefined_port(struct pack_sink *sink, struct pack_diag *diag);
void pack_fold_mistyped_port(struct pack_sink *sink, struct pack_diag *diag);

/* The program that the unit's manifest `file` was lowered to, or NULL. */
const struct pack_program *pack_check_program_of(const struct pack_check *check,
                                                 const struct pack_file *file);

#endif
