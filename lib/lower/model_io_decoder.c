/* Lowers the decoder that `model.io` describes. */
#include "lower/generator.h"
#include "lower/lowerings.h"
#include "lower/model_io.h"
#include "lower/states.h"

/* The port that a field names. One that is left out falls back on the port of the usual name. */
static const char *port_for(const struct pack_graph *graph, const struct pack_node *io,
                            const char *key)
{
    if (pack_node_text_at(io, key))
        return pack_node_text_at(io, key);
    PACK_EACH (port, graph->main->inputs) {
        if (pack_streq(pack_model_io_usual_field(port->name), key))
            return port->name;
    }
    return NULL;
}

static const char *unmet_need(const struct pack_node *io)
{
    if (pack_streq(pack_node_text_at(io, "sequence_source"), "inputs_embeds"))
        return "another graph to make its embeddings";
    if (pack_node_text_at(io, "encoder_hidden_states_input") ||
        pack_node_text_at(io, "audio_features_input") ||
        pack_node_list_size(pack_node_get(io, "cross_kv_inputs")))
        return "the results of an encoder";
    if (pack_streq(pack_node_text_at(io, "kv_ownership"), "shared"))
        return "the cache of another model";
    return NULL;
}

static void describe_sharing(struct pack_geometry *geometry, const struct pack_node *root)
{
    const struct pack_node *aliasing = pack_node_path(root, "model.io.aliasing");
    if (pack_is_one_of(pack_node_text(aliasing), "permitted required"))
        geometry->sharing = (struct pack_size){1, "model.io.aliasing", .span = aliasing->span};
}

static void add_state(struct pack_wiring *decoder, const struct pack_node *io,
                      enum pack_state_kind kind, const struct pack_node *input,
                      const struct pack_node *output)
{
    const struct pack_graph_port *port = pack_wiring_input(decoder, pack_node_text(input));
    if (!port || !pack_node_text(output)) {
        pack_build_obstacle(decoder->builder, PACK_INVALID,
                            "`model.io` names a state that `%s` does not take",
                            decoder->graph->file->path);
        return;
    }
    struct pack_state *state =
        pack_describe_state(decoder->builder, kind, decoder->graph, port, pack_node_name(output),
                            pack_streq(pack_node_text_at(io, "kv_layout"), "seq_major_bsnh"));
    state->input = pack_node_name(input);
}

static void add_caches(struct pack_wiring *decoder, const struct pack_node *io)
{
    struct pack_program_builder *builder = decoder->builder;
    const struct pack_io_lists *lists;
    for (size_t index = 0; (lists = pack_io_lists_at(index)); index++) {
        const struct pack_node *inputs = pack_node_path(io, lists->inputs);
        const struct pack_node *outputs = pack_node_path(io, lists->outputs);
        if (lists->kind == PACK_STATE_CROSS_CACHE)
            continue;
        if (pack_node_list_size(inputs) != pack_node_list_size(outputs)) {
            pack_build_obstacle(builder, PACK_INVALID, "`%s` and `%s` differ in length",
                                lists->inputs, lists->outputs);
            continue;
        }
        for (size_t i = 0; i < pack_node_list_size(inputs); i++)
            add_state(decoder, io, lists->kind, inputs->items[i], outputs->items[i]);
    }
    /* Aliasing is the runtime's choice, which it makes where attention writes in place. */
    if (builder->geometry->sharing.value != 1)
        return;
    struct pack_map in_place = pack_caches_in_place(builder->arena, decoder->graph);
    PACK_EACH (state, builder->geometry->states)
        state->shared = pack_map_get(&in_place, state->input.text) != NULL;
}

static void add_state_pairs(struct pack_wiring *decoder, const struct pack_node *io)
{
    PACK_EACH_ITEM (item, pack_node_get(io, "state_pairs")) {
        const struct pack_node *pair = item;
        if (!pack_streq(pack_node_text_at(pair, "init"), "zeros") ||
            !pack_streq(pack_node_text_at(pair, "update"), "replace"))
            pack_build_obstacle(decoder->builder, PACK_UNSUPPORTED,
                                "a state pair is run only with `init: zeros` and "
                                "`update: replace`");
        else
            add_state(decoder, io, PACK_STATE_RECURRENT, pack_node_get(pair, "input"),
                      pack_node_get(pair, "output"));
    }
}

/* A text prompt leaves every optional input absent. */
static void feed_absent_inputs(struct pack_wiring *decoder, const struct pack_node *optional)
{
    PACK_EACH_ENTRY (key, value, optional) {
        const struct pack_node *sizes = pack_node_path(value, "absent.shape");
        struct pack_type shape = {.rank = (int)pack_node_list_size(sizes)};
        shape.dims =
            PACK_NEW_ARRAY(decoder->builder->arena, struct pack_dim, pack_node_list_size(sizes));
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dims[axis].size = pack_node_int(sizes->items[axis], PACK_UNKNOWN);
        pack_wiring_zeros(decoder, key->text, shape);
    }
}

static void wire(struct pack_wiring *decoder, const struct pack_node *io)
{
    const struct pack_graph *graph = decoder->graph;
    const struct pack_node *fixed = pack_node_get(io, "static_cache");
    pack_wiring_feed(decoder, port_for(graph, io, "token_input"), PACK_HOST_TOKENS);
    pack_wiring_feed(decoder, port_for(graph, io, "attention_mask_input"), PACK_HOST_MASK);
    pack_wiring_feed(decoder, port_for(graph, io, "position_ids_input"), PACK_HOST_POSITIONS);
    pack_wiring_feed(decoder, pack_node_text_at(fixed, "write_indices_input"),
                     PACK_HOST_PAST_LENGTH);
    pack_wiring_feed(decoder, pack_node_text_at(fixed, "kv_sequence_length_input"),
                     PACK_HOST_TOTAL_LENGTH);
    feed_absent_inputs(decoder, pack_node_get(io, "optional_inputs"));
    add_caches(decoder, io);
    add_state_pairs(decoder, io);
}

struct pack_program *pack_lower_model_io(const struct pack_loaded_unit *loaded,
                                         struct pack_file *file)
{
    const struct pack_metadata *metadata = loaded->declared->metadata;
    const struct pack_node *io = pack_model_io(metadata);
    struct pack_span span = pack_node_key(pack_node_get(metadata->root, "model"), "io")->span;
    struct pack_generator generator = pack_generator_begin(loaded->unit->directory, span);
    struct pack_program_builder *builder = generator.builder;
    builder->program->manifest = metadata->file;
    builder->program->end_ids = loaded->declared->end_ids;
    pack_describe_declared_sizes(builder, loaded->declared);
    describe_sharing(builder->geometry, metadata->root);
    if (unmet_need(io))
        pack_build_obstacle(builder, PACK_UNSUPPORTED, "the decoder of `model.io` needs %s",
                            unmet_need(io));

    const struct pack_part *part = pack_map_get(&loaded->by_path, file->path);
    generator.decoder =
        pack_wiring_open(builder, (struct pack_name){part ? part->name : "decoder", span}, file);
    if (pack_node_text_at(io, "logits_output"))
        generator.logits = pack_node_text_at(io, "logits_output");
    if (generator.decoder.graph) {
        struct pack_port_claims claims = pack_model_io_claims(builder->arena, io);
        claims.graph = generator.decoder.graph;
        claims.span = span;
        PACK_APPEND(builder->arena, builder->program->claims, claims);
        wire(&generator.decoder, io);
    }
    return pack_generator_finish(&generator);
}
