/* Random workflows of nested steps over small graphs: each is valid and runs, and each defect
 * planted in one is one finding, of the right rule and on the right line. */
#include "format/onnx/build.h"
#include "run/run.h"
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"

enum {
    SEEDS = 24,
    DEFECTS_PER_SEED = 8,
    DEEPEST = 3,
    NO_DEFECT = -1,
};

static const struct {
    const char *name;
    enum pack_dtype dtype;
} dtypes[] = {{"float32", PACK_FLOAT32}, {"int64", PACK_INT64}, {"int32", PACK_INT32}};

struct value {
    const char *name;
    size_t dtype;
};

/* Every value is a vector of `width` elements. There is a graph for each cast between dtypes. */
struct generator {
    uint64_t random;
    unsigned width, names;
    struct pack_buffer components, cells, steps;
    PACK_VEC(struct value) visible;
    int chances, defect; /* the places seen where a defect could go, and the one chosen */
    const char *rule, *mark;
};

static struct value add_step(struct generator *generator, struct value input, int depth);

static size_t pick(struct generator *generator, size_t count)
{
    return test_random(&generator->random) % count;
}

static const char *fresh(struct generator *generator, const char *stem)
{
    return pack_format(test_arena, "%s%u", stem, generator->names++);
}

/* `sound`, unless this is the place for the defect. `wrong` occurs nowhere else in the document. */
static const char *plant(struct generator *generator, const char *sound, const char *wrong,
                         const char *rule)
{
    if (generator->chances++ != generator->defect)
        return sound;
    generator->rule = rule;
    generator->mark = wrong;
    return wrong;
}

static const char *contract(struct generator *generator, size_t dtype, bool may_be_wrong)
{
    const char *name = dtypes[dtype].name;
    const char *size = pack_format(test_arena, "[%u]", generator->width);
    if (may_be_wrong) {
        name = plant(generator, name, "uint8", "abi-dtype-mismatch");
        size = plant(generator, size, "[99]", "abi-dimension-mismatch");
    }
    return pack_format(test_arena, "{dtype: %s, shape: %s}", name, size);
}

static struct value add_cast(struct generator *generator, struct value input, size_t dtype)
{
    const char *component = fresh(generator, "cast");
    struct value output = {fresh(generator, "v"), dtype};
    bool declares_ports = pick(generator, 2);
    pack_buffer_printf(&generator->components,
                       "      %s:\n        implementation: {kind: onnx, artifact: %zu-%zu.onnx}\n",
                       component, input.dtype, dtype);
    if (declares_ports) {
        const char *in = contract(generator, input.dtype, true);
        const char *out = contract(generator, dtype, true);
        pack_buffer_printf(&generator->components,
                           "        ports: {inputs: {in: %s}, outputs: {out: %s}}\n", in, out);
    }
    const char *name = plant(generator, component, "nobody", "ssa-unknown-component");
    const char *port = plant(generator, "in", "misspelt",
                             declares_ports ? "ssa-undeclared-port" : "abi-unknown-port");
    const char *read = plant(generator, input.name, "nothing", "ssa-undefined-value");
    pack_buffer_printf(
        &generator->steps,
        "\n      {kind: invoke, component: %s, inputs: {%s: %s}, outputs: {out: %s}},", name, port,
        read, output.name);
    PACK_APPEND(test_arena, generator->visible, output);
    return output;
}

/* Some steps, and then a cast of something that is visible. */
static struct value add_block(struct generator *generator, struct value input, size_t dtype,
                              int depth)
{
    for (size_t count = 1 + pick(generator, 2); count > 0; count--)
        input = add_step(generator, input, depth);
    return add_cast(generator, generator->visible.items[pick(generator, generator->visible.count)],
                    dtype);
}

static struct value add_loop(struct generator *generator, struct value input, int depth)
{
    struct value cell = {fresh(generator, "cell"), input.dtype};
    pack_buffer_puts(&generator->steps,
                     "\n      {kind: loop, continue_when: go, max_iterations: trips, setup: [");
    struct value start = add_cast(generator, input, cell.dtype);
    pack_buffer_printf(&generator->cells,
                       "      %s: {contract: %s, scope: invocation, initializer: %s,\n"
                       "              recurrence: {kind: invariant}}\n",
                       cell.name, contract(generator, cell.dtype, true), start.name);
    pack_buffer_puts(&generator->steps, "], steps: [");
    PACK_APPEND(test_arena, generator->visible, cell);
    size_t outside = generator->visible.count;
    struct value next = add_block(generator, cell, cell.dtype, depth + 1);
    generator->visible.count = outside;
    pack_buffer_printf(&generator->steps, "], carried: [{cell: %s, next: %s}]},", cell.name,
                       next.name);
    return cell;
}

