/* The workflow language: each case is a program, a request, and its outputs or its failure. */
#include "fixture.h"

#define X GIVEN("x", ROWS("int64", 2, "batch, n"))
#define ONE DEFAULT("one", TYPE("int64", 2, "1, 1"), "1")
#define YES DEFAULT("go", TYPE("bool", 1, "1"), "true")
#define COUNT(name, value) DEFAULT(name, TYPE("int64", 1, "1"), value)
#define OUT OUTPUT("out", ROWS("int64", 2, "batch, m"))
#define X_IS(shape, data) TENSOR("x", "int64", shape, data)
#define CELL(name, contract, from, recurrence)                                                     \
    name ": {contract: " contract ", scope: invocation, initializer: " from                        \
         ", recurrence: {kind: " recurrence "}},\n"
#define LOOP(live, trips, carried, steps)                                                          \
    "{kind: loop, continue_when: " live ", max_iterations: " trips ", carried: [" carried          \
    "], steps: [\n" steps "]},\n"

/* Counts up from x, and appends each count. */
static const struct workflow counting = {
    .inputs = X ONE GIVEN("trips", TYPE("int64", 1, "1")) COUNT("limit", "5")
        DEFAULT("go", ROWS("bool", 1, "batch"), "true"),
    .outputs = OUT,
    .components = GRAPH("add") GRAPH("below"),
    .state = CELL("c", ROWS("int64", 2, "batch, n"), "x", "invariant")
        CELL("live", ROWS("bool", 1, "batch"), "go", "invariant"),
    .steps = LOOP("live", "trips", "{cell: c, next: up}, {cell: live, next: more}",
                  INVOKE("add", "a: c, b: one", "sum: up") INVOKE(
                      "below", "a: up, limit: limit", "below: more") EMIT("up", "out", "append")),
};

static const struct workflow nested = {
    .inputs = X ONE YES COUNT("two", "2") COUNT("three", "3"),
    .outputs = OUT,
    .components = GRAPH("add"),
    .state = CELL("outer", ROWS("int64", 2, "batch, n"), "x", "invariant")
        CELL("inner", ROWS("int64", 2, "batch, n"), "outer", "invariant"),
    .steps = LOOP(
        "go", "two", "{cell: outer, next: doubled}",
        LOOP("go", "three", "{cell: inner, next: up}", INVOKE("add", "a: inner, b: one", "sum: up"))
            INVOKE("add", "a: inner, b: inner", "sum: doubled") EMIT("doubled", "out", "append")),
};

#define GROWING(recurrence)                                                                        \
    {                                                                                              \
        .inputs = X GIVEN("tail", ROWS("int64", 2, "batch, k")) YES COUNT("trips", "2")            \
            COUNT("step", "1") COUNT("most", "4"),                                                 \
        .outputs = OUT, .components = GRAPH("join"),                                               \
        .state = CELL("c", ROWS("int64", 2, "batch, length"), "x", recurrence),                    \
        .steps =                                                                                   \
            LOOP("go", "trips", "{cell: c, next: longer}",                                         \
                 INVOKE("join", "a: c, b: tail", "joined: longer")) EMIT("c", "out", "replace"),   \
    }
static const struct workflow growing = GROWING("growing, axis: 1, increment: step, max: most");
static const struct workflow bounded = GROWING("bounded, axis: 1, max: most");
static const struct workflow invariant = GROWING("invariant");
#define TAIL_IS(shape, data) "," TENSOR("tail", "int64", shape, data)

/* Its defaults make two rows in one run, and the second has finished. */
static const struct workflow merging = {
    .inputs = DEFAULT("a", ROWS("int64", 2, "batch, 1"), "[7, 8]") DEFAULT(
        "live", ROWS("bool", 1, "batch"), "[true, false]") COUNT("step", "1") COUNT("most", "9"),
    .outputs = OUT,
    .components = GRAPH("join") GRAPH("add"),
    .state = CELL("c", ROWS("int64", 2, "batch, length"), "a",
                  "growing, axis: 1, increment: step, max: most"),
    .steps = LOOP("live", "step", "{cell: c, next: doubled}",
                  INVOKE("join", "a: c, b: c", "joined: longer") INVOKE(
                      "add", "a: longer, b: longer", "sum: doubled")) EMIT("c", "out", "replace"),
};

