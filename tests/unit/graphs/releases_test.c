/* Graphs against what each release of ONNX Runtime takes and tolerates. */
#include "runtime/node.h"
#include "runtime/target.h"
#include "support/attributes.h"
#include "unit/graphs/models.h"

static const struct pack_sink *examine_on(struct pack_onnx_builder *model, int32_t release)
{
    struct pack_target target = {.ort = release};
    return examine_bytes(pack_onnx_finish(model),
                         &(struct pack_validate_options){.target = &target});
}

static struct pack_onnx_builder *with_contributed(const char *op, const char *inputs)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "com.microsoft", 1);
    pack_onnx_input(model, "free", "float32");
    pack_onnx_node(model, "extra", pack_format(test_arena, "com.microsoft:%s", op), inputs, "z");
    return model;
}

TEST(the_tables_hold_the_limits_of_each_release)
{
    ck_assert_int_eq(pack_ort_max_ir_version(PACK_RELEASE(1, 23, 2)), 11);
    ck_assert_int_eq(pack_ort_max_opset("", PACK_RELEASE(1, 14, 0)), 18);
    ck_assert_int_eq(pack_ort_max_opset("", PACK_RELEASE(1, 31, 1)), 26);
    ck_assert_int_eq(pack_ort_max_opset("", PACK_RELEASE(1, 32, 0)), 28);
    ck_assert_int_eq(pack_ort_max_opset("com.ryzenai", pack_ort_newest()), 0);
    const struct pack_operator *op;
    for (size_t i = 0; (op = pack_operator_at(i)); i++)
        ck_assert_ptr_eq(pack_operator_find(pack_ort_domain_at(op->domain)->name, op->name), op);
}

TEST(kernels_go_by_provider_and_type)
{
    int32_t release = pack_ort_newest();
    const struct pack_signature *product =
        pack_operator_signature(pack_operator_find("", "MatMul"), 17, release);
    ck_assert_int_eq(product->since, 13);
    struct pack_value_type bound[PACK_OPERATOR_CONSTRAINTS] = {{PACK_KIND_TENSOR, PACK_BFLOAT16}};
    ck_assert(!pack_kernel_exists(product, PACK_PROVIDER_CPU, release, bound));
    ck_assert(pack_kernel_exists(product, PACK_PROVIDER_CUDA, release, bound));
    bound[0].dtype = PACK_INT64;
    ck_assert(pack_kernel_exists(product, PACK_PROVIDER_CPU, release, bound));
    ck_assert(!pack_kernel_exists(product, PACK_PROVIDER_CUDA, release, bound));
}

TEST(releases_are_read_and_written)
{
    ck_assert_int_eq(pack_release_parse("1.24"), PACK_RELEASE(1, 24, 0));
    ck_assert_int_gt(pack_release_parse("1.99999999999999999999"), pack_ort_newest());
    ck_assert_str_eq(pack_release_format(test_arena, pack_release_parse("0.11.3")), "0.11.3");
    ck_assert_int_eq(pack_release_parse("1.2.3.4"), 0);
}

TEST(a_contributed_operator_needs_the_release_that_brought_it)
{
    struct pack_onnx_builder *model = with_contributed("CausalConvWithState", "free,free");
    expect_finding(examine_on(model, PACK_RELEASE(1, 24, 0)), "graph-unknown-operator", 0,
                   "ONNX Runtime 1.24 lacks");
}

TEST(attributes_have_a_type_and_come_once)
{
    expect_clean(examine(with_contributed("QuickGelu", "free")));
    struct pack_onnx_builder *model = with_contributed("QuickGelu", "free");
    pack_onnx_int(model, "alpha", 1);
    expect_only(examine(model), "graph-node-signature", 0,
                "as INT, where its operator takes FLOAT");
    model = sound_model();
    pack_onnx_node(model, "", "Softmax", "y", "z");
    pack_onnx_int(model, "axis", 1);
    pack_onnx_int(model, "axis", 1);
    expect_only(examine(model), "graph-node-signature", 0, "`axis` twice");
}

