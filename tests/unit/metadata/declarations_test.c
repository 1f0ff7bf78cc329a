/* Inputs, outputs, end ids, components and capabilities. */
#include "samples.h"

static const struct mutation inputs[] = {
    {"input-request-without-role", NULL, "{kind: runtime, version: '1.0', role: max_output_tokens}",
     "{kind: opaque}", "`budget`", NULL},
    {"input-optional-without-default", NULL, "default: 0.0", "required: false", "`blank`", NULL},
    {"input-literal-without-default", NULL, "default: 0.0", "required: true", "`blank`",
     "  blank:"},
    {"input-presence-misused", NULL, "required: false", "required: true", "always present",
     "present_as:"},
    {"input-presence-misused", NULL, "present_as: has_photo",
     "present_as: has_photo\n        default: 0", "has a `default`", NULL},
    {"input-presence-misused", NULL, "source: {kind: request}", "source: {kind: literal}",
     "`application`", "present_as:"},
    {"input-presence-misused", NULL, "role: media", "role: prompt_tokens", "`session_id`",
     "present_as:"},
    {"input-unguarded-read", NULL, "{seen: seen}", "{seen: seen, photo: photo}", "`has_photo`",
     NULL},
    {"input-unguarded-read", NULL, "predicate: has_photo", "predicate: begin", "`photo`",
     "encoded: photo"},
    {"input-default-type", NULL, "-128", "128", "int8", NULL},
    {"input-default-type", NULL, "-128", "0.5", "int8", NULL},
    {"input-default-type", NULL, "default: 0.0", "default: zero", "float32", NULL},
    {"input-default-type", NULL, "default: 0.0", "default: 1e39", "infinity", NULL},
    {"input-default-count", NULL, ", -128", "", "has 2 elements", NULL},
    {"input-role-version", NULL, "'1.0'", "'2.0'", "`2.0`", NULL},
    {"input-role-dtype", NULL, "{dtype: float32, rank: 0}", "{dtype: int64, rank: 0}",
     "a float type", NULL},
    {"input-role-repeated", NULL, "role: eos_token_ids", "role: max_output_tokens",
     "`budget` and `ends`", NULL},
};
TEST_MUTATIONS(inputs, "ranked.yaml")

static const struct mutation outputs[] = {
    {"output-value-range", NULL, "role: tokens", "role: image", "no `value_range`", NULL},
    {"output-value-range", NULL, "role: image", "role: video", "`video`", "value_range:"},
    {"output-media-invalid", NULL, "role: audio", "role: tensor", "`tensor`", "media: {"},
    {"output-media-invalid", NULL, ", channels: 1", "", "`channels`", NULL},
    {"output-media-invalid", NULL, "8000", "0", "`sample_rate_hz`", NULL},
    {"output-wav-dtype", "role: audio", "pre_adapter", "post_adapter", "uint8", "rank: 3"},
};
TEST_MUTATIONS(outputs, "ranked.yaml")

static const struct mutation end_ids[] = {
    {"eos-id-repeated", NULL, "[2, 7]", "[2, 2]", "twice", NULL},
    {"eos-ids-missing", NULL, "[2, 7]", "[]", NULL, "termination:"},
    {"eos-second-authority", NULL, "role: eos_token_ids}",
     "role: eos_token_ids}\n        default: 2", "`ends`", "default: 2"},
    {"eos-no-predicate", NULL, "termination-predicate", "termination-predicat", "did you mean",
     NULL},
};
TEST_MUTATIONS(end_ids, "ranked.yaml")

