/* Tokenizers and chat templates, as ONNX Runtime GenAI reads them. */
#include "runtime/target.h"
#include "sketch.h"
#include "text/prompt.h"

#define TOKENIZER "tokenizer.json"
#define CONFIG "tokenizer_config.json"
#define TEMPLATE "chat_template.jinja"
#define CONTENT "{{ messages[-1].content }}"
#define UNIGRAM                                                                                    \
    "{'model': {'type': 'Unigram', 'unk_id': 0, 'vocab': [['a', 0], ['b', 0], ['</s>', 0]]}}"

static void write_json(const char *pack, const char *name, const char *text)
{
    test_write(pack, name, test_requote(text));
}

static const char *text_pack_with_tokenizer(void)
{
    const char *pack = sketch_write(&text_pack, NULL);
    write_json(pack, TOKENIZER,
               "{'added_tokens': [{'id': 2, 'content': '</s>', 'special': true}],\n"
               "'pre_tokenizer': {'type': 'Sequence', 'pretokenizers': [{'type': 'Whitespace'},\n"
               "{'type': 'Split', 'behavior': 'Isolated', 'pattern': {'Regex': 'PATTERN'}}]},\n"
               "'decoder': {'type': 'Sequence', 'decoders': [{'type': 'Fuse'}]},\n"
               "'model': {'type': 'BPE', 'vocab': {'a': 0, 'b': 1, '</s>': 2, 'ab': 3},\n"
               "'merges': [['a', 'b']]}}");
    write_json(pack, CONFIG,
               "{'tokenizer_class': 'GPT2Tokenizer',\n'eos_token': '</s>',\n'pad_token': '</s>',\n"
               "'model_max_length': 64}");
    test_write(pack, TEMPLATE, CONTENT);
    return pack;
}

static const struct pack_sink *validate_for(const char *pack, const char *release)
{
    struct pack_target target = {0};
    assert_ok(pack_target_add(test_arena, &target, release, &test_error));
    return test_validate(pack, &(struct pack_validate_options){.target = &target});
}

#define REFUSED "tokenizer-genai-refused"
#define PATTERN "tokenizer-genai-pattern"
#define UNSUPPORTED "tokenizer-genai-template-unsupported"
#define DIFFERS "tokenizer-genai-template-differs"

