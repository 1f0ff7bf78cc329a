/* The inputs or the outputs of a component, for code that treats both alike. */
#ifndef PACK_PROGRAM_PORTS_H
#define PACK_PROGRAM_PORTS_H

#include "program/program.h"

enum pack_direction {
    PACK_INWARD,
    PACK_OUTWARD,
    PACK_DIRECTIONS,
};

/* The ports of one side of a component. The lookups give NULL for a port that is not there. */
const char *pack_direction_noun(enum pack_direction side);
const struct pack_ports *pack_stage_ports(const struct pack_stage *stage, enum pack_direction side);
struct pack_port *pack_stage_declared(const struct pack_stage *stage, enum pack_direction side,
                                      const char *name);
const struct pack_graph_port *pack_stage_actual(const struct pack_stage *stage,
                                                enum pack_direction side, const char *name);

const struct pack_bindings *pack_invoke_bindings(const struct pack_invoke *invoke,
                                                 enum pack_direction side);

#endif
