/* Syntax, versions, dialects and structure. */
#include "samples.h"

static const struct mutation ranked_structure[] = {
    {"doc-syntax", NULL, "  max_sequence_length", "\tmax_sequence_length", "a tab", NULL},
    {"doc-version-unreadable", NULL, "v1.2", "1.2", "write `v1.2`", NULL},
    {"doc-version-unreadable", NULL, "v1.2", "v1.2.3", "`v1.2.3`", NULL},
    {"doc-version-unreadable", NULL, "v1.2", "V1", "`V1`", NULL},
    {"doc-version-unreadable", NULL, "v1.2", "v0.9", "no schema version", NULL},
    {"doc-version-too-low", NULL, "v1.2", "v1.1", "v1.2", "special_tokens:"},
    {"doc-version-too-low", NULL, "role: tokens",
     "role: tokens\n        family: {kind: materialized}", "v1.5", "family:"},
    {"doc-unknown-key", NULL, "schema_version", "schema_verison", "`schema_version`", NULL},
    {"doc-unknown-key", NULL, "pipeline:", "pipline:", "did you mean `pipeline`?", NULL},
    {"doc-unknown-key", "heat:\n", "default: 1.0", "defualt: 1.0", "did you mean `default`?", NULL},
    {"doc-unknown-key", NULL, "{dtype: uint8", "{element: uint8", "did you mean `dtype`?", NULL},
    {"doc-unknown-key", NULL, "rank: 0", "rnak: 0", "did you mean `rank`?", NULL},
    {"doc-unknown-key", NULL, "kind: branch", "knid: branch", "did you mean `kind`?", NULL},
    {"doc-unknown-key", NULL, "scope: invocation", "colour: red\n        scope: invocation",
     "the keys here are", NULL},
    {"doc-unknown-key", NULL, "scope: invocation", "<<: {}\n        scope: invocation",
     "merge keys", NULL},
    {"doc-unknown-key", NULL, "{type: gqa", "{tpye: gqa", "did you mean `type`?", NULL},
    {"doc-unknown-key", NULL, "eos_token_id:", "eos_token_ids:", "did you mean `eos_token_id`?",
     NULL},
    {"doc-ignored-key", NULL, "top_p:", "top-p:", "did you mean `top_p`?", NULL},
    {"doc-ignored-key", NULL, "  image:", "  imgae:", "did you mean `image`?", NULL},
    {"doc-ignored-key", NULL, "scale:", "scael:", "did you mean `scale`?", NULL},
    {"doc-ignored-key", NULL, "{kind: opaque}", "{kind: opaque, role: seed}", "is ignored", NULL},
    {"doc-repeated-key", NULL, "top_p: 0.9", "temperature: 0.9", "`temperature`", NULL},
    {"doc-repeated-key", NULL, "{now: started}", "{now: begun, now: started}", "`now`", NULL},
    {"doc-missing-key", NULL, "{kind: onnx, artifact: voice.onnx}", "{kind: onnx}", "`artifact`",
     NULL},
    {"doc-missing-key", NULL, "{kind: invariant}", "{}", "`kind`: one of", NULL},
    {"doc-missing-key", NULL, "{dtype: uint8, rank: 1,", "{dtype: uint8,", "`rank`", NULL},
    {"doc-wrong-type", NULL, "version: '1.0'", "version: 1.0", "quote it", NULL},
    {"doc-wrong-type", NULL, "'false': {", "false: {", "quote it", NULL},
    {"doc-wrong-type", NULL, "[2, 7]", "2", "`[2]`", NULL},
    {"doc-wrong-type", NULL, "required: false", "required: no", "true or false", NULL},
    {"doc-wrong-type", NULL, "max_iterations: budget", "max_iterations: 8", "must be a string",
     NULL},
    {"doc-wrong-type", NULL, "rank: 0", "rank: 0.0", "an integer", NULL},
    {"doc-wrong-type", NULL, "shape: [3]", "shape: [true]", "an integer or a string", NULL},
    {"doc-wrong-type", NULL, "rank: 3", "rank: 18446744073709551615", "63 bits", NULL},
    {"doc-invalid-value", NULL, "scope: invocation", "scope: invokation",
     "did you mean `invocation`?", NULL},
    {"doc-invalid-value", NULL, "kind: loop", "kind: lop", "did you mean `loop`?", NULL},
    {"doc-invalid-value", NULL, "shape: [3]", "shape: [-1]", "at least 0", NULL},
    {"doc-invalid-value", NULL, "channels: 1", "channels: 70000", "at most 65535", NULL},
    {"doc-out-of-range", NULL, "length: 512", "length: 0", "at least 1", NULL},
    {"doc-unknown-value", NULL, "op: rescale", "op: rescal", "did you mean `rescale`?", NULL},
    {"doc-retired-form", NULL,
     "package:", "tokens: {eos_token_id: [2]}\npackage:", "special_tokens", NULL},
    {"doc-retired-form", NULL, "special_tokens:\n      eos_token_id: [2, 7]",
     "special_tokens: {eos: {id: 2, content: </s>}}", "ids alone", NULL},
    {"doc-io-beside-pipeline", NULL, "max_sequence_length: 512", "io: {token_input: ids}", "both",
     NULL},
    {"doc-inconsistent-model", NULL, "num_kv_heads: 2", "num_kv_heads: 3", "does not divide", NULL},
    {"doc-unknown-name", NULL, "component: clock", "component: clocks", "did you mean `clock`?",
     NULL},
    {"doc-unknown-name", NULL, "[writer]", "[painter]", "not a component", NULL},
};
TEST_MUTATIONS(ranked_structure, "ranked.yaml")