/* In the JSON files, `'` stands for `"`. A NULL rule means that the edit does no harm. */
static const struct {
    const char *file, *old, *replacement, *rule, *text;
    bool warns;
} edits[] = {
    {CONFIG, "GPT2Tokenizer", "BloomTokenizerFast", "tokenizer-genai-class", "`BloomTokenizerFast`",
     false},
    {CONFIG, "GPT2Tokenizer", "LlamaTokenizerFast", NULL, NULL, false},
    {CONFIG, "GPT2Tokenizer", "T5Tokenizer", NULL, NULL, false},
    {CONFIG, "'GPT2Tokenizer'", "null", REFUSED, "`tokenizer_class`", false},
    {CONFIG, "'tokenizer_class'", "'class'", "tokenizer-genai-template-unused", "names no", false},
    {CONFIG, "'eos_token': '</s>'", "'eos_token': 2", REFUSED, "`eos_token` is the number 2",
     false},
    {CONFIG, "'eos_token': '</s>'", "'eos_token': ['</s>']", REFUSED, "a list", false},
    {CONFIG, "'eos_token': '</s>'", "'eos_token': {'content': 2}", REFUSED, "`content`", false},
    {CONFIG, "'eos_token': '</s>'", "'eos_token': {'content': '</s>'}", NULL, NULL, false},
    {CONFIG, "'pad_token': '</s>'", "'pad_token': 2", NULL, NULL, false},
    {CONFIG, "64", "null", REFUSED, "`model_max_length`", false},
    {CONFIG, "64", "/* a\n */ 64 // b\n", "tokenizer-config-malformed", "Transformers refuses",
     true},
    {CONFIG, "64", "64 /* a", "tokenizer-config-malformed", "JSON has no comments", false},
    {CONFIG, "64", "64 # a\n", "tokenizer-config-malformed", "found `#`", false},
    {TOKENIZER, "'merges'", "/* a */ 'merges'", "tokenizer-syntax", "JSON has no comments", false},
    {CONFIG, "64", "Infinity", REFUSED, "Infinity", false},
    {CONFIG, "64", "64, 'chat_template': [{'name': 'default', 'template': 'a'}]", REFUSED,
     "`chat_template` is a list", false},
    {CONFIG, "64", "64, 'added_tokens_decoder': {'2': '</s>'}", REFUSED, "a token in", false},
    {CONFIG, "64", "64, 'tiktoken_file': 'a.tiktoken'", "file-missing", "a.tiktoken", false},
    {CONFIG, "64", "64, 'chat_template': '{{ messages[0].content }}:'", DIFFERS, "keep one", true},
    {CONFIG, "64", "64, 'chat_template': '" CONTENT "'", NULL, NULL, false},
    {TOKENIZER, "'Whitespace'", "'FixedLength'", REFUSED, "no pre-tokenizer `FixedLength`", false},
    {TOKENIZER, "'Fuse'", "null", REFUSED, "`type` of a decoder", false},
    {TOKENIZER, "'merges'", "'pairs'", REFUSED, "no `merges`", false},
    {TOKENIZER, "[['a', 'b']]", "null", "tokenizer-structure", "all the same", true},
    {TOKENIZER, "['a', 'b']", "['a', 'b'], ['a', 'c']", "tokenizer-merge-absent-token", "names `c`",
     true},
    {TOKENIZER, "['a', 'b']", "['b', 'a']", "tokenizer-merge-absent-token", "makes `ba`", false},
    {TOKENIZER, "'ab': 3", "'ab': 32", "tokenizer-beyond-embedding", "32 (`ab`)", false},
    {TOKENIZER, "PATTERN", "\\\\p{N}{1,3}|\\\\s+(?!\\\\S)|\\\\s+", NULL, NULL, false},
    {TOKENIZER, "PATTERN", "[\u4E00-\u9FA5]+|(?:a)(?=b)", NULL, NULL, false},
    {TOKENIZER, "PATTERN", "\\\\p{N}|\\\\p{Han}+", PATTERN, "from `\\p{Han}+` on", false},
    {TOKENIZER, "PATTERN", "\\\\p{N}+|\\\\p{N}", PATTERN, "from `\\p{N}+", false},
    {TOKENIZER, "PATTERN", "(?<=a)b", PATTERN, "from `(?<=a)b` on", false},
    {TOKENIZER, "PATTERN", "[\\\\u4e00-\\\\u9fa5]", PATTERN, "from `[\\u4e00", false},
    {TOKENIZER, "PATTERN", "(a", PATTERN, "from `(a` on", false},
    {TOKENIZER, "PATTERN", "[\\\\p{Han}]+", PATTERN, "reads `\\p{Han}` in", true},
    {TEMPLATE, "content", "content.replace('a', 'b')", UNSUPPORTED, "the method `replace`", false},
    {TEMPLATE, "content", "content | title", UNSUPPORTED, "the filter `title`", false},
    {TEMPLATE, "content", "content | center(9)", UNSUPPORTED, "the filter `center`", false},
    {TEMPLATE, "content", "content.split()[0]", UNSUPPORTED, "cannot take 0 arguments", false},
    {TEMPLATE, "content", "content | tojson(ensure_ascii=false)", UNSUPPORTED, "`ensure_ascii`",
     false},
    {TEMPLATE, "[-1]", ".0", UNSUPPORTED, "the form `x.0`", false},
    {TEMPLATE, "}}", "}}{{ [1,] if false }}", UNSUPPORTED, "the form `[x,]`", false},
    {TEMPLATE, "}}", "}}{{ 2 is even }}", UNSUPPORTED, "the test `even`", false},
    {TEMPLATE, "}}", "}}{{ dict(a=1) }}", UNSUPPORTED, "the function `dict`", false},
    {TEMPLATE, "}}", "}}{{ 1 if tools is not none and tools | length }}", UNSUPPORTED, "length",
     false},
    {TEMPLATE, "}}", "}}{% with a = 1 %}{% endwith %}", UNSUPPORTED, "`{% with %}`", false},
    {TEMPLATE, "}}", "}}{{ 'a'.upper() if messages | length == 3 }}", UNSUPPORTED, "second turn",
     true},
    {TEMPLATE, "}}", "}}{{ 'a'.upper() if messages | length == 1 }}", UNSUPPORTED, "`upper`",
     false},
    {TEMPLATE, "}}", "}}{{ raise_exception('no') if messages | length == 1 }}", UNSUPPORTED,
     "raises: no", true},
    {TEMPLATE, "}}", "}}{{ 'a'.upper() if tools }}", NULL, NULL, false},
    {TEMPLATE, "content", "content.strip() | lower", NULL, NULL, false},
    {TEMPLATE, "}}", "}}{% if true %}\n:{% endif %}", DIFFERS, "`Hello\\n:` in place of `Hello:`",
     true},
    {TEMPLATE, "}}", "}}{% if true -%}\n:{% endif %}", NULL, NULL, false},
    {TEMPLATE, "}}", "}}\r\n:", DIFFERS, "CRLF", true},
    {TEMPLATE, "}}", "}}{{ ':' + pad_token }}", DIFFERS, "`Hello:None`", true},
};

