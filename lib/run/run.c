/* One run from start to end: everything that can refuse it comes before anything is loaded. Each
 * request is run by itself, which every workflow allows. */
#include "run/run.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "run/executor.h"
#include "run/generation.h"
#include "run/request/prompt.h"
#include "run/request/task.h"
#include "run/smoke/smoke.h"
#include "text/prompt.h"

struct job {
    struct pack_arena *arena;
    struct pack_executor *executor;
    const struct pack_request *request;
    const struct pack_run_observer *observer;
    struct pack_result *result;
    struct pack_error *error;

    const struct pack_program *program;
    struct pack_tokenizer *tokenizer;
    struct pack_supplied supplied;
    struct pack_roles roles;
    struct pack_binder binder;
    PACK_VEC(struct pack_machine *) machines; /* one per request */
};

static enum pack_status blame_row(const struct job *job, size_t row, size_t rows,
                                  enum pack_status status)
{
    if (status != PACK_OK && rows > 1)
        pack_error_prefix(job->error, "request %zu of %zu", row + 1, rows);
    return status;
}

static enum pack_status read_request(struct job *job, const struct pack_map *floating)
{
    const struct pack_program *program = job->program;
    const struct pack_unit *unit = job->executor->runnable.unit;
    const struct pack_run_observer *observer = job->observer;
    PACK_TRY(pack_prompts_tokenizer(&job->executor->runnable, job->request, observer,
                                    &job->tokenizer, &job->result->refusals, job->error));
    struct pack_ids end_ids = {program->end_ids.items, .count = program->end_ids.count};
    if (end_ids.count == 0)
        end_ids = pack_prompt_end_ids(job->arena, job->tokenizer,
                                      unit->package ? unit->tokenizer_directory : unit->directory);
    PACK_TRY(pack_supplied_match(job->arena, program, floating, job->request, &job->supplied,
                                 job->error));
    PACK_TRY(pack_roles_from_request(job->arena, program, job->request, &end_ids,
                                     job->executor->adapters, &job->roles, job->error));
    job->binder = pack_binder_create(job->arena, program, &job->supplied, &job->roles);
    return pack_binder_check_options(job->arena, &job->binder, observer, job->error);
}

static enum pack_status bind_row(struct job *job, struct pack_machine *machine, size_t row)
{
    const struct pack_program *program = machine->program;
    const struct pack_binder *binder = &job->binder;
    machine->plan = &job->executor->plan;
    machine->interrupt = job->executor->interrupt;
    machine->observer = job->observer;
    /* Logits that have been handed out cannot be taken back, if the graph refuses the next piece.
     */
    machine->splits_prompt = job->executor->splits_prompt && !job->observer->logits;
    PACK_TRY(pack_binder_bind(&job->binder, machine, row));
    /* A budget that comes as a tensor is the caller's own, and a breach is then an error. */
    const struct pack_input *budget = pack_roles_input(&job->roles, program, PACK_ROLE_BUDGET);
    if (budget && !job->supplied.tensors[budget - program->inputs.items] &&
        pack_binder_tensor(binder, machine, PACK_ROLE_PROMPT))
        machine->budget = budget->self.value;

    struct pack_selection_inputs inputs = {
        pack_binder_tensor(binder, machine, PACK_ROLE_ADAPTER_IDS),
        pack_binder_tensor(binder, machine, PACK_ROLE_ADAPTER_COUNTS),
        pack_binder_tensor(binder, machine, PACK_ROLE_ADAPTER_SCALES),
        pack_binder_tensor(binder, machine, PACK_ROLE_ADAPTER_ACTIVE),
    };
    machine->selection = job->roles.chosen;
    if (!inputs.segments || !inputs.counts || !inputs.scales)
        return PACK_OK;
    PACK_TRY(pack_selection_read(job->arena, job->executor->adapters, inputs, &machine->selection,
                                 job->error));
    PACK_EACH (selected, job->roles.chosen) {
        if (selected->adapter->part) /* it has no index, so no tensor can select it */
            PACK_APPEND(job->arena, machine->selection, *selected);
    }
    return PACK_OK;
}

