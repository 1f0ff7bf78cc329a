/* The inputs or the outputs of a graph or a component, for code that treats both alike. */
#ifndef PACK_PROGRAM_PORTS_H
#define PACK_PROGRAM_PORTS_H

#include "program/program.h"

/* "input" or "output"; "port" for either. */
const char *pack_direction_noun(enum pack_direction side);

/* The lookups give NULL for a port that is not there, and accept a NULL graph or name. */
const struct pack_graph_ports *pack_graph_side(const struct pack_graph *graph,
                                               enum pack_direction side);
const struct pack_graph_port *pack_graph_port(const struct pack_graph *graph,
                                              enum pack_direction side, const char *name);
const struct pack_ports *pack_stage_ports(const struct pack_stage *stage, enum pack_direction side);
struct pack_port *pack_stage_declared(const struct pack_stage *stage, enum pack_direction side,
                                      const char *name);

/* Whether, as far as can be told, the port is both declared and in the graph, as a step needs it to
 * be. For PACK_DIRECTIONS, as a role needs it: either of the two, on either side. */
bool pack_stage_has_port(const struct pack_stage *stage, enum pack_direction side,
                         const char *name);

const struct pack_bindings *pack_invoke_bindings(const struct pack_invoke *invoke,
                                                 enum pack_direction side);

#endif
