/* Adapters on one product, against the same graph with the adapters merged into its weight. The
 * weight is square, so that only the graph shows which way round it is. */
#include <math.h>

#include "fixture.h"

enum {
    SIZE = 48,
    RANK = 2,
    ALPHA = 3,
    ADAPTERS = 2,
};

enum form {
    DIRECT,
    TRANSPOSED,
    GEMM,
    QUANTIZED, /* its merged twin is a plain product */
    OVERLAY,   /* a step applies the adapters, on top of the graph's product */
};

static const struct variant {
    const char *dtype;
    enum form form;
    bool external;
    int offset, width; /* of the slice */
} variants[] = {
    {"float32", DIRECT, false, 0, SIZE},    {"float32", DIRECT, true, 8, 16},
    {"float32", TRANSPOSED, true, 0, SIZE}, {"float16", TRANSPOSED, false, 0, SIZE},
    {"float16", TRANSPOSED, true, 40, 8},   {"float32", GEMM, false, 0, SIZE},
    {"float32", OVERLAY, false, 4, 20},     {"float32", QUANTIZED, false, 0, SIZE},
};

/* Small multiples of 1/8, which float16 holds exactly. */
static double number(uint64_t seed, int row, int column)
{
    uint64_t state = seed * 1000003 + (uint64_t)row * SIZE + (uint64_t)column;
    return ((double)(test_random(&state) % 9) - 4) / 8;
}

static double merged(const struct variant *variant, const double *scales, int out, int in)
{
    double weight = number(0, out, in);
    int row = out - variant->offset;
    for (int adapter = 0; adapter < ADAPTERS && row >= 0 && row < variant->width; adapter++) {
        for (int r = 0; r < RANK; r++)
            weight += scales[adapter] * ALPHA / RANK * number(20 + adapter, row, r) *
                      number(10 + adapter, r, in);
    }
    return weight;
}

static void save_model(const char *pack, const struct variant *variant, const double *scales)
{
    struct pack_tensor *weight = pack_tensor_create(
        test_arena, pack_dtype_from_name(variant->dtype), 2, (int64_t[]){SIZE, SIZE});
    bool out_by_in = variant->form == TRANSPOSED || variant->form == GEMM;
    for (int out = 0; out < SIZE; out++) {
        for (int in = 0; in < SIZE; in++)
            pack_tensor_set_real(weight, out_by_in ? out * SIZE + in : in * SIZE + out,
                                 merged(variant, scales, out, in));
    }
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    const char *type = pack_tensor_describe(test_arena, weight);
    const char *activation = pack_format(test_arena, "%s[?, %d]", variant->dtype, SIZE);
    pack_onnx_input(graph, "x", activation);
    pack_onnx_output(graph, "y", activation);
    if (variant->external) {
        test_write_bytes(pack, "data/w.bin",
                         (struct pack_slice){weight->data, pack_tensor_bytes(weight)});
        pack_onnx_external(graph, "w", type, "data/w.bin", 0, pack_tensor_bytes(weight));
    } else {
        pack_onnx_initializer(graph, "w", type, weight->data, pack_tensor_bytes(weight));
    }
    if (variant->form == TRANSPOSED)
        pack_onnx_node(graph, "turn", "Transpose", "w", "turned");
    pack_onnx_node(graph, "product", variant->form == GEMM ? "Gemm" : "MatMul",
                   variant->form == TRANSPOSED ? "x,turned" : "x,w", "y");
    if (variant->form == GEMM)
        pack_onnx_int(graph, "transB", 1);
    fixture_save(pack, "model.onnx", graph);
}

/* Four bits hold the base weights exactly, as eighths around a zero point of 8. */
static void save_quantized(const char *pack)
{
    uint8_t packed[SIZE * SIZE / 2] = {0};
    float steps[SIZE * SIZE / 16];
    for (int i = 0; i < SIZE * SIZE; i++) {
        packed[i / 2] |= (int)(number(0, i / SIZE, i % SIZE) * 8 + 8) << i % 2 * 4;
        steps[i / 16] = 0.125F;
    }
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_opset(graph, "com.microsoft", 1);
    pack_onnx_input(graph, "x", "float32[?, 48]");
    pack_onnx_output(graph, "y", "float32[?, 48]");
    pack_onnx_initializer(graph, "w", "uint8[48, 3, 8]", packed, sizeof packed);
    pack_onnx_initializer(graph, "steps", "float32[48, 3]", steps, sizeof steps);
    pack_onnx_node(graph, "product", "com.microsoft:MatMulNBits", "x,w,steps", "y");
    pack_onnx_int(graph, "K", SIZE);
    pack_onnx_int(graph, "N", SIZE);
    pack_onnx_int(graph, "bits", 4);
    pack_onnx_int(graph, "block_size", 16);
    fixture_save(pack, "model.onnx", graph);
}

static const char *numbers(uint64_t seed, int rows, int columns)
{
    struct pack_buffer text = {.arena = test_arena};
    for (int i = 0; i < rows * columns; i++)
        pack_buffer_printf(&text, "%s%g", i ? "," : "", number(seed, i / columns, i % columns));
    return text.data;
}

