/* The interpreter. It takes a program without errors, and checks what only a run can show. */
#ifndef PACK_RUN_INTERPRETER_MACHINE_H
#define PACK_RUN_INTERPRETER_MACHINE_H

#include "run/contract.h"
#include "run/lora/selection.h"
#include "run/plan.h"

/* What has been emitted to a dense output, or to one row of a ragged one. */
struct pack_pieces {
    struct pack_tensors chunks; /* to be joined along `axis` */
    int axis;
};

struct pack_emitted {
    PACK_VEC(struct pack_pieces) rows; /* at most one if the output is dense */
};

/* One complete run of the program. */
struct pack_machine {
    struct pack_arena *arena;
    struct pack_error *error;
    const struct pack_program *program;
    const struct pack_plan *plan;
    const struct pack_interrupt *interrupt;
    const struct pack_run_observer *observer;
    bool splits_prompt;         /* see program/prefill.h */
    struct pack_tensor **slots; /* parallel to the program's values */
    struct pack_symbols symbols;
    struct pack_selection selection;
    struct pack_emitted *emitted; /* parallel to the program's outputs */

    /* The input whose count may be lowered to what the context has room for, or NULL. */
    const struct pack_value *budget;
    int64_t capped; /* what it was lowered to, or PACK_UNKNOWN */

    /* Told of each piece that is appended or logged; may be NULL. */
    void (*on_emit)(void *context, const struct pack_output *output, size_t row,
                    const struct pack_tensor *piece);
    /* Told of the logits of each call of the decoder; may be NULL. */
    enum pack_status (*on_logits)(void *context, const struct pack_tensor *logits);
    void *context;

    double backend_seconds;
    const struct pack_step *failed_step;
};

/* With nothing bound. `floating` is from pack_symbols_floating(). */
struct pack_machine *pack_machine_create(struct pack_arena *arena,
                                         const struct pack_program *program,
                                         const struct pack_map *floating, struct pack_error *error);

/* Runs the steps, checks the outputs, and lets go of every other value but the inputs. A failure
 * names the step and its place. */
enum pack_status pack_machine_run(struct pack_machine *machine) PACK_MUST_USE;

/* After a run: the tensor of a dense output, if any, or each row of a ragged one. */
struct pack_tensors pack_machine_output(struct pack_machine *machine,
                                        const struct pack_output *output);

/* Takes the reference, which may be NULL. */
void pack_machine_bind(struct pack_machine *machine, const struct pack_value *value,
                       struct pack_tensor *tensor);

/* NULL when the value is absent or unbound. */
struct pack_tensor *pack_machine_peek(const struct pack_machine *machine,
                                      const struct pack_value *value);

/* The rest is shared by the files of this folder. Tensors that are read are borrowed. */
enum pack_control {
    PACK_CONTROL_PREDICATE,
    PACK_CONTROL_COUNTS,
    PACK_CONTROL_SINGLE_COUNT,
};

enum pack_status pack_machine_read(struct pack_machine *machine, const struct pack_ref *ref,
                                   struct pack_tensor **out_tensor) PACK_MUST_USE;
enum pack_status pack_machine_control(struct pack_machine *machine, const struct pack_ref *ref,
                                      enum pack_control kind,
                                      struct pack_tensor **out_tensor) PACK_MUST_USE;

/* A control with a single element applies it to every row. */
int64_t pack_control_at(const struct pack_tensor *control, size_t row);

const char *pack_machine_describe(const struct pack_machine *machine,
                                  const struct pack_tensor *tensor);

enum pack_status pack_machine_steps(struct pack_machine *machine,
                                    const struct pack_steps *steps) PACK_MUST_USE;
enum pack_status pack_machine_invoke(struct pack_machine *machine,
                                     const struct pack_step *step) PACK_MUST_USE;
enum pack_status pack_machine_loop(struct pack_machine *machine,
                                   const struct pack_loop *loop) PACK_MUST_USE;
enum pack_status pack_machine_prefill(struct pack_machine *machine,
                                      const struct pack_loop *loop) PACK_MUST_USE;
enum pack_status pack_machine_commit(struct pack_machine *machine, const struct pack_carry *carry,
                                     const struct pack_tensor *live) PACK_MUST_USE;
enum pack_status pack_machine_emit(struct pack_machine *machine,
                                   const struct pack_emit *emit) PACK_MUST_USE;
enum pack_status pack_machine_finish_outputs(struct pack_machine *machine) PACK_MUST_USE;
enum pack_status pack_machine_check_scatter(struct pack_machine *machine,
                                            const struct pack_scatter *scatter,
                                            const struct pack_invoke *invoke,
                                            struct pack_tensor *const *inputs) PACK_MUST_USE;

#endif
