/* The config against its graphs: ports, geometry, links and pipelines. */
#include "runtime/target.h"
#include "sketch.h"

static const struct defect port_defects[] = {
    {"genai-port-missing", &text_pack, .old = "'input_ids': 'input_ids'", "'input_ids': 'input_id'",
     "did you mean `input_ids`", "'input_id'"},
    {"genai-port-missing", &text_pack, .file = "model.onnx", .old = "input_ids", "tokens",
     "nothing feeds its input `tokens`"},
    {"genai-port-missing", &text_pack, .file = "model.onnx", .old = "input_ids:int64[b,s]",
     "inputs_embeds:float32[b,s,16]", "it takes `inputs_embeds`"},
    {"genai-port-missing", &text_pack, .old = "'attention_mask': 'attention_mask'",
     "'attention_mask': 'mask'", "did you mean `attention_mask`"},
    {"genai-port-missing", &text_pack, .file = "model.onnx", .old = "logits", "scores",
     "no output `logits`", "'logits'"},
    {"genai-port-missing", &text_pack, .old = "past_key_values.%d.key", "past.%d.k", "past.%d.k",
     "'past_key_names'"},
    {"genai-port-missing", &text_pack, .old = "present.%d.value", "presents.%d.value",
     "did you mean `present.%d.value`"},
    {"genai-port-missing", &text_pack, .file = "model.onnx",
     .old = " present.1.value:float32[b,2,t,8]", "", "no output `present.1.value`"},
    {"genai-port-missing", &text_pack, .file = "model.onnx", .old = "past_key_values.1.key",
     "past_key_value.1.key", "did you mean `past_key_value.1.key`"},
    {"genai-port-missing", &hybrid_pack, .file = "model.onnx",
     .old = "past_key_values.0.conv_state:float32[b,16,3] ", "", "past_key_values.%d.conv_state"},
    {"genai-port-missing", &vision_pack, .file = "vision.onnx", .old = "features", "output",
     "no output `features`"},
    {"genai-port-missing", &whisper_pack, .file = "encoder.onnx", .old = "cross_0", "cross_1",
     "for `cross_0`"},
    {"genai-port-unused", &text_pack, .file = "model.onnx", .old = "position_ids:int64[b,s] ", "",
     "does without it", "'position_ids'"},
    {"genai-port-unused", &vision_pack, .old = "'filename': 'vision.onnx',",
     "'filename': 'vision.onnx', 'inputs': {'image_sizes': 'sizes'},", "`sizes`",
     .severity = WARNS},
    {"genai-unfed-input", &text_pack, .file = "model.onnx", .old = "->",
     "use_cache_branch:bool[1] ->", "merged Optimum", "'filename'"},
    {"genai-unfed-input", &text_pack, .file = "model.onnx", .old = "->",
     "past_sequence_length:int32[1,1] ->", "no `current_sequence_length`"},
    {"genai-unfed-input", &text_pack, .file = "model.onnx", .old = "->", "unread:int64[1] ->",
     "which no node reads", .severity = WARNS},
    {"genai-unfed-input", &vision_pack, .file = "vision.onnx", .old = "->", "crops:int64[n] ->",
     "`crops`", .severity = WARNS},
    {NULL, &text_pack, .file = "model.onnx", .old = "->",
     "num_logits_to_keep:int64[1] current_sequence_length:int32[1] past_sequence_length:int32[1,1] "
     "->"},
    {"genai-port-type", &text_pack, .file = "model.onnx", .old = "input_ids:int64",
     "input_ids:float32", "int32 or int64"},
    {"genai-port-type", &text_pack, .file = "model.onnx", .old = "position_ids:int64",
     "position_ids:int32", "the type of `attention_mask`"},
    {"genai-port-type", &text_pack, .file = "model.onnx", .old = "logits:float32[b,s,32]",
     "logits:float32[b,32]", "[batch, sequence, vocabulary]"},
    {"genai-port-type", &vision_pack, .file = "model.onnx", .old = "[3,b,s]", "[b,s,3]",
     "[3, batch, sequence]"},
    {NULL, &text_pack, .file = "model.onnx", .old = "input_ids:int64", "input_ids:int32"},
};
TEST_DEFECTS(port_defects)

