/* The workflow language: each case is a program, a request, and its outputs or its failure. */
#include "fixture.h"

/* A document of testdata/runs, with up to two replacements. */
struct workflow {
    const char *name, *edits[4];
};

static const struct workflow counting = {.name = "counting"};
static const struct workflow nested = {.name = "nested"};
static const struct workflow growing = {.name = "growing"};
static const struct workflow merging = {.name = "merging"};
static const struct workflow branching = {.name = "branching"};
static const struct workflow optional = {.name = "optional"};
static const struct workflow ragged = {.name = "ragged"};
static const struct workflow modes = {.name = "modes"};
static const struct workflow ports = {.name = "ports"};
static const struct workflow no_ports = {.name = "no-ports"};
static const struct workflow cached = {.name = "cached"};
static const struct workflow passing = {.name = "passing"};
static const struct workflow media = {.name = "media"};
static const struct workflow bounded = {"growing",
                                        {"growing, axis: 1, increment: step", "bounded, axis: 1"}};
static const struct workflow invariant = {
    "growing", {"growing, axis: 1, increment: step, max: most", "invariant"}};
static const struct workflow in_place = {"cached", {"forbidden", "required"}};
static const struct workflow hosted = {
    "passing",
    {"{kind: binding}", "{kind: binding}\n        contract: {id: example.host, version: '1'}"}};
static const struct workflow unknown = {
    "passing", {"{kind: binding}", "{kind: adapter, abi: example.unknown, version: '1'}"}};
#define FILLED(type, value)                                                                        \
    (&(const struct workflow){"filled", {"int64, shape: [n]", type, "[1, 2, 3]", value}})

static const char *workflow_pack(const struct workflow *workflow)
{
    const char *pack = fixture_pack(workflow->name);
    for (size_t i = 0; i < PACK_COUNT_OF(workflow->edits) && workflow->edits[i]; i += 2)
        test_replace(pack, METADATA, NULL, workflow->edits[i], workflow->edits[i + 1]);
    return pack;
}

#define X_IS(shape, data) TENSOR("x", "int64", shape, data)
#define TAIL_IS(shape, data) "," TENSOR("tail", "int64", shape, data)
#define KEY_IS(key) X_IS("1, 1", "5") "," TENSOR("key", "int64", "", key)
#define KEEP_IS(data) X_IS("2, 2", "1, 2, 3, 4") "," TENSOR("keep", "int64", "2", data)
#define UNEVEN X_IS("1, 2", "1, 2") "," TENSOR("y", "int64", "1, 3", "1, 2, 3")
#define WRITE_AT(index) X_IS("1, 3", "1, 2, 3") "," TENSOR("at", "int64", "1", index)
#define TRIPS_IS(count) "," TENSOR("trips", "int64", "1", count)

