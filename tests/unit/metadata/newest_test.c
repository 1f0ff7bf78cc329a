/* What the format gained with v1.8 and after, and which readers take a document. */
#include "runtime/target.h"
#include "samples.h"

#define TASK "profile-task-invalid"

static const struct mutation decision[] = {
    {TASK, NULL, "{score: relevance}", "{rank: relevance}", "no output in the role `score`", NULL},
    {TASK, NULL, "shape: [1]}", "shape: [2]}", "one float", NULL},
    {TASK, NULL, "version: '1'", "version: '7'", "has version `7`", NULL},
    {TASK, NULL, "{probabilities: odds}", "{probabilities: odds, more: odds}", "role `more`", NULL},
    {TASK, NULL, "[1, 4]", "[1, 5]", "from 1 to 4", NULL},
    {TASK, NULL, "'{{ state }} {{ instructions }}'", "'{{ state '", "not Jinja", NULL},
    {TASK, NULL, "default: Choose.", "default: [1]", "`text` does not allow", NULL},
    {TASK, NULL, "default_type: choice", "default_type: noul", "no such question", NULL},
    {TASK, NULL, "key: drop", "key: keep", "two options", NULL},
    {TASK, NULL, "minimum: 2, maximum: 3", "minimum: 4, maximum: 3", "`score.maximum` of 3", NULL},
    {TASK, NULL, "int64, shape: []", "int32, shape: []", "one int64", NULL},
    {TASK, NULL, "name: option_count", "name: options", "cannot fill", "count:\n"},
    {"doc-invalid-value", NULL, "variants: direct", "variants: straight", "`reverse_average`",
     NULL},
    {"doc-missing-key", NULL, ", legend: structured", "", "`legend`", NULL},
};
TEST_MUTATIONS(decision, "decision.yaml")

static const struct mutation transcription[] = {
    {TASK, NULL, "frames, 3]", "frames, 4]", "size 3 on axis 2", NULL},
    {TASK, NULL, "[1, frames", "[2, frames", "size 1 on axis 0", NULL},
    {TASK, NULL, "source: inline", "source: tokenizer", "lists no `tokens`", NULL},
    {TASK, NULL, "role: tensor", "role: event", "role `tensor`", NULL},
    {TASK, NULL, "        required: false\n        default: 1.0\n", "", "cannot fill", "gain:\n"},
};
TEST_MUTATIONS(transcription, "transcription.yaml")

static const struct mutation realtime[] = {
    {TASK, NULL, "default_mode: duplex", "default_mode: realtime", "not among", NULL},
    {TASK, NULL, "[en, fr]", "[en, en]", "twice", NULL},
    {TASK, NULL, "output_token_budget: budget", "output_token_budget: action", "twice", NULL},
    {TASK, NULL, "[samples]", "[160]", "fixed", NULL},
    {TASK, NULL, "done: over", "done: said", "twice", NULL},
    {TASK, NULL, "tokens: said,", "tokens: said, audio: said,", "`output_sample_rate_hz`", NULL},
    {TASK, NULL, "scope: session", "scope: invocation", "`scope: session`", "kind: realtime"},
    {"profile-unknown-name", NULL, "audio: frame", "audio: frames", "did you mean `frame`?", NULL},
};
TEST_MUTATIONS(realtime, "realtime.yaml")

#define METHOD "speculative-method-invalid"

static const struct mutation flat_block[] = {
    {METHOD, NULL, "anchor_position: 0", "anchor_position: 1", "must be 0", NULL},
    {METHOD, "kind: dflash", "version: '1'", "version: '2'", "`structure`", NULL},
    {METHOD, NULL, "masked_positions_input: hidden", "masked_positions_input: mask", "bool", NULL},
    {METHOD, NULL, "output: late}]", "output: early}]", "twice", NULL},
    {METHOD, NULL, "length, 8]", "length, 9]", "8 features", "proposer_input: features"},
    {METHOD, NULL, "table: table", "table: other", "must list it", NULL},
    {METHOD, NULL, "output: copies}, axis: 1", "output: copies}, axis: 3", "rank 3", NULL},
    {METHOD, NULL, "[records, pending]", "[records]", "both", "pending: {kind: prefix"},
    {"speculative-port-invalid", NULL, "candidate_tokens: guesses", "candidate_tokens: guess",
     "`guesses`", NULL},
    {"doc-unknown-key", NULL, "mask_token_id", "mask_token", "`mask_token_id`", NULL},
};
TEST_MUTATIONS(flat_block, "flat-block.yaml")