static const struct defect geometry_defects[] = {
    {"genai-layer-count", &text_pack, .old = "'num_hidden_layers': 2", "'num_hidden_layers': 3",
     "caches for 2 layers", "'num_hidden_layers'", .target = "genai=0.12"},
    {"genai-layer-count", &text_pack, .old = "'num_hidden_layers': 2", "'num_hidden_layers': 3",
     "0.12.2", .severity = WARNS},
    {"genai-layer-count", &combined_pack, .old = "'num_hidden_layers': 2", "'num_hidden_layers': 1",
     NULL, .target = "genai=0.15"},
    {"genai-layer-count", &convolution_pack, .old = "'num_hidden_layers': 2",
     "'num_hidden_layers': 3", "`layer_types` lists 2"},
    {"genai-layer-count", &convolution_pack, .old = "'conv', 'full_attention'",
     "'full_attention', 'conv'", "layer 1 is `conv`"},
    {"genai-layer-count", &hybrid_pack, .old = "qwen3_5_text", "llama", "0.12.2",
     .target = "genai=0.11"},
    {NULL, &hybrid_pack, .old = "'num_hidden_layers': 2", "'num_hidden_layers': 1"},
    {"genai-cache-shape", &text_pack, .old = "'head_size': 8", "'head_size': 4", "which has 8",
     "'head_size'", .target = "genai=0.13"},
    {"genai-cache-shape", &text_pack, .old = "'head_size': 8", "'head_size': 4", "from 0.14",
     .severity = WARNS},
    {"genai-cache-shape", &convolution_pack, .old = "'num_key_value_heads': 2",
     "'num_key_value_heads': 4", "which has 2"},
    {"genai-cache-shape", &combined_pack, .old = "'num_key_value_heads': 2",
     "'num_key_value_heads': 4", "which has 2"},
    {"genai-cache-shape", &convolution_pack, .old = "'conv_cache_size': 3", "'conv_cache_size': 4",
     "conv_state", .severity = WARNS},
    {"genai-state-type", &text_pack, .file = "model.onnx", .old = "present.1.key:float32",
     "present.1.key:float16", "comes back as `past_key_values.1.key`"},
    {"genai-state-type", &text_pack, .file = "model.onnx", .old = "present.0.key:float32[b,2,t,8]",
     "present.0.key:float32[b,2,t,4]", "comes back as"},
    {"genai-state-type", &hybrid_pack, .file = "model.onnx", .old = "[b,2,8,8]", "[b,2,n,8]",
     "must be fixed"},
    {"genai-length-above-capacity", &hybrid_pack, .file = "model.onnx",
     .old = "past_key_values.1.key:float32[b,2,p,8] past_key_values.1.value:float32[b,2,p,8] ",
     "past_key_values.1.key:float32[b,2,16,8] past_key_values.1.value:float32[b,2,16,8] ",
     "cache is 16"},
    {"genai-invalid-value", &text_pack, .old = "'filename'",
     "'sliding_window': {'window_size': 8, 'slide_inputs': false}, 'filename'", "cache of uint8"},
    {"genai-invalid-value", &text_pack, .old = "'filename'",
     "'sliding_window': {'window_size': 8, 'slide_key_value_cache': false}, 'filename'",
     "`slide_inputs` is true by default"},
    {"genai-vocab-size", &text_pack, .old = "'vocab_size': 32", "'vocab_size': 30", "is 32 wide",
     "'vocab_size'"},
    {"genai-vocab-size", &pipeline_pack, .file = "last.onnx", .old = "[b,s,32]", "[b,s,40]",
     "last.onnx"},
    {"genai-hidden-size", &vision_pack, .old = "'hidden_size': 16", "'hidden_size': 24",
     "is 16 wide"},
    {NULL, &text_pack, .old = "'hidden_size': 16", "'hidden_size': 24"},
    {"genai-link-mismatch", &vision_pack, .file = "vision.onnx", .old = "float16", "float32",
     "takes `image_features` as float16", "'features'"},
    {"genai-link-mismatch", &vision_pack, .file = "embedding.onnx", .old = "[b,s,16]", "[b,s,24]",
     "float32[b, s, 24]"},
    {"genai-link-mismatch", &whisper_pack, .file = "encoder.onnx", .old = "cross_0:float32",
     "cross_0:float16", "cross_0"},
};
TEST_DEFECTS(geometry_defects)

