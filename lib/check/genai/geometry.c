/* The sizes that the config states for a decoder's state, against the ports of its graphs. */
#include <inttypes.h>

#include "check/genai/genai.h"
#include "check/port_side.h"

/* One layer's port of one state. */
struct state_port {
    const struct pack_graph *graph;
    const struct pack_graph_port *input, *output; /* `output` may be NULL */
    const struct pack_genai_state *state;
    int64_t layer;
};

struct geometry {
    struct pack_genai_check *genai;
    const char *section;
    const struct pack_node *node;
    struct pack_genai_states states;
    PACK_VEC(struct state_port) ports;
    int rank, heads_axis; /* of a cache */
};

static void gather(struct geometry *geometry, const struct pack_graph *graph)
{
    struct pack_arena *arena = geometry->genai->arena;
    PACK_EACH (input, graph->main->inputs) {
        for (size_t i = 0; i < geometry->states.count; i++) {
            const struct pack_genai_state *state = &geometry->states.items[i];
            int64_t layer = pack_template_match(state->input.text, input->name);
            if (layer < 0)
                continue;
            const char *output = pack_template_expand(arena, state->output.text, layer);
            PACK_APPEND(
                arena, geometry->ports,
                (struct state_port){graph, input, pack_graph_output(graph, output), state, layer});
        }
    }
}

static const char *describe(const struct geometry *geometry, const struct pack_graph *graph,
                            const struct pack_graph_port *port)
{
    struct pack_arena *arena = geometry->genai->arena;
    return pack_format(arena, "`%s` of `%s` is %s", port->name, graph->file->path,
                       pack_type_format(arena, &port->type));
}

static bool differ(int64_t left, int64_t right)
{
    return left != PACK_UNKNOWN && right != PACK_UNKNOWN && left != right;
}

static bool types_differ(const struct pack_graph_port *left, const struct pack_graph_port *right)
{
    return left->type.dtype && right->type.dtype && left->type.dtype != right->type.dtype;
}

static bool has_open_axis(const struct pack_type *type)
{
    for (int axis = 1; axis < type->rank; axis++) {
        if (pack_type_extent(type, axis) == PACK_UNKNOWN)
            return true;
    }
    return false;
}

/* Why the runtime cannot hold the state of this port, or NULL. */
static const char *shape_fault(const struct geometry *geometry, const struct state_port *port,
                               const struct state_port *first_cache)
{
    struct pack_arena *arena = geometry->genai->arena;
    if (port->state->is_cache && differ(port->input->type.rank, geometry->rank))
        return pack_format(arena, "a cache of this model type has rank %d", geometry->rank);
    if (port->state->is_cache && types_differ(port->input, first_cache->input))
        return pack_format(arena, "every cache is fed the type of `%s`, which is %s",
                           first_cache->input->name,
                           pack_dtype_name(first_cache->input->type.dtype));
    if (!port->state->input_key && has_open_axis(&port->input->type))
        return "every axis of a hybrid layer's state but the batch must be fixed";
    int sequence = port->state->is_cache ? geometry->rank - 2 : PACK_UNKNOWN;
    if (port->output && !pack_port_comes_back(port->input, port->output, sequence))
        return pack_format(arena, "it is fed `%s`, which is %s", port->output->name,
                           pack_type_format(arena, &port->output->type));
    return NULL;
}

static bool check_shapes(const struct geometry *geometry)
{
    const struct state_port *first_cache = NULL;
    PACK_EACH (port, geometry->ports) {
        first_cache = !first_cache && port->state->is_cache ? port : first_cache;
        const char *fault = shape_fault(geometry, port, first_cache ? first_cache : port);
        if (fault) {
            pack_report(geometry->genai->sink, &pack_rule_genai_state_type, port->state->input.span,
                        "%s, but %s", describe(geometry, port->graph, port->input), fault);
            return false;
        }
    }
    return true;
}

/* From `release` on, the runtime believes the graph and not the config. A size that is not `stated`
 * contradicts nothing, so it is at fault only on a target that needs it. */
static void weigh(const struct geometry *geometry, struct pack_diag *diag, bool stated,
                  const char *release)
{
    struct pack_genai_check *genai = geometry->genai;
    if (genai->config->kind == PACK_GENAI_COMBINED || pack_genai_is_paged(genai->config))
        return;
    if (pack_genai_release_reaches(genai, release) || (!stated && !pack_genai_target(genai)))
        diag->severity = PACK_WARNING;
    pack_diag_help(genai->sink, diag,
                   "correct the config; ONNX Runtime GenAI goes by the graph only from %s on",
                   release);
}

