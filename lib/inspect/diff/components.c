/* The traits of a component: its ports, precision and size. */
#include <inttypes.h>
#include <string.h>

#include "inspect/diff/outline.h"

static void add_port(struct pack_outline *outline, const struct pack_trait *owner,
                     enum pack_trait_kind kind, const struct pack_graph_port *port)
{
    bool is_other = port->kind && !port->is_tensor;
    const char *text = is_other ? port->kind : pack_type_format(outline->arena, &port->type);
    pack_outline_add(outline,
                     (struct pack_trait){kind, .name = port->name, .value = {text}, .owner = owner,
                                         .is_needed = !port->has_initializer,
                                         .type = is_other ? NULL : &port->type});
}

static void add_ports(struct pack_outline *outline, const struct pack_trait *owner,
                      const struct pack_component_facts *component)
{
    const int64_t first_with_defaults = 4; /* before, every initializer had to be an input too */
    const struct pack_graph *graph = component->graph;
    bool has_defaults = graph && graph->ir_version >= first_with_defaults;
    PACK_EACH (port, *(has_defaults ? &graph->main->inputs : &component->inputs))
        add_port(outline, owner, PACK_TRAIT_INPUT, port);
    PACK_EACH (port, component->outputs)
        add_port(outline, owner, PACK_TRAIT_OUTPUT, port);
}

/* The formats that hold at least a hundredth of the weights, the largest first. */
static const char *precision_of(struct pack_arena *arena,
                                const struct pack_component_facts *component)
{
    struct pack_buffer text = {.arena = arena};
    PACK_EACH (kind, component->summary.quantized)
        pack_buffer_printf(&text, "%sint%" PRId64 " in blocks of %" PRId64, text.length ? ", " : "",
                           kind->bits, kind->block_size);
    PACK_EACH (row, component->parameters) {
        bool is_packed = component->summary.quantized.count && pack_streq(row->dtype, "uint8");
        if (!is_packed && row->count.elements >= component->total.elements / 100)
            pack_buffer_printf(&text, "%s%s", text.length ? ", " : "", row->dtype);
    }
    return text.length ? text.data : "none";
}

static void add_weights(struct pack_outline *outline, const struct pack_trait *owner,
                        const struct pack_component_facts *component)
{
    if (!component->graph && !component->total.tensors) {
        if (!pack_streq(component->part->role, "adapter"))
            pack_outline_number(outline, owner, PACK_TRAIT_SIZE, "bytes",
                                (int64_t)component->part->bytes);
        return;
    }
    pack_outline_text(outline, owner, PACK_TRAIT_PRECISION, "",
                      precision_of(outline->arena, component));
    pack_outline_number(outline, owner, PACK_TRAIT_SIZE, "stored parameters",
                        (int64_t)component->total.elements);
    pack_outline_number(outline, owner, PACK_TRAIT_SIZE, "bytes of weights",
                        (int64_t)component->total.bytes);
}

/* The files of an adapter belong to the trait that it already has. */
static const struct pack_trait *adapter_named(const struct pack_outline *outline, const char *name)
{
    const char *key =
        pack_format(outline->arena, "%d %zu %s", PACK_TRAIT_ADAPTER, strlen(name), name);
    return pack_map_get(&outline->index, key);
}

/* Two graphs that are each named as a pack are rivals, whatever their files are called. */
static const char *name_of(const struct pack_part *part)
{
    const struct pack_file *named = pack_store_named_file(part->directory->store);
    return named && named == part->graph ? part->role : part->name;
}

void pack_outline_component(struct pack_outline *outline, const struct pack_trait *model,
                            const struct pack_component_facts *component, bool deep)
{
    const struct pack_part *part = component->part;
    bool is_whole = part->status == PACK_PART_COMPLETE;
    const char *text = pack_format(outline->arena, "%s, %s%s", part->role, part->form,
                                   is_whole ? "" : ", incomplete");
    const struct pack_trait *owner =
        pack_streq(part->role, "adapter") ? adapter_named(outline, part->name) : NULL;
    if (!owner)
        owner = pack_outline_add(outline, (struct pack_trait){PACK_TRAIT_COMPONENT, name_of(part),
                                                              "", .value = {text}, .owner = model,
                                                              .is_needed = is_whole});
    if (part->graph && !component->graph) {
        pack_outline_skip(outline, part->graph->path, "it cannot be read");
        return;
    }
    add_ports(outline, owner, component);
    add_weights(outline, owner, component);
    if (component->graph)
        pack_outline_graph(outline, owner, component);
    if (deep)
        pack_outline_payloads(outline, owner, component);
}

/* What a workflow takes and gives are ports of the pack itself. */
void pack_outline_workflow_ports(struct pack_outline *outline, const struct pack_trait *model,
                                 const struct pack_program *program)
{
    const struct pack_trait *owner = pack_outline_add(
        outline, (struct pack_trait){PACK_TRAIT_COMPONENT,
                                     pack_format(outline->arena, "%sworkflow", model->scope), "",
                                     .value = {"workflow"}, .owner = model, .is_needed = true});
    PACK_EACH (input, program->inputs) {
        struct pack_graph_port *port = PACK_NEW(outline->arena, struct pack_graph_port);
        *port = (struct pack_graph_port){input->self.name.text, input->contract.type,
                                         .has_initializer = !input->required || input->fallback};
        if (input->source == PACK_SOURCE_REQUEST || input->source == PACK_SOURCE_APPLICATION)
            add_port(outline, owner, PACK_TRAIT_INPUT, port);
    }
    PACK_EACH (output, program->outputs) {
        struct pack_graph_port *port = PACK_NEW(outline->arena, struct pack_graph_port);
        *port = (struct pack_graph_port){output->name.text, .type = output->contract.type};
        add_port(outline, owner, PACK_TRAIT_OUTPUT, port);
    }
}