TEST_EACH(an_edit_gives_the_runtime_s_verdict, PACK_COUNT_OF(edits))
{
    const char *pack = text_pack_with_tokenizer();
    const bool is_json = pack_ends_with(edits[_i].file, ".json");
    expect_clean(test_validate(pack, NULL));
    test_replace(pack, edits[_i].file, NULL, is_json ? test_requote(edits[_i].old) : edits[_i].old,
                 is_json ? test_requote(edits[_i].replacement) : edits[_i].replacement);
    const struct pack_sink *sink = test_validate(pack, NULL);
    if (edits[_i].rule)
        ck_assert_int_eq(expect_only(sink, edits[_i].rule, 0, edits[_i].text)->severity,
                         edits[_i].warns ? PACK_WARNING : PACK_ERROR);
    else
        expect_clean(sink);
}

TEST(half_of_the_tokenizer_is_an_error_and_none_a_warning)
{
    const char *pack = text_pack_with_tokenizer();
    test_shell(pack, "mv " CONFIG " kept");
    expect_only(test_validate(pack, NULL), "file-missing", 0, CONFIG);
    test_shell(pack, "mv kept " CONFIG " && rm " TOKENIZER);
    expect_only(test_validate(pack, NULL), "file-missing", 0, TOKENIZER);
    test_shell(pack, "rm " CONFIG " " TEMPLATE);
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "tokenizer-missing", 0, "only token ids");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 0);
}

TEST(the_class_decides_which_model_is_read)
{
    const char *pack = text_pack_with_tokenizer();
    write_json(pack, TOKENIZER, UNIGRAM);
    expect_only(test_validate(pack, NULL), REFUSED, 0, "reads a BPE model");
    test_replace(pack, CONFIG, NULL, "GPT2", "XLMRoberta");
    expect_only(test_validate(pack, NULL), "tokenizer-genai-template-unused", 0, "Unigram");
    test_shell(pack, "rm " TEMPLATE);
    expect_clean(test_validate(pack, NULL));
}

TEST(the_target_release_decides)
{
    const char *pack = text_pack_with_tokenizer();
    expect_finding(validate_for(pack, "genai=0.8"), "tokenizer-genai-template-unused", 0,
                   "does not look in this file");
    test_replace(pack, CONFIG, NULL, "GPT2", "Future");
    expect_clean(validate_for(pack, "genai=9.0"));
}

TEST(old_releases_refuse_comments)
{
    const char *pack = text_pack_with_tokenizer();
    test_replace(pack, CONFIG, NULL, "64", "64 /* a */");
    const struct pack_sink *sink = validate_for(pack, "genai=0.5");
    expect_finding(sink, "tokenizer-config-malformed", 4, "GenAI 0.5");
    ck_assert_int_eq(pack_sink_count(sink, PACK_ERROR), 1);
}

static const char *framed(const char *pack)
{
    struct pack_store *store;
    struct pack_slice text = pack_text_of("a");
    bool is_framed;
    assert_ok(pack_store_open(test_arena, pack, NULL, &store, &test_error));
    assert_ok(
        pack_prompt_frame(test_arena, pack_store_root(store), &text, &is_framed, &test_error));
    return text.data;
}

TEST(a_prompt_takes_the_template_of_the_pack_s_own_runtime)
{
    const char *pack = text_pack_with_tokenizer();
    write_json(pack, CONFIG, "{'chat_template': 'config " CONTENT "'}");
    ck_assert_str_eq(framed(pack), "config a");
    test_shell(pack, "rm genai_config.json");
    ck_assert_str_eq(framed(pack), "a");
}
