/* The sizes that the config states for a decoder's state, against those that its graphs fix. */
#include <inttypes.h>

#include "check/genai/genai.h"
#include "runtime/target.h"

/* From these releases on, the runtime asks the graph and not the config. */
#define READS_LAYERS PACK_RELEASE(0, 12, 2)
#define READS_HEAD_SIZE PACK_RELEASE(0, 14, 0)
#define READS_HEADS PACK_RELEASE(0, 15, 0)
#define NEVER INT32_MAX

struct checker {
    struct pack_genai_check *genai;
    const struct pack_geometry *geometry;
    enum pack_genai_kind kind;
    bool is_paged;
};

static bool is_cache(const struct pack_state *state)
{
    return state->kind == PACK_STATE_CACHE;
}

static bool has_open_axis(const struct pack_state *state)
{
    for (int axis = 0; axis < state->rank; axis++) {
        if (state->sizes[axis].value == PACK_UNKNOWN)
            return true;
    }
    return false;
}

/* Why the runtime cannot make the state that this port takes, or NULL. */
static const char *allocation_fault(const struct checker *checker, const struct pack_state *state)
{
    struct pack_arena *arena = checker->genai->arena;
    const struct pack_type *type = &state->taken;
    if (state->kind == PACK_STATE_RECURRENT && has_open_axis(state))
        return "every axis of a hybrid layer's state but the batch must be fixed";
    if (!is_cache(state))
        return NULL;
    if (pack_sizes_differ(type->rank, state->rank))
        return pack_format(arena, "a cache of this model type has rank %d", state->rank);
    if (type->dtype && state->dtype && type->dtype != state->dtype)
        return pack_format(arena, "every cache is fed the type of the first, which is %s",
                           pack_dtype_name(state->dtype));
    return NULL;
}

static bool check_allocation(const struct checker *checker)
{
    PACK_EACH (state, checker->geometry->states) {
        const char *fault = allocation_fault(checker, state);
        if (!fault)
            continue;
        pack_report_port_type(checker->genai->check, &pack_rule_genai_state_type, state->input.span,
                              state->graph, pack_graph_input(state->graph, state->input.text),
                              fault);
        return false;
    }
    return true;
}

static bool asks_graph(const struct checker *checker, int32_t since)
{
    return checker->kind != PACK_GENAI_COMBINED && checker->kind != PACK_GENAI_CONVOLUTION &&
           !checker->is_paged && pack_target_genai(checker->genai->check->options->target) >= since;
}

/* Where the runtime asks the graph, the size misleads only its older releases. `settled` is the
 * one size that suits the graph, or PACK_UNKNOWN. */
static void report_size(const struct checker *checker, const struct pack_rule *rule,
                        const struct pack_size *size, int32_t since, int64_t settled,
                        const char *found)
{
    struct pack_genai_check *genai = checker->genai;
    const struct pack_node *node = pack_node_path(genai->config->root, size->key);
    if (pack_genai_in_doubt(genai, "%s", size->key))
        return;
    struct pack_diag *diag = pack_report_cause(
        genai->sink, pack_size_cause(genai->arena, size), rule, size->span, "`%s` is %s, but %s",
        pack_size_name(size), node ? node->text : "missing", found);
    if (node && settled != PACK_UNKNOWN)
        pack_diag_edit(genai->sink, diag, node->span, "%" PRId64, settled);
    if (asks_graph(checker, since))
        diag->severity = PACK_WARNING;
    if (asks_graph(checker, 0) && since != NEVER)
        pack_diag_help(genai->sink, diag,
                       "correct the config; ONNX Runtime GenAI goes by the graph only from %s on",
                       pack_release_format(genai->arena, since));
}

static void check_size(const struct checker *checker, const struct pack_size *size,
                       enum pack_cache_measure measure, int32_t since)
{
    struct pack_arena *arena = checker->genai->arena;
    struct pack_cache_survey survey = pack_survey_caches(checker->geometry, measure, size->value);
    if (survey.odd && !(survey.varies && (asks_graph(checker, since) || checker->is_paged)))
        report_size(checker, &pack_rule_genai_cache_shape, size, since,
                    survey.is_certain ? survey.size : PACK_UNKNOWN,
                    pack_format(arena, "%s, which has %" PRId64,
                                pack_state_describe(arena, survey.odd), survey.size));
}

