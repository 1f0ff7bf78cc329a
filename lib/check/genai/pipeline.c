/* Pipelines: how values flow through the prompt pass and the token pass. */
#include "check/genai/genai.h"

/* The stage that stored a value, under the name that it has in that stage's graph. */
struct origin {
    const struct pack_graph *graph;
    const char *port;
};

struct flow {
    struct pack_genai_check *genai;
    const struct pack_node *stages;
    struct pack_genai_states states;
    struct pack_map managed;  /* inputs that the runtime makes itself */
    struct pack_map reported; /* by name, so that two passes do not report one value twice */
};

static const struct pack_graph *graph_of(const struct pack_genai_check *genai,
                                         const struct pack_node *stage)
{
    PACK_EACH (entry, genai->config->graphs) {
        if (entry->node == stage)
            return pack_genai_loaded(genai, entry);
    }
    return NULL;
}

static bool is_managed(const struct flow *flow, const char *name)
{
    for (size_t i = 0; i < flow->states.count; i++) {
        if (pack_template_match(flow->states.items[i].input.text, name) >= 0)
            return true;
    }
    return pack_map_get(&flow->managed, name) != NULL;
}

static void find_managed(struct flow *flow)
{
    static const char *const keys[] = {
        "input_ids",
        "attention_mask",
        "position_ids",
        "past_sequence_length",
        "current_sequence_length",
        "total_sequence_length",
    };
    struct pack_genai_check *genai = flow->genai;
    const char *names[PACK_COUNT_OF(keys) + 2] = {0};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++)
        names[i + 2] = pack_genai_input(genai->config, "decoder", keys[i]).text;
    if (pack_genai_is_multimodal(genai->config)) {
        names[0] = pack_genai_output(genai->config, "embedding", "inputs_embeds").text;
        names[1] = pack_genai_input(genai->config, "decoder", "inputs_embeds").text;
    }
    for (size_t i = 0; i < PACK_COUNT_OF(names); i++) {
        if (names[i])
            pack_map_add(genai->arena, &flow->managed, names[i]);
    }
}

/* A name that the stage's graph lacks has been reported as that. */
static bool is_real(const struct pack_graph *graph, const char *input)
{
    return !graph || pack_graph_input(graph, input);
}

static void check_reads(struct flow *flow, size_t index, const struct pack_map *stored,
                        const char *pass)
{
    struct pack_genai_check *genai = flow->genai;
    const struct pack_node *inputs = pack_node_get(flow->stages->items[index], "inputs");
    const struct pack_graph *graph = graph_of(genai, flow->stages->items[index]);
    PACK_EACH_ITEM (input, inputs) {
        struct pack_name name = pack_node_name(input);
        const struct origin *origin = pack_map_get(stored, name.text);
        if (origin)
            pack_check_link(genai->check, &pack_rule_genai_link_mismatch, name.span, origin->graph,
                            origin->port, graph, name.text);
        else if (name.text && !is_managed(flow, name.text) && is_real(graph, name.text) &&
                 pack_map_add(genai->arena, &flow->reported, name.text))
            pack_report(genai->sink, &pack_rule_genai_stage_input, name.span,
                        "stage `%s` reads `%s`, which neither the runtime nor an earlier stage of "
                        "the %s pass makes",
                        flow->stages->keys[index]->text, name.text, pass);
    }
}

static void store_outputs(struct flow *flow, const struct pack_node *stage, struct pack_map *stored)
{
    struct pack_arena *arena = flow->genai->arena;
    const struct pack_node *outputs = pack_node_get(stage, "outputs");
    const struct pack_node *forwarder = pack_node_get(stage, "output_names_forwarder");
    const struct pack_graph *graph = graph_of(flow->genai, stage);
    struct pack_map renamed = {0};
    PACK_EACH_ENTRY (key, value, forwarder)
        pack_map_put(arena, &renamed, key->text, pack_node_text(value));
    bool misnamed = false;
    PACK_EACH_ITEM (output, outputs) {
        struct origin *origin = PACK_NEW(arena, struct origin);
        *origin = (struct origin){graph, pack_node_text(output)};
        const char *name = pack_map_get(&renamed, origin->port);
        if (origin->port)
            pack_map_put(arena, stored, name ? name : origin->port, origin);
        misnamed |= graph && !pack_graph_output(graph, origin->port);
    }
    /* Later stages are not to blame for a name that this one gets wrong. */
    for (size_t i = 0; misnamed && i < graph->main->outputs.count; i++)
        pack_map_add(arena, &flow->reported, graph->main->outputs.items[i].name);
}

