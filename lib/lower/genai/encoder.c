/* The two encoder-decoder models of ONNX Runtime GenAI: Whisper, and Marian with recurrent state.
 */
#include "lower/genai/genai.h"
#include "lower/states.h"

/* Whisper's vocabulary ends in its special tokens: the start, one for each language, two tasks,
 * three marks, the one that turns timestamps off, and the timestamps. Only the number of languages
 * differs between releases, and the English models, which are one token short, use none. */
enum {
    WHISPER_ENGLISH_VOCABULARY = 51864,
    WHISPER_LARGEST_VOCABULARY = 51866,
    WHISPER_START = 50258,
    WHISPER_TIMESTAMPS = 1501,
    WHISPER_MARKS = 3,
    MARIAN_STATE_SLOTS = 3,
};

static int64_t start_id(const struct pack_genai_lowering *lowering)
{
    return pack_genai_int(pack_node_get(lowering->config->model, "bos_token_id"), 0);
}

static void force(struct pack_generator *generator, int64_t step, int64_t first, int64_t last)
{
    struct pack_token_rule *rule = pack_generator_rule(generator, step, true);
    for (int64_t id = first; id <= last; id++)
        PACK_APPEND(generator->builder->arena, rule->ids, id);
}

/* The runtime leaves the first tokens to its caller. Here the model names the language that it
 * hears, and is then told to transcribe without timestamps. */
static void start_transcription(struct pack_genai_lowering *lowering)
{
    struct pack_generator *generator = &lowering->generator;
    int64_t vocabulary = lowering->builder->geometry->vocabulary.value;
    int64_t no_timestamps = vocabulary - WHISPER_TIMESTAMPS - 1;
    int64_t transcribe = no_timestamps - WHISPER_MARKS - 1;
    if (vocabulary < WHISPER_ENGLISH_VOCABULARY || vocabulary > WHISPER_LARGEST_VOCABULARY) {
        pack_generator_start_from(generator, start_id(lowering));
    } else if (vocabulary == WHISPER_ENGLISH_VOCABULARY) {
        pack_generator_start_from(generator, WHISPER_START - 1);
        force(generator, 0, no_timestamps, no_timestamps);
    } else {
        pack_generator_start_from(generator, WHISPER_START);
        force(generator, 0, WHISPER_START + 1, transcribe - 2);
        force(generator, 1, transcribe, transcribe);
        force(generator, 2, no_timestamps, no_timestamps);
    }
}

/* The runtime allocates it for the encoder to fill, and asks no graph for its sizes. */
static void describe_cross_cache(const struct pack_genai_lowering *lowering,
                                 const struct pack_graph_port *port, struct pack_name output,
                                 int64_t layer)
{
    struct pack_state *state =
        pack_describe_state(lowering->builder, PACK_STATE_CROSS_CACHE,
                            lowering->generator.decoder.graph, port, output, false);
    state->layer = layer;
    if (state->rank != 4)
        return;
    state->sizes[1] = pack_genai_size(lowering->config, "model.decoder.num_attention_heads", 0);
    state->sizes[3] = lowering->builder->geometry->head_size;
}

static void connect_cross_cache(struct pack_genai_lowering *lowering,
                                const struct pack_wiring *encoder, const char *output_key,
                                const char *input_key)
{
    struct pack_wiring *decoder = &lowering->generator.decoder;
    struct pack_name present = pack_genai_output(lowering->config, "encoder", output_key);
    struct pack_name past = pack_genai_input(lowering->config, "decoder", input_key);
    PACK_EACH (port, decoder->graph->main->inputs) {
        int64_t layer = pack_template_match(past.text, port->name);
        if (layer < 0 || !pack_template_is_valid(present.text))
            continue;
        struct pack_name output = {
            pack_template_expand(lowering->builder->arena, present.text, layer), present.span};
        pack_wiring_connect(decoder, port->name, encoder, output.text);
        if (pack_wiring_is_fed(decoder, port->name))
            describe_cross_cache(lowering, port, output, layer);
    }
}