static const struct workflow branching = {
    .inputs = X ONE GIVEN("key", TYPE("int64", 0, "")),
    .outputs = OUT,
    .components = GRAPH("add"),
    .steps =
        "{kind: branch, predicate: key, outputs: {y: {cases: {'1': up, '-2': twice}}}, cases: {"
        "'1': " INVOKE("add", "a: x, b: one", "sum: up") "'-2': " INVOKE(
            "add", "a: x, b: x", "sum: twice") "}},\n" EMIT("y", "out", "replace"),
};
#define KEY_IS(key) X_IS("1, 1", "5") "," TENSOR("key", "int64", "", key)

static const struct workflow optional = {
    .inputs = X "extra: {contract: " ROWS(
        "int64", 2,
        "batch, k") ", role: {kind: opaque}, source: "
                    "{kind: application, name: bonus}, required: false, present_as: has_extra},\n",
    .outputs = OUT,
    .steps = "{kind: branch, predicate: has_extra, cases: {'true': " EMIT(
        "extra", "out", "replace") "}, default: " EMIT("x", "out", "replace") "},\n",
};

static const struct workflow ragged = {
    .inputs =
        X GIVEN("keep", ROWS("int64", 1, "batch")) DEFAULT("on", ROWS("bool", 1, "batch"), "true"),
    .outputs = OUT,
    .steps = EMIT("x", "out", "append, when: 'on', valid_length: keep")
        EMIT("x", "out", "append, when: 'on', valid_length: keep"),
};
#define KEEP_IS(data) X_IS("2, 2", "1, 2, 3, 4") "," TENSOR("keep", "int64", "2", data)

static const struct workflow modes = {
    .inputs = X ONE,
    .outputs = OUTPUT("log", ROWS("int64", 2, "batch, n")) OUTPUT("tall", TYPE("int64", 2, "r, 1"))
        OUTPUT("wide", ROWS("int64", 2, "batch, w")),
    .components = GRAPH("add") GRAPH("same"),
    .steps = INVOKE("add", "a: x, b: one", "sum: y") INVOKE("same", "a: y", "a: z")
        EMIT("x", "log", "event") EMIT("z", "log", "event") EMIT("one", "tall", "append, axis: 0")
            EMIT("one", "tall", "append, axis: 0") EMIT("x", "wide", "append")
                EMIT("y", "wide", "append"),
};

static const struct workflow ports = {
    .inputs = X GIVEN("y", ROWS("int64", 2, "batch, k")),
    .outputs = OUT,
    .components =
        "add: {implementation: {kind: onnx, artifact: add.onnx}, ports: {inputs: {"
        "a: " ROWS("int64", 2, "batch, w") ", b: " ROWS(
            "int64", 2, "batch, w") "}, "
                                    "outputs: {sum: " ROWS("int64", 2, "batch, w") "}}},\n",
    .steps = INVOKE("add", "a: x, b: y", "sum: z") EMIT("z", "out", "replace"),
};
static const struct workflow no_ports = {
    .inputs = X GIVEN("y", ROWS("int64", 2, "batch, k")),
    .outputs = OUT,
    .components = GRAPH("add"),
    .steps = INVOKE("add", "a: x, b: y", "sum: z") EMIT("z", "out", "replace"),
};
#define UNEVEN X_IS("1, 2", "1, 2") "," TENSOR("y", "int64", "1, 3", "1, 2, 3")

#define FILLED(contract, value)                                                                    \
    (&(const struct workflow){.inputs = X DEFAULT("d", contract, value),                           \
                              .outputs = OUTPUT("out", contract),                                  \
                              .steps = EMIT("d", "out", "replace")})

