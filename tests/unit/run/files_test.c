/* Requests and saved results coming in, and files going out. */
#include <math.h>

#include "fixture.h"
#include "render/run/formats.h"
#include "run/files/expect.h"
#include "run/files/export.h"

#define REQUEST(inputs) "{\"inputs\": {" inputs "}}"

static const struct {
    const char *text, *refusal;
} bad_requests[] = {
    {"{\"inputs\": {\n\"x\": [1,]}}", "r.json:2:"},
    {"[1, 2]", "r.json is not a request"},
    {"{\"inputs\": {}, \"adapters\": []}", "unknown key `adapters`"},
    {REQUEST("\"x\": 1, \"x\": 2"), "duplicate object key"},
    {REQUEST("\"x\": [1, 2]"), "input `x`: expected an object"},
    {REQUEST(TENSOR("x", "string", "1", "\"a\"")), "`string` is not a numeric or bool dtype"},
    {REQUEST(TENSOR("x", "int64", "-1", "")), "`shape` must be a list"},
    {REQUEST(TENSOR("x", "int64", "4294967296, 4294967296", "")), "`shape` must be a list"},
    {REQUEST(TENSOR("x", "int64", "1, 2", "[1, 2]")), "one flat list"},
    {REQUEST(TENSOR("x", "int64", "3", "1, 2")), "calls for 3 elements, and `data` has 2"},
    {REQUEST(TENSOR("x", "int64", "2", "1, 2.5")), "element 1 of `data` is not a valid int64"},
    {REQUEST(TENSOR("x", "uint8", "1", "256")), "not a valid uint8"},
    {REQUEST(TENSOR("x", "int8", "1", "-129")), "not a valid int8"},
    {REQUEST(TENSOR("x", "bool", "1", "1")), "not a valid bool"},
    {REQUEST(TENSOR("x", "float16", "1", "70000")), "not a valid float16"},
};

TEST_EACH(a_bad_request_names_its_fault, PACK_COUNT_OF(bad_requests))
{
    struct pack_request request = PACK_REQUEST_INIT;
    ck_assert_int_eq(pack_request_parse(test_arena, "r.json", pack_text_of(bad_requests[_i].text),
                                        &request, &test_error),
                     PACK_FAILED);
    assert_contains(test_error.message, bad_requests[_i].refusal);
}

TEST(a_request_may_be_saved_by_windows_or_python)
{
    struct pack_request request = PACK_REQUEST_INIT;
    const char *text =
        "\xEF\xBB\xBF" REQUEST(TENSOR("\\\" NaN", "fp32", "3.0", "NaN,\r\n-Infinity, 2")) "\r\n";
    assert_ok(pack_request_parse(test_arena, "r.json", pack_text_of(text), &request, &test_error));
    const float *values = request.inputs.items[0].tensor->data;
    ck_assert_str_eq(request.inputs.items[0].name, "\" NaN");
    ck_assert(isnan(values[0]) && values[1] == -INFINITY && values[2] == 2);
}

/* A result whose outputs are the tensors of a request. */
static struct pack_result result_of(const char *tensors)
{
    struct pack_request request = fixture_request(tensors);
    struct pack_result result = {0};
    PACK_EACH (input, request.inputs) {
        struct pack_output *output = PACK_NEW(test_arena, struct pack_output);
        output->name.text = input->name;
        PACK_APPEND(test_arena, result.outputs,
                    (struct pack_result_output){output, input->tensor, {&input->tensor, 1, 1}});
    }
    return result;
}

static const char *difference(const struct pack_result *result, const char *saved)
{
    struct pack_expectation expectation;
    assert_ok(pack_expectation_parse(test_arena, "e.json", pack_text_of(saved), &expectation,
                                     &test_error));
    return pack_expectation_check(test_arena, &expectation, result, &test_error) == PACK_OK
               ? ""
               : test_error.message;
}

#define FLOATS(data) TENSOR("y", "float32", "2, 2", data)

