/* Loading what a run needs. */
#include "run/executor.h"

#include "base/number.h"
#include "base/option.h"
#include "program/prefill.h"
#include "run/lora/factors.h"

#define LARGE_WEIGHTS (64 * PACK_MIB)

enum {
    SHOWN_NEEDS = 6
};

static bool is_invoked_graph(const struct pack_stage *stage)
{
    return stage->invocations > 0 && stage->implementation == PACK_IMPL_ONNX;
}

static enum pack_status refuse_needs(struct pack_arena *arena, const char *name,
                                     const struct pack_graph *graph, const char *cause,
                                     struct pack_error *error)
{
    return pack_fail(error, PACK_UNSUPPORTED, "component `%s` (%s) needs %s, %s", name,
                     graph->file->path, pack_quote_list(arena, &graph->needs, SHOWN_NEEDS), cause);
}

enum pack_status pack_load_check_needs(struct pack_arena *arena, const struct pack_program *program,
                                       const struct pack_backend *backend, struct pack_error *error)
{
    const char *remedy = pack_format(
        arena,
        "which stock ONNX Runtime lacks; name the vendor's build with %s, and its provider with %s",
        PACK_OPTION(ort_lib), PACK_OPTION(provider));
    if (pack_backend_is_custom(backend))
        return PACK_OK;
    PACK_EACH (stage, program->components) {
        if (is_invoked_graph(stage) && stage->graph->needs.count > 0)
            return refuse_needs(arena, stage->name.text, stage->graph, remedy, error);
    }
    return PACK_OK;
}

static bool has_large_half_weights(const struct pack_graph *graph)
{
    uint64_t total = 0;
    PACK_EACH (tensor, graph->main->initializers) {
        if (pack_dtype_bits(tensor->type.dtype) <= 8 && tensor->type.dtype != PACK_BOOL &&
            tensor->extent.length >= 4 * PACK_KIB)
            return false;
        if (tensor->type.dtype == PACK_FLOAT16 && total < LARGE_WEIGHTS)
            total += tensor->extent.length;
    }
    return total >= LARGE_WEIGHTS;
}

/* Has the value's readers see only its last position. */
static void keep_last_position(struct pack_graph_edit *edit, const char *value)
{
    static const int64_t operands[] = {-1, INT64_MAX, -2}; /* start, end and axis */
    const char *inputs[PACK_COUNT_OF(operands) + 2] = {value};
    for (size_t i = 0; i < PACK_COUNT_OF(operands); i++) {
        inputs[i + 1] = pack_graph_edit_name(edit, "bound");
        pack_onnx_initializer(edit->declarations, inputs[i + 1], "int64[1]", &operands[i],
                              sizeof *operands);
    }
    pack_map_put(edit->arena, &edit->rerouted, value,
                 pack_graph_edit_node(edit, "Slice", inputs, NULL));
}

enum pack_status pack_load_graph(struct pack_arena *arena, const struct pack_executor *executor,
                                 const char *name, const struct pack_graph_edit *edit,
                                 struct pack_model model, struct pack_backend_session **out_session,
                                 struct pack_error *error)
{
    const struct pack_graph *graph = edit->graph;
    struct pack_backend *backend = executor->options.backend;
    model.large_half_weights = has_large_half_weights(graph);
    model.interrupt = executor->interrupt;
    PACK_TRY(pack_interrupt_status(executor->interrupt, error));
    PACK_TRY(pack_backend_start(backend, error));
    PACK_TRY(pack_graph_rewrite(edit, &model.source, error));
    enum pack_status status = pack_backend_open(arena, backend, &model, out_session, error);
    if (status == PACK_OK)
        return PACK_OK;
    if (graph->needs.count > 0)
        return refuse_needs(arena, name, graph,
                            pack_format(arena, "and did not load: %s", error->message), error);
    pack_error_prefix(error, "component `%s` (%s) does not load", name, graph->file->path);
    return status;
}

static enum pack_status open_session(struct pack_executor *executor,
                                     struct pack_component_plan *component,
                                     struct pack_error *error)
{
    const struct pack_stage *stage = component->stage;
    struct pack_arena *arena = executor->loaded, *scratch = pack_arena_child(arena);
    struct pack_graph_edit edit = pack_graph_edit_begin(scratch, stage->graph);
    struct pack_model model = {0};
    const char *head_input = pack_prefill_head_input(executor->runnable.program, stage);
    if (head_input && !executor->every_logit && pack_backend_takes_edits(executor->options.backend))
        keep_last_position(&edit, head_input);
    PACK_TRY(pack_branches_build(arena, stage, executor->adapters, &edit, &model,
                                 &component->scales, error));
    PACK_TRY(pack_load_graph(arena, executor, stage->name.text, &edit, model, &component->session,
                             error));
    pack_arena_destroy(scratch);
    return PACK_OK;
}

enum pack_status pack_load(struct pack_executor *executor, const struct pack_run_observer *observer,
                           struct pack_faults *out_refusals, struct pack_error *error)
{
    const struct pack_program *program = executor->runnable.program;
    size_t done = 0, total = 0;
    PACK_EACH (adapter, executor->adapters)
        total += adapter->needed;
    PACK_EACH (stage, program->components)
        total += is_invoked_graph(stage);

    PACK_EACH (adapter, executor->adapters) {
        if (!adapter->needed)
            continue;
        pack_run_progress(observer, "loading", adapter->lora->name.text, done++, total);
        PACK_TRY(pack_adapter_load(executor->loaded, program, adapter,
                                   executor->runnable.adapter_faults, out_refusals, error));
        PACK_TRY(pack_branches_place(program, adapter, error));
    }
    for (size_t i = 0; i < program->components.count; i++) {
        struct pack_component_plan *component = &executor->plan.components[i];
        if (!is_invoked_graph(component->stage))
            continue;
        pack_run_progress(observer, "loading", component->stage->name.text, done++, total);
        PACK_TRY(open_session(executor, component, error));
    }
    pack_run_progress(observer, "running", NULL, total, total);
    return pack_backend_status(executor->options.backend, error);
}
