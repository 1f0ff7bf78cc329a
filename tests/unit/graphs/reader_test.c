/* Reading graphs: signatures, payloads stepped over, limits, and the way from a weight to its use.
 */
#include "format/onnx/flow.h"
#include "format/onnx/limits.h"
#include "format/onnx/summary.h"
#include "models.h"
#include "support/attributes.h"

static const struct pack_graph *read_bytes(struct pack_slice model)
{
    return pack_graph_read(pack_store_add(pack_store_in_memory(test_arena), "model.onnx", model));
}

TEST(reads_the_signature)
{
    struct pack_slice model = pack_onnx_finish(sound_model());
    const struct pack_graph *graph = read_bytes(model);
    ck_assert_int_eq(graph->problem.kind, PACK_PROBLEM_NONE);
    ck_assert_int_eq(graph->ir_version, 8);
    ck_assert_int_eq(pack_opset_find(&graph->opsets, "")->version, 17);
    ck_assert_str_eq(pack_type_format(test_arena, &pack_graph_input(graph, "x")->type),
                     "float32[batch, 2]");
    struct pack_extent extent = pack_graph_initializer(graph, "w")->extent;
    const float weights[] = {1, 2, 3, 4, 5, 6};
    ck_assert_uint_eq(extent.length, sizeof weights);
    ck_assert_mem_eq(model.data + extent.offset, weights, sizeof weights);
}

TEST(varints_survive_a_round_trip)
{
    uint64_t seed = 7;
    for (int i = 0; i < 500; i++) {
        uint64_t value = test_random(&seed) >> (i % 64);
        struct pack_buffer out = {.arena = test_arena};
        pack_wire_put_int(&out, 300, (int64_t)value);
        struct pack_wire wire = pack_wire_on_bytes((struct pack_slice){out.data, out.length});
        struct pack_wire_field field = {0};
        ck_assert(pack_wire_next(&wire, wire.size, &field));
        ck_assert(field.tag == PACK_WIRE_VARINT(300) && field.value == value);
    }
}

/* The payload is a hole in the file. */
static const struct pack_sink *examine_inline(int64_t size)
{
    struct pack_buffer tensor = tensor_message("large", PACK_UINT8, size);
    pack_wire_put_varint(&tensor, PACK_WIRE_MESSAGE(ONNX_TENSOR_RAW));
    pack_wire_put_varint(&tensor, size);
    struct pack_buffer graph = {.arena = test_arena}, out = {.arena = test_arena};
    pack_wire_put_varint(&graph, PACK_WIRE_MESSAGE(ONNX_GRAPH_INITIALIZER));
    pack_wire_put_varint(&graph, tensor.length + size);
    pack_buffer_add(&graph, tensor.data, tensor.length);
    struct pack_slice model = pack_onnx_finish(sound_model());
    pack_buffer_add(&out, model.data, model.length);
    pack_wire_put_varint(&out, PACK_WIRE_MESSAGE(ONNX_MODEL_GRAPH));
    pack_wire_put_varint(&out, graph.length + size);
    pack_buffer_add(&out, graph.data, graph.length);
    const char *directory = directory_with((struct pack_slice){out.data, out.length});
    test_resize(directory, "model.onnx", out.length + size);
    return examine_file(directory, "model.onnx", NULL);
}

TEST(steps_over_large_payloads)
{
    expect_clean(examine_inline(INT64_C(1) << 30));
    expect_only(examine_inline(INT64_C(3) << 30), "graph-too-large", 0, "2 GiB");
}

TEST(every_prefix_of_a_model_is_one_error)
{
    struct pack_slice model = pack_onnx_finish(sound_model());
    const char *directory = test_directory();
    for (size_t length = 2; length < model.length; length++) {
        test_write_bytes(directory, "model.onnx", (struct pack_slice){model.data, length});
        expect_only(examine_file(directory, "model.onnx", NULL), "graph-cut", 0, "bytes");
    }
}

TEST(says_what_a_file_is_instead)
{
    expect_only(examine_bytes(pack_text_of(""), NULL), "graph-unreadable", 0, "empty");
    expect_only(examine_bytes(pack_text_of("<!DOCTYPE html>"), NULL), "graph-unreadable", 0,
                "HTML");
    expect_only(examine_bytes(pack_text_of("\x08\x08\x3f rubbish"), NULL), "graph-unreadable", 0,
                "byte 2");
}

