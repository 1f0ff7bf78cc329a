/* `onnx-genai.audio-preprocess`: Whisper's front end. The transforms only supply its parameters. */
#include <string.h>

#include "media/limits.h"
#include "media/sound.h"
#include "run/media/program.h"

#define AUDIO_OPS                                                                                  \
    "decode downmix resample pad trim log_mel log_mel_spectrogram normalize emit_valid_frames "    \
    "emit_valid_samples emit_sample_lengths"

#define ONLY_WHISPER " is not implemented: only Whisper's audio features are"

struct job {
    struct pack_call *call;
    struct pack_sound sound;
    int64_t valid_samples, bins;
};

static enum pack_status refuse_other_front_end(const struct pack_media_step *transform,
                                               struct pack_error *error)
{
    const struct {
        const char *key;
        double value, usual, other;
    } numbers[] = {
        {"sample_rate", transform->sample_rate, 16000, NAN},
        {"channels", transform->channels, 1, NAN},
        {"n_fft", transform->n_fft, 400, NAN},
        {"win_length", transform->win_length, 400, NAN},
        {"hop_length", transform->hop_length, 160, NAN},
        {"num_mel_bins", transform->num_mel_bins, 80, 128},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(numbers); i++) {
        if (!isnan(numbers[i].value) && numbers[i].value != numbers[i].usual &&
            numbers[i].value != numbers[i].other)
            return pack_fail(error, PACK_UNSUPPORTED, "`%s: %.0f`" ONLY_WHISPER, numbers[i].key,
                             numbers[i].value);
    }
    if (transform->window && !pack_streq(transform->window, "hann"))
        return pack_fail(error, PACK_UNSUPPORTED, "`window: %s`" ONLY_WHISPER, transform->window);
    if (transform->mel_scale && !pack_streq(transform->mel_scale, "slaney"))
        return pack_fail(error, PACK_UNSUPPORTED, "`mel_scale: %s`" ONLY_WHISPER,
                         transform->mel_scale);
    return PACK_OK;
}

static enum pack_status emit(const struct job *job, const struct pack_media_result *output)
{
    const char *content = output->content;
    int64_t samples = (int64_t)job->sound.count, frames = samples / PACK_MEL_HOP;
    struct pack_tensor *tensor;
    if (pack_is_one_of(content, "valid_samples sample_lengths valid_frames frame_lengths")) {
        int64_t valid = job->valid_samples;
        if (strstr(content, "frame")) {
            valid = (valid + PACK_MEL_HOP - 1) / PACK_MEL_HOP;
            valid = valid < frames ? valid : frames;
        }
        PACK_TRY(pack_media_output(job->call, output, 1, (const int64_t[]){1}, &tensor));
        pack_tensor_set_int(tensor, 0, valid);
        return PACK_OK;
    }
    const float *values = job->sound.samples;
    if (pack_streq(content, "waveform")) {
        PACK_TRY(pack_media_output(job->call, output, 2, (const int64_t[]){1, samples}, &tensor));
    } else if (pack_is_one_of(content, "audio_features features")) {
        const int64_t dims[] = {1, job->bins, frames};
        PACK_TRY(pack_media_output(job->call, output, 3, dims, &tensor));
        values = pack_sound_log_mel(job->call->scratch, &job->sound, (size_t)job->bins);
    } else {
        return pack_fail(job->call->error, PACK_UNSUPPORTED,
                         "audio content `%s` is not implemented", content);
    }
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, values[i]);
    return PACK_OK;
}

enum pack_status pack_builtin_audio(struct pack_call *call)
{
    const struct pack_preprocessing *program = call->program->audio;
    struct pack_slice file;
    PACK_TRY(pack_media_begin(call, "audio", AUDIO_OPS, program, &file));
    PACK_EACH (transform, program->transforms)
        PACK_TRY(refuse_other_front_end(transform, call->error));
    const struct pack_media_step *mel =
        pack_media_transform(program, "log_mel log_mel_spectrogram");
    struct job job = {.call = call, .bins = PACK_COUNT_OR(mel, num_mel_bins, 80)};

    PACK_TRY(pack_sound_load(call->scratch, file, &job.sound, call->error));
    job.valid_samples = (int64_t)job.sound.count;
    const struct pack_media_step *pad = pack_media_transform(program, "pad trim");
    int64_t length = PACK_COUNT_OR(pad, target_length, job.valid_samples);
    if (length < 0 || length > PACK_MAX_AUDIO_SAMPLES)
        return pack_fail(call->error, PACK_INVALID,
                         "`target_length` is beyond the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);
    job.sound = pack_sound_fit(call->scratch, job.sound, (size_t)length);
    PACK_EACH (result, program->results)
        PACK_TRY(emit(&job, result));
    return PACK_OK;
}
