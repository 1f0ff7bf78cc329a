/* Nodes against their operator's form in each opset, and the paths of caches through them. */
#include "support/attributes.h"
#include "unit/graphs/models.h"

static const struct pack_sink *examine_attribute(int64_t opset, const char *op, const char *inputs,
                                                 const char *attribute)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "", opset);
    pack_onnx_node(model, "extra", op, inputs, "z");
    test_onnx_ints(test_arena, model, attribute, (const int64_t[]){0}, 1);
    return examine(model);
}

TEST(a_node_is_held_to_the_form_of_the_imported_opset)
{
    ck_assert_uint_eq(examine_attribute(12, "Unsqueeze", "y", "axes")->diags.count, 0);
    expect_only(examine_attribute(13, "Unsqueeze", "y", "axes"), "graph-node-signature", 0,
                "its form before opset 13");
    ck_assert_uint_eq(examine_attribute(17, "ReduceMean", "y", "axes")->diags.count, 0);
    expect_only(examine_attribute(20, "ReduceMean", "y", "axes"), "graph-node-signature", 0,
                "its form before opset 18");
}

TEST(an_opset_that_is_too_old_is_one_finding)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "", 12);
    pack_onnx_node(model, "", "Unsqueeze", "y,y", "z");
    pack_onnx_node(model, "", "Trilu", "y", "upper");
    expect_only(examine(model), "graph-unknown-operator", 0, "needs opset 14");
}

TEST(attributes_that_onnx_leaves_open_pass)
{
    ck_assert_uint_eq(examine_attribute(17, "Relu", "y", "__private")->diags.count, 0);
    ck_assert_uint_eq(examine_attribute(17, "LayerNormalization", "y,y", "odd")->diags.count, 0);
}

/* The first output extends the first input, and the second the second. */
static const struct pack_sink *examine_caches(const char *first, const char *second)
{
    const char *pasts[] = {"past.0.key", "past.0.value"}, *presents[] = {first, second};
    struct pack_onnx_builder *model = sound_model();
    for (size_t i = 0; i < PACK_COUNT_OF(pasts); i++) {
        pack_onnx_input(model, pasts[i], "float32[seen, 2]");
        pack_onnx_output(model, presents[i], "float32[total, 2]");
        pack_onnx_node(model, "", "Concat", pack_format(test_arena, "%s,x", pasts[i]), presents[i]);
        pack_onnx_int(model, "axis", 0);
    }
    return examine(model);
}

TEST(two_outputs_that_changed_places_are_one_finding)
{
    ck_assert_uint_eq(examine_caches("present.0.key", "present.0.value")->diags.count, 0);
    expect_only(examine_caches("present.0.value", "present.0.key"), "graph-crossed-cache", 0,
                "from the input `past.0.key`, and not from `past.0.value`");
}

TEST(outputs_may_be_numbered_apart_from_inputs)
{
    ck_assert_uint_eq(examine_caches("present.1.key", "present.1.value")->diags.count, 0);
}