static const struct mutation components[] = {
    {"component-blank-field", NULL, "voice.onnx", "''", "`artifact`", NULL},
    {"component-blank-field", NULL, "id: onnx-genai.token-sampler", "id: ''", "`id`", NULL},
    {"component-abi-not-pinned", NULL, "telemetry: '1'", "telemetry: '2'", "pins `2`",
     "abi: onnx-genai.telemetry"},
    {"component-abi-not-pinned", NULL, "abi: onnx-genai.image-preprocess",
     "abi: onnx-genai.image-preproces", "did you mean", NULL},
    {"component-contract-differs", "id: onnx-genai.telemetry", "'1'", "'2'", "`clock`", NULL},
    {"component-binding-unknown-port", NULL, "timestamp: now", "timestamp: know",
     "did you mean `now`?", NULL},
    {"component-action-invalid", NULL, "action: start", "action: stop", "`elapsed`", NULL},
    {"component-role-type", NULL, "now: {dtype: int64", "now: {dtype: float32", "int64 of rank 0",
     NULL},
    {"component-role-unbound", NULL, "{timestamp: now}", "{}", "`timestamp`", NULL},
    {"component-role-unbound", NULL, "logits: seen, ", "", "`logits`", NULL},
    {"component-contract-doubtful", NULL, "token-sampler", "token-samplr",
     "`onnx-genai.token-sampler`", NULL},
    {"component-contract-doubtful", NULL, "logits: seen", "logit: seen", "did you mean `logits`?",
     NULL},
    {"component-not-overridable", NULL, "  voice:\n",
     "  voice:\n        application_overridable: true\n", "no `contract`",
     "application_overridable"},
    {"component-name-invalid", NULL, "  voice:\n",
     "  spare.part: {implementation: {kind: binding}}\n      voice:\n", "`.`", NULL},
};
TEST_MUTATIONS(components, "ranked.yaml")

static const struct mutation capabilities[] = {
    {"capability-missing", NULL, "      - nested_control_flow\n", "", "`nested_control_flow`",
     "kind: branch"},
    {"capability-missing", NULL, "input_presence", "input_presense",
     "did you mean `input_presence`", "present_as"},
    {"capability-missing", NULL, "      - linear_effects\n", "", "inside a loop or branch",
     "'false': {"},
    {"capability-unknown", NULL, "- typed_emit", "- warp_drive\n      - typed_emit", "`warp_drive`",
     NULL},
    {"capability-unneeded", NULL, "- typed_emit", "- advisory_state\n      - typed_emit",
     "`advisory_state`", NULL},
};
TEST_MUTATIONS(capabilities, "ranked.yaml")

static const struct mutation later_declarations[] = {
    {"output-family-invalid", NULL, "revisions, version: '1'", "revisions, version: '2'", "`2`",
     NULL},
    {"output-family-invalid", NULL, "commit_only", "provisional_revisions", "`scores`",
     "kind: materialized"},
    {"eos-turn-id-unlisted", NULL, "eot_token_id: 7", "eot_token_id: 8", "8", NULL},
    {"eos-second-authority", NULL, "  hints:", "  package.eos_ids:", "retired", NULL},
    {"component-token-context", NULL, "token-context, version: '1'", "token-context, version: '2'",
     "version `1`", NULL},
    {"component-token-context", NULL, "ids: token_ids, ", "", "exactly one", "token-context"},
    {"component-token-context", NULL, "ids: prompt", "ids: hints", "`hints`", NULL},
    {"component-token-context", NULL, "ids: {dtype: int64, shape: [1, words]",
     "ids: {dtype: int64, shape: [1, other]", "last axis", NULL},
};
TEST_MUTATIONS(later_declarations, "current.yaml")

TEST(an_unknown_builtin_is_doubtful)
{
    const char *pack = pack_of_sample("ranked.yaml");
    test_replace(pack, METADATA, NULL, "adapter_abis:", "adapter_abis:\n        acme.hum: '1'");
    uint32_t line = test_replace(
        pack, METADATA, NULL, "      voice:",
        "      hum: {implementation: {kind: adapter, abi: acme.hum, version: '1'}}\n      voice:");
    expect_only(test_validate(pack, &metadata_only), "component-unknown-builtin", line, "acme.hum");
}

TEST(an_absent_capability_list_is_one_finding)
{
    const char *pack = pack_of_sample("ranked.yaml");
    test_shell(pack, "sed -i '/capabilities:/,/telemetry_adapter/d' " METADATA);
    expect_only(test_validate(pack, &metadata_only), "capability-missing", 0, "`input_presence`");
}

TEST(a_bare_decoder_has_few_capabilities)
{
    expect_clean(validate_text("required_capabilities: [kv_cache]"));
    expect_only(validate_text("required_capabilities: [typed_emit]"), "capability-needs-workflow",
                1, "typed_emit");
}
