/* A Piper voice: a graph, and its settings in `NAME.onnx.json`. */
#include <inttypes.h>

#include "check/hf/hf.h"
#include "check/tokenizer/tokenizer.h"

static bool has_keys(struct pack_check *check, const struct pack_node *settings)
{
    static const char *const keys[] = {"phoneme_id_map", "num_symbols", "num_speakers",
                                       "audio.sample_rate", "espeak.voice"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        if (pack_node_path(settings, keys[i]))
            continue;
        pack_report(check->sink, &pack_rule_export_key_missing, PACK_FILE_SPAN(settings->span.file),
                    "there is no `%s`, without which Piper does not load the voice", keys[i]);
        return false;
    }
    return true;
}

/* Piper feeds `sid` if, and only if, there are several speakers. */
static void check_speakers(struct pack_check *check, const struct pack_node *settings,
                           const struct pack_graph *graph)
{
    const struct pack_hf_setting speakers = pack_setting_of(settings, "num_speakers");
    const bool takes_speaker = pack_graph_input(graph, "sid") != NULL;
    if (speakers.value > 0 && takes_speaker != (speakers.value > 1))
        pack_report(check->sink, &pack_rule_export_config_mismatch, speakers.span,
                    "`num_speakers` is %" PRId64 ", but `%s` has %s input `sid`", speakers.value,
                    graph->file->path, takes_speaker ? "the" : "no");
}

static void check_phonemes(struct pack_check *check, const struct pack_node *phonemes,
                           struct pack_embedding table)
{
    PACK_EACH_ENTRY (phoneme, ids, phonemes) {
        PACK_EACH_ITEM (id, ids) {
            if (table.rows <= 0 || pack_node_int(id, 0) < table.rows)
                continue;
            pack_report(check->sink, &pack_rule_export_token_out_of_range, id->span,
                        "phoneme `%s` has id %" PRId64 ", but ids run from 0 to %" PRId64 ", by %s",
                        phoneme->text, id->integer, table.rows - 1, table.from);
            return;
        }
    }
}

bool pack_check_voice(struct pack_check *check, struct pack_part *part)
{
    const struct pack_graph *graph = pack_readable_graph(part->graph);
    if (!graph || !pack_graph_input(graph, "input") || !pack_graph_input(graph, "input_lengths") ||
        !pack_graph_input(graph, "scales"))
        return false;
    struct pack_file *directory = part->graph->parent;
    struct pack_file *file =
        pack_file_find(directory, pack_format(check->arena, "%s.json", part->graph->name));
    /* Coqui's exports have the same inputs, and a `config.json` of their own. */
    if (file->kind == PACK_FILE_MISSING &&
        pack_node_get(pack_hf_tree(directory, PACK_MODEL_CONFIG), "model"))
        return false;
    const struct pack_node *settings =
        pack_require_hf_json(check, file, PACK_NOWHERE, "the settings of a Piper voice");
    if (settings && has_keys(check, settings)) {
        check_speakers(check, settings, graph);
        check_phonemes(check, pack_node_get(settings, "phoneme_id_map"),
                       pack_embedding_of(check->arena, &(struct pack_parts){&part, 1, 1}, "input"));
    }
    return true;
}
