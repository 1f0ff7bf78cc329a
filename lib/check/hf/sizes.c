/* The sizes in `config.json`, against the ports of the graphs. Loaders make the first, empty cache
 * from them. */
#include <inttypes.h>

#include "base/number.h"
#include "check/hf/hf.h"
#include "format/hf/export.h"
#include "format/onnx/port_names.h"

struct pack_hf_setting pack_setting_of(const struct pack_node *config, const char *key)
{
    const struct pack_node *node = pack_node_get(config, key);
    return pack_node_int(node, 0) > 0 ? (struct pack_hf_setting){key, node->integer, node->span}
                                      : (struct pack_hf_setting){key, PACK_UNKNOWN, {0}};
}

static int64_t size_on(const struct pack_graph_port *port, int axis)
{
    return port ? pack_type_extent(&port->type, axis) : PACK_UNKNOWN;
}

/* A config of another model is wrong in many sizes, and is one finding. */
static struct pack_diag *report(struct pack_check *check, struct pack_hf_setting setting,
                                const char *claim, const struct pack_graph *graph,
                                const struct pack_graph_port *port)
{
    const char *cause = pack_format(check->arena, "sizes of %s", setting.span.file);
    return pack_report_cause(check->sink, cause, &pack_rule_export_config_mismatch, setting.span,
                             "`%s` %s %" PRId64 ", but `%s` of `%s` is %s", setting.key, claim,
                             setting.value, port->name, graph->file->path,
                             pack_type_format(check->arena, &port->type));
}

static bool differs(struct pack_hf_setting setting, const struct pack_graph_port *port, int axis)
{
    return setting.value > 0 && size_on(port, axis) > 0 && size_on(port, axis) != setting.value;
}

struct pack_diag *pack_compare_setting(struct pack_check *check, struct pack_hf_setting setting,
                                       const struct pack_graph *graph,
                                       const struct pack_graph_port *port, int axis)
{
    if (setting.value > 0 && size_on(port, axis) > 0)
        pack_count_checked(check->sink, "model_config_fields", 1);
    return differs(setting, port, axis) ? report(check, setting, "is", graph, port) : NULL;
}

/* Some architectures have keys of their own for the cache, and a nested config leaves out what has
 * its default value. Then only the usual keys that are stated can be trusted. */
static bool has_usual_cache(const struct pack_node *config)
{
    for (size_t i = 0; i < pack_node_map_size(config); i++) {
        if (pack_is_one_of(config->keys[i]->text,
                           "text_config language_config decoder multi_query num_kv_heads n_head_kv "
                           "multi_query_group_num kv_channels kv_lora_rank attn_config "
                           "attention_head_dim"))
            return false;
    }
    return true;
}

/* Gives whether the size is that of some layer. */
static bool check_cache_size(const struct pack_export_folder *folder,
                             const struct pack_geometry *geometry, struct pack_hf_setting setting,
                             const char *claim, enum pack_cache_measure measure)
{
    struct pack_cache_survey survey = pack_survey_caches(geometry, measure, setting.value);
    if (!survey.odd || survey.fits_some)
        return true;
    const struct pack_graph *graph = survey.odd->graph;
    report(folder->check, setting, claim, graph, pack_graph_input(graph, survey.odd->input.text));
    return false;
}

static void check_cache(const struct pack_export_folder *folder, const struct pack_graph *graph)
{
    const struct pack_hf_setting stated_size = pack_hf_size(folder->config, PACK_HF_HEAD_SIZE);
    struct pack_hf_cache_shape shape = {pack_hf_size(folder->config, PACK_HF_KV_HEADS),
                                        stated_size};
    if (has_usual_cache(folder->config))
        shape = pack_hf_cache_shape(folder->config);
    else if (pack_node_get(folder->config, "kv_lora_rank"))
        return;
    const struct pack_geometry *geometry = pack_loaded_geometry(folder->check->loaded_unit, graph);
    if (geometry && check_cache_size(folder, geometry, shape.heads, "is", PACK_CACHE_HEADS))
        check_cache_size(folder, geometry, shape.head_size,
                         stated_size.value > 0 ? "is" : "over the number of heads is",
                         PACK_CACHE_HEAD_SIZE);
}

/* Whisper cuts or pads its input to two frames for each position. */
static void check_whisper(const struct pack_export_folder *folder, const struct pack_graph *graph)
{
    struct pack_check *check = folder->check;
    const struct pack_graph_port *features = pack_graph_input(graph, "input_features");
    struct pack_hf_setting frames = pack_setting_of(folder->config, "max_source_positions");
    if (pack_mul_fits(frames.value, 2, &frames.value) && differs(frames, features, -1))
        report(check, frames, "times two is", graph, features);
    pack_compare_setting(check, pack_setting_of(folder->config, "encoder_attention_heads"), graph,
                         pack_graph_input(graph, "past_key_values.0.encoder.key"), 1);
    if (!features && pack_export_role(graph->file) == PACK_EXPORT_ENCODER)
        pack_diag_about(check->sink,
                        pack_report(check->sink, &pack_rule_export_config_mismatch,
                                    pack_node_get(folder->config, "model_type")->span,
                                    "the model is Whisper, but `%s` has no input `input_features`",
                                    graph->file->path),
                        graph->file->path, NULL);
}

static void check_used_sizes(const struct pack_export_folder *folder,
                             const struct pack_graph *graph)
{
    if (pack_graph_takes_past(graph, PACK_PAST_SELF)) {
        check_cache(folder, graph);
        pack_compare_setting(folder->check, pack_setting_of(folder->config, "d_model"), graph,
                             pack_graph_input(graph, "encoder_hidden_states"), -1);
    }
    if (pack_export_is_whisper(folder))
        check_whisper(folder, graph);
}

/* Loaders do not use these, but they show that the config is another model's. */
static void check_unused_sizes(const struct pack_export_folder *folder,
                               const struct pack_graph *graph)
{
    struct pack_check *check = folder->check;
    const struct pack_graph_port *logits = pack_graph_output(graph, "logits");
    const bool is_text_encoder = pack_graph_input(graph, "input_ids") &&
                                 !pack_node_get(folder->config, "word_embed_proj_dim") &&
                                 !pack_node_get(folder->config, "is_encoder_decoder");
    struct pack_diag *diags[] = {
        pack_compare_setting(check, pack_hf_size(folder->config, PACK_HF_VOCAB_SIZE), graph,
                             pack_graph_takes_past(graph, PACK_PAST_SELF) ? logits : NULL, -1),
        pack_compare_setting(check, pack_setting_of(folder->config, "hidden_size"), graph,
                             is_text_encoder ? pack_graph_output(graph, "last_hidden_state") : NULL,
                             -1),
    };
    for (size_t i = 0; i < PACK_COUNT_OF(diags); i++) {
        if (diags[i])
            diags[i]->severity = PACK_WARNING;
    }
}

void pack_check_export_sizes(const struct pack_export_folder *folder)
{
    void (*const passes[])(const struct pack_export_folder *,
                           const struct pack_graph *) = {check_used_sizes, check_unused_sizes};
    for (size_t i = 0; i < PACK_COUNT_OF(passes); i++) {
        PACK_EACH (part, folder->graphs) {
            const struct pack_graph *graph = pack_readable_graph((*part)->graph);
            if (graph)
                passes[i](folder, graph);
        }
    }
}
