/* A graph's indexes, the files and runtime support that it needs, and lookups. */
#include <string.h>
#include <strings.h>

#include "format/onnx/reader.h"

#include "format/onnx/domain_facts.def"

static void index_ports(struct pack_arena *arena, struct pack_graph_ports *ports,
                        struct pack_map *index)
{
    pack_map_reserve(arena, index, ports->count);
    PACK_EACH (port, *ports)
        pack_map_put(arena, index, port->name, port);
}

static void index_function(struct pack_arena *arena, struct pack_graph *graph,
                           const struct pack_graph_body *body)
{
    void **names =
        pack_map_slot(arena, &graph->function_domains, body->domain, strlen(body->domain));
    if (!*names)
        *names = PACK_NEW(arena, struct pack_map);
    pack_map_put(arena, *names, body->name, body);
}

static void note_reads(struct pack_graph *graph, const struct pack_graph_body *body)
{
    PACK_EACH (node, body->nodes)
        PACK_EACH (name, node->inputs)
            graph->is_read[pack_graph_name_number(*name)] = true;
    PACK_EACH (port, body->outputs)
        graph->is_read[pack_graph_name_number(port->name)] = true;
}

static bool is_unread(const struct pack_graph *graph, const char *name)
{
    return *name && !graph->is_read[pack_graph_name_number(name)];
}

static void note_unused(const struct pack_graph *graph, struct pack_graph_body *body)
{
    PACK_EACH (tensor, body->initializers)
        tensor->is_unused =
            is_unread(graph, tensor->name) && !pack_map_get(&body->input_index, tensor->name);
    PACK_EACH (node, body->nodes) {
        struct pack_graph_tensor *value =
            node->attributes.count ? node->attributes.items[0].tensor : NULL;
        if (value && node->outputs.count && pack_graph_is_op(node, "", "Constant"))
            value->is_unused = is_unread(graph, node->outputs.items[0]);
    }
}

static void index_body(struct pack_arena *arena, struct pack_graph *graph,
                       struct pack_graph_body *body)
{
    pack_map_reserve(arena, &body->initializer_index, body->initializers.count);
    PACK_EACH (tensor, body->initializers) {
        pack_map_put(arena, &body->initializer_index, tensor->name, tensor);
        PACK_APPEND(arena, graph->tensors, tensor);
    }
    index_ports(arena, &body->inputs, &body->input_index);
    index_ports(arena, &body->outputs, &body->output_index);
    PACK_EACH (port, body->inputs)
        port->has_initializer = pack_map_get(&body->initializer_index, port->name) != NULL;
    note_unused(graph, body);
    if (body->domain)
        index_function(arena, graph, body);
}

static void add_once(struct pack_arena *arena, struct pack_strings *list, struct pack_map *seen,
                     const char *name)
{
    if (name && *name && pack_map_add(arena, seen, name))
        PACK_APPEND(arena, *list, name);
}

static void gather_needs(struct pack_arena *arena, struct pack_graph *graph)
{
    struct pack_map files = {0}, needs = {0};
    PACK_EACH (tensor, graph->tensors)
        add_once(arena, &graph->data_files, &files, (*tensor)->location);
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            if (pack_graph_is_vendor_op(graph, node))
                add_once(arena, &graph->needs, &needs, node->domain);
            if (!pack_graph_is_op(node, "com.microsoft", "EPContext"))
                continue;
            const struct pack_graph_attribute *source = pack_graph_attribute(node, "source");
            bool named = source && !pack_is_blank(source->text);
            add_once(arena, &graph->needs, &needs, named ? source->text : node->op);
            const char *context = pack_graph_context_file(node);
            add_once(arena, &graph->data_files, &files, context);
            add_once(arena, &graph->data_files, &files, pack_graph_implied_file(arena, context));
        }
    }
}

static bool is_text_format(const struct pack_file *file)
{
    const char *extension = strrchr(file->name, '.');
    return extension && strcasecmp(extension, ".textproto") == 0;
}

const struct pack_graph *pack_graph_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (*memo)
        return *memo;
    struct pack_arena *arena = pack_store_arena(file->store);
    struct pack_graph *graph = PACK_NEW(arena, struct pack_graph);
    graph->file = file;
    if (is_text_format(file) && file->size > 0)
        pack_problem_set(arena, &graph->problem, PACK_PROBLEM_UNSUPPORTED,
                         PACK_FILE_SPAN(file->path), "graphs in protobuf text are not read");
    struct pack_stream *stream = pack_stream_open(arena, file);
    pack_onnx_walk(arena, stream, file->path, graph);
    pack_stream_close(stream);
    if (graph->problem.kind == PACK_PROBLEM_NONE) {
        graph->is_read = PACK_NEW_ARRAY(arena, bool, graph->name_count);
        PACK_EACH (body, graph->bodies)
            note_reads(graph, *body);
        PACK_EACH (body, graph->bodies)
            index_body(arena, graph, *body);
        gather_needs(arena, graph);
    }
    return *memo = graph;
}