static struct value add_branch(struct generator *generator, struct value input, int depth)
{
    static const char *const keys[] = {"true", "false"};
    struct value joined = {fresh(generator, "phi"), pick(generator, PACK_COUNT_OF(dtypes))};
    const char *sources[PACK_COUNT_OF(keys)];
    pack_buffer_printf(&generator->steps, "\n      {kind: branch, predicate: %s, cases: {",
                       pick(generator, 2) ? "go" : "halt");
    for (size_t arm = 0; arm < PACK_COUNT_OF(keys); arm++) {
        size_t outside = generator->visible.count;
        pack_buffer_printf(&generator->steps, "'%s': {kind: sequence, steps: [", keys[arm]);
        sources[arm] = add_block(generator, input, joined.dtype, depth + 1).name;
        pack_buffer_puts(&generator->steps, "]}, ");
        generator->visible.count = outside;
    }
    pack_buffer_printf(
        &generator->steps, "},\n       outputs: {%s: {cases: {'true': %s, 'false': %s}}}},",
        joined.name, sources[0], plant(generator, sources[1], "nothing", "ssa-undefined-value"));
    PACK_APPEND(test_arena, generator->visible, joined);
    return joined;
}

static struct value add_step(struct generator *generator, struct value input, int depth)
{
    switch (depth < DEEPEST ? pick(generator, 3) : 0) {
    case 1:
        return add_loop(generator, input, depth);
    case 2:
        return add_branch(generator, input, depth);
    default:
        return add_cast(generator, input, pick(generator, PACK_COUNT_OF(dtypes)));
    }
}

static void write_graphs(const char *pack, unsigned width)
{
    for (size_t from = 0; from < PACK_COUNT_OF(dtypes); from++) {
        for (size_t to = 0; to < PACK_COUNT_OF(dtypes); to++) {
            struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
            pack_onnx_input(graph, "in",
                            pack_format(test_arena, "%s[%u]", dtypes[from].name, width));
            pack_onnx_output(graph, "out",
                             pack_format(test_arena, "%s[%u]", dtypes[to].name, width));
            pack_onnx_node(graph, "cast", "Cast", "in", "out");
            pack_onnx_int(graph, "to", dtypes[to].dtype);
            test_write_bytes(pack, pack_format(test_arena, "%zu-%zu.onnx", from, to),
                             pack_onnx_finish(graph));
        }
    }
}

static const char *literal(const char *name, const char *type, const char *value)
{
    return pack_format(test_arena,
                       "      %s: {contract: %s, role: {kind: opaque}, source: {kind: literal},\n"
                       "          required: false, default: %s}\n",
                       name, type, value);
}

/* The same seed gives the same workflow, whichever defect is planted. */
static struct generator generate(const char *pack, int seed, int defect)
{
    struct generator generator = {
        .random = (uint64_t)seed + 1,
        .width = 2 + (unsigned)seed % 5,
        .components.arena = test_arena,
        .cells.arena = test_arena,
        .steps.arena = test_arena,
        .defect = defect,
    };
    struct value start = {"start", 1};
    PACK_APPEND(test_arena, generator.visible, start);
    struct value result = add_block(&generator, start, 1, 0);
    const char *vector = contract(&generator, 1, false);
    test_write(
        pack, METADATA,
        pack_format(
            test_arena,
            "pipeline:\n  workflow:\n    manifest: {}\n    inputs:\n%s%s%s%s"
            "    outputs:\n      result: {contract: %s, role: tensor, stage: pre_adapter}\n"
            "    components:\n%s%s%s"
            "    steps: [%s\n      {kind: emit, value: %s, output: result, mode: replace}]\n",
            literal("start", vector, "7"), literal("trips", "{dtype: int64, shape: []}", "2"),
            literal("go", "{dtype: bool, shape: []}", "true"),
            literal("halt", "{dtype: bool, shape: []}", "false"), vector, generator.components.data,
            generator.cells.length ? "    state:\n" : "", pack_buffer_text(&generator.cells),
            generator.steps.data, result.name));
    return generator;
}

TEST_EACH(a_planted_defect_is_one_finding, SEEDS)
{
    const char *pack = test_directory();
    struct generator sound = generate(pack, _i, NO_DEFECT);
    write_graphs(pack, sound.width);
    expect_clean(test_validate(pack, NULL));
    for (int i = 0; i < DEFECTS_PER_SEED; i++) {
        struct generator faulty = generate(pack, _i, (int)pick(&sound, (size_t)sound.chances));
        expect_only(test_validate(pack, NULL), faulty.rule,
                    test_line_of(pack, METADATA, NULL, faulty.mark), NULL);
    }
}

/* Casts between these dtypes keep small integers, so the result is what went in. */
TEST_EACH(a_valid_workflow_runs, SEEDS / 4)
{
    const char *pack = test_directory();
    struct generator sound = generate(pack, _i, NO_DEFECT);
    write_graphs(pack, sound.width);
    struct pack_result result = {0};
    enum pack_status status =
        pack_run_path(test_arena, pack, &PACK_REQUEST_INIT, &result, &test_error);
    if (pack_backend_status(pack_backend_load(test_arena, NULL), &(struct pack_error){0}) !=
        PACK_OK) {
        ck_assert_int_eq(status, PACK_FAILED);
        return;
    }
    assert_ok(status);
    const struct pack_tensor *tensor = result.outputs.items[0].whole;
    ck_assert_int_eq(tensor->dtype, PACK_INT64);
    ck_assert_int_eq(tensor->dims[0], sound.width);
    for (unsigned i = 0; i < sound.width; i++)
        ck_assert_int_eq(((const int64_t *)tensor->data)[i], 7);
}