/* Gives whether the sizes that come from the config are those of the ports. */
static bool check_cross_cache(const struct checker *checker)
{
    PACK_EACH (state, checker->geometry->states) {
        for (int axis = 0; axis < state->rank && state->kind == PACK_STATE_CROSS_CACHE; axis++) {
            const struct pack_size *size = &state->sizes[axis];
            if (!size->key ||
                !pack_sizes_differ(size->value, pack_type_extent(&state->taken, axis)))
                continue;
            report_size(checker, &pack_rule_genai_cache_shape, size, NEVER,
                        pack_type_extent(&state->taken, axis),
                        pack_state_describe(checker->genai->arena, state));
            return false;
        }
    }
    return true;
}

struct layers {
    int64_t cached, all, highest;
};

static struct layers count_layers(const struct checker *checker)
{
    struct pack_arena *scratch = pack_arena_child(checker->genai->arena);
    struct pack_map cached = {0}, all = {0};
    struct layers layers = {.highest = -1};
    PACK_EACH (state, checker->geometry->states) {
        if (state->kind == PACK_STATE_CROSS_CACHE || state->layer == PACK_UNKNOWN)
            continue;
        const char *number = pack_format(scratch, "%" PRId64, state->layer);
        layers.all += pack_map_add(scratch, &all, number);
        layers.cached += is_cache(state) && pack_map_add(scratch, &cached, number);
        layers.highest = state->layer > layers.highest ? state->layer : layers.highest;
    }
    pack_arena_destroy(scratch);
    return layers;
}

static void check_layer_count(const struct checker *checker)
{
    /* There is a cross cache for each layer that the config counts. */
    int32_t since = checker->kind == PACK_GENAI_ENCODER_DECODER ? NEVER : READS_LAYERS;
    int64_t stated = checker->geometry->layers.value;
    struct layers layers = count_layers(checker);
    bool exact = stated == layers.cached && layers.highest == stated - 1;
    /* A hybrid may count all its layers or only those with a cache, and Gemma 4's last layers
     * share the caches of earlier ones. */
    bool plausible =
        stated == layers.cached || stated == layers.all || stated == layers.highest + 1 ||
        (stated > layers.all && pack_starts_with(checker->genai->config->type.text, "gemma4"));
    if (exact || !layers.all || (plausible && (asks_graph(checker, since) || checker->is_paged)))
        return;
    report_size(checker, &pack_rule_genai_layer_count, &checker->geometry->layers, since,
                layers.cached == layers.all && layers.highest == layers.all - 1 ? layers.all
                                                                                : PACK_UNKNOWN,
                pack_format(checker->genai->arena,
                            "`%s` has caches for %" PRId64 " layer%s, the last numbered %" PRId64,
                            checker->geometry->states.items[0].graph->file->path, layers.cached,
                            pack_plural((uint64_t)layers.cached), layers.highest));
}

static void check_layer_types(const struct checker *checker)
{
    struct pack_genai_check *genai = checker->genai;
    const struct pack_node *types = pack_node_get(genai->config->decoder, "layer_types");
    if (!types || pack_genai_in_doubt(genai, "model.%s.layer_types", genai->config->decoder_key))
        return;
    PACK_EACH (state, checker->geometry->states) {
        const struct pack_node *type = pack_node_at(types, (size_t)state->layer);
        if (type && state->kind != PACK_STATE_CROSS_CACHE &&
            is_cache(state) != pack_streq(type->text, "full_attention")) {
            pack_report(genai->sink, &pack_rule_genai_layer_count, type->span,
                        "layer %" PRId64 " is `%s`, but `%s` has the input `%s`", state->layer,
                        type->text, state->graph->file->path, state->input.text);
            return;
        }
    }
    struct layers layers = count_layers(checker);
    int64_t stated = checker->geometry->layers.value;
    if (stated == (int64_t)types->count && (layers.all != stated || layers.highest != stated - 1))
        pack_report(genai->sink, &pack_rule_genai_layer_count, types->span,
                    "`layer_types` lists %zu layers, but `%s` has state for %" PRId64, types->count,
                    checker->geometry->states.items[0].graph->file->path, layers.all);
}

