/* The host step that makes Whisper's features of an audio file. */
#include "format/processor/audio.h"
#include "media/limits.h"
#include "media/sound.h"
#include "run/host/host.h"

enum {
    MOST_BINS = 1024
};

enum pack_status pack_host_log_mel(struct pack_call *call)
{
    const struct pack_tensor *encoded = pack_call_input(call, "encoded");
    const struct pack_audio_features *features = call->program->audio_features;
    PACK_TRY(pack_problem_status(&features->problem, call->error));
    if (features->rate != PACK_MEL_RATE || features->window != PACK_MEL_WINDOW ||
        features->hop != PACK_MEL_HOP)
        return pack_fail(call->error, PACK_UNSUPPORTED,
                         "%s: only windows of %d samples, %d apart, at %d Hz are implemented",
                         features->bins_span.file, PACK_MEL_WINDOW, PACK_MEL_HOP, PACK_MEL_RATE);
    struct pack_sound sound;
    PACK_TRY(pack_sound_load(call->scratch, (struct pack_slice){encoded->data, encoded->count},
                             &sound, call->error));
    int64_t frames =
        features->frames == PACK_UNKNOWN ? (int64_t)sound.count / PACK_MEL_HOP : features->frames;
    if (features->bins > MOST_BINS || frames > PACK_MAX_AUDIO_SAMPLES / PACK_MEL_HOP)
        return pack_fail(call->error, PACK_INVALID,
                         "the features would exceed the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);

    struct pack_sound heard = pack_sound_fit(call->scratch, sound, (size_t)frames * PACK_MEL_HOP);
    if (sound.count >= heard.count + PACK_MEL_HOP)
        pack_run_note(call->observer,
                      pack_format(call->scratch,
                                  "the model hears only the first %zu s of the recording's %zu",
                                  heard.count / PACK_MEL_RATE,
                                  (sound.count - 1) / PACK_MEL_RATE + 1));

    const float *values = pack_sound_log_mel(call->scratch, &heard, (size_t)features->bins);
    enum pack_dtype dtype = pack_host_type(call)->dtype;
    struct pack_tensor *tensor =
        pack_tensor_create(call->arena, dtype, 3, (int64_t[]){1, features->bins, frames});
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, values[i]);
    pack_call_output(call, "value", tensor);
    return PACK_OK;
}
