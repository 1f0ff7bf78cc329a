/* The part of Jinja that chat templates use, set up as Transformers sets it up: `trim_blocks`,
 * `lstrip_blocks`, loop controls, no escaping, and values that cannot be changed in place. */
#ifndef PACK_TEXT_TEMPLATE_TEMPLATE_H
#define PACK_TEXT_TEMPLATE_TEMPLATE_H

#include <time.h>

#include "diag/problem.h"
#include "doc/node.h"
#include "text/unicode.h"

struct pack_template;

enum pack_object_kind {
    PACK_OBJECT_UNDEFINED,
    PACK_OBJECT_NONE,
    PACK_OBJECT_BOOL,
    PACK_OBJECT_INT,
    PACK_OBJECT_REAL,
    PACK_OBJECT_STRING,
    PACK_OBJECT_LIST,
    PACK_OBJECT_TUPLE,
    PACK_OBJECT_GENERATOR, /* a list that is true even when empty, and has no length */
    PACK_OBJECT_MAP,
    PACK_OBJECT_NAMESPACE,
    PACK_OBJECT_LOOP,
    PACK_OBJECT_CALLABLE,
};

struct pack_object {
    enum pack_object_kind kind;
    bool markup; /* a string marked `safe`, which escapes whatever is added to it */
    union {
        int64_t integer; /* also of a bool */
        double real;
        struct pack_slice text;     /* valid UTF-8; of an undefined value, the name looked up */
        struct pack_objects *items; /* of a map or namespace, keys and values in turn */
        const struct pack_template_loop *loop;
        const struct pack_callable *callable;
    };
};

struct pack_objects {
    struct pack_object *items;
    size_t count, capacity;
};

struct pack_object pack_object_bool(bool value);
struct pack_object pack_object_string(struct pack_slice text); /* not copied */
struct pack_object pack_object_collection(struct pack_arena *arena, enum pack_object_kind kind);

/* Adds a key that the map does not have yet. */
void pack_object_add(struct pack_arena *arena, struct pack_object map, const char *key,
                     struct pack_object value);

/* Another renderer's Jinja. What is not among its features is refused, or done as that renderer
 * does it. runtime/genai_text.h has the names of the features. */
struct pack_template_dialect {
    const char *name; /* for messages */
    const struct pack_map *features;
};

/* NULL stands for Transformers, which has every feature. */
bool pack_dialect_has(const struct pack_template_dialect *dialect, const char *feature);

/* NULL on a problem. Problems have `file` as their file, and count lines within the source. */
const struct pack_template *pack_template_parse(struct pack_arena *arena, const char *file,
                                                struct pack_slice source,
                                                const struct pack_template_dialect *dialect,
                                                struct pack_problem *problem);

/* `variables` is a map. `now` is what strftime_now() formats. */
bool pack_template_render(struct pack_arena *arena, const struct pack_template *template,
                          struct pack_object variables, const struct tm *now,
                          struct pack_slice *out_text, struct pack_problem *problem) PACK_MUST_USE;

#endif
