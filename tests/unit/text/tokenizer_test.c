/* Properties of the tokenizer, its refusals and its limits. */
#include "fixtures.h"
#include "text/limits.h"

static const char *const families[] = {
    "qwen",    "llama3", "gpt2", "smollm", "tekken", "phi4",          "roberta",  "llama2",
    "mistral", "gemma",  "bert", "t5",     "words",  "unigram-bytes", "unknowns",
};

static struct pack_slice random_text(uint64_t *seed)
{
    static const int32_t ends[] = {0x21, 0x80, 0x80, 0x800, 0x10000, 0x110000};
    struct pack_buffer text = {.arena = test_arena};
    for (uint64_t left = test_random(seed) % 40; left; left--) {
        int32_t end = ends[test_random(seed) % PACK_COUNT_OF(ends)];
        int32_t character = (int32_t)(test_random(seed) % (uint64_t)end);
        pack_text_put(&text, utf8proc_codepoint_valid(character) ? character : ' ');
    }
    return pack_text_in(&text);
}

static struct pack_ids encode(struct pack_tokenizer *tokenizer, struct pack_slice text)
{
    struct pack_ids ids = {0};
    assert_ok(pack_tokenizer_encode(test_arena, tokenizer, text, false, &ids, &test_error));
    return ids;
}

static enum pack_status load(const char *json, struct pack_tokenizer **out_tokenizer)
{
    struct pack_file *file = add_json(pack_store_in_memory(test_arena), "tokenizer.json", json);
    return pack_tokenizer_load(file, out_tokenizer, &test_error);
}

/* A tokenizer of `a`, `b` and `ab`, with further members. */
static const char *small(const char *members)
{
    return pack_format(test_arena,
                       "{%s, 'model': {'vocab': {'a': 0, 'b': 1, 'ab': 2}, 'merges': ['a b']}}",
                       members);
}

static const char *split_on(const char *pattern)
{
    return small(pack_format(
        test_arena, "'pre_tokenizer': {'type': 'Split', 'pattern': {'Regex': '%s'}}", pattern));
}

/* The byte-level families that have no normalizer and add no space. */
TEST_EACH(byte_level_text_survives_encoding_and_decoding, 5)
{
    struct pack_tokenizer *tokenizer = load_family(families[_i + 1]);
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        struct pack_slice text = random_text(&seed);
        struct pack_ids ids = encode(tokenizer, text);
        ck_assert(pack_text_equal(pack_tokenizer_decode(test_arena, tokenizer, &ids, false), text));
    }
}

TEST_EACH(streaming_any_ids_gives_whole_characters, PACK_COUNT_OF(families))
{
    struct pack_tokenizer *tokenizer = load_family(families[_i]);
    struct pack_detokenizer *stream = pack_detokenizer_create(test_arena, tokenizer, false);
    struct pack_buffer streamed = {.arena = test_arena};
    struct pack_ids ids = {0};
    uint64_t seed = 11, range = (uint64_t)pack_tokenizer_width(tokenizer) + 4;
    for (int left = 500; left >= 0; left--) {
        if (left)
            PACK_APPEND(test_arena, ids, (int64_t)(test_random(&seed) % range) - 2);
        struct pack_slice part = left ? pack_detokenizer_push(stream, ids.items[ids.count - 1])
                                      : pack_detokenizer_finish(stream);
        ck_assert_uint_eq(pack_text_valid_length(part), part.length);
        pack_buffer_add(&streamed, part.data, part.length);
    }
    ck_assert(pack_text_equal(pack_text_in(&streamed),
                              pack_tokenizer_decode(test_arena, tokenizer, &ids, false)));
}

TEST(a_character_is_streamed_with_its_last_byte)
{
    struct pack_tokenizer *tokenizer = load_family("qwen");
    struct pack_ids ids = encode(tokenizer, pack_text_of("\xF4\x8F\xBF\xBD"));
    struct pack_detokenizer *stream = pack_detokenizer_create(test_arena, tokenizer, true);
    ck_assert_uint_eq(ids.count, 4);
    for (size_t i = 0; i < 3; i++)
        ck_assert_str_eq(pack_detokenizer_push(stream, ids.items[i]).data, "");
    ck_assert_str_eq(pack_detokenizer_push(stream, ids.items[3]).data, "\xF4\x8F\xBF\xBD");
    ck_assert_str_eq(pack_detokenizer_push(stream, ids.items[0]).data, "");
    ck_assert_str_eq(pack_detokenizer_finish(stream).data, PACK_REPLACEMENT_CHARACTER);
}

TEST(a_continuation_keeps_its_leading_space)
{
    struct pack_tokenizer *tokenizer = load_family("mistral");
    struct pack_detokenizer *stream = pack_detokenizer_create(test_arena, tokenizer, true);
    const int64_t space = pack_tokenizer_find(tokenizer, "\u2581");
    ck_assert_str_eq(pack_detokenizer_push(stream, space).data, "");
    ck_assert_str_eq(pack_detokenizer_finish(stream).data, "");
    ck_assert_str_eq(pack_detokenizer_push(stream, space).data, " ");
}

