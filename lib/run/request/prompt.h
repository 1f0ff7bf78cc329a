/* The prompts of a request as token ids. */
#ifndef PACK_RUN_REQUEST_PROMPT_H
#define PACK_RUN_REQUEST_PROMPT_H

#include "run/prepare.h"
#include "run/run.h"

struct pack_prompts {
    struct pack_prompt {
        struct pack_tensor *ids; /* int64, of rank 1; of rank 2 with a guidance row */
        int64_t budget;          /* what a speech pack works out for it, else PACK_UNKNOWN */
    } * items;
    size_t count, capacity;
};

/* Gives NULL where the request can do without a tokenizer that is missing or broken. */
enum pack_status pack_prompts_tokenizer(const struct pack_runnable *runnable,
                                        const struct pack_request *request,
                                        const struct pack_run_observer *observer,
                                        struct pack_tokenizer **out_tokenizer,
                                        struct pack_faults *out_refusals,
                                        struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_prompts_encode(struct pack_arena *arena, const struct pack_runnable *runnable,
                                     const struct pack_request *request,
                                     struct pack_tokenizer *tokenizer,
                                     struct pack_prompts *out_prompts,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
