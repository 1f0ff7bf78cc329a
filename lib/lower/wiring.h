/* One graph of a program under construction, and where each of its inputs comes from. A wiring
 * without a graph, an absent port and a NULL port name are all passed over. */
#ifndef PACK_LOWER_WIRING_H
#define PACK_LOWER_WIRING_H

#include "lower/load.h"
#include "program/builder.h"

struct pack_wiring {
    struct pack_program_builder *builder;
    struct pack_name name;          /* of its component */
    const struct pack_graph *graph; /* NULL when there is none, or it cannot be read */
    struct pack_map feeds;          /* by the name of the input */
    struct pack_pairs roles;
    bool converts; /* its loader casts what another graph gives to the type of the port */
    bool added;    /* to the program's components */
};

struct pack_wirings {
    struct pack_wiring *items;
    size_t count, capacity;
};

/* The values that the host makes a graph's tokens, masks and positions from. */
struct pack_sequence {
    const char *tokens, *past;
};

/* Reads the graph. One that cannot be read is an obstacle, and a component that is never called. */
struct pack_wiring pack_wiring_open(struct pack_program_builder *builder, struct pack_name name,
                                    struct pack_file *file);

/* The same under the name that `pack components` lists, placed at the file itself. */
struct pack_wiring pack_wiring_open_listed(struct pack_program_builder *builder,
                                           const struct pack_loaded_unit *loaded,
                                           struct pack_file *file);

const struct pack_graph_port *pack_wiring_input(const struct pack_wiring *wiring, const char *port);
bool pack_wiring_is_fed(const struct pack_wiring *wiring, const char *port);

/* Feeds an input from a host step, in the shape that the graph declares. */
void pack_wiring_feed(struct pack_wiring *wiring, const char *port, enum pack_builtin_kind step);

/* The same for one sequence in `rank` axes, whatever shape the graph declares. */
void pack_wiring_feed_rank(struct pack_wiring *wiring, const char *port,
                           enum pack_builtin_kind step, int rank);

/* Feeds zeros, with the sizes of `shape` on the axes that the graph leaves open. */
void pack_wiring_zeros(struct pack_wiring *wiring, const char *port, struct pack_type shape);

/* Feeds a table of image or audio features that has no rows. `width` may be PACK_UNKNOWN. */
void pack_wiring_no_features(struct pack_wiring *wiring, const char *port, int64_t width);

/* Feeds a value of the program. */
void pack_wiring_link(struct pack_wiring *wiring, const char *port, const char *value);

/* Feeds what a host step makes of a value of the program, in a declared type. */
void pack_wiring_derive(struct pack_wiring *wiring, const char *port, enum pack_builtin_kind step,
                        const char *value, struct pack_type type);

/* Feeds an output of a graph that pack_wiring_call_all() calls earlier. */
void pack_wiring_connect(struct pack_wiring *wiring, const char *port,
                         const struct pack_wiring *from, const char *output);

/* Makes each input that nothing feeds an input of the program, named `prefix` and the port. */
void pack_wiring_ask(struct pack_wiring *wiring, const char *prefix);

void pack_wiring_role(struct pack_wiring *wiring, const char *port, const char *role);

/* Makes the graph's inputs and calls it; the caller binds the outputs. `tag` tells this call from
 * the others of the program. The wiring must have a graph. */
struct pack_invoke *pack_wiring_call(struct pack_wiring *wiring, const char *tag,
                                     struct pack_sequence sequence);

/* The same for a graph that is called in one place: each output becomes pack_wiring_result(). */
void pack_wiring_call_all(struct pack_wiring *wiring, struct pack_sequence sequence);
const char *pack_wiring_result(const struct pack_wiring *wiring, const char *output);

/* Makes the graph a component, if no call has. */
void pack_wiring_add(struct pack_wiring *wiring);

/* An input that a node reads and nothing feeds becomes an obstacle of that status. */
void pack_wiring_require_fed(struct pack_wiring *wiring, enum pack_status status);

/* So does one whose length is fixed, unless the graph `takes_one` token and it is fixed at that. */
void pack_wiring_require_any_length(struct pack_wiring *wiring, bool takes_one);

#endif