static const struct defect pipeline_defects[] = {
    {"genai-stage-input", &pipeline_pack, .old = "{'middle': 'hidden'}", "{}",
     "stage `last` reads `hidden`", "['hidden'"},
    {"genai-stage-input", &pipeline_pack, .old = "'embed.onnx',",
     "'embed.onnx', 'run_on_token_gen': false,", "the token pass"},
    {"genai-stage-logits", &pipeline_pack, .old = "'last.onnx',",
     "'last.onnx', 'run_on_prompt': false,", "the prompt pass"},
    {"genai-port-missing", &pipeline_pack, .old = "'outputs': ['embedded']",
     "'outputs': ['embeded']", "did you mean `embedded`"},
    {"genai-port-missing", &pipeline_pack, .old = "['embedded', 'past", "['embeded', 'past",
     "did you mean `embedded`"},
    {"genai-unfed-input", &pipeline_pack, .file = "first.onnx", .old = "->",
     "attention_mask:int64[b,t] ->", "only what it lists"},
    {"genai-link-mismatch", &pipeline_pack, .file = "last.onnx", .old = "hidden:float32",
     "hidden:float16", "gives `middle`"},
    {"genai-invalid-value", &pipeline_pack, .old = "'last.onnx',",
     "'last.onnx', 'reset_session_idx': 3,", "number 2"},
};
TEST_DEFECTS(pipeline_defects)

TEST(stages_of_a_sliding_cache_share_all_layers_or_none)
{
    const struct pack_validate_options options = {.metadata_only = true};
    struct defect sliding = {.old = "'pipeline'",
                             "'sliding_window': {'window_size': 8}, 'pipeline'"};
    struct mutation overlap = {"genai-stage-layers", .old = "[\"hidden\",",
                               "[\"hidden\", \"past_key_values.0.key\",", "`first` and `last`",
                               "\"last\""};
    expect_mutation(sketch_write(&pipeline_pack, &sliding), "genai_config.json", &overlap,
                    &options);
}

TEST(size_left_to_the_graph_fails_only_an_old_target)
{
    struct defect unstated = {.old = "'head_size': 8,", ""};
    const char *pack = sketch_write(&text_pack, &unstated);
    ck_assert_int_eq(
        expect_only(test_validate(pack, NULL), "genai-cache-shape", 0, "missing")->severity,
        PACK_WARNING);
    const struct pack_validate_options old = {
        .target = &(struct pack_target){.genai = PACK_RELEASE(0, 11, 0)}};
    ck_assert_int_eq(
        expect_only(test_validate(pack, &old), "genai-cache-shape", 0, "missing")->severity,
        PACK_ERROR);
}

TEST(sizes_may_vary_by_layer)
{
    struct sketch varied = text_pack;
    varied.files[1].text =
        "input_ids:int64[b,s] "
        "past_key_values.0.key:float32[b,2,p,8] past_key_values.0.value:float32[b,2,p,8] "
        "past_key_values.1.key:float32[b,1,p,16] past_key_values.1.value:float32[b,1,p,16] "
        "-> logits:float32[b,s,32] "
        "present.0.key:float32[b,2,t,8] present.0.value:float32[b,2,t,8] "
        "present.1.key:float32[b,1,t,16] present.1.value:float32[b,1,t,16]";
    expect_clean(test_validate(sketch_write(&varied, NULL), NULL));
}

TEST(only_a_provider_that_keeps_the_cache_excuses_a_graph_without_one)
{
    struct sketch stateless = text_pack;
    stateless.files[1].text = "input_ids:int64[b,s] -> logits:float32[b,s,32]";
    expect_only(test_validate(sketch_write(&stateless, NULL), NULL), "genai-port-missing", 0,
                "past_key_values.%d.key");
    struct defect stateful = {.old = "[]", "[{'OpenVINO': {'enable_causallm': 'True'}}]"};
    expect_clean(test_validate(sketch_write(&stateless, &stateful), NULL));
}
