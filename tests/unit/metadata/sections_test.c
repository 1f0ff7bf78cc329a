/* Generation settings, profiles, preprocessing and speculation. */
#include "samples.h"

static const struct mutation generation[] = {
    {"generation-override-input", NULL, "input: heat", "input: heats", "did you mean `heat`?",
     NULL},
    {"generation-override-input", NULL, "input: heat", "input: blank", "not `request`", NULL},
    {"generation-override-invalid", NULL, "minimum: 0", "minimum: 3", "above its maximum", NULL},
    {"generation-default-out-of-range", NULL, "0.9", "90", "between 0 and 1", NULL},
    {"generation-default-out-of-range", NULL, "0.7", "2.5", "maximum of 2", NULL},
    {"generation-default-out-of-range", NULL, "0.7", "-1", "at least 0", NULL},
    {"generation-default-out-of-range", NULL, "default: 1.0", "default: 3.0", "maximum of 2", NULL},
    {"generation-default-out-of-range", NULL, "256", "1024", "max_sequence_length", NULL},
};
TEST_MUTATIONS(generation, "ranked.yaml")

static const struct mutation profiles[] = {
    {"profile-unknown-kind", NULL, "kind: embedding", "kind: embeding", "did you mean `embedding`?",
     NULL},
    {"profile-unknown-name", NULL, "embedding: scores", "embedding: score",
     "did you mean `scores`?", NULL},
    {"profile-pooling-axis", NULL, "mean, axis: 1", "mean, axis: 3", "rank 3", NULL},
    {"profile-decoding-invalid", NULL, "class_axis: 2", "class_axis: 1", "both", NULL},
    {"profile-decoding-invalid", NULL, "class_axis: 2", "class_axis: 3", "rank 3", NULL},
    {"profile-decoding-invalid", NULL, "blank_id: 0", "collapse_repeats: true", "no `blank_id`",
     "kind: ctc"},
    {"profile-decoding-invalid", NULL, "blank_id: 0", "blank_id: 3", "only 3", NULL},
    {"profile-decoding-invalid", NULL, "lengths: frames", "lengths: counts", "no key", NULL},
    {"profile-decoding-invalid", NULL, "lengths: frames", "lengths: logits", "`score_lengths`",
     NULL},
    {"profile-decoding-invalid", NULL, "size: 3", "size: 4", "3 tokens", NULL},
    {"profile-decoding-invalid", NULL, "delimiter: '|'", "delimiter: ' '", "not among", NULL},
    {"profile-decoding-invalid", NULL, "[_, a, '|']", "[]", "without `tokens`", NULL},
    {"profile-decoding-invalid", NULL, "logits: scores", "scores: scores", "role `logits`", NULL},
};
TEST_MUTATIONS(profiles, "current.yaml")

static const struct mutation image_program[] = {
    {"preprocess-output-mismatch", NULL, "name: pixels", "name: picture", "invoking `reader`",
     NULL},
    {"preprocess-output-mismatch", NULL, "dtype: float32", "dtype: fp32", "contract says float32",
     NULL},
    {"preprocess-output-mismatch", NULL, "[1, 3, 8, 8]", "[1, 3, 8, 9]", "float32[1, 3, 8, 9]",
     NULL},
    {"preprocess-output-mismatch", NULL, "content: pixels", "optional: true\n      content: pixels",
     "`optional`", NULL},
    {"preprocess-adapter-invalid", NULL,
     "'true': {kind: invoke, component: reader, inputs: {encoded: photo}, outputs: {image: "
     "pixels}}",
     "'true': {kind: sequence, steps: [{kind: invoke, component: reader, inputs: {encoded: photo}, "
     "outputs: {image: pixels}}, {kind: invoke, component: reader, inputs: {encoded: photo}, "
     "outputs: {image: again}}]}",
     "2 times", NULL},
    {"preprocess-unpaired", NULL, "  image:\n",
     "  audio: {outputs: [{source: a, name: a, content: waveform, dtype: float32}]}\n  image:\n",
     "audio-preprocess", NULL},
    {"preprocess-undefined-name", NULL, "inputs: [decoded]", "inputs: [decode]",
     "did you mean `decoded`?", NULL},
    {"preprocess-undefined-name", NULL, "source: centred", "source: centered",
     "did you mean `centred`?", NULL},
    {"preprocess-parameter-invalid", NULL, "    - {op: rescale",
     "    - {op: resize, mode: pixel_area, min_pixels: 64, max_pixels: 64, size_multiple: 8}\n"
     "    - {op: patchify, patch_size: 3}\n    - {op: rescale",
     "multiples of 8", "patch_size"},
    {"preprocess-parameter-invalid", NULL, "scale: 0.004, ", "", "lacks `scale`", NULL},
    {"preprocess-parameter-invalid", NULL, "[0.2, 0.2, 0.2]", "[0.2, 0.2]", "3 channels", NULL},
    {"preprocess-parameter-invalid", NULL, "[0.2, 0.2, 0.2]", "[0.2, 0, 0.2]", "by zero", NULL},
};
TEST_MUTATIONS(image_program, "ranked.yaml")

