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
    PACK_EACH_ITEM (item, pack_node_path(io, key))
        add(gathering, (struct pack_port_claim){.key = key, .direction = side}, item);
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
    PACK_EACH_ITEM (pair, pack_node_get(io, "state_pairs")) {
        add(&gathering, (struct pack_port_claim){.key = "state_pairs"},
            pack_node_get(pair, "input"));
        add(&gathering, (struct pack_port_claim){.key = "state_pairs", .direction = PACK_OUTWARD},
            pack_node_get(pair, "output"));
    }
    /* A port may be both optional and the holder of a role. */
    PACK_EACH_ENTRY (key, value, pack_node_get(io, "optional_inputs")) {
        if (!pack_map_get(&gathering.inputs, key->text))
            add(&gathering, (struct pack_port_claim){.key = "optional_inputs"}, key);
    }
    /* These may be the input of this graph, or of an encoder. */
    struct pack_name audio = pack_node_name_at(io, "audio_features_input");
    if (audio.text && !pack_map_get(&gathering.inputs, audio.text))
        PACK_APPEND(arena, gathering.claims.ports,
                    (struct pack_port_claim){audio, .key = "audio_features_input",
                                             .need = PACK_CLAIM_IMPLIED});
    return gathering.claims;
}
