/* Plans a decoder that has no manifest, from the port names that Optimum's exports use. */
#include <string.h>

#include "lower/decoder/plan.h"

#define PAST "past_key_values"
#define FIRST_HALF "decoder_model"
#define SECOND_HALF "decoder_with_past_model"

struct parts {
    const struct pack_part **items;
    size_t count, capacity;
};

static const struct pack_graph *graph_of(const struct pack_part *part)
{
    const struct pack_graph *graph = part->graph ? pack_graph_read(part->graph) : NULL;
    return graph && graph->problem.kind == PACK_PROBLEM_NONE ? graph : NULL;
}

static bool is_decoder(const struct pack_graph *graph)
{
    return pack_graph_output(graph, "logits") &&
           (pack_graph_input(graph, "input_ids") || pack_graph_input(graph, "inputs_embeds"));
}

static bool needs_encoder(const struct pack_graph *graph)
{
    return pack_graph_input(graph, "encoder_hidden_states") ||
           pack_graph_input(graph, "encoder_attention_mask");
}

static bool is_embedding(const struct pack_graph *graph)
{
    return pack_graph_input(graph, "input_ids") && pack_graph_output(graph, "inputs_embeds");
}

/* The file beside the part's graph with the stem `to` in place of `from`, at the same precision. */
static struct pack_file *counterpart(struct pack_decoding *plan, const struct pack_part *part,
                                     const char *from, const char *to)
{
    if (!pack_starts_with(part->graph->name, from))
        return NULL;
    const char *name = pack_format(plan->arena, "%s%s", to, part->graph->name + strlen(from));
    struct pack_file *file = pack_file_find(part->graph->parent, name);
    return file->kind == PACK_FILE_MISSING ? NULL : file;
}

static enum pack_status pick(struct pack_decoding *plan, const struct parts *candidates,
                             const char *what, const char *advice)
{
    if (candidates->count == 1)
        return PACK_OK;
    if (!candidates->count)
        return pack_fail(plan->error, PACK_UNSUPPORTED, "the pack has no %s", what);
    struct pack_strings names = {0};
    PACK_EACH (part, *candidates)
        PACK_APPEND(plan->arena, names, (*part)->name);
    return pack_fail(plan->error, PACK_FAILED, "%s are alternatives; %s",
                     pack_quote_list(plan->arena, &names, 12), advice);
}

static enum pack_status open_graph(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                                   const char *name, struct pack_file *file)
{
    return pack_decoding_open(plan, graph, name, file, PACK_FILE_SPAN(file->path));
}

static enum pack_status open_decoder(struct pack_decoding *plan, const struct pack_part *part)
{
    struct pack_file *first = counterpart(plan, part, SECOND_HALF, FIRST_HALF);
    struct pack_file *second = counterpart(plan, part, FIRST_HALF, SECOND_HALF);
    if (first || second)
        PACK_TRY(open_graph(plan, &plan->prefill, "prefill", first ? first : part->graph));
    return open_graph(plan, &plan->decoder, "decoder", second ? second : part->graph);
}

/* Among several precisions, the embedding graph of the decoder's own is its partner. */
static enum pack_status open_embedding(struct pack_decoding *plan, const struct pack_part *decoder,
                                       const struct parts *embeddings)
{
    static const char *const stems[] = {FIRST_HALF "_merged", SECOND_HALF, FIRST_HALF};
    struct pack_file *file = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(stems) && !file; i++)
        file = counterpart(plan, decoder, stems[i], "embed_tokens");
    if (!file) {
        PACK_TRY(pick(plan, embeddings, "graph that makes the `inputs_embeds` of its decoder",
                      "none has the decoder's precision, so keep just one"));
        file = embeddings->items[0]->graph;
    }
    PACK_TRY(open_graph(plan, &plan->embedding, "embedding", file));
    pack_decoding_feed(plan, &plan->embedding, "input_ids", PACK_HOST_TOKENS);
    pack_decoding_no_features(plan, "image_features", PACK_UNKNOWN);
    pack_decoding_no_features(plan, "audio_features", PACK_UNKNOWN);
    PACK_EACH (port, plan->embedding.graph->main->outputs)
        pack_decoding_link(plan, port->name, port->name);
    return PACK_OK;
}

static void plan_feeds(struct pack_decoding *plan, struct pack_decoding_graph *graph)
{
    pack_decoding_feed(plan, graph, "input_ids", PACK_HOST_TOKENS);
    pack_decoding_feed(plan, graph, "attention_mask", PACK_HOST_MASK);
    pack_decoding_feed(plan, graph, "position_ids", PACK_HOST_POSITIONS);
    pack_decoding_feed(plan, graph, "cache_position", PACK_HOST_POSITIONS);
    pack_decoding_feed(plan, graph, "use_cache_branch", PACK_HOST_PAST_LENGTH);
    pack_decoding_feed(plan, graph, "num_logits_to_keep", PACK_HOST_ZEROS);
}