TEST(what_no_release_has_is_left_to_a_later_target)
{
    struct pack_onnx_builder *models[] = {with_contributed("Teleport", "free"),
                                          with_contributed("QuickGelu", "free,free"),
                                          sound_model()};
    static const char *const rules[] = {"graph-unknown-operator", "graph-node-signature",
                                        "graph-version-unsupported"};
    pack_onnx_opset(models[2], "", 40);
    for (size_t i = 0; i < PACK_COUNT_OF(models); i++) {
        ck_assert_int_eq(expect_only(examine(models[i]), rules[i], 0, NULL)->severity, PACK_ERROR);
        const struct pack_sink *sink = examine_on(models[i], PACK_RELEASE(9, 0, 0));
        expect_clean(sink);
        assert_contains(sink->unchecked.items[0].reason, "later");
    }
}

TEST(every_known_domain_has_a_limit)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "com.microsoft", 2);
    expect_only(examine(model), "graph-version-unsupported", 0, "`com.microsoft` opset 2");
}

TEST(a_missing_import_is_an_error_only_for_an_unknown_domain)
{
    static const char *const ops[] = {"com.microsoft:FastGelu", "com.example:FastGelu"};
    for (size_t i = 0; i < PACK_COUNT_OF(ops); i++) {
        struct pack_onnx_builder *model = sound_model();
        pack_onnx_node(model, "", ops[i], "y", "z");
        ck_assert_int_eq(
            expect_only(examine(model), "graph-domain-not-imported", 0, NULL)->severity,
            i ? PACK_ERROR : PACK_WARNING);
    }
}

TEST(a_constant_is_taken_for_an_initializer)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_node(model, "product", "Constant", "", "one");
    pack_onnx_int(model, "value_int", 1);
    expect_clean(examine(model));
    expect_finding(examine(model), "graph-constant-name", 0, "`product`");
    pack_onnx_node(model, "", "Constant", "", "one");
    pack_onnx_int(model, "value_int", 2);
    ck_assert_int_eq(expect_only(examine(model), "graph-duplicate-name", 0, "`one`")->severity,
                     PACK_WARNING);
}

static const struct pack_sink *examine_branches(const char *made, const char *output)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_input(model, "condition", "bool[]");
    pack_onnx_node(model, "choice", "If", "condition", "chosen");
    for (int i = 0; i < 2; i++) {
        struct pack_onnx_builder *branch = pack_onnx_begin(test_arena);
        pack_onnx_node(branch, "inner", "Relu", "y", i ? made : "result");
        pack_onnx_output(branch, i ? output : "result", "float32");
        test_onnx_subgraph(test_arena, model, i ? "then_branch" : "else_branch", branch);
    }
    return examine(model);
}

TEST(a_subgraph_neither_redefines_nor_returns_an_outer_value)
{
    expect_clean(examine_branches("chosen", "chosen"));
    expect_only(examine_branches("x", "x"), "graph-duplicate-name", 0, "around it already has");
    expect_only(examine_branches("result", "y"), "graph-undefined-output", 0, "Identity");
}

TEST(functions_are_held_to_what_the_runtime_inlines)
{
    expect_only(examine_function("y,y", "", "Relu", "argument"), "graph-node-signature", 0,
                "has 2 inputs, where its function has 1");
    expect_only(examine_function("y", "local", "Twice", "argument"), "graph-cycle", 0,
                "recursively");
    expect_only(examine_function("y", "com.microsoft", "Gelu", "argument"),
                "graph-domain-not-imported", 0, "the function does not import");
    expect_only(examine_function("y", "", "Gelu", "argument"), "graph-unknown-operator", 0,
                "the graph imports opset 17");
}

TEST(recursion_is_blamed_on_a_function_of_the_cycle)
{
    struct pack_buffer model = calling_model("y");
    put_function(&model, "Middle", "local", "Leaf", "argument");
    put_function(&model, "Leaf", "", "Relu", "argument");
    put_function(&model, "Twice", "local", "Middle Twice", "argument");
    expect_only(examine_bytes((struct pack_slice){model.data, model.length}, NULL), "graph-cycle",
                0, "function `Twice` is called recursively");
}
