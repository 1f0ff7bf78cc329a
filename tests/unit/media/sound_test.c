/* Decoding, preprocessing and encoding of sound. */
#include <math.h>

#include "run/media/encode.h"
#include "unit/media/call.h"

static struct pack_output wav_output(int64_t rate, int64_t channels)
{
    return (struct pack_output){.role.text = "audio",
                                .media = {.container.text = "wav",
                                          .encoding.text = "pcm_s16_le",
                                          .sample_rate = rate,
                                          .channels = channels}};
}

static struct pack_slice encode(struct pack_output output, const struct pack_tensor *tensor)
{
    struct pack_slice file;
    const char *extension;
    assert_ok(pack_encode_media(test_arena, &output, tensor, &file, &extension, &test_error));
    ck_assert_str_eq(extension, "wav");
    return file;
}

/* A tenth of a second at 1 kHz. */
static struct pack_slice tone(int rate)
{
    struct pack_tensor *tensor =
        tensor_of(pack_format(test_arena, "float32[1, 1, %d]", rate / 10), NULL);
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, 0.5 * sin(2 * M_PI * 1000 * (double)i / rate));
    return encode(wav_output(rate, 1), tensor);
}

TEST(wav_samples_are_clamped_and_interleaved)
{
    struct pack_slice file =
        encode(wav_output(8000, 2), tensor_of("float32[1, 2, 2]", (double[]){-3, 0.5, 1, 0}));
    ck_assert_uint_eq(file.length, 52);
    ck_assert_mem_eq(file.data + 44, "\x00\x80\xff\x7f\x00\x40\x00\x00", 8);
}

TEST(a_finished_wav_must_agree_with_its_media)
{
    struct pack_output output = wav_output(16000, 1);
    output.stage.text = "post_adapter";
    ck_assert_uint_eq(encode(output, tensor_of_file(tone(16000))).length, 44 + 3200);
    struct pack_slice file;
    const char *extension;
    ck_assert_int_eq(pack_encode_media(test_arena, &output, tensor_of_file(tone(8000)), &file,
                                       &extension, &test_error),
                     PACK_INVALID);
    assert_contains(test_error.message, "8000 Hz");
}

/* The values are those of WhisperFeatureExtractor in transformers, for the 16 kHz tone. */
TEST_EACH(log_mel_is_whispers_at_any_input_rate, 2)
{
    struct pack_call *call = begin_call(
        "audio: {transforms: [{op: pad, target_length: 3200}, {op: log_mel, num_mel_bins: 80}],"
        " outputs: [{name: mel, dtype: float32, content: audio_features},"
        "           {name: frames, dtype: int64, content: valid_frames}]}",
        "mel frames");
    give(call, "encoded", tensor_of_file(tone(_i ? 44100 : 16000)));
    assert_ok(pack_builtin_audio(call));
    assert_contains(show(call->outputs[0]), "float32[1, 80, 20]");
    ck_assert_double_eq_tol(pack_tensor_real(call->outputs[0], 26 * 20 + 5), 1.4397, 1e-3);
    ck_assert_double_eq_tol(pack_tensor_real(call->outputs[0], 25 * 20 + 5), 1.3411, 1e-3);
    ck_assert_double_eq_tol(pack_tensor_real(call->outputs[0], 26 * 20 + 19), -0.5603, 1e-3);
    ck_assert_str_eq(show(call->outputs[1]), "int64[1] 10");
}

TEST(another_front_end_is_refused_by_name)
{
    struct pack_call *call = begin_call("audio: {transforms: [{op: log_mel, n_fft: 512}]}", "mel");
    give(call, "encoded", tensor_of_file(tone(8000)));
    ck_assert_int_eq(pack_builtin_audio(call), PACK_UNSUPPORTED);
    assert_contains(test_error.message, "n_fft: 512");
}
