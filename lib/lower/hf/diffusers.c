/* A diffusers pipeline as one pass through its graphs: text encoder, denoiser, image decoder. It
 * has no scheduler, so it shows what passes between the graphs, and makes no picture. */
#include "format/hf/diffusers.h"

#include "lower/hf/hf.h"
#include "lower/lowerings.h"

struct pipeline {
    const struct pack_loaded_unit *loaded;
    struct pack_program_builder *builder;
};

static struct pack_wiring open_folder(const struct pipeline *pipeline, const char *name)
{
    struct pack_file *folder = pack_file_find(pipeline->loaded->unit->directory, name);
    struct pack_file *file = pack_file_find(folder, "model.onnx");
    if (!pack_map_get(&pipeline->loaded->by_path, file->path))
        return (struct pack_wiring){0};
    struct pack_wiring wiring = pack_wiring_open_listed(pipeline->builder, pipeline->loaded, file);
    wiring.converts = true;
    return wiring;
}

static void call(struct pack_wiring *wiring)
{
    if (!wiring->graph)
        return;
    pack_wiring_ask(wiring, pack_format(wiring->builder->arena, "%s.", wiring->name.text));
    pack_wiring_call_all(wiring, (struct pack_sequence){0});
}

/* The noise that a picture of the default size starts from. */
static void ask_for_noise(struct pack_wiring *unet)
{
    static const char name[] = "request.noise";
    const struct pack_graph_port *port = pack_wiring_input(unet, "sample");
    if (!unet->graph || !port || port->type.rank != 4)
        return;
    const struct pack_node *config = pack_hf_tree(unet->graph->file->parent, PACK_MODEL_CONFIG);
    int64_t side = pack_node_int(pack_node_get(config, "sample_size"), PACK_UNKNOWN);
    const int64_t usual[] = {1, pack_node_int(pack_node_get(config, "in_channels"), 0), side, side};
    struct pack_type type = pack_type_parse(unet->builder->arena, "float32[?, ?, ?, ?]");
    type.dtype = port->type.dtype;
    for (int axis = 0; axis < type.rank; axis++) {
        int64_t fixed = pack_type_extent(&port->type, axis);
        type.dims[axis].size = fixed != PACK_UNKNOWN || usual[axis] <= 0 ? fixed : usual[axis];
    }
    pack_build_input(unet->builder, name, NULL, type);
    pack_wiring_link(unet, port->name, name);
}

/* The prompt is padded to the text encoder's positions, and so it is given as that tensor. */
static void encode_text(struct pack_wiring *encoder)
{
    static const char name[] = "request.input_ids";
    const struct pack_graph_port *port = pack_wiring_input(encoder, "input_ids");
    if (encoder->graph && port && port->type.rank == 2) {
        const struct pack_node *config =
            pack_hf_tree(encoder->graph->file->parent, PACK_MODEL_CONFIG);
        struct pack_type type = pack_type_parse(encoder->builder->arena, "int64[1, ?]");
        type.dtype = port->type.dtype;
        type.dims[1].size = pack_type_extent(&port->type, 1);
        if (type.dims[1].size == PACK_UNKNOWN)
            type.dims[1].size = pack_hf_size(config, PACK_HF_POSITIONS).value;
        pack_build_input(encoder->builder, name, NULL, type);
        pack_wiring_link(encoder, port->name, name);
    }
    call(encoder);
}

static bool has_folder(const struct pack_pipeline_folders *folders, const char *name)
{
    PACK_EACH (folder, *folders) {
        if (pack_streq(folder->name, name))
            return true;
    }
    return false;
}

struct pack_program *pack_lower_diffusers(const struct pack_loaded_unit *loaded)
{
    struct pack_file *directory = loaded->unit->directory;
    struct pack_pipeline_folders folders =
        pack_pipeline_folders(pack_store_arena(directory->store), directory);
    if (!folders.count)
        return NULL;
    struct pack_file *index = pack_file_find(directory, PACK_MODEL_INDEX);
    struct pipeline pipeline = {
        loaded, pack_build_begin(PACK_PROGRAM_DIFFUSION, directory, PACK_FILE_SPAN(index->path))};
    pipeline.builder->program->manifest = index;
    pack_build_obstacle(pipeline.builder, PACK_UNSUPPORTED,
                        "a diffusion pipeline needs a runtime that has its scheduler");

    struct pack_wiring text = open_folder(&pipeline, "text_encoder");
    struct pack_wiring unet = open_folder(&pipeline, "unet");
    struct pack_wiring decoder = open_folder(&pipeline, "vae_decoder");
    encode_text(&text);
    /* The states of two text encoders are joined before the denoiser sees them. */
    if (!has_folder(&folders, "text_encoder_2"))
        pack_wiring_connect(&unet, "encoder_hidden_states", &text, "last_hidden_state");
    ask_for_noise(&unet);
    call(&unet);
    pack_wiring_connect(&decoder, "latent_sample", &unet, "out_sample");
    call(&decoder);
    return pack_build_finish(pipeline.builder);
}