static const struct mutation current_structure[] = {
    {"doc-version-too-low", NULL, "v1.18", "v1.2", "v1.18", "infill:"},
    {"doc-missing-key", NULL, "        family: {kind: materialized}\n", "", "`family`",
     "  scores:"},
    {"doc-missing-key", NULL, "publication_mode: commit_only", "effects: {}", "`publication_mode`",
     "  workflow:"},
    {"doc-missing-key", "hints:\n", ", shape: [1, words]", "", "`shape`", NULL},
    {"doc-retired-form", "hints:\n", "int64,", "int64, rank: 2,", "the length of `shape`", NULL},
    {"doc-retired-form", NULL, "package:", "required_capabilities: []\npackage:", "remove the list",
     NULL},
    {"doc-retired-form", NULL, "kind: embedding",
     "batch_invariance: row_independent\n    kind: embedding", "batch_capacity", NULL},
    {"doc-retired-form", NULL, "levels: [{offsets: starts, owner: owners}]",
     "offsets: starts, owner: owners", "levels", NULL},
    {"doc-mixed-dialect", NULL, "levels: [{", "owner: owners, levels: [{", "both", NULL},
    {"doc-unknown-key", NULL, "tool_protocol", "tool_protocl", "did you mean `tool_protocol`?",
     NULL},
    {"doc-unknown-key", "hints:\n", "shape:", "shpae:", "did you mean `shape`?", NULL},
    {"doc-invalid-value", NULL, "role: media", "role: medai", "did you mean `media`?", NULL},
    {"doc-blank-value", NULL, "tagged-json", "' '", "blank", NULL},
    {"doc-blank-value", NULL, "<mid>", "''", "empty", NULL},
    {"doc-infill-token-repeated", NULL, "<suf>", "<pre>", "`prefix_token` and `suffix_token`",
     NULL},
    {"doc-graph-weights-invalid", NULL, "weights/scorer", "weights/../scorer", "`..`", NULL},
    {"doc-graph-weights-invalid", NULL, "weights/scorer", "C:/scorer", "a colon", NULL},
    {"doc-graph-weights-invalid", NULL, "bias: bias", "bias: head", "`head`", NULL},
};
TEST_MUTATIONS(current_structure, "current.yaml")

static const struct mutation shape_only_structure[] = {
    {"doc-mixed-dialect", NULL, "int64,", "int64, rank: 0,", "`rank`", NULL},
    {"doc-missing-key", NULL, "identity: onnx-genai.speculative", "distribution_preserving: true",
     "`identity`", "speculative:"},
    {"doc-version-too-low", NULL, "v1.6", "v1.5", "v1.6", "identity:"},
    {"doc-out-of-range", NULL, "width: 4", "width: 0", "at least 1", NULL},
    {"doc-retired-form", NULL, "shared_state: [recall]", "shared_weights: [embedding]",
     "initializer", NULL},
};
TEST_MUTATIONS(shape_only_structure, "speculative.yaml")