static const char *adapter_pack(const struct variant *variant)
{
    const char *pack = fixture_pack("adapted");
    test_replace(pack, METADATA, NULL, "&dtype float32",
                 pack_format(test_arena, "&dtype %s", variant->dtype));
    test_replace(pack, METADATA, NULL, "offset: 0, width: 48",
                 pack_format(test_arena, "offset: %d, width: %d", variant->offset, variant->width));
    if (variant->form == OVERLAY)
        test_replace(pack, METADATA, NULL, "outputs: {y: y}}",
                     "outputs: {y: base}}\n"
                     "    - {kind: invoke, component: overlay, inputs: {input: x, base: base}, "
                     "outputs: {output: y}}");
    if (variant->form == QUANTIZED)
        save_quantized(pack);
    else
        save_model(pack, variant, (double[]){0, 0});
    for (int adapter = 0; adapter < ADAPTERS; adapter++)
        test_write(pack, adapter ? "adapters/second/a.json" : "adapters/first/a.json",
                   pack_format(test_arena, "{\"targets\": {\"k\": {\"a\": [%s], \"b\": [%s]}}}",
                               numbers(10 + adapter, RANK, SIZE),
                               numbers(20 + adapter, variant->width, RANK)));
    return pack;
}

static struct pack_request request_of(const struct variant *variant, int rows, const char *more)
{
    return fixture_request(pack_format(test_arena, TENSOR("x", "%s", "%d, 48", "%s") "%s",
                                       variant->dtype, rows, numbers(30, rows, SIZE), more));
}

static const struct pack_tensor *product(const char *pack, struct pack_request request)
{
    struct pack_result result = {0};
    assert_ok(pack_run_path(test_arena, pack, &request, &result, &test_error));
    return result.outputs.items[0].whole;
}

static double distance(const struct pack_tensor *left, const struct pack_tensor *right, size_t row)
{
    double most = 0;
    for (size_t i = row * SIZE; i < (row + 1) * SIZE; i++)
        most = fmax(most, fabs(pack_tensor_real(left, i) - pack_tensor_real(right, i)));
    return most;
}

#define SELECTION(rows, ids, counts, scales)                                                       \
    "," TENSOR("ids", "int64", rows ", 2", ids) "," TENSOR(                                        \
        "counts", "int64", rows, counts) "," TENSOR("scales", "float32", rows ", 2", scales)

TEST_EACH(each_row_matches_its_own_merged_weights, PACK_COUNT_OF(variants))
{
    static const double scales[][ADAPTERS] = {{1, 0}, {0, 0}, {0.5, -2}, {0, 0}};
    const struct variant *variant = &variants[_i];
    const char *pack = adapter_pack(variant);
    const struct pack_tensor *base = product(pack, request_of(variant, 4, ""));
    const struct pack_tensor *adapted =
        product(pack, request_of(variant, 4,
                                 SELECTION("4", "1, -1, -1, -1, 0, 1, 0, -1", "1, 0, 2, 1",
                                           "1, 0, 0, 0, -2, 0.5, 0, 0")));
    for (size_t row = 0; row < PACK_COUNT_OF(scales); row++) {
        if (scales[row][0] == 0) {
            ck_assert_double_eq(distance(adapted, base, row), 0);
            continue;
        }
        ck_assert_double_gt(distance(adapted, base, row), 0.2);
        save_model(pack, variant, scales[row]);
        ck_assert_double_lt(distance(adapted, product(pack, request_of(variant, 4, "")), row),
                            pack_streq(variant->dtype, "float16") ? 0.02 : 1e-5);
    }
}

static struct pack_request choosing(const char *name, double scale)
{
    struct pack_request request = request_of(&variants[1], 1, "");
    PACK_APPEND(test_arena, request.adapters, (struct pack_adapter_choice){name, scale});
    return request;
}

TEST(a_name_selects_the_same_as_an_index)
{
    const char *pack = adapter_pack(&variants[1]);
    ck_assert_str_eq(
        fixture_run(pack, choosing("second", 0.25)),
        fixture_run(pack, request_of(&variants[1], 1, SELECTION("1", "0, -1", "1", "0.25, 0"))));
}

static const struct {
    const char *selection, *refusal;
} bad_selections[] = {
    {SELECTION("1", "5, -1", "1", "1, 0"), "2: the request selects the adapter of index 5"},
    {SELECTION("1", "0, 0", "2", "1, 1"), "2: adapter `second` is selected twice"},
    {SELECTION("1", "0, 1", "1", "1, 1"), "2: adapter slot 1 is past the count of 1"},
    {SELECTION("1", "0, 1", "3", "1, 1"), "2: the request counts 3 adapters"},
    {SELECTION("1", "1, -1", "1", "NaN, 0"), "2: the scale of adapter `first` is not finite"},
};

TEST_EACH(a_bad_selection_is_refused, PACK_COUNT_OF(bad_selections))
{
    struct pack_request request = request_of(&variants[0], 1, bad_selections[_i].selection);
    assert_contains(fixture_run(adapter_pack(&variants[0]), request), bad_selections[_i].refusal);
}

TEST(a_target_that_no_step_would_use_is_refused)
{
    const char *pack = adapter_pack(&variants[1]);
    test_replace(pack, METADATA, NULL,
                 "    - {kind: invoke, component: model, inputs: {x: x}, outputs: {y: y}}\n", "");
    test_replace(pack, "inference_metadata.yaml", NULL, "value: y", "value: x");
    assert_contains(fixture_run(pack, choosing("first", 1)),
                    "3: adapter `first` cannot be applied: its target `t` is in no graph");
}

TEST(a_broken_adapter_refuses_only_the_runs_that_select_it)
{
    const char *pack = adapter_pack(&variants[1]);
    const char *before = fixture_run(pack, choosing("second", 1));
    test_resize(pack, "adapters/first/a.json", 40);
    assert_contains(before, "out float32[1, 48]");
    ck_assert_str_eq(fixture_run(pack, choosing("second", 1)), before);
    assert_contains(fixture_run(pack, choosing("first", 1)), "1: adapter `first` has an error");
}
