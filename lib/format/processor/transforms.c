/* Reads a list of transforms as strictly as the runtime does. It tells `1` from `1.0`, by the first
 * item in the case of a list, and has no `true` or `false`. */
#include "format/processor/transforms.h"

#include <inttypes.h>
#include <string.h>

#include "base/suggest.h"

enum {
    SHOWN_WORDS = 16
};

static const struct medium {
    const char *section, *list;
    const char *other_types;
} media[] = {
    [PACK_MEDIUM_IMAGE] = {"processor", "transforms",
                           "Llama3ImageTransform Phi4VisionDynamicPreprocess Phi4VisionProcessor "
                           "Gemma4ImageTransform PixtralImageSizes"},
    [PACK_MEDIUM_AUDIO] = {"feature_extraction", "sequence",
                           "AudioDecoderEx NemoLogMel PerFeatureNormalize Phi4AudioEmbed "
                           "Gemma4LogMel Gemma4Audio Gemma4UnifiedAudioFrames"},
};

static const struct {
    const char *type;
    enum pack_medium medium;
    bool any_attributes; /* they are ignored, or not known here */
} kinds[PACK_TRANSFORM_OTHER] = {
    [PACK_TRANSFORM_DECODE_IMAGE] = {"DecodeImage", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_SWAP_CHANNELS] = {"ConvertRGB", PACK_MEDIUM_IMAGE, true},
    [PACK_TRANSFORM_RESIZE] = {"Resize", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_CENTER_CROP] = {"CenterCrop", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_RESCALE] = {"Rescale", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_NORMALIZE] = {"Normalize", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_PERMUTE] = {"Permute3D", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_PATCH] = {"PatchImage", PACK_MEDIUM_IMAGE, false},
    [PACK_TRANSFORM_PHI3_CROPS] = {"Phi3ImageTransform", PACK_MEDIUM_IMAGE, true},
    [PACK_TRANSFORM_DECODE_AUDIO] = {"AudioDecoder", PACK_MEDIUM_AUDIO, true},
    [PACK_TRANSFORM_STFT] = {"STFTNorm", PACK_MEDIUM_AUDIO, false},
    [PACK_TRANSFORM_LOG_MEL] = {"LogMelSpectrum", PACK_MEDIUM_AUDIO, false},
};

enum value_type {
    ANYTHING,
    INTEGER,
    SIZE,
    REQUIRED_SIZE,
    REAL,
    REALS,
    AXES,
    WORD,
};

static const struct attribute {
    enum pack_transform_kind kind;
    enum value_type type;
    const char *key;
    double defaults[3];
    const char *words;
} attributes[] = {
    {PACK_TRANSFORM_DECODE_IMAGE, WORD, "color_space", .words = "RGB BGR rgb bgr"},
    {PACK_TRANSFORM_RESIZE, SIZE, "height", .defaults = {256}},
    {PACK_TRANSFORM_RESIZE, SIZE, "width", .defaults = {256}},
    {PACK_TRANSFORM_RESIZE, INTEGER, "keep_aspect_ratio", .defaults = {1}},
    {PACK_TRANSFORM_RESIZE, WORD, "interpolation", .words = "CUBIC LINEAR LANCZOS"},
    {PACK_TRANSFORM_RESIZE, INTEGER, "smart_resize", .defaults = {0}},
    {PACK_TRANSFORM_RESIZE, INTEGER, "min_pixels", .defaults = {3136}},
    {PACK_TRANSFORM_RESIZE, INTEGER, "max_pixels", .defaults = {12845056}},
    {PACK_TRANSFORM_RESIZE, INTEGER, "patch_size", .defaults = {14}},
    {PACK_TRANSFORM_RESIZE, INTEGER, "merge_size", .defaults = {2}},
    {PACK_TRANSFORM_CENTER_CROP, SIZE, "height", .defaults = {224}},
    {PACK_TRANSFORM_CENTER_CROP, SIZE, "width", .defaults = {224}},
    {PACK_TRANSFORM_RESCALE, REAL, "rescale_factor", .defaults = {1.0 / 255}},
    {PACK_TRANSFORM_NORMALIZE, REALS, "mean", .defaults = {0.48145466, 0.4578275, 0.40821073}},
    {PACK_TRANSFORM_NORMALIZE, REALS, "std", .defaults = {0.26862954, 0.26130258, 0.27577711}},
    {PACK_TRANSFORM_NORMALIZE, INTEGER, "qwen2_5_vl", .defaults = {0}},
    {PACK_TRANSFORM_NORMALIZE, INTEGER, "qwen3_vl", .defaults = {0}},
    {PACK_TRANSFORM_PERMUTE, AXES, "dims", .defaults = {1, 2, 0}},
    {PACK_TRANSFORM_PATCH, SIZE, "patch_size", .defaults = {14}},
    {PACK_TRANSFORM_PATCH, SIZE, "temporal_patch_size", .defaults = {2}},
    {PACK_TRANSFORM_PATCH, SIZE, "merge_size", .defaults = {2}},
    {PACK_TRANSFORM_DECODE_AUDIO, INTEGER, "target_sample_rate", .defaults = {16000}},
    {PACK_TRANSFORM_STFT, REQUIRED_SIZE, .key = "n_fft"},
    {PACK_TRANSFORM_STFT, REQUIRED_SIZE, .key = "frame_length"},
    {PACK_TRANSFORM_STFT, REQUIRED_SIZE, .key = "hop_length"},
    {PACK_TRANSFORM_STFT, WORD, "win_fn", .words = "hann hamming"},
    {PACK_TRANSFORM_STFT, ANYTHING, .key = "hann_win"},
    {PACK_TRANSFORM_STFT, ANYTHING, .key = "_comment"},
    {PACK_TRANSFORM_LOG_MEL, REQUIRED_SIZE, .key = "n_fft"},
    {PACK_TRANSFORM_LOG_MEL, REQUIRED_SIZE, .key = "n_mel"},
    {PACK_TRANSFORM_LOG_MEL, REQUIRED_SIZE, .key = "hop_length"},
    {PACK_TRANSFORM_LOG_MEL, INTEGER, "chunk_size", .defaults = {0}},
    {PACK_TRANSFORM_LOG_MEL, INTEGER, "feature_first", .defaults = {1}},
    {PACK_TRANSFORM_LOG_MEL, INTEGER, "no_padding", .defaults = {0}},
};

