/* The tokenizer family of rules, on the example pack. */
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"
#define TOKENIZER "tokenizer.json"
#define CONFIG "tokenizer_config.json"

static const struct {
    const char *file;
    struct mutation mutation;
} mutations[] = {
    {TOKENIZER, {"tokenizer-syntax", NULL, "\"$\": 3,", "\"$\": 3,,", NULL, NULL}},
    {TOKENIZER, {"tokenizer-structure", NULL, "\"$\": 3", "\"$\": \"3\"", "an integer", NULL}},
    {TOKENIZER, {"tokenizer-structure", NULL, "\"$\": 3", "\"$\": -3", "an integer", NULL}},
    {TOKENIZER,
     {"tokenizer-structure", NULL, "\"vocab\": {", "\"words\": {", "no `model` with a `vocab`",
      "\"model\""}},
    {TOKENIZER,
     {"tokenizer-structure", NULL, "\"merges\"", "\"pairs\"", "no `merges`", "\"model\""}},
    {TOKENIZER,
     {"tokenizer-structure", NULL, "\"merges\": [", "\"merges\": [\"a t\", [\"a\", \"t\"],",
      "either all", NULL}},
    {TOKENIZER,
     {"tokenizer-structure", NULL, "\"lstrip\": false", "\"lstrip\": 0", "true or false", NULL}},
    {TOKENIZER,
     {"tokenizer-structure", NULL, "\"normalizer\": null",
      "\"normalizer\": {\"type\": \"Prepend\"}", "`prepend` is missing", NULL}},
    {TOKENIZER,
     {"tokenizer-merge-absent-token", "\"merges\"", "\"t\"", "\"zz\"", "merge 2 names `zz`", NULL}},
    {TOKENIZER,
     {"tokenizer-merge-absent-token", "\"merges\"", "\"t\"", "\"$\"", "merge 2 makes `a$`", NULL}},
    {TOKENIZER,
     {"tokenizer-invalid-pattern", NULL, "\"normalizer\": null",
      "\"normalizer\": {\"type\": \"Replace\", \"pattern\": {\"Regex\": \"(a\"}, \"content\": "
      "\"\"}",
      "missing closing parenthesis", NULL}},
    {TOKENIZER, {"tokenizer-unknown-type", NULL, "\"BPE\"", "\"BPF\"", "`BPF`", NULL}},
    {TOKENIZER,
     {"tokenizer-duplicate-id", NULL, "\"%\": 4", "\"%\": 3", "`$` and `%` both have id 3", NULL}},
    {TOKENIZER,
     {"tokenizer-added-id-mismatch", NULL, "\"id\": 424", "\"id\": 430", "gives it id 424", NULL}},
    {CONFIG, {"tokenizer-absent-token", NULL, "\"<|end|>\"", "\"</s>\"", "`</s>`", NULL}},
    {CONFIG, {"tokenizer-config-malformed", NULL, "\"eos_token\"", "eos_token", NULL, NULL}},
    {CONFIG, {"tokenizer-template-syntax", NULL, "{% endfor %}", "", "`endfor`", NULL}},
    {CONFIG,
     {"tokenizer-template-fails", NULL, "{% for", "{{ bos_token + '' }}{% for",
      "`bos_token` is undefined", NULL}},
    {METADATA,
     {"tokenizer-end-id-out-of-range", NULL, "[425]", "[512]",
      "ends an answer with 425 (`<|end|>`)", NULL}},
    {METADATA,
     {"tokenizer-end-id-unknown", NULL, "[425]", "[425, 511]", "highest id is 425", NULL}},
    {METADATA,
     {"tokenizer-end-id-misses-turn", NULL, "[425]", "[423, 0]",
      "425 (`<|end|>`), but generation stops only on 423 (`<|user|>`), 0 (`!`)", NULL}},
    {METADATA,
     {"tokenizer-special-id-out-of-range", NULL,
      "eos_token_id:", "pad_token_id: 512\n      eos_token_id:", "from 0 to 511", NULL}},
};

TEST_EACH(one_defect_gives_one_finding, PACK_COUNT_OF(mutations))
{
    expect_mutation(test_copy(EXAMPLE_PACK), mutations[_i].file, &mutations[_i].mutation, NULL);
}