/* The runtime takes the size of a convolution's state from the graph. */
static void check_convolution_size(const struct checker *checker)
{
    const struct pack_node *size =
        pack_node_get(checker->genai->config->decoder, "conv_cache_size");
    PACK_EACH (state, checker->geometry->states) {
        if (is_cache(state) || !pack_sizes_differ(pack_genai_int(size, PACK_UNKNOWN),
                                                  pack_type_extent(&state->taken, -1)))
            continue;
        pack_report(checker->genai->sink, &pack_rule_genai_cache_shape, size->span,
                    "`conv_cache_size` is %s, but %s", size->text,
                    pack_state_describe(checker->genai->arena, state))
            ->severity = PACK_WARNING;
        return;
    }
}

static void check_length(const struct checker *checker)
{
    struct pack_genai_check *genai = checker->genai;
    const struct pack_state *first = &checker->geometry->states.items[0];
    const struct pack_node *block =
        pack_node_path(genai->config->root, "engine.dynamic_batching.block_size");
    if (!is_cache(first))
        return;
    /* A sequence axis that is fixed at one size in every layer is the real context length. */
    if (!checker->is_paged && first->sizes[first->sequence_axis].value > 0)
        pack_genai_check_length_cap(genai, first->sizes[first->sequence_axis].value,
                                    "the fixed length of the graph's cache");
    if (pack_sizes_differ(pack_genai_int(block, PACK_UNKNOWN),
                          pack_type_extent(&first->taken, 1)) &&
        !pack_genai_in_doubt(genai, "engine.dynamic_batching.block_size"))
        pack_report(genai->sink, &pack_rule_genai_cache_shape, block->span,
                    "`block_size` is %s, but %s", block->text,
                    pack_state_describe(checker->genai->arena, first));
}

static const struct pack_state *first_state(const struct checker *checker, const char *key)
{
    const char *pattern =
        pack_genai_input(checker->genai->config, checker->genai->config->decoder_key, key).text;
    PACK_EACH (state, checker->geometry->states)
        if (pack_template_match(pattern, state->input.text) >= 0)
            return state;
    return NULL;
}

/* The runtime finds a convolution's state by itself only beside a recurrent one. */
static void check_unlisted_convolution(const struct checker *checker)
{
    struct pack_genai_check *genai = checker->genai;
    const struct pack_state *state = first_state(checker, "past_conv_names");
    if (checker->kind == PACK_GENAI_TEXT && !checker->is_paged && state &&
        !first_state(checker, "past_recurrent_names") &&
        !pack_node_get(genai->config->decoder, "layer_types") &&
        !pack_node_path(genai->config->decoder, "inputs.past_recurrent_names") &&
        !pack_genai_in_doubt(genai, "model.%s.layer_types", genai->config->decoder_key))
        pack_report(genai->sink, &pack_rule_genai_missing_key, state->input.span,
                    "`model.%s.layer_types` is missing, so nothing feeds input `%s` of `%s`",
                    genai->config->decoder_key, state->input.text, state->graph->file->path);
}

static bool has_every_graph(const struct pack_genai_check *genai)
{
    PACK_EACH (entry, genai->config->graphs) {
        if (entry->loaded && pack_streq(entry->section, genai->config->decoder_key) &&
            !pack_genai_loaded(genai, entry))
            return false;
    }
    return true;
}

void pack_genai_check_geometry(struct pack_genai_check *genai)
{
    const struct pack_geometry *geometry = genai->program->geometry;
    const struct checker checker = {genai, geometry, genai->config->kind,
                                    pack_genai_is_paged(genai->config)};
    if (!geometry->states.count || geometry->states.items[0].is_opaque ||
        !check_allocation(&checker) || !check_cross_cache(&checker))
        return;
    check_size(&checker, &geometry->heads, PACK_CACHE_HEADS, READS_HEADS);
    check_size(&checker, &geometry->head_size, PACK_CACHE_HEAD_SIZE, READS_HEAD_SIZE);
    check_length(&checker);
    if (!has_every_graph(genai))
        return;
    if (!pack_genai_goes_by_layer_types(genai)) {
        check_layer_count(&checker);
        check_unlisted_convolution(&checker);
        return;
    }
    check_layer_types(&checker);
    if (checker.kind == PACK_GENAI_CONVOLUTION)
        check_convolution_size(&checker);
}
