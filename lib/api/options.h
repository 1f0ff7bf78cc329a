/* The options of pack.h, parsed. options.def lists them. */
#ifndef PACK_API_OPTIONS_H
#define PACK_API_OPTIONS_H

#include <pthread.h>

#include "api/object.h"
#include "render/outcome.h"
#include "run/files/read.h"

#define PACK_MAX_JOBS 256     /* packs validated at one time */
#define PACK_MAX_THREADS 1024 /* threads of the backend */

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped by the calls that read them */
struct pack_options {
    struct pack_api_object object;
    const char *option_prefix; /* as pack_spell_options() takes it */
    const char *component;
    bool write;
    bool all, special;
    int64_t context;

    struct pack_validate_options validate; /* but for its target, which comes from `targets` */
    struct pack_strings targets;
    struct pack_filter filter;
    bool containing;
    int64_t jobs;

    struct pack_request request;
    bool has_request_file;
    const char *ort_lib, *provider, *output_dir;
    int64_t threads;
    const char *expected_file; /* or NULL */
    struct pack_expectation expectation;

    bool run;
    double min_agreement;

    pack_listener listener;
    void *payload;
    atomic_bool cancelled;
    pthread_mutex_t lock;           /* guards the next */
    struct pack_executor *executor; /* that is serving these options, or NULL */
};

/* Runs `job` on the options for a function of pack.h. */
enum pack_status pack_options_change(struct pack_options *options, pack_job job, void *context,
                                     struct pack_error *out_error) PACK_MUST_USE;

/* Appends the rule ids and families in `text`, which commas separate. */
enum pack_status pack_add_selectors(struct pack_arena *arena, struct pack_strings *list,
                                    const char *text, struct pack_error *error) PACK_MUST_USE;

/* PACK_FAILED once they have been cancelled. */
enum pack_status pack_options_status(const struct pack_options *options,
                                     struct pack_error *error) PACK_MUST_USE;

/* Says which executor pack_options_cancel() must stop; NULL for none. */
void pack_options_attach(struct pack_options *options, struct pack_executor *executor);

#endif
