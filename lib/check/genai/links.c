/* What passes from one graph to the next, and the widths that the config states for it. */
#include <inttypes.h>

#include "check/genai/genai.h"

static const struct link {
    const char *from, *output, *to, *input;
    bool is_hidden; /* as wide as the decoder's `hidden_size` */
} links[] = {
    {"embedding", "inputs_embeds", "decoder", "inputs_embeds", true},
    {"embedding", "per_layer_inputs", "decoder", "per_layer_inputs", false},
    {"vision", "image_features", "embedding", "image_features", true},
    {"speech", "audio_features", "embedding", "audio_features", true},
    {"encoder", "encoder_hidden_states", "decoder", "encoder_hidden_states", false},
    {"encoder", "encoder_outputs", "decoder", "encoder_hidden_states", false},
    {"decoder", "hidden_states", "mtp", "hidden_states", true},
};

static int64_t width_of(const struct pack_genai_check *genai, const struct pack_graph *graph,
                        const struct pack_graph_port *port)
{
    struct pack_type type = pack_port_type(genai->check, graph, port);
    return pack_type_extent(&type, -1);
}

/* Whether a width that the config states is that of a port. Either may be NULL. */
static bool check_width(struct pack_genai_check *genai, const struct pack_rule *rule,
                        const char *path, const struct pack_graph *graph,
                        const struct pack_graph_port *port)
{
    const struct pack_node *node = pack_node_path(genai->config->root, path);
    int64_t stated = pack_genai_int(node, 0);
    int64_t width = port ? width_of(genai, graph, port) : PACK_UNKNOWN;
    if (stated <= 0 || width == PACK_UNKNOWN || width == stated)
        return true;
    struct pack_diag *diag = pack_report(
        genai->sink, rule, node->span, "`%s` is %" PRId64 ", but `%s` of `%s` is %" PRId64 " wide",
        path, stated, port->name, graph->file->path, width);
    pack_diag_about(genai->sink, diag, graph->file->path, port->name);
    pack_diag_edit(genai->sink, diag, node->span, "%" PRId64, width);
    return false;
}

static void check_links(struct pack_genai_check *genai)
{
    bool width_agrees = true;
    for (const struct link *link = links; link < links + PACK_COUNT_OF(links); link++) {
        const struct pack_graph *from = pack_genai_section_graph(genai, link->from);
        const struct pack_graph *to = pack_genai_section_graph(genai, link->to);
        struct pack_name output = pack_genai_output(genai->config, link->from, link->output);
        struct pack_name input = pack_genai_input(genai->config, link->to, link->input);
        if (!from ||
            !pack_check_link(genai->check, &pack_rule_genai_link_mismatch, output.span, from,
                             output.text, to, input.text) ||
            !link->is_hidden)
            continue;
        static const char key[] = "model.decoder.hidden_size";
        width_agrees = width_agrees &&
                       check_width(genai, &pack_rule_genai_hidden_size, key, from,
                                   pack_graph_output(from, output.text)) &&
                       check_width(genai, &pack_rule_genai_hidden_size, key, to,
                                   pack_graph_port(to, PACK_INWARD, input.text));
    }
}

/* Each layer's cross-attention cache comes from the encoder. */
static void check_cross_cache(struct pack_genai_check *genai)
{
    const struct pack_graph *encoder = pack_genai_section_graph(genai, "encoder");
    PACK_EACH (state, genai->program->geometry->states) {
        if (state->kind == PACK_STATE_CROSS_CACHE &&
            !pack_check_link(genai->check, &pack_rule_genai_link_mismatch, state->output.span,
                             encoder, state->output.text, state->graph, state->input.text))
            return;
    }
}

/* The runtime allocates the encoder's result itself. */
static void check_encoder_width(struct pack_genai_check *genai)
{
    static const char path[] = "model.encoder.hidden_size";
    const struct pack_genai_config *config = genai->config;
    const struct pack_graph *encoder = pack_genai_section_graph(genai, "encoder");
    const char *key =
        pack_streq(config->type.text, "whisper") ? "encoder_hidden_states" : "encoder_outputs";
    const struct pack_graph_port *states =
        encoder ? pack_graph_output(encoder, pack_genai_output(config, "encoder", key).text) : NULL;
    if (!states || pack_genai_in_doubt(genai, path))
        return;
    if (pack_node_path(config->root, path))
        check_width(genai, &pack_rule_genai_hidden_size, path, encoder, states);
    else
        pack_report(genai->sink, &pack_rule_genai_missing_key,
                    pack_node_key(config->model, "encoder")->span,
                    "`%s` is missing, and the buffer for `%s` is sized from it", path,
                    states->name);
}

static void check_vocabulary(struct pack_genai_check *genai)
{
    struct pack_vocabulary *vocabulary = &genai->check->vocabulary;
    PACK_EACH (entry, genai->config->graphs) {
        const struct pack_graph *graph = pack_genai_loaded(genai, entry);
        const char *name = pack_genai_output(genai->config, entry->section, "logits").text;
        const struct pack_graph_port *logits = graph ? pack_graph_output(graph, name) : NULL;
        if (!logits || width_of(genai, graph, logits) == PACK_UNKNOWN)
            continue;
        check_width(genai, &pack_rule_genai_vocab_size, "model.vocab_size", graph, logits);
        if (vocabulary->width == PACK_UNKNOWN || vocabulary->width_is_declared) {
            vocabulary->width = width_of(genai, graph, logits);
            vocabulary->width_from =
                pack_format(genai->arena, "the logits of `%s`", graph->file->path);
            vocabulary->width_is_declared = false;
        }
    }
}

void pack_genai_check_links(struct pack_genai_check *genai)
{
    if (genai->config->kind == PACK_GENAI_TRANSDUCER)
        return;
    check_links(genai);
    check_cross_cache(genai);
    check_encoder_width(genai);
    check_vocabulary(genai);
}
