/* Greedy choice and seeded sampling, and the host step around them. */
#include "run/host/sampler.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "run/host/host.h"

/* Tokens this much less likely than the best are left out, which keeps the sort short. A whole
 * vocabulary of them weighs less than a thousandth of the best. */
#define NEGLIGIBLE_WEIGHT 1e-9

struct candidate {
    double weight; /* relative to the best token's */
    size_t id;
};

static int64_t best_token(const float *logits, size_t count)
{
    size_t best = 0;
    float highest = -INFINITY;
    for (size_t id = 0; id < count; id++) {
        if (logits[id] <= highest)
            continue;
        if (isnan(logits[id]))
            return -1;
        highest = logits[id];
        best = id;
    }
    return (int64_t)best;
}

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* A number in [0, 1): the output of SplitMix64 at that step, from a scrambled seed. */
static double draw(uint64_t seed, uint64_t step)
{
    uint64_t bits = scramble(scramble(seed) + (step + 1) * UINT64_C(0x9e3779b97f4a7c15));
    return (double)(bits >> 11) * 0x1p-53;
}

static int likelier_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static double total_weight(const struct candidate *candidates, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += candidates[i].weight;
    return total;
}

/* The first candidate at which the running weight reaches `share` of the total. */
static size_t reach(const struct candidate *candidates, size_t count, double share)
{
    double left = share * total_weight(candidates, count);
    size_t index = 0;
    while (index + 1 < count && (left -= candidates[index].weight) > 0)
        index++;
    return index;
}

int64_t pack_sample(struct pack_arena *scratch, const float *logits, size_t count,
                    const struct pack_sampling *sampling)
{
    int64_t best = best_token(logits, count);
    if (best < 0 || !isnormal(sampling->temperature) || sampling->temperature < 0 ||
        sampling->top_k == 1 || isinf(logits[best]))
        return best;

    struct candidate *candidates = pack_block_resize(scratch, NULL, count * sizeof *candidates);
    size_t kept = 0;
    for (size_t id = 0; id < count; id++) {
        double weight = exp(((double)logits[id] - logits[best]) / sampling->temperature);
        if (weight >= NEGLIGIBLE_WEIGHT)
            candidates[kept++] = (struct candidate){weight, id};
    }
    bool cut_by_rank = sampling->top_k > 0 && (uint64_t)sampling->top_k < kept;
    if (cut_by_rank || sampling->top_p < 1 || sampling->min_p > 0)
        pack_sort(candidates, kept, sizeof *candidates, likelier_first);
    if (cut_by_rank)
        kept = (size_t)sampling->top_k;
    if (sampling->top_p < 1)
        kept = reach(candidates, kept, sampling->top_p) + 1;
    while (kept > 1 && candidates[kept - 1].weight < sampling->min_p)
        kept--;
    size_t id = candidates[reach(candidates, kept, draw(sampling->seed, sampling->step))].id;
    pack_block_free(candidates);
    return (int64_t)id;
}

static const float *last_position(struct pack_call *call, const struct pack_tensor *logits,
                                  size_t width)
{
    size_t start = logits->count - width;
    if (logits->dtype == PACK_FLOAT32)
        return (const float *)logits->data + start;
    float *widened = PACK_NEW_ARRAY(call->scratch, float, width);
    for (size_t id = 0; id < width; id++)
        widened[id] = (float)pack_tensor_real(logits, start + id);
    return widened;
}

static bool applies(const struct pack_token_rule *rule, uint64_t step)
{
    return rule->step == PACK_UNKNOWN || (uint64_t)rule->step == step;
}

static const float *keep_only(struct pack_call *call, const float *logits, size_t width,
                              const struct pack_token_rule *rule)
{
    float *kept = PACK_NEW_ARRAY(call->scratch, float, width);
    for (size_t id = 0; id < width; id++)
        kept[id] = -INFINITY;
    PACK_EACH (id, rule->ids) {
        if ((uint64_t)*id < width)
            kept[*id] = logits[*id] == -INFINITY ? -FLT_MAX : logits[*id];
    }
    return kept;
}

/* The logits, with those of the tokens that the program rules out at this step lowest of all. */
static const float *follow_rules(struct pack_call *call, const float *logits, size_t width,
                                 uint64_t step)
{
    float *allowed = NULL;
    PACK_EACH (rule, call->program->token_rules) {
        if (!applies(rule, step))
            continue;
        if (rule->forces)
            return keep_only(call, logits, width, rule);
        if (!allowed)
            allowed =
                memcpy(PACK_NEW_ARRAY(call->scratch, float, width), logits, width * sizeof *logits);
        PACK_EACH (id, rule->ids) {
            if ((uint64_t)*id < width)
                allowed[*id] = -INFINITY;
        }
    }
    return allowed ? allowed : logits;
}

static double real_input(const struct pack_call *call, const char *port)
{
    return pack_tensor_real(pack_call_input(call, port), 0);
}

enum pack_status pack_host_sample(struct pack_call *call)
{
    const struct pack_tensor *logits = pack_call_input(call, "logits");
    if (!logits->rank || !logits->count || !pack_tensor_supports(logits->dtype))
        return pack_fail(call->error, PACK_INVALID, "the logits are %s, which scores no token",
                         pack_tensor_describe(call->scratch, logits));
    struct pack_sampling sampling = {
        .temperature = real_input(call, "temperature"),
        .top_k = pack_host_int(call, "top_k"),
        .top_p = real_input(call, "top_p"),
        .min_p = real_input(call, "min_p"),
        .seed = (uint64_t)pack_host_int(call, "seed"),
        .step = (uint64_t)pack_host_int(call, "step"),
    };
    size_t width = (size_t)logits->dims[logits->rank - 1];
    const float *scores =
        follow_rules(call, last_position(call, logits, width), width, sampling.step);
    int64_t token = pack_sample(call->scratch, scores, width, &sampling);
    if (token < 0)
        return pack_fail(call->error, PACK_INVALID, "the logits for token %llu hold NaN",
                         (unsigned long long)sampling.step + 1);
    pack_host_give(call, "token", PACK_INT64, 2, token);
    return PACK_OK;
}
