/* What is a component, and what it is called. */
#include "base/number.h"
#include "fixtures.h"
#include "format/onnx/build.h"
#include "support/attributes.h"

#define LEFTOVER "partitioned_patch1_sdgemm_leftover"

static const char *size_of(const char *pack, const char *name)
{
    return pack_format_size(test_arena, component_named(pack, name)->bytes);
}

TEST(partitioned_pack_has_three_components)
{
    const char *pack = test_directory();
    test_resize(pack, "text.bin", PACK_MIB);
    test_write(pack, "cache/Token_meta.json", "{}");
    write_set(pack, TOKEN_SET, 1963039130);
    test_write(pack, "partitioned/cache/Vision_meta.json", "{}");
    write_set(pack, "partitioned/" VISION_SET, 377592218);
    write_graph(pack, LEFTOVER "/vision.onnx", NPU_VISION, "vision.onnx.data");
    test_resize(pack, LEFTOVER "/vision.onnx.data", 88814000);
    test_write(pack, LEFTOVER "/vision_strategy.yaml", "vision_padding_mask: false\n");

    ck_assert_str_eq(listing(pack), "text text compiled complete\n"
                                    "partitioned vision compiled complete variant\n" LEFTOVER
                                    " vision onnx complete variant\n");
    ck_assert_str_eq(size_of(pack, "text"), "1872.1 MiB");
    ck_assert_str_eq(size_of(pack, "partitioned"), "360.1 MiB");
    ck_assert_str_eq(size_of(pack, LEFTOVER), "84.7 MiB");
    const struct pack_component *leftover = component_named(pack, LEFTOVER);
    ck_assert_str_eq(words(leftover->files), "vision.onnx vision.onnx.data");
    ck_assert_str_eq(words(leftover->support_files), "vision_strategy.yaml");
    ck_assert_str_eq(words(leftover->needs), "com.ryzenai");
    ck_assert_str_eq(leftover->variant_group, "vision");
    const struct pack_component *text = component_named(pack, "text");
    ck_assert_str_eq(words(text->files), TOKEN_SET ".fconst");
    assert_contains(words(text->support_files), "cache/Token_meta.json");
    assert_contains(words(text->support_files), "text.bin");

    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "layout-variants", 0, "`partitioned`");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 0);
}

TEST(root_only_then_with_a_sibling)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    write_set(pack, "dd_metastate_Llm_Prefill_MatMulNBits_2_0", 32);
    ck_assert_str_eq(listing(pack), "text text compiled complete\n");
    ck_assert_uint_eq(component_named(pack, "text")->bytes, 96);
    ck_assert_str_eq(component_named(pack, "text")->path, ".");
    ck_assert_str_eq(component_named(pack, "text")->dir, strrchr(pack, '/') + 1);
    write_set(pack, "vit_a/" VISION_SET, 64);
    ck_assert_str_eq(listing(pack),
                     "text text compiled complete\nvit_a vision compiled complete\n");
    expect_clean(test_validate(pack, NULL));
}

TEST(set_of_an_unfamiliar_phase)
{
    const char *pack = test_directory();
    write_set(pack, "dd_metastate_other", 64);
    ck_assert_str_eq(listing(pack), "text unknown compiled complete\n");
    write_set(pack, TOKEN_SET, 64);
    ck_assert_str_eq(listing(pack), "text text compiled complete\n");
    write_set(pack, VISION_SET, 64);
    ck_assert_str_eq(listing(pack),
                     "text text compiled complete\nvision vision compiled complete\n");
}

TEST(empty_directory_is_refused_with_what_was_sought)
{
    const char *pack = test_directory();
    test_write(pack, "README.md", "A model.\n");
    struct pack_components *list;
    ck_assert_int_eq(pack_components_open(pack, 0, &list), PACK_INVALID);
    ck_assert_uint_eq(pack_components_count(list), 0);
    assert_contains(pack_components_error(list), "dd_metastate_*.fconst");
    pack_components_free(list);
    expect_only(test_validate(pack, NULL), "layout-no-components", 0, "*.onnx");
}

TEST(public_calls_survive_misuse)
{
    struct pack_components *list;
    ck_assert_int_eq(pack_components_open("testdata/nowhere", 0, &list), PACK_FAILED);
    assert_contains(pack_components_error(list), "testdata/nowhere");
    pack_components_free(list);
    ck_assert_int_eq(pack_components_open(EXAMPLE_PACK, 2, &list), PACK_FAILED);
    pack_components_free(list);
    ck_assert_ptr_null(pack_components_at(NULL, 0));
    pack_components_free(NULL);
}

