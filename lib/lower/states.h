/* Describes the state that a decoder keeps between steps, for the program's geometry. */
#ifndef PACK_LOWER_STATES_H
#define PACK_LOWER_STATES_H

#include "program/builder.h"

/* Adds a state with the sizes that the graph fixes on `port`, and a batch of one. A cache is taken
 * to be [batch, heads, sequence, head size], behind a 2 if it holds keys and values together;
 * unless it is `sequence_first`, or only another axis is open. The heads and their size come from
 * the geometry where the graph leaves them open. Valid until the next state is added. */
struct pack_state *pack_describe_state(struct pack_program_builder *builder,
                                       enum pack_state_kind kind, const struct pack_graph *graph,
                                       const struct pack_graph_port *port, struct pack_name output,
                                       bool sequence_first);

/* Takes the sizes and the context length that a metadata document states. */
void pack_describe_declared_sizes(struct pack_program_builder *builder,
                                  const struct pack_program *declared);

/* The inputs of the graph that attention writes in place, each to the output that it becomes. */
struct pack_map pack_caches_in_place(struct pack_arena *arena, const struct pack_graph *graph);

#endif
