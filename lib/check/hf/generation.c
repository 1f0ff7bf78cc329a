/* The ids that `generation_config.json`, or else `config.json`, has a decoder fed or forced to
 * give. */
#include <inttypes.h>

#include "check/hf/hf.h"
#include "format/onnx/port_names.h"

enum {
    MULTILINGUAL_WHISPER_TOKENS = 51865
};

/* The logits of a classifier are no vocabulary. */
static bool is_decoder(const struct pack_graph *graph)
{
    return pack_graph_output(graph, "logits") &&
           (pack_graph_gives_present(graph) || pack_graph_follows_encoder(graph));
}

static void check_id(struct pack_check *check, const char *key, const struct pack_node *id)
{
    const struct pack_vocabulary *vocabulary = &check->vocabulary;
    if (id && id->kind == PACK_NODE_INT && vocabulary->width > 0 &&
        id->integer >= vocabulary->width)
        pack_report_repeat(check->sink, pack_format(check->arena, "ids of %s", id->span.file),
                           &pack_rule_export_token_out_of_range, id->span,
                           "`%s` has id %" PRId64 ", but ids run from 0 to %" PRId64 ", by %s", key,
                           id->integer, vocabulary->width - 1, vocabulary->width_from);
}

/* Returns whether all are in range. */
static bool check_ids(struct pack_check *check, const struct pack_node *settings, bool has_encoder)
{
    static const char *const keys[] = {
        "decoder_start_token_id", "forced_bos_token_id", "forced_eos_token_id",
        "no_timestamps_token_id", "lang_to_id",          "task_to_id"};
    const size_t before = check->sink->diags.count;
    for (size_t i = !has_encoder; i < PACK_COUNT_OF(keys); i++) {
        const struct pack_node *value = pack_node_get(settings, keys[i]);
        check_id(check, keys[i], value);
        for (size_t j = 0; value && j < value->count; j++)
            check_id(check, keys[i], value->items[j]);
    }
    return check->sink->diags.count == before;
}

static void check_start(const struct pack_export_folder *folder, const struct pack_node *settings)
{
    const struct pack_node *sections[] = {settings, pack_node_get(settings, "decoder"),
                                          pack_node_get(settings, "text_config")};
    for (size_t i = 0; i < PACK_COUNT_OF(sections); i++) {
        if (pack_node_get(sections[i], "decoder_start_token_id") ||
            pack_node_get(sections[i], "bos_token_id"))
            return;
    }
    pack_report(folder->check->sink, &pack_rule_export_key_missing,
                PACK_FILE_SPAN(settings->span.file),
                "there is no `decoder_start_token_id` or `bos_token_id` to start the decoder with");
}

/* Whisper finds its languages and tasks nowhere else, and starts with no other token. */
static void check_whisper(const struct pack_export_folder *folder, struct pack_file *file,
                          const struct pack_node *settings)
{
    struct pack_check *check = folder->check;
    if (check->vocabulary.width >= MULTILINGUAL_WHISPER_TOKENS &&
        !pack_require_file(check, file, PACK_NOWHERE, "which lists Whisper's languages and tasks"))
        return;
    if (settings && !pack_node_get(settings, "decoder_start_token_id"))
        pack_report(check->sink, &pack_rule_export_key_missing, PACK_FILE_SPAN(settings->span.file),
                    "there is no `decoder_start_token_id` to start Whisper's decoder with");
}

void pack_check_export_generation(const struct pack_export_folder *folder)
{
    struct pack_check *check = folder->check;
    const struct pack_graph *decoder = NULL;
    PACK_EACH (part, folder->graphs) {
        const struct pack_graph *graph = pack_readable_graph((*part)->graph);
        if (!decoder && graph && is_decoder(graph))
            decoder = graph;
    }
    if (!decoder)
        return;
    check->vocabulary.width = pack_type_extent(&pack_graph_output(decoder, "logits")->type, -1);
    check->vocabulary.width_from =
        pack_format(check->arena, "the logits of `%s`", decoder->file->path);

    /* A loader that finds the file does not look in `config.json`. */
    struct pack_file *file = pack_file_find(folder->directory, PACK_GENERATION_CONFIG);
    const struct pack_node *settings =
        file->kind == PACK_FILE_MISSING ? folder->config : pack_hf_read(file)->root;
    const bool has_encoder = pack_graph_follows_encoder(decoder);
    if (!check_ids(check, settings, has_encoder))
        check->vocabulary.width = PACK_UNKNOWN; /* its end ids would only say the same */
    else if (pack_export_is_whisper(folder))
        check_whisper(folder, file, settings);
    else if (settings && has_encoder)
        check_start(folder, settings);
}
