/* Each source of decoders, lowered and run. From 3, 1, 4 the toy gives 13, 28, 26, 22, 14, 30, 30.
 */
#include "toy.h"

static const char *genai_pack(const char *type, struct toy toy, const char *decoder)
{
    const char *pack = test_directory();
    toy_write(pack, "model.onnx", toy);
    toy_write_config(pack, type, "", decoder);
    return pack;
}

static const char *plain_pack(void)
{
    return genai_pack("llama", (struct toy){.cache = TOY_SEPARATE}, "");
}

static void expect_refusal(const char *pack, enum pack_status status, const char *text)
{
    ck_assert_int_eq(toy_run(pack, PACK_REQUEST_INIT, NULL).status, status);
    assert_contains(test_error.message, text);
}

static const struct {
    const char *type;
    struct toy toy;
    const char *decoder;
} genai_kinds[] = {
    {"llama", {.cache = TOY_SEPARATE}, ""},
    {"llama", {.cache = TOY_SEPARATE, .narrow = true}, ""},
    {"llama", {.cache = TOY_SYMBOLIC}, ""},
    {"qwen3_5_text", {.cache = TOY_HYBRID}, ""},
    {"gpt2",
     {.cache = TOY_COMBINED},
     "'inputs': {'past_names': 'past_%d'}, 'outputs': {'present_names': 'present_%d'},"},
};

TEST_EACH(genai_decoders_generate, PACK_COUNT_OF(genai_kinds))
{
    expect_toy_tokens(
        genai_pack(genai_kinds[_i].type, genai_kinds[_i].toy, genai_kinds[_i].decoder), NULL, 5, 5);
}

TEST(generation_ends_on_any_end_id_and_keeps_it)
{
    const char *pack = plain_pack();
    test_replace(pack, "genai_config.json", NULL, "31", "[31, 26]");
    ck_assert(expect_toy_tokens(pack, NULL, 9, 3).generations.items[0].ended);
}

TEST(generation_stops_at_the_context_length)
{
    ck_assert(!expect_toy_tokens(plain_pack(), NULL, 100, 9).generations.items[0].ended);
}

TEST(a_prompt_beyond_the_context_or_the_vocabulary_is_refused)
{
    const char *pack = plain_pack();
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_ids *row = PACK_PUSH(test_arena, request.token_rows);
    PACK_APPEND(test_arena, *row, TOY_VOCABULARY);
    ck_assert_int_eq(toy_run(pack, request, NULL).status, PACK_FAILED);
    assert_contains(test_error.message, "32");
    test_replace(pack, "genai_config.json", NULL, "12", "2");
    expect_refusal(pack, PACK_FAILED, "the prompt has 3 tokens");
}

TEST(a_graph_that_concatenates_cannot_share_a_buffer)
{
    const char *pack = plain_pack();
    test_replace(pack, "genai_config.json", NULL, "false", "true");
    expect_refusal(pack, PACK_INVALID, "`past_present_share_buffer` is true");
}

TEST(a_vision_language_pack_answers_text_without_its_vision_graph)
{
    const char *pack = test_directory();
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_SEPARATE, .embedded = true});
    toy_write_embedding(pack, "embedding.onnx");
    test_write(pack, "vision.onnx", "not even a graph");
    toy_write_config(
        pack, "qwen2_5_vl",
        "'embedding': {'filename': 'embedding.onnx'}, 'vision': {'filename': 'vision.onnx'},", "");
    struct pack_result result = expect_toy_tokens(pack, NULL, 4, 4);
    ck_assert_uint_eq(result.used.count, 2);
    ck_assert_uint_eq(result.unused.count, 1);
    ck_assert_str_eq(result.unused.items[0], "vision");
}

