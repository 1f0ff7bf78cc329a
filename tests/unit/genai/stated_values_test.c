/* Values that the runtime's parser refuses, and keys that it acts on once they are stated. */
#include "sketch.h"

#define DECODER "'decoder': {"
#define INPUTS "'inputs': {"

static const struct defect stated_values[] = {
    {"genai-search-out-of-range", &text_pack, .old = DECODER, "'mtp': {'head_size': 0}, " DECODER,
     "`model.mtp.head_size` is 0, and must be at least 1"},
    {"genai-search-out-of-range", &text_pack, .old = DECODER,
     "'dspark': {'sampling_temperature': 0}, " DECODER, "must be above 0"},
    {"genai-invalid-value", &text_pack, .old = DECODER,
     "'dflash2': {'sampled_proposal': 'any'}, " DECODER, "`lattice`"},
    {NULL, &text_pack, .old = DECODER,
     "'dflash2': {'sampled_proposal': 'none', 'block_size': 2}, " DECODER},
    {"genai-port-missing", &text_pack, .old = INPUTS, INPUTS "'hidden_states': 'state',",
     "no input `state`"},
    {"genai-port-missing", &text_pack, .old = "'outputs': {",
     "'outputs': {'hidden_states': 'state',", "no output `state`"},
    {"genai-port-template", &text_pack, .old = INPUTS, INPUTS "'past_conv_names': 'conv',",
     "`conv`", .severity = WARNS},
    {"genai-port-template", &text_pack, .old = INPUTS, INPUTS "'past_conv_names': 'conv%s',",
     "`conv%s`"},
    {"genai-port-template", &hybrid_pack, .old = DECODER,
     DECODER INPUTS "'past_conv_names': 'past_key_values.0.conv_state'},", "exactly one"},
    {"genai-port-missing", &vision_pack, .old = DECODER,
     DECODER INPUTS "'per_layer_inputs': 'extra'},", "no input `extra`"},
    {"genai-port-missing", &vision_pack, .old = DECODER, DECODER INPUTS "'input_ids': 'tokens'},",
     "`embedding.onnx` has no input `tokens`, which `decoder.inputs.input_ids` names"},
    {NULL, &vision_pack, .old = "'embedding.onnx'",
     "'embedding.onnx', " INPUTS "'input_ids': 'tokens'}"},
    {"genai-invalid-value", &vision_pack, .old = "'hidden_size': 16", "'hidden_size': -1",
     "negative"},
    {"genai-invalid-value", &vision_pack, .old = "'vision': {",
     "'vision': {'spatial_merge_size': 0,", "above 0"},
    {"genai-invalid-value", &whisper_pack, .old = "'num_attention_heads': 4",
     "'num_attention_heads': -1", "above 0"},
    {"genai-invalid-value", &whisper_pack, .old = "'hidden_size': 16", "'hidden_size': 0",
     "above 0"},
    {"genai-layer-count", &whisper_pack, .old = DECODER,
     DECODER "'layer_types': ['full_attention'],", "lists 1"},
    {"genai-layer-count", &vision_pack, .old = DECODER,
     DECODER "'layer_types': ['full_attention'],", "lists 1"},
    {"genai-layer-count", &vision_pack, .old = DECODER,
     DECODER "'layer_types': ['sliding_attention', 'full_attention'],",
     "layer 0 is `sliding_attention`"},
    {"genai-layer-count", &hybrid_pack, .old = DECODER,
     DECODER "'layer_types': ['full_attention', 'full_attention'],", "layer 0 is `full_attention`"},
    {NULL, &hybrid_pack, .old = DECODER,
     DECODER "'layer_types': ['linear_attention', 'full_attention'],"},
};

TEST_DEFECTS(stated_values)

TEST(the_default_name_of_a_grid_does_not_hide_renamed_image_sizes)
{
    struct sketch phi = vision_pack;
    phi.files[3].text =
        "pixel_values:float32[n,48] image_sizes:int64[n,2] -> features:float16[m,16]";
    struct defect renamed = {.old = "'qwen2_5_vl',",
                             "'phi3v', 'vision': {" INPUTS "'image_sizes': 'sizes'}},"};
    expect_finding(test_validate(sketch_write(&phi, &renamed), NULL), "genai-port-missing", 0,
                   "did you mean `image_sizes`");
}
