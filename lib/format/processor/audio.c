/* Whisper's features, as each of the two forms of config states them. */
#include "format/processor/audio.h"

#include "format/hf/config.h"

enum {
    RATE = 16000,
    WINDOW = 400,
    HOP = 160,
    BINS = 80,
    SECONDS = 30,
};

struct pack_audio_features pack_audio_features_usual(const struct pack_type *input)
{
    int64_t bins = pack_type_extent(input, 1), frames = pack_type_extent(input, 2);
    return (struct pack_audio_features){.bins = bins > 0 ? bins : BINS,
                                        .frames = frames > 0 ? frames : SECONDS * RATE / HOP,
                                        .rate = RATE,
                                        WINDOW,
                                        HOP};
}

static int64_t count_frames(const struct pack_audio_features *features, int64_t seconds)
{
    return seconds > 0 && seconds <= INT32_MAX && features->rate <= INT32_MAX
               ? seconds * features->rate / features->hop
               : PACK_UNKNOWN;
}

struct pack_audio_features pack_audio_features_from_transforms(struct pack_arena *arena,
                                                               struct pack_file *file)
{
    struct pack_audio_features features = {0};
    static const enum pack_transform_kind order[] = {PACK_TRANSFORM_DECODE_AUDIO,
                                                     PACK_TRANSFORM_STFT, PACK_TRANSFORM_LOG_MEL};
    struct pack_transforms list = pack_transforms_read(arena, file, PACK_MEDIUM_AUDIO);
    features.problem = list.problem;
    if (list.opaque)
        pack_problem_set(arena, &features.problem, PACK_PROBLEM_UNSUPPORTED, list.opaque->type.span,
                         "the transform `%s` is not implemented", list.opaque->type.text);
    for (size_t i = 0; !features.problem.kind && i < PACK_COUNT_OF(order); i++) {
        if (list.count != PACK_COUNT_OF(order) || list.items[i].kind != order[i])
            pack_problem_set(arena, &features.problem, PACK_PROBLEM_MALFORMED,
                             list.items[i].type.span,
                             "the transforms give no log-mel features: those take `AudioDecoder`, "
                             "`STFTNorm` and `LogMelSpectrum`, in that order");
    }
    if (features.problem.kind)
        return features;
    const struct pack_transform *mel = &list.items[2];
    features.rate = RATE; /* LogMelSpectrum assumes it */
    features.window = pack_transform_int(&list.items[1], "n_fft");
    features.hop = pack_transform_int(mel, "hop_length");
    features.bins = pack_transform_int(mel, "n_mel");
    features.bins_span = pack_transform_span(mel, "n_mel");
    features.frames = pack_transform_int(mel, "no_padding")
                          ? PACK_UNKNOWN
                          : count_frames(&features, pack_transform_int(mel, "chunk_size"));
    features.frames_span = pack_transform_span(mel, "chunk_size");
    return features;
}

static int64_t read_size(struct pack_arena *arena, const struct pack_node *root, const char *key,
                         int64_t fallback, struct pack_problem *problem)
{
    const struct pack_node *value = pack_node_get(root, key);
    if (value && pack_node_int(value, 0) < 1)
        pack_problem_set(arena, problem, PACK_PROBLEM_MALFORMED, value->span,
                         "`%s` is %s, and must be a positive integer", key,
                         pack_node_describe(arena, value));
    return pack_node_int(value, 0) < 1 ? fallback : pack_node_int(value, 0);
}

struct pack_audio_features pack_audio_features_from_settings(struct pack_arena *arena,
                                                             struct pack_file *file)
{
    struct pack_audio_features features = {0};
    const struct pack_node *root = pack_hf_read(file)->root;
    struct pack_problem *problem = &features.problem;
    *problem = pack_hf_read(file)->problem;
    const char *type = pack_node_text(pack_node_get(root, "feature_extractor_type"));
    if (!root || (type && !pack_streq(type, "WhisperFeatureExtractor"))) {
        pack_problem_set(arena, problem, PACK_PROBLEM_UNSUPPORTED, PACK_FILE_SPAN(file->path),
                         "only the features of `WhisperFeatureExtractor` are implemented");
        return features;
    }
    features.rate = read_size(arena, root, "sampling_rate", RATE, problem);
    features.window = read_size(arena, root, "n_fft", WINDOW, problem);
    features.hop = read_size(arena, root, "hop_length", HOP, problem);
    features.bins = read_size(arena, root, "feature_size", BINS, problem);
    features.bins_span = pack_node_span(root, "feature_size");
    features.frames =
        count_frames(&features, read_size(arena, root, "chunk_length", SECONDS, problem));
    features.frames_span = pack_node_span(root, "chunk_length");
    return features;
}
