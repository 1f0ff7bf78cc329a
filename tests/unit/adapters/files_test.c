/* One defect at a time in the files of the example pack's adapters. */
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"
#define CONFIG "adapters/pirate/adapter_config.json"
#define JSON "adapters/pirate/adapter.json"
#define STORED "adapters/pirate/adapter_model.safetensors"

static const struct pack_validate_options deep = {.deep = true};

static const struct {
    const char *file, *old, *replacement, *rule, *text;
} edits[] = {
    {CONFIG, "\"r\": 8", "\"r\": 4", "lora-rank-mismatch", "`r` in `" CONFIG "` is 4"},
    {CONFIG, "\"r\": 8", "\"r\": 8, \"rank_pattern\": {\"v_proj\": 2}", "lora-rank-mismatch",
     "`rank_pattern`"},
    {CONFIG, "\"lora_alpha\": 16.0,", "", "lora-alpha-mismatch", "8 by default"},
    {CONFIG, "\"r\": 8", "\"r\": 8, \"use_rslora\": true", "lora-peft-feature", "`use_rslora`"},
    {CONFIG, "\"LORA\"", "\"IA3\"", "lora-peft-feature", "`peft_type`"},
    {CONFIG, "\"q_proj\",", "", "lora-module-untargeted", "q_proj"},
    {CONFIG, "\"r\": 8", "\"r\": 8, \"fan_in_fan_out\": true", "lora-fan-in-fan-out", "q_proj"},
    {CONFIG, "}", "", "lora-config-invalid", NULL},
    {STORED, "down_proj.lora_B", "down_proj.lora_C", "lora-factor-missing", "no factor B"},
    {STORED, "down_proj.lora_B", "dawn_proj.lora_B", "lora-factor-missing", "no factor B"},
    {STORED, "[8,96]", "[96,8]", "lora-factor-shape", "float32[96, 8]"},
    {STORED, "F32", "I32", "lora-factor-not-float", "I32"},
    {JSON, "\"a\": [", "\"a\": [0, ", "lora-factor-shape", "has 385 numbers"},
    {JSON, "\"a\": [", "\"c\": [", "lora-factor-missing", "no factor A"},
    {JSON, "\"a\": [", "\"a\": [[0], ", "weights-malformed", "flat list"},
    {JSON, "\"a\": [-0.132,", "\"a\": [1e39,", "weights-not-finite", "q_proj"},
    {JSON, "\"targets\"", "\"factors\"", "weights-malformed", "`targets`"},
};

TEST_EACH(one_edit, PACK_COUNT_OF(edits))
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_replace(directory, edits[_i].file, NULL, edits[_i].old, edits[_i].replacement);
    expect_only(test_validate(directory, NULL), edits[_i].rule, 0, edits[_i].text);
}

TEST(a_cut_encoding_is_an_error_though_another_is_whole)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_resize(directory, STORED, 5000);
    expect_only(test_validate(directory, NULL), "weights-cut",
                test_line_of(directory, METADATA, NULL, STORED), "5000 bytes");
}

TEST(encodings_are_compared_under_deep)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    expect_clean(test_validate(directory, &deep));
    test_shell(directory, "cp adapters/brief/adapter_model.safetensors " STORED);
    expect_clean(test_validate(directory, NULL));
    expect_only(test_validate(directory, &deep), "lora-encodings-differ", 0, "q_proj");
}

TEST(a_scale_that_is_said_to_be_baked_must_be)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_replace(directory, METADATA, JSON, "alpha_over_rank", "baked");
    expect_only(test_validate(directory, &deep), "lora-encodings-differ", 0, NULL);
}

TEST(a_large_json_adapter_is_read_under_deep)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_replace(directory, JSON, NULL, "\"a\": [",
                 pack_format(test_arena, "\"a\": [0,%*s", 5 << 20, ""));
    const struct pack_sink *sink = test_validate(directory, NULL);
    expect_clean(sink);
    bool listed = false;
    PACK_EACH (entry, sink->unchecked)
        listed |= pack_streq(entry->what, JSON);
    ck_assert(listed);
    expect_only(test_validate(directory, &deep), "lora-factor-shape", 0, "385 numbers");
    test_shell(directory, "truncate -s -100 " JSON);
    expect_only(test_validate(directory, NULL), "weights-malformed", 0, "cut short");
}

TEST(an_ort_encoding_is_held_against_the_graph)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_shell(
        directory,
        "sed -i 's/layer_index: ./graph_inputs: {a: input_ids, b: attention_mask}/' " METADATA);
    test_replace(directory, METADATA, JSON, "alpha_over_rank", "baked");
    test_replace(directory, METADATA, JSON, "onnx-genai.adapters.json@1",
                 "onnxruntime.lora-adapter@1");
    test_replace(directory, METADATA, NULL, "format: json", "format: ort_genai");
    expect_only(test_validate(directory, NULL), "weights-malformed", 0, "TORT");
    test_write_bytes(directory, JSON,
                     test_read("tests/fuzz/seeds/ort_adapter", "small.onnx_adapter"));
    expect_finding(test_validate(directory, NULL), "lora-parameter-mismatch", 0,
                   "`q.a` is no input");
}

TEST(a_graph_that_has_lost_a_weight_is_at_fault_alone)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_replace(directory, "model.onnx", NULL, "0.self_attn.q_proj.weight",
                 "0.self_attn.q_proj.wieght");
    expect_only(test_validate(directory, NULL), "graph-undefined-value", 0, "did you mean");
}
