/* One channel of sound: decoding, resampling, and Whisper's features. */
#ifndef PACK_MEDIA_SOUND_H
#define PACK_MEDIA_SOUND_H

#include "base/str.h"

#define PACK_MEL_RATE 16000
#define PACK_MEL_WINDOW 400
#define PACK_MEL_HOP 160

struct pack_sound {
    float *samples;
    size_t count;
    int64_t rate;
};

/* The format windows its sinc one way for sound coming in, and another for sound going out. */
enum pack_window {
    PACK_WINDOW_LANCZOS,
    PACK_WINDOW_HANN,
};

double pack_sinc(double x);

/* Any file that libsndfile reads, with its channels averaged. `out_channels` says how many. */
enum pack_status pack_sound_decode(struct pack_arena *arena, struct pack_slice file,
                                   struct pack_sound *out_sound, int *out_channels,
                                   struct pack_error *error) PACK_MUST_USE;

enum pack_status pack_sound_resample(struct pack_arena *arena, struct pack_sound *sound,
                                     int64_t rate, enum pack_window window,
                                     struct pack_error *error) PACK_MUST_USE;

/* Both in turn, to the rate of the features. */
enum pack_status pack_sound_load(struct pack_arena *arena, struct pack_slice file,
                                 struct pack_sound *out_sound,
                                 struct pack_error *error) PACK_MUST_USE;

/* Cut to `count` samples, or padded with silence. */
struct pack_sound pack_sound_fit(struct pack_arena *arena, struct pack_sound sound, size_t count);

/* The normalised log-mel spectrogram: `bins` rows of count / PACK_MEL_HOP frames. */
float *pack_sound_log_mel(struct pack_arena *arena, const struct pack_sound *sound, size_t bins);

#endif
