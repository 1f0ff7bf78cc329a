/* The sizes that `genai_config.json` states, and the states as ONNX Runtime GenAI allocates them.
 */
#include <string.h>

#include "lower/genai/genai.h"
#include "lower/states.h"

enum {
    CACHE_RANK = 4,
    CPU_CACHE_SLACK = 16 /* positions that a sliding cache keeps beyond its window by default */
};

/* The key of the innermost section on the path that exists. */
static struct pack_span section_span(const struct pack_genai_config *config, const char *path)
{
    struct pack_span span = PACK_FILE_SPAN(config->file->path);
    char *rest = pack_strdup(pack_store_arena(config->file->store), path);
    const struct pack_node *section = config->root;
    for (const char *key; (key = strsep(&rest, ".")) && pack_node_key(section, key);) {
        span = pack_node_key(section, key)->span;
        section = pack_node_get(section, key);
    }
    return span;
}

struct pack_size pack_genai_size(const struct pack_genai_config *config, const char *path,
                                 int64_t fallback)
{
    const struct pack_node *node = pack_node_path(config->root, path);
    if (!node)
        return (struct pack_size){fallback, path, section_span(config, path), .is_absent = true};
    int64_t value = pack_genai_int(node, PACK_UNKNOWN);
    return (struct pack_size){value < 0 ? PACK_UNKNOWN : value, path, .span = node->span};
}

static struct pack_size decoder_size(const struct pack_genai_lowering *lowering, const char *key,
                                     int64_t fallback)
{
    const struct pack_genai_config *config = lowering->config;
    return pack_genai_size(
        config, pack_format(lowering->builder->arena, "model.%s.%s", config->decoder_key, key),
        fallback);
}

static struct pack_size sharing_of(const struct pack_genai_config *config, int64_t beams)
{
    struct pack_size sharing = pack_genai_size(config, "search.past_present_share_buffer", 0);
    sharing.value = pack_node_bool(pack_node_path(config->root, sharing.key), false) &&
                    (beams <= 1 || pack_streq(config->type.text, "whisper")) &&
                    config->kind != PACK_GENAI_COMBINED;
    return sharing;
}

void pack_genai_describe(const struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    struct pack_geometry *geometry = lowering->builder->geometry;
    geometry->layers = decoder_size(lowering, "num_hidden_layers", 0);
    geometry->heads = decoder_size(lowering, "num_key_value_heads", 0);
    geometry->head_size = decoder_size(lowering, "head_size", 0);
    geometry->hidden_size = decoder_size(lowering, "hidden_size", PACK_UNKNOWN);
    geometry->vocabulary = pack_genai_size(config, "model.vocab_size", 0);
    geometry->context = pack_genai_size(config, "model.context_length", PACK_UNKNOWN);
    geometry->max_length = pack_genai_size(config, "search.max_length", 0);
    if (geometry->max_length.value <= 0)
        geometry->max_length = geometry->context;
    geometry->window = decoder_size(lowering, "sliding_window.window_size", PACK_UNKNOWN);
    geometry->beams = pack_genai_size(config, "search.num_beams", 1);
    geometry->chunk = pack_genai_size(config, "search.chunk_size", PACK_UNKNOWN);
    geometry->sharing = sharing_of(config, geometry->beams.value);
    geometry->preallocates = true;
    pack_build_limit(lowering->builder, geometry->context.value);
}

/* What every cache of one graph is allocated from. */
struct caches {
    const struct pack_genai_lowering *lowering;
    const struct pack_graph *graph;
    const char *keys;      /* the template of the key inputs */
    enum pack_dtype dtype; /* of the first of those */
    int64_t fixed_length;  /* that the graph gives all of them, or PACK_UNKNOWN */
    struct pack_size window;
    struct pack_map sliding; /* the key inputs of the layers that slide; empty if all do */
};

static void measure_keys(struct caches *caches)
{
    int64_t first_layer = INT64_MAX;
    PACK_EACH (port, caches->graph->main->inputs) {
        int64_t layer = pack_template_match(caches->keys, port->name);
        int64_t length = pack_type_extent(&port->type, -2);
        if (layer < 0)
            continue;
        bool agrees = first_layer == INT64_MAX || length == caches->fixed_length;
        caches->fixed_length = agrees && length > 0 ? length : PACK_UNKNOWN;
        if (layer < first_layer) {
            first_layer = layer;
            caches->dtype = port->type.dtype;
        }
    }
}

