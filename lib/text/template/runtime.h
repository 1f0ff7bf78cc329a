/* Running a template. The first problem is kept and ends the allowance of work, so every loop
 * stops at its next pack_render_spend(), and the values made until then are merely not used. */
#ifndef PACK_TEXT_TEMPLATE_RUNTIME_H
#define PACK_TEXT_TEMPLATE_RUNTIME_H

#include "text/template/syntax.h"

#define PACK_UNDEFINED ((struct pack_object){.kind = PACK_OBJECT_UNDEFINED, .text = {"", 0}})
#define PACK_NONE ((struct pack_object){.kind = PACK_OBJECT_NONE})

/* The work of one step, in the unit of PACK_MAX_TEMPLATE_WORK. */
#define PACK_STEP_WORK sizeof(struct pack_object)

struct pack_template_scope {
    struct pack_template_scope *outer;
    struct pack_object variables; /* a map */
};

struct pack_template_loop {
    const struct pack_objects *items;
    size_t index;
};

struct pack_renderer {
    struct pack_arena *arena;
    const struct pack_template *template;
    const struct tm *now;
    struct pack_problem *problem;
    struct pack_template_scope *scope;
    uint32_t offset; /* of what is being evaluated */
    size_t work_left, depth;
};

struct pack_arguments {
    struct pack_objects positional;
    struct pack_object named; /* a map */
};

enum {
    PACK_MOST_PARAMETERS = 4
};

struct pack_builtin_call {
    struct pack_renderer *renderer;
    const char *name;
    struct pack_object self;                         /* what is filtered, tested or called upon */
    struct pack_object values[PACK_MOST_PARAMETERS]; /* by parameter; undefined when not given */
    struct pack_arguments arguments;                 /* as they were passed */
};

/* A filter, test, method or function. Tables of them end with a zeroed row. */
struct pack_template_builtin {
    const char *names; /* separated by spaces */
    struct pack_object (*run)(struct pack_builtin_call *call);
    const char *parameters[PACK_MOST_PARAMETERS]; /* or just "*", for any */
};

extern const struct pack_template_builtin pack_string_filters[], pack_list_filters[],
    pack_object_filters[], pack_template_tests[], pack_string_methods[], pack_map_methods[],
    pack_template_functions[];

/* A macro with its scope, or a built-in with its receiver. */
struct pack_callable {
    const char *name;
    const struct pack_syntax *macro;
    struct pack_template_scope *scope;
    const struct pack_template_builtin *builtin;
    struct pack_object self;
};

/* renderer.c. The functions that fail return an undefined value. */
struct pack_object pack_render_stop(struct pack_renderer *renderer, enum pack_problem_kind kind,
                                    const char *format, ...) PACK_PRINTF(3, 4);
#define pack_render_fail(renderer, ...)                                                            \
    pack_render_stop(renderer, PACK_PROBLEM_MALFORMED, __VA_ARGS__)
/* The format names what "is not implemented". */
#define pack_render_refuse(renderer, ...)                                                          \
    pack_render_stop(renderer, PACK_PROBLEM_UNSUPPORTED, __VA_ARGS__)

struct pack_object pack_render_mismatch(struct pack_renderer *renderer, const char *operation,
                                        struct pack_object value);
bool pack_render_spend(struct pack_renderer *renderer, size_t work);

/* If true, the caller takes the level off `depth` again. */
bool pack_render_descend(struct pack_renderer *renderer);
void pack_render_write(struct pack_renderer *renderer, struct pack_buffer *out,
                       struct pack_slice text);
struct pack_object pack_render_collection(struct pack_renderer *renderer,
                                          enum pack_object_kind kind);
bool pack_render_append(struct pack_renderer *renderer, struct pack_object collection,
                        struct pack_object item);
void pack_render_extend(struct pack_renderer *renderer, struct pack_object collection,
                        const struct pack_objects *more);

/* dialect.c. Each of the last three fails, and returns false, if the dialect lacks what is used.
 * `prefix` is how the features of that kind start, and `what` is the kind in words. */
bool pack_render_has(const struct pack_renderer *renderer, const char *feature);
bool pack_render_require(struct pack_renderer *renderer, const char *form);
bool pack_render_require_name(struct pack_renderer *renderer, const char *prefix, const char *what,
                              const char *name);
bool pack_render_require_call(struct pack_renderer *renderer, const char *prefix, const char *what,
                              const char *name, const struct pack_arguments *arguments);