const struct pack_graph *pack_readable_graph(struct pack_file *file)
{
    const struct pack_graph *graph = pack_file_is_usable(file) ? pack_graph_read(file) : NULL;
    return graph && graph->problem.kind == PACK_PROBLEM_NONE ? graph : NULL;
}

void pack_graph_skim(struct pack_arena *scratch, struct pack_stream *stream)
{
    struct pack_graph graph = {0};
    pack_onnx_walk(scratch, stream, "", &graph);
}

const struct pack_graph_port *pack_graph_input(const struct pack_graph *graph, const char *name)
{
    return pack_map_get(&graph->main->input_index, name);
}

const struct pack_graph_port *pack_graph_output(const struct pack_graph *graph, const char *name)
{
    return pack_map_get(&graph->main->output_index, name);
}

const struct pack_graph_tensor *pack_graph_initializer(const struct pack_graph *graph,
                                                       const char *name)
{
    return pack_map_get(&graph->main->initializer_index, name);
}

bool pack_graph_reads(const struct pack_graph *graph, const char *input)
{
    const struct pack_graph_port *port = pack_graph_input(graph, input);
    return port && graph->is_read[pack_graph_name_number(port->name)];
}

const char *pack_body_format(struct pack_arena *arena, const struct pack_graph_body *body)
{
    if (body->position == 0)
        return "";
    return pack_format(arena, " in %s `%.200s`", body->domain ? "function" : "subgraph",
                       body->name);
}

const char *pack_node_format(struct pack_arena *arena, const struct pack_graph_body *body,
                             const struct pack_graph_node *node)
{
    const char *place = pack_body_format(arena, body);
    if (*node->name)
        return pack_format(arena, "%.200s node `%.200s`%s", node->op, node->name, place);
    return pack_format(arena, "%.200s node #%td%s", node->op, node - body->nodes.items, place);
}

const struct pack_graph_attribute *pack_graph_attribute(const struct pack_graph_node *node,
                                                        const char *name)
{
    PACK_EACH (attribute, node->attributes)
        if (*attribute->name == *name && strcmp(attribute->name, name) == 0)
            return attribute;
    return NULL;
}

int64_t pack_graph_int(const struct pack_graph_node *node, const char *name, int64_t fallback)
{
    const struct pack_graph_attribute *attribute = pack_graph_attribute(node, name);
    return attribute && !attribute->reference ? attribute->integer : fallback;
}

const char *pack_graph_operand(const struct pack_strings *names, size_t position)
{
    return position < names->count && *names->items[position] ? names->items[position] : NULL;
}

bool pack_graph_port_takes(const struct pack_graph_port *port, const struct pack_type *type)
{
    if (port->type.dtype && type->dtype && port->type.dtype != type->dtype)
        return false;
    if (port->type.rank != type->rank)
        return port->type.rank == PACK_UNKNOWN;
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t size = pack_type_extent(&port->type, axis);
        if (size != PACK_UNKNOWN && size != pack_type_extent(type, axis))
            return false;
    }
    return true;
}

const struct pack_opset *pack_opset_find(const struct pack_opsets *opsets, const char *domain)
{
    for (size_t i = opsets->count; i > 0; i--)
        if (pack_streq(opsets->items[i - 1].domain, domain))
            return &opsets->items[i - 1];
    return NULL;
}

const struct pack_opset *pack_graph_import(const struct pack_graph *graph,
                                           const struct pack_graph_body *body, const char *domain)
{
    while (body->parent)
        body = body->parent;
    const struct pack_opset *outer = pack_opset_find(&graph->opsets, domain);
    return outer ? outer : pack_opset_find(&body->opsets, domain);
}

bool pack_graph_is_op(const struct pack_graph_node *node, const char *domain, const char *op)
{
    return *node->op == *op && strcmp(node->op, op) == 0 && strcmp(node->domain, domain) == 0;
}

const struct pack_graph_body *pack_graph_function(const struct pack_graph *graph,
                                                  const struct pack_graph_node *node)
{
    const struct pack_map *names = pack_map_get(&graph->function_domains, node->domain);
    return names ? pack_map_get(names, node->op) : NULL;
}

bool pack_graph_is_vendor_op(const struct pack_graph *graph, const struct pack_graph_node *node)
{
    return *node->domain && !pack_is_one_of(node->domain, stock_domains) &&
           !pack_graph_function(graph, node);
}

const char *pack_graph_context_file(const struct pack_graph_node *node)
{
    if (!pack_graph_is_op(node, "com.microsoft", "EPContext") ||
        pack_graph_int(node, "embed_mode", 1) != 0 || pack_graph_int(node, "main_context", 1) == 0)
        return NULL;
    const struct pack_graph_attribute *path = pack_graph_attribute(node, "ep_cache_context");
    return path && path->text ? path->text : "";
}

const char *pack_graph_implied_file(struct pack_arena *arena, const char *context_file)
{
    if (!context_file || !pack_ends_with(context_file, ".xml"))
        return NULL;
    return pack_format(arena, "%.*s.bin", (int)(strlen(context_file) - strlen(".xml")),
                       context_file);
}