#define CACHED(aliasing)                                                                           \
    {                                                                                              \
        .inputs = X GIVEN("at", ROWS("int64", 1, "batch")) COUNT("capacity", "3")                  \
            COUNT("trips", "1") DEFAULT("nine", ROWS("int64", 2, "batch, 1"), "9")                 \
                DEFAULT("go", ROWS("bool", 1, "batch"), "true"),                                   \
        .outputs = OUT OUTPUT("before", ROWS("int64", 2, "batch, m")),                             \
        .components = GRAPH("store") GRAPH("same"),                                                \
        .state = "c: {contract: " ROWS(                                                            \
            "int64", 2,                                                                            \
            "batch, n") ", scope: invocation, "                                                    \
                        "initializer: x, recurrence: {kind: invariant}, service_group: g, "        \
                        "management: runtime, release_boundary: invocation},\n"                    \
                        "cursor: {contract: " ROWS("int64", 1,                                     \
                                                   "batch") ", scope: invocation, "                \
                                                            "class: semantic, initializer: at, "   \
                                                            "recurrence: {kind: invariant}},\n",   \
        .steps = LOOP("go", "trips", "{cell: c, next: stored}, {cell: cursor, next: cursor}",      \
                      INVOKE("store", "cache: c, at: cursor, value: nine", "stored: stored"))      \
            INVOKE("same", "a: c", "a: last") EMIT("last", "out", "replace")                       \
                EMIT("x", "before", "replace"),                                                    \
        .more = "serving: {active: go, done: go, accepted_len: at, state_service: {groups: {g: {"  \
                "kind: full_attention, sequence_axis: 1, layout: bs, aliasing: " aliasing ", "     \
                "logical_lengths: cursor, update: {kind: indexed_scatter, write_indices: cursor, " \
                "capacity: capacity, write_indices_ports: {store: at}}, "                          \
                "ports: {store: {c: {input: cache, output: stored}}}}}}}",                         \
    }
static const struct workflow cached = CACHED("forbidden");
static const struct workflow in_place = CACHED("required");
#define WRITE_AT(index) X_IS("1, 3", "1, 2, 3") "," TENSOR("at", "int64", "1", index)

