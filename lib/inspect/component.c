/* The ports and parameters of one component. */
#include <string.h>

#include "format/weights/safetensors.h"
#include "inspect/facts.h"

static void add_count(struct pack_parameter_count *sum, struct pack_parameter_count count)
{
    sum->tensors += count.tensors;
    sum->elements += count.elements;
    sum->bytes += count.bytes;
}

static void count_parameters(struct pack_arena *arena, struct pack_component_facts *component,
                             const char *dtype, struct pack_parameter_count count)
{
    add_count(&component->total, count);
    PACK_EACH (row, component->parameters) {
        if (pack_streq(row->dtype, dtype)) {
            add_count(&row->count, count);
            return;
        }
    }
    PACK_APPEND(arena, component->parameters, (struct pack_parameter_row){dtype, count});
}

static int compare_rows(const void *left, const void *right)
{
    const struct pack_parameter_row *a = left, *b = right;
    if (a->count.elements != b->count.elements)
        return a->count.elements > b->count.elements ? -1 : 1;
    return strcmp(a->dtype, b->dtype);
}

static void read_graph(struct pack_arena *arena, struct pack_component_facts *component,
                       const struct pack_graph *graph)
{
    component->graph = graph;
    component->summary = pack_graph_summarize(arena, graph);
    PACK_EACH (port, graph->main->inputs) {
        if (!port->has_initializer)
            PACK_APPEND(arena, component->inputs, *port);
    }
    component->outputs = graph->main->outputs;
    for (enum pack_dtype dtype = 0; dtype < PACK_DTYPE_COUNT; dtype++) {
        if (component->summary.parameters[dtype].tensors)
            count_parameters(arena, component, pack_dtype_name(dtype),
                             component->summary.parameters[dtype]);
    }
}

static void read_weights(struct pack_arena *arena, struct pack_component_facts *component,
                         struct pack_file *file)
{
    if (!pack_file_is_usable(file) ||
        !(pack_ends_with(file->name, ".safetensors") || pack_ends_with(file->name, ".q4nx")))
        return;
    const struct pack_safetensors *weights = pack_safetensors_read(file);
    if (weights->problem.kind != PACK_PROBLEM_NONE)
        return;
    PACK_EACH (tensor, weights->tensors) {
        enum pack_dtype dtype = tensor->type.dtype;
        count_parameters(arena, component, dtype ? pack_dtype_name(dtype) : tensor->dtype_name,
                         (struct pack_parameter_count){1, tensor->elements, tensor->length});
    }
}

static struct pack_graph_ports declared_ports(struct pack_arena *arena,
                                              const struct pack_ports *declared)
{
    struct pack_graph_ports ports = {0};
    PACK_EACH (port, *declared) {
        if (port->name.text)
            PACK_APPEND(
                arena, ports,
                (struct pack_graph_port){.name = port->name.text, .type = port->contract.type});
    }
    return ports;
}

struct pack_component_facts *pack_gather_component(struct pack_arena *arena,
                                                   const struct pack_part *part,
                                                   const struct pack_stage *stage)
{
    struct pack_component_facts *component = PACK_NEW(arena, struct pack_component_facts);
    component->part = part;
    component->stage = stage;
    const struct pack_graph *graph =
        part->graph && pack_file_is_usable(part->graph) ? pack_graph_read(part->graph) : NULL;
    if (graph && graph->problem.kind == PACK_PROBLEM_NONE) {
        read_graph(arena, component, graph);
    } else if (stage) {
        component->inputs = declared_ports(arena, &stage->inputs);
        component->outputs = declared_ports(arena, &stage->outputs);
    } else {
        PACK_EACH (file, part->files)
            read_weights(arena, component, *file);
    }
    PACK_SORT(component->parameters, compare_rows);
    return component;
}

bool pack_component_is_model(const struct pack_component_facts *component)
{
    const struct pack_part *part = component->part;
    return !pack_is_one_of(part->role, "policy adapter") && !pack_streq(part->form, "builtin");
}
