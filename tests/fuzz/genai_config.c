/* A `genai_config.json` through its reader, its checks and its lowering, beside a small decoder. */
#include "check/validate.h"
#include "entry.h"
#include "format/onnx/build.h"
#include "runtime/target.h"

static struct pack_slice build_decoder(struct pack_arena *arena)
{
    static const char *const ports[][4] = {
        {"input_ids", "int64[b, s]", "logits", "float32[b, s, 32]"},
        {"inputs_embeds", "float32[b, s, 16]", "image_features", "float32[n, 16]"},
        {"past_key_values.0.key", "float32[b, 2, p, 8]", "present.0.key", "float32[b, 2, t, 8]"},
        {"past_key_values.0.value", "float32[b, h, p, d]", "present.0.value",
         "float32[b, h, t, d]"},
    };
    struct pack_onnx_builder *builder = pack_onnx_begin(arena);
    for (size_t i = 0; i < PACK_COUNT_OF(ports); i++) {
        pack_onnx_input(builder, ports[i][0], ports[i][1]);
        pack_onnx_output(builder, ports[i][2], ports[i][3]);
        pack_onnx_node(builder, ports[i][2], "Cast", ports[i][0], ports[i][2]);
        pack_onnx_int(builder, "to", PACK_FLOAT32);
    }
    pack_onnx_initializer(builder, "inputs_embeds", "float32[1, 0, 16]", "", 0);
    return pack_onnx_finish(builder);
}

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "genai_config.json", input);
    pack_store_add(store, "model.onnx", build_decoder(arena));
    struct pack_target target = {.genai = PACK_RELEASE(0, 11, 0)};
    struct pack_validate_options options = {.target = input.length % 2 ? &target : NULL};
    const struct pack_validation *validation = pack_validate_store(store, "pack", &options);
    const struct pack_program *program;
    return pack_choose_program(validation->loaded->units.items[0], NULL, &program, error);
}
