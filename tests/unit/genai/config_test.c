/* The config by itself: its dialect, keys, releases, sections, search and providers. */
#include "sketch.h"

static const struct defect dialect_defects[] = {
    {"genai-syntax", &text_pack, .old = "'max_length': 48", "'max_length': 48,", NULL,
     "'max_length'"},
    {"genai-syntax", &vision_pack, .file = "processor_config.json", .old = "}", "", NULL},
    {"genai-refused-json", &text_pack, .old = "{'model'", "\xef\xbb\xbf{'model'",
     "byte-order mark"},
    {"genai-refused-json", &text_pack, .old = "llama", "ll\\u0061ma", "ensure_ascii", "'type'"},
    {"genai-lax-json", &text_pack, .old = "model.onnx", "\\model.onnx", "backslash", "'filename'"},
    {"genai-lax-json", &text_pack, .old = "48}}", "48}} end", "closing brace"},
    {"genai-repeated-key", &text_pack, .old = "'head_size': 8", "'head_size': 4,\n'head_size': 8",
     "`head_size`", "'head_size': 8"},
    {"genai-repeated-key", &text_pack, .old = "'hidden_size': 16", "'inputs': {}", "`inputs`"},
    {NULL, &text_pack, .old = "'head_size': 8", "'head_size': 8.0"},
    {NULL, &text_pack, .old = "{'model'", "{'comment': 'mine', 'model'"},
};
TEST_DEFECTS(dialect_defects)

static const struct defect key_defects[] = {
    {"genai-unknown-key", &text_pack, .old = "'filename'", "'file_name'", "did you mean `filename`",
     "'file_name'"},
    {"genai-unknown-key", &text_pack, .old = "'decoder'", "'decodr'", "did you mean `decoder`"},
    {"genai-unknown-key", &text_pack, .old = "'past_key_names'", "'past_keys_names'",
     "model.decoder.inputs.past_keys_names"},
    {"genai-unknown-key", &text_pack, .old = "{'model'", "{'extra': {}, 'model'", "`extra`"},
    {"genai-wrong-type", &text_pack, .old = "'head_size': 8", "'head_size': '8'", "integer",
     "'head_size'"},
    {"genai-wrong-type", &text_pack, .old = "'vocab_size': 32", "'vocab_size': 32.5", "integer"},
    {"genai-wrong-type", &text_pack, .old = "'context_length': 64", "'context_length': 4294967296",
     "32 bits"},
    {"genai-wrong-type", &text_pack, .old = "'eos_token_id': 2", "'eos_token_id': null",
     "leave the key out"},
    {"genai-wrong-type", &text_pack, .old = "'model.onnx'", "['model.onnx']", "a string"},
    {"genai-wrong-type", &text_pack, .old = "'llama'", "7", "a string"},
    {"genai-wrong-type", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'cuda': {'enable_cuda_graph': 0}}]", "quotes"},
    {NULL, &text_pack, .old = "'provider_options': []",
     "'provider_options': [{}], 'any.option': '1', 'use_env_allocators': '1'"},
    {"genai-wrong-type", &text_pack, .old = "'provider_options': []", "'provider_options': 'cuda'",
     "must be a list", .severity = WARNS},
    {NULL, &text_pack, .old = "'max_length': 48", "'chunk_size': 1.5, 'audio_top_k': 4"},
    {NULL, &text_pack, .old = "'max_length': 48", "'novel': 1", .target = "genai=9.0"},
    {"genai-invalid-value", &text_pack, .old = "'provider_options': []",
     "'graph_optimization_level': 'ALL'", "ORT_ENABLE_ALL"},
    {"genai-invalid-value", &text_pack, .old = "'context_length': 64", "'context_length': 0",
     "above 0"},
    {"genai-invalid-value", &text_pack, .old = "'head_size': 8", "'head_size': -1", "negative"},
    {"genai-invalid-value", &text_pack, .old = "'head_size': 8",
     "'head_size': 8, 'state_groups': []", "empty"},
    {"genai-missing-key", &text_pack, .old = "{'model'",
     "{'runtime_profiles': [{'id': 'a'}], 'model'", "eligibility"},
    {"genai-missing-key", &convolution_pack, .old = "'layer_types': ['conv', 'full_attention'],",
     "", "layer_types"},
    {"genai-invalid-value", &convolution_pack, .old = "'conv',", "'convolution',", "neither"},
    {"genai-missing-key", &text_pack, .old = "'vocab_size': 32,", "", "model.vocab_size"},
    {"genai-missing-key", &text_pack, .old = "'type': 'llama',", "", "model.type"},
    {"genai-missing-key", &text_pack, .old = "'eos_token_id': 2,", "", "pad token",
     .severity = WARNS},
};
TEST_DEFECTS(key_defects)

