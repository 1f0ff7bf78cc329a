/* An image's way into the prompt: the processor, the vision graph, and the embedding graph, which
 * takes the features on the first trip only. */
#include "format/processor/image.h"
#include "lower/genai/genai.h"

static void feed_vision(const struct pack_genai_config *config, struct pack_wiring *vision,
                        const char *sizes)
{
    const char *port = pack_genai_input(config, "vision", "pixel_values").text;
    const struct pack_graph_port *pixels = pack_wiring_input(vision, port);
    if (pixels)
        pack_wiring_derive(vision, port, PACK_HOST_CAST, "pixels",
                           (struct pack_type){pixels->type.dtype, PACK_UNKNOWN, NULL});
    pack_wiring_link(vision, pack_genai_input(config, "vision", sizes).text, "image_sizes");
    pack_wiring_link(vision, sizes, "image_sizes");
    pack_wiring_require_fed(vision, PACK_UNSUPPORTED);
}

void pack_genai_lower_vision(struct pack_genai_lowering *lowering)
{
    const struct pack_genai_config *config = lowering->config;
    struct pack_program_builder *builder = lowering->builder;
    struct pack_generator *generator = &lowering->generator;
    const struct pack_image_processor *processor =
        pack_image_processor_read(builder->arena, config);
    if (!processor) {
        pack_build_obstacle(builder, PACK_UNSUPPORTED, "this `%s` model takes no image",
                            config->type.text);
        return;
    }
    builder->program->image_processor = processor;
    generator->prompt = pack_lower_prompt(builder);
    pack_build_input(builder, PACK_IMAGE_INPUT, "media",
                     pack_type_parse(builder->arena, "uint8[bytes]"));
    pack_build_host(builder, PACK_HOST_PIXELS, "pixels",
                    PACK_VALUES(PACK_IMAGE_INPUT, generator->prompt),
                    PACK_VALUES("pixels", "image_sizes", "prompt_positions"))
        ->artifact =
        (struct pack_name){pack_file_relative(config->directory, processor->file), builder->span};

    struct pack_wiring vision = pack_genai_open(lowering, "vision");
    feed_vision(config, &vision, processor->sizes_key);
    pack_wiring_call_all(&vision, (struct pack_sequence){0});

    const char *output = pack_genai_output(config, "vision", "image_features").text;
    const char *input = pack_genai_input(config, "embedding", "image_features").text;
    const struct pack_graph_port *features = pack_wiring_input(&generator->embedding, input);
    if (!features || !vision.graph || !pack_graph_output(vision.graph, output)) {
        pack_build_obstacle(
            builder, PACK_UNSUPPORTED,
            "no `image_features` pass from the vision graph to the embedding graph");
        return;
    }
    pack_wiring_derive(&generator->embedding, input, PACK_HOST_FEATURES,
                       pack_wiring_result(&vision, output), features->type);

    const char *port = pack_genai_input(config, "decoder", "position_ids").text;
    const struct pack_graph_port *positions = pack_wiring_input(&generator->decoder, port);
    if (positions && processor->family == PACK_VISION_QWEN && positions->type.rank != 2)
        pack_wiring_derive(&generator->decoder, port, PACK_HOST_GRID_POSITIONS, "prompt_positions",
                           (struct pack_type){positions->type.dtype, PACK_UNKNOWN, NULL});
}
