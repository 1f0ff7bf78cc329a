/* The findings of the dry run on a graph by itself. */
#include "models.h"
#include "runtime/target.h"
#include "support/graph_text.h"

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

static const struct pack_sink *examine_for(enum pack_provider provider, const char *dtype)
{
    const struct pack_target target = {.provider = provider};
    const char *listing =
        pack_format(test_arena, "input x %s[2]\nMul x,x square\nAdd x,square y", dtype);
    return examine_bytes(test_graph_from_text(listing),
                         &(struct pack_validate_options){.target = &target});
}

TEST(a_missing_kernel_is_an_error_for_a_named_provider)
{
    const char *text = "cannot run Mul node `square` on bfloat16";
    const struct pack_diag *diag =
        expect_only(examine_for(PACK_PROVIDER_CPU, "bfloat16"), "graph-missing-kernel", 0, text);
    ck_assert_int_eq(diag->severity, PACK_ERROR);
    ck_assert_uint_eq(diag->more, 1);
    diag =
        expect_only(examine_for(PACK_PROVIDER_NONE, "bfloat16"), "graph-missing-kernel", 0, text);
    ck_assert_int_eq(diag->severity, PACK_WARNING);
    expect_clean(examine_for(PACK_PROVIDER_CUDA, "bfloat16"));
    expect_clean(examine_for(PACK_PROVIDER_OTHER, "bfloat16"));
}

TEST(a_node_may_run_between_casts_or_as_a_function)
{
    expect_clean(examine_bytes(test_graph_from_text("input x float16[2]\nErf x y"), NULL));
    expect_clean(
        examine_bytes(test_graph_from_text("opset 18\ninput x float32[2]\nMish x y"), NULL));
    expect_only(
        examine_bytes(test_graph_from_text("opset 22\ninput x bfloat16[2]\nMish x y"), NULL),
        "graph-missing-kernel", 0, "Mish");
}

TEST(a_constant_may_have_a_type_that_its_opset_lacks)
{
    expect_clean(examine_bytes(test_graph_from_text("opset 8\nConstant  y value_int=3"), NULL));
}