static const struct {
    const char *file, *reason;
} decoys[] = {
    {"vision_strategy.yaml", "compiler recipe"},    {"weights.fconst", "no metastate set"},
    {"vision.onnx.data", "no graph names"},         {"tower.gguf", "`tower.gguf` is in no form"},
    {"model.novel", "`model.novel` is in no form"},
};

TEST_EACH(decoy_is_named_but_is_no_component, PACK_COUNT_OF(decoys))
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    test_write(pack, "docs/README.md", "Not a model.\n");
    test_write(pack, test_path("extra", decoys[_i].file), "a: 1\n");
    ck_assert_str_eq(listing(pack),
                     "text text compiled complete\nextra unknown unknown not-a-component\n");
    expect_only(test_validate(pack, NULL), "layout-not-a-component", 0, decoys[_i].reason);
    struct pack_components *list;
    ck_assert_int_eq(pack_components_open(pack, 0, &list), PACK_OK);
    ck_assert_uint_eq(pack_components_count(list), 1);
    pack_components_free(list);
}

TEST(unfamiliar_file_is_model_like_only_if_binary)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    test_write(pack, "samples/Program.cs", "class Program {}\n");
    expect_clean(test_validate(pack, NULL));
    test_resize(pack, "tower/part0.novel", 64);
    expect_only(test_validate(pack, NULL), "layout-not-a-component", 0, "`part0.novel`");
}

TEST(container_of_an_encoder_is_the_tower_that_its_name_says)
{
    const char *pack = test_directory();
    write_tensors(pack, "vision_weight.q4nx", "encoder.layers.0", 5120);
    ck_assert_str_eq(listing(pack), "vision_weight vision q4nx complete\n");
}

TEST(adapter_in_json_alone_is_applied_by_the_runtime_itself)
{
    const char *pack = test_directory();
    test_write(pack, "inference_metadata.yaml",
               "adapters: {artifacts: {tone: {weights: [{format: json, location: tone.json}]}}}");
    test_write(pack, "tone.json", "{}");
    ck_assert_str_eq(listing(pack), "tone adapter builtin complete\n");
    ck_assert_str_eq(words(component_named(pack, "tone")->files), "tone.json");
}

TEST(unknown_form_beside_a_component_is_named)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    test_write(pack, "model.gguf", "GGUF");
    expect_only(test_validate(pack, NULL), "layout-unused-file", 0, "model.gguf");
}

TEST(graph_without_its_weights_is_incomplete)
{
    const char *pack = test_directory();
    write_graph(pack, "tower/graph.onnx", VISION, "graph.onnx.data");
    ck_assert_str_eq(listing(pack), "tower vision onnx complete\n");
    test_resize(pack, "tower/graph.onnx.data", 15);
    assert_contains(component_named(pack, "tower")->reason, "15 bytes");
    test_shell(pack, "rm tower/graph.onnx.data");
    ck_assert_str_eq(listing(pack), "tower vision onnx incomplete\n");
    ck_assert_str_eq(words(component_named(pack, "tower")->missing_files), "graph.onnx.data");
    expect_only(test_validate(pack, NULL), "file-missing", 0, "graph.onnx.data");
}

TEST(set_beside_one_graph_is_one_component_in_two_forms)
{
    const char *pack = test_directory();
    write_set(pack, "both/" VISION_SET, 64);
    write_graph(pack, "both/fused.onnx", PLAIN, "fused.onnx.data");
    ck_assert_str_eq(listing(pack), "both vision compiled complete\n");
    const struct pack_component *both = component_named(pack, "both");
    ck_assert_str_eq(words(both->forms), "compiled onnx");
    ck_assert_str_eq(words(both->files), VISION_SET ".fconst");
    assert_contains(words(both->support_files), "fused.onnx fused.onnx.data");
}

TEST(flat_graphs_take_roles_from_the_config_else_from_their_ports)
{
    const char *pack = test_directory();
    write_graph(pack, "a.onnx", VISION, NULL);
    write_graph(pack, "b.onnx", EMBEDDER, NULL);
    write_graph(pack, "c.onnx", DECODER, NULL);
    ck_assert_str_eq(listing(pack), "text text onnx complete\na vision onnx complete\n"
                                    "b embedding onnx complete\n");
    write_graph(pack, "a.onnx", PLAIN, NULL);
    write_set(pack, TOKEN_SET, 64);
    test_write(
        pack, "genai_config.json",
        "{\"model\": {\"type\": \"qwen3_vl\", \"vision\": {\"filename\": \"a.onnx\"},"
        "\"embedding\": {\"filename\": \"b.onnx\"}, \"decoder\": {\"filename\": \"c.onnx\"}}}");
    ck_assert_str_eq(listing(pack), "text text compiled complete\nembedding embedding onnx "
                                    "complete\nvision vision onnx complete\n");
    ck_assert_str_eq(component_named(pack, "vision")->found_by, "genai_config");
}