static enum pack_status bind_rows(struct job *job, const struct pack_map *floating)
{
    struct pack_prompts prompts;
    const struct pack_file *tokenizer = job->executor->runnable.unit->tokenizer;
    struct pack_prompter prompter = {job->arena, job->program, job->request, job->tokenizer,
                                     tokenizer ? tokenizer->parent : NULL};
    PACK_TRY(pack_prompts_encode(&prompter, &prompts, job->error));
    size_t rows = prompts.count ? prompts.count : job->supplied.rows;
    if (job->supplied.rows != 1 && job->supplied.rows != rows)
        return pack_fail(job->error, PACK_FAILED, "the request file has %zu rows for %zu prompt%s",
                         job->supplied.rows, rows, pack_plural(rows));
    for (size_t row = 0; row < rows; row++) {
        const struct pack_prompt *prompt = prompts.count ? &prompts.items[row] : NULL;
        job->roles.values[PACK_ROLE_PROMPT].given = prompt ? prompt->ids : NULL;
        if (prompt && prompt->budget != PACK_UNKNOWN)
            job->roles.values[PACK_ROLE_BUDGET].given =
                pack_tensor_of_int(job->arena, PACK_INT64, 0, prompt->budget);
        struct pack_machine *machine =
            pack_machine_create(job->arena, job->program, floating, job->error);
        PACK_APPEND(job->arena, job->machines, machine);
        PACK_TRY(blame_row(job, row, rows, bind_row(job, machine, row)));
    }
    return PACK_OK;
}

/* A `row_selection` input gives each request the adapters of the row that it names. */
static enum pack_status gather_selections(struct job *job)
{
    const struct pack_program *program = job->program;
    const struct pack_input *input =
        pack_roles_input(&job->roles, program, PACK_ROLE_ROW_SELECTION);
    const struct pack_tensor *order =
        input ? job->supplied.tensors[input - program->inputs.items] : NULL;
    size_t rows = job->machines.count;
    if (!order)
        return PACK_OK;
    if (order->count != rows)
        return pack_fail(job->error, PACK_FAILED, "`%s` has %zu entries for %zu rows",
                         input->self.name.text, order->count, rows);
    struct pack_selection *before = PACK_NEW_ARRAY(job->arena, struct pack_selection, rows);
    for (size_t row = 0; row < rows; row++)
        before[row] = job->machines.items[row]->selection;
    for (size_t row = 0; row < rows; row++) {
        int64_t source = pack_tensor_int(order, row);
        if (source < 0 || (uint64_t)source >= rows)
            return pack_fail(job->error, PACK_FAILED, "`%s` names row %" PRId64 " of %zu",
                             input->self.name.text, source, rows);
        job->machines.items[row]->selection = before[source];
    }
    return PACK_OK;
}

static enum pack_status get_ready(struct job *job)
{
    struct pack_executor *executor = job->executor;
    struct pack_task task;
    PACK_TRY(pack_task_of(job->arena, executor->validation, executor->options.component,
                          job->request, &task, job->error));
    PACK_TRY(pack_executor_plan(executor, task, &job->result->refusals, job->error));
    job->program = executor->runnable.program;
    for (size_t i = 0; i < job->program->components.count; i++)
        executor->plan.components[i].used = false;
    const struct pack_map *floating = pack_symbols_floating(job->arena, job->program);
    PACK_TRY(read_request(job, floating));
    PACK_TRY(bind_rows(job, floating));
    PACK_TRY(gather_selections(job));
    PACK_EACH (machine, job->machines)
        pack_executor_require(executor, &(*machine)->selection, job->observer->logits);
    return pack_executor_load(executor, job->observer, &job->result->refusals, job->error);
}