static void connect(struct pack_genai_lowering *lowering, const struct pack_wiring *encoder,
                    const char *output_key)
{
    const struct pack_genai_config *config = lowering->config;
    pack_wiring_connect(&lowering->generator.decoder,
                        pack_genai_input(config, "decoder", "encoder_hidden_states").text, encoder,
                        pack_genai_output(config, "encoder", output_key).text);
}

static void lower_whisper(struct pack_genai_lowering *lowering, struct pack_wiring *encoder)
{
    const struct pack_genai_config *config = lowering->config;
    const char *processor = pack_node_text(pack_node_path(config->model, "speech.config_filename"));
    pack_lower_audio(encoder, pack_genai_input(config, "encoder", "audio_features").text,
                     pack_file_find(config->directory, pack_is_blank(processor)
                                                           ? PACK_AUDIO_PROCESSOR_CONFIG
                                                           : processor),
                     pack_audio_features_from_transforms);
    pack_wiring_call_all(encoder, (struct pack_sequence){0});
    connect(lowering, encoder, "encoder_hidden_states");
    connect_cross_cache(lowering, encoder, "cross_present_key_names", "cross_past_key_names");
    connect_cross_cache(lowering, encoder, "cross_present_value_names", "cross_past_value_names");
    pack_genai_feed(lowering, &lowering->generator.decoder, "decoder", "input_ids",
                    PACK_HOST_TOKENS, 2);
    start_transcription(lowering);
}

static void describe_marian_state(struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    const struct pack_wiring *decoder = &lowering->generator.decoder;
    struct pack_name input = pack_genai_input(config, "decoder", "rnn_states_prev");
    struct pack_name output = pack_genai_output(config, "decoder", "rnn_states");
    const struct pack_graph_port *port = pack_wiring_input(decoder, input.text);
    if (!port || !output.text)
        return;
    struct pack_state *state = pack_describe_state(lowering->builder, PACK_STATE_RECURRENT,
                                                   decoder->graph, port, output, false);
    state->input = input;
    state->rank = 3;
    state->batch_axis = 1;
    state->sizes = PACK_NEW_ARRAY(lowering->builder->arena, struct pack_size, 3);
    state->sizes[0] = PACK_SIZE(MARIAN_STATE_SLOTS);
    state->sizes[1] = PACK_SIZE(1);
    state->sizes[2] = pack_genai_size(config, "model.encoder.hidden_size", 0);
}

static void lower_marian(struct pack_genai_lowering *lowering, struct pack_wiring *encoder)
{
    struct pack_wiring *decoder = &lowering->generator.decoder;
    struct pack_sequence source = pack_lower_source(lowering->builder, PACK_HOST_CLOSED_SOURCE);
    pack_genai_feed(lowering, encoder, "encoder", "input_ids", PACK_HOST_TOKENS, 2);
    pack_genai_feed(lowering, encoder, "encoder", "attention_mask", PACK_HOST_MASK, 2);
    pack_wiring_call_all(encoder, source);
    connect(lowering, encoder, "encoder_outputs");
    pack_lower_source_mask(
        decoder, pack_genai_input(lowering->config, "decoder", "encoder_attention_mask").text,
        source);
    if (encoder->graph) {
        PACK_EACH (port, encoder->graph->main->outputs) {
            if (pack_starts_with(port->name, "cached_source_projection_"))
                pack_wiring_connect(decoder, port->name, encoder, port->name);
        }
    }
    pack_genai_feed(lowering, decoder, "decoder", "input_ids", PACK_HOST_TOKENS, 1);
    pack_genai_feed(lowering, decoder, "decoder", "past_key_values_length", PACK_HOST_PAST_LENGTH,
                    1);
    describe_marian_state(lowering);
    pack_generator_start_from(&lowering->generator, start_id(lowering));
}

void pack_genai_lower_encoder(struct pack_genai_lowering *lowering)
{
    struct pack_wiring encoder = pack_genai_open(lowering, "encoder");
    if (pack_streq(lowering->config->type.text, "whisper"))
        lower_whisper(lowering, &encoder);
    else
        lower_marian(lowering, &encoder);
    pack_wiring_require_fed(&encoder, PACK_UNSUPPORTED);
}