#define PASSING(component)                                                                         \
    (&(const struct workflow){                                                                     \
        .inputs = X,                                                                               \
        .outputs = OUT,                                                                            \
        .components = "c: {" component ", ports: {inputs: {v: " ROWS(                              \
            "int64", 2, "batch, n") "}, "                                                          \
                                    "outputs: {v: " ROWS("int64", 2, "batch, n") "}}},\n",         \
        .steps = INVOKE("c", "v: x", "v: y") EMIT("y", "out", "replace")})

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
    {&counting, X_IS("1, 1", "1") TRIPS_IS("-1"), "1: yaml:3: loop: the count `trips` is -1"},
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
    {&branching, KEY_IS("3"), "1: yaml:3: branch on `key`: it has no case `3` and no default"},
    {&optional, X_IS("1, 1", "5"), "out int64[1, 1] 5"},
    {&optional, X_IS("1, 1", "5") "," TENSOR("bonus", "int64", "1, 1", "6"), "out int64[1, 1] 6"},
    {&optional, TENSOR("extra", "int64", "1, 1", "5") "," TENSOR("bonus", "int64", "1, 1", "6"),
     "2: input `extra` is given twice"},

    {&ragged, KEEP_IS("1, 2"), "out int64[1, 2] 1 1 | int64[1, 4] 3 4 3 4"},
    {&ragged, KEEP_IS("0, 0"), "out int64[1, 0] | int64[1, 0]"},
    {&ragged, KEEP_IS("1, 1") "," TENSOR("on", "bool", "2", "false, true"),
     "out int64[1, 0] | int64[1, 2] 3 3"},
    {&ragged, KEEP_IS("1, 3"),
     "1: request 2 of 2: inference_metadata.yaml:3: emit to `out`: `keep` keeps 3 entries"},
    {&modes, X_IS("1, 2", "1, 5"),
     "log int64[1, 2] 2 6; tall int64[2, 1] 1 1; wide int64[1, 4] 1 5 2 6"},

    {&ports, UNEVEN,
     "1: inference_metadata.yaml:3: invoke of component `add`: input port `b` is int64[1, 3], but "
     "its contract is int64[batch, w] where `w` is 2"},
    {&no_ports, UNEVEN, "1: its inputs were `a` int64[1, 2], `b` int64[1, 3]"},
    {PASSING("implementation: {kind: binding}"), X_IS("1, 1", "4"), "out int64[1, 1] 4"},
    {PASSING("implementation: {kind: binding}, contract: {id: example.host, version: '1'}"),
     X_IS("1, 1", "4"), "3: implements the contract `example.host`"},
    {PASSING("implementation: {kind: adapter, abi: example.unknown, version: '1'}"),
     X_IS("1, 1", "4"), "3: needs the built-in `example.unknown` version 1"},

    {FILLED(TYPE("float16", 3, "n, free, 2"), "1"), X_IS("1, 2", "0, 0"),
     "out float16[2, 1, 2] 1 1 1 1"},
    {FILLED(TYPE("uint8", 2, "free, n"), "[1, 2, 3, 255]"), X_IS("1, 2", "0, 0"),
     "out uint8[2, 2] 1 2 3 255"},
    {FILLED(TYPE("int64", 1, "n"), "[1, 2, 3]"), X_IS("1, 2", "0, 0"),
     "1: input `d`: 3 elements cannot fill int64[n]"},
    {FILLED(TYPE("int64", 2, "4000000000, 4000000000"), "0"), X_IS("1, 1", "0"),
     "1: is over the limit of 256.0 MiB"},
    {FILLED(TYPE("int64", 9, "1, 1, 1, 1, 1, 1, 1, 1, 1"), "0"), X_IS("1, 1", "0"),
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
        fixture_run(fixture_pack(cases[_i].workflow), fixture_request(cases[_i].request));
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
    assert_ok(pack_run_path(test_arena, fixture_pack(&counting), &request, &result, &test_error));
    const struct pack_tensor *counts = result.outputs.items[0].whole;
    ck_assert_uint_eq(counts->count, 5000);
    for (size_t i = 0; i < counts->count; i++) {
        if (pack_tensor_int(counts, i) != (int64_t)i + 1)
            ck_abort_msg("element %zu is wrong", i);
    }
}

TEST(only_a_broken_graph_that_is_invoked_refuses_the_run)
{
    struct workflow workflow = nested;
    workflow.components = GRAPH("add") GRAPH("join");
    const char *pack = fixture_pack(&workflow);
    test_resize(pack, "join.onnx", 9);
    ck_assert_str_eq(fixture_run(pack, fixture_request(X_IS("1, 1", "1"))), "out int64[1, 2] 8 22");
    test_resize(pack, "add.onnx", 9);
    const char *refusal = fixture_run(pack, fixture_request(X_IS("1, 1", "1")));
    assert_contains(refusal, "1: the pack has an error");
    assert_contains(refusal, "add.onnx");
}

TEST(a_file_reaches_a_media_input_as_bytes)
{
    const char *pack = fixture_pack(&(struct workflow){
        .inputs = ROLE("file", TYPE("uint8", 1, "bytes"), "media"),
        .outputs = OUTPUT("out", TYPE("uint8", 1, "bytes")),
        .steps = EMIT("file", "out", "replace"),
    });
    struct pack_request request = PACK_REQUEST_INIT;
    request.audio = pack_text_of("AB");
    ck_assert_str_eq(fixture_run(pack, request), "out uint8[2] 65 66");
}

TEST(a_vendor_operator_is_named)
{
    const char *pack = fixture_pack(&no_ports);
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