static const char *const sound[] = {
    "{}",
    "schema_version: ' 1.2 '",
    "schema_version: '1'",
    "schema_version:",
    "schema_version: v1.19",
    "model:\npackage: null\nprofiles:\n",
    "package: {constraint_languages: [{dialect: regex, version: 1.0, component: true}]}",
    "model: {io: {token_input: ids, kv_layout: {strides: {seq: [head_dim]}}}}",
    "package: {tokenizer: {special_tokens: {eos: {id: 2, content: </s>}}}}",
    "profiles: {a: {kind: novel, version: '1', requirement: ignorable, outputs: {a: b}}}",
};

TEST_EACH(sound_documents, PACK_COUNT_OF(sound))
{
    expect_clean(validate_text(sound[_i]));
}

TEST_EACH(newer_versions_are_not_judged, 2)
{
    const struct pack_sink *sink =
        validate_text(_i ? "schema_version: v2\nnovel: 1" : "schema_version: v1.20\nnovel: 1");
    expect_only(sink, "doc-version-newer", 1, "newer than v1.19");
    ck_assert(sink->undetermined);
}

TEST(keys_of_partly_known_versions_are_listed)
{
    const struct pack_sink *sink = validate_text("schema_version: v1.13\nnovel: 1");
    expect_clean(sink);
    ck_assert_str_eq(sink->unchecked.items[0].what, "`novel` in the document");
}

TEST(documents_that_are_no_metadata)
{
    expect_only(validate_text("# nothing\n"), "doc-syntax", 1, "empty");
    expect_only(validate_text("[1]"), "doc-wrong-type", 1, "must be a map");
    expect_only(validate_text("kv_cache: {}\npipeline:\n  models: {}\n  strategy: {}"),
                "doc-pre-workflow", 3, "models");
}

TEST(names_are_limited)
{
    expect_only(validate_text(pack_format(test_arena, "{\"%01025d\": 1}", 0)), "limit-exceeded", 1,
                "1024 bytes");
}

TEST(a_flood_of_unknown_keys_ends_the_check)
{
    struct pack_buffer text = {.arena = test_arena};
    for (int i = 0; i < 50000; i++)
        pack_buffer_printf(&text, "key%d: 1\n", i);
    const struct pack_sink *sink = validate_text(text.data);
    expect_finding(sink, "doc-unknown-key", 1, "`key0`");
    assert_contains(sink->unchecked.items[0].reason, "too much");
}

TEST(json_has_no_byte_order_mark)
{
    const char *pack = test_directory();
    test_write(pack, "inference_metadata.json", "\xef\xbb\xbf{}");
    expect_only(test_validate(pack, &metadata_only), "doc-byte-order-mark", 1, NULL);
}

TEST(audio_without_a_builtin_has_a_floor)
{
    const char *pack = pack_of_sample("current.yaml");
    test_shell(pack, "sed -i 's/v1.18/v1.15/; /infill:/,/renames:/d' " METADATA);
    expect_only(test_validate(pack, &metadata_only), "doc-version-too-low", 0, "v1.16");
}

TEST(a_defect_under_an_anchor_is_one_finding)
{
    const char *pack = pack_of_sample("speculative.yaml");
    uint32_t line = test_replace(pack, METADATA, NULL, "axis: 0", "axis: first");
    expect_only(test_validate(pack, &metadata_only), "doc-wrong-type", line, "`first`");
}

TEST_EACH(dialects, 3)
{
    static const char *const samples[] = {"ranked.yaml", "speculative.yaml", "current.yaml"};
    struct pack_validation *result;
    assert_ok(pack_validate(test_arena, pack_of_sample(samples[_i]), &metadata_only, &result,
                            &test_error));
    ck_assert_int_eq(result->loaded->units.items[0]->declared->metadata->dialect,
                     PACK_DIALECT_A + _i);
}

TEST(a_pack_needs_a_pipeline_or_ports)
{
    const char *pack = test_directory();
    test_write(pack, METADATA, "model: {max_sequence_length: 8}");
    expect_clean(test_validate(pack, &metadata_only));
    expect_finding(test_validate(pack, NULL), "doc-no-pipeline", 1, NULL);
}

TEST(a_second_file_must_agree)
{
    const char *pack = test_directory();
    test_write(pack, METADATA, "schema_version: v1\nmodel: {vocab_size: 8}");
    test_write(pack, "inference_metadata.json",
               "{\"model\": {\"vocab_size\": 8}, \"schema_version\": \"v1\"}");
    expect_clean(test_validate(pack, &metadata_only));
    test_replace(pack, "inference_metadata.json", NULL, "8", "9");
    expect_only(test_validate(pack, &metadata_only), "doc-shadowed-file", 0,
                "inference_metadata.json");
}
