/* Lowers the model of a `genai_config.json`, fed as ONNX Runtime GenAI feeds it. */
#include "lower/genai/genai.h"

#include "format/genai/providers.h"
#include "format/weights/ort_adapter.h"
#include "lower/lowerings.h"

/* What a pack of a kind that is not run needs, or NULL. */
static const char *unmet_need(const struct pack_genai_config *config)
{
    if (config->kind == PACK_GENAI_PIPELINE && pack_genai_is_multimodal(config))
        return "a runtime that runs a pipeline of vision and decoder stages";
    /* Unless it says otherwise, a sliding window moves the inputs and the cache on the host. */
    const struct pack_node *window = pack_node_get(config->decoder, "sliding_window");
    if (window && (config->kind == PACK_GENAI_PIPELINE ||
                   pack_node_bool(pack_node_get(window, "slide_inputs"), true) ||
                   pack_node_bool(pack_node_get(window, "slide_key_value_cache"), true)))
        return "a runtime that slides a window of fixed size over the sequence";
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return "a runtime for speech transducers";
    if (pack_node_path(config->root, "engine.dynamic_batching"))
        return "a batching engine that manages a paged cache";
    if (pack_genai_cache_is_in_provider(config))
        return "the execution provider that keeps its cache";
    return NULL;
}

static struct pack_file *file_of(const struct pack_genai_lowering *lowering,
                                 const struct pack_genai_graph *entry)
{
    return pack_file_find(lowering->config->directory, entry->filename.text);
}

/* The name that `pack components` lists, unless another section has the same graph. */
static struct pack_name name_of(struct pack_genai_lowering *lowering,
                                const struct pack_genai_graph *entry)
{
    const char *path = file_of(lowering, entry)->path;
    const struct pack_part *part = pack_map_get(&lowering->loaded->by_path, path);
    const char *name = entry->stage ? entry->stage : entry->section;
    if (part && pack_map_add(lowering->builder->arena, &lowering->named, path))
        name = part->name;
    return (struct pack_name){name, entry->filename.span};
}

struct pack_wiring pack_genai_open_entry(struct pack_genai_lowering *lowering,
                                         const struct pack_genai_graph *entry)
{
    lowering->opened[entry - lowering->config->graphs.items] = true;
    return pack_wiring_open(lowering->builder, name_of(lowering, entry), file_of(lowering, entry));
}

struct pack_wiring pack_genai_open(struct pack_genai_lowering *lowering, const char *section)
{
    const struct pack_genai_graph *entry = pack_genai_graph_of(lowering->config, section);
    if (!entry) {
        pack_build_obstacle(lowering->builder, PACK_INVALID, "%s: `model.%s.filename` is missing",
                            lowering->config->file->path, section);
        return (struct pack_wiring){0};
    }
    return pack_genai_open_entry(lowering, entry);
}

void pack_genai_feed(const struct pack_genai_lowering *lowering, struct pack_wiring *wiring,
                     const char *section, const char *key, enum pack_builtin_kind step, int rank)
{
    pack_wiring_feed_rank(wiring, pack_genai_input(lowering->config, section, key).text, step,
                          rank);
}

static const char *decoder_input(const struct pack_genai_lowering *lowering, const char *key)
{
    return pack_genai_input(lowering->config, lowering->config->decoder_key, key).text;
}

static void add_embedding(struct pack_genai_lowering *lowering)
{
    static const char *const features[] = {"image_features", "audio_features"};
    static const char *const results[] = {"inputs_embeds", "per_layer_inputs"};
    const struct pack_genai_config *config = lowering->config;
    struct pack_wiring *embedding = &lowering->generator.embedding;
    struct pack_wiring *decoder = &lowering->generator.decoder;
    *embedding = pack_genai_open(lowering, "embedding");
    pack_genai_feed(lowering, embedding, "embedding", "input_ids", PACK_HOST_TOKENS, 2);
    for (size_t i = 0; i < PACK_COUNT_OF(features); i++)
        pack_wiring_no_features(embedding, pack_genai_input(config, "embedding", features[i]).text,
                                lowering->builder->geometry->hidden_size.value);
    for (size_t i = 0; i < PACK_COUNT_OF(results); i++)
        pack_wiring_connect(decoder, decoder_input(lowering, results[i]), embedding,
                            pack_genai_output(config, "embedding", results[i]).text);
    pack_wiring_role(decoder, decoder_input(lowering, "inputs_embeds"), "inputs_embeds");
}

