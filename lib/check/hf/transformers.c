/* An export of Optimum or for transformers.js: the graphs and the configs that its model needs. */
#include "check/hf/hf.h"
#include "check/tokenizer/tokenizer.h"
#include "diag/rules/decoder.def"
#include "format/hf/export.h"
#include "format/onnx/port_names.h"

/* Optimum exports through PyTorch, and has its own names for graphs and for the first axis. */
static bool is_from_optimum(const struct pack_part *part)
{
    const struct pack_graph *graph = pack_readable_graph(part->graph);
    if (!graph || pack_export_role(part->graph) == PACK_EXPORT_OTHER || !graph->main->inputs.count)
        return false;
    return pack_is_one_of(graph->producer, "pytorch onnx.quantize onnxruntime.transformers "
                                           "optimum-onnx") &&
           pack_streq(pack_type_symbol(&graph->main->inputs.items[0].type, 0), "batch_size");
}

/* Anyone may call a graph `model.onnx`, but hardly in a folder `onnx`. */
static bool has_telling_name(const struct pack_file *graph)
{
    const enum pack_export_role role = pack_export_role(graph);
    return role != PACK_EXPORT_OTHER &&
           (role != PACK_EXPORT_MODEL || pack_streq(graph->parent->name, "onnx"));
}

static bool is_export(const struct pack_export_folder *folder)
{
    const struct pack_node *config = pack_hf_tree(folder->directory, PACK_MODEL_CONFIG);
    /* These are timm's and diffusers'. */
    if (pack_node_get(config, "architecture") || pack_node_get(config, "_class_name"))
        return false;
    bool has_named_graph = false, has_optimum_graph = false;
    PACK_EACH (part, folder->graphs) {
        const struct pack_graph *graph = pack_readable_graph((*part)->graph);
        if ((graph && pack_streq(graph->producer, "onnxruntime-genai") &&
             (*part)->graph->parent == folder->directory) ||
            (*part)->needs.count)
            return false;
        has_named_graph |= pack_export_role((*part)->graph) != PACK_EXPORT_OTHER;
        has_optimum_graph |=
            is_from_optimum(*part) || (!config && has_telling_name((*part)->graph));
    }
    const bool is_unreadable =
        !config && pack_file_if_present(folder->directory, PACK_MODEL_CONFIG);
    if (is_unreadable || pack_node_get(config, "model_type"))
        return has_named_graph;
    return has_optimum_graph &&
           pack_file_has_any(folder->directory,
                             PACK_MODEL_CONFIG " " PACK_TOKENIZER_CONFIG " " PACK_GENERATION_CONFIG
                                               " " PACK_PREPROCESSOR_CONFIG);
}

static struct pack_diag *report_missing(const struct pack_export_folder *folder,
                                        struct pack_file *graph, enum pack_export_role role,
                                        const char *reason)
{
    struct pack_check *check = folder->check;
    struct pack_file *wanted =
        pack_file_find(graph->parent, pack_format(check->arena, "%s.onnx", pack_export_stem(role)));
    return pack_report_cause(check->sink, pack_cause_in(check->sink, "absent graph", wanted),
                             &pack_rule_export_graph_missing, PACK_FILE_SPAN(graph->path),
                             "there is no `%s`, at any precision, though `%s` %s", wanted->path,
                             graph->name, reason);
}

static bool has_role(const struct pack_export_folder *folder, const char *role)
{
    PACK_EACH (part, folder->graphs) {
        if (pack_streq((*part)->role, role))
            return true;
    }
    return false;
}

static void check_decoder(const struct pack_export_folder *folder, const struct pack_graph *graph,
                          struct pack_file *const *partners)
{
    struct pack_file *file = graph->file;
    if (pack_graph_follows_encoder(graph) && !partners[PACK_EXPORT_ENCODER] &&
        !partners[PACK_EXPORT_VISION] && !partners[PACK_EXPORT_AUDIO])
        report_missing(folder, file, PACK_EXPORT_ENCODER, "takes an encoder's output");
    if (pack_graph_input(graph, "inputs_embeds") && !partners[PACK_EXPORT_EMBEDDING] &&
        !has_role(folder, "embedding"))
        report_missing(folder, file, PACK_EXPORT_EMBEDDING, "takes `inputs_embeds`");
    if (partners[PACK_EXPORT_MERGED_DECODER])
        return;
    if (!partners[PACK_EXPORT_FIRST_DECODER] && pack_graph_follows_encoder(graph)) {
        struct pack_sink *sink = folder->check->sink;
        pack_diag_fold(sink,
                       report_missing(folder, file, PACK_EXPORT_MERGED_DECODER,
                                      "needs that, or `decoder_model.onnx`, for the first token"),
                       pack_sink_find(sink, &pack_rule_decoder_port_missing, file->path, NULL));
    } else if (!partners[PACK_EXPORT_LATER_DECODER] && pack_graph_follows_encoder(graph) &&
               pack_graph_gives_present(graph)) {
        report_missing(folder, file, PACK_EXPORT_LATER_DECODER,
                       "gives a cache; Optimum loads it only with `use_cache=False`")
            ->severity = PACK_WARNING;
    }
}

