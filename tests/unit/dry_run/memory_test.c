/* The estimate of a run's memory. */
#include "inspect/facts.h"
#include "listing.h"

static struct pack_memory_facts estimate(const struct listed_pack *pack, int64_t tokens)
{
    static const struct pack_validate_options options = {0};
    struct pack_validation *validation;
    struct pack_facts facts;
    assert_ok(
        pack_validate(test_arena, listing_write(pack, NULL), &options, &validation, &test_error));
    assert_ok(pack_facts_gather(test_arena, validation, NULL, &facts, &test_error));
    return pack_gather_memory(test_arena, facts.models.items, tokens);
}

TEST(the_cache_holds_keys_and_values_for_each_token)
{
    int64_t per_token = INT64_C(2) * 2 * 16 * 4;
    ck_assert_int_eq(estimate(&fused_decoder, 10).cache_bytes, 10 * per_token);
    ck_assert_int_eq(estimate(&standard_decoder, 60).cache_bytes, 60 * per_token);
}

TEST(the_total_is_more_than_its_parts)
{
    struct pack_memory_facts memory = estimate(&fused_decoder, 60);
    ck_assert_int_eq(memory.weights_bytes, (2 * 40 * 32 + 2 * 64 * 8) * 4 + 8);
    ck_assert_int_gt(memory.activation_bytes, estimate(&fused_decoder, 10).activation_bytes);
    ck_assert_int_gt(memory.total_bytes,
                     memory.weights_bytes + memory.cache_bytes + memory.activation_bytes);
}

TEST(there_is_no_estimate_beyond_the_context)
{
    assert_contains(estimate(&fused_decoder, 65).obstacle, "holds 64 tokens");
}
