/* The inputs or the outputs of a component, and which of them some claims have accounted for. A
 * port that is named but absent and one that is present but unnamed are usually one mistake. */
#ifndef PACK_CHECK_PORTS_SIDE_H
#define PACK_CHECK_PORTS_SIDE_H

#include "check/check.h"
#include "program/ports.h"

enum {
    PACK_SHOWN_PORTS = 4 /* in a message */
};

struct pack_side {
    struct pack_sink *sink;
    enum pack_direction direction;
    const struct pack_graph *graph;    /* or NULL */
    const struct pack_ports *declared; /* that names are held to in the graph's place, or NULL */

    /* What a call is expected to name: declared ports, and then the graph's. */
    const struct pack_strings *expected[2];
    struct pack_map taken;
    size_t unmatched; /* absent ports that stand for no known one */
};

/* `expected` keeps what is the same for every call of a component, since a pack may have many
 * calls of many ports. */
struct pack_side pack_side_of(struct pack_sink *sink, struct pack_map *expected,
                              const struct pack_port_claims *claims, enum pack_direction direction);

/* Accounts for a port. Accepts NULL. */
void pack_side_take(struct pack_side *side, const char *name);

/* Whether the graph has such a port, and nothing has accounted for it. Accepts NULL. */
bool pack_side_is_left(const struct pack_side *side, const char *name);

/* Accounts for the ports of a template, and counts them. */
size_t pack_side_take_layers(struct pack_side *side, const char *pattern);

/* Accounts for every port with a number in its name. */
void pack_side_take_numbered(struct pack_side *side);

/* The unaccounted port, or for a template the template of such ports, that is nearest to `name`;
 * else NULL. It is then accounted for. */
const char *pack_side_take_nearest(struct pack_side *side, const char *name);

/* The first `most` of the expected ports that are not accounted for. */
struct pack_strings pack_side_rest(const struct pack_side *side, size_t most);

/* A few of those, for a message. `most` must be more than are shown. */
const char *pack_side_quote(const struct pack_side *side, struct pack_strings rest, size_t most);

#endif
