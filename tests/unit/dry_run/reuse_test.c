/* One symbol for two sizes in `value_info`, and the buffers that ONNX Runtime then hands on. */
#include "listing.h"
#include "runtime/target.h"

#define HEAD "MatMul placed,head logits\n"

/* `few` has an element for each new token, and is done with before `many` gets one for each
 * position. `middle` makes `many` from `all`. */
#define CHAIN(type, to, middle, length)                                                            \
    "Cast input_ids few to=" to "\nvalue few " type "[batch, new]\n"                               \
    "ReduceMax few top\nCast attention_mask mask to=" to "\nMul mask,top all\n" middle "\n"        \
    "value many " type "[batch, " length "]\n"                                                     \
    "ReduceMax many most\nCast most gain to=1\nMul placed,gain scaled\n"                           \
    "MatMul scaled,head logits\n"

static const struct edit buffers_edits[] = {
    {&standard_decoder, HEAD, CHAIN("float32", "1", "Add all,top many", "new"),
     .rule = "request-buffer",
     "on token 6, `many` of `model.onnx` has 6 elements, but gets the buffer of `few`, which has "
     "1: `value_info` declares both as [batch, new]",
     "'filename'"},
    {&standard_decoder, HEAD, CHAIN("float32", "1", "Add all,top many", "total"), .rule = NULL},
    /* A view needs no buffer, and a buffer that is still read is not handed on. */
    {&standard_decoder, HEAD, CHAIN("float32", "1", "Flatten all many", "new"), .rule = NULL},
    {&standard_decoder, HEAD, CHAIN("float32", "1", "Add all,few many", "new"), .rule = NULL},
    /* In float16 the reader of the view gets a float32 copy, which does need one. */
    {&standard_decoder, HEAD,
     CHAIN("float16", "10", "Concat all,all two axis=0\nFlatten two many", "new"),
     .rule = "request-buffer", "`many` of `model.onnx` has 10 elements"},
};
TEST_EDITS(buffers)

static size_t count_errors(const char *chain, enum pack_provider provider)
{
    const char *directory = listing_write(&standard_decoder, &(struct edit){.old = HEAD, chain});
    struct pack_target target = {.provider = provider};
    return pack_sink_count(
        test_validate(directory, &(struct pack_validate_options){.target = &target}), PACK_ERROR);
}

TEST(a_short_buffer_is_an_error_only_where_the_plan_is_known)
{
    const char *plain = CHAIN("float32", "1", "Add all,top many", "new");
    ck_assert_uint_eq(count_errors(plain, PACK_PROVIDER_CPU), 1);
    ck_assert_uint_eq(count_errors(plain, PACK_PROVIDER_CUDA), 0);
    const char *activated = CHAIN("float32", "1", "Relu all many", "new");
    expect_edit(&(struct edit){&standard_decoder, HEAD, activated, .rule = "request-buffer"});
    ck_assert_uint_eq(count_errors(activated, PACK_PROVIDER_CPU), 0);
}
