/* What the names of ports say by convention: their layer, and whether they hold state. */
#ifndef PACK_FORMAT_ONNX_PORT_NAMES_H
#define PACK_FORMAT_ONNX_PORT_NAMES_H

#include "format/onnx/graph.h"

/* Whether a name holds a digit, as those that repeat for each layer do. */
bool pack_name_is_numbered(const char *name);

/* What follows the last dot, or the whole name. Accepts NULL. */
const char *pack_name_last_part(const char *name);

/* What a name such as `past_key_values.3.key` or `v_cache_3` says of its cache. */
struct pack_port_hint {
    const char *role; /* "key", "value" or NULL */
    int64_t layer;    /* PACK_UNKNOWN unless the name holds exactly one number */
};

/* Accepts NULL. */
struct pack_port_hint pack_port_hint(const char *name);

/* A template has exactly one `%d`, for the layer, and no other `%`. It is never used as a format
 * string. */
bool pack_template_is_valid(const char *pattern);

/* `pattern` must be valid. */
char *pack_template_expand(struct pack_arena *arena, const char *pattern, int64_t layer);

/* The layer whose port is `name`, or -1. Takes any `pattern`, and NULL. */
int64_t pack_template_match(const char *pattern, const char *name);

/* The state that an input takes back, where exporters have named it as Transformers does. */
enum pack_past_kind {
    PACK_PAST_NONE,
    PACK_PAST_SELF,  /* keys or values of self-attention */
    PACK_PAST_CROSS, /* those of attention to an encoder */
    PACK_PAST_OTHER,
};

enum pack_past_kind pack_past_kind(const char *input);

/* The output that gives the state of such an input. */
const char *pack_present_name(struct pack_arena *arena, const char *input);

/* Whether the graph has such an input, and whether it has such an output. */
bool pack_graph_takes_past(const struct pack_graph *graph, enum pack_past_kind kind);
bool pack_graph_gives_present(const struct pack_graph *graph);

/* Whether it attends to the result of an encoder. */
bool pack_graph_follows_encoder(const struct pack_graph *graph);

#endif