/* object.c */
struct pack_object pack_object_int(int64_t integer);
struct pack_object pack_object_real(double real);
bool pack_object_is_integer(struct pack_object value); /* a bool is one */
bool pack_object_is_number(struct pack_object value);
bool pack_object_is_array(struct pack_object value);  /* a list or a tuple */
bool pack_object_is_absent(struct pack_object value); /* undefined or none */
bool pack_object_is_true(struct pack_object value);
double pack_object_as_real(struct pack_object value);
const char *pack_object_kind_name(struct pack_object value);
bool pack_object_equal(struct pack_renderer *renderer, struct pack_object left,
                       struct pack_object right);
int pack_object_order(struct pack_renderer *renderer, struct pack_object left,
                      struct pack_object right);

/* What a loop over the value would see. Never NULL. */
const struct pack_objects *pack_object_items(struct pack_renderer *renderer,
                                             struct pack_object value);

/* Of maps and namespaces. The first is NULL when the key is absent. */
struct pack_object *pack_object_find(struct pack_renderer *renderer, struct pack_object map,
                                     struct pack_object key);
void pack_object_put(struct pack_renderer *renderer, struct pack_object map, struct pack_object key,
                     struct pack_object value);
void pack_object_put_named(struct pack_renderer *renderer, struct pack_object map, const char *name,
                           struct pack_object value);

/* `more` is a map, or a collection of pairs. */
void pack_object_update(struct pack_renderer *renderer, struct pack_object map,
                        struct pack_object more);

/* A map's (key, value) tuples, as a collection of `kind`. */
struct pack_object pack_object_pairs(struct pack_renderer *renderer, struct pack_object map,
                                     enum pack_object_kind kind);

/* The items in the order of `keys`, which is parallel to them. Equal ones keep their order. */
struct pack_object pack_object_sort(struct pack_renderer *renderer,
                                    const struct pack_objects *items,
                                    const struct pack_objects *keys, bool reverse);

/* print.c and json.c */
void pack_object_print(struct pack_renderer *renderer, struct pack_buffer *out,
                       struct pack_object value);
struct pack_slice pack_object_text(struct pack_renderer *renderer, struct pack_object value);
struct pack_object pack_object_escape(struct pack_renderer *renderer, struct pack_object value);
struct pack_object pack_filter_tojson(struct pack_builtin_call *call);

/* operators.c */
struct pack_object pack_object_operate(struct pack_renderer *renderer, const char *symbol,
                                       struct pack_object left, struct pack_object right);
bool pack_object_compare(struct pack_renderer *renderer, const char *symbol,
                         struct pack_object left, struct pack_object right);

/* access.c */
struct pack_object pack_object_attribute(struct pack_renderer *renderer, struct pack_object object,
                                         const char *name);
struct pack_object pack_object_subscript(struct pack_renderer *renderer, struct pack_object object,
                                         struct pack_object key);
struct pack_object pack_object_slice(struct pack_renderer *renderer, struct pack_object object,
                                     const struct pack_object bounds[3]);

/* call.c. The first gives an undefined value when the table has no such name. */
struct pack_object pack_builtin_bind(struct pack_renderer *renderer,
                                     const struct pack_template_builtin *table, const char *name,
                                     struct pack_object self);
struct pack_object pack_object_call(struct pack_renderer *renderer, struct pack_object callee,
                                    struct pack_arguments arguments);
struct pack_object pack_object_filter(struct pack_renderer *renderer, const char *name,
                                      struct pack_object subject, struct pack_arguments arguments);
struct pack_object pack_object_test(struct pack_renderer *renderer, const char *name,
                                    struct pack_object subject, struct pack_arguments arguments);

/* An argument, by its parameter's position. The fallback stands for an absent one; without one, or
 * for another kind, the call fails. */
int64_t pack_argument_int(struct pack_builtin_call *call, size_t index, int64_t fallback);
struct pack_slice pack_argument_text(struct pack_builtin_call *call, size_t index,
                                     const char *fallback);

/* format.c: `%` and `.format()`, with plain fields only. */
struct pack_object pack_object_interpolate(struct pack_renderer *renderer, struct pack_slice format,
                                           const struct pack_objects *values);
struct pack_object pack_method_format(struct pack_builtin_call *call);

/* evaluate.c and execute.c */
struct pack_object pack_template_evaluate(struct pack_renderer *renderer,
                                          const struct pack_syntax *node);
struct pack_object pack_template_capture(struct pack_renderer *renderer,
                                         const struct pack_syntax *body);
void pack_template_enter(struct pack_renderer *renderer, struct pack_template_scope *outer);
void pack_template_define(struct pack_renderer *renderer, const char *name,
                          struct pack_object value);

#endif
