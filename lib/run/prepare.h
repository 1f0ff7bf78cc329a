/* From a validated pack to the one program that is to run, if nothing that it uses is broken. */
#ifndef PACK_RUN_PREPARE_H
#define PACK_RUN_PREPARE_H

#include "check/validate.h"
#include "run/faults.h"

struct pack_runnable {
    const struct pack_unit *unit;
    const struct pack_program *program;
    struct pack_strings idle_parts; /* components of the unit that the program does not have */
    /* These count only if the request turns out to need what they concern. */
    struct pack_faults tokenizer_faults, template_faults, adapter_faults;
};

/* What a request asks for. Zeroed, it is the pack's one model on text or tensors. */
struct pack_task {
    const char *component;         /* picks among variants, or NULL */
    const struct pack_part *graph; /* to be called by itself, or NULL */
    bool has_image;
};

enum pack_status pack_run_prepare(struct pack_arena *arena,
                                  const struct pack_validation *validation, struct pack_task task,
                                  struct pack_runnable *out_runnable,
                                  struct pack_faults *out_refusals,
                                  struct pack_error *error) PACK_MUST_USE;

#endif