static void check_partners(const struct pack_export_folder *folder, const struct pack_graph *graph)
{
    const enum pack_export_role role = pack_export_role(graph->file);
    if (role == PACK_EXPORT_MODEL || role == PACK_EXPORT_OTHER)
        return;
    const struct pack_export_graphs export = pack_export_of(graph->file);
    struct pack_file *const *partners = export.graphs;
    const bool has_decoder = partners[PACK_EXPORT_MERGED_DECODER] ||
                             partners[PACK_EXPORT_FIRST_DECODER] ||
                             partners[PACK_EXPORT_LATER_DECODER];
    if (role >= PACK_EXPORT_MERGED_DECODER && role <= PACK_EXPORT_FIRST_DECODER)
        check_decoder(folder, graph, partners);
    else if (!has_decoder && role == PACK_EXPORT_ENCODER &&
             pack_node_bool(pack_node_get(folder->config, "is_encoder_decoder"), false))
        report_missing(folder, graph->file, PACK_EXPORT_MERGED_DECODER,
                       "is only the encoder of an encoder-decoder model, which needs a decoder");
    else if (!has_decoder && role == PACK_EXPORT_EMBEDDING && !has_role(folder, "text"))
        report_missing(folder, graph->file, PACK_EXPORT_MERGED_DECODER,
                       "only embeds tokens for a decoder");
}

/* The first graph that has one of these inputs, or NULL. */
static const struct pack_graph *taker_of(const struct pack_export_folder *folder, const char *names)
{
    PACK_EACH (part, folder->graphs) {
        const struct pack_graph *graph = pack_readable_graph((*part)->graph);
        for (size_t i = 0; graph && i < graph->main->inputs.count; i++) {
            if (pack_is_one_of(graph->main->inputs.items[i].name, names))
                return graph;
        }
    }
    return NULL;
}

/* Transformers 5 saves a processor's settings in `processor_config.json` instead. */
static void check_preprocessor(const struct pack_export_folder *folder)
{
    const struct pack_graph *taker = taker_of(folder, "input_features input_values pixel_values");
    struct pack_file *file = pack_file_find(folder->directory, PACK_PREPROCESSOR_CONFIG);
    struct pack_file *newer = pack_file_if_present(folder->directory, "processor_config.json");
    if (taker)
        pack_require_hf_json(
            folder->check, file->kind == PACK_FILE_MISSING && newer ? newer : file, PACK_NOWHERE,
            pack_format(folder->check->arena, "which says how to make the input of `%s`",
                        taker->file->path));
}

bool pack_check_transformers_export(struct pack_export_folder *folder)
{
    struct pack_check *check = folder->check;
    if (!is_export(folder))
        return false;
    struct pack_file *config = pack_file_find(folder->directory, PACK_MODEL_CONFIG);
    folder->config = pack_require_hf_json(check, config, PACK_NOWHERE, "the model's config");
    if (folder->config && !pack_node_get(folder->config, "model_type"))
        pack_report(check->sink, &pack_rule_export_key_missing, PACK_FILE_SPAN(config->path),
                    "there is no `model_type`, by which loaders choose the model's class");
    PACK_EACH (part, folder->graphs) {
        const struct pack_graph *graph = pack_readable_graph((*part)->graph);
        if (graph)
            check_partners(folder, graph);
    }
    check_preprocessor(folder);
    pack_check_export_sizes(folder);
    pack_check_export_generation(folder);
    if (taker_of(folder, "input_ids"))
        pack_check_hf_tokenizer(check, folder->directory, &folder->graphs);
    else
        pack_check_tokenizer_in(check, folder->directory, &folder->graphs);
    return true;
}
