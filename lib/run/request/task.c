#include "run/request/task.h"

#include "base/option.h"
#include "run/request/rows.h"

enum {
    SHOWN_CHOICES = 12
};

static bool is_for_a_model(const struct pack_loaded_unit *loaded,
                           const struct pack_request *request)
{
    PACK_EACH (program, loaded->programs) {
        size_t known = 0;
        PACK_EACH (given, request->inputs)
            known += pack_program_find_input(*program, given->name) != NULL;
        if (known == request->inputs.count && (*program)->kind != PACK_PROGRAM_GRAPH)
            return true;
    }
    return false;
}

static size_t count_ports(const struct pack_graph *graph, const struct pack_request *request)
{
    size_t count = 0;
    PACK_EACH (given, request->inputs)
        count += !graph->problem.kind && pack_graph_input(graph, given->name);
    return count;
}

static bool is_complete(const struct pack_graph *graph, const struct pack_request *request)
{
    if (count_ports(graph, request) < request->inputs.count)
        return false;
    size_t required = 0;
    PACK_EACH (port, graph->main->inputs)
        required += !port->has_initializer;
    return required <= request->inputs.count;
}

static bool is_meant(const struct pack_loaded *loaded, const struct pack_part *part,
                     const char *component, const struct pack_request *request)
{
    if (!part->graph || (component && !pack_streq(part->name, component)))
        return false;
    const struct pack_loaded_unit *unit = pack_loaded_unit(loaded, part->unit);
    const struct pack_graph *graph = pack_graph_read(part->graph);
    bool has_workflow = unit->declared && unit->declared->workflow;
    if (request->inputs.count == 0)
        return component && !graph->problem.kind && is_complete(graph, request);
    if (is_for_a_model(unit, request))
        return false;
    if (component)
        return !has_workflow || count_ports(graph, request) > 0;
    return !has_workflow && is_complete(graph, request);
}

enum pack_status pack_task_of(struct pack_arena *arena, const struct pack_validation *validation,
                              const char *component, const struct pack_request *request,
                              struct pack_task *out_task, struct pack_error *error)
{
    *out_task = (struct pack_task){component, .has_image = request->image.data != NULL};
    if (!validation->loaded || request->prompts.count > 0 || request->token_rows.count > 0 ||
        request->image.data || request->audio.data)
        return PACK_OK;
    struct pack_strings names = {0};
    PACK_EACH (part, validation->inventory->parts) {
        if (is_meant(validation->loaded, *part, component, request)) {
            out_task->graph = *part;
            PACK_APPEND(arena, names, (*part)->name);
        }
    }
    if (names.count > 1)
        return pack_fail(error, PACK_FAILED,
                         "the tensors fit %s; choose one with " PACK_OPTION(component),
                         pack_quote_list(arena, &names, SHOWN_CHOICES));
    return PACK_OK;
}