TEST(a_cut_or_absent_payload_is_one_finding)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_resize(pack, TOKENIZER, test_read(pack, TOKENIZER).length - 40);
    expect_only(test_validate(pack, NULL), "tokenizer-syntax", 0, "the file ends");
    test_write(pack, TOKENIZER, "");
    ck_assert_uint_eq(pack_sink_count(test_validate(pack, NULL), PACK_ERROR), 1);
    test_shell(pack, "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\n"
                     "size 9\\n' 0 >" TOKENIZER);
    const struct pack_sink *sink = test_validate(pack, NULL);
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 1);
    assert_contains(sink->diags.items[0]->message, "LFS");
}

TEST(a_lost_token_does_not_cascade_into_the_added_ids)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, TOKENIZER, NULL, "\"a\": 64,", "");
    expect_only(test_validate(pack, NULL), "tokenizer-merge-absent-token", 0, "`a`");
}

TEST(an_id_beyond_the_embeddings_is_an_error_if_plain_text_gives_it)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, TOKENIZER, NULL, "\"$\": 3", "\"$\": 511");
    expect_clean(test_validate(pack, NULL));
    test_replace(pack, TOKENIZER, NULL, "\"$\": 511", "\"$\": 512");
    expect_only(test_validate(pack, NULL), "tokenizer-beyond-embedding", 0, "512 (`$`)");
    test_replace(pack, TOKENIZER, NULL, "\"$\": 512", "\"<spare>\": 512");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "tokenizer-wider-than-logits", 0, "512 (`<spare>`)");
    ck_assert_int_eq(diag->severity, PACK_WARNING);
}

TEST(a_template_must_write_the_prompt)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {" \n", "is empty"},
        {"Entry not found", "it starts `Entry not found`"},
        {"<!DOCTYPE html>\n<title>404</title>", "it starts `<!DOCTYPE html>`"},
        {"{% for m in messages %}{{ m.role }}{{ m.text }}{% endfor %}", "drops the user's text"},
    };
    const char *pack = test_copy(EXAMPLE_PACK);
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        test_write(pack, "chat_template.jinja", cases[i][0]);
        expect_only(test_validate(pack, NULL), "tokenizer-template-drops-prompt", 0, cases[i][1]);
    }
    test_write(pack, "chat_template.jinja", "{{ messages[0].content | upper }}");
    expect_clean(test_validate(pack, NULL));
    test_write(pack, "chat_template.jinja", "\xEF\xBB\xBF{{ messages[0].content }}");
    expect_only(test_validate(pack, NULL), "tokenizer-template-byte-order-mark", 1, NULL);
}

TEST(an_end_id_is_judged_without_a_tokenizer)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "rm " TOKENIZER);
    expect_clean(test_validate(pack, NULL));
    uint32_t line = test_replace(pack, METADATA, NULL, "[425]", "[512]");
    expect_only(test_validate(pack, NULL), "tokenizer-end-id-out-of-range", line, "0 to 511");
    expect_only(test_validate(pack, &(struct pack_validate_options){.metadata_only = true}),
                "tokenizer-end-id-out-of-range", line, "0 to 511");
}

TEST(further_end_ids_and_unused_files_are_no_errors)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, METADATA, NULL, "[425]", "[423, 425]");
    test_write(pack, "generation_config.json", "{\"eos_token_id\": 9999}");
    expect_clean(test_validate(pack, NULL));
    test_write(pack, "generation_config.json", "{\"eos_token_id\": ");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "tokenizer-config-malformed", 1, NULL);
    ck_assert_int_eq(diag->severity, PACK_WARNING);
}

TEST(a_template_that_is_not_implemented_is_listed_as_not_checked)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_write(pack, "chat_template.jinja", "{{ messages | batch(2) }}");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_clean(sink);
    size_t listed = 0;
    PACK_EACH (unchecked, sink->unchecked)
        listed += pack_streq(unchecked->reason, "the filter `batch` is not implemented");
    ck_assert_uint_eq(listed, 1);
}

TEST(old_special_tokens_are_held_against_their_text)
{
    const char *pack = test_ranked_example();
    test_replace(pack, METADATA, NULL, "v1.2", "v1");
    test_replace(pack, METADATA, NULL, "special_tokens:\n      eos_token_id: [425]",
                 "algorithm: bpe\n    vocab_size: 512\n    special_tokens:\n"
                 "      eos: {id: 425, content: <|end|>}");
    const struct mutation mutation = {"tokenizer-content-mismatch", NULL, "id: 425", "id: 424",
                                      "`<|end|>` has id 425",       NULL};
    expect_mutation(pack, METADATA, &mutation, NULL);
}
