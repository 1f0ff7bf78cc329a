#include "run/agreement/scores.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/temporary.h"

struct pack_scores {
    struct pack_arena *arena;
    const struct pack_ids *tokens;
    bool predicts;
    int file;
    size_t width; /* of the first model's logits */
    float *row;
    bool *kept; /* by position */

    size_t positions, agreed, predictions;
    double divergence, surprise[2]; /* sums, in nats */
};

static enum pack_status fail_on_file(struct pack_error *error)
{
    return pack_fail(error, PACK_FAILED, "cannot keep the logits in a temporary file: %s",
                     strerror(errno));
}

enum pack_status pack_scores_create(struct pack_arena *arena, const struct pack_ids *tokens,
                                    bool predicts, struct pack_scores **out_scores,
                                    struct pack_error *error)
{
    struct pack_scores *scores = *out_scores = PACK_NEW(arena, struct pack_scores);
    *scores = (struct pack_scores){arena, tokens, predicts,
                                   .kept = PACK_NEW_ARRAY(arena, bool, tokens->count)};
    scores->file = pack_temporary_file(arena);
    return scores->file < 0 ? fail_on_file(error) : PACK_OK;
}

enum pack_status pack_scores_keep(struct pack_scores *scores, size_t position, const float *logits,
                                  size_t width, struct pack_error *error)
{
    if (!scores->row) {
        scores->width = width;
        scores->row = PACK_NEW_ARRAY(scores->arena, float, width);
    }
    size_t size = width * sizeof *logits;
    errno = ENOSPC; /* the cause of a short write */
    if (width == scores->width &&
        pwrite(scores->file, logits, size, (off_t)(position * size)) != (ssize_t)size)
        return fail_on_file(error);
    scores->kept[position] = width == scores->width;
    return PACK_OK;
}

struct distribution {
    size_t best;
    double log_sum; /* subtracted from a logit, it gives the logarithm of a probability */
};

static struct distribution distribution_of(const float *logits, size_t width)
{
    size_t best = 0;
    for (size_t id = 1; id < width; id++)
        best = logits[id] > logits[best] ? id : best;
    double sum = 0;
    for (size_t id = 0; id < width; id++)
        sum += expf(logits[id] - logits[best]);
    return (struct distribution){best, logits[best] + log(sum)};
}

/* Exporters pad the vocabulary differently, so only the ids that both models have count. */
enum pack_status pack_scores_compare(struct pack_scores *scores, size_t position,
                                     const float *logits, size_t width, struct pack_error *error)
{
    size_t size = scores->width * sizeof *logits;
    if (!scores->kept[position])
        return PACK_OK;
    if (pread(scores->file, scores->row, size, (off_t)(position * size)) != (ssize_t)size)
        return fail_on_file(error);
    width = width < scores->width ? width : scores->width;
    struct distribution old = distribution_of(scores->row, width),
                        new = distribution_of(logits, width);
    scores->positions++;
    scores->agreed += old.best == new.best && !isnan(old.log_sum + new.log_sum);
    for (size_t id = 0; id < width; id++) {
        double expected = scores->row[id] - old.log_sum, weight = expf((float)expected);
        if (weight != 0)
            scores->divergence += weight * (expected - (logits[id] - new.log_sum));
    }
    bool has_next = scores->predicts && position + 1 < scores->tokens->count;
    size_t next = has_next ? (size_t)scores->tokens->items[position + 1] : width;
    if (next < width) {
        scores->predictions++;
        scores->surprise[0] += old.log_sum - scores->row[next];
        scores->surprise[1] += new.log_sum - logits[next];
    }
    return PACK_OK;
}

void pack_scores_sum_up(const struct pack_scores *scores, struct pack_agreement *agreement)
{
    if (!scores->positions)
        return;
    agreement->positions = scores->positions;
    agreement->top1 = (double)scores->agreed / (double)scores->positions;
    agreement->mean_kl = fabs(scores->divergence / (double)scores->positions);
    for (size_t side = 0; side < 2 && scores->predictions; side++)
        agreement->perplexity[side] = exp(scores->surprise[side] / (double)scores->predictions);
}