/* A quantised cache packs two elements into a byte. */
static bool size_fits(const struct pack_type *type, int axis, int64_t stated)
{
    int64_t size = pack_type_extent(type, axis);
    return !differ(size, stated) ||
           (axis == -1 && pack_dtype_bits(type->dtype) == 8 && size == (stated + 1) / 2);
}

static void check_size(const struct geometry *geometry, const char *key, int axis,
                       const char *release)
{
    struct pack_genai_check *genai = geometry->genai;
    const struct pack_node *node = pack_node_get(geometry->node, key);
    const struct state_port *first = NULL, *odd = NULL;
    int64_t stated = pack_genai_int(node, 0);
    bool varies = false;
    PACK_EACH (port, geometry->ports) {
        if (!port->state->is_cache || pack_type_extent(&port->input->type, axis) == PACK_UNKNOWN)
            continue;
        first = first ? first : port;
        varies |= differ(pack_type_extent(&first->input->type, axis),
                         pack_type_extent(&port->input->type, axis));
        odd = !odd && !size_fits(&port->input->type, axis, stated) ? port : odd;
    }
    bool per_layer = genai->config->kind != PACK_GENAI_COMBINED &&
                     (!pack_genai_target(genai) || pack_genai_release_reaches(genai, release));
    if (!odd || (varies && per_layer) ||
        pack_genai_in_doubt(genai, "model.%s.%s", geometry->section, key))
        return;
    weigh(geometry,
          pack_report(genai->sink, &pack_rule_genai_cache_shape,
                      node ? node->span
                           : pack_node_key(genai->config->model, geometry->section)->span,
                      "`%s` is %s, but %s, which has %" PRId64, key, node ? node->text : "missing",
                      describe(geometry, odd->graph, odd->input),
                      pack_type_extent(&odd->input->type, axis)),
          node != NULL, release);
}

struct layers {
    int64_t cached, all, highest;
};

static struct layers count_layers(const struct geometry *geometry)
{
    struct pack_arena *scratch = pack_arena_child(geometry->genai->arena);
    struct pack_map cached = {0}, all = {0};
    struct layers layers = {.highest = -1};
    PACK_EACH (port, geometry->ports) {
        const char *number = pack_format(scratch, "%" PRId64, port->layer);
        layers.all += pack_map_add(scratch, &all, number);
        layers.cached += port->state->is_cache && pack_map_add(scratch, &cached, number);
        layers.highest = port->layer > layers.highest ? port->layer : layers.highest;
    }
    pack_arena_destroy(scratch);
    return layers;
}

static void check_layer_count(const struct geometry *geometry)
{
    static const char reads_graph[] = "0.12.2";
    struct pack_genai_check *genai = geometry->genai;
    const struct pack_node *node = pack_node_get(geometry->node, "num_hidden_layers");
    int64_t stated = pack_genai_int(node, 0);
    struct layers layers = count_layers(geometry);
    bool exact = stated == layers.cached && layers.highest == stated - 1;
    /* A hybrid may count all its layers or only those with a cache, and Gemma 4's last layers
     * share the caches of earlier ones. */
    bool plausible = stated == layers.cached || stated == layers.all ||
                     stated == layers.highest + 1 ||
                     (stated > layers.all && pack_starts_with(genai->config->type.text, "gemma4"));
    bool adapts = genai->config->kind != PACK_GENAI_COMBINED &&
                  (!pack_genai_target(genai) || pack_genai_release_reaches(genai, reads_graph));
    if (exact || (plausible && adapts) ||
        pack_genai_in_doubt(genai, "model.%s.num_hidden_layers", geometry->section))
        return;
    weigh(geometry,
          pack_report(genai->sink, &pack_rule_genai_layer_count,
                      node ? node->span
                           : pack_node_key(genai->config->model, geometry->section)->span,
                      "`num_hidden_layers` is %s, but `%s` has caches for %" PRId64
                      " layer%s, the last numbered %" PRId64,
                      node ? node->text : "missing", geometry->ports.items[0].graph->file->path,
                      layers.cached, pack_plural((uint64_t)layers.cached), layers.highest),
          node != NULL, reads_graph);
}