TEST(role_comes_from_the_contents_whatever_the_folder_is_called)
{
    const char *pack = test_directory();
    write_graph(pack, "vision/vit.onnx", DECODER, NULL);
    write_set(pack, "text/" VISION_SET, 64);
    write_graph(pack, "audio/model.onnx", PLAIN, NULL);
    ck_assert_str_eq(listing(pack), "audio audio onnx complete\ntext vision compiled complete\n"
                                    "vision text onnx complete\n");
}

TEST(names_are_unique)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    write_graph(pack, "text/x.onnx", PLAIN, NULL);
    write_graph(pack, "a/part/x.onnx", PLAIN, NULL);
    write_graph(pack, "b/part/x.onnx", PLAIN, NULL);
    ck_assert_str_eq(component_named(pack, "text")->path, ".");
    ck_assert_str_eq(component_named(pack, "text/x.onnx")->path, "text");
    ck_assert_str_eq(component_named(pack, "part")->path, "a/part");
    ck_assert_str_eq(component_named(pack, "b/part")->path, "b/part");
}

TEST(q4nx_text_and_vision)
{
    const char *pack = test_directory();
    write_tensors(pack, "model.q4nx", "model.layers.0.mlp.weight", 5120);
    write_tensors(pack, "vision_weight.q4nx", "blocks.0.weight", 8704);
    test_write(pack, "config.json", "{\n\"vision_model_weight\": \"vision_weight.q4nx\"}");
    ck_assert_str_eq(listing(pack),
                     "text text q4nx complete\nvision_weight vision q4nx complete\n");
    expect_clean(test_validate(pack, NULL));
    write_tensors(pack, "model.q4nx", "model.layers.0.mlp.weight", 5000);
    expect_only(test_validate(pack, NULL), "compiled-tile-size", 0, "5000");
    test_shell(pack, "rm vision_weight.q4nx");
    ck_assert_str_eq(component_named(pack, "vision_weight")->status, "incomplete");
    expect_only(test_validate(pack, NULL), "file-missing", 2, "vision_weight.q4nx");
}

TEST(shards_are_one_component)
{
    const char *pack = test_directory();
    write_tensors(pack, "model-00001-of-00002.safetensors", "embed_tokens", 8);
    write_tensors(pack, "model-00002-of-00002.safetensors", "norm", 8);
    ck_assert_str_eq(listing(pack), "text text safetensors complete\n");
    test_write(pack, "model.safetensors.index.json",
               "{\"weight_map\": {\"embed_tokens\": \"model-00001-of-00002.safetensors\",\n"
               "\"norm\": \"model-00002-of-00002.safetensors\"}}");
    expect_clean(test_validate(pack, NULL));
    test_shell(pack, "rm model-00002*");
    ck_assert_str_eq(listing(pack), "text text safetensors incomplete\n");
    expect_only(test_validate(pack, NULL), "file-missing", 2, "00002-of");
    test_shell(pack, "rm *.index.json");
    ck_assert_str_eq(listing(pack), "text text safetensors incomplete\n");
    expect_only(test_validate(pack, NULL), "file-missing", 0, "00002-of");
    test_write(pack, "model.safetensors.index.json",
               "{\"weight_map\": {\"norm\": \"../elsewhere.safetensors\"}}");
    expect_only(test_validate(pack, NULL), "shard-index-invalid", 1, "elsewhere");
}

TEST(workflow_components_and_adapters_are_listed_once)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    const char *expected = pack_strdup(test_arena, listing(pack));
    ck_assert(pack_starts_with(expected, "model text onnx complete\nstart policy onnx complete\n"));
    assert_contains(expected, "pirate adapter safetensors complete\n");
    ck_assert_str_eq(words(component_named(pack, "pirate")->forms), "safetensors");
    test_write(pack, "genai_config.json",
               "{\"model\": {\"decoder\": {\"filename\": \"./model.onnx\"}}}");
    ck_assert_str_eq(listing(pack), expected);
}