static void check_pass(struct flow *flow, const char *switch_key, const char *pass)
{
    struct pack_genai_check *genai = flow->genai;
    struct pack_map stored = {0};
    for (size_t i = 0; i < flow->stages->count; i++) {
        if (!pack_node_bool(pack_node_get(flow->stages->items[i], switch_key), true))
            continue;
        check_reads(flow, i, &stored, pass);
        store_outputs(flow, flow->stages->items[i], &stored);
    }
    const char *logits = pack_genai_output(genai->config, "decoder", "logits").text;
    if (logits && !pack_map_get(&stored, logits) &&
        pack_map_add(genai->arena, &flow->reported, logits))
        pack_report(genai->sink, &pack_rule_genai_stage_logits,
                    pack_node_key(genai->config->decoder, "pipeline")->span,
                    "no stage of the %s pass gives `%s`", pass, logits);
}

/* A sliding cache is updated once per set of layers, so the sets must be equal or disjoint. */
static void check_layer_sets(struct flow *flow)
{
    struct pack_genai_check *genai = flow->genai;
    size_t *sizes = PACK_NEW_ARRAY(genai->arena, size_t, flow->stages->count);
    struct pack_map owners = {0}; /* a cache's name to the size of the first stage that lists it */
    for (size_t stage = 0; stage < flow->stages->count && flow->states.count; stage++) {
        const struct pack_node *inputs = pack_node_get(flow->stages->items[stage], "inputs");
        const size_t *other = NULL;
        size_t shared = 0;
        PACK_EACH_ITEM (input, inputs) {
            const char *name = pack_node_text(input);
            if (!name || pack_template_match(flow->states.items[0].input.text, name) < 0)
                continue;
            const size_t *owner = pack_map_get(&owners, name);
            if (!owner)
                pack_map_put(genai->arena, &owners, name, &sizes[stage]);
            other = other || owner == &sizes[stage] ? other : owner;
            shared += owner && owner == other;
            sizes[stage]++;
        }
        if (other && (shared != sizes[stage] || shared != *other))
            pack_report(genai->sink, &pack_rule_genai_stage_layers, flow->stages->keys[stage]->span,
                        "stages `%s` and `%s` share some layers of a sliding cache, but not all",
                        flow->stages->keys[other - sizes]->text, flow->stages->keys[stage]->text);
    }
}

/* Whether the stage says clearly what it reads and gives. */
static bool check_stage_keys(struct flow *flow, size_t index)
{
    struct pack_genai_check *genai = flow->genai;
    const struct pack_node *key = flow->stages->keys[index], *stage = flow->stages->items[index];
    const char *path = pack_format(genai->arena, "model.decoder.pipeline.%.80s", key->text);
    if (pack_is_blank(pack_node_text_at(stage, "filename")) &&
        !pack_genai_in_doubt(genai, "%s.filename", path))
        pack_report(genai->sink, &pack_rule_genai_missing_key, key->span,
                    "stage `%s` has no `filename`", key->text);
    const struct pack_node *reset = pack_node_get(stage, "reset_session_idx");
    if (pack_genai_int(reset, -1) >= (int64_t)flow->stages->count)
        pack_report(genai->sink, &pack_rule_genai_invalid_value, reset->span,
                    "`reset_session_idx` is %s, and the last stage is number %zu", reset->text,
                    flow->stages->count - 1);
    return !pack_genai_in_doubt(genai, "%s.outputs", path) &&
           !pack_genai_in_doubt(genai, "%s.run_on_prompt", path) &&
           !pack_genai_in_doubt(genai, "%s.run_on_token_gen", path);
}

void pack_genai_check_pipeline(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    struct flow flow = {
        .genai = genai,
        .stages = pack_genai_stages(genai->arena, config->decoder),
        .states = pack_genai_states(config, "decoder"),
    };
    if (config->kind != PACK_GENAI_PIPELINE || !flow.stages)
        return;
    bool clear = !pack_genai_in_doubt(genai, "model.decoder.inputs.past_key_names") &&
                 !pack_genai_in_doubt(genai, "model.decoder.inputs.past_value_names");
    for (size_t i = 0; i < flow.stages->count; i++)
        clear &= check_stage_keys(&flow, i);
    if (!clear)
        return;
    find_managed(&flow);
    check_pass(&flow, "run_on_prompt", "prompt");
    check_pass(&flow, "run_on_token_gen", "token");
    const struct pack_node *window = pack_node_get(config->decoder, "sliding_window");
    if (window && pack_node_bool(pack_node_get(window, "slide_key_value_cache"), true))
        check_layer_sets(&flow);
}