/* A graph that was compiled for one length may take its mask at that length too. */
static bool has_fixed_cache(const struct pack_geometry *geometry)
{
    const struct pack_state *first = geometry->states.items;
    return first && first->sequence_axis >= 0 && first->sizes[first->sequence_axis].value > 0;
}

static int rank_of_positions(const struct pack_genai_lowering *lowering,
                             const struct pack_wiring *decoder)
{
    const struct pack_graph_port *port =
        pack_wiring_input(decoder, decoder_input(lowering, "position_ids"));
    if (port && lowering->config->kind == PACK_GENAI_UNKNOWN)
        return port->type.rank == 3 ? 3 : 2;
    if (port && port->type.rank == PACK_UNKNOWN)
        return pack_genai_has_3d_positions(lowering->config) ? 3 : 2;
    return port && port->type.rank != 2 && pack_genai_allows_3d_positions(lowering->config) ? 3 : 2;
}

void pack_genai_feed_decoder(const struct pack_genai_lowering *lowering,
                             struct pack_wiring *decoder)
{
    pack_wiring_feed_rank(decoder, decoder_input(lowering, "input_ids"), PACK_HOST_TOKENS, 2);
    if (has_fixed_cache(lowering->builder->geometry))
        pack_wiring_feed(decoder, decoder_input(lowering, "attention_mask"), PACK_HOST_MASK);
    else
        pack_wiring_feed_rank(decoder, decoder_input(lowering, "attention_mask"), PACK_HOST_MASK,
                              2);
    pack_wiring_feed_rank(decoder, decoder_input(lowering, "position_ids"), PACK_HOST_POSITIONS,
                          rank_of_positions(lowering, decoder));
    pack_wiring_feed(decoder, decoder_input(lowering, "current_sequence_length"),
                     PACK_HOST_TOTAL_LENGTH);
    pack_wiring_feed(decoder, decoder_input(lowering, "total_sequence_length"),
                     PACK_HOST_TOTAL_LENGTH);
    pack_wiring_feed(decoder, decoder_input(lowering, "past_sequence_length"),
                     PACK_HOST_LAST_POSITION);
    PACK_EACH (port, decoder->graph->main->inputs) {
        if (pack_genai_is_logits_limit(port->name))
            pack_wiring_feed(decoder, port->name, PACK_HOST_ZEROS);
    }
}

/* An input that only an `.onnx_adapter` gives is zero, which changes nothing, until a run selects
 * that adapter. */
static void feed_adapter_inputs(const struct pack_genai_lowering *lowering,
                                struct pack_wiring *decoder)
{
    PACK_EACH (part, lowering->loaded->inventory->parts) {
        struct pack_file *file = (*part)->files.count ? (*part)->files.items[0] : NULL;
        if ((*part)->unit != lowering->loaded->unit || !file ||
            !pack_ends_with(file->name, ".onnx_adapter"))
            continue;
        PACK_EACH (parameter, pack_ort_adapter_read(file)->parameters) {
            const struct pack_graph_port *port = pack_wiring_input(decoder, parameter->name);
            if (port && !port->has_initializer && !pack_wiring_is_fed(decoder, port->name))
                pack_wiring_zeros(decoder, port->name, parameter->type);
        }
    }
}

static void add_model(struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    struct pack_generator *generator = &lowering->generator;
    const char *logits = pack_genai_output(config, config->decoder_key, "logits").text;
    generator->logits = logits ? logits : "";
    if (config->kind == PACK_GENAI_PIPELINE) {
        pack_genai_lower_pipeline(lowering);
        return;
    }
    generator->decoder = pack_genai_open(lowering, config->decoder_key);
    if (!generator->decoder.graph)
        return;
    pack_genai_describe_states(lowering, generator->decoder.graph);
    if (config->kind == PACK_GENAI_ENCODER_DECODER) {
        pack_genai_lower_encoder(lowering);
        return;
    }
    generator->if_unfed = PACK_INVALID;
    if (pack_genai_is_multimodal(config) ||
        (config->kind == PACK_GENAI_UNKNOWN && pack_genai_graph_of(config, "embedding")))
        add_embedding(lowering);
    pack_genai_feed_decoder(lowering, &generator->decoder);
    feed_adapter_inputs(lowering, &generator->decoder);
    if (lowering->sees_image)
        pack_genai_lower_vision(lowering);
}

