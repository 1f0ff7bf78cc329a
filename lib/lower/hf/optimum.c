/* A model that has no manifest, from the names that Optimum gives its graphs and their ports. */
#include <string.h>

#include "format/hf/config.h"
#include "format/hf/export.h"
#include "lower/hf/hf.h"
#include "lower/lowerings.h"

struct optimum {
    const struct pack_loaded_unit *loaded;
    struct pack_file *directory; /* of the configs */
    struct pack_export_graphs export;
    struct pack_generator generator;
    struct pack_wiring *decoders[2];
};

/* Classifiers and masked language models also turn `input_ids` into `logits`. */
static bool is_decoder(const struct pack_graph *graph, struct pack_file *directory)
{
    const struct pack_graph_port *logits = pack_graph_output(graph, "logits");
    if (!logits ||
        !(pack_graph_input(graph, "input_ids") || pack_graph_input(graph, "inputs_embeds")))
        return false;
    const struct pack_node *classes =
        pack_node_get(pack_hf_tree(directory, PACK_MODEL_CONFIG), "architectures");
    const char *class = pack_node_text(pack_node_at(classes, 0));
    bool scores = class && (strstr(class, "Masked") || strstr(class, "Classification"));
    return pack_graph_gives_present(graph) || (logits->type.rank != 2 && !scores);
}

static struct pack_wiring open_graph(struct optimum *optimum, struct pack_file *file)
{
    struct pack_wiring wiring =
        pack_wiring_open_listed(optimum->generator.builder, optimum->loaded, file);
    wiring.converts = true;
    return wiring;
}

static void open_decoders(struct optimum *optimum, struct pack_file *file)
{
    struct pack_generator *generator = &optimum->generator;
    struct pack_file *const *graphs = optimum->export.graphs;
    bool is_first = file == graphs[PACK_EXPORT_FIRST_DECODER];
    if (is_first && graphs[PACK_EXPORT_LATER_DECODER]) {
        generator->prefill = open_graph(optimum, file);
        file = graphs[PACK_EXPORT_LATER_DECODER];
    }
    generator->decoder = open_graph(optimum, file);
    generator->builder->program->is_equivalent =
        graphs[PACK_EXPORT_MERGED_DECODER] && file != graphs[PACK_EXPORT_MERGED_DECODER];
    optimum->decoders[0] = &generator->prefill;
    optimum->decoders[1] = &generator->decoder;
    for (size_t i = 0; i < PACK_COUNT_OF(optimum->decoders); i++) {
        struct pack_wiring *decoder = optimum->decoders[i];
        pack_hf_feed_text(decoder);
        pack_wiring_feed(decoder, "decoder_attention_mask", PACK_HOST_MASK);
        pack_wiring_feed(decoder, "cache_position", PACK_HOST_POSITIONS);
        pack_wiring_feed(decoder, "use_cache_branch", PACK_HOST_PAST_LENGTH);
        pack_wiring_feed(decoder, "num_logits_to_keep", PACK_HOST_ZEROS);
    }
}

static bool decoders_take(const struct optimum *optimum, const char *port)
{
    return pack_wiring_input(optimum->decoders[0], port) ||
           pack_wiring_input(optimum->decoders[1], port);
}

/* Under another name than Optimum's, it is the only graph of the unit that embeds tokens. */
static struct pack_file *find_embedding(const struct optimum *optimum)
{
    struct pack_file *found = optimum->export.graphs[PACK_EXPORT_EMBEDDING];
    if (found)
        return found;
    PACK_EACH (part, optimum->loaded->graphs) {
        if (!pack_streq((*part)->role, "embedding"))
            continue;
        if (found)
            return NULL;
        found = (*part)->graph;
    }
    return found;
}