static const struct {
    const char *expected, *found, *difference;
} comparisons[] = {
    {FLOATS("0, 100, NaN, Infinity"), FLOATS("0.000009, 100.009, NaN, Infinity"), ""},
    {FLOATS("0, 0, 100, 0"), FLOATS("0, 0, 100.02, 1"),
     "output `y`: at [1, 0], expected 100, found 100.02"},
    {FLOATS("0, 0, 0, 0"), FLOATS("0, NaN, 0, 0"), "output `y`: at [0, 1], expected 0, found nan"},
    {FLOATS("Infinity, 0, 0, 0"), FLOATS("1, 0, 0, 0"),
     "output `y`: at [0, 0], expected inf, found 1"},
    {TENSOR("y", "int64", "1, 3", "4, 5, 6"), TENSOR("y", "int64", "1, 2", "4, 9"),
     "output `y`: at [0, 1], expected 5, found 9; expected int64[1, 3], found int64[1, 2]"},
    {TENSOR("y", "int32", "", "4"), TENSOR("y", "int64", "", "4"),
     "output `y`: expected int32[], found int64[]"},
    {"\"y\": {\"dtype\": \"int64\", \"rows\": []}", TENSOR("y", "int64", "0", ""),
     "output `y`: expected 0 rows, found int64[0]"},
    {TENSOR("y", "bool", "", "true"), "", "output `y` is expected, but was not produced"},
    {"", TENSOR("y", "bool", "", "true"), "output `y` was produced, but is not expected"},
};

TEST_EACH(a_comparison_gives_the_first_difference, PACK_COUNT_OF(comparisons))
{
    struct pack_result result = result_of(comparisons[_i].found);
    const char *saved = pack_format(test_arena, "{\"outputs\": {%s}}", comparisons[_i].expected);
    ck_assert_str_eq(difference(&result, saved), comparisons[_i].difference);
}

TEST(every_value_survives_being_saved)
{
    struct pack_result result = result_of(FLOATS("0.1, -Infinity, NaN, 3.4028234e38") "," TENSOR(
        "u", "uint64", "1", "\"18446744073709551615\""));
    const char *directory = test_directory();
    FILE *file = fopen(test_path(directory, "saved.json"), "w");
    pack_render_run_json(
        &(struct pack_rendering){test_arena, .out = &(struct pack_terminal){.file = file}},
        &(struct pack_run_report){.result = result});
    fclose(file);
    const char *saved = test_read(directory, "saved.json").data;
    assert_contains(saved, "[0.1, \"-Infinity\", \"NaN\", 3.4028235e+38]");
    ck_assert_str_eq(difference(&result, saved), "");
}

#define NAMED(name) TENSOR(name, "bool", "", "true")

TEST(an_output_cannot_choose_its_path_or_take_another_name)
{
    struct pack_result result = result_of(
        NAMED("../up") "," NAMED("/etc/x") "," NAMED("a/b") "," NAMED("A_B") "," NAMED("-rf"));
    struct pack_output_files exports;
    assert_ok(pack_export_outputs(test_arena, &result, &exports, &test_error));
    static const char *const names[] = {"_._up.npy", "_etc_x.npy", "a_b.npy", "A_B-4.npy",
                                        "_rf.npy"};
    ck_assert_uint_eq(exports.count, PACK_COUNT_OF(names));
    for (size_t i = 0; i < exports.count; i++)
        ck_assert_str_eq(exports.items[i].name, names[i]);
}

TEST(a_tensor_is_saved_as_numpy_reads_it)
{
    struct pack_result result = result_of(TENSOR("y", "bfloat16", "2", "1, -2"));
    struct pack_output_files exports;
    assert_ok(pack_export_outputs(test_arena, &result, &exports, &test_error));
    struct pack_slice file = exports.items[0].bytes;
    static const char head[] =
        "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2,), } ";
    ck_assert_uint_eq(file.length, 128 + 8);
    ck_assert_mem_eq(file.data, head, sizeof head - 1);
    ck_assert_mem_eq(file.data + 127, "\n\0\0\x80\x3f\0\0\0\xc0", 9);
}
