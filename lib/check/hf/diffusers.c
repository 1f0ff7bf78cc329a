/* A diffusers pipeline: the folders that `model_index.json` names, and their configs. */
#include <inttypes.h>
#include <string.h>

#include "check/hf/hf.h"
#include "format/hf/diffusers.h"

#define GRAPH "model.onnx"

static struct pack_file *file_in(struct pack_file *directory, const char *folder, const char *name)
{
    return pack_file_find(pack_file_find(directory, folder), name);
}

static bool is_pipeline(struct pack_file *directory)
{
    if (pack_file_if_present(directory, PACK_MODEL_INDEX))
        return true;
    return pack_file_is_usable(file_in(directory, "scheduler", "scheduler_config.json")) &&
           pack_file_is_usable(file_in(directory, "vae_decoder", GRAPH));
}

static void check_sizes(struct pack_check *check, const struct pack_node *config,
                        const struct pack_graph *graph)
{
    const struct pack_graph_port *sample = pack_graph_input(graph, "sample");
    if (pack_graph_input(graph, "timestep"))
        pack_compare_setting(check, pack_setting_of(config, "in_channels"), graph, sample, 1);
    /* Pipelines do not use these, but they show that the config is another model's. */
    struct pack_diag *diag =
        pack_compare_setting(check, pack_setting_of(config, "latent_channels"), graph,
                             pack_graph_input(graph, "latent_sample"), 1);
    if (diag)
        diag->severity = PACK_WARNING;
}

static void check_model(struct pack_check *check, const struct pack_pipeline_folder *folder)
{
    struct pack_file *file = pack_file_find(folder->directory, GRAPH);
    /* A pipeline makes images from text without these. */
    if (file->kind == PACK_FILE_MISSING &&
        pack_is_one_of(folder->name, "vae_encoder safety_checker image_encoder")) {
        pack_report(check->sink, &pack_rule_export_graph_missing, folder->span,
                    "there is no `%s`, so the pipeline runs without its `%s`", file->path,
                    folder->name)
            ->severity = PACK_WARNING;
        return;
    }
    const char *what = pack_format(check->arena, "the graph of the pipeline's `%s`", folder->name);
    /* diffusers' own ONNX pipelines need no configs. */
    if ((!pack_file_is_usable(file) && !pack_require_file(check, file, folder->span, what)) ||
        pack_streq(folder->class_name, "OnnxRuntimeModel"))
        return;
    const struct pack_node *config = pack_require_hf_json(
        check, pack_file_find(folder->directory, PACK_MODEL_CONFIG), folder->span,
        pack_format(check->arena, "the config of `%s`", folder->name));
    const struct pack_graph *graph = pack_readable_graph(file);
    if (graph)
        check_sizes(check, config, graph);
}

/* Prompts are padded to the tokenizer's greatest length. */
static void check_length(struct pack_check *check, struct pack_file *tokenizer,
                         struct pack_file *encoder)
{
    const struct pack_hf_setting length =
        pack_setting_of(pack_hf_tree(tokenizer, PACK_TOKENIZER_CONFIG), "model_max_length");
    const struct pack_hf_setting positions =
        pack_setting_of(pack_hf_tree(encoder, PACK_MODEL_CONFIG), "max_position_embeddings");
    if (positions.value <= 0 || length.value <= positions.value)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_export_config_mismatch, length.span,
                    "prompts are padded to a `model_max_length` of %" PRId64
                    ", but `%s` has %" PRId64 " positions",
                    length.value, encoder->name, positions.value);
    pack_diag_relate(check->sink, diag, positions.span, "stated here");
}

/* `tokenizer_2` goes with `text_encoder_2`. */
static void check_tokenizer(struct pack_check *check, struct pack_file *pipeline,
                            const struct pack_pipeline_folder *folder)
{
    if (!pack_require_hf_json(check, pack_file_find(folder->directory, PACK_TOKENIZER_CONFIG),
                              folder->span,
                              pack_format(check->arena, "the config of `%s`", folder->name)))
        return;
    const char *number = strstr(folder->name, "tokenizer") + strlen("tokenizer");
    struct pack_file *encoder =
        pack_file_find(pipeline, pack_format(check->arena, "text_encoder%s", number));
    struct pack_part *part =
        pack_map_get(&check->loaded_unit->by_path, pack_file_find(encoder, GRAPH)->path);
    const struct pack_parts graphs = {&part, part != NULL, 1};
    check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
    pack_check_hf_tokenizer(check, folder->directory, &graphs);
    if (pack_starts_with(folder->class_name, "CLIP"))
        check_length(check, folder->directory, encoder);
}

static void check_folder(struct pack_check *check, struct pack_file *pipeline,
                         const struct pack_pipeline_folder *folder)
{
    if (folder->kind == PACK_PIPELINE_MODEL) {
        check_model(check, folder);
    } else if (folder->kind == PACK_PIPELINE_TOKENIZER) {
        check_tokenizer(check, pipeline, folder);
    } else {
        const char *name = folder->kind == PACK_PIPELINE_SCHEDULER ? "scheduler_config.json"
                                                                   : PACK_PREPROCESSOR_CONFIG;
        pack_require_hf_json(check, pack_file_find(folder->directory, name), folder->span,
                             pack_format(check->arena, "the config of `%s`", folder->name));
    }
}

static void check_keys(struct pack_check *check, struct pack_file *directory,
                       const struct pack_node *index)
{
    const struct pack_span span = PACK_FILE_SPAN(index->span.file);
    if (!pack_node_text_at(index, "_class_name")) {
        pack_report(check->sink, &pack_rule_export_key_missing, span,
                    "there is no `_class_name`, by which loaders choose the pipeline");
        return;
    }
    const struct pack_strings names =
        pack_words(check->arena, "unet transformer scheduler tokenizer");
    PACK_EACH (name, names) {
        if (!pack_node_key(index, *name) && pack_file_if_present(directory, *name))
            pack_report(check->sink, &pack_rule_export_key_missing, span,
                        "there is no `%s`, so loaders do not look in that folder", *name);
    }
}

bool pack_check_pipeline(struct pack_check *check, struct pack_file *directory)
{
    if (!is_pipeline(directory))
        return false;
    const struct pack_node *index =
        pack_require_hf_json(check, pack_file_find(directory, PACK_MODEL_INDEX), PACK_NOWHERE,
                             "which names the parts of a diffusers pipeline");
    if (index)
        check_keys(check, directory, index);
    const struct pack_pipeline_folders folders = pack_pipeline_folders(check->arena, directory);
    PACK_EACH (folder, folders)
        check_folder(check, directory, folder);
    return true;
}
