/* Binding the inputs of one run: the caller's tensors, then options, defaults and fallbacks. */
#ifndef PACK_RUN_REQUEST_INPUTS_H
#define PACK_RUN_REQUEST_INPUTS_H

#include "run/interpreter/machine.h"
#include "run/request/roles.h"
#include "run/request/rows.h"

struct pack_binder {
    const struct pack_program *program;
    const struct pack_supplied *supplied;
    const struct pack_roles *roles;
    PACK_VEC(const struct pack_input *) order;
    uint64_t filled_bytes; /* over all rows so far */
};

struct pack_binder pack_binder_create(struct pack_arena *arena, const struct pack_program *program,
                                      const struct pack_supplied *supplied,
                                      const struct pack_roles *roles);

/* Refuses an option that the run could not honour. One that it can do without gives a note. */
enum pack_status pack_binder_check_options(struct pack_arena *arena,
                                           const struct pack_binder *binder,
                                           const struct pack_run_observer *observer,
                                           struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_binder_bind(struct pack_binder *binder, struct pack_machine *machine,
                                  size_t row) PACK_MUST_USE;

/* What the first input with that role is bound to, or NULL. */
struct pack_tensor *pack_binder_tensor(const struct pack_binder *binder,
                                       const struct pack_machine *machine, enum pack_role role);

#endif