/* A failure is given as its status and a part of its message. */
static const struct {
    const struct workflow *workflow;
    const char *request, *outcome;
} cases[] = {
    {&counting, X_IS("1, 1", "1") TRIPS_IS("2"), "out int64[1, 2] 2 3"},
    {&counting, X_IS("1, 1", "1") TRIPS_IS("9"), "out int64[1, 4] 2 3 4 5"},
    {&counting, X_IS("1, 1", "1") TRIPS_IS("0"), ""},
    {&counting, X_IS("2, 1", "0, 1") TRIPS_IS("2"), "out int64[2, 2] 1 2 2 3"},
    {&counting, X_IS("2, 1", "2, 4") TRIPS_IS("9"), "out int64[1, 3] 3 4 5 | int64[1, 1] 5"},
    {&counting, X_IS("1, 1", "1") TRIPS_IS("-1"), "1: yaml:53: loop: the count `trips` is -1"},
    {&counting, X_IS("1, 1", "1"), "2: the pack needs input `trips`, int64[1]"},
    {&counting, X_IS("1", "1") TRIPS_IS("1"),
     "2: input `x` is int64[1], but its contract is int64[batch, n]"},
    {&counting, X_IS("1, 1", "1") TRIPS_IS("1") "," TENSOR("go", "bool", "2", "true, true"),
     "2: input `go` is bool[2], but its contract is bool[batch] where `batch` is 1"},
    {&counting, TENSOR("trip", "int64", "1", "1"), "2: no input `trip`; did you mean `trips`?"},
    {&counting, X_IS("1000000000, 0", ""), "2: has 1000000000 rows, and a run takes from 1 to"},
    {&nested, X_IS("1, 1", "1"), "out int64[1, 2] 8 22"},

    {&growing, X_IS("1, 2", "1, 2") TAIL_IS("1, 1", "7"), "out int64[1, 4] 1 2 7 7"},
    {&growing, X_IS("1, 0", "") TAIL_IS("1, 1", "7"), "out int64[1, 2] 7 7"},
    {&growing, X_IS("1, 3", "1, 2, 3") TAIL_IS("1, 1", "7"),
     "1: cell `c` goes from int64[1, 4] to int64[1, 5] (`longer`), but `most` bounds axis 1 at 4"},
    {&growing, X_IS("1, 0", "") TAIL_IS("1, 2", "7, 8"), "1: `step` says that axis 1 grows by 1"},
    {&bounded, X_IS("1, 0", "") TAIL_IS("1, 2", "7, 8"), "out int64[1, 4] 7 8 7 8"},
    {&bounded, X_IS("1, 1", "1") TAIL_IS("1, 2", "7, 8"), "1: `most` bounds axis 1 at 4"},
    {&invariant, X_IS("1, 1", "1") TAIL_IS("1, 1", "7"), "1: but it is invariant"},
    {&merging, NULL, "out int64[2, 2] 14 14 8 16"},

    {&branching, KEY_IS("1"), "out int64[1, 1] 6"},
    {&branching, KEY_IS("-2"), "out int64[1, 1] 10"},
    {&branching, KEY_IS("3"), "1: yaml:29: branch on `key`: it has no case `3` and no default"},
    {&optional, X_IS("1, 1", "5"), "out int64[1, 1] 5"},
    {&optional, X_IS("1, 1", "5") "," TENSOR("bonus", "int64", "1, 1", "6"), "out int64[1, 1] 6"},
    {&optional, TENSOR("extra", "int64", "1, 1", "5") "," TENSOR("bonus", "int64", "1, 1", "6"),
     "2: input `extra` is given twice"},

    {&ragged, KEEP_IS("1, 2"), "out int64[1, 2] 1 1 | int64[1, 4] 3 4 3 4"},
    {&ragged, KEEP_IS("0, 0"), "out int64[1, 0] | int64[1, 0]"},
    {&ragged, KEEP_IS("1, 1") "," TENSOR("on", "bool", "2", "false, true"),
     "out int64[1, 0] | int64[1, 2] 3 3"},
    {&ragged, KEEP_IS("1, 3"),
     "1: request 2 of 2: inference_metadata.yaml:28: emit to `out`: `keep` keeps 3 entries"},
    {&modes, X_IS("1, 2", "1, 5"),
     "log int64[1, 2] 2 6; tall int64[2, 1] 1 1; wide int64[1, 4] 1 5 2 6"},

    {&ports, UNEVEN,
     "1: inference_metadata.yaml:30: invoke of component `add`: input port `b` is int64[1, 3], but "
     "its contract is int64[batch, w] where `w` is 2"},
    {&no_ports, UNEVEN, "1: its inputs were `a` int64[1, 2], `b` int64[1, 3]"},
    {&passing, X_IS("1, 1", "4"), "out int64[1, 1] 4"},
    {&hosted, X_IS("1, 1", "4"), "3: implements the contract `example.host`"},
    {&unknown, X_IS("1, 1", "4"), "3: needs the built-in `example.unknown` version 1"},

    {FILLED("float16, shape: [n, free, 2]", "1"), X_IS("1, 2", "0, 0"),
     "out float16[2, 1, 2] 1 1 1 1"},
    {FILLED("uint8, shape: [free, n]", "[1, 2, 3, 255]"), X_IS("1, 2", "0, 0"),
     "out uint8[2, 2] 1 2 3 255"},
    {FILLED("int64, shape: [n]", "[1, 2, 3]"), X_IS("1, 2", "0, 0"),
     "1: input `d`: 3 elements cannot fill int64[n]"},
    {FILLED("int64, shape: [4000000000, 4000000000]", "0"), X_IS("1, 1", "0"),
     "1: is over the limit of 256.0 MiB"},
    {FILLED("int64, shape: [1, 1, 1, 1, 1, 1, 1, 1, 1]", "0"), X_IS("1, 1", "0"),
     "1: it has 9 axes, and the limit is 8"},

    {&cached, WRITE_AT("2"), "out int64[1, 3] 1 2 9; before int64[1, 3] 1 2 3"},
    {&in_place, WRITE_AT("0"), "out int64[1, 3] 9 2 3; before int64[1, 3] 1 2 3"},
    {&cached, WRITE_AT("3"), "1: state group `g`: the write index on input port `at` (int64[1])"},
    {&cached, WRITE_AT("-1"), "1: holds -1, outside the capacity of 3"},
    {&cached, X_IS("1, 2", "1, 2") "," TENSOR("at", "int64", "1", "0"),
     "1: input port `cache` is int64[1, 2], but axis 1 must have the capacity of 3"},
};

