/* Evaluating one plan for several requests: origins, ranges, causes and memory. */
#include "evaluate.h"
#include "format/onnx/build.h"

static const char length_tag[] = "length";

/* Feeds the only input as [1, length], with every element 1. */
static struct pack_evaluation request(const struct pack_infer_plan *plan, int64_t length)
{
    struct pack_num dims[] = {PACK_NUM(1), pack_num_given(test_arena, length, length_tag)};
    const struct pack_dry_tensor fed = {
        .rank = 2, .dims = dims, .least = PACK_NUM(1), .most = PACK_NUM(1)};
    return pack_infer_evaluate(test_arena, plan, (const struct pack_dry_tensor *[]){&fed});
}

static const char positions[] = "input mask int64[1, length]\nstored one int64[] 1\n"
                                "stored table float32[100, 8]\nCumSum mask,one counts\n"
                                "Sub counts,one places\nGather table,places y\noutput y";

TEST(an_index_passes_its_table_only_at_the_last_position)
{
    const struct pack_infer_plan *plan = prepare(positions);
    ck_assert_str_eq(outcome(pack_infer_declared(plan)), "float32[1, ?, 8]");
    struct pack_evaluation beyond = request(plan, 101), within = request(plan, 100);
    ck_assert_str_eq(outcome(&within), "float32[1, 100, 8]");
    ck_assert_str_eq(outcome(&beyond),
                     "reads index 100 of `table` (float32[100, 8]), which has 100 on axis 0");
}

TEST(a_failure_says_where_its_numbers_came_from)
{
    struct pack_failure failure = request(prepare(positions), 101).failures.items[0];
    struct pack_origin_list found = pack_num_origins(failure.found);
    ck_assert_str_eq(pack_origin_format(test_arena, found.items[0]), "axis 1 of the input `mask`");
    ck_assert_ptr_eq(found.items[1]->tag, length_tag);
    ck_assert_str_eq(pack_origin_format(test_arena, failure.expected.origin),
                     "axis 0 of the stored tensor `table`");
}

TEST(sizes_are_followed_through_a_computed_shape)
{
    struct pack_evaluation result =
        request(prepare("input x float32[1, n]\nstored last int64[1] -1\nstored two int64[1] 2\n"
                        "Reshape x,target y\nConcat half,two target axis=0\nDiv size,two half\n"
                        "Gather shape,last size\nShape x shape\noutput y"),
                10);
    ck_assert_str_eq(outcome(&result), "float32[5, 2]");
}

static const char layers[] =
    "input x float32[1, n]\nstored a float32[4]\nstored b float32[4]\n"
    "stored c float32[2, 2]\nstored d float32[3, 3]\nAdd x,a y\nMul x,b z\n"
    "Relu y after\nMatMul c,d other\noutput y";

TEST(one_cause_gives_one_failure)
{
    const struct pack_infer_plan *plan = prepare(layers);
    ck_assert_uint_eq(pack_infer_declared(plan)->failures.count, 1);
    ck_assert_uint_eq(request(plan, 4).failures.count, 0);
    struct pack_evaluation result = request(plan, 5);
    ck_assert_uint_eq(result.failures.count, 1);
    ck_assert_str_eq(result.failures.items[0].node->name, "y");
    ck_assert_uint_eq(result.failures.items[0].more, 1);
}

TEST(two_causes_give_two_failures)
{
    const struct pack_infer_plan *plan =
        prepare("input a float32[2]\ninput b float32[3]\ninput c float32[4, 5]\n"
                "Add a,b y\nMatMul c,c z");
    ck_assert_uint_eq(pack_infer_declared(plan)->failures.count, 2);
}

TEST(the_peak_counts_the_values_that_live_together)
{
    const struct pack_infer_plan *plan =
        prepare("input x float32[1, n]\nRelu x a\nRelu a b\nAdd a,b c\n"
                "Identity c d\nRelu d y\noutput y");
    ck_assert_uint_eq(request(plan, 1000).peak_bytes, sizeof(float) * 1000 * 3);
}

TEST(an_operator_without_a_rule_is_listed_and_keeps_its_type)
{
    const struct pack_infer_plan *plan =
        prepare("input x float32[2, 2]\n:Inverse x a\n:Inverse a y\noutput y");
    ck_assert_str_eq(outcome(pack_infer_declared(plan)), "float32");
    ck_assert_uint_eq(pack_infer_without_rule(plan)->count, 1);
    ck_assert_str_eq(pack_infer_without_rule(plan)->items[0], "com.microsoft.Inverse");
}

TEST(a_shape_in_a_data_file_is_read)
{
    static const int64_t data[] = {0, 3, -1};
    struct pack_onnx_builder *model = pack_onnx_begin(test_arena);
    pack_onnx_input(model, "x", "float32[12]");
    pack_onnx_external(model, "shape", "int64[2]", "data", sizeof *data, 2 * sizeof *data);
    pack_onnx_node(model, "", "Reshape", "x,shape", "y");
    pack_onnx_output(model, "y", "float32");
    struct pack_store *store = pack_store_in_memory(test_arena);
    pack_store_add(store, "data", (struct pack_slice){(const char *)data, sizeof data});
    const struct pack_graph *graph =
        pack_graph_read(pack_store_add(store, "model.onnx", pack_onnx_finish(model)));
    ck_assert_str_eq(outcome(pack_infer_declared(pack_infer_prepare(graph, pack_ort_newest()))),
                     "float32[3, 4]");
}

TEST(folding_stops_at_its_limit)
{
    struct pack_buffer listing = {.arena = test_arena};
    pack_buffer_puts(&listing, "stored a int64[64] 1\n");
    for (int i = 0; i < PACK_MAX_DRY_RUN_NUMBERS / (100 * PACK_MAX_FOLDED_ELEMENTS); i++) {
        pack_buffer_puts(&listing, "Max a");
        for (int operand = 1; operand < 100; operand++)
            pack_buffer_puts(&listing, ",a");
        pack_buffer_printf(&listing, " most%d\n", i);
    }
    pack_buffer_puts(&listing, "Neg a y\noutput y");
    const struct pack_evaluation *result = pack_infer_declared(prepare(listing.data));
    ck_assert(result->is_cut_short);
    ck_assert_str_eq(outcome(result), "int64");
}

TEST(a_wrong_rank_gives_one_failure)
{
    const struct pack_infer_plan *plan =
        prepare("input x float32[2]\nRelu x a\nTrilu a y\nDet x z");
    ck_assert_uint_eq(pack_infer_declared(plan)->failures.count, 1);
}
