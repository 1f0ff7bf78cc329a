/* Folders without a manifest: Optimum's, diffusers' and Piper's. */
#include "format/onnx/build.h"
#include "sketch.h"

#define CONFIG "config.json"
#define GENERATION "generation_config.json"
#define INDEX "model_index.json"
#define IDS "input_ids:int64[b,s] "
#define STATES "encoder_hidden_states:float32[b,e,16] "
#define CACHE(name)                                                                                \
    name ".0.decoder.key:float32[b,2,p,8] " name ".0.decoder.value:float32[b,2,p,8] "
#define OUTPUTS "-> logits:float32[b,s,32] " CACHE("present")

static const struct sketch speech_export = {{
    {CONFIG, "{'model_type': 'whisper', 'is_encoder_decoder': true, 'vocab_size': 32,\n"
             "'d_model': 16,\n'decoder_attention_heads': 2,\n'max_source_positions': 1500}"},
    {GENERATION, "{'decoder_start_token_id': 3,\n'lang_to_id': {'<|en|>': 4}}"},
    {"preprocessor_config.json", "{'feature_extractor_type': 'WhisperFeatureExtractor'}"},
    {"encoder_model.onnx",
     "input_features:float32[b,80,3000] -> last_hidden_state:float32[b,e,16]"},
    {"decoder_model_merged.onnx", IDS STATES CACHE("past_key_values") OUTPUTS},
}};

static const struct sketch split_export = {{
    {CONFIG, "{'model_type': 't5', 'is_encoder_decoder': true, 'decoder_start_token_id': 0}"},
    {"encoder_model.onnx", IDS "-> last_hidden_state:float32[b,e,16]"},
    {"decoder_model.onnx", IDS STATES OUTPUTS},
    {"decoder_with_past_model.onnx", IDS STATES CACHE("past_key_values") OUTPUTS},
}};

static const struct sketch pipeline = {{
    {INDEX, "{'_class_name': 'DDPMPipeline', 'safety_checker': [null, null],\n"
            "'unet': ['diffusers', 'UNet2DModel'],\n'scheduler': ['diffusers', 'DDPMScheduler']}"},
    {"unet/model.onnx",
     "sample:float32[b,4,h,w] timestep:float32[b] -> out_sample:float32[b,4,h,w]"},
    {"unet/config.json", "{'in_channels': 4}"},
    {"scheduler/scheduler_config.json", "{'_class_name': 'DDPMScheduler'}"},
}};

static const struct sketch voice = {{
    {"amy.onnx.json", "{'audio': {'sample_rate': 22050}, 'espeak': {'voice': 'en'},\n"
                      "'num_symbols': 4,\n'num_speakers': 1,\n'phoneme_id_map': {'a': [3]}}"},
    {"amy.onnx",
     "input:int64[b,s] input_lengths:int64[b] scales:float32[3] -> output:float32[b,t]"},
}};

#define MISMATCH "export-config-mismatch"
#define NO_GRAPH "export-graph-missing"
#define NO_KEY "export-key-missing"