/* The first stage embeds, and the two passes then have a decoder each. */
TEST(a_pipeline_runs_the_stages_of_each_pass)
{
    static const char stages[] =
        "'pipeline': [{"
        "'embed': {'filename': 'embed.onnx', 'inputs': ['input_ids'], 'outputs': ['embedded'],"
        " 'output_names_forwarder': {'embedded': 'inputs_embeds'}},"
        "'context': {'filename': 'context.onnx', 'run_on_token_gen': false, %s},"
        "'iterator': {'filename': 'model.onnx', 'run_on_prompt': false, %s}}],";
    static const char ports[] =
        "'inputs': ['inputs_embeds', 'attention_mask', 'position_ids', 'past_key_values.0.key',"
        " 'past_key_values.0.value'], 'outputs': ['logits', 'present.0.key', 'present.0.value']";
    const struct toy toy = {.cache = TOY_SEPARATE, .embedded = true, .flat_positions = true};
    const char *pack =
        genai_pack("decoder-pipeline", toy, pack_format(test_arena, stages, ports, ports));
    toy_write(pack, "context.onnx", toy);
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_output(graph, "embedded", "float32[b, s, 1]");
    pack_onnx_initializer(graph, "last", "int64[1]", (int64_t[]){-1}, sizeof(int64_t));
    pack_onnx_node(graph, "widen", "Unsqueeze", "input_ids,last", "column");
    pack_onnx_node(graph, "cast", "Cast", "column", "embedded");
    pack_onnx_int(graph, "to", PACK_FLOAT32);
    test_write_bytes(pack, "embed.onnx", pack_onnx_finish(graph));
    ck_assert_uint_eq(expect_toy_tokens(pack, NULL, 5, 5).used.count, 3);
}

TEST(a_window_that_slides_on_the_host_is_not_run)
{
    const char *keys = "'sliding_window': {'window_size': 4},"
                       " 'session_options': {'provider_options': [{'QNN': {}}]},";
    expect_refusal(genai_pack("llama", (struct toy){.cache = TOY_SEPARATE}, keys), PACK_UNSUPPORTED,
                   "slides a window");
}

TEST(a_paged_cache_is_not_run)
{
    const char *pack = plain_pack();
    test_replace(pack, "genai_config.json", NULL, "\"search\"",
                 "\"engine\": {\"dynamic_batching\": {}}, \"search\"");
    expect_refusal(pack, PACK_UNSUPPORTED, "paged cache");
}

static const char *io_pack(enum toy_cache cache, const char *fields)
{
    const char *pack = test_directory();
    toy_write(pack, "decoder.onnx", (struct toy){.cache = cache});
    test_write(
        pack, "inference_metadata.yaml",
        pack_format(
            test_arena,
            "model:\n  io:\n    token_input: input_ids\n    logits_output: logits\n"
            "    attention_mask_input: attention_mask\n    position_ids_input: position_ids\n%s",
            fields));
    return pack;
}

TEST(model_io_carries_state_pairs)
{
    const char *pack =
        io_pack(TOY_HYBRID, "    kv_inputs: [past_key_values.0.key, past_key_values.0.value]\n"
                            "    kv_outputs: [present.0.key, present.0.value]\n"
                            "    state_pairs:\n"
                            "    - {input: past_key_values.1.conv_state, output: "
                            "present.1.conv_state, init: zeros, update: replace}\n"
                            "    - {input: past_key_values.1.recurrent_state, output: "
                            "present.1.recurrent_state, init: zeros, update: replace}\n");
    expect_toy_tokens(pack, NULL, 5, 5);
}

TEST(model_io_fills_a_static_cache_and_stops)
{
    const char *pack = io_pack(
        TOY_STATIC,
        "    static_cache: {write_indices_input: write_at, kv_sequence_length_input: filled,\n"
        "      key_cache_inputs: [keys], key_cache_outputs: [new_keys],\n"
        "      value_cache_inputs: [values], value_cache_outputs: [new_values]}\n");
    expect_toy_tokens(pack, NULL, 100, 5);
}