static void add_end_ids(const struct pack_genai_lowering *lowering)
{
    struct pack_program *program = lowering->builder->program;
    const struct pack_node *model = lowering->config->model;
    const struct pack_node *ends = pack_node_get(model, "eos_token_id");
    size_t listed = pack_node_list_size(ends);
    for (size_t i = 0; i < listed; i++)
        PACK_APPEND(program->arena, program->end_ids, pack_genai_int(ends->items[i], -1));
    int64_t only = pack_genai_int(ends, pack_genai_int(pack_node_get(model, "pad_token_id"), -1));
    if (!listed && only >= 0)
        PACK_APPEND(program->arena, program->end_ids, only);
}

/* The graphs that the program has no use for are components that are never called. */
static void add_idle_graphs(struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    bool is_draft = pack_streq(config->decoder_key, "draft");
    PACK_EACH (entry, config->graphs) {
        bool is_decoder = pack_streq(entry->section, config->decoder_key);
        if (lowering->opened[entry - config->graphs.items] || (is_draft && !is_decoder))
            continue;
        struct pack_file *file = file_of(lowering, entry);
        const struct pack_graph *graph = pack_readable_graph(file);
        pack_build_graph(lowering->builder, name_of(lowering, entry), file, graph);
        if (graph && entry->loaded && is_decoder)
            pack_genai_describe_states(lowering, graph);
    }
}

static void add_obstacles(const struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    struct pack_error error;
    enum pack_status status = pack_problem_status(&config->problem, &error);
    if (status != PACK_OK)
        pack_build_obstacle(lowering->builder, status, "%s", error.message);
    /* A type that is newer than the known ones is most likely one more decoder. */
    if (config->kind == PACK_GENAI_UNKNOWN && pack_genai_graph_of(config, "encoder"))
        pack_build_obstacle(lowering->builder, PACK_INVALID, "%s: `model.type` is not a known type",
                            config->file->path);
    else if (unmet_need(config))
        pack_build_obstacle(lowering->builder, PACK_UNSUPPORTED, "this `%s` model needs %s",
                            config->type.text, unmet_need(config));
}

static struct pack_program *lower(const struct pack_loaded_unit *loaded,
                                  const struct pack_genai_config *config, bool sees_image)
{
    const struct pack_genai_graph *decoder = pack_genai_graph_of(config, config->decoder_key);
    struct pack_genai_lowering lowering = {
        .loaded = loaded,
        .config = config,
        .sees_image = sees_image,
        .generator =
            pack_generator_begin(config->directory, decoder ? decoder->filename.span
                                                            : PACK_FILE_SPAN(config->file->path)),
    };
    lowering.builder = lowering.generator.builder;
    lowering.opened = PACK_NEW_ARRAY(lowering.builder->arena, bool, config->graphs.count);
    lowering.builder->program->manifest = config->file;
    pack_genai_describe(&lowering);
    add_end_ids(&lowering);
    add_obstacles(&lowering);
    if (lowering.builder->program->obstacle.status == PACK_OK)
        add_model(&lowering);
    add_idle_graphs(&lowering);
    return pack_generator_finish(&lowering.generator);
}

struct pack_program *pack_lower_genai(const struct pack_loaded_unit *loaded)
{
    return lower(loaded, pack_genai_read(loaded->unit->genai_config), false);
}

struct pack_program *pack_lower_genai_image(const struct pack_loaded_unit *loaded)
{
    const struct pack_genai_config *config = pack_genai_read(loaded->unit->genai_config);
    return pack_genai_graph_of(config, "vision") ? lower(loaded, config, true) : NULL;
}

struct pack_program *pack_lower_genai_draft(const struct pack_loaded_unit *loaded)
{
    const struct pack_genai_config *draft = pack_genai_read(loaded->unit->genai_config)->draft;
    return draft ? lower(loaded, draft, false) : NULL;
}