static const struct defect release_defects[] = {
    {"genai-retired-key", &vision_pack, .old = "'image_features': 'features'",
     "'visual_features': 'features'", "use `image_features`", "visual_features"},
    {"genai-retired-key", &text_pack, .old = "'provider_options': []",
     "'config_entries': {'a': 'b'}", "in 0.11.0"},
    {"genai-retired-key", &text_pack, .old = "'provider_options': []", "'config_entries': {}",
     "the target is 0.12", .target = "genai=0.12", .severity = FAILS},
    {"genai-retired-key", &text_pack, .old = "'provider_options': []",
     "'config_entries': {}, 'a': 'b'", "no release reads", .severity = FAILS},
    {NULL, &text_pack, .old = "'provider_options': []", "'config_entries': {}",
     .target = "genai=0.9"},
    {"genai-retired-key", &text_pack, .old = "'provider_options': []",
     "'config_entries': {}, 'provider_options': [{'VitisAI': {}}]", "only earlier",
     .severity = WARNS},
    {"genai-key-too-new", &text_pack, .old = "llama", "qwen3_vl_text",
     "`model.type: qwen3_vl_text` needs ONNX Runtime GenAI 0.16.0", .target = "genai=0.15"},
    {NULL, &text_pack, .old = "llama", "qwen3_vl_text"},
    {NULL, &text_pack, .old = "llama", "novel", .target = "genai=9.0"},
    {"genai-vendor-key", &text_pack, .old = "'provider_options': []",
     "'custom_allocator': 'ryzen_mm'", "Ryzen AI"},
    {"genai-lowest-release", &vision_pack, .old = "'filename': 'vision.onnx',",
     "'filename': 'vision.onnx', 'spatial_merge_size': 2,",
     "0.12.0 or later, because of `model.vision.spatial_merge_size`"},
    {"genai-key-too-new", &vision_pack, .old = "'filename': 'vision.onnx',",
     "'filename': 'vision.onnx', 'spatial_merge_size': 2,", "needs ONNX Runtime GenAI 0.12.0",
     "spatial", .target = "genai=0.11.4"},
    {NULL, &vision_pack, .old = "'filename': 'vision.onnx',",
     "'filename': 'vision.onnx', 'spatial_merge_size': 2,", .target = "genai=0.12"},
    {"genai-key-too-new", &text_pack, .old = "'filename': 'model.onnx',",
     "'filename': 'model.onnx', 'sliding_window': {'window_size': 8, 'layers': [0], "
     "'slide_inputs': false, 'slide_key_value_cache': false},",
     "is 0.11.0", .target = "genai=0.5.2"},
};
TEST_DEFECTS(release_defects)