static const struct attribute *attribute_of(enum pack_transform_kind kind, const char *key)
{
    for (size_t i = 0; i < PACK_COUNT_OF(attributes); i++) {
        if (attributes[i].kind == kind && pack_streq(attributes[i].key, key))
            return &attributes[i];
    }
    return NULL;
}

double pack_transform_real(const struct pack_transform *transform, const char *key, size_t index)
{
    const struct pack_node *value = pack_node_get(transform->attributes, key);
    if (value && value->kind == PACK_NODE_LIST)
        value = pack_node_at(value, index);
    return pack_node_real(value, attribute_of(transform->kind, key)->defaults[index]);
}

int64_t pack_transform_int(const struct pack_transform *transform, const char *key)
{
    return pack_node_int(pack_node_get(transform->attributes, key),
                         (int64_t)attribute_of(transform->kind, key)->defaults[0]);
}

const char *pack_transform_word(const struct pack_transform *transform, const char *key)
{
    return pack_node_text(pack_node_get(transform->attributes, key));
}

struct pack_span pack_transform_span(const struct pack_transform *transform, const char *key)
{
    const struct pack_node *value = pack_node_get(transform->attributes, key);
    return value ? value->span : transform->type.span;
}

struct reader {
    struct pack_arena *arena;
    enum pack_medium medium;
    struct pack_transforms *transforms;
};

#define REFUSE(reader, span, ...)                                                                  \
    pack_problem_set((reader)->arena, &(reader)->transforms->problem, PACK_PROBLEM_MALFORMED,      \
                     span, __VA_ARGS__)

static bool is_three_reals(const struct pack_node *list)
{
    for (size_t i = 1; i < pack_node_list_size(list); i++) {
        if (list->items[i]->kind != PACK_NODE_REAL && list->items[i]->kind != PACK_NODE_INT)
            return false;
    }
    return pack_node_list_size(list) >= 3 && list->items[0]->kind == PACK_NODE_REAL;
}

static bool is_order_of_axes(const struct pack_node *list)
{
    unsigned seen = 0;
    for (size_t i = 0; i < pack_node_list_size(list); i++) {
        int64_t axis = pack_node_int(list->items[i], -1);
        seen |= axis >= 0 && axis < 3 ? 1U << axis : 0;
    }
    return pack_node_list_size(list) == 3 && seen == 7;
}

/* What the value should have been, or NULL if it will do. */
static const char *wanted_instead(struct pack_arena *arena, const struct attribute *attribute,
                                  const struct pack_node *value)
{
    switch (attribute->type) {
    case INTEGER:
        return value->kind == PACK_NODE_INT ? NULL : "an integer, such as 0 or 1";
    case SIZE:
    case REQUIRED_SIZE:
        return pack_node_int(value, 0) > 0 && value->integer <= INT32_MAX
                   ? NULL
                   : "a positive integer, without a decimal point";
    case REAL:
        return value->kind == PACK_NODE_REAL ? NULL : "a number with a decimal point";
    case REALS:
        return is_three_reals(value) ? NULL : "three numbers with decimal points";
    case AXES:
        return is_order_of_axes(value) ? NULL : "0, 1 and 2 in some order";
    case WORD: {
        struct pack_strings words = pack_words(arena, attribute->words);
        if (!pack_is_one_of(pack_node_text(value), attribute->words))
            return pack_format(arena, "one of %s", pack_quote_list(arena, &words, SHOWN_WORDS));
        break;
    }
    case ANYTHING:
        break;
    }
    return NULL;
}