/* At this length, quadratic work would run into the suite's guard against hangs. */
TEST_EACH(long_runs_are_encoded, 4)
{
    static const char *const cases[][2] = {
        {"llama2", "the "}, {"qwen", " "}, {"qwen", "\u0307\u0323"}, {"tekken", "A"}};
    struct pack_tokenizer *tokenizer = load_family(cases[_i][0]);
    struct pack_slice text = pack_text_of(repeated(cases[_i][1], 100000));
    struct pack_ids ids = encode(tokenizer, text);
    ck_assert_uint_eq(pack_tokenizer_decode(test_arena, tokenizer, &ids, false).length,
                      text.length);
}

TEST(characters_are_classified_and_normalized_as_the_reference_does)
{
    struct pack_tokenizer *tokenizer;
    assert_ok(load(small("'normalizer': {'type': 'Replace', 'pattern': {'Regex': '\\\\p{L}'}, "
                         "'content': 'b'}"),
                   &tokenizer));
    struct pack_ids ids = encode(tokenizer, pack_text_of("\u1C89\U00031350\u2427"));
    ck_assert_str_eq(format_ids(&ids), "1,1");

    const struct pack_slice unsorted = pack_text_of("x\u1AC1\u0323\uAC00\u11A7");
    tokenizer = load_family("qwen");
    ids = encode(tokenizer, unsorted);
    ck_assert_str_eq(pack_tokenizer_decode(test_arena, tokenizer, &ids, false).data, unsorted.data);
}