static const struct defect section_defects[] = {
    {"genai-unknown-type", &text_pack, .old = "llama", "lama", "did you mean `llama`", "'type'"},
    {"genai-missing-section", &text_pack, .old = "llama", "phi3v", "the type `phi3`", "'type'"},
    {"genai-unused-section", &text_pack, .old = "'decoder'",
     "'vision': {'filename': 'absent.onnx'},\n'decoder'", "never loads `model.vision`"},
    {"genai-missing-key", &pipeline_pack, .old = "decoder-pipeline", "llama", "ignores `pipeline`"},
    {"genai-unused-section", &text_pack, .old = "'decoder'",
     "'embedding': {'filename': 'absent.onnx'},\n'decoder'", "dynamic_batching", .severity = FAILS},
    {"genai-missing-section", &text_pack, .old = "llama", "lfm2_audio", "`model.speech`"},
    {"genai-missing-section", &text_pack, .old = "llama", "streaming_enc_dec_asr",
     "`model.moonshine`"},
    {"genai-invalid-value", &text_pack, .old = "'head_size': 8",
     "'head_size': 8, 'layer_types': ['sliding_attention', 'full_attention']", "neither"},
    {"genai-file-outside", &text_pack, .old = "'model.onnx'", "'sub/../model.onnx'", "`..`"},
    {"genai-file-outside", &text_pack, .old = "'model.onnx'", "'C:/models/model.onnx'", "absolute"},
    {"file-missing", &text_pack, .file = "model.onnx", .text = "the `decoder` graph"},
    {"file-missing", &text_pack, .old = "'decoder'", "'tokenizer_dir': 'words', 'decoder'",
     "words/tokenizer.json"},
    {"genai-support-missing", &vision_pack, .file = "processor_config.json", .text = "text only"},
    {"genai-shared-initializer", &ryzen_pack, .old = "'filename': 'model.onnx',",
     "'filename': 'model.onnx', 'shared_initializers': [{'data_file': 'jit.bin', 'offset': '4', "
     "'length': '4'}],",
     "beyond the 7"},
    {"genai-shared-initializer", &ryzen_pack, .old = "'filename': 'model.onnx',",
     "'filename': 'model.onnx', 'shared_initializers': [{'data_type': 1, 'shape': [2], 'length': "
     "'4'}],",
     "take 8 bytes"},
    {"genai-port-template", &text_pack, .old = "values.%d.key", "values.%s.key", "exactly one",
     "'past_key_names'"},
    {"genai-port-template", &text_pack, .old = "present.%d.value", "present.%d.value%n",
     "exactly one"},
    {"genai-port-template", &text_pack, .old = "present.%d.value",
     "present.%d.vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv", "64 bytes"},
    {"genai-cache-layout", &text_pack, .old = "llama", "gpt2", "the type `decoder`"},
    {"genai-cache-layout", &combined_pack, .old = "gpt2", "llama", "only type `gpt2`"},
};
TEST_DEFECTS(section_defects)

static const struct defect search_defects[] = {
    {"genai-length-above-context", &text_pack, .old = "'max_length': 48", "'max_length': 448",
     "448, above `model.context_length` of 64", "'max_length'"},
    {NULL, &text_pack, .old = "'max_length': 48", "'max_length': 0"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48", "'num_beams': 33",
     "from 1 to 32"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'num_return_sequences': 2", "`num_beams`"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'do_sample': true, 'top_p': 1.5", "from 0 to 1"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'do_sample': true, 'top_k': 33", "`vocab_size`"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'do_sample': true, 'num_beams': 2", "only 1"},
    {NULL, &text_pack, .old = "'max_length': 48", "'do_sample': true, 'top_k': 1, 'top_p': 7"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'do_sample': true, 'temperature': -1", "at least 0", .severity = WARNS},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48", "'max_length': 1",
     "a prompt and a token"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'chunk_size': 8, 'num_beams': 2", "`search.chunk_size` allows only 1"},
    {NULL, &text_pack, .old = "'max_length': 48", "'chunk_size': 64, 'num_beams': 2"},
    {"genai-search-out-of-range", &vision_pack, .old = "'max_length': 48", "'num_beams': 2",
     "`model.embedding` allows only 1"},
    {"genai-search-out-of-range", &text_pack, .old = "'max_length': 48",
     "'batch_size': 2}, 'speculative': {'ngram_size': 3", "`speculative.ngram_size` allows only 1"},
    {"genai-search-out-of-range", &text_pack, .old = "{'model'",
     "{'speculative': {'ngram_chained_lookup': true}, 'model'", "no `ngram_size`"},
    {"genai-search-out-of-range", &text_pack, .old = "{'model'",
     "{'engine': {'static_batching': {'max_batch_size': 0}}, 'model'", "at least 1"},
    {"genai-shared-buffer", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'cuda': {'enable_cuda_graph': '1'}}]", "captures"},
};
TEST_DEFECTS(search_defects)

