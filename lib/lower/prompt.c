/* What a model is given before its loop: a prompt, audio, a start token, and rules for tokens. */
#include "lower/generator.h"

const char *pack_lower_prompt(struct pack_program_builder *builder)
{
    static const char name[] = "request.input_ids";
    pack_build_input(builder, name, "prompt_tokens",
                     pack_type_parse(builder->arena, "int64[batch, prompt]"));
    return name;
}

struct pack_sequence pack_lower_source(struct pack_program_builder *builder,
                                       enum pack_builtin_kind step)
{
    struct pack_sequence source = {"source", "source_past"};
    pack_build_host(builder, step, "source", PACK_VALUES(pack_lower_prompt(builder)),
                    PACK_VALUES(source.tokens, source.past));
    return source;
}

void pack_lower_source_mask(struct pack_wiring *decoder, const char *port,
                            struct pack_sequence source)
{
    const struct pack_graph_port *input = pack_wiring_input(decoder, port);
    if (!input)
        return;
    struct pack_arena *arena = decoder->builder->arena;
    const char *name = pack_format(arena, "for:%s:%s", decoder->name.text, port);
    struct pack_type type = pack_type_parse(arena, "int64[1, ?]");
    type.dtype = input->type.dtype;
    pack_build_value(decoder->builder, PACK_HOST_MASK, name,
                     PACK_VALUES(source.tokens, source.past), type);
    pack_wiring_link(decoder, port, name);
}

void pack_lower_audio(struct pack_wiring *encoder, const char *port, struct pack_file *processor,
                      pack_audio_reader *read)
{
    static const char audio[] = "request.audio", features[] = "audio_features";
    struct pack_program_builder *builder = encoder->builder;
    const struct pack_graph_port *input = pack_wiring_input(encoder, port);
    if (!input)
        return;
    struct pack_type type = pack_type_parse(builder->arena, "float32[1, ?, ?]");
    type.dtype = input->type.dtype;
    for (int axis = 1; axis < type.rank; axis++)
        type.dims[axis].size = pack_type_extent(&input->type, axis);
    struct pack_audio_features *asked = PACK_NEW(builder->arena, struct pack_audio_features);
    *asked = processor->kind == PACK_FILE_MISSING ? pack_audio_features_usual(&type)
                                                  : read(builder->arena, processor);
    builder->program->audio_features = asked;
    pack_build_input(builder, audio, "media", pack_type_parse(builder->arena, "uint8[bytes]"));
    pack_build_value(builder, PACK_HOST_LOG_MEL, features, PACK_VALUES(audio), type)->artifact =
        (struct pack_name){pack_file_relative(builder->program->directory, processor),
                           builder->span};
    pack_wiring_link(encoder, port, features);
}

void pack_generator_start_from(struct pack_generator *generator, int64_t id)
{
    struct pack_program_builder *builder = generator->builder;
    if (id < 0)
        pack_build_obstacle(builder, PACK_UNSUPPORTED,
                            "the pack does not say which token its decoder starts from");
    builder->program->start_id = id;
    generator->prompt = "start";
    pack_build_host(builder, PACK_HOST_START, "start", NULL, PACK_VALUES(generator->prompt));
}

struct pack_token_rule *pack_generator_rule(struct pack_generator *generator, int64_t step,
                                            bool forces)
{
    struct pack_token_rule *rule =
        PACK_PUSH(generator->builder->arena, generator->builder->program->token_rules);
    rule->step = step;
    rule->forces = forces;
    return rule;
}
