/* Running a pack: a request in; streamed text, generations and output tensors out. */
#ifndef PACK_RUN_RUN_H
#define PACK_RUN_RUN_H

#include "check/validate.h"
#include "run/backend.h"
#include "run/faults.h"
#include "text/tokenizer.h"

struct pack_adapter_choices {
    struct pack_adapter_choice {
        const char *name;
        double scale;
    } * items;
    size_t count, capacity;
};

/* Start from PACK_REQUEST_INIT. An absent integer is PACK_UNKNOWN, an absent real NAN. */
struct pack_request {
    PACK_VEC(struct pack_slice) prompts; /* each is a row, and so is each list of ids */
    PACK_VEC(struct pack_ids) token_rows;
    bool raw;                                  /* skip the chat template */
    const char *instructions;                  /* for a speech pack, or NULL */
    PACK_VEC(struct pack_named_tensor) inputs; /* borrowed */
    struct pack_slice image, audio;            /* encoded files; `data` is NULL when absent */
    struct pack_adapter_choices adapters;      /* for every row */
    int64_t max_tokens, top_k, seed;
    double temperature, top_p, min_p;
    bool ignore_end; /* go on past an end token */
    bool smoke;      /* instead of all the above, run each graph once on made-up inputs */
};

#define PACK_REQUEST_INIT                                                                          \
    ((struct pack_request){.max_tokens = PACK_UNKNOWN,                                             \
                           .top_k = PACK_UNKNOWN,                                                  \
                           .seed = PACK_UNKNOWN,                                                   \
                           .temperature = __builtin_nan(""),                                       \
                           .top_p = __builtin_nan(""),                                             \
                           .min_p = __builtin_nan("")})

/* Either hook may be NULL. The first ends a run by pack_executor_cancel(), the second by failing.
 */
struct pack_run_observer {
    void *context;
    /* As pack.h describes events, but only text has a length. It is whole characters, as they
     * become final; without a tokenizer, the ids in decimal. */
    void (*notify)(void *context, struct pack_event event);
    bool streams; /* it wants text, and the end of each generation */
    /* The decoder's scores for each position in turn, those of the prompt included. */
    enum pack_status (*logits)(void *context, const float *scores, size_t count,
                               struct pack_error *error);
};

static inline void pack_run_notify(const struct pack_run_observer *observer,
                                   struct pack_event event)
{
    if (observer->notify)
        observer->notify(observer->context, event);
}

static inline void pack_run_note(const struct pack_run_observer *observer, const char *message)
{
    pack_run_notify(observer, (struct pack_event){PACK_EVENT_NOTE, .text = message});
}

/* The phase is "loading" or "calling" a component, or "running" once all are loaded. */
static inline void pack_run_progress(const struct pack_run_observer *observer, const char *phase,
                                     const char *component, size_t done, size_t total)
{
    pack_run_notify(observer,
                    (struct pack_event){PACK_EVENT_PROGRESS, phase, 0, component, done, total});
}

struct pack_executor_options {
    const char *component; /* picks among variants, or NULL */
    /* Loaded before the pack was opened. If that failed, it is reported after the pack's faults. */
    struct pack_backend *backend;
};

struct pack_result_output {
    const struct pack_output *output;
    struct pack_tensor *whole; /* NULL when the output is ragged */
    struct pack_tensors rows;  /* one per request */
};

struct pack_generation {
    struct pack_ids prompt, tokens; /* `tokens` includes the end token */
    struct pack_slice text;         /* `data` is NULL without a tokenizer */
    bool ended;                     /* by an end token rather than the budget */
    struct pack_adapter_choices adapters;
};

struct pack_timing {
    double load, first_token, backend, total; /* seconds */
    double decode, decode_backend;            /* from each row's first token to its last */
    size_t decode_tokens;                     /* after each row's first */
};

struct pack_smoke_test {
    const char *component;
    enum pack_status status; /* PACK_UNSUPPORTED if it was skipped */
    const char *reason;      /* NULL if it passed */
    PACK_VEC(struct pack_smoke_output {
        const char *name;
        struct pack_type type;
    }) outputs;
};

struct pack_result {
    PACK_VEC(struct pack_result_output) outputs;
    PACK_VEC(struct pack_generation) generations; /* one per row, if the pack emits tokens */
    const struct pack_output *token_output;       /* that they come from, or NULL */
    struct pack_strings used, unused;             /* components */
    PACK_VEC(struct pack_smoke_test) smoke;
    const char *backend_version, *provider;
    uint64_t peak_bytes; /* of the whole process, so far */
    struct pack_timing timing;
    struct pack_faults refusals; /* the errors that kept the pack from running */
};

/* Serves any number of requests, one at a time, from graphs that it loads once. */
struct pack_executor;

/* Loads nothing yet. It ends with `arena`, which must end before the validation and the backend. */
struct pack_executor *pack_executor_create(struct pack_arena *arena,
                                           const struct pack_validation *validation,
                                           const struct pack_executor_options *options);

/* Loads the graphs ahead of the first request, which otherwise does. `out_refusals` starts zeroed.
 */
enum pack_status pack_executor_load(struct pack_executor *executor,
                                    const struct pack_run_observer *observer,
                                    struct pack_faults *out_refusals,
                                    struct pack_error *error) PACK_MUST_USE;

/* Refuses a pack with errors in what the request would use. `result` starts zeroed; it and the
 * tensors live in `arena`, and its names as long as the executor. */
enum pack_status pack_executor_run(struct pack_arena *arena, struct pack_executor *executor,
                                   const struct pack_request *request,
                                   const struct pack_run_observer *observer,
                                   struct pack_result *result,
                                   struct pack_error *error) PACK_MUST_USE;

/* From any thread: makes the request in progress, if there is one, end with PACK_FAILED. */
void pack_executor_cancel(struct pack_executor *executor);

/* Loads the default backend, validates the pack at `path`, and runs it. */
enum pack_status pack_run_path(struct pack_arena *arena, const char *path,
                               const struct pack_request *request, struct pack_result *result,
                               struct pack_error *error) PACK_MUST_USE;

#endif
