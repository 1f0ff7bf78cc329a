/* Fails each allocation of a job in turn. The job must then fail as the machine's fault, or give
 * its usual result; and it must neither crash nor leak. */
#include <stdio.h>
#include <stdlib.h>

#include "render/findings/formats.h"
#include "run/run.h"
#include "support/findings.h"
#include "text/prompt.h"
#include "unit/exhaustion/failing_malloc.h"

/* Under a sanitizer each small allocation is one of its own, and slow, so a sample is taken. */
#ifdef __SANITIZE_ADDRESS__
static const long most_trials = 40;
#else
static const long most_trials = 100000;
#endif

struct job {
    const char *path;
    FILE *out;
};

static enum pack_status validate(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct job *job = context;
    struct pack_validation *validation;
    PACK_TRY(pack_validate(arena, job->path, &(struct pack_validate_options){.deep = true},
                           &validation, error));
    struct pack_outcome outcome =
        pack_outcome_of(arena, validation, &(struct pack_filter){0}, "--");
    struct pack_rendering rendering = {arena, &(struct pack_terminal){.file = job->out}, false,
                                       NULL};
    pack_render_text(&rendering, &(struct pack_outcomes){&outcome, 1});
    pack_render_sarif(&rendering, &(struct pack_outcomes){&outcome, 1});
    return PACK_OK;
}

static enum pack_status list(struct pack_arena *arena, void *context, struct pack_error *error)
{
    (void)arena;
    const struct job *job = context;
    struct pack_components *components;
    enum pack_status status = pack_components_open(job->path, 0, &components);
    pack_error_set(error, "%s", pack_components_error(components));
    for (size_t i = 0; i < pack_components_count(components); i++)
        fputs(pack_components_at(components, i)->status, job->out);
    pack_components_free(components);
    return status;
}

static enum pack_status tokenize(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct job *job = context;
    struct pack_store *store;
    struct pack_tokenizer *tokenizer;
    struct pack_ids ids = {0};
    PACK_TRY(pack_open(arena, job->path, &store, error));
    struct pack_file *root = pack_store_root(store);
    PACK_TRY(pack_tokenizer_load(pack_file_find(root, "tokenizer.json"), &tokenizer, error));
    PACK_TRY(
        pack_prompt_encode(arena, tokenizer, root, pack_text_of("Grüße!"), false, &ids, error));
    fputs(pack_tokenizer_decode(arena, tokenizer, &ids, false).data, job->out);
    return PACK_OK;
}

static enum pack_status run(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct job *job = context;
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_result result = {0};
    request.max_tokens = 1;
    PACK_APPEND(arena, request.prompts, pack_text_of("Hello!"));
    PACK_APPEND(arena, request.adapters, (struct pack_adapter_choice){"pirate", 1});
    PACK_TRY(pack_run_path(arena, job->path, &request, &result, error));
    fputs(result.generations.items[0].text.data, job->out);
    return PACK_OK;
}

static enum pack_status compare(struct pack_arena *arena, void *context, struct pack_error *error)
{
    (void)arena;
    const struct job *job = context;
    struct pack_handle *pack = NULL;
    struct pack_answer *answer = NULL;
    struct pack_options *options = pack_options_create();
    const char *text = "";
    enum pack_status status = pack_options_set(options, "deep", "true", error);
    if (status == PACK_OK)
        status = pack_handle_open(job->path, &pack, error);
    if (status == PACK_OK)
        status = pack_handle_diff(pack, pack, options, &answer, error);
    if (status == PACK_OK)
        status = pack_answer_render(answer, "json", 0, &text, NULL, error);
    fputs(text, job->out);
    pack_handle_free(pack);
    pack_options_free(options);
    pack_answer_free(answer);
    return status;
}

static void fail_each_allocation(pack_job work, const char *path)
{
    static char output[1 << 16], usual[sizeof output];
    struct job job = {path, fmemopen(output, sizeof output, "w")};
    assert_ok(pack_arena_run(work, &job, &test_error)); /* libraries set themselves up once */
    rewind(job.out);
    fail_allocation(-1);
    enum pack_status status = pack_arena_run(work, &job, &test_error);
    long total = allocations_made(), length = ftell(job.out), refusals = 0;
    ck_assert(status == PACK_OK && fflush(job.out) == 0 && length > 0);
    memcpy(usual, output, sizeof usual);

    for (long index = 0; index < total; index += total / most_trials + 1) {
        rewind(job.out);
        long live = allocations_live();
        fail_allocation(index);
        status = pack_arena_run(work, &job, &test_error);
        fail_allocation(-1);
        long leaked = allocations_live() - live;
        fflush(job.out);
        bool same = ftell(job.out) == length && memcmp(output, usual, (size_t)length) == 0;
        if (leaked > 0 || (status == PACK_OK ? !same : status != PACK_FAILED))
            ck_abort_msg("allocation %ld of %ld: status %d, %ld leaked: %.600s", index, total,
                         status, leaked, status == PACK_OK ? output : test_error.message);
        refusals += status != PACK_OK;
    }
    ck_assert_int_gt(refusals, 0);
    fclose(job.out);
}

/* The example with a defect, so that findings are rendered, and without its bulkiest parts. */
static const char *small_pack(void)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "sed -i '/^    brief:/,$d' inference_metadata.yaml && rm -r adapters/brief");
    test_replace(pack, "inference_metadata.yaml", "kind: emit", "next.token", "next.tokn");
    return pack;
}

TEST(validating)
{
    fail_each_allocation(validate, small_pack());
}

/* libarchive does not survive the failure of some of its own allocations. */
TEST(listing_an_archive)
{
    spare_libraries();
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "tar -czf pack.tgz policies adapters/brief");
    fail_each_allocation(list, test_path(pack, "pack.tgz"));
}

TEST(running)
{
    spare_libraries();
    fail_each_allocation(run, EXAMPLE_PACK);
}

TEST(tokenizing)
{
    fail_each_allocation(tokenize, EXAMPLE_PACK);
}

TEST(comparing_through_the_public_header)
{
    fail_each_allocation(compare, EXAMPLE_PACK "/policies");
}