TEST(model_io_that_borrows_a_cache_is_not_run)
{
    expect_refusal(io_pack(TOY_SEPARATE,
                           "    kv_inputs: [past_key_values.0.key, past_key_values.0.value]\n"
                           "    kv_outputs: [present.0.key, present.0.value]\n"
                           "    kv_ownership: shared\n"),
                   PACK_UNSUPPORTED, "another model");
}

static const enum toy_cache bare_kinds[] = {TOY_NO_CACHE, TOY_FIRST,  TOY_SEPARATE,
                                            TOY_MERGED,   TOY_HYBRID, TOY_COMBINED};

TEST_EACH(a_bare_graph_generates, PACK_COUNT_OF(bare_kinds))
{
    const char *pack = test_directory();
    toy_write(pack, "anything.onnx", (struct toy){.cache = bare_kinds[_i]});
    expect_toy_tokens(pack, NULL, 5, 5);
}

TEST(optimum_takes_open_sizes_and_the_context_from_its_config)
{
    const char *pack = test_directory();
    toy_write(pack, "onnx/model.onnx", (struct toy){.cache = TOY_SYMBOLIC});
    expect_refusal(pack, PACK_UNSUPPORTED, "how large an empty `past_key_values.0.key` is");
    test_write(pack, "config.json",
               "{\"text_config\": {\"hidden_size\": 4, \"num_attention_heads\": 4,"
               " \"num_key_value_heads\": 1, \"max_position_embeddings\": 7}}");
    expect_toy_tokens(pack, NULL, 100, 4);
}

TEST(the_halves_of_a_split_decoder_are_one_decoder)
{
    const char *pack = test_directory();
    test_write(pack, "config.json", "{}");
    toy_write(pack, "onnx/decoder_model.onnx", (struct toy){.cache = TOY_FIRST});
    toy_write(pack, "onnx/decoder_with_past_model.onnx", (struct toy){.cache = TOY_SEPARATE});
    ck_assert_uint_eq(expect_toy_tokens(pack, NULL, 5, 5).used.count, 2);
}

TEST(precisions_are_alternatives_and_bring_their_own_embedding)
{
    const char *pack = test_directory();
    test_write(pack, "config.json", "{}");
    const struct toy toy = {.cache = TOY_SEPARATE, .embedded = true};
    toy_write(pack, "onnx/decoder_model_merged.onnx", toy);
    toy_write(pack, "onnx/decoder_model_merged_q4.onnx", toy);
    toy_write_embedding(pack, "onnx/embed_tokens.onnx");
    toy_write_embedding(pack, "onnx/embed_tokens_q4.onnx");
    expect_refusal(pack, PACK_FAILED, "`decoder_model_merged_q4`");
    struct pack_result result = expect_toy_tokens(pack, "decoder_model_merged_q4", 4, 4);
    ck_assert_str_eq(result.used.items[0], "embed_tokens_q4");
}

TEST(a_masked_language_model_is_run_once_and_gives_its_outputs)
{
    const char *pack = test_directory();
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_NO_CACHE});
    test_write(pack, "config.json", "{\"architectures\": [\"DistilBertForMaskedLM\"]}");
    struct toy_run run = toy_run(pack, PACK_REQUEST_INIT, NULL);
    assert_ok(run.status);
    ck_assert_uint_eq(run.result.generations.count, 0);
    ck_assert_str_eq(run.result.outputs.items[0].output->name.text, "logits");
    ck_assert_int_eq(pack_tensor_int(run.result.outputs.items[0].whole, 13), 1);
}

TEST(a_decoder_without_its_encoder_is_not_run)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_input(graph, "encoder_hidden_states", "float32[b, n, 32]");
    pack_onnx_output(graph, "logits", "float32[b, n, 32]");
    pack_onnx_node(graph, "head", "Identity", "encoder_hidden_states", "logits");
    struct pack_slice bytes = pack_onnx_finish(graph);
    const char *pack = test_directory();
    test_write_bytes(pack, "decoder_model.onnx", bytes);
    expect_refusal(pack, PACK_UNSUPPORTED, "encoder-decoder");
}
