/* `model.io`: the ports of one decoder graph, which the metadata does not name. */
#ifndef PACK_LOWER_MODEL_IO_H
#define PACK_LOWER_MODEL_IO_H

#include "discover/layouts.h"
#include "format/metadata/metadata.h"
#include "program/claims.h"
#include "program/geometry.h"

/* Two lists that are paired by position, as paths from `model.io`. */
struct pack_io_lists {
    const char *inputs, *outputs;
    enum pack_state_kind kind;
};

/* Each pair of lists in turn, and then NULL. */
const struct pack_io_lists *pack_io_lists_at(size_t index);

/* NULL when the document has none. Accepts NULL. */
const struct pack_node *pack_model_io(const struct pack_metadata *metadata);

/* The ports that it names, without a graph or a place for one. */
struct pack_port_claims pack_model_io_claims(struct pack_arena *arena, const struct pack_node *io);

/* The names of the components that it could describe, where pack_bare_decoder() finds none. */
struct pack_strings pack_model_io_rivals(const struct pack_inventory *inventory,
                                         const struct pack_unit *unit);

/* The field that a port of this usual name belongs in, such as `token_input`; else NULL. */
const char *pack_model_io_usual_field(const char *port);

#endif
