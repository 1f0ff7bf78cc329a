/* Sound files, through libsndfile. */
#include <sndfile.h>
#include <string.h>

#include "base/dynlib.h"
#include "media/limits.h"
#include "media/sound.h"

#define FUNCTIONS(X) X(sf_open_virtual) X(sf_readf_float) X(sf_strerror) X(sf_close)

struct decoder {
    struct {
        FUNCTIONS(PACK_DYNLIB_FIELD)
    } api;
    SNDFILE *handle;
    struct pack_slice file;
    sf_count_t position;
};

static sf_count_t file_length(void *context)
{
    return (sf_count_t)((struct decoder *)context)->file.length;
}

static sf_count_t file_tell(void *context)
{
    return ((struct decoder *)context)->position;
}

static sf_count_t file_seek(sf_count_t offset, int whence, void *context)
{
    sf_count_t length = file_length(context);
    sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file_tell(context) : length;
    if (offset < -base)
        return -1;
    return ((struct decoder *)context)->position = offset > length - base ? length : base + offset;
}

static sf_count_t file_read(void *buffer, sf_count_t count, void *context)
{
    struct decoder *decoder = context;
    sf_count_t left = file_length(context) - decoder->position;
    count = count < left ? count : left;
    if (count <= 0)
        return 0;
    memcpy(buffer, decoder->file.data + decoder->position, (size_t)count);
    decoder->position += count;
    return count;
}

static void release_decoder(void *resource)
{
    struct decoder *decoder = resource;
    decoder->api.sf_close(decoder->handle);
}

enum pack_status pack_sound_decode(struct pack_arena *arena, struct pack_slice file,
                                   struct pack_sound *out_sound, int *out_channels,
                                   struct pack_error *error)
{
    static const char *const names[] = {FUNCTIONS(PACK_DYNLIB_NAME)};
    struct decoder *decoder = PACK_NEW(arena, struct decoder);
    PACK_TRY(
        pack_dynlib_load("libsndfile.so.1", names, PACK_COUNT_OF(names), &decoder->api, error));
    decoder->file = file;
    SF_VIRTUAL_IO io = {file_length, file_seek, file_read, NULL, file_tell};
    SF_INFO info = {0};
    decoder->handle = decoder->api.sf_open_virtual(&io, SFM_READ, &info, decoder);
    if (!decoder->handle)
        return pack_fail(error, PACK_FAILED, "the audio cannot be decoded: %s",
                         decoder->api.sf_strerror(NULL));
    pack_arena_defer(arena, release_decoder, decoder);
    if (info.channels < 1 || info.samplerate < 1 || info.frames < 0 ||
        info.frames > PACK_MAX_AUDIO_SAMPLES / info.channels)
        return pack_fail(error, PACK_FAILED, "the audio is beyond the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);

    float *samples = PACK_NEW_ARRAY(arena, float, (size_t)(info.frames * info.channels));
    sf_count_t frames = decoder->api.sf_readf_float(decoder->handle, samples, info.frames);
    for (sf_count_t frame = 0; frame < frames; frame++) {
        float sum = 0;
        for (int channel = 0; channel < info.channels; channel++)
            sum += samples[frame * info.channels + channel];
        samples[frame] = sum / (float)info.channels;
    }
    *out_sound = (struct pack_sound){samples, frames > 0 ? (size_t)frames : 0, info.samplerate};
    *out_channels = info.channels;
    return PACK_OK;
}
