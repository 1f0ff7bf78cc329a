/* Image and audio processors: each config loads, and its result fits the graph that takes it. */
#include "check/processor/processor.h"

#include "format/hf/config.h"
#include "format/processor/audio.h"
#include "format/processor/image.h"

#include "diag/rules/processor.def"

/* The input of a graph that a processor feeds. `port` is NULL if it is not known. */
struct taker {
    const struct pack_graph *graph;
    const struct pack_graph_port *port;
};

static struct taker taker_of(struct pack_file *file, const char *name)
{
    const struct pack_graph *graph = pack_file_is_usable(file) ? pack_graph_read(file) : NULL;
    return (struct taker){graph,
                          graph && !graph->problem.kind ? pack_graph_input(graph, name) : NULL};
}

static struct taker section_taker(const struct pack_genai_config *config, const char *section,
                                  const char *input)
{
    const struct pack_genai_graph *entry = pack_genai_graph_of(config, section);
    if (!entry || !entry->filename.text)
        return (struct taker){0};
    const char *name = pack_node_text(pack_node_get(pack_node_get(entry->node, "inputs"), input));
    return taker_of(pack_file_find(config->directory, entry->filename.text), name ? name : input);
}

static struct pack_type type_of(struct pack_arena *arena, enum pack_dtype dtype, int rank,
                                const int64_t *sizes)
{
    struct pack_type type = {dtype, rank, PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)rank)};
    for (int axis = 0; axis < rank; axis++)
        type.dims[axis].size = sizes[axis];
    return type;
}

static void check_fit(struct pack_check *check, struct taker taker, struct pack_span span, int rank,
                      const int64_t *sizes)
{
    if (!taker.port)
        return;
    struct pack_type given = type_of(check->arena, taker.port->type.dtype, rank, sizes);
    if (!pack_shapes_agree(&given, &taker.port->type, PACK_UNKNOWN))
        pack_report(check->sink, &pack_rule_processor_mismatch, span,
                    "the processor gives %s, but input `%s` of `%s` takes %s",
                    pack_type_format(check->arena, &given), taker.port->name,
                    taker.graph->file->path, pack_type_format(check->arena, &taker.port->type));
}

/* Files that are missing or are no JSON have findings of their own. */
static bool is_json(struct pack_file *file)
{
    return pack_file_is_usable(file) && pack_document_read(file)->root;
}

static bool passes(struct pack_check *check, const struct pack_rule *rule,
                   const struct pack_problem *problem)
{
    if (problem->kind)
        pack_report_problem(check->sink, rule, problem, (struct pack_span){0});
    return !problem->kind;
}

static void check_audio(struct pack_check *check, struct pack_file *file, struct taker taker)
{
    struct pack_audio_features features = pack_audio_features_read(check->arena, file);
    if (!passes(check, &pack_rule_processor_config, &features.problem))
        return;
    pack_count_checked(check->sink, "processors", 1);
    int64_t bins = taker.port ? pack_type_extent(&taker.port->type, 1) : PACK_UNKNOWN;
    check_fit(check, taker,
              bins == PACK_UNKNOWN || bins == features.bins ? features.frames_span
                                                            : features.bins_span,
              3, (int64_t[]){PACK_UNKNOWN, features.bins, features.frames});
}

/* The last transform that decides a size. */
static struct pack_span sizing_span(const struct pack_transforms *transforms)
{
    struct pack_span span = transforms->items[0].type.span;
    PACK_EACH (transform, *transforms) {
        if (transform->kind == PACK_TRANSFORM_PATCH)
            span = pack_transform_span(transform, "patch_size");
        else if (transform->kind == PACK_TRANSFORM_RESIZE ||
                 transform->kind == PACK_TRANSFORM_CENTER_CROP)
            span = pack_transform_span(transform, "height");
    }
    return span;
}

/* Two photographs of different shapes show which sizes follow the image. */
static void check_image(struct pack_check *check, const struct pack_image_processor *processor,
                        struct taker taker)
{
    struct pack_image_plan wide = pack_image_plan(check->arena, processor, 1080, 1920);
    struct pack_image_plan tall = pack_image_plan(check->arena, processor, 1000, 750);
    if (!passes(check, &pack_rule_processor_config, &processor->transforms.problem) ||
        !passes(check, &pack_rule_processor_transform, &wide.problem) ||
        !passes(check, &pack_rule_processor_transform, &tall.problem))
        return;
    pack_count_checked(check->sink, "processors", 1);
    for (int axis = 0; axis < wide.pixels.rank; axis++) {
        if (wide.pixels.dims[axis] != tall.pixels.dims[axis])
            wide.pixels.dims[axis] = PACK_UNKNOWN;
    }
    check_fit(check, taker, sizing_span(&processor->transforms), wide.pixels.rank,
              wide.pixels.dims);
}

