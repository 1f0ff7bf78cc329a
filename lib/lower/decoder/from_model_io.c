/* Plans the decoder that `model.io` describes. */
#include "lower/decoder/plan.h"
#include "lower/model_io.h"

static const char *field(const struct pack_node *io, const char *path)
{
    return pack_node_text(pack_node_path(io, path));
}

/* The port that a field names. One that is left out falls back on the port of the usual name. */
static const char *port_for(const struct pack_decoding *plan, const struct pack_node *io,
                            const char *key)
{
    if (field(io, key))
        return field(io, key);
    PACK_EACH (port, plan->decoder.graph->main->inputs) {
        if (pack_streq(pack_model_io_usual_field(port->name), key))
            return port->name;
    }
    return NULL;
}

static const char *unmet_need(const struct pack_node *io)
{
    if (pack_streq(field(io, "sequence_source"), "inputs_embeds"))
        return "another graph to make its embeddings";
    if (field(io, "encoder_hidden_states_input") || field(io, "audio_features_input") ||
        pack_node_list_size(pack_node_get(io, "cross_kv_inputs")))
        return "the results of an encoder";
    if (pack_streq(field(io, "kv_ownership"), "shared"))
        return "the cache of another model";
    return NULL;
}

static enum pack_status open_graph(struct pack_decoding *plan, const struct pack_metadata *metadata)
{
    struct pack_span span = pack_node_key(pack_node_get(metadata->root, "model"), "io")->span;
    if (plan->chosen && plan->chosen->graph)
        return pack_decoding_open(plan, &plan->decoder, "decoder", plan->chosen->graph, span);
    struct pack_strings rivals = pack_model_io_rivals(plan->inventory, plan->unit);
    if (rivals.count)
        return pack_fail(plan->error, PACK_FAILED,
                         "`model.io` could describe any of %s; choose one with --component",
                         pack_quote_list(plan->arena, &rivals, 8));
    return pack_decoding_open(plan, &plan->decoder, "decoder", pack_bare_decoder(plan->unit), span);
}

static enum pack_status plan_states(struct pack_decoding *plan,
                                    const struct pack_metadata *metadata)
{
    const struct pack_node *io = pack_model_io(metadata);
    const struct pack_node *attention = pack_node_path(metadata->root, "model.attention");
    struct pack_cache_geometry geometry = {
        .heads = pack_node_int(pack_node_get(attention, "num_kv_heads"), PACK_UNKNOWN),
        .head_size = pack_node_int(pack_node_get(attention, "head_dim"), PACK_UNKNOWN),
        .sequence_first = pack_streq(field(io, "kv_layout"), "seq_major_bsnh"),
    };
    if (pack_is_one_of(field(io, "aliasing"), "permitted required"))
        pack_decoding_allow_sharing(plan);

    const struct pack_io_lists *lists;
    for (size_t index = 0; (lists = pack_io_lists_at(index)); index++) {
        const struct pack_node *inputs = pack_node_path(io, lists->inputs);
        const struct pack_node *outputs = pack_node_path(io, lists->outputs);
        if (pack_node_list_size(inputs) != pack_node_list_size(outputs))
            return pack_fail(plan->error, PACK_INVALID, "`%s` and `%s` differ in length",
                             lists->inputs, lists->outputs);
        geometry.is_static = lists->kind == PACK_IO_STATIC_CACHE;
        for (size_t i = 0; i < pack_node_list_size(inputs); i++)
            PACK_TRY(pack_decoding_state(plan, pack_node_text(inputs->items[i]),
                                         pack_node_text(outputs->items[i]), &geometry));
    }
    const struct pack_node *pairs = pack_node_get(io, "state_pairs");
    for (size_t i = 0; i < pack_node_list_size(pairs); i++) {
        const struct pack_node *pair = pairs->items[i];
        if (!pack_streq(field(pair, "init"), "zeros") ||
            !pack_streq(field(pair, "update"), "replace"))
            return pack_fail(plan->error, PACK_UNSUPPORTED,
                             "a state pair is run only with `init: zeros` and `update: replace`");
        PACK_TRY(pack_decoding_state(plan, field(pair, "input"), field(pair, "output"), NULL));
    }
    return PACK_OK;
}

/* A text prompt leaves every optional input absent. */
static void plan_absent_inputs(struct pack_decoding *plan, const struct pack_node *optional)
{
    for (size_t i = 0; i < pack_node_map_size(optional); i++) {
        const struct pack_node *sizes = pack_node_path(optional->items[i], "absent.shape");
        struct pack_type shape = {.rank = (int)pack_node_list_size(sizes)};
        shape.dims = PACK_NEW_ARRAY(plan->arena, struct pack_dim, pack_node_list_size(sizes));
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dims[axis].size = pack_node_int(sizes->items[axis], PACK_UNKNOWN);
        pack_decoding_zeros(plan, &plan->decoder, optional->keys[i]->text, shape);
    }
}

enum pack_status pack_decoding_from_model_io(struct pack_decoding *plan,
                                             const struct pack_metadata *metadata)
{
    const struct pack_node *io = pack_model_io(metadata);
    const char *need = unmet_need(io);
    if (need)
        return pack_fail(plan->error, PACK_UNSUPPORTED,
                         "the decoder of `model.io` needs %s; only plain text decoders are run",
                         need);
    PACK_TRY(open_graph(plan, metadata));
    struct pack_decoding_graph *decoder = &plan->decoder;
    plan->logits = field(io, "logits_output") ? field(io, "logits_output") : "logits";
    pack_decoding_feed(plan, decoder, port_for(plan, io, "token_input"), PACK_HOST_TOKENS);
    pack_decoding_feed(plan, decoder, port_for(plan, io, "attention_mask_input"), PACK_HOST_MASK);
    pack_decoding_feed(plan, decoder, port_for(plan, io, "position_ids_input"),
                       PACK_HOST_POSITIONS);
    pack_decoding_feed(plan, decoder, field(io, "static_cache.write_indices_input"),
                       PACK_HOST_PAST_LENGTH);
    pack_decoding_feed(plan, decoder, field(io, "static_cache.kv_sequence_length_input"),
                       PACK_HOST_TOTAL_LENGTH);
    plan_absent_inputs(plan, pack_node_get(io, "optional_inputs"));
    return plan_states(plan, metadata);
}
