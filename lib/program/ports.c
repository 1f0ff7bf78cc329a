#include "program/ports.h"

const char *pack_direction_noun(enum pack_direction side)
{
    return side == PACK_INWARD ? "input" : side == PACK_OUTWARD ? "output" : "port";
}

const struct pack_graph_ports *pack_graph_side(const struct pack_graph *graph,
                                               enum pack_direction side)
{
    static const struct pack_graph_ports none;
    if (!graph)
        return &none;
    return side == PACK_INWARD ? &graph->main->inputs : &graph->main->outputs;
}

const struct pack_graph_port *pack_graph_port(const struct pack_graph *graph,
                                              enum pack_direction side, const char *name)
{
    if (!graph)
        return NULL;
    return side == PACK_INWARD ? pack_graph_input(graph, name) : pack_graph_output(graph, name);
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

static bool knows_port(const struct pack_stage *stage, enum pack_direction side, const char *name)
{
    return pack_graph_port(stage->graph, side, name) || pack_stage_declared(stage, side, name);
}

bool pack_stage_has_port(const struct pack_stage *stage, enum pack_direction side, const char *name)
{
    bool infers = pack_stage_infers_ports(stage);
    if (infers && !stage->graph)
        return name != NULL;
    if (side == PACK_DIRECTIONS)
        return knows_port(stage, PACK_INWARD, name) || knows_port(stage, PACK_OUTWARD, name);
    return (infers || pack_stage_declared(stage, side, name)) &&
           (!stage->graph || pack_graph_port(stage->graph, side, name));
}

const struct pack_bindings *pack_invoke_bindings(const struct pack_invoke *invoke,
                                                 enum pack_direction side)
{
    return side == PACK_INWARD ? &invoke->inputs : &invoke->outputs;
}
