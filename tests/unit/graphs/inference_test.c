/* The findings of the dry run on a graph by itself. */
#include "models.h"

TEST(sizes_that_cannot_be_multiplied)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "again", "MatMul", "y,w", "z");
    pack_onnx_node(model, "after", "MatMul", "z,w", "last");
    const struct pack_diag *diag = expect_only(examine(model), "graph-node-fails", 0, NULL);
    ck_assert_str_eq(diag->message,
                     "`model.onnx`: MatMul node `again` cannot multiply `y` (float32[?, 3]) by `w` "
                     "(float32[2, 3]): the inner sizes are 3 and 2");
    ck_assert_uint_eq(diag->more, 0);
}

TEST(a_type_that_the_operator_does_not_allow)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "pick", "Gather", "w,x", "z");
    expect_only(examine(model), "graph-operand-type", 0,
                "takes int32 or int64 as `indices`, but `x` is float32");
}

static const struct pack_sink *examine_with_value_info(enum pack_dtype dtype)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "rectify", "Relu", "y", "z");
    struct pack_buffer tensor = {.arena = test_arena}, type = tensor, info = tensor;
    pack_wire_put_int(&tensor, ONNX_TENSOR_TYPE_DTYPE, dtype);
    put_message(&type, ONNX_TYPE_TENSOR, &tensor);
    pack_wire_put_text(&info, ONNX_VALUE_NAME, "z");
    put_message(&info, ONNX_VALUE_TYPE, &type);
    return examine_bytes(with_graph_field(pack_onnx_finish(model), ONNX_GRAPH_VALUE_INFO, &info),
                         NULL);
}

TEST(value_info_is_held_to_its_type)
{
    expect_clean(examine_with_value_info(PACK_FLOAT32));
    expect_only(
        examine_with_value_info(PACK_FLOAT16), "graph-value-type", 0,
        "`rectify` gives float32, but in `value_info` its result `z` is declared as float16");
}

TEST(an_output_is_held_to_its_type)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "rectify", "Relu", "y", "z");
    pack_onnx_output(model, "z", "float16[batch, 3]");
    expect_only(examine(model), "graph-port-mismatch", 0, "`rectify` gives float32");
}
