/* The host step that makes Whisper's features of an audio file. */
#include <string.h>

#include "format/processor/audio.h"
#include "media/limits.h"
#include "media/sound.h"
#include "run/host/host.h"

enum {
    USUAL_BINS = 80,
    USUAL_FRAMES = 3000,
    MOST_BINS = 1024,
};

/* What the processor's config says. Without one, what the encoder takes. */
static enum pack_status read_features(const struct pack_call *call,
                                      struct pack_audio_features *features)
{
    const struct pack_stage *stage = call->invoke->component;
    const struct pack_type *type = &stage->outputs.items[0].contract.type;
    struct pack_file *file = pack_file_find(call->program->directory, stage->artifact.text);
    if (file->kind == PACK_FILE_MISSING) {
        int64_t bins = pack_type_extent(type, 1), frames = pack_type_extent(type, 2);
        features->bins = bins > 0 ? bins : USUAL_BINS;
        features->frames = frames > 0 ? frames : USUAL_FRAMES;
        return PACK_OK;
    }
    *features = call->program->manifest ? pack_audio_features_from_transforms(call->scratch, file)
                                        : pack_audio_features_from_settings(call->scratch, file);
    PACK_TRY(pack_problem_status(&features->problem, call->error));
    if (features->rate != PACK_MEL_RATE || features->window != PACK_MEL_WINDOW ||
        features->hop != PACK_MEL_HOP)
        return pack_fail(call->error, PACK_UNSUPPORTED,
                         "%s: only windows of %d samples, %d apart, at %d Hz are implemented",
                         file->path, PACK_MEL_WINDOW, PACK_MEL_HOP, PACK_MEL_RATE);
    return PACK_OK;
}

enum pack_status pack_host_log_mel(struct pack_call *call)
{
    const struct pack_tensor *encoded = pack_call_input(call, "encoded");
    struct pack_audio_features features;
    struct pack_sound sound;
    int channels;
    PACK_TRY(read_features(call, &features));
    PACK_TRY(pack_sound_decode(call->scratch, (struct pack_slice){encoded->data, encoded->count},
                               &sound, &channels, call->error));
    PACK_TRY(pack_sound_resample(call->scratch, &sound, PACK_MEL_RATE, PACK_WINDOW_LANCZOS,
                                 call->error));
    int64_t frames =
        features.frames == PACK_UNKNOWN ? (int64_t)sound.count / PACK_MEL_HOP : features.frames;
    if (features.bins > MOST_BINS || frames > PACK_MAX_AUDIO_SAMPLES / PACK_MEL_HOP)
        return pack_fail(call->error, PACK_INVALID,
                         "the features would exceed the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);

    struct pack_sound heard = {.count = (size_t)frames * PACK_MEL_HOP, .rate = PACK_MEL_RATE};
    heard.samples = PACK_NEW_ARRAY(call->scratch, float, heard.count);
    memcpy(heard.samples, sound.samples,
           (sound.count < heard.count ? sound.count : heard.count) * sizeof(float));
    if (sound.count >= heard.count + PACK_MEL_HOP)
        pack_run_note(call->observer,
                      pack_format(call->scratch,
                                  "the model hears only the first %zu s of the recording's %zu",
                                  heard.count / PACK_MEL_RATE,
                                  (sound.count - 1) / PACK_MEL_RATE + 1));

    const float *values = pack_sound_log_mel(call->scratch, &heard, (size_t)features.bins);
    enum pack_dtype dtype = pack_host_type(call)->dtype;
    struct pack_tensor *tensor =
        pack_tensor_create(call->arena, dtype, 3, (int64_t[]){1, features.bins, frames});
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, values[i]);
    pack_call_output(call, "value", tensor);
    return PACK_OK;
}
