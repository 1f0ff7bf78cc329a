#include "run/smoke/smoke.h"

#include "base/clock.h"
#include "discover/choose.h"
#include "run/smoke/call.h"

enum {
    IMAGE_SIDE = 224
};

struct job {
    struct pack_arena *arena;
    const struct pack_executor *executor;
    const struct pack_run_observer *observer;
    struct pack_result *result;
    struct pack_parts parts;
};

/* A compiled model has no graph that could be loaded, and is listed all the same. */
static bool is_testable(const struct pack_part *part)
{
    return part->status != PACK_PART_NOT_A_COMPONENT && !pack_streq(part->role, "adapter") &&
           pack_is_one_of(part->form, "onnx compiled q4nx");
}

/* A component's name stands for it alone, and a variant's folder for all that is in it. */
static enum pack_status choose_parts(struct job *job, struct pack_error *error)
{
    struct pack_inventory *inventory = job->executor->validation->inventory;
    const char *component = job->executor->options.component;
    const struct pack_unit *unit = NULL;
    bool names_a_part = false;
    if (component)
        PACK_TRY(pack_choose_unit(inventory, component, &unit, error));
    PACK_EACH (part, inventory->parts)
        names_a_part = names_a_part || pack_streq((*part)->name, component);
    PACK_EACH (part, inventory->parts) {
        bool chosen =
            names_a_part ? pack_streq((*part)->name, component) : !unit || (*part)->unit == unit;
        if (chosen && is_testable(*part))
            PACK_APPEND(job->arena, job->parts, *part);
    }
    return PACK_OK;
}

static const struct pack_image_plan *image_of(struct pack_arena *arena,
                                              const struct pack_loaded_unit *loaded,
                                              const struct pack_part *part)
{
    const struct pack_program *with_image = loaded->genai ? loaded->genai->with_image : NULL;
    if (!with_image || !with_image->image_processor || !pack_streq(part->role, "vision"))
        return NULL;
    struct pack_image_plan *plan = PACK_NEW(arena, struct pack_image_plan);
    *plan = pack_image_plan(arena, with_image->image_processor, IMAGE_SIDE, IMAGE_SIDE);
    return plan->problem.kind ? NULL : plan;
}

static enum pack_status test_part(const struct job *job, struct pack_arena *scratch,
                                  const struct pack_part *part, struct pack_smoke_test *test,
                                  struct pack_error *error)
{
    const struct pack_validation *validation = job->executor->validation;
    const struct pack_run_observer *observer = job->observer;
    if (!part->graph && part->status == PACK_PART_INCOMPLETE)
        return pack_fail(error, PACK_INVALID, "%s", part->reason);
    if (!part->graph)
        return pack_fail(error, PACK_UNSUPPORTED, "it is in the form `%s`, which has no ONNX graph",
                         part->form);
    struct pack_runnable runnable = {0};
    struct pack_faults refusals = {0};
    PACK_TRY(pack_run_prepare(scratch, validation, (struct pack_task){.graph = part}, &runnable,
                              &refusals, error));
    PACK_TRY(
        pack_load_check_needs(scratch, runnable.program, job->executor->options.backend, error));

    const struct pack_graph *graph = pack_graph_read(part->graph);
    const struct pack_loaded_unit *loaded = pack_loaded_unit(validation->loaded, part->unit);
    struct pack_smoke_call call = {
        .arena = job->arena,
        .graph = graph,
        .hints = {pack_loaded_geometry(loaded, graph), image_of(scratch, loaded, part)},
        .test = test,
        .seconds = &job->result->timing.backend,
    };
    pack_run_progress(observer, "loading", part->name, job->result->smoke.count - 1,
                      job->parts.count);
    double start = pack_clock_seconds();
    struct pack_graph_edit unchanged = pack_graph_edit_begin(scratch, graph);
    PACK_TRY(pack_load_graph(scratch, job->executor, part->name, &unchanged, (struct pack_model){0},
                             &call.session, error));
    job->result->timing.load += pack_clock_seconds() - start;
    pack_run_progress(observer, "calling", part->name, 0, 0);
    PACK_APPEND(job->arena, job->result->used, part->name);
    return pack_smoke_call(&call, error);
}

/* PACK_OK unless some test has that status. */
static enum pack_status name_first(const struct pack_result *result, enum pack_status status,
                                   struct pack_error *error)
{
    const struct pack_smoke_test *first = NULL;
    size_t count = 0;
    PACK_EACH (test, result->smoke) {
        if (test->status == status && count++ == 0)
            first = test;
    }
    if (!first)
        return PACK_OK;
    const char *outcome = status == PACK_INVALID ? "failed" : "could not be run";
    if (count == 1)
        return pack_fail(error, status, "`%s` %s: %s", first->component, outcome, first->reason);
    return pack_fail(error, status, "%zu graphs %s, the first being `%s`: %s", count, outcome,
                     first->component, first->reason);
}

/* Errors that would stop a run of the model, and are in none of its graphs. Those of a processor do
 * not count, any more than a tokenizer's: the inputs are made up. */
static enum pack_status refuse_model(const struct job *job, struct pack_error *error)
{
    const struct pack_validation *validation = job->executor->validation;
    struct pack_runnable runnable = {0};
    struct pack_task task = {.component = job->executor->options.component};
    struct pack_faults all = {0}, counted = {0};
    enum pack_status status =
        pack_run_prepare(job->arena, validation, task, &runnable, &all, error);
    PACK_EACH (fault, all) {
        const char *file = (*fault)->subject.file;
        if (!file || !pack_ends_with(file, "processor_config.json"))
            PACK_APPEND(job->arena, counted, *fault);
    }
    PACK_TRY(pack_faults_refuse(counted, "the pack", &job->result->refusals, error));
    return validation->inventory ? PACK_OK : status;
}

enum pack_status pack_smoke(struct pack_arena *arena, const struct pack_executor *executor,
                            const struct pack_run_observer *observer, struct pack_result *result,
                            struct pack_error *error)
{
    struct job job = {arena, executor, observer, result, {0}};
    if (executor->validation->inventory)
        PACK_TRY(choose_parts(&job, error));
    PACK_EACH (part, job.parts) {
        struct pack_arena *scratch = pack_arena_child(arena);
        struct pack_smoke_test *test = PACK_PUSH(arena, result->smoke);
        test->component = (*part)->name;
        test->status = test_part(&job, scratch, *part, test, error);
        test->reason = test->status == PACK_OK ? NULL : pack_strdup(arena, error->message);
        pack_arena_destroy(scratch);
        if (test->status == PACK_FAILED) {
            result->smoke.count = 0;
            return PACK_FAILED;
        }
    }
    PACK_TRY(name_first(result, PACK_INVALID, error));
    PACK_TRY(refuse_model(&job, error));
    PACK_TRY(name_first(result, PACK_UNSUPPORTED, error));
    *error->message = '\0';
    return job.parts.count ? PACK_OK
                           : pack_fail(error, PACK_UNSUPPORTED, "there is no ONNX graph to run");
}