static const struct defect provider_defects[] = {
    {"genai-unknown-provider", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'OpenVIN0': {}}]", "did you mean `OpenVINO`"},
    {NULL, &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'CUDAExecutionProvider': {}}, {'CoreML': {}}]"},
    {"genai-unknown-provider", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'gpu': {}}]", "the provider `gpu`"},
    {"genai-unknown-provider", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'AbacusExecutionProvider': {}}]", "plug-in", .severity = WARNS},
    {"genai-unknown-provider", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'rocm': {}}]", "no longer"},
    {NULL, &text_pack, .old = "'provider_options': []", "'provider_options': [{'rocm': {}}]",
     .target = "genai=0.8"},
    {NULL, &text_pack, .old = "'provider_options': []", "'provider_options': [{'gpu': {}}]",
     .target = "genai=9.0"},
    {"genai-invalid-value", &text_pack, .old = "'provider_options': []",
     "'provider_options': [{'CPU': {'use_arena': '0'}}]", "takes no options"},
    {"file-missing", &text_pack, .old = "'provider_options': []", "'custom_ops_library': 'ops.so'",
     "the `custom_ops_library`"},
    {NULL, &text_pack, .old = "'provider_options': []",
     "'custom_ops_library': 'onnx_custom_ops.dll', 'provider_options': [{'VitisAI': {}}]"},
    {"genai-unportable-path", &text_pack, .old = "'provider_options': []",
     "'custom_ops_library': 'C:/sdk/ops.dll'", "C:/sdk/ops.dll"},
    {"genai-file-outside", &text_pack, .old = "'provider_options': []",
     "'custom_ops_library': '../ops.so'", "custom_ops_library"},
    {"genai-length-above-capacity", &ryzen_pack, .old = "'48'", "'32'",
     "`hybrid_opt_max_seq_length` is 32", "'max_length'"},
    {"file-missing", &ryzen_pack, .file = "jit.bin", .text = "the weights of `jit.pb.bin`"},
};
TEST_DEFECTS(provider_defects)

#define OPTIONS(options, text)                                                                     \
    {                                                                                              \
        "genai-invalid-value", &text_pack, .old = "'provider_options': []", options, text          \
    }
static const struct defect option_defects[] = {
    OPTIONS("'log_severity_level': 9", "from -1 to 4"),
    OPTIONS("'session.qdq_matmulnbits_accuracy_level': 'high'", "from 0 to 4"),
    OPTIONS("'session.disable_cpu_ep_fallback': '1'", "nothing but the CPU"),
    OPTIONS("'session.load_model_format': 'ORT'", "an ONNX file"),
    OPTIONS("'intra_op_num_threads': 3, 'session.intra_op_thread_affinities': '1'", "each thread"),
    OPTIONS("'custom_ops_library': ''", "the folder"),
    OPTIONS("'': '1'", "1 to 1024 bytes"),
    OPTIONS("}, 'run_options': {'terminate_session': '1'", "the choices are `0`"),
    OPTIONS("}, 'run_options': {'memory.enable_memory_arena_shrinkage': '1'", "`cpu:0;gpu:0`"),
    OPTIONS("}, 'sliding_window': {'window_size': 1", "at least 2"),
    {NULL, &text_pack, .old = "'provider_options': []",
     "'log_severity_level': -1, 'intra_op_num_threads': 3, 'session.intra_op_thread_affinities': "
     "'1;2-3', 'session.disable_cpu_ep_fallback': '1', 'provider_options': [{'QNN': {}}]"},
};
TEST_DEFECTS(option_defects)

static const char *sharing_pack(const struct defect *defect)
{
    const char *pack = sketch_write(&text_pack, defect);
    test_replace(pack, "genai_config.json", NULL, "\"max_length\": 48",
                 "\"past_present_share_buffer\": true");
    return pack;
}

TEST(a_graph_that_concatenates_cannot_share_its_buffer)
{
    expect_clean(test_validate(sharing_pack(NULL), NULL));
    struct defect concatenation = {
        .file = "model.onnx", .old = "[b,2,t,8]", "[b,2,t,8]+past_key_values.0.key"};
    expect_only(test_validate(sharing_pack(&concatenation), NULL), "genai-shared-buffer", 0,
                "concatenation");
}

TEST(a_huge_shared_buffer_is_noted)
{
    struct defect longer = {.old = "'context_length': 64", "'context_length': 134217728"};
    expect_only(test_validate(sharing_pack(&longer), NULL), "genai-buffer-size", 0, "32.0 GiB");
}

