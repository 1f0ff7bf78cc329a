/* The processors that a `genai_config.json` names. */
#include "check/processor/fit.h"
#include "check/processor/processor.h"
#include "runtime/target.h"

#include "diag/rules/processor.def"

static struct pack_taker section_taker(const struct pack_genai_config *config, const char *section,
                                       const char *input)
{
    const struct pack_genai_graph *entry = pack_genai_graph_of(config, section);
    if (!entry || !entry->filename.text)
        return (struct pack_taker){0};
    const char *name = pack_node_text(pack_node_get(pack_node_get(entry->node, "inputs"), input));
    return pack_taker_of(pack_file_find(config->directory, entry->filename.text),
                         name ? name : input);
}

/* Files that are missing or are no JSON have findings of their own. */
static bool is_json(struct pack_file *file)
{
    return pack_file_is_usable(file) && pack_document_read(file)->root;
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

/* A later release may have transforms and attributes that are not known here. */
static bool loads(struct pack_check *check, struct pack_problem problem)
{
    if (problem.kind == PACK_PROBLEM_MALFORMED && pack_target_is_past_genai(check->options->target))
        problem.kind = PACK_PROBLEM_UNSUPPORTED;
    return pack_processor_passes(check, &pack_rule_processor_config, &problem);
}

/* Two photographs of different shapes are tried. A graph of the Qwen family that was compiled for
 * one number of patches is meant for images that the application has sized. */
static void check_image(struct pack_check *check, const struct pack_genai_config *config,
                        const struct pack_image_processor *processor)
{
    struct pack_image_plan wide = pack_image_plan(check->arena, processor, 1080, 1920);
    struct pack_image_plan tall = pack_image_plan(check->arena, processor, 1000, 750);
    if (!loads(check, processor->transforms.problem) ||
        !pack_processor_passes(check, &pack_rule_processor_transform, &wide.problem) ||
        !pack_processor_passes(check, &pack_rule_processor_transform, &tall.problem))
        return;
    for (int axis = 0; processor->family == PACK_VISION_QWEN && axis < wide.pixels.rank; axis++) {
        if (wide.pixels.dims[axis] != tall.pixels.dims[axis])
            wide.pixels.dims[axis] = PACK_UNKNOWN;
    }
    struct pack_taker taker = section_taker(config, "vision", "pixel_values");
    if (pack_check_fit(check, taker, sizing_span(&processor->transforms), wide.pixels.rank,
                       wide.pixels.dims))
        pack_check_image_tokens(check, config, processor, taker);
}

static void check_audio(struct pack_check *check, const struct pack_genai_config *config)
{
    const char *name = pack_node_text(pack_node_path(config->model, "speech.config_filename"));
    struct pack_file *file =
        pack_file_find(config->directory, name ? name : PACK_AUDIO_PROCESSOR_CONFIG);
    const struct pack_genai_graph *speech = pack_genai_graph_of(config, "speech");
    bool is_whisper =
        pack_streq(config->type.text, "whisper") && pack_genai_graph_of(config, "encoder");
    bool has_list = pack_is_one_of(config->type.text, "phi4mm gemma4 gemma4_unified");
    bool is_read = is_whisper ? pack_require_file(check, file, config->type.span,
                                                  "the audio processor's config")
                              : has_list && speech && speech->loaded && is_json(file);
    if (!is_read ||
        !loads(check, pack_transforms_read(check->arena, file, PACK_MEDIUM_AUDIO).problem))
        return;
    if (is_whisper)
        pack_check_features(check, section_taker(config, "encoder", "audio_features"),
                            pack_audio_features_from_transforms(check->arena, file));
    else
        pack_not_checked(check->sink, pack_format(check->arena, "the features of %s", file->path),
                         "only Whisper's audio features are implemented");
}

void pack_check_genai_processors(struct pack_check *check, const struct pack_genai_config *config)
{
    const struct pack_image_processor *images = pack_image_processor_read(check->arena, config);
    if (images && is_json(images->file))
        check_image(check, config, images);
    check_audio(check, config);
}
