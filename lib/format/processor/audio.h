/* The log-mel features that an audio processor's config asks for. */
#ifndef PACK_FORMAT_PROCESSOR_AUDIO_H
#define PACK_FORMAT_PROCESSOR_AUDIO_H

#include "base/type.h"
#include "format/processor/transforms.h"

#define PACK_AUDIO_PROCESSOR_CONFIG "audio_processor_config.json"

/* The features are float32[1, bins, frames]. */
struct pack_audio_features {
    struct pack_problem problem; /* PACK_PROBLEM_UNSUPPORTED for features of another kind */
    int64_t bins, frames;        /* `frames` is PACK_UNKNOWN if it follows the recording */
    struct pack_span bins_span, frames_span;
    int64_t rate, window, hop; /* in samples: of a second, of a frame, and between frames */
};

typedef struct pack_audio_features pack_audio_reader(struct pack_arena *arena,
                                                     struct pack_file *file);

/* From ONNX Runtime GenAI's config, and from a `preprocessor_config.json` of Transformers. */
pack_audio_reader pack_audio_features_from_transforms, pack_audio_features_from_settings;

/* Whisper's, with the sizes that the encoder's input fixes. */
struct pack_audio_features pack_audio_features_usual(const struct pack_type *input);

#endif
