/* The ports that `model.io` names. */
#include "lower/model_io.h"

static const struct pack_port_claim fields[] = {
    {.key = "token_input", .content = PACK_HOLDS_INTEGERS},
    {.key = "inputs_embeds_input", .content = PACK_HOLDS_REALS},
    {.key = "attention_mask_input"},
    {.key = "position_ids_input", .content = PACK_HOLDS_INTEGERS},
    {.key = "encoder_hidden_states_input", .content = PACK_HOLDS_REALS},
    {.key = "static_cache.write_indices_input", .content = PACK_HOLDS_INTEGERS},
    {.key = "static_cache.kv_sequence_length_input", .content = PACK_HOLDS_INTEGERS},
    {.key = "logits_output", .direction = PACK_OUTWARD, .content = PACK_HOLDS_REALS},
    {.key = "hidden_output", .direction = PACK_OUTWARD, .content = PACK_HOLDS_REALS},
};

struct gathering {
    struct pack_arena *arena;
    struct pack_port_claims claims;
    struct pack_map inputs;
};

static void add(struct gathering *gathering, struct pack_port_claim claim,
                const struct pack_node *node)
{
    claim.name = pack_node_name(node);
    if (!claim.name.text)
        return;
    PACK_APPEND(gathering->arena, gathering->claims.ports, claim);
    if (claim.direction == PACK_INWARD)
        pack_map_add(gathering->arena, &gathering->inputs, claim.name.text);
}

static void add_list(struct gathering *gathering, const struct pack_node *io, const char *key,
                     enum pack_direction side)
{
    const struct pack_node *list = pack_node_path(io, key);
    for (size_t i = 0; i < pack_node_list_size(list); i++)
        add(gathering, (struct pack_port_claim){.key = key, .direction = side}, list->items[i]);
}

struct pack_port_claims pack_model_io_claims(struct pack_arena *arena, const struct pack_node *io)
{
    struct gathering gathering = {.arena = arena};
    for (size_t i = 0; i < PACK_COUNT_OF(fields); i++)
        add(&gathering, fields[i], pack_node_path(io, fields[i].key));
    const struct pack_io_lists *lists;
    for (size_t index = 0; (lists = pack_io_lists_at(index)); index++) {
        add_list(&gathering, io, lists->inputs, PACK_INWARD);
        if (lists->kind != PACK_STATE_CROSS_CACHE) /* whose outputs are the encoder's */
            add_list(&gathering, io, lists->outputs, PACK_OUTWARD);
    }
    const struct pack_node *pairs = pack_node_get(io, "state_pairs");
    for (size_t i = 0; i < pack_node_list_size(pairs); i++) {
        add(&gathering, (struct pack_port_claim){.key = "state_pairs"},
            pack_node_get(pairs->items[i], "input"));
        add(&gathering, (struct pack_port_claim){.key = "state_pairs", .direction = PACK_OUTWARD},
            pack_node_get(pairs->items[i], "output"));
    }
    /* A port may be both optional and the holder of a role. */
    const struct pack_node *optional = pack_node_get(io, "optional_inputs");
    for (size_t i = 0; i < pack_node_map_size(optional); i++) {
        if (!pack_map_get(&gathering.inputs, optional->keys[i]->text))
            add(&gathering, (struct pack_port_claim){.key = "optional_inputs"}, optional->keys[i]);
    }
    /* These may be the input of this graph, or of an encoder. */
    struct pack_name audio = pack_node_name_at(io, "audio_features_input");
    if (audio.text && !pack_map_get(&gathering.inputs, audio.text))
        PACK_APPEND(arena, gathering.claims.ports,
                    (struct pack_port_claim){audio, .key = "audio_features_input",
                                             .need = PACK_CLAIM_IMPLIED});
    return gathering.claims;
}
