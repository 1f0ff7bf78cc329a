/* Which defects of a decoder are errors, and which of those stop a run on token ids. */
#include "support/findings.h"
#include "toy.h"

static const char *faulty_pack(const char *type, const char *model)
{
    const char *pack = test_directory();
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_SEPARATE});
    toy_write_config(pack, type, model, "");
    return pack;
}

static void expect_error_and_tokens(const char *pack)
{
    ck_assert_uint_gt(pack_sink_count(test_validate(pack, NULL), PACK_ERROR), 0);
    expect_toy_tokens(pack, NULL, 3, 3);
}

TEST(a_model_type_that_no_release_knows_is_run_as_a_decoder)
{
    expect_error_and_tokens(faulty_pack("llama9", ""));
}

TEST(a_key_that_no_release_knows_does_not_stop_a_run)
{
    expect_error_and_tokens(faulty_pack("llama", "'dreams': 3,"));
}

static const char *const text_files[] = {"tokenizer.json", "tokenizer_config.json"};

TEST_EACH(a_broken_tokenizer_does_not_stop_a_run_on_ids, PACK_COUNT_OF(text_files))
{
    const char *pack = faulty_pack("llama", "");
    test_write_bytes(pack, "tokenizer.json", test_read(EXAMPLE_PACK, "tokenizer.json"));
    test_write(pack, text_files[_i], "<html>");
    expect_error_and_tokens(pack);
}

TEST(an_end_id_beyond_the_logits_stops_a_run)
{
    const char *pack = faulty_pack("llama", "");
    test_replace(pack, "genai_config.json", NULL, "31", "32");
    ck_assert_int_eq(toy_run(pack, PACK_REQUEST_INIT, NULL).status, PACK_INVALID);
    assert_contains(test_error.message, "tokenizer-end-id-out-of-range");
}

TEST(logits_without_a_name_are_missing)
{
    const char *pack = test_directory();
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_SEPARATE});
    toy_write_config(pack, "llama", "", "'outputs': {'logits': ''},");
    expect_only(test_validate(pack, NULL), "genai-port-missing", 1, "`decoder.outputs.logits`");
}

/* The finding points at the config, and its subject is the vision graph. */
TEST(a_vision_graph_with_the_wrong_ports_does_not_stop_a_run_on_text)
{
    const char *pack = faulty_pack(
        "qwen2_5_vl",
        "'embedding': {'filename': 'embedding.onnx'}, 'vision': {'filename': 'vision.onnx'},");
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_SEPARATE, .embedded = true});
    toy_write_embedding(pack, "embedding.onnx");
    toy_write_embedding(pack, "vision.onnx");
    expect_error_and_tokens(pack);
}

/* One lookup in a table, from ids to logits, with those declared types. */
static const char *ported_pack(const char *ids, const char *logits)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    float table[TOY_VOCABULARY * TOY_VOCABULARY] = {0};
    pack_onnx_input(graph, "input_ids", ids);
    pack_onnx_output(graph, "logits", logits);
    pack_onnx_initializer(graph, "table", "float32[32, 32]", table, sizeof table);
    pack_onnx_node(graph, "embed", "Gather", "table,input_ids", "logits");
    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    toy_write_config(pack, "llama", "",
                     "'session_options': {'provider_options':"
                     " [{'OpenVINO': {'enable_causallm': 'True'}}]},");
    return pack;
}

TEST(a_port_of_the_wrong_type_is_one_finding_although_its_reader_fails_too)
{
    expect_only(test_validate(ported_pack("float32[b, s]", "float32[b, s, 32]"), NULL),
                "genai-port-type", 0, "int32 or int64");
}

static const char *const contradicted[] = {"float32[b, 32]", "float32[b, s, 64]"};

TEST_EACH(a_declared_shape_that_the_nodes_contradict_is_no_error, PACK_COUNT_OF(contradicted))
{
    const struct pack_sink *sink =
        test_validate(ported_pack("int64[b, s]", contradicted[_i]), NULL);
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 0);
}
