/* Resampling and the log-mel spectrogram. The format fixes their arithmetic, so a general-purpose
 * resampler would give other numbers. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "media/limits.h"
#include "media/sound.h"

enum {
    HALF_TAPS = 16,
    FREQUENCIES = PACK_MEL_WINDOW / 2 + 1,
};

double pack_sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static float sample_at(const struct pack_sound *sound, double position, double cutoff,
                       enum pack_window window)
{
    double sum = 0, total = 0;
    int64_t before = (int64_t)position;
    for (int64_t tap = before - HALF_TAPS + 1; tap <= before + HALF_TAPS; tap++) {
        if (tap < 0 || tap >= (int64_t)sound->count)
            continue;
        double distance = position - (double)tap, x = distance / HALF_TAPS;
        double taper = window == PACK_WINDOW_HANN ? (1 + cos(M_PI * x)) / 2 : pack_sinc(x);
        double weight = pack_sinc(cutoff * distance) * taper;
        sum += weight * sound->samples[tap];
        total += weight;
    }
    return total != 0 ? (float)(sum / total) : 0;
}

enum pack_status pack_sound_resample(struct pack_arena *arena, struct pack_sound *sound,
                                     int64_t rate, enum pack_window window,
                                     struct pack_error *error)
{
    if (rate == sound->rate)
        return PACK_OK;
    int64_t scaled;
    if (rate < 1 || sound->rate < 1 || !pack_mul_fits(sound->count, rate, &scaled) ||
        scaled / sound->rate >= PACK_MAX_AUDIO_SAMPLES)
        return pack_fail(error, PACK_INVALID, "resampling would exceed the limit of %d samples",
                         PACK_MAX_AUDIO_SAMPLES);
    size_t count = (size_t)((scaled + sound->rate / 2) / sound->rate);
    float *samples = PACK_NEW_ARRAY(arena, float, count);
    double cutoff = fmin(1, (double)rate / (double)sound->rate);
    for (size_t i = 0; i < count; i++)
        samples[i] =
            sample_at(sound, (double)i * (double)sound->rate / (double)rate, cutoff, window);
    *sound = (struct pack_sound){samples, count, rate};
    return PACK_OK;
}

enum pack_status pack_sound_load(struct pack_arena *arena, struct pack_slice file,
                                 struct pack_sound *out_sound, struct pack_error *error)
{
    int channels;
    PACK_TRY(pack_sound_decode(arena, file, out_sound, &channels, error));
    return pack_sound_resample(arena, out_sound, PACK_MEL_RATE, PACK_WINDOW_LANCZOS, error);
}

struct pack_sound pack_sound_fit(struct pack_arena *arena, struct pack_sound sound, size_t count)
{
    if (count > sound.count)
        sound.samples =
            memcpy(PACK_NEW_ARRAY(arena, float, count), sound.samples, sound.count * sizeof(float));
    return (struct pack_sound){sound.samples, count, sound.rate};
}

/* The frequency of one of `bins` + 2 even steps along the Slaney scale, which is linear up to
 * 1 kHz (mel 15) and logarithmic above. */
static double filter_edge(size_t step, size_t bins)
{
    const double octave = log(6.4) / 27, highest = 15 + log(PACK_MEL_RATE / 2000.0) / octave;
    double mel = highest * (double)step / (double)(bins + 1);
    return mel < 15 ? mel * 200 / 3 : 1000 * exp((mel - 15) * octave);
}

static double *mel_filters(struct pack_arena *arena, size_t bins)
{
    double *weights = PACK_NEW_ARRAY(arena, double, (bins * FREQUENCIES));
    for (size_t bin = 0; bin < bins; bin++) {
        double low = filter_edge(bin, bins), peak = filter_edge(bin + 1, bins);
        double high = filter_edge(bin + 2, bins);
        for (size_t k = 0; k < FREQUENCIES; k++) {
            double hertz = (double)k * PACK_MEL_RATE / PACK_MEL_WINDOW;
            double height = fmin((hertz - low) / (peak - low), (high - hertz) / (high - peak));
            weights[bin * FREQUENCIES + k] = fmax(height, 0) * 2 / (high - low);
        }
    }
    return weights;
}

/* Mirrors the sound at its ends, without repeating the end sample. It has two samples or more. */
static float mirrored(const struct pack_sound *sound, int64_t index)
{
    int64_t period = 2 * ((int64_t)sound->count - 1), at = (index < 0 ? -index : index) % period;
    return sound->samples[at < (int64_t)sound->count ? at : period - at];
}

static void power_spectrum(const struct pack_sound *sound, int64_t centre, const double *cosines,
                           double *power)
{
    double real[FREQUENCIES] = {0}, imaginary[FREQUENCIES] = {0};
    for (int n = 0; n < PACK_MEL_WINDOW; n++) {
        double value = mirrored(sound, centre - PACK_MEL_WINDOW / 2 + n) * (1 - cosines[n]) / 2;
        for (int k = 0, angle = 0; value != 0 && k < FREQUENCIES; k++) { /* padding costs nothing */
            real[k] += value * cosines[angle];
            imaginary[k] += value * cosines[angle + PACK_MEL_WINDOW / 4];
            angle += angle + n < PACK_MEL_WINDOW ? n : n - PACK_MEL_WINDOW;
        }
    }
    for (int k = 0; k < FREQUENCIES; k++)
        power[k] = real[k] * real[k] + imaginary[k] * imaginary[k];
}

float *pack_sound_log_mel(struct pack_arena *arena, const struct pack_sound *sound, size_t bins)
{
    size_t frames = sound->count / PACK_MEL_HOP;
    float *features = PACK_NEW_ARRAY(arena, float, (bins * frames)), loudest = -INFINITY;
    const double *filters = mel_filters(arena, bins);
    double cosines[PACK_MEL_WINDOW * 5 / 4], power[FREQUENCIES];
    for (size_t i = 0; i < PACK_COUNT_OF(cosines); i++)
        cosines[i] = cos(2 * M_PI * (double)i / PACK_MEL_WINDOW);
    for (size_t frame = 0; frame < frames; frame++) {
        power_spectrum(sound, (int64_t)frame * PACK_MEL_HOP, cosines, power);
        for (size_t bin = 0; bin < bins; bin++) {
            double energy = 0;
            for (size_t k = 0; k < FREQUENCIES; k++)
                energy += filters[bin * FREQUENCIES + k] * power[k];
            features[bin * frames + frame] = (float)log10(fmax(energy, 1e-10));
            loudest = fmaxf(loudest, features[bin * frames + frame]);
        }
    }
    for (size_t i = 0; i < bins * frames; i++)
        features[i] = (fmaxf(features[i], loudest - 8) + 4) / 4;
    return features;
}