static void check_genai(struct pack_check *check, const struct pack_genai_config *config)
{
    const struct pack_image_processor *images = pack_image_processor_read(check->arena, config);
    if (images && is_json(images->file))
        check_image(check, images, section_taker(config, "vision", "pixel_values"));

    const char *name = pack_node_text(pack_node_path(config->model, "speech.config_filename"));
    struct pack_file *file =
        pack_file_find(config->directory, name ? name : PACK_AUDIO_PROCESSOR_CONFIG);
    const struct pack_genai_graph *speech = pack_genai_graph_of(config, "speech");
    if (pack_streq(config->type.text, "whisper") &&
        pack_require_file(check, file, config->type.span, "the audio processor's config")) {
        check_audio(check, file, section_taker(config, "encoder", "audio_features"));
    } else if (speech && speech->loaded && is_json(file)) {
        struct pack_transforms list = pack_transforms_read(check->arena, file, PACK_MEDIUM_AUDIO);
        if (passes(check, &pack_rule_processor_config, &list.problem))
            pack_not_checked(check->sink,
                             pack_format(check->arena, "the features of %s", file->path),
                             "only Whisper's audio features are implemented");
    }
}

/* The setting that fixes the size of every image, or NULL. */
static const struct pack_node *fixed_size(const struct pack_node *root)
{
    static const char *const reshaping[] = {"keep_aspect_ratio", "do_pad", "do_image_splitting",
                                            "do_thumbnail", "crop_to_patches"};
    for (size_t i = 0; i < PACK_COUNT_OF(reshaping); i++) {
        if (pack_node_bool(pack_node_get(root, reshaping[i]), false))
            return NULL;
    }
    const struct pack_node *crop = pack_node_get(root, "crop_size");
    const struct pack_node *crops = pack_node_get(root, "do_center_crop");
    if (pack_node_bool(crops, false))
        return crop;
    const struct pack_node *size = pack_node_get(root, "size");
    bool plain = (crops || !crop) && !pack_node_get(root, "size_divisor") &&
                 !pack_node_get(root, "ensure_multiple_of") && pack_node_get(size, "height");
    return plain && pack_node_bool(pack_node_get(root, "do_resize"), false) ? size : NULL;
}

static void check_hf_image(struct pack_check *check, struct pack_file *file, struct taker taker)
{
    const struct pack_node *size = fixed_size(pack_hf_read(file)->root);
    int64_t side = pack_node_int(size, PACK_UNKNOWN);
    if (!size || taker.port->type.rank != 4) {
        pack_not_checked(check->sink, pack_format(check->arena, "the pixels of %s", file->path),
                         "it does not give every image one size");
        return;
    }
    pack_count_checked(check->sink, "processors", 1);
    check_fit(check, taker, size->span, 4,
              (int64_t[]){PACK_UNKNOWN, PACK_UNKNOWN,
                          pack_node_int(pack_node_get(size, "height"), side),
                          pack_node_int(pack_node_get(size, "width"), side)});
}

/* transformers.js keeps the graphs in a folder below the configs. */
static void check_export(struct pack_check *check, struct pack_file *graph)
{
    struct pack_file *file = pack_file_if_present(graph->parent, PACK_PREPROCESSOR_CONFIG);
    file = file ? file : pack_file_find(check->unit->directory, PACK_PREPROCESSOR_CONFIG);
    if (!pack_file_is_usable(file) || !pack_hf_read(file)->root)
        return;
    struct taker sound = taker_of(graph, "input_features"), image = taker_of(graph, "pixel_values");
    if (sound.port)
        check_audio(check, file, sound);
    else if (image.port)
        check_hf_image(check, file, image);
}

void pack_check_processors(struct pack_check *check)
{
    const struct pack_unit *unit = check->unit;
    if (unit->genai_config) {
        const struct pack_genai_config *config = pack_genai_read(unit->genai_config);
        if (!config->problem.kind)
            check_genai(check, config);
        return;
    }
    PACK_EACH (part, check->inventory->parts) {
        if ((*part)->unit == unit && (*part)->graph && !unit->metadata)
            check_export(check, (*part)->graph);
    }
}