static const struct mutation compression[] = {
    {"group-compression", NULL, "record_format: f32", "record_format: fp4_e2m1_block32", "refuse",
     NULL},
    {"group-compression", "held:", "ratio128", "ratio4", "differ", NULL},
    {"group-compression", NULL, "role: compressed_kv", "role: index_carry", "`replace`", NULL},
    {"group-compression", NULL, "compressed_kv, layer: 0", "compressed_kv", "`layer`", NULL},
    {"group-compression", NULL, "role: compressed_kv", "role: index_key", "needs a cell",
     "ratio128"},
    {"group-compression", NULL, "kind: compressed_attention\n", "kind: recurrent\n", "`recurrent`",
     NULL},
    {"doc-invalid-value", NULL, "role: compressed_kv", "role: squeezed", "`compressed_kv`", NULL},
    {"doc-invalid-value", NULL, "role: prompt_tokens", "role: question", "`prompt_tokens`", NULL},
};
TEST_MUTATIONS(compression, "flat-block.yaml")

static const struct {
    const char *sample, *target, *rule;
    enum pack_severity severity;
} readers[] = {
    {"ranked.yaml", NULL, "doc-old-dialect", PACK_NOTE},
    {"ranked.yaml", "onnx-genai=0.1.0.dev6", "doc-old-dialect", PACK_ERROR},
    {"mobius.yaml", NULL, "doc-mobius", PACK_WARNING},
    {"mobius.yaml", "onnx-genai=0.1.0.dev6", "doc-mobius", PACK_ERROR},
    {"mobius.yaml", "onnx-genai=0.1.0.dev4", NULL, PACK_NOTE},
    {"runtime-driven.yaml", "onnx-genai=0.1.0.dev6", NULL, PACK_NOTE},
    {"runtime-driven.yaml", "onnx-genai=0.1.0.dev4", "doc-reader-too-old", PACK_ERROR},
    {"transcription.yaml", "onnx-genai=0.1.0.dev6", "doc-reader-too-old", PACK_ERROR},
    {"transcription.yaml", "onnx-genai=0.2.0", NULL, PACK_NOTE},
};

TEST_EACH(a_reader_that_refuses_the_document_is_named, PACK_COUNT_OF(readers))
{
    struct pack_target target = {0};
    if (readers[_i].target)
        assert_ok(pack_target_add(test_arena, &target, readers[_i].target, &test_error));
    const struct pack_validate_options options = {.metadata_only = true, .target = &target};
    const struct pack_sink *sink = test_validate(pack_of_sample(readers[_i].sample), &options);
    if (readers[_i].rule)
        ck_assert_int_eq(expect_only(sink, readers[_i].rule, 0, "onnx-genai")->severity,
                         readers[_i].severity);
    else
        ck_assert_uint_eq(sink->diags.count, 0);
}

TEST(a_mobius_pipeline_is_one_error)
{
    const char *pack = pack_of_sample("mobius.yaml");
    test_replace(pack, METADATA, NULL, "model:\n", "pipeline: {models: {}}\nmodel:\n");
    expect_only(test_validate(pack, &metadata_only), "doc-pre-workflow", 0, "Mobius 0.1.0");
}

TEST(a_merge_key_in_place_of_a_required_key_gets_its_help)
{
    const char *pack = pack_of_sample("transcription.yaml");
    test_replace(pack, METADATA, NULL, "{kind: onnx, artifact", "{<<: {kind: onnx}, artifact");
    expect_only(test_validate(pack, &metadata_only), "doc-missing-key", 0, "merge keys");
}