static void measure_window(struct caches *caches)
{
    const struct pack_genai_config *config = caches->lowering->config;
    struct pack_arena *arena = caches->lowering->builder->arena;
    const struct pack_geometry *geometry = caches->lowering->builder->geometry;
    const struct pack_node *section = pack_node_get(config->decoder, "sliding_window");
    const struct pack_node *layers = pack_node_get(section, "layers");
    bool is_bounded = geometry->sharing.value == 1 || pack_node_list_size(layers);
    if (geometry->window.value <= 0 || geometry->beams.value > 1 || !is_bounded ||
        config->kind == PACK_GENAI_PIPELINE || !caches->keys)
        return;
    int64_t slack = pack_genai_int(pack_node_get(section, "cache_slack"), 0);
    slack = slack > 0 ? slack : CPU_CACHE_SLACK;
    caches->window = geometry->window;
    caches->window.value += slack < geometry->chunk.value ? geometry->chunk.value - 1 : slack;
    PACK_EACH_ITEM (layer, layers)
        pack_map_add(arena, &caches->sliding,
                     pack_template_expand(arena, caches->keys, pack_genai_int(layer, -1)));
}

/* Most model types believe the graph where the layer's `key` input fixes a size. */
static struct pack_size size_on(const struct pack_graph_port *key, int axis,
                                struct pack_size stated)
{
    int64_t fixed = key && key->type.rank == CACHE_RANK ? pack_type_extent(&key->type, axis) : 0;
    return fixed > 0 && fixed != stated.value ? PACK_SIZE(fixed) : stated;
}

static void allocate_cache(const struct caches *caches, struct pack_state *state)
{
    struct pack_program_builder *builder = caches->lowering->builder;
    const struct pack_geometry *geometry = builder->geometry;
    const char *name =
        caches->keys ? pack_template_expand(builder->arena, caches->keys, state->layer) : NULL;
    enum pack_genai_kind kind = caches->lowering->config->kind;
    bool is_combined = kind == PACK_GENAI_COMBINED;
    const struct pack_graph_port *key = is_combined || kind == PACK_GENAI_CONVOLUTION
                                            ? NULL
                                            : pack_graph_input(caches->graph, name);
    const struct pack_size sizes[] = {
        PACK_SIZE(2),
        PACK_SIZE(1),
        size_on(key, 1, geometry->heads),
        PACK_SIZE(is_combined ? PACK_UNKNOWN : caches->fixed_length),
        size_on(key, 3, geometry->head_size),
    };
    state->dtype = caches->dtype ? caches->dtype : state->dtype;
    state->rank = CACHE_RANK + is_combined;
    state->sizes = PACK_NEW_ARRAY(builder->arena, struct pack_size, (size_t)state->rank);
    memcpy(state->sizes, sizes + !is_combined, (size_t)state->rank * sizeof *sizes);
    state->batch_axis = is_combined;
    state->sequence_axis = state->rank - 2;
    state->shared = geometry->sharing.value == 1 || state->sizes[state->sequence_axis].value > 0;
    if (!caches->sliding.count || pack_map_get(&caches->sliding, name))
        state->window = caches->window;
}

static void add_states(const struct caches *caches, const struct pack_genai_state *named)
{
    struct pack_program_builder *builder = caches->lowering->builder;
    const struct pack_genai_config *config = caches->lowering->config;
    bool is_paged = pack_genai_is_paged(config); /* [blocks, block size, heads, head size] */
    PACK_EACH (port, caches->graph->main->inputs) {
        int64_t layer = pack_template_match(named->input.text, port->name);
        if (layer < 0)
            continue;
        struct pack_name output = {pack_template_expand(builder->arena, named->output.text, layer),
                                   named->output.span};
        struct pack_state *state =
            pack_describe_state(builder, named->is_cache ? PACK_STATE_CACHE : PACK_STATE_RECURRENT,
                                caches->graph, port, output, is_paged);
        state->input.span = named->input.span;
        state->layer = layer;
        state->is_opaque =
            config->kind == PACK_GENAI_PIPELINE && pack_node_get(config->decoder, "sliding_window");
        if (named->is_cache && !state->is_opaque && !is_paged)
            allocate_cache(caches, state);
    }
}

void pack_genai_describe_states(const struct pack_genai_lowering *lowering,
                                const struct pack_graph *graph)
{
    struct pack_genai_states states =
        pack_genai_states(lowering->config, lowering->config->decoder_key);
    struct caches caches = {
        .lowering = lowering,
        .graph = graph,
        .keys = states.count && states.items[0].is_cache ? states.items[0].input.text : NULL,
        .fixed_length = PACK_UNKNOWN,
        .window = PACK_SIZE(PACK_UNKNOWN),
    };
    measure_keys(&caches);
    measure_window(&caches);
    for (size_t i = 0; i < states.count; i++)
        add_states(&caches, &states.items[i]);
}