TEST(unreadable_manifest_is_mentioned_and_the_scan_goes_on)
{
    const char *pack = test_directory();
    write_genai_pack(pack, ".");
    test_write(pack, "genai_config.json", "{\"model\": ");
    ck_assert_str_eq(listing(pack), "text text onnx complete\n"
                                    "genai_config.json unknown unknown not-a-component\n");
}

TEST(each_variant_of_a_repository_is_validated_and_none_is_picked)
{
    const char *pack = test_directory();
    write_genai_pack(pack, "cpu/int4");
    write_genai_pack(pack, "cuda/fp16");
    write_genai_pack(pack, "cuda/int4");
    ck_assert_str_eq(listing(pack), "cpu/int4 text onnx complete variant\n"
                                    "fp16 text onnx complete variant\n"
                                    "cuda/int4 text onnx complete variant\n");
    expect_only(test_validate(pack, NULL), "layout-variants", 0, "3 variants");
    test_shell(pack, "rm cuda/fp16/model.onnx.data");
    expect_only(test_validate(pack, NULL), "file-missing", 0, "cuda/fp16/model.onnx.data");
}

TEST(precisions_are_variants_and_halves_are_not)
{
    const char *pack = test_directory();
    test_write(pack, "config.json", "{}");
    write_graph(pack, "onnx/decoder_model.onnx", DECODER, NULL);
    write_graph(pack, "onnx/decoder_with_past_model.onnx", DECODER, NULL);
    write_graph(pack, "onnx/embed_tokens.onnx", EMBEDDER, NULL);
    write_graph(pack, "onnx/embed_tokens_q4f16.onnx", EMBEDDER, NULL);
    ck_assert_str_eq(listing(pack), "decoder_model text onnx complete\n"
                                    "decoder_with_past_model text onnx complete\n"
                                    "embed_tokens embedding onnx complete variant\n"
                                    "embed_tokens_q4f16 embedding onnx complete variant\n");
    expect_only(test_validate(pack, NULL), "layout-no-genai-config", 0, "Optimum");
    write_graph(pack, "onnx/decoder_model_merged.onnx", DECODER, NULL);
    assert_contains(listing(pack), "decoder_model text onnx complete\n"
                                   "decoder_model_merged text onnx complete\n");
}

static void write_context_graph(const char *pack, const char *name)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_opset(graph, "com.microsoft", 1);
    pack_onnx_input(graph, "x", "float32[1]");
    pack_onnx_output(graph, "y", "float32[1]");
    pack_onnx_node(graph, "context", "com.microsoft:EPContext", "x", "y");
    pack_onnx_int(graph, "embed_mode", 0);
    test_onnx_text(test_arena, graph, "source", "QNN");
    test_onnx_text(test_arena, graph, "ep_cache_context", "context_qnn.bin");
    test_write_bytes(pack, name, pack_onnx_finish(graph));
}

TEST(shared_context_binary_is_counted_once)
{
    const char *pack = test_directory();
    write_context_graph(pack, "context.onnx");
    write_context_graph(pack, "iterator.onnx");
    test_resize(pack, "context_qnn.bin", 5000);
    const struct pack_component *second = component_named(pack, "iterator");
    ck_assert_str_eq(words(second->files), "iterator.onnx context_qnn.bin");
    ck_assert_str_eq(words(second->needs), "QNN");
    ck_assert_uint_eq(second->shared_bytes, 5000);
    ck_assert_uint_eq(component_named(pack, "context")->shared_bytes, 0);
}

TEST(linked_directories_neither_loop_nor_repeat)
{
    const char *pack = test_directory();
    write_graph(pack, "tower/x.onnx", VISION, NULL);
    test_shell(pack, "ln -s tower alias && ln -s .. tower/up && ln -s . tower/self");
    ck_assert_str_eq(listing(pack), "tower vision onnx complete\n");
}

TEST(checkout_of_pointers_gives_one_finding_per_file)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 64);
    const char *pointers[] = {"fusion.onnx", "fusion.onnx.data", "prefill.bin", TOKEN_SET ".state",
                              TOKEN_SET ".fconst"};
    for (size_t i = 0; i < PACK_COUNT_OF(pointers); i++)
        write_pointer(pack, pointers[i], 475311104);
    ck_assert_str_eq(listing(pack), "text text compiled incomplete\n");
    assert_contains(component_named(pack, "text")->reason, "453.3 MiB");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "file-lfs-pointer", 0, "475311104");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), PACK_COUNT_OF(pointers));
    ck_assert_uint_eq(pack_sink_count(sink, PACK_WARNING), 0);
}
