/* One run from start to end: everything that can refuse it comes before anything is loaded. Each
 * request is run by itself, which every workflow allows. */
#include "run/run.h"

#include <inttypes.h>

#include "run/clock.h"
#include "run/generation.h"
#include "run/load.h"
#include "run/media/speech_prompt.h"
#include "run/request/prompt.h"
#include "text/prompt.h"

struct job {
    struct pack_arena *arena;
    const struct pack_run_options *options;
    const struct pack_request *request;
    struct pack_result *result;
    struct pack_error *error;

    struct pack_runnable runnable;
    struct pack_plan plan;
    struct pack_tokenizer *tokenizer;
    struct pack_ids end_ids;
    struct pack_adapter_set adapters;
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
    const struct pack_program *program = job->runnable.program;
    const struct pack_unit *unit = job->runnable.unit;
    const struct pack_run_observer *observer = &job->options->observer;
    PACK_TRY(pack_prompts_tokenizer(&job->runnable, job->request, observer, &job->tokenizer,
                                    &job->result->refusals, job->error));
    PACK_EACH (id, program->end_ids)
        PACK_APPEND(job->arena, job->end_ids, *id);
    if (job->end_ids.count == 0)
        job->end_ids = pack_prompt_end_ids(job->arena, job->tokenizer, unit->directory);
    job->adapters = pack_adapter_set_create(job->arena, program->adapters);
    PACK_TRY(pack_supplied_match(job->arena, program, floating, job->request, &job->supplied,
                                 job->error));
    PACK_TRY(pack_roles_from_request(job->arena, program, job->request, &job->end_ids,
                                     job->adapters, &job->roles, job->error));
    job->binder = pack_binder_create(job->arena, program, &job->supplied, &job->roles);
    return pack_binder_check_options(job->arena, &job->binder, observer, job->error);
}

static enum pack_status bind_row(struct job *job, struct pack_machine *machine, size_t row)
{
    const struct pack_program *program = machine->program;
    const struct pack_binder *binder = &job->binder;
    machine->plan = &job->plan;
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
    return pack_selection_read(job->arena, job->adapters, inputs, &machine->selection, job->error);
}

static enum pack_status bind_rows(struct job *job, const struct pack_map *floating)
{
    struct pack_prompts prompts;
    PACK_TRY(pack_prompts_encode(job->arena, &job->runnable, job->request, job->tokenizer, &prompts,
                                 job->error));
    size_t rows = prompts.count ? prompts.count : job->supplied.rows;
    if (job->supplied.rows != 1 && job->supplied.rows != rows)
        return pack_fail(job->error, PACK_FAILED, "the request file has %zu rows for %zu prompt%s",
                         job->supplied.rows, rows, pack_plural(rows));
    for (size_t row = 0; row < rows; row++) {
        const struct pack_prompt *prompt = prompts.count ? &prompts.items[row] : NULL;
        job->roles.values[PACK_ROLE_PROMPT].given = prompt ? prompt->ids : NULL;
        if (prompt && prompt->budget != PACK_UNKNOWN)
            job->roles.values[PACK_ROLE_BUDGET].given =
                pack_role_integer(job->arena, prompt->budget);
        struct pack_machine *machine =
            pack_machine_create(job->arena, job->runnable.program, floating, job->error);
        PACK_APPEND(job->arena, job->machines, machine);
        PACK_TRY(blame_row(job, row, rows, bind_row(job, machine, row)));
    }
    return PACK_OK;
}

/* A `row_selection` input gives each request the adapters of the row that it names. */
static enum pack_status gather_selections(struct job *job)
{
    const struct pack_program *program = job->runnable.program;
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

static enum pack_status get_ready(struct job *job, const struct pack_validation *validation)
{
    struct pack_faults *refusals = &job->result->refusals;
    PACK_TRY(pack_run_prepare(job->arena, validation, job->options->component, &job->runnable,
                              refusals, job->error));
    const struct pack_program *program = job->runnable.program;
    PACK_TRY(pack_plan_build(job->arena, program, &job->plan, job->error));
    PACK_TRY(pack_load_check_needs(job->arena, program, job->options->backend, job->error));
    const struct pack_map *floating = pack_symbols_floating(job->arena, program);
    PACK_TRY(read_request(job, floating));
    PACK_TRY(bind_rows(job, floating));
    PACK_TRY(gather_selections(job));
    PACK_EACH (machine, job->machines) {
        PACK_EACH (adapter, job->adapters) {
            double scale = pack_selection_scale(&(*machine)->selection, adapter->lora);
            adapter->needed |= scale != 0;
            adapter->scaled |= scale != 1;
        }
    }
    return pack_load(job->arena, &job->runnable, job->options, job->adapters, &job->plan, refusals,
                     job->error);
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
    const struct pack_program *program = job->runnable.program;
    struct pack_result *result = job->result;
    const struct pack_stage *assembler =
        job->request->prompts.count ? pack_speech_assembler(program) : NULL;
    for (size_t i = 0; i < program->components.count; i++) {
        const struct pack_component_plan *component = &job->plan.components[i];
        if (!program->workflow && component->builtin) /* a host step is no part of the pack */
            continue;
        const char *name = component->stage->name.text;
        bool used = component->used || (assembler && component->stage == assembler);
        PACK_APPEND(job->arena, *(used ? &result->used : &result->unused), name);
    }
    PACK_EACH (name, job->runnable.idle_parts)
        PACK_APPEND(job->arena, result->unused, *name);
}

enum pack_status pack_run(struct pack_arena *arena, const struct pack_validation *validation,
                          const struct pack_run_options *options,
                          const struct pack_request *request, struct pack_result *result,
                          struct pack_error *error)
{
    struct job job = {arena, options, request, result, .error = error};
    double start = pack_clock_seconds();
    PACK_TRY(get_ready(&job, validation));
    result->timing.load = pack_clock_seconds() - start;

    struct pack_follower follower = {arena,        &options->observer, job.tokenizer,
                                     &job.end_ids, &job.binder,        result};
    size_t rows = job.machines.count;
    for (size_t row = 0; row < rows; row++)
        PACK_TRY(blame_row(&job, row, rows, pack_follow(&follower, job.machines.items[row])));
    PACK_EACH (output, job.runnable.program->outputs)
        join_output(&job, output);
    list_components(&job);
    result->timing.total = pack_clock_seconds() - start;
    return PACK_OK;
}

enum pack_status pack_run_path(struct pack_arena *arena, const char *path,
                               const struct pack_request *request, struct pack_result *result,
                               struct pack_error *error)
{
    struct pack_run_options options = {.backend = pack_backend_load(arena, NULL)};
    struct pack_validation *validation;
    PACK_TRY(pack_validate(arena, path, PACK_NEW(arena, struct pack_validate_options), &validation,
                           error));
    return pack_run(arena, validation, &options, request, result, error);
}