static void check_convolution(const struct geometry *geometry)
{
    struct pack_genai_check *genai = geometry->genai;
    const struct pack_node *types = pack_node_get(geometry->node, "layer_types");
    const struct pack_node *length = pack_node_get(geometry->node, "conv_cache_size");
    if (!types || pack_genai_in_doubt(genai, "model.decoder.layer_types"))
        return;
    PACK_EACH (port, geometry->ports) {
        const struct pack_node *type = pack_node_at(types, (size_t)port->layer);
        if (type && port->state->is_cache == pack_streq(type->text, "conv")) {
            pack_report(genai->sink, &pack_rule_genai_layer_count, type->span,
                        "layer %" PRId64 " is `%s`, but `%s` has the input `%s`", port->layer,
                        type->text, port->graph->file->path, port->input->name);
            return;
        }
        if (!port->state->is_cache && differ(pack_genai_int(length, PACK_UNKNOWN),
                                             pack_type_extent(&port->input->type, -1))) {
            pack_report(genai->sink, &pack_rule_genai_cache_shape, length->span,
                        "`conv_cache_size` is %s, but %s", length->text,
                        describe(geometry, port->graph, port->input));
            return;
        }
    }
    struct layers layers = count_layers(geometry);
    int64_t stated = pack_genai_int(pack_node_get(geometry->node, "num_hidden_layers"), 0);
    if (stated == (int64_t)types->count && (layers.all != stated || layers.highest != stated - 1))
        pack_report(genai->sink, &pack_rule_genai_layer_count, types->span,
                    "`layer_types` lists %zu layers, but `%s` has state for %" PRId64, types->count,
                    geometry->ports.items[0].graph->file->path, layers.all);
}

/* A sequence axis that is fixed at one size in every layer is the real context length. */
static void check_fixed_length(const struct geometry *geometry)
{
    int64_t length = 0;
    PACK_EACH (port, geometry->ports) {
        int64_t own = pack_type_extent(&port->input->type, -2);
        if (!port->state->is_cache)
            continue;
        if (own == PACK_UNKNOWN || (length && own != length))
            return;
        length = own;
    }
    pack_genai_check_length_cap(geometry->genai, length, "the fixed length of the graph's cache");
}

static void check_paging(const struct geometry *geometry)
{
    const struct pack_node *size =
        pack_node_path(geometry->genai->config->root, "engine.dynamic_batching.block_size");
    const struct state_port *port = &geometry->ports.items[0];
    if (differ(pack_genai_int(size, PACK_UNKNOWN), pack_type_extent(&port->input->type, 1)))
        pack_report(geometry->genai->sink, &pack_rule_genai_cache_shape, size->span,
                    "`block_size` is %s, but %s", size->text,
                    describe(geometry, port->graph, port->input));
}

static void check_section(struct pack_genai_check *genai, const char *section)
{
    const struct pack_genai_config *config = genai->config;
    bool combined = config->kind == PACK_GENAI_COMBINED, paged = pack_genai_is_paged(config);
    struct geometry geometry = {
        .genai = genai,
        .section = section,
        .node = pack_node_get(config->model, section),
        .states = pack_genai_states(genai->arena, config, section),
        .rank = combined ? 5 : 4,
        .heads_axis = combined || paged ? 2 : 1,
    };
    bool complete = true;
    PACK_EACH (entry, config->graphs) {
        const struct pack_graph *graph = pack_genai_loaded(genai, entry);
        if (!entry->loaded || !pack_streq(entry->section, section))
            continue;
        complete &= graph != NULL;
        if (graph)
            gather(&geometry, graph);
    }
    /* A sliding cache has a layout of its own, and a past that is shorter than its present. */
    bool slides =
        config->kind == PACK_GENAI_PIPELINE && pack_node_get(geometry.node, "sliding_window");
    if (!geometry.ports.count || slides || !check_shapes(&geometry))
        return;
    check_size(&geometry, "num_key_value_heads", geometry.heads_axis, "0.15.0");
    check_size(&geometry, "head_size", -1, "0.14.0");
    (paged ? check_paging : check_fixed_length)(&geometry);
    if (!complete || genai->layers_in_doubt)
        return;
    (config->kind == PACK_GENAI_CONVOLUTION ? check_convolution : check_layer_count)(&geometry);
}

void pack_genai_check_geometry(struct pack_genai_check *genai)
{
    check_section(genai, "decoder");
    check_section(genai, "draft");
}
