/* Following the tokens of a run: streaming their text, timing them, and keeping them. */
#ifndef PACK_RUN_GENERATION_H
#define PACK_RUN_GENERATION_H

#include "run/request/inputs.h"

struct pack_follower {
    struct pack_arena *arena;
    const struct pack_run_observer *observer;
    struct pack_tokenizer *tokenizer; /* or NULL */
    const struct pack_binder *binder;
    struct pack_result *result;
};

/* Runs a machine whose inputs are bound, and adds its generations and times to the result. */
enum pack_status pack_follow(const struct pack_follower *follower,
                             struct pack_machine *machine) PACK_MUST_USE;

#endif