TEST(a_value_that_the_program_does_not_give)
{
    const char *pack = pack_of_sample("ranked.yaml");
    test_replace(pack, METADATA, "      reader:", "          outputs:\n",
                 "          outputs:\n            grid: {dtype: int64, rank: 1, shape: [3]}\n");
    test_replace(pack, METADATA, NULL, "{image: pixels}", "{image: pixels, grid: cells}");
    expect_only(test_validate(pack, &metadata_only), "preprocess-output-mismatch", 0, "`cells`");
}

static const struct mutation audio_program[] = {
    {"preprocess-output-mismatch", NULL, "audio_features", "waveform", "`audio_features`", NULL},
    {"preprocess-output-mismatch", NULL, "name: sample", "name: audio", "role `media`", NULL},
    {"preprocess-output-mismatch", NULL, "[1, 4, Any]", "[1, 5, Any]", "`sample`", NULL},
};
TEST_MUTATIONS(audio_program, "current.yaml")

static const struct mutation speculation[] = {
    {"speculative-invalid", NULL, "onnx-genai.speculative", "speculative",
     "must be `onnx-genai.speculative`", NULL},
    {"speculative-invalid", NULL, "binding: accepted", "binding: ''", "blank", NULL},
    {"speculative-cannot-roll-back", NULL, "positions: 4", "positions: 3", "can undo 3", NULL},
    {"speculative-cannot-roll-back", NULL, "max_depth: 8", "max_depth: 2", "effect `log`", NULL},
    {"speculative-cannot-roll-back", NULL, "rewindable, max_depth: 8", "none", "`scribe`", NULL},
    {"speculative-port-invalid", NULL, "logits_output: guess", "logits_output: gues",
     "did you mean `guess`?", NULL},
    {"speculative-port-invalid", NULL, "input: before", "input: after", "no input `after`", NULL},
    {"speculative-port-invalid", NULL, "judge, output: hidden", "draft, output: after",
     "the target `judge`", NULL},
    {"speculative-port-invalid", NULL, "output: verdict", "output: guess", "no output `guess`",
     NULL},
    {"speculative-chain-invalid", NULL, "[memory]", "[]", "`rollback_state`", "state: memory"},
    {"speculative-chain-invalid", NULL, "input: before", "input: embeds", "alias", NULL},
    {"speculative-chain-invalid", NULL, "context: embeds", "context: before", "`embeds`", NULL},
    {"speculative-chain-invalid", NULL, "table: embedding", "table: ''", "`table`", NULL},
    {"speculative-unknown-name", NULL, "[recall]", "[recal]", "did you mean `recall`?", NULL},
    {"speculative-unknown-name", NULL, "embeds}", "embeds, mask: masc}",
     "`draft` declares no port `masc`", NULL},
    {"ssa-unknown-component", NULL, "proposer: draft", "proposer: drat", "`draft`", NULL},
    {"ssa-unknown-cell", NULL, "[memory]", "[memry]", "`memory`", NULL},
};
TEST_MUTATIONS(speculation, "speculative.yaml")

static const struct mutation named_files[] = {
    {"file-missing", NULL, "table.bin", "absent.bin", "speculative.vocabulary", NULL},
    {"speculative-unknown-name", NULL, "shared_weights: []", "shared_weights: [absent]",
     "an initializer", NULL},
    {"speculative-invalid", NULL, "{kind: mapped, artifact: table.bin}",
     "{kind: subset, proposer_vocab_size: 513}", "513", NULL},
};

TEST_EACH(speculation_against_the_files, PACK_COUNT_OF(named_files))
{
    const char *pack = test_ranked_example();
    test_write(pack, "table.bin", "12345678");
    test_replace(
        pack, METADATA, NULL, "pipeline:",
        "speculative:\n  proposer: advance\n  target: advance\n  max_proposal_width: 1\n"
        "  vocabulary: {kind: mapped, artifact: table.bin}\n  shared_weights: []\npipeline:");
    expect_mutation(pack, METADATA, &named_files[_i], NULL);
}