static void add_embedding(struct optimum *optimum)
{
    struct pack_wiring *embedding = &optimum->generator.embedding;
    struct pack_file *file = find_embedding(optimum);
    if (!file) {
        pack_build_obstacle(optimum->generator.builder, PACK_UNSUPPORTED,
                            "the pack has no one graph that makes the `inputs_embeds` of its "
                            "decoder");
        return;
    }
    *embedding = open_graph(optimum, file);
    if (!embedding->graph)
        return;
    pack_wiring_feed(embedding, "input_ids", PACK_HOST_TOKENS);
    pack_wiring_no_features(embedding, "image_features", PACK_UNKNOWN);
    pack_wiring_no_features(embedding, "audio_features", PACK_UNKNOWN);
    for (size_t i = 0; i < PACK_COUNT_OF(optimum->decoders); i++) {
        PACK_EACH (port, embedding->graph->main->outputs)
            pack_wiring_connect(optimum->decoders[i], port->name, embedding, port->name);
        pack_wiring_role(optimum->decoders[i], "inputs_embeds", "inputs_embeds");
    }
}

/* An input that is neither text nor log-mel features is left to the request. */
static void add_encoder(struct optimum *optimum, struct pack_file *file)
{
    struct pack_wiring encoder = open_graph(optimum, file);
    struct pack_sequence source = {0};
    if (!encoder.graph || !encoder.graph->main->outputs.count)
        return;
    if (pack_wiring_input(&encoder, "input_ids")) {
        source = pack_lower_source(encoder.builder, PACK_HOST_SOURCE);
        pack_hf_feed_text(&encoder);
        for (size_t i = 0; i < PACK_COUNT_OF(optimum->decoders); i++)
            pack_lower_source_mask(optimum->decoders[i], "encoder_attention_mask", source);
    }
    pack_lower_audio(&encoder, "input_features",
                     pack_file_find(optimum->directory, PACK_PREPROCESSOR_CONFIG),
                     pack_audio_features_from_settings);
    pack_wiring_require_any_length(&encoder, false);
    pack_wiring_ask(&encoder, "");
    pack_wiring_call_all(&encoder, source);
    const char *states = pack_graph_output(encoder.graph, "last_hidden_state")
                             ? "last_hidden_state"
                             : encoder.graph->main->outputs.items[0].name;
    for (size_t i = 0; i < PACK_COUNT_OF(optimum->decoders); i++)
        pack_wiring_connect(optimum->decoders[i], "encoder_hidden_states", &encoder, states);
}

static void follow_encoder(struct optimum *optimum)
{
    struct pack_file *file = optimum->export.graphs[PACK_EXPORT_ENCODER];
    if (file)
        add_encoder(optimum, file);
    else
        pack_build_obstacle(optimum->generator.builder, PACK_UNSUPPORTED,
                            "this is the decoder of an encoder-decoder model, and there is no "
                            "`%s.onnx` beside it",
                            pack_export_stem(PACK_EXPORT_ENCODER));
    pack_hf_start_decoder(&optimum->generator, optimum->directory);
}

struct pack_program *pack_lower_optimum(const struct pack_loaded_unit *loaded,
                                        const struct pack_part *part)
{
    struct pack_file *file = part->graph;
    struct optimum optimum = {loaded, pack_hf_directory(part), .export = pack_export_of(file)};
    if (!is_decoder(pack_graph_read(file), optimum.directory) ||
        (file == optimum.export.graphs[PACK_EXPORT_LATER_DECODER] &&
         (optimum.export.graphs[PACK_EXPORT_FIRST_DECODER] ||
          optimum.export.graphs[PACK_EXPORT_MERGED_DECODER])))
        return NULL;
    struct pack_generator *generator = &optimum.generator;
    *generator = pack_generator_begin(loaded->unit->directory, PACK_FILE_SPAN(file->path));
    pack_hf_describe(generator->builder, optimum.directory);
    open_decoders(&optimum, file);
    if (decoders_take(&optimum, "encoder_hidden_states") ||
        decoders_take(&optimum, "encoder_attention_mask"))
        follow_encoder(&optimum);
    if (decoders_take(&optimum, "inputs_embeds"))
        add_embedding(&optimum);
    if (generator->decoder.graph)
        pack_hf_describe_states(generator->builder, generator->decoder.graph);
    return pack_generator_finish(generator);
}