/* A dense output is joined along its row axis if every request gave the same shape. */
static void join_output(const struct job *job, const struct pack_output *output)
{
    struct pack_result_output joined = {.output = output};
    const struct pack_tensor *sample = NULL;
    bool alike = true;
    PACK_EACH (machine, job->machines) {
        struct pack_tensors own = pack_machine_output(*machine, output);
        if (own.count == 0)
            PACK_APPEND(job->arena, joined.rows, NULL);
        PACK_EACH (tensor, own) {
            sample = sample ? sample : *tensor;
            alike = alike && pack_tensor_alike(sample, *tensor, PACK_UNKNOWN);
            PACK_APPEND(job->arena, joined.rows, *tensor);
        }
    }
    if (!sample)
        return;
    PACK_EACH (row, joined.rows) {
        if (!*row) {
            *row = pack_tensor_create(job->arena, sample->dtype, 2, (int64_t[]){1, 0});
            alike = false;
        }
    }
    int64_t axis = pack_contract_row_axis(&output->contract);
    if (!output->ragged && joined.rows.count == 1)
        joined.whole = joined.rows.items[0];
    else if (!output->ragged && alike && axis >= 0 && axis < sample->rank)
        joined.whole =
            pack_tensor_concat(job->arena, joined.rows.items, joined.rows.count, (int)axis);
    PACK_APPEND(job->arena, job->result->outputs, joined);
}

static void list_components(const struct job *job)
{
    const struct pack_program *program = job->program;
    struct pack_result *result = job->result;
    const struct pack_stage *assembler =
        job->request->prompts.count ? pack_speech_assembler(program) : NULL;
    for (size_t i = 0; i < program->components.count; i++) {
        const struct pack_component_plan *component = &job->executor->plan.components[i];
        if (!program->workflow && component->builtin) /* a host step is no part of the pack */
            continue;
        const char *name = component->stage->name.text;
        bool used = component->used || (assembler && component->stage == assembler);
        PACK_APPEND(job->arena, *(used ? &result->used : &result->unused), name);
    }
    PACK_EACH (name, job->executor->runnable.idle_parts)
        PACK_APPEND(job->arena, result->unused, *name);
}

static enum pack_status run_program(struct job *job)
{
    double start = pack_clock_seconds();
    PACK_TRY(get_ready(job));
    job->result->timing.load = pack_clock_seconds() - start;

    struct pack_follower follower = {job->arena, job->observer, job->tokenizer, &job->binder,
                                     job->result};
    size_t rows = job->machines.count;
    for (size_t row = 0; row < rows; row++)
        PACK_TRY(blame_row(job, row, rows, pack_follow(&follower, job->machines.items[row])));
    PACK_EACH (output, job->program->outputs)
        join_output(job, output);
    list_components(job);
    return PACK_OK;
}

static uint64_t peak_bytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

enum pack_status pack_executor_run(struct pack_arena *arena, struct pack_executor *executor,
                                   const struct pack_request *request,
                                   const struct pack_run_observer *observer,
                                   struct pack_result *result, struct pack_error *error)
{
    struct job job = {arena, executor, request, observer, result, .error = error};
    double start = pack_clock_seconds();
    pack_interrupt_set(executor->interrupt, false);
    enum pack_status status =
        request->smoke ? pack_smoke(arena, executor, observer, result, error) : run_program(&job);
    PACK_TRY(pack_interrupt_status(executor->interrupt, error));
    result->backend_version = pack_backend_version(executor->options.backend);
    result->provider = pack_backend_provider(arena, executor->options.backend);
    result->peak_bytes = peak_bytes();
    result->timing.total = pack_clock_seconds() - start;
    return status;
}

enum pack_status pack_run_path(struct pack_arena *arena, const char *path,
                               const struct pack_request *request, struct pack_result *result,
                               struct pack_error *error)
{
    struct pack_executor_options options = {.backend = pack_backend_load(arena, NULL)};
    struct pack_validation *validation;
    PACK_TRY(pack_validate(arena, path, PACK_NEW(arena, struct pack_validate_options), &validation,
                           error));
    return pack_executor_run(arena, pack_executor_create(arena, validation, &options), request,
                             &(struct pack_run_observer){0}, result, error);
}
