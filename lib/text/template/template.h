/* The part of Jinja that chat templates use, set up as Transformers sets it up: `trim_blocks`,
 * `lstrip_blocks`, loop controls, no escaping, and values that cannot be changed in place. */
#ifndef PACK_TEXT_TEMPLATE_TEMPLATE_H
#define PACK_TEXT_TEMPLATE_TEMPLATE_H

#include <time.h>

#include "diag/problem.h"
#include "doc/node.h"
#include "text/unicode.h"

struct pack_template;

enum pack_value_kind {
    PACK_VALUE_UNDEFINED,
    PACK_VALUE_NONE,
    PACK_VALUE_BOOL,
    PACK_VALUE_INT,
    PACK_VALUE_REAL,
    PACK_VALUE_STRING,
    PACK_VALUE_LIST,
    PACK_VALUE_TUPLE,
    PACK_VALUE_GENERATOR, /* a list that is true even when empty, and has no length */
    PACK_VALUE_MAP,
    PACK_VALUE_NAMESPACE,
    PACK_VALUE_LOOP,
    PACK_VALUE_CALLABLE,
};

struct pack_value {
    enum pack_value_kind kind;
    bool markup; /* a string marked `safe`, which escapes whatever is added to it */
    union {
        int64_t integer; /* also of a bool */
        double real;
        struct pack_slice text;    /* valid UTF-8; of an undefined value, the name looked up */
        struct pack_values *items; /* of a map or namespace, keys and values in turn */
        const struct pack_template_loop *loop;
        const struct pack_callable *callable;
    };
};

struct pack_values {
    struct pack_value *items;
    size_t count, capacity;
};

struct pack_value pack_value_bool(bool value);
struct pack_value pack_value_string(struct pack_slice text); /* not copied */
struct pack_value pack_value_collection(struct pack_arena *arena, enum pack_value_kind kind);
struct pack_value pack_value_from_node(struct pack_arena *arena, const struct pack_node *node);

/* Adds a key that the map does not have yet. */
void pack_value_add(struct pack_arena *arena, struct pack_value map, const char *key,
                    struct pack_value value);

/* NULL on a problem. Problems have `file` as their file, and count lines within the source. */
const struct pack_template *pack_template_parse(struct pack_arena *arena, const char *file,
                                                struct pack_slice source,
                                                struct pack_problem *problem);

/* `variables` is a map. `now` is what strftime_now() formats. */
bool pack_template_render(struct pack_arena *arena, const struct pack_template *template,
                          struct pack_value variables, const struct tm *now,
                          struct pack_slice *out_text, struct pack_problem *problem) PACK_MUST_USE;

#endif