static const char *hint(struct pack_arena *arena, const char *wanted,
                        const struct pack_strings *known)
{
    struct pack_suggestion nearest = {.wanted = wanted};
    PACK_EACH (name, *known)
        pack_suggest_offer(&nearest, *name);
    return nearest.best
               ? pack_format(arena, "did you mean `%s`?", nearest.best)
               : pack_format(arena, "it has %s", pack_quote_list(arena, known, SHOWN_WORDS));
}

static bool read_attributes(const struct reader *reader, const struct pack_transform *transform)
{
    const struct pack_node *map = transform->attributes;
    const char *type = transform->type.text;
    if (map && map->kind != PACK_NODE_MAP)
        return REFUSE(reader, map->span, "the `attrs` of `%s` must be an object", type);
    struct pack_strings known = {0};
    for (const struct attribute *at = attributes; at < attributes + PACK_COUNT_OF(attributes);
         at++) {
        if (at->kind == transform->kind)
            PACK_APPEND(reader->arena, known, at->key);
    }
    for (size_t i = 0; i < pack_node_map_size(map); i++) {
        const char *key = map->keys[i]->text;
        const struct attribute *attribute = attribute_of(transform->kind, key);
        if (!attribute)
            return REFUSE(reader, map->keys[i]->span, "`%s` has no attribute `%s`; %s", type, key,
                          hint(reader->arena, key, &known));
        const char *wanted = wanted_instead(reader->arena, attribute, map->items[i]);
        if (wanted)
            return REFUSE(reader, map->items[i]->span, "`%s` of `%s` is %s, and must be %s", key,
                          type, pack_node_describe(reader->arena, map->items[i]), wanted);
    }
    PACK_EACH (key, known) {
        if (attribute_of(transform->kind, *key)->type == REQUIRED_SIZE && !pack_node_get(map, *key))
            return REFUSE(reader, transform->type.span, "`%s` lacks the attribute `%s`", type,
                          *key);
    }
    return true;
}

static bool find_kind(const struct reader *reader, struct pack_transform *transform)
{
    struct pack_strings known = {0};
    for (transform->kind = 0; transform->kind < PACK_TRANSFORM_OTHER; transform->kind++) {
        if (kinds[transform->kind].medium != reader->medium)
            continue;
        if (pack_streq(kinds[transform->kind].type, transform->type.text))
            return true;
        PACK_APPEND(reader->arena, known, kinds[transform->kind].type);
    }
    struct pack_strings others = pack_words(reader->arena, media[reader->medium].other_types);
    PACK_EACH (other, others) {
        if (pack_streq(*other, transform->type.text))
            return true;
        PACK_APPEND(reader->arena, known, *other);
    }
    return REFUSE(reader, transform->type.span, "the runtime has no transform `%s`; %s",
                  transform->type.text, hint(reader->arena, transform->type.text, &known));
}

static bool read_transform(const struct reader *reader, const struct pack_node *item,
                           struct pack_transform *transform)
{
    static const char *const required[] = {"name", "type"};
    const struct pack_node *operation = pack_node_get(item, "operation");
    for (size_t i = 0; i < PACK_COUNT_OF(required); i++) {
        const struct pack_node *value = pack_node_get(operation, required[i]);
        if (!value || value->kind != PACK_NODE_STRING || !*value->text)
            return REFUSE(reader, item->span, "this transform has no `operation` with a `%s`",
                          required[i]);
    }
    transform->type = pack_node_name_at(operation, "type");
    transform->attributes = pack_node_get(operation, "attrs");
    if (!find_kind(reader, transform))
        return false;
    if (!reader->transforms->opaque &&
        (transform->kind == PACK_TRANSFORM_OTHER || pack_node_get(operation, "inputs")))
        reader->transforms->opaque = transform;
    return transform->kind == PACK_TRANSFORM_OTHER || kinds[transform->kind].any_attributes ||
           read_attributes(reader, transform);
}

struct pack_transforms pack_transforms_read(struct pack_arena *arena, struct pack_file *file,
                                            enum pack_medium medium)
{
    const struct pack_document *document = pack_document_read(file);
    struct pack_transforms transforms = {.problem = document->problem};
    struct reader reader = {arena, medium, &transforms};
    const struct pack_node *section = pack_node_get(document->root, media[medium].section);
    const struct pack_node *list = pack_node_get(section, media[medium].list);
    size_t count = pack_node_list_size(list);
    if (document->root && count == 0)
        REFUSE(&reader, (section ? section : document->root)->span,
               "`%s` has no list of transforms under `%s.%s`", file->name, media[medium].section,
               media[medium].list);
    PACK_RESERVE(arena, transforms, count); /* `opaque` points among the items */
    for (size_t i = 0; i < count; i++) {
        if (!read_transform(&reader, list->items[i], PACK_PUSH(arena, transforms)))
            break;
    }
    return transforms;
}