static const struct defect export_defects[] = {
    {"layout-config-unreadable", &speech_export, NULL, "1500}", "15", "end of the file",
     .severity = FAILS},
    {"export-byte-order-mark", &speech_export, NULL, "{", "\xEF\xBB\xBF{", CONFIG,
     .severity = USUAL},
    {MISMATCH, &speech_export, NULL, "heads': 2", "heads': 4", "float32[b, 2, p, 8]", "heads",
     .severity = USUAL},
    {MISMATCH, &speech_export, NULL, "16", "32", "over the number of heads is 16", "d_model",
     .severity = USUAL},
    {MISMATCH, &speech_export, NULL, "1500", "750", "`input_features`", "max_source",
     .severity = USUAL},
    {MISMATCH, &speech_export, NULL, "32", "64", "`vocab_size` is 64", .severity = WARNS},
    {"export-token-out-of-range", &speech_export, GENERATION, "3", "32", "from 0 to 31",
     .severity = USUAL},
    {"export-token-out-of-range", &speech_export, GENERATION, "4", "50259", "`lang_to_id`",
     .severity = USUAL},
    {NO_KEY, &speech_export, GENERATION, "decoder_start", "bos", "`decoder_start_token_id`",
     .severity = USUAL},
    {"file-missing", &speech_export, "preprocessor_config.json", NULL, NULL, "`encoder_model.onnx`",
     .severity = USUAL},
    {NO_GRAPH, &speech_export, "encoder_model.onnx", NULL, NULL, "`encoder_model.onnx`",
     .severity = USUAL},
    {NO_GRAPH, &speech_export, "decoder_model_merged.onnx", NULL, NULL, "only the encoder",
     .severity = USUAL},
    {NO_GRAPH, &split_export, "decoder_model.onnx", NULL, NULL, "for the first token",
     .severity = USUAL},
    {NO_GRAPH, &split_export, "decoder_with_past_model.onnx", NULL, NULL, "use_cache",
     .severity = WARNS},
    {NO_KEY, &split_export, NULL, "decoder_start", "pad", "to start the decoder",
     .severity = USUAL},
    {NO_KEY, &pipeline, NULL, "_class_name", "name", "`_class_name`", .severity = USUAL},
    {NO_KEY, &pipeline, NULL, "'unet'", "'_unet'", "no `unet`", .severity = USUAL},
    {"file-missing", &pipeline, NULL, "'safety_checker': [null, null]",
     "'text_encoder': ['a', 'B']", "text_encoder/", .severity = USUAL},
    {NO_GRAPH, &pipeline, NULL, "[null, null]", "['a', 'B']", "`safety_checker`",
     .severity = WARNS},
    {"file-missing", &pipeline, "unet/config.json", NULL, NULL, "the config of `unet`", "'unet'",
     .severity = USUAL},
    {"file-missing", &pipeline, "scheduler/scheduler_config.json", NULL, NULL, "`scheduler`",
     .severity = USUAL},
    {MISMATCH, &pipeline, "unet/config.json", "4", "9", "`in_channels` is 9", .severity = USUAL},
    {"file-missing", &voice, NULL, NULL, NULL, "`amy.onnx.json`", .severity = USUAL},
    {NO_KEY, &voice, NULL, "sample_rate", "rate", "`audio.sample_rate`", .severity = USUAL},
    {MISMATCH, &voice, NULL, "speakers': 1", "speakers': 2", "no input `sid`", "num_speakers",
     .severity = USUAL},
};

TEST_DEFECTS(export_defects)

/* An encoder whose table has four rows. */
static const char *encoder_export(void)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[batch_size, length]");
    pack_onnx_output(graph, "last_hidden_state", "float32[batch_size, length, 2]");
    pack_onnx_initializer(graph, "table", "float32[4, 2]", (float[8]){1}, 8 * sizeof(float));
    pack_onnx_node(graph, "copy", "Identity", "input_ids", "ids");
    pack_onnx_node(graph, "embed", "Gather", "table,ids", "last_hidden_state");
    const char *pack = test_directory();
    test_write_bytes(pack, "onnx/model.onnx", pack_onnx_finish(graph));
    test_write(pack, CONFIG, "{\"model_type\": \"bert\"}");
    test_write(pack, "tokenizer_config.json", "{\"tokenizer_class\": \"BertTokenizer\"}");
    return pack;
}

TEST(an_export_needs_a_vocabulary_that_fits_its_table)
{
    const char *pack = encoder_export();
    expect_only(test_validate(pack, NULL), "file-missing", 0, "`tokenizer.json`");
    test_write(pack, "vocab.txt", "a\nb\nc\nd\n");
    expect_clean(test_validate(pack, NULL));
    test_write(pack, "vocab.txt", "a\nb\nc\nd\ne\n");
    expect_only(test_validate(pack, NULL), "tokenizer-beyond-embedding", 0, "table `table`");
    test_write(pack, "vocab.json", "{\"a\": 3}");
    expect_clean(test_validate(pack, NULL));
    test_replace(pack, "tokenizer_config.json", NULL, "Bert", "GPT2");
    expect_only(test_validate(pack, NULL), "file-missing", 0, "`merges.txt`");
    test_shell(pack, "rm tokenizer_config.json");
    test_write(pack, "tokenizer.json", "{\"model\": {\"vocab\": {\"a\": 0}}}");
    expect_only(test_validate(pack, NULL), "file-missing", 0, "no `tokenizer_config.json`");
}
