#include "program/ports.h"

const char *pack_direction_noun(enum pack_direction side)
{
    return side == PACK_INWARD ? "input" : "output";
}

const struct pack_ports *pack_stage_ports(const struct pack_stage *stage, enum pack_direction side)
{
    return side == PACK_INWARD ? &stage->inputs : &stage->outputs;
}

struct pack_port *pack_stage_declared(const struct pack_stage *stage, enum pack_direction side,
                                      const char *name)
{
    return pack_map_get(&pack_stage_ports(stage, side)->index, name);
}

const struct pack_graph_port *pack_stage_actual(const struct pack_stage *stage,
                                                enum pack_direction side, const char *name)
{
    if (!stage->graph || !name)
        return NULL;
    return side == PACK_INWARD ? pack_graph_input(stage->graph, name)
                               : pack_graph_output(stage->graph, name);
}

const struct pack_bindings *pack_invoke_bindings(const struct pack_invoke *invoke,
                                                 enum pack_direction side)
{
    return side == PACK_INWARD ? &invoke->inputs : &invoke->outputs;
}
