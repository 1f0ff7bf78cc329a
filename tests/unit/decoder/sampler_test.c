/* The host's sampler, against the distributions that its settings define. */
#include "run/host/sampler.h"

#include <math.h>

#include "support/test.h"

enum {
    TOKENS = 4,
    DRAWS = 4000
};

static const double chances[TOKENS] = {0.1, 0.4, 0.2, 0.3};

static const struct {
    struct pack_sampling sampling;
    double expected[TOKENS];
} cases[] = {
    {{.temperature = 1, .top_p = 1}, {0.1, 0.4, 0.2, 0.3}},
    {{.temperature = 0.5, .top_p = 1}, {1 / 30., 16 / 30., 4 / 30., 9 / 30.}},
    {{.temperature = 0, .top_p = 1}, {0, 1, 0, 0}},
    {{.temperature = 1, .top_k = 2, .top_p = 1}, {0, 4 / 7., 0, 3 / 7.}},
    {{.temperature = 1, .top_k = 99, .top_p = 0.75}, {0, 4 / 9., 2 / 9., 3 / 9.}},
    {{.temperature = 1, .top_p = 0}, {0, 1, 0, 0}},
    {{.temperature = 1, .top_p = 1, .min_p = 0.6}, {0, 4 / 7., 0, 3 / 7.}},
    {{.temperature = 1, .top_k = 2, .top_p = 0.5}, {0, 1, 0, 0}},
};

TEST_EACH(draws_follow_the_filtered_distribution, PACK_COUNT_OF(cases))
{
    float logits[TOKENS];
    for (int id = 0; id < TOKENS; id++)
        logits[id] = (float)log(chances[id]) + 50;
    int counts[TOKENS] = {0};
    struct pack_sampling sampling = cases[_i].sampling;
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        sampling.seed = draw / 40;
        sampling.step = draw % 40;
        counts[pack_sample(test_arena, logits, TOKENS, &sampling)]++;
    }
    for (int id = 0; id < TOKENS; id++) {
        if (cases[_i].expected[id] == 0)
            ck_assert_int_eq(counts[id], 0);
        ck_assert_double_eq_tol((double)counts[id] / DRAWS, cases[_i].expected[id], 0.03);
    }
}

TEST(a_seed_fixes_the_draw)
{
    static const float flat[1000];
    struct pack_sampling sampling = {.temperature = 1, .top_p = 1, .seed = 5};
    int64_t first = pack_sample(test_arena, flat, PACK_COUNT_OF(flat), &sampling);
    ck_assert_int_eq(pack_sample(test_arena, flat, PACK_COUNT_OF(flat), &sampling), first);
    sampling.seed++;
    ck_assert_int_ne(pack_sample(test_arena, flat, PACK_COUNT_OF(flat), &sampling), first);
}

TEST(ties_infinities_and_nan)
{
    const struct pack_sampling greedy = {.top_k = 1}, warm = {.temperature = 1, .top_p = 1};
    ck_assert_int_eq(pack_sample(test_arena, (float[]){1, 3, 3}, 3, &greedy), 1);
    ck_assert_int_eq(pack_sample(test_arena, (float[]){-INFINITY, 0, -INFINITY}, 3, &warm), 1);
    ck_assert_int_eq(pack_sample(test_arena, (float[]){0, INFINITY}, 2, &warm), 1);
    ck_assert_int_eq(pack_sample(test_arena, (float[]){9, NAN}, 2, &greedy), -1);
}