TEST(independent_causes_all_show)
{
    struct defect wider = {.old = "'vocab_size': 32", "'vocab_size': 33, 'colour': 1"};
    const char *pack = sketch_write(&text_pack, &wider);
    test_replace(pack, "genai_config.json", NULL, "48", "480");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "genai-vocab-size", 3, NULL);
    expect_finding(sink, "genai-unknown-key", 3, NULL);
    expect_finding(sink, "genai-length-above-context", 0, NULL);
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 3);
}

TEST(a_component_has_its_own_provider_or_the_decoders)
{
    struct defect providers = {.old = "'filename': 'vision.onnx',",
                               "'filename': 'vision.onnx', 'session_options': {'provider_options': "
                               "[{'cpu': {}}, {'QNN': {}}]},"};
    const char *pack = sketch_write(&vision_pack, &providers);
    test_replace(pack, "genai_config.json", "\"decoder\"", "{",
                 "{\"session_options\": {\"provider_options\": [{\"cuda\": {}}]}, ");
    struct pack_validation *validation;
    assert_ok(pack_validate(test_arena, pack, &(struct pack_validate_options){0}, &validation,
                            &test_error));
    ck_assert_uint_eq(validation->inventory->parts.count, 3);
    PACK_EACH (part, validation->inventory->parts)
        ck_assert_str_eq((*part)->provider, pack_streq((*part)->role, "vision") ? "QNN" : "cuda");
}

TEST(the_own_target_refuses_what_a_run_would)
{
    expect_defect(
        &(struct defect){NULL, &text_pack, .old = "llama", "mistral", .target = "pack-run"});
    expect_defect(&(struct defect){"target-cannot-run", &text_pack, .old = "{'model'",
                                   "{'engine': {'dynamic_batching': {}}, 'model'", "paged",
                                   .target = "pack-run"});
}

TEST(only_layer_types_make_a_plain_type_feed_convolutions)
{
    const char *pack = sketch_write(&convolution_pack, &(struct defect){.old = "lfm2", "llama"});
    expect_clean(test_validate(pack, NULL));
    test_replace(pack, "genai_config.json", NULL,
                 "\"layer_types\": [\"conv\", \"full_attention\"],", "");
    expect_finding(test_validate(pack, NULL), "genai-missing-key", 0, "nothing feeds");
}

TEST(metadata_only_opens_no_graph)
{
    const char *pack = sketch_write(&text_pack, &(struct defect){.file = "model.onnx"});
    expect_clean(test_validate(pack, &(struct pack_validate_options){.metadata_only = true}));
}

TEST(an_end_id_beyond_the_logits_is_an_error)
{
    struct defect beyond = {.old = "'eos_token_id': 2", "'eos_token_id': [2, 32]"};
    ck_assert_uint_eq(
        pack_sink_count(test_validate(sketch_write(&text_pack, &beyond), NULL), PACK_ERROR), 1);
}

TEST(speech_must_be_switched_off_in_so_many_words)
{
    const struct pack_validate_options options = {.metadata_only = true};
    const char *pack = sketch_write(&vision_pack, &(struct defect){.old = "qwen2_5_vl", "phi4mm"});
    expect_only(test_validate(pack, &options), "genai-missing-section", 2,
                "both set or both empty");
    test_replace(pack, "genai_config.json", NULL, "\"vision\"",
                 "\"speech\": {\"config_filename\": \"\"}, \"vision\"");
    expect_clean(test_validate(pack, &options));
}

TEST(a_vendor_may_find_its_vision_component_without_the_config)
{
    const char *pack = sketch_write(&ryzen_pack, &(struct defect){.old = "llama", "qwen3_5"});
    ck_assert_int_eq(
        expect_only(test_validate(pack, NULL), "genai-missing-section", 2, NULL)->severity,
        PACK_ERROR);
    test_write(pack, "partitioned/dd_metastate_Llm_Vision_node.fconst", "weights");
    ck_assert_int_eq(
        expect_finding(test_validate(pack, NULL), "genai-missing-section", 2, "vendor")->severity,
        PACK_WARNING);
}
