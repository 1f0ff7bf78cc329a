#include "lower/runtime_driven.h"

#include "lower/generator.h"
#include "lower/states.h"

const struct pack_stage *pack_runtime_driven_decoder(const struct pack_program *workflow)
{
    const struct pack_stage *decoder = NULL;
    bool has_policy = false;
    PACK_EACH (stage, workflow->components) {
        if (stage->implementation == PACK_IMPL_BINDING)
            has_policy =
                has_policy || (stage->invocations > 0 &&
                               pack_streq(stage->contract_id.text, "onnx-genai.token-policy"));
        else if (decoder)
            return NULL;
        else
            decoder = stage;
    }
    bool decodes = decoder && decoder->implementation == PACK_IMPL_ONNX &&
                   pack_stage_port_with_role(decoder, "token_ids") &&
                   pack_stage_port_with_role(decoder, "logits");
    return has_policy && decodes ? decoder : NULL;
}

static void add_group(struct pack_wiring *decoder, const struct pack_stage *stage,
                      const struct pack_group *group, const struct pack_map *in_place)
{
    struct pack_program_builder *builder = decoder->builder;
    bool may_share = pack_is_one_of(group->aliasing.text, "permitted required");
    if (may_share)
        builder->geometry->sharing =
            (struct pack_size){1, "aliasing", .span = group->aliasing.span};
    pack_wiring_feed(decoder, pack_pairs_get(&group->write_indices_ports, stage->name.text),
                     PACK_HOST_PAST_LENGTH);
    pack_wiring_feed(decoder, pack_pairs_get(&group->kv_length_ports, stage->name.text),
                     PACK_HOST_TOTAL_LENGTH);
    PACK_EACH (alias, group->aliases) {
        const struct pack_graph_port *port = pack_wiring_input(decoder, alias->input.text);
        if (alias->component != stage || !port || !alias->output.text)
            continue;
        struct pack_state *state =
            pack_describe_state(builder, pack_group_state_kind(group), decoder->graph, port,
                                alias->output, group->sequence_axis == 1);
        state->input = alias->input;
        state->layer = alias->layer;
        state->shared = may_share && pack_map_get(in_place, port->name);
    }
}

struct pack_program *pack_lower_runtime_driven(const struct pack_loaded_unit *loaded,
                                               const struct pack_stage *stage)
{
    const struct pack_program *workflow = loaded->declared;
    struct pack_generator generator = pack_generator_begin(workflow->directory, stage->name.span);
    struct pack_program_builder *builder = generator.builder;
    struct pack_wiring *decoder = &generator.decoder;
    builder->program->manifest = workflow->metadata->file;
    builder->program->end_ids = workflow->end_ids;
    builder->program->adapters = workflow->adapters;
    pack_describe_declared_sizes(builder, workflow);
    *decoder = pack_wiring_open(builder, stage->name, stage->graph->file);
    generator.logits = pack_stage_port_with_role(stage, "logits");
    pack_wiring_feed(decoder, pack_stage_port_with_role(stage, "token_ids"), PACK_HOST_TOKENS);
    pack_wiring_feed(decoder, pack_stage_port_with_role(stage, "attention_mask"), PACK_HOST_MASK);
    pack_wiring_feed(decoder, pack_stage_port_with_role(stage, "position_ids"),
                     PACK_HOST_POSITIONS);
    struct pack_map in_place = pack_caches_in_place(builder->arena, stage->graph);
    PACK_EACH (group, workflow->groups)
        add_group(decoder, stage, group, &in_place);
    return pack_generator_finish(&generator);
}
