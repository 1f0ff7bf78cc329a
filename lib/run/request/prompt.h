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

/* What turns text into ids. The last two may be NULL for a request without text. */
struct pack_prompter {
    struct pack_arena *arena;
    const struct pack_program *program; /* may be NULL for pack_prompt_of_text() */
    const struct pack_request *request;
    struct pack_tokenizer *tokenizer;
    struct pack_file *directory; /* of the chat template */
};

/* The component that builds a speech pack's prompt, in place of a chat template; or NULL. */
const struct pack_stage *pack_speech_assembler(const struct pack_program *program);

/* Gives NULL where the request can do without a tokenizer that is missing or broken. */
enum pack_status pack_prompts_tokenizer(const struct pack_runnable *runnable,
                                        const struct pack_request *request,
                                        const struct pack_run_observer *observer,
                                        struct pack_tokenizer **out_tokenizer,
                                        struct pack_faults *out_refusals,
                                        struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_prompt_of_text(const struct pack_prompter *prompter, struct pack_slice text,
                                     struct pack_prompt *out_prompt,
                                     struct pack_error *error) PACK_MUST_USE;

/* One for each text and each list of ids of the request. */
enum pack_status pack_prompts_encode(const struct pack_prompter *prompter,
                                     struct pack_prompts *out_prompts,
                                     struct pack_error *error) PACK_MUST_USE;

/* Refuses a prompt that the model cannot read. Either bound may be PACK_UNKNOWN. */
enum pack_status pack_prompt_check(const struct pack_tensor *prompt, int64_t context,
                                   int64_t vocabulary, struct pack_error *error) PACK_MUST_USE;

#endif