TEST_EACH(workflows_give_their_outputs_or_say_why_not, PACK_COUNT_OF(cases))
{
    const char *wanted = cases[_i].outcome;
    const char *found =
        fixture_run(workflow_pack(cases[_i].workflow), fixture_request(cases[_i].request));
    if (*wanted >= '1' && *wanted <= '3') {
        assert_contains(found, wanted + strlen("1: "));
        ck_assert_int_eq(*found, *wanted);
    } else {
        ck_assert_str_eq(found, wanted);
    }
}

TEST(a_long_append_keeps_every_element)
{
    struct pack_request request = fixture_request(
        X_IS("1, 1", "0") TRIPS_IS("5000") "," TENSOR("limit", "int64", "1", "9999"));
    struct pack_result result = {0};
    assert_ok(pack_run_path(test_arena, workflow_pack(&counting), &request, &result, &test_error));
    const struct pack_tensor *counts = result.outputs.items[0].whole;
    ck_assert_uint_eq(counts->count, 5000);
    for (size_t i = 0; i < counts->count; i++) {
        if (pack_tensor_int(counts, i) != (int64_t)i + 1)
            ck_abort_msg("element %zu is wrong", i);
    }
}

TEST(only_a_broken_graph_that_is_invoked_refuses_the_run)
{
    const char *pack = workflow_pack(&nested);
    test_replace(pack, METADATA, NULL, "components:\n",
                 "components:\n      join: {implementation: {kind: onnx, artifact: join.onnx}}\n");
    test_resize(pack, "join.onnx", 9);
    ck_assert_str_eq(fixture_run(pack, fixture_request(X_IS("1, 1", "1"))), "out int64[1, 2] 8 22");
    test_resize(pack, "add.onnx", 9);
    const char *refusal = fixture_run(pack, fixture_request(X_IS("1, 1", "1")));
    assert_contains(refusal, "1: the pack has an error");
    assert_contains(refusal, "add.onnx");
}

TEST(a_file_reaches_a_media_input_as_bytes)
{
    const char *pack = workflow_pack(&media);
    struct pack_request request = PACK_REQUEST_INIT;
    request.audio = pack_text_of("AB");
    ck_assert_str_eq(fixture_run(pack, request), "out uint8[2] 65 66");
}

TEST(a_vendor_operator_is_named)
{
    const char *pack = workflow_pack(&no_ports);
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_opset(graph, "com.example", 1);
    pack_onnx_input(graph, "a", "int64[?, ?]");
    pack_onnx_input(graph, "b", "int64[?, ?]");
    pack_onnx_output(graph, "sum", "int64[?, ?]");
    pack_onnx_node(graph, "add", "com.example:Add", "a,b", "sum");
    fixture_save(pack, "add.onnx", graph);
    assert_contains(fixture_run(pack, fixture_request(UNEVEN)),
                    "3: component `add` (add.onnx) needs `com.example`");
}
