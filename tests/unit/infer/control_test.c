/* Branches, loops, sequences and functions. */
#include "evaluate.h"
#include "format/onnx/fields.h"
#include "format/onnx/wire.h"

static const char *branch_on(const char *condition, const char *otherwise)
{
    return outcome_of(pack_format(test_arena,
                                  "input x float32[2, 3]\n%s\nIf c y\n"
                                  "graph then_branch\nRelu x a\noutput a\nend\n"
                                  "graph else_branch\n%s\noutput b\nend",
                                  condition, otherwise));
}

TEST(a_known_condition_picks_its_branch)
{
    ck_assert_str_eq(branch_on("stored c bool[] 0", "Transpose x b"), "float32[3, 2]");
    ck_assert_str_eq(branch_on("stored c bool[] 1", "MatMul x,x b"), "float32[2, 3]");
}

TEST(an_unknown_condition_keeps_what_both_branches_share)
{
    ck_assert_str_eq(branch_on("input c bool[]", "Concat x,x b axis=0"), "float32[?, 3]");
}

TEST(a_branch_fails_only_if_it_can_be_chosen)
{
    assert_contains(branch_on("input c bool[]", "MatMul x,x b"), "cannot multiply");
    ck_assert_str_eq(branch_on("input f float32[]\nIsNaN f c", "MatMul x,x b"), "float32");
}

TEST(both_branches_are_typed)
{
    assert_contains(branch_on("stored c bool[] 1", "Cast x b to=10"), "one type in both branches");
    assert_contains(branch_on("stored c bool[] 1", "Not x b"), "takes bool");
}

static const char *loop_for(const char *trips, const char *outputs)
{
    return outcome_of(pack_format(
        test_arena,
        "input x float32[1, 3]\n%s\nLoop n,,x %s\ngraph body\n"
        "input i int64[]\ninput c bool[]\ninput rows float32\n"
        "Concat rows,x more axis=0\nRelu x each\noutput c\noutput more\noutput each\nend",
        trips, outputs));
}

TEST(a_short_loop_is_unrolled)
{
    ck_assert_str_eq(loop_for("stored n int64[] 4", "y,z"), "float32[5, 3]");
    ck_assert_str_eq(loop_for("stored n int64[] 4", "z,y"), "float32[4, 1, 3]");
}

TEST(a_long_loop_keeps_what_its_rounds_do_not_change)
{
    ck_assert_str_eq(loop_for("input n int64[]", "y,z"), "float32[?, 3]");
    ck_assert_str_eq(loop_for("stored n int64[] 1000000000000", "z,y"), "float32[?, 1, 3]");
}

TEST(nested_loops_take_bounded_work)
{
    const char *listing = "Relu v w";
    for (int depth = 0; depth < 30; depth++)
        listing = pack_format(
            test_arena,
            "Loop n,,v %s\ngraph body\ninput i int64[]\ninput c bool[]\ninput v float32\n"
            "%s\noutput c\noutput w\nend",
            depth == 29 ? "y" : "w", listing);
    ck_assert_str_eq(
        outcome_of(pack_format(test_arena, "input v float32[2]\nstored n int64[] 60\n%s", listing)),
        "float32");
}

TEST(a_scan_stacks_its_results)
{
    ck_assert_str_eq(
        outcome_of("input s float32[2]\ninput x float32[7, 2]\nScan s,x last,y num_scan_inputs=1\n"
                   "graph body\ninput sum float32\ninput row float32\nAdd sum,row next\n"
                   "output next\noutput next\nend"),
        "float32[7, 2]");
}

TEST(the_items_of_a_sequence_keep_their_shapes)
{
    const char *parts = "input x float32[2, 7]\nstored three int64[] 3\nstored last int64[] -1\n"
                        "SplitToSequence x,three s axis=1\n";
    ck_assert_str_eq(outcome_of(pack_format(test_arena, "%sSequenceAt s,last y", parts)),
                     "float32[2, 1]");
    ck_assert_str_eq(
        outcome_of(pack_format(test_arena, "%sSequenceInsert s,x t\nConcatFromSequence t y axis=1",
                               parts)),
        "float32[2, 14]");
    assert_contains(outcome_of(pack_format(test_arena, "%sSequenceAt s,three y", parts)),
                    "has 3 items");
}

static struct pack_buffer node_message(const char *op, const char *input, const char *output)
{
    struct pack_buffer node = {.arena = test_arena};
    pack_wire_put_text(&node, ONNX_NODE_INPUT, input);
    pack_wire_put_text(&node, ONNX_NODE_OUTPUT, output);
    pack_wire_put_text(&node, ONNX_NODE_OP, op);
    return node;
}

/* The listing, with a function `Mine` from `a` to `b` that has these nodes. */
static const struct pack_infer_plan *with_function(const char *listing,
                                                   const struct pack_buffer *nodes, size_t count)
{
    struct pack_buffer function = {.arena = test_arena}, model = function;
    pack_wire_put_text(&function, ONNX_FUNCTION_NAME, "Mine");
    pack_wire_put_text(&function, ONNX_FUNCTION_INPUT, "a");
    pack_wire_put_text(&function, ONNX_FUNCTION_OUTPUT, "b");
    for (size_t i = 0; i < count; i++)
        pack_wire_put_bytes(&function, ONNX_FUNCTION_NODE, nodes[i].data, nodes[i].length);
    struct pack_slice graph = test_graph_from_text(listing);
    pack_buffer_add(&model, graph.data, graph.length);
    pack_wire_put_bytes(&model, ONNX_MODEL_FUNCTION, function.data, function.length);
    return prepare_bytes(pack_text_in(&model));
}

TEST(each_call_of_a_function_has_its_own_attributes)
{
    struct pack_buffer flatten = node_message("Flatten", "a", "b"), axis = {.arena = test_arena};
    pack_wire_put_text(&axis, ONNX_ATTRIBUTE_NAME, "axis");
    pack_wire_put_int(&axis, ONNX_ATTRIBUTE_TYPE, PACK_ATTRIBUTE_INT);
    pack_wire_put_text(&axis, ONNX_ATTRIBUTE_REFERENCE, "at");
    pack_wire_put_bytes(&flatten, ONNX_NODE_ATTRIBUTE, axis.data, axis.length);
    const struct pack_infer_plan *plan =
        with_function("input x int32[2, 3, 4]\nMine x p at=2\nMine x q\n"
                      "output p\noutput q",
                      &flatten, 1);
    const struct pack_dry_tensor *outputs = pack_infer_declared(plan)->outputs;
    ck_assert_str_eq(pack_dry_format(test_arena, &outputs[0]), "int32[6, 4]");
    ck_assert_str_eq(pack_dry_format(test_arena, &outputs[1]), "int32[2, 12]");
}

TEST(a_function_that_calls_itself_takes_bounded_work)
{
    struct pack_buffer calls[] = {node_message("Mine", "a", "t"), node_message("Mine", "t", "b")};
    const struct pack_infer_plan *plan =
        with_function("input x float32[2]\nMine x y\noutput y", calls, 2);
    ck_assert_str_eq(outcome(pack_infer_declared(plan)), "unknown");
    ck_assert_str_eq(pack_infer_without_rule(plan)->items[0], "Mine");
}
