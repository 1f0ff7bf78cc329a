/* An executor's life: its program is chosen once, and loaded again only for a request that needs
 * the graphs changed. */
#include "run/executor.h"

#include "program/prefill.h"

struct pack_executor *pack_executor_create(struct pack_arena *arena,
                                           const struct pack_validation *validation,
                                           const struct pack_executor_options *options)
{
    struct pack_executor *executor = PACK_NEW(arena, struct pack_executor);
    *executor = (struct pack_executor){pack_arena_child(arena), validation, .options = *options};
    executor->interrupt = pack_interrupt_create(executor->arena, options->backend);
    return executor;
}

void pack_executor_cancel(struct pack_executor *executor)
{
    pack_interrupt_set(executor->interrupt, true);
}

static void unload(struct pack_executor *executor)
{
    pack_arena_destroy(executor->loaded);
    executor->loaded = NULL;
    PACK_EACH (adapter, executor->adapters)
        *adapter = (struct pack_adapter){adapter->lora, adapter->needed, adapter->scaled,
                                         .part = adapter->part};
}

enum pack_status pack_executor_plan(struct pack_executor *executor, struct pack_task task,
                                    struct pack_faults *out_refusals, struct pack_error *error)
{
    if (executor->planned && task.graph == executor->task.graph &&
        task.has_image == executor->task.has_image)
        return PACK_OK;
    unload(executor);
    executor->planned = false;
    executor->task = task;
    struct pack_arena *arena = executor->arena;
    executor->runnable = (struct pack_runnable){0};
    PACK_TRY(pack_run_prepare(arena, executor->validation, task, &executor->runnable, out_refusals,
                              error));
    const struct pack_program *program = executor->runnable.program;
    PACK_TRY(pack_plan_build(arena, program, &executor->plan, error));
    PACK_TRY(pack_load_check_needs(arena, program, executor->options.backend, error));
    executor->adapters =
        pack_adapter_set_create(arena, program->adapters, &executor->validation->inventory->parts);
    executor->splits_prompt = pack_backend_continues_prompts(executor->options.backend) &&
                              pack_prefill_can_split(program);
    executor->planned = true;
    return PACK_OK;
}

void pack_executor_require(struct pack_executor *executor, const struct pack_selection *selection,
                           bool every_logit)
{
    bool changed = every_logit && !executor->every_logit;
    executor->every_logit |= every_logit;
    PACK_EACH (adapter, executor->adapters) {
        double scale = pack_selection_scale(selection, adapter->lora);
        changed |= adapter->needed ? scale != 1 && !adapter->scaled : scale != 0;
        adapter->needed |= scale != 0;
        adapter->scaled |= scale != 1;
    }
    if (changed)
        unload(executor);
}

enum pack_status pack_executor_load(struct pack_executor *executor,
                                    const struct pack_run_observer *observer,
                                    struct pack_faults *out_refusals, struct pack_error *error)
{
    if (!executor->planned)
        PACK_TRY(pack_executor_plan(executor,
                                    (struct pack_task){.component = executor->options.component},
                                    out_refusals, error));
    if (executor->loaded)
        return PACK_OK;
    executor->loaded = pack_arena_child(executor->arena);
    enum pack_status status = pack_load(executor, observer, out_refusals, error);
    if (status == PACK_OK)
        return PACK_OK;
    /* An adapter that does not load must not stand in the way of later requests. */
    struct pack_faults refusals = {0};
    PACK_EACH (fault, *out_refusals)
        PACK_APPEND(executor->arena, refusals, *fault);
    *out_refusals = refusals;
    PACK_EACH (adapter, executor->adapters)
        adapter->needed = false;
    unload(executor);
    return status;
}
