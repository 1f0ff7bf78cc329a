/* The inputs or the outputs of a graph, and which of them a manifest has accounted for. A port that
 * is named but absent and one that is present but unnamed are usually one mistake. */
#ifndef PACK_CHECK_PORTS_SIDE_H
#define PACK_CHECK_PORTS_SIDE_H

#include "check/check.h"

struct pack_side {
    struct pack_check *check;
    const struct pack_graph *graph;
    bool is_input;
    const struct pack_graph_ports *ports;
    bool *accounted; /* parallel to `ports`; an input with an initializer is from the start */
};

struct pack_side pack_side_of(struct pack_check *check, const struct pack_graph *graph,
                              bool is_input);

/* "input" or "output". */
const char *pack_side_noun(const struct pack_side *side);

/* NULL when `name` is absent or NULL. The second also accounts for the port. */
const struct pack_graph_port *pack_side_find(const struct pack_side *side, const char *name);
const struct pack_graph_port *pack_side_take(struct pack_side *side, const char *name);

/* Whether there is such a port, and nothing has accounted for it. */
bool pack_side_is_left(const struct pack_side *side, const char *name);

/* Accounts for the ports of a template, and counts them. */
size_t pack_side_take_layers(struct pack_side *side, const char *pattern);

/* Accounts for every port with a number in its name. */
void pack_side_take_numbered(struct pack_side *side);

/* The unaccounted port, or for a template the template of such ports, that is nearest to `name`;
 * else NULL. It is then accounted for. */
const char *pack_side_take_nearest(struct pack_side *side, const char *name);

/* Gives a finding about the absent `name` its help, and accounts for the port that was meant. */
void pack_side_explain(struct pack_side *side, struct pack_diag *diag, const char *name);

struct pack_strings pack_side_rest(const struct pack_side *side);

#endif