TEST(protobuf_text_is_not_checked)
{
    const char *directory = test_directory();
    test_write(directory, "model.TextProto", "ir_version: 8\n");
    const struct pack_sink *sink = examine_file(directory, "model.TextProto", NULL);
    expect_clean(sink);
    ck_assert_uint_eq(sink->unchecked.count, 1);
}

TEST(refuses_deep_nesting_by_name)
{
    struct pack_onnx_builder *inner = pack_onnx_begin(test_arena);
    for (int depth = 0; depth <= PACK_MAX_GRAPH_DEPTH; depth++) {
        struct pack_onnx_builder *outer = pack_onnx_begin(test_arena);
        pack_onnx_node(outer, "", "If", "", "");
        test_onnx_subgraph(test_arena, outer, "then_branch", inner);
        inner = outer;
    }
    expect_only(examine(inner), "limit-exceeded", 0, "nested subgraphs");
}

TEST(gathers_files_and_needs_from_subgraphs)
{
    struct pack_onnx_builder *model = sound_model(), *branch = pack_onnx_begin(test_arena);
    pack_onnx_external(branch, "inner", "uint8[4]", "inner.data", 0, 4);
    pack_onnx_node(branch, "", "com.ryzenai:CastAvx", "inner", "out");
    pack_onnx_node(model, "", "If", "x", "z");
    test_onnx_subgraph(test_arena, model, "then_branch", branch);
    pack_onnx_node(model, "", "com.microsoft:EPContext", "x", "c");
    pack_onnx_int(model, "embed_mode", 0);
    test_onnx_text(test_arena, model, "ep_cache_context", "model.xml");
    test_onnx_text(test_arena, model, "source", "OpenVINOExecutionProvider");
    const struct pack_graph *graph = read_bytes(pack_onnx_finish(model));
    ck_assert_str_eq(pack_quote_list(test_arena, &graph->data_files, 9),
                     "`inner.data`, `model.xml` and `model.bin`");
    ck_assert_str_eq(pack_quote_list(test_arena, &graph->needs, 9),
                     "`OpenVINOExecutionProvider` and `com.ryzenai`");
}

TEST(follows_a_weight_to_its_product)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "turn", "Transpose", "w", "turned");
    pack_onnx_node(model, "narrow", "Cast", "turned", "half");
    pack_onnx_int(model, "to", PACK_FLOAT16);
    pack_onnx_node(model, "second", "MatMul", "h,half", "a");
    pack_onnx_node(model, "third", "Gemm", "y,w", "b");
    pack_onnx_int(model, "transB", 1);
    const struct pack_graph *graph = read_bytes(pack_onnx_finish(model));

    struct pack_weight_use use = pack_graph_follow_weight(graph, "w", "product", NULL);
    ck_assert(!use.out_by_in && use.input_features == 2 && use.output_features == 3);
    use = pack_graph_follow_weight(graph, "w", "turn", "turned");
    ck_assert_str_eq(use.consumer->name, "second");
    ck_assert(use.out_by_in && use.input_features == 3 && use.dtype == PACK_FLOAT16);
    use = pack_graph_follow_weight(graph, "w", NULL, "b");
    ck_assert(use.out_by_in && use.output_features == 2 && use.candidates == 1);
    ck_assert_uint_eq(pack_graph_follow_weight(graph, "w", NULL, NULL).candidates, 3);
    ck_assert_ptr_null(pack_graph_follow_weight(graph, "x", NULL, NULL).consumer);
}

TEST(counts_operators_and_parameters)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "", "Relu", "y", "a");
    pack_onnx_node(model, "", "Relu", "a", "b");
    struct pack_graph_summary summary =
        pack_graph_summarize(test_arena, read_bytes(pack_onnx_finish(model)));
    ck_assert_str_eq(summary.operators.items[0].op, "Relu");
    ck_assert_uint_eq(summary.operators.items[0].count, 2);
    ck_assert_uint_eq(summary.parameters[PACK_FLOAT32].elements, 6);
    ck_assert_uint_eq(summary.total.bytes, 24);
}
