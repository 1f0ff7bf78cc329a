/* Decoders of `genai_config.json`, with caches as their runtime allocates them. */
#include "listing.h"

#define WINDOW                                                                                     \
    "'sliding_window': {\n'window_size': 8, 'slide_inputs': false, "                               \
    "'slide_key_value_cache': false},\n'head_size'"
#define TWO_TABLES(short_rows)                                                                     \
    "stored at int64[] 1\nstored limit int64[] 32\n"                                               \
    "stored long float32[64, 8]\nstored short float32[" short_rows ", 8]\n"                        \
    "Shape attention_mask sizes\nGather sizes,at length\nGreater length,limit is_long\n"           \
    "If is_long cos\n"                                                                             \
    "graph then_branch\nIdentity long a\noutput a float32[n, 8]\nend\n"                            \
    "graph else_branch\nIdentity short b\noutput b float32[n, 8]\nend\n"                           \
    "Identity cos sin\n"
#define SLIDES "do_rotary=1 local_window_size=8 sliding_window_cache=1"

static const struct edit sizes_edits[] = {
    {&fused_decoder, "'head_size': 16", "'head_size': 32", .rule = "request-size",
     "`head_size` is 32, but with a prompt of 5 tokens, GroupQueryAttention node "
     "`mixed` of `model.onnx` needs `past_key_values.0.key` (float32[1, 2, 64, 32]) to have 16",
     "'head_size'"},
    {&fused_decoder, "'head_size': 16,", "", .rule = "request-size", "`head_size` is missing",
     "'decoder'"},
    {&fused_decoder, "'head_size'", "'head_siz'", .rule = "genai-unknown-key", "head_siz"},
    {&fused_decoder, "'num_key_value_heads': 2", "'num_key_value_heads': 4", .rule = "request-size",
     "set it to 2", "'num_key_value_heads'"},
    {&standard_decoder, "'head_size': 16", "'head_size': 8", .rule = "request-size", "set it to 16",
     "'head_size'"},
    {&standard_decoder, "'vocab_size': 40", "'vocab_size': 41", .rule = "genai-vocab-size",
     "is 40 wide", "'vocab_size'"},
};
TEST_EDITS(sizes)

static const struct edit caches_edits[] = {
    {&fused_decoder, "'head_size'", WINDOW, .rule = "request-cache",
     "on token 25, `present.0.key` of `model.onnx` comes out as [1, 2, 25, 16], and its buffer is "
     "[1, 2, 24, 16]",
     "'window_size'"},
    {&fused_decoder, "'head_size'", WINDOW, .other_old = "do_rotary=1", SLIDES},
    {&fused_decoder, "do_rotary=1", SLIDES, .rule = "request-cache", "share_buffer` is false",
     "'past_present", "true", "false"},
    {&fused_decoder, "do_rotary=1", SLIDES, .rule = "request-cache", "`num_beams` is 2",
     "'num_beams'", "'num_beams': 1,\n  'past_present_share_buffer': true", "'num_beams': 2"},
    {&fused_decoder, "'model.onnx'", "''", .rule = "genai-missing-key", "filename",
     .other_old = "do_rotary=1", SLIDES},
    {&fused_decoder, "true", "false", .rule = NULL},
    {&standard_decoder, "false", "true", .rule = "request-cache", "share_buffer` is true",
     "'past_present"},
    {&standard_decoder, "'num_beams': 1", "'num_beams': 3", .rule = NULL},
    {&standard_decoder, "'num_beams': 1", "'num_beams': 3", .rule = "request-cache",
     "is declared as int64[1, new], and is fed [3, 5]", "'num_beams'", "int64[batch, new]",
     "int64[1, new]"},
};
TEST_EDITS(caches)

static const struct edit contexts_edits[] = {
    {&fused_decoder, "[64, 8]\nstored sin float32[64", "[24, 8]\nstored sin float32[24",
     .rule = "request-context", "`context_length` is 64, but on token 25", "'context_length'"},
    {&standard_decoder, "'context_length': 64", "'context_length': 131072",
     .rule = "request-context", "on token 65, Gather node `place`", "'context_length'"},
    {&fused_decoder, "stored cos float32[64, 8]\nstored sin float32[64, 8]\n", TWO_TABLES("32"),
     .rule = NULL},
    {&fused_decoder, "stored cos float32[64, 8]\nstored sin float32[64, 8]\n", TWO_TABLES("20"),
     .rule = "request-context", "on token 21"},
    /* The token that fills the context is never fed back. */
    {&standard_decoder, "'context_length': 64", "'context_length': 65", .rule = NULL},
    {&standard_decoder, "'context_length': 64", "'context_length': 3", .rule = NULL},
};
TEST_EDITS(contexts)

static const struct edit graphs_edits[] = {
    {&fused_decoder, "int64[batch, new]", "int64[batch, 16]", .rule = "request-port",
     "input `input_ids` of `model.onnx` is declared as int64[batch, 16], and is fed [1, 5]"},
    {&fused_decoder, "int64[batch, new]", "int64[1, new]", .rule = NULL},
    {&fused_decoder, "int64[batch, new]", "int64[batch, 5]", .rule = "request-port", "on token 6"},
    {&fused_decoder, "heads, total, size]", "heads, 64, size]", .rule = "request-port",
     "output `present.0.key` of `model.onnx` is declared as float32[batch, heads, 64, size], and "
     "its buffer is [1, 2, 22, 16]"},
    {&fused_decoder, "heads, total, size]", "heads, total, 1]", .rule = "request-port",
     "total, 1]"},
    /* The runtime forgets a declared size that the nodes contradict. */
    {&standard_decoder, "heads, total, size]", "3, total, size]", .rule = NULL},
    {&standard_decoder, "0 0 2 16", "1 7 2 16", .rule = "request-node",
     "with a prompt of 5 tokens, Reshape node `heads`"},
    {&fused_decoder, "Sub count,one", "Sub one,count", .rule = "request-node", "the last position"},
};
TEST_EDITS(graphs)

TEST(two_causes_give_two_findings)
{
    struct edit edit = {&standard_decoder, "'head_size': 16", "'head_size': 8",
                        .other_old = "'num_beams'", "'num_beam'"};
    const struct pack_sink *sink = test_validate(listing_write(edit.pack, &edit), NULL);
    expect_finding(sink, "request-size", 0, "head_size");
    expect_finding(sink, "genai-unknown-key", 0, "num_beam");
}

TEST(the_size_that_the_graph_calls_for_is_an_edit)
{
    struct edit edit = {&fused_decoder, "'head_size': 16", .replacement = "'head_size': 32"};
    const struct pack_diag *diag = expect_finding(
        test_validate(listing_write(edit.pack, &edit), NULL), "request-size", 0, NULL);
    ck_assert_uint_eq(diag->edits.count, 1);
    ck_assert_str_eq(diag->edits.items[0].text, "16");
}
