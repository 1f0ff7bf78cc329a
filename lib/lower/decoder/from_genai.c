/* Plans the decoder of a `genai_config.json`, fed as ONNX Runtime GenAI feeds it. */
#include "format/genai/ports.h"
#include "lower/decoder/plan.h"

static const char *input_name(const struct pack_genai_config *config, const char *key)
{
    return pack_genai_input(config, "decoder", key).text;
}

/* What a pack of a kind that is not run needs, or NULL. */
static const char *unmet_need(const struct pack_genai_config *config)
{
    if (config->kind == PACK_GENAI_PIPELINE)
        return "a runtime that runs a pipeline of decoder stages";
    if (config->kind == PACK_GENAI_ENCODER_DECODER)
        return "a runtime for encoder-decoder models";
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return "a runtime for speech transducers";
    if (pack_node_path(config->root, "engine.dynamic_batching"))
        return "a batching engine that manages a paged cache";
    if (pack_genai_cache_is_in_provider(config))
        return "the execution provider that keeps its cache";
    return NULL;
}

static enum pack_status open_section(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                                     const struct pack_genai_config *config, const char *section)
{
    const struct pack_genai_graph *named = pack_genai_graph_of(config, section);
    if (!named)
        return pack_fail(plan->error, PACK_INVALID, "%s: `model.%s.filename` is missing",
                         config->file->path, section);
    return pack_decoding_open(plan, graph, section,
                              pack_file_find(config->directory, named->filename.text),
                              named->filename.span);
}

static enum pack_status plan_embedding(struct pack_decoding *plan,
                                       const struct pack_genai_config *config)
{
    PACK_TRY(open_section(plan, &plan->embedding, config, "embedding"));
    int64_t width = pack_genai_int(pack_node_get(config->decoder, "hidden_size"), PACK_UNKNOWN);
    pack_decoding_feed(plan, &plan->embedding,
                       pack_genai_input(config, "embedding", "input_ids").text, PACK_HOST_TOKENS);
    pack_decoding_no_features(plan, pack_genai_input(config, "embedding", "image_features").text,
                              width);
    pack_decoding_no_features(plan, pack_genai_input(config, "embedding", "audio_features").text,
                              width);
    pack_decoding_link(plan, pack_genai_output(config, "embedding", "inputs_embeds").text,
                       input_name(config, "inputs_embeds"));
    pack_decoding_link(plan, pack_genai_output(config, "embedding", "per_layer_inputs").text,
                       input_name(config, "per_layer_inputs"));
    return PACK_OK;
}

static void plan_feeds(struct pack_decoding *plan, const struct pack_genai_config *config)
{
    struct pack_decoding_graph *decoder = &plan->decoder;
    pack_decoding_feed(plan, decoder, input_name(config, "input_ids"), PACK_HOST_TOKENS);
    pack_decoding_feed(plan, decoder, input_name(config, "attention_mask"), PACK_HOST_MASK);
    pack_decoding_feed(plan, decoder, input_name(config, "position_ids"), PACK_HOST_POSITIONS);
    pack_decoding_feed(plan, decoder, input_name(config, "current_sequence_length"),
                       PACK_HOST_TOTAL_LENGTH);
    pack_decoding_feed(plan, decoder, input_name(config, "total_sequence_length"),
                       PACK_HOST_TOTAL_LENGTH);
    pack_decoding_feed(plan, decoder, input_name(config, "past_sequence_length"),
                       PACK_HOST_LAST_POSITION);
    PACK_EACH (port, decoder->graph->main->inputs) {
        if (pack_genai_is_logits_limit(port->name))
            pack_decoding_feed(plan, decoder, port->name, PACK_HOST_ZEROS);
    }
}

static enum pack_status plan_states(struct pack_decoding *plan,
                                    const struct pack_genai_config *config)
{
    struct pack_cache_geometry geometry = {
        .heads =
            pack_genai_int(pack_node_get(config->decoder, "num_key_value_heads"), PACK_UNKNOWN),
        .head_size = pack_genai_int(pack_node_get(config->decoder, "head_size"), PACK_UNKNOWN),
    };
    if (pack_node_bool(pack_node_path(config->root, "search.past_present_share_buffer"), false))
        pack_decoding_allow_sharing(plan);
    struct pack_genai_states states = pack_genai_states(plan->arena, config, "decoder");
    for (const struct pack_genai_state *state = states.items; state < states.items + states.count;
         state++) {
        PACK_EACH (port, plan->decoder.graph->main->inputs) {
            int64_t layer = pack_template_match(state->input.text, port->name);
            if (layer >= 0)
                PACK_TRY(pack_decoding_state(
                    plan, port->name, pack_template_expand(plan->arena, state->output.text, layer),
                    state->is_cache ? &geometry : NULL));
        }
    }
    return PACK_OK;
}

static void plan_ends(struct pack_decoding *plan, const struct pack_genai_config *config)
{
    const struct pack_node *ends = pack_node_get(config->model, "eos_token_id");
    size_t listed = pack_node_list_size(ends);
    for (size_t i = 0; i < listed; i++)
        PACK_APPEND(plan->arena, plan->program->end_ids, pack_genai_int(ends->items[i], -1));
    int64_t pad = pack_genai_int(pack_node_get(config->model, "pad_token_id"), -1);
    int64_t only = pack_genai_int(ends, pad);
    if (!listed && only >= 0)
        PACK_APPEND(plan->arena, plan->program->end_ids, only);
    pack_decoding_limit(plan, pack_genai_int(pack_node_get(config->model, "context_length"), 0));
}

/* Lists the graphs that a text prompt has no use for, as components that are never invoked. */
static void add_idle_graphs(struct pack_decoding *plan, const struct pack_genai_config *config)
{
    PACK_EACH (graph, config->graphs) {
        if (graph->stage || pack_streq(graph->section, plan->decoder.name) ||
            pack_streq(graph->section, plan->embedding.name))
            continue;
        struct pack_stage idle = {
            .name = {graph->section, graph->filename.span},
            .artifact = graph->filename,
        };
        PACK_APPEND(plan->arena, plan->program->components, idle);
    }
}

enum pack_status pack_decoding_from_genai(struct pack_decoding *plan)
{
    struct pack_file *config_file = plan->unit->genai_config;
    const struct pack_genai_config *config = pack_genai_read(config_file);
    PACK_TRY(pack_problem_status(&config->problem, plan->error));
    if (config->kind == PACK_GENAI_UNKNOWN)
        return pack_fail(plan->error, PACK_INVALID, "%s: `model.type` is not a known type",
                         config_file->path);
    const char *need = unmet_need(config);
    if (need)
        return pack_fail(plan->error, PACK_UNSUPPORTED,
                         "this `%s` model needs %s; only plain text decoders are run",
                         config->type.text, need);

    plan->names_every_input = true;
    plan->logits = pack_genai_output(config, "decoder", "logits").text;
    PACK_TRY(open_section(plan, &plan->decoder, config, "decoder"));
    if (config->kind == PACK_GENAI_VISION || config->kind == PACK_GENAI_VISION_SPEECH)
        PACK_TRY(plan_embedding(plan, config));
    plan_feeds(plan, config);
    plan_ends(plan, config);
    add_idle_graphs(plan, config);
    return plan_states(plan, config);
}