/* A decoder deletes the pattern's matches from the only token. */
TEST(patterns_mean_what_they_mean_to_oniguruma)
{
    static const char *const cases[][3] = {
        {"a{1,2}+b", "aaab", ""},       {"\\\\h", "fg ", "g "},
        {"(?m:x.)", "x\\ny", "y"},      {"x$", "x\\nxy", "\nxy"},
        {"\\\\s", " \u180E", "\u180E"}, {"\\\\p{Han}", "\u6F22\u3002", "\u3002"},
        {"[x[yz]]", "xyz[]", "[]"},     {"\\\\w", "e\u0301-", "-"},
        {"x{,2}y", "xxxy", "x"},        {"x{2}?y", "xy", "x"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        struct pack_tokenizer *tokenizer;
        assert_ok(load(pack_format(test_arena,
                                   "{'decoder': {'type': 'Replace', 'pattern': {'Regex': '%s'}, "
                                   "'content': ''}, 'model': {'vocab': {'%s': 0}}}",
                                   cases[i][0], cases[i][1]),
                       &tokenizer));
        struct pack_ids ids = {(int64_t[]){0}, 1, 1};
        ck_assert_str_eq(pack_tokenizer_decode(test_arena, tokenizer, &ids, false).data,
                         cases[i][2]);
    }
}

TEST(affixes_apply_wherever_they_are_stated)
{
    struct pack_tokenizer *tokenizer;
    assert_ok(load("{'model': {'vocab': {'a': 5, '+b': 6, '+c.': 7, 'ab': 8}, "
                   "'merges': [['a', '+b']], 'continuing_subword_prefix': '+', "
                   "'end_of_word_suffix': '.'}}",
                   &tokenizer));
    struct pack_ids ids = encode(tokenizer, pack_text_of("abc"));
    ck_assert_str_eq(format_ids(&ids), "8,7");
}

/* The entries before the defect go through the scanner's fast path, which must keep its place. */
TEST_EACH(a_place_after_many_entries_is_exact, 2)
{
    const char *space = _i ? "\n    " : " ";
    const char *entry = pack_format(test_arena, "%s['\u00E9',%s'\u6F22'],", space, space);
    const char *json = pack_format(test_arena,
                                   "{'model': {'vocab': {'\u00E9': 0, '\u6F22': 1, '\u00E9\u6F22': "
                                   "2, 'pad': 3}, 'merges': [%s ['x', 'pad']%s]}}",
                                   repeated(entry, 9000), repeated(" ", 100));
    struct pack_tokenizer *tokenizer;
    ck_assert_int_eq(load(json, &tokenizer), PACK_INVALID);
    assert_contains(test_error.message,
                    _i ? ":18001:12: merge 9001 names `x`" : ":1:108071: merge 9001 names `x`");
}

TEST(a_place_after_many_spaced_merges_is_exact)
{
    const char *json = pack_format(
        test_arena,
        "{'model': {'vocab': {'\u00E9': 0, 'a': 1, '\u00E9a': 2}, 'merges': [%s 'a x'%s]}}",
        repeated("\n'\u00E9 a',", 9000), repeated(" ", 100));
    struct pack_tokenizer *tokenizer;
    ck_assert_int_eq(load(json, &tokenizer), PACK_INVALID);
    assert_contains(test_error.message, ":9001:8: merge 9001 names `x`");
}

/* A short token is indexed by its bytes, and a longer one by its hash. */
TEST(tokens_that_differ_only_at_their_ends_stay_apart)
{
    struct pack_buffer vocabulary = {.arena = test_arena};
    for (int id = 0; id < 24; id++)
        pack_buffer_printf(&vocabulary, "'%s%s': %d, ", repeated("a", (size_t)id / 2),
                           id % 2 ? "\\u0000" : "a", id);
    struct pack_tokenizer *tokenizer;
    assert_ok(load(pack_format(test_arena, "{'model': {'vocab': {%s'b': 24}}}", vocabulary.data),
                   &tokenizer));
    for (int64_t length = 1; length <= 12; length++)
        ck_assert_int_eq(pack_tokenizer_find(tokenizer, repeated("a", (size_t)length)),
                         2 * (length - 1));
    ck_assert_int_eq(pack_tokenizer_find(tokenizer, repeated("a", 13)), -1);
    ck_assert_int_eq(pack_tokenizer_find(tokenizer, ""), -1);
}

TEST(what_is_not_implemented_is_refused_by_name)
{
    const char *const cases[][2] = {
        {small("'normalizer': {'type': 'Nmt'}"), "the normalizer `Nmt` is not implemented"},
        {small("'pre_tokenizer': {'type': 'UnicodeScripts'}"), "`UnicodeScripts`"},
        {small("'decoder': {'type': 'Sequence', 'decoders': [{'type': 'CTC'}]}"), "`CTC`"},
        {small("'post_processor': {'type': 'Novel'}"), "`Novel` is not a known kind"},
        {"{'model': {'vocab': {}, 'merges': [], 'dropout': 0.1}}", "`dropout`"},
        {split_on("[a-z&&[^b]]"), "`&&` in a pattern"},
        {split_on("\\\\Ga"), "`\\G` in a pattern"},
        {split_on("a(?i)b"), "`(?i)` in a pattern"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        struct pack_tokenizer *tokenizer;
        ck_assert_int_eq(load(cases[i][0], &tokenizer), PACK_UNSUPPORTED);
        assert_contains(test_error.message, cases[i][1]);
    }
}

TEST(files_beyond_a_limit_are_refused)
{
    const char *grow = "{'type': 'Replace', 'pattern': {'String': 'a'}, 'content': 'aaaa'}, ";
    const char *const cases[][2] = {
        {small(pack_format(test_arena, "'decoder': {'type': 'Sequence', 'decoders': [%s{}]}",
                           repeated(grow, 5))),
         "limit of 256 bytes decoded from one"},
        {small(pack_format(test_arena, "'normalizer': {'type': 'Sequence', 'normalizers': [%s{}]}",
                           repeated(grow, PACK_MAX_TOKENIZER_STEPS))),
         "limit of 64 steps"},
        {small(pack_format(test_arena, "'decoder': [%s0]", repeated("0,", PACK_MAX_STAGE_VALUES))),
         "values in its stages"},
        {split_on(repeated("a", PACK_MAX_PATTERN_BYTES + 1)), "bytes in a pattern"},
        {pack_format(test_arena, "{'model': {'vocab': {'%s': 0}}}",
                     repeated("a", PACK_MAX_TOKEN_BYTES + 1)),
         "bytes in a token"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        struct pack_tokenizer *tokenizer;
        ck_assert_int_eq(load(cases[i][0], &tokenizer), PACK_INVALID);
        assert_contains(test_error.message, cases[i][1]);
    }
}

TEST(text_that_cannot_be_encoded_gets_its_cause)
{
    const char *grow =
        pack_format(test_arena, "{'type': 'Replace', 'pattern': {'String': 'a'}, 'content': '%s'}",
                    repeated("a", 4000));
    const struct {
        const char *json, *text, *message;
        enum pack_status status;
    } cases[] = {
        {split_on("a"), "ab\xC3(", "not valid UTF-8: byte 0xC3 at offset 2", PACK_FAILED},
        {split_on("a"), "\xED\xA0\x80", "byte 0xED at offset 0", PACK_FAILED},
        {split_on("(a|aa)+$"), pack_format(test_arena, "%sb", repeated("a", 60)),
         "matching a pattern goes beyond the limit", PACK_INVALID},
        {split_on("a*+b|a"), repeated("a", 20000), "matching a pattern goes beyond", PACK_INVALID},
        {small(pack_format(test_arena, "'added_tokens': [{'id': 3, 'content': '%sb'}]",
                           repeated("a", 5000))),
         repeated("a", 20000), "encoding the text goes beyond", PACK_INVALID},
        {small(pack_format(test_arena,
                           "'normalizer': {'type': 'Sequence', 'normalizers': [%s, %s]}", grow,
                           grow)),
         "a", "grows beyond the limit", PACK_INVALID},
        {"{'model': {'vocab': {'a': 0}, 'unk_token': '?'}}", "b", "needs the unknown token",
         PACK_INVALID},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        struct pack_tokenizer *tokenizer;
        struct pack_ids ids = {0};
        assert_ok(load(cases[i].json, &tokenizer));
        ck_assert_int_eq(pack_tokenizer_encode(test_arena, tokenizer, pack_text_of(cases[i].text),
                                               true, &ids, &test_error),
                         cases[i].status);
        assert_contains(test_error.message, cases[i].message);
    }
}
