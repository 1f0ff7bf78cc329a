#include "run/media/encode.h"

#include <inttypes.h>
#include <math.h>

#include "media/image.h"
#include "media/limits.h"
#include "media/sound.h"

/* Takes [1, 3, H, W] and [1, H, W, 3], each also with an axis of one frame before the height. */
static bool image_shape(const struct pack_tensor *tensor, struct pack_image_size *size,
                        bool *planar)
{
    const int64_t *dims = tensor->dims;
    int rank = tensor->rank;
    if ((rank != 4 && rank != 5) || dims[0] != 1)
        return false;
    *planar = dims[1] == 3 && (rank == 4 || dims[2] == 1);
    const int64_t *sides = dims + rank - (*planar ? 2 : 3);
    *size = (struct pack_image_size){sides[1], sides[0]};
    return *planar || (dims[rank - 1] == 3 && (rank == 4 || dims[1] == 1));
}

/* Values outside the declared range are clamped: a picture of them is more use than a refusal. */
static enum pack_status encode_image(struct pack_arena *arena, const struct pack_output *output,
                                     const struct pack_tensor *tensor, struct pack_slice *out_bytes,
                                     struct pack_error *error)
{
    struct pack_image_size size;
    bool planar;
    if (!image_shape(tensor, &size, &planar))
        return pack_fail(error, PACK_INVALID, "%s is not an RGB image",
                         pack_tensor_describe(arena, tensor));
    struct pack_image image;
    PACK_TRY(pack_image_create(arena, size, &image, error));
    double low = pack_streq(output->value_range.text, "negative_one_to_one") ? -1 : 0;
    double high = pack_streq(output->value_range.text, "zero_to_255") ? 255 : 1;
    size_t area = tensor->count / 3;
    for (size_t i = 0; i < tensor->count; i++) {
        double value = pack_tensor_real(tensor, planar ? i % 3 * area + i / 3 : i);
        if (!isfinite(value))
            return pack_fail(error, PACK_INVALID, "the image holds values that are not finite");
        image.rgb[i] = (uint8_t)lround(fmin(fmax((value - low) / (high - low), 0), 1) * 255);
    }
    return pack_image_encode_png(arena, &image, out_bytes, error);
}

static void put_little_endian(struct pack_buffer *file, uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        pack_buffer_putc(file, (char)(value >> (8 * i) & 0xff));
}

static void put_wav_header(struct pack_buffer *file, const struct pack_media *media, size_t frames)
{
    uint64_t frame_bytes = (uint64_t)media->channels * 2, data_bytes = frames * frame_bytes;
    pack_buffer_puts(file, "RIFF");
    put_little_endian(file, 36 + data_bytes, 4);
    pack_buffer_puts(file, "WAVEfmt ");
    put_little_endian(file, 16, 4); /* the size of this chunk */
    put_little_endian(file, 1, 2);  /* integer samples */
    put_little_endian(file, (uint64_t)media->channels, 2);
    put_little_endian(file, (uint64_t)media->sample_rate, 4);
    put_little_endian(file, (uint64_t)media->sample_rate * frame_bytes, 4);
    put_little_endian(file, frame_bytes, 2);
    put_little_endian(file, 16, 2); /* bits per sample */
    pack_buffer_puts(file, "data");
    put_little_endian(file, data_bytes, 4);
}

static enum pack_status encode_wav(struct pack_arena *arena, const struct pack_media *media,
                                   const struct pack_tensor *tensor, struct pack_slice *out_bytes,
                                   struct pack_error *error)
{
    if (tensor->rank != 3 || tensor->dims[0] != 1 || tensor->dims[1] != media->channels ||
        media->channels < 1)
        return pack_fail(error, PACK_INVALID, "%s is not [1, %" PRId64 ", samples]",
                         pack_tensor_describe(arena, tensor), media->channels);
    size_t channels = (size_t)media->channels, length = (size_t)tensor->dims[2];
    int64_t rate = media->source_sample_rate > 0 ? media->source_sample_rate : media->sample_rate;
    if ((double)tensor->count * (double)media->sample_rate > (double)rate * PACK_MAX_AUDIO_SAMPLES)
        return pack_fail(error, PACK_INVALID, "the audio is beyond the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);
    struct pack_sound *sounds = PACK_NEW_ARRAY(arena, struct pack_sound, channels);
    for (size_t channel = 0; channel < channels; channel++) {
        struct pack_sound *sound = &sounds[channel];
        *sound = (struct pack_sound){PACK_NEW_ARRAY(arena, float, length), length, rate};
        for (size_t i = 0; i < length; i++) {
            sound->samples[i] = (float)pack_tensor_real(tensor, channel * length + i);
            if (!isfinite(sound->samples[i]))
                return pack_fail(error, PACK_INVALID, "the audio holds values that are not finite");
        }
        PACK_TRY(pack_sound_resample(arena, sound, media->sample_rate, PACK_WINDOW_HANN, error));
    }
    struct pack_buffer file = {.arena = arena};
    put_wav_header(&file, media, sounds[0].count);
    for (size_t i = 0; i < sounds[0].count * channels; i++) {
        float value = fminf(sounds[i % channels].samples[i / channels], 1);
        put_little_endian(&file, (uint64_t)(value <= -1 ? -32768 : lroundf(value * 32767)), 2);
    }
    *out_bytes = (struct pack_slice){file.data, file.length};
    return PACK_OK;
}

static enum pack_status pass_wav(struct pack_arena *arena, const struct pack_media *media,
                                 const struct pack_tensor *tensor, struct pack_slice *out_bytes,
                                 struct pack_error *error)
{
    *out_bytes = (struct pack_slice){tensor->data, pack_tensor_bytes(tensor)};
    struct pack_sound sound;
    int channels;
    if (pack_sound_decode(arena, *out_bytes, &sound, &channels, error) != PACK_OK)
        return PACK_INVALID; /* the pack made this file */
    if (sound.rate != media->sample_rate || channels != media->channels)
        return pack_fail(error, PACK_INVALID,
                         "the WAV has %d channel%s at %" PRId64 " Hz, but `media` says %" PRId64
                         " at %" PRId64 " Hz",
                         channels, pack_plural((uint64_t)channels), sound.rate, media->channels,
                         media->sample_rate);
    return PACK_OK;
}

enum pack_status pack_encode_media(struct pack_arena *arena, const struct pack_output *output,
                                   const struct pack_tensor *tensor, struct pack_slice *out_bytes,
                                   const char **out_extension, struct pack_error *error)
{
    const struct pack_media *media = &output->media;
    *out_extension = NULL;
    if (!pack_tensor_supports(tensor->dtype))
        return PACK_OK;
    if (pack_streq(output->role.text, "image")) {
        *out_extension = "png";
        return encode_image(arena, output, tensor, out_bytes, error);
    }
    if (!pack_streq(output->role.text, "audio") || !pack_streq(media->container.text, "wav") ||
        !pack_streq(media->encoding.text, "pcm_s16_le"))
        return PACK_OK;
    *out_extension = "wav";
    if (pack_streq(output->stage.text, "post_adapter"))
        return pass_wav(arena, media, tensor, out_bytes, error);
    return encode_wav(arena, media, tensor, out_bytes, error);
}
