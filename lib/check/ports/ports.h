/* The port checker. It holds the graphs of a program to what the manifest claims of their ports,
 * whatever the layout (program/claims.h). */
#ifndef PACK_CHECK_PORTS_PORTS_H
#define PACK_CHECK_PORTS_PORTS_H

#include "check/check.h"
#include "diag/batch.h"
#include "program/ports.h"

/* Each kind of manifest has its own rule for each kind of defect that it can have. */
struct pack_port_rules {
    const struct pack_rule *missing;    /* a port that the runtime needs */
    const struct pack_rule *unused;     /* one that it does without */
    const struct pack_rule *undeclared; /* one that its component does not declare */
    const struct pack_rule *unfed;      /* an input of a graph that nothing feeds */
    const struct pack_rule *unbound;    /* a declared port that a call leaves out */
    const struct pack_rule *type;       /* a port that cannot hold what it is used for */
    const struct pack_rule *state;      /* an output that cannot come back as its input */

    /* Whether a finding about the manifest itself puts the key in doubt. May be NULL. */
    bool (*in_doubt)(void *context, const char *key);
    void *context;
    bool leaves_inputs_unnamed; /* through a fault of the manifest that has been reported */
};

/* Gives whether every state is whole and can be carried, so that its sizes can be judged. */
bool pack_check_ports(struct pack_check *check, const struct pack_program *program,
                      const struct pack_port_rules *rules);

/* The same for a port that another section of a workflow's document refers to, unless its name has
 * been blamed. `user` is a clause: "role `state` names". The first takes a port of either side,
 * declared or in the graph. The second takes only a declared one, and gives it or NULL. */
void pack_require_port(struct pack_check *check, const struct pack_rule *rule,
                       const struct pack_stage *stage, struct pack_name port, const char *user);
const struct pack_port *pack_require_declared_port(struct pack_check *check,
                                                   const struct pack_rule *rule,
                                                   const struct pack_stage *stage,
                                                   enum pack_direction side, struct pack_name port,
                                                   const char *user);

/* Whether pack_check_ports() has found a port of the component absent. */
bool pack_stage_lacks_ports(const struct pack_sink *sink, const struct pack_stage *stage);

/* For adapters: the inputs that the values of a map name, and one that a parameter in `file` feeds.
 */
void pack_require_inputs(struct pack_batch *batch, const struct pack_rule *rule,
                         const struct pack_graph *graph, const struct pack_node *names,
                         const char *user);
void pack_check_parameter(struct pack_batch *batch, const struct pack_rule *rule,
                          const struct pack_graph *graph, struct pack_name name,
                          const struct pack_type *type, const char *file);

/* Whether an output has the element type and the width of the input that it feeds; reports it if
 * not. Passes over a graph that is NULL, and a port that is absent. */
bool pack_check_link(struct pack_check *check, const struct pack_rule *rule, struct pack_span span,
                     const struct pack_graph *from, const char *output, const struct pack_graph *to,
                     const char *input);

/* "`x` of `model.onnx` is TYPE, but `expected`". */
void pack_report_port_type(struct pack_check *check, const struct pack_rule *rule,
                           struct pack_span span, const struct pack_graph *graph,
                           const struct pack_graph_port *port, const char *expected);

/* The type that a port has. ONNX Runtime forgets a rank or size of an output that the graph's nodes
 * contradict, and so does this. */
struct pack_type pack_port_type(const struct pack_check *check, const struct pack_graph *graph,
                                const struct pack_graph_port *port);

/* A port whose type was edited without its nodes upsets both its graph and the manifest. Folds the
 * graph's findings about an output, or about the dtype of an input, into `diag`. */
void pack_fold_retyped_port(struct pack_sink *sink, struct pack_diag *diag,
                            const struct pack_graph *graph, const struct pack_graph_port *port);

/* The program that the unit's manifest `file` was lowered to, or NULL. */
const struct pack_program *pack_check_program_of(const struct pack_check *check,
                                                 const struct pack_file *file);

#endif
