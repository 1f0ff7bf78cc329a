/* Puts a program together step by step: any graphs, host steps, loops and branches. Values and
 * components are known by name until pack_build_finish(). A pointer that a function returns is
 * valid until the next item of its kind is added to the same list. */
#ifndef PACK_PROGRAM_BUILDER_H
#define PACK_PROGRAM_BUILDER_H

#include "program/program.h"

struct pack_program_builder {
    struct pack_arena *arena;
    struct pack_program *program;
    struct pack_geometry *geometry; /* the program's */
    struct pack_span span;          /* of whatever has no place of its own */
    struct pack_steps *steps;       /* where the next step goes; the caller moves it */
};

/* Names of values, in the order of a host step's ports. */
#define PACK_VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})

struct pack_program_builder *pack_build_begin(enum pack_program_kind kind,
                                              struct pack_file *directory, struct pack_span span);

/* Resolves the names. */
struct pack_program *pack_build_finish(struct pack_program_builder *builder);

/* Says why the program cannot be run. The first reason stays, and the building goes on. */
void pack_build_obstacle(struct pack_program_builder *builder, enum pack_status status,
                         const char *format, ...) PACK_PRINTF(3, 4);

/* Lowers the context length to `length`, if that is positive. */
void pack_build_limit(struct pack_program_builder *builder, int64_t length);

/* A required input. One with a runtime `role` holds its requests on an axis named `batch`; one
 * without is a tensor that the caller gives by name. */
struct pack_input *pack_build_input(struct pack_program_builder *builder, const char *name,
                                    const char *role, struct pack_type type);

/* An output, and the step that emits `value` to it. Axis 0 holds the requests if `has_rows`. */
struct pack_emit *pack_build_output(struct pack_program_builder *builder, const char *name,
                                    const char *value, struct pack_type type, bool has_rows);

/* A component that is a graph. `graph` is NULL if `file` cannot be read. */
struct pack_stage *pack_build_graph(struct pack_program_builder *builder, struct pack_name name,
                                    const struct pack_file *file, const struct pack_graph *graph);

struct pack_invoke *pack_build_invoke(struct pack_program_builder *builder,
                                      struct pack_name component);
void pack_build_bind(struct pack_program_builder *builder, struct pack_bindings *bindings,
                     const char *port, const char *value);

/* A host step, as a component of its own. `name` must be unique among the host steps. */
struct pack_stage *pack_build_host(struct pack_program_builder *builder,
                                   enum pack_builtin_kind kind, const char *name,
                                   const char *const *inputs, const char *const *outputs);

/* A host step that makes the one value `name`, of a declared type. */
struct pack_stage *pack_build_value(struct pack_program_builder *builder,
                                    enum pack_builtin_kind kind, const char *name,
                                    const char *const *inputs, struct pack_type type);

/* A loop of at most `trips` trips, which goes on while `condition` holds and defines `counter`. */
struct pack_loop *pack_build_loop(struct pack_program_builder *builder, const char *counter,
                                  const char *trips, const char *condition);

/* A cell without a stated type, which is `initial` on the first trip and `next` on later ones. */
struct pack_cell *pack_build_carry(struct pack_program_builder *builder, struct pack_loop *loop,
                                   const char *name, const char *initial, const char *next);

/* Has the component write a state's output onto its input, which is fed from `cell`. */
void pack_build_share(struct pack_program_builder *builder, struct pack_cell *cell,
                      struct pack_name component, const struct pack_state *state);

/* A branch on a bool. Its two arms start empty, the one for false first. */
struct pack_branch *pack_build_branch(struct pack_program_builder *builder, const char *predicate);
struct pack_steps *pack_build_arm(struct pack_branch *branch, bool arm);

/* Defines `name` after the branch, as the value of the arm that was taken. */
void pack_build_join(struct pack_program_builder *builder, struct pack_branch *branch,
                     const char *name, const char *if_false, const char *if_true);

#endif
