/* The grammar and telemetry built-ins, and speech prompts. */
#include "media/speech_prompt.h"
#include "media/speech_text.h"
#include "support/files.h"
#include "unit/media/call.h"

/* State 0 allows tokens 0 and 2; state 1 allows only token 1. */
static struct pack_call *grammar(const char *action, const double *tokens)
{
    struct pack_call *call =
        begin_call(action, "next_state consumed_length logits_mask forced_tokens forced_length");
    give(call, "state", tensor_of("int64[1]", NULL));
    give(call, "tokens", tensor_of("int64[1, 3]", tokens));
    give(call, "valid_length", tensor_of("int64[1]", (double[]){3}));
    give(call, "transition_table", tensor_of("int64[2, 3]", (double[]){0, -1, 1, -1, 0, -1}));
    return call;
}

TEST(lookahead_stops_at_a_forbidden_token)
{
    struct pack_call *call = grammar("action: lookahead", (double[]){0, 2, 7});
    assert_ok(pack_builtin_grammar(call));
    const char *expected[] = {"int64[1] 1", "int64[1] 2", "bool[1, 3] 0 1 0", "int64[1, 1] 1",
                              "int64[1] 1"};
    for (size_t i = 0; i < PACK_COUNT_OF(expected); i++)
        ck_assert_str_eq(show(call->outputs[i]), expected[i]);
}

TEST(commit_refuses_a_forbidden_token)
{
    ck_assert_int_eq(pack_builtin_grammar(grammar("action: commit", (double[]){0, 2, 0})),
                     PACK_INVALID);
    assert_contains(test_error.message, "forbids token 0 in state 1");
}

TEST(clone_follows_no_token)
{
    struct pack_call *call = grammar("action: clone", (double[]){2, 1, 2});
    assert_ok(pack_builtin_grammar(call));
    ck_assert_str_eq(show(call->outputs[2]), "bool[1, 3] 1 0 1");
    ck_assert_str_eq(show(call->outputs[4]), "int64[1] 0");
}

TEST(elapsed_time_is_never_negative)
{
    struct pack_call *start = begin_call("action: start", "timestamp");
    assert_ok(pack_builtin_telemetry(start));
    ck_assert_int_gt(pack_tensor_int(start->outputs[0], 0), 0);
    struct pack_call *elapsed = begin_call("action: elapsed", "duration_ms");
    give(elapsed, "timestamp", tensor_of("int64[]", (double[]){9e18}));
    assert_ok(pack_builtin_telemetry(elapsed));
    ck_assert_str_eq(show(elapsed->outputs[0]), "float32[] 0");
}

static const struct {
    const char *transform, *before, *after;
} rewrites[] = {
    {"{kind: replace, from: a, to: aa}", "banana", "baanaanaa"},
    {"{kind: prefix, value: '> '}", "x", "> x"},
    {"{kind: collapse_newlines}", "a\n\n\nb\n", "a\nb\n"},
    {"{kind: lowercase_bracket_tags}", "A [VÉRSE] B [C", "A [vérse] B [C"},
    {"{kind: keep_leading_bracket_tags}", "[a] [b] words\nmore [c]", "[a] [b]\nmore [c]"},
    {"{kind: rewrite_delimited_tags, open: '<|', close: '|>'}", "<| mood very calm |>, <|loud|>",
     "mood is very calm, loud"},
    {"{kind: strip_markdown}", "## Title \n---\n- **bold** and *thin*\n• dot    s",
     "Title\nbold and thin\ndots"},
};

TEST_EACH(speech_text_is_rewritten, PACK_COUNT_OF(rewrites))
{
    const char *text = rewrites[_i].before;
    assert_ok(
        pack_speech_transform(test_arena, parse_yaml(rewrites[_i].transform), &text, &test_error));
    ck_assert_str_eq(text, rewrites[_i].after);
}

TEST(a_speech_prompt_gets_its_guidance_row)
{
    struct pack_store *store = pack_store_in_memory(test_arena);
    pack_store_add(
        store, "speech.json",
        pack_text_of("{\"max_output_units\": 8, \"state_advance_units\": 2, \"segments\":"
                     "[{\"literal\": \"#\"}, {\"field\": \"input\"}], \"guidance_rows\":"
                     "{\"unconditional_token_id\": 9, \"replace_from\": 1,"
                     " \"preserve_trailing\": 1}}"));
    struct pack_tokenizer *tokenizer;
    struct pack_file *file =
        pack_store_add(store, "tokenizer.json", test_read(EXAMPLE_PACK, "tokenizer.json"));
    assert_ok(pack_tokenizer_load(file, &tokenizer, &test_error));
    struct pack_file *recipe = pack_file_find(pack_store_root(store), "speech.json");

    struct pack_speech_prompt prompt;
    assert_ok(pack_speech_prompt_build(test_arena, recipe, tokenizer, "123", NULL, 3, &prompt,
                                       &test_error));
    const int64_t expected[] = {2, 16, 17, 18, 2, 9, 9, 18};
    ck_assert_uint_eq(prompt.ids.count, 8);
    ck_assert_mem_eq(prompt.ids.items, expected, sizeof expected);
    ck_assert_int_eq(prompt.iterations, 5);
    ck_assert_int_eq(
        pack_speech_prompt_build(test_arena, recipe, tokenizer, "1", NULL, 9, &prompt, &test_error),
        PACK_FAILED);
}