/* The first of the space-separated `keys` that `config.json` has, in its text section if any. */
static int64_t setting(struct pack_decoding *plan, const struct pack_node *config, const char *keys)
{
    char *rest = pack_strdup(plan->arena, keys);
    for (const char *key; (key = strsep(&rest, " "));) {
        int64_t value = pack_node_int(pack_node_get(pack_node_get(config, "text_config"), key),
                                      pack_node_int(pack_node_get(config, key), 0));
        if (value > 0)
            return value;
    }
    return PACK_UNKNOWN;
}

static enum pack_status plan_states(struct pack_decoding *plan, const struct pack_node *config)
{
    struct pack_cache_geometry geometry = {
        .heads = setting(plan, config, "num_key_value_heads num_attention_heads n_head"),
        .head_size = setting(plan, config, "head_dim"),
    };
    int64_t width = setting(plan, config, "hidden_size n_embd");
    int64_t query_heads = setting(plan, config, "num_attention_heads n_head");
    if (geometry.head_size == PACK_UNKNOWN && width > 0 && query_heads > 0)
        geometry.head_size = width / query_heads;

    PACK_EACH (port, plan->decoder.graph->main->inputs) {
        if (!pack_starts_with(port->name, "past"))
            continue;
        bool is_cache = pack_starts_with(port->name, PAST);
        const char *output =
            pack_format(plan->arena, "present%s", port->name + strlen(is_cache ? PAST : "past"));
        is_cache = (is_cache && !pack_ends_with(port->name, "_state")) || port->type.rank == 5;
        if (pack_graph_output(plan->decoder.graph, output))
            PACK_TRY(pack_decoding_state(plan, port->name, output, is_cache ? &geometry : NULL));
    }
    return PACK_OK;
}

/* Classifiers and masked language models also turn `input_ids` into `logits`. */
static bool generates(const struct pack_decoding *plan, const struct pack_node *config)
{
    const struct pack_graph_port *logits = pack_graph_output(plan->decoder.graph, "logits");
    if (plan->states.count || !logits)
        return true;
    const struct pack_node *classes = pack_node_get(config, "architectures");
    const char *class = pack_node_list_size(classes) ? pack_node_text(classes->items[0]) : NULL;
    return logits->type.rank != 2 &&
           !(class && (strstr(class, "Masked") || strstr(class, "Classification")));
}

enum pack_status pack_decoding_from_optimum(struct pack_decoding *plan)
{
    const struct pack_unit *unit = plan->unit;
    const struct pack_part *chosen = plan->chosen;
    struct parts decoders = {0}, embeddings = {0};
    PACK_EACH (entry, plan->inventory->parts) {
        const struct pack_part *part = *entry;
        const struct pack_graph *graph = part->unit == unit ? graph_of(part) : NULL;
        if (graph && is_decoder(graph) && needs_encoder(graph) && (!chosen || part == chosen))
            return pack_fail(plan->error, PACK_UNSUPPORTED,
                             "`%s` needs a runtime for encoder-decoder models; only plain text "
                             "decoders are run",
                             part->name);
        if (graph && is_embedding(graph))
            PACK_APPEND(plan->arena, embeddings, part);
        if (graph && is_decoder(graph) &&
            (chosen ? part == chosen : !counterpart(plan, part, SECOND_HALF, FIRST_HALF)))
            PACK_APPEND(plan->arena, decoders, part);
    }
    if (chosen && !decoders.count)
        return pack_fail(plan->error, PACK_UNSUPPORTED,
                         "`%s` is no ONNX text decoder, and only those are run without a workflow",
                         chosen->name);
    PACK_TRY(pick(plan, &decoders,
                  "workflow, and no ONNX text decoder (a graph from `input_ids` to `logits`)",
                  "choose one with --component"));
    PACK_TRY(open_decoder(plan, decoders.items[0]));
    if (pack_graph_input(plan->decoder.graph, "inputs_embeds"))
        PACK_TRY(open_embedding(plan, decoders.items[0], &embeddings));

    const struct pack_node *config = unit->config ? pack_document_read(unit->config)->root : NULL;
    plan->logits = "logits";
    pack_decoding_limit(plan, setting(plan, config, "max_position_embeddings n_positions"));
    plan_feeds(plan, &plan->decoder);
    plan_feeds(plan, &plan->prefill);
    PACK_TRY(plan_states(plan, config));
    if (!generates(plan, config))
        return pack_fail(plan->error, PACK_UNSUPPORTED,
                         "`%s` scores a text and does not continue it; only decoders are run",
                         plan->decoder.graph->file->path);
    return PACK_OK;
}
