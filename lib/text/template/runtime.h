/* Running a template. The first problem is kept and ends the allowance of work, so every loop
 * stops at its next pack_render_spend(), and the values made until then are merely not used. */
#ifndef PACK_TEXT_TEMPLATE_RUNTIME_H
#define PACK_TEXT_TEMPLATE_RUNTIME_H

#include "text/template/syntax.h"

#define PACK_UNDEFINED ((struct pack_value){.kind = PACK_VALUE_UNDEFINED, .text = {"", 0}})
#define PACK_NONE ((struct pack_value){.kind = PACK_VALUE_NONE})

/* The work of one step, in the unit of PACK_MAX_TEMPLATE_WORK. */
#define PACK_STEP_WORK sizeof(struct pack_value)

struct pack_template_scope {
    struct pack_template_scope *outer;
    struct pack_value variables; /* a map */
};

struct pack_template_loop {
    const struct pack_values *items;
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
    struct pack_values positional;
    struct pack_value named; /* a map */
};

enum { PACK_MOST_PARAMETERS = 4 };

struct pack_builtin_call {
    struct pack_renderer *renderer;
    const char *name;
    struct pack_value self;                         /* what is filtered, tested or called upon */
    struct pack_value values[PACK_MOST_PARAMETERS]; /* by parameter; undefined when not given */
    struct pack_arguments arguments;                /* as they were passed */
};

/* A filter, test, method or function. Tables of them end with a zeroed row. */
struct pack_template_builtin {
    const char *names; /* separated by spaces */
    struct pack_value (*run)(struct pack_builtin_call *call);
    const char *parameters[PACK_MOST_PARAMETERS]; /* or just "*", for any */
};

extern const struct pack_template_builtin pack_string_filters[], pack_list_filters[],
    pack_value_filters[], pack_template_tests[], pack_string_methods[], pack_map_methods[],
    pack_template_functions[];

/* A macro with its scope, or a built-in with its receiver. */
struct pack_callable {
    const char *name;
    const struct pack_syntax *macro;
    struct pack_template_scope *scope;
    const struct pack_template_builtin *builtin;
    struct pack_value self;
};

/* renderer.c. The functions that fail return an undefined value. */
struct pack_value pack_render_fail(struct pack_renderer *renderer, const char *format, ...)
    PACK_PRINTF(2, 3);
struct pack_value pack_render_refuse(struct pack_renderer *renderer, const char *format, ...)
    PACK_PRINTF(2, 3); /* the format names what "is not implemented" */
struct pack_value pack_render_mismatch(struct pack_renderer *renderer, const char *operation,
                                       struct pack_value value);
bool pack_render_spend(struct pack_renderer *renderer, size_t work);

/* If true, the caller takes the level off `depth` again. */
bool pack_render_descend(struct pack_renderer *renderer);
void pack_render_write(struct pack_renderer *renderer, struct pack_buffer *out,
                       struct pack_slice text);
struct pack_value pack_render_collection(struct pack_renderer *renderer, enum pack_value_kind kind);
bool pack_render_append(struct pack_renderer *renderer, struct pack_value collection,
                        struct pack_value item);

/* value.c */
struct pack_value pack_value_int(int64_t integer);
struct pack_value pack_value_real(double real);
bool pack_value_is_integer(struct pack_value value); /* a bool is one */
bool pack_value_is_number(struct pack_value value);
bool pack_value_is_array(struct pack_value value);  /* a list or a tuple */
bool pack_value_is_absent(struct pack_value value); /* undefined or none */
bool pack_value_is_true(struct pack_value value);
double pack_value_as_real(struct pack_value value);
const char *pack_value_kind_name(struct pack_value value);
bool pack_value_equal(struct pack_renderer *renderer, struct pack_value left,
                      struct pack_value right);
int pack_value_order(struct pack_renderer *renderer, struct pack_value left,
                     struct pack_value right);

/* What a loop over the value would see. Never NULL. */
const struct pack_values *pack_value_items(struct pack_renderer *renderer, struct pack_value value);

/* Of maps and namespaces. The first is NULL when the key is absent. */
struct pack_value *pack_value_find(struct pack_renderer *renderer, struct pack_value map,
                                   struct pack_value key);
void pack_value_put(struct pack_renderer *renderer, struct pack_value map, struct pack_value key,
                    struct pack_value value);

/* A map's (key, value) tuples, as a collection of `kind`. */
struct pack_value pack_value_pairs(struct pack_renderer *renderer, struct pack_value map,
                                   enum pack_value_kind kind);

/* The items in the order of `keys`, which is parallel to them. Equal ones keep their order. */
struct pack_value pack_value_sort(struct pack_renderer *renderer, const struct pack_values *items,
                                  const struct pack_values *keys, bool reverse);

/* print.c and json.c */
void pack_value_print(struct pack_renderer *renderer, struct pack_buffer *out,
                      struct pack_value value);
struct pack_slice pack_value_text(struct pack_renderer *renderer, struct pack_value value);
struct pack_value pack_value_escape(struct pack_renderer *renderer, struct pack_value value);
struct pack_value pack_filter_tojson(struct pack_builtin_call *call);

/* operators.c */
struct pack_value pack_value_operate(struct pack_renderer *renderer, const char *symbol,
                                     struct pack_value left, struct pack_value right);
bool pack_value_compare(struct pack_renderer *renderer, const char *symbol, struct pack_value left,
                        struct pack_value right);

/* access.c */
struct pack_value pack_value_attribute(struct pack_renderer *renderer, struct pack_value object,
                                       const char *name);
struct pack_value pack_value_subscript(struct pack_renderer *renderer, struct pack_value object,
                                       struct pack_value key);
struct pack_value pack_value_slice(struct pack_renderer *renderer, struct pack_value object,
                                   const struct pack_value bounds[3]);

/* call.c. The first gives an undefined value when the table has no such name. */
struct pack_value pack_builtin_bind(struct pack_renderer *renderer,
                                    const struct pack_template_builtin *table, const char *name,
                                    struct pack_value self);
struct pack_value pack_value_call(struct pack_renderer *renderer, struct pack_value callee,
                                  struct pack_arguments arguments);
struct pack_value pack_value_filter(struct pack_renderer *renderer, const char *name,
                                    struct pack_value subject, struct pack_arguments arguments);
struct pack_value pack_value_test(struct pack_renderer *renderer, const char *name,
                                  struct pack_value subject, struct pack_arguments arguments);

/* An argument, by its parameter's position. The fallback stands for an absent one; without one, or
 * for another kind, the call fails. */
int64_t pack_argument_int(struct pack_builtin_call *call, size_t index, int64_t fallback);
struct pack_slice pack_argument_text(struct pack_builtin_call *call, size_t index,
                                     const char *fallback);

/* format.c: `%` and `.format()`, with plain fields only. */
struct pack_value pack_value_interpolate(struct pack_renderer *renderer, struct pack_slice format,
                                         const struct pack_values *values);
struct pack_value pack_method_format(struct pack_builtin_call *call);

/* evaluate.c and execute.c */
struct pack_value pack_template_evaluate(struct pack_renderer *renderer,
                                         const struct pack_syntax *node);
struct pack_value pack_template_capture(struct pack_renderer *renderer,
                                        const struct pack_syntax *body);
void pack_template_enter(struct pack_renderer *renderer, struct pack_template_scope *outer);
void pack_template_define(struct pack_renderer *renderer, const char *name,
                          struct pack_value value);

#endif
