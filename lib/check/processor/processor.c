/* Finds a unit's processors, and checks those of Transformers. */
#include "check/processor/processor.h"

#include "check/processor/fit.h"
#include "format/hf/config.h"

#include "diag/rules/processor.def"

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

static void check_hf_image(struct pack_check *check, struct pack_file *file,
                           struct pack_taker taker)
{
    const struct pack_node *size = fixed_size(pack_hf_read(file)->root);
    int64_t side = pack_node_int(size, PACK_UNKNOWN);
    if (!size || taker.port->type.rank != 4) {
        pack_not_checked(check->sink, pack_format(check->arena, "the pixels of %s", file->path),
                         "it does not give every image one size");
        return;
    }
    pack_check_fit(check, taker, size->span, 4,
                   (int64_t[]){1, PACK_UNKNOWN, pack_node_int(pack_node_get(size, "height"), side),
                               pack_node_int(pack_node_get(size, "width"), side)});
}

/* The name of the config's class, if that makes another kind of tensor; else NULL. */
static const struct pack_node *other_kind(struct pack_file *file, bool takes_features)
{
    const struct pack_node *root = pack_hf_read(file)->root;
    const struct pack_node *extractor = pack_node_get(root, "feature_extractor_type");
    const struct pack_node *images = pack_node_get(root, "image_processor_type");
    const char *type = pack_node_text(extractor);
    if (pack_is_one_of(type, "Wav2Vec2FeatureExtractor ASTFeatureExtractor"))
        return extractor;
    if (!takes_features)
        return pack_streq(type, "WhisperFeatureExtractor") && !images ? extractor : NULL;
    if (type)
        return pack_node_get(root, "image_mean") ? extractor : NULL;
    return pack_node_text(images) ? images : NULL;
}

/* transformers.js keeps the graphs in a folder below the configs. */
static void check_export(struct pack_check *check, struct pack_file *graph)
{
    struct pack_file *file = pack_file_if_present(graph->parent, PACK_PREPROCESSOR_CONFIG);
    file = file ? file : pack_file_find(check->unit->directory, PACK_PREPROCESSOR_CONFIG);
    if (!pack_file_is_usable(file) || !pack_hf_read(file)->root)
        return;
    struct pack_taker sound = pack_taker_of(graph, "input_features"),
                      image = pack_taker_of(graph, "pixel_values");
    const struct pack_node *stranger =
        sound.port || image.port ? other_kind(file, sound.port) : NULL;
    if (stranger)
        pack_report_repeat(check->sink, pack_format(check->arena, "processor %s", file->path),
                           &pack_rule_processor_mismatch, stranger->span,
                           "`%s` does not make the `%s` that `%s` takes", stranger->text,
                           (sound.port ? sound.port : image.port)->name, graph->path);
    else if (sound.port)
        pack_check_features(check, sound, pack_audio_features_from_settings(check->arena, file));
    else if (image.port)
        check_hf_image(check, file, image);
}

void pack_check_processors(struct pack_check *check)
{
    const struct pack_unit *unit = check->unit;
    if (unit->genai_config) {
        const struct pack_genai_config *config = pack_genai_read(unit->genai_config);
        if (!config->problem.kind)
            pack_check_genai_processors(check, config);
        return;
    }
    PACK_EACH (part, check->inventory->parts) {
        if ((*part)->unit == unit && (*part)->graph && !unit->metadata)
            check_export(check, (*part)->graph);
    }
}
