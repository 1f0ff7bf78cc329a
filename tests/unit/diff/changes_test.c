/* Which changes two small graphs or configs give, and which of them break. */
#include "format/onnx/build.h"
#include "format/onnx/wire.h"
#include "inspect/diff/changes.h"
#include "support/findings.h"

/* One line for each change, with `!` before a breaking one. */
static const char *changes(const char *old, const char *new, bool deep)
{
    const char *paths[] = {old, new};
    struct pack_outline outlines[2];
    for (size_t i = 0; i < 2; i++) {
        struct pack_validation *validation;
        assert_ok(pack_validate(test_arena, paths[i],
                                PACK_NEW(test_arena, struct pack_validate_options), &validation,
                                &test_error));
        assert_ok(pack_outline_gather(test_arena, validation, deep, &outlines[i], &test_error));
    }
    struct pack_changes found = pack_outlines_compare(test_arena, &outlines[0], &outlines[1]);
    struct pack_buffer text = {.arena = test_arena};
    PACK_EACH (change, found)
        pack_buffer_printf(&text, "%s%s %s: %s > %s\n", change->breaking ? "!" : "",
                           pack_trait_kind_name(change->kind), change->subject,
                           change->old.text ? change->old.text : "-",
                           change->new.text ? change->new.text : "-");
    return pack_buffer_text(&text);
}

static const char *saved(struct pack_onnx_builder *graph)
{
    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    return pack;
}

static struct pack_onnx_builder *relu(const char *input)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", input);
    pack_onnx_output(graph, "y", "float32");
    pack_onnx_node(graph, "relu", "Relu", "x", "y");
    return graph;
}

static const char *const retypings[][3] = {
    {"float32[batch, 4]", "float32[rows, 4]", ""},
    {"float32[1, 4]", "float32[batch, 4]", "input model: x: float32[1, 4] > float32[batch, 4]\n"},
    {"float32[batch, 4]", "float32[1, 4]", "!input model: x: float32[batch, 4] > float32[1, 4]\n"},
    {"float32[4]", "float32[5]", "!input model: x: float32[4] > float32[5]\n"},
    {"float32[4]", "float32[1, 4]", "!input model: x: float32[4] > float32[1, 4]\n"},
    {"float32[4]", "float16[4]", "!input model: x: float32[4] > float16[4]\n"},
};

TEST_EACH(an_input_breaks_if_it_refuses_what_it_took, PACK_COUNT_OF(retypings))
{
    const char *const *row = retypings[_i];
    ck_assert_str_eq(changes(saved(relu(row[0])), saved(relu(row[1])), false), row[2]);
}

TEST(a_new_input_breaks_unless_it_has_a_default)
{
    const char *old = saved(relu("float32[4]"));
    struct pack_onnx_builder *required = relu("float32[4]"), *optional = relu("float32[4]");
    pack_onnx_input(required, "mask", "int8[1]");
    ck_assert_str_eq(changes(old, saved(required), false), "!input model: mask: - > int8[1]\n");
    pack_onnx_input(optional, "mask", "int8[1]");
    pack_onnx_initializer(optional, "mask", "int8[1]", "", 1);
    ck_assert_ptr_null(strchr(changes(old, saved(optional), false), '!'));
}

TEST(layers_fold_and_only_a_lost_output_breaks)
{
    struct pack_onnx_builder *graph = relu("float32[4]");
    for (int layer = 0; layer < 12; layer++) {
        const char *name = pack_format(test_arena, "present.%d.key", layer);
        pack_onnx_output(graph, name, "float32[4]");
        pack_onnx_node(graph, name, "Abs", "x", name);
    }
    const char *few = saved(relu("float32[4]")), *many = saved(graph);
    ck_assert_str_eq(changes(many, few, false),
                     "!output model: present.{0..11}.key: float32[4] > -\n"
                     "operator model: Abs: 12 > -\n");
    ck_assert_ptr_null(strchr(changes(few, many, false), '!'));
}

TEST(only_a_later_runtime_breaks)
{
    struct pack_onnx_builder *graph = relu("float32[4]");
    pack_onnx_ir_version(graph, 11);
    const char *old = saved(relu("float32[4]")), *new = saved(graph);
    assert_contains(changes(old, new, false), "!runtime minimum onnxruntime");
    ck_assert_ptr_null(strchr(changes(new, old, false), '!'));
}

/* y = Softmax(x) - Abs(x), or the other way round. */
static const char *difference(bool reordered, const char *operands, int64_t axis)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "x", "float32[2, 4]");
    pack_onnx_output(graph, "y", "float32[2, 4]");
    for (int turn = 0; turn < 2; turn++) {
        bool is_softmax = turn == reordered;
        pack_onnx_node(graph, "", is_softmax ? "Softmax" : "Abs", "x", turn ? "b" : "a");
        if (is_softmax)
            pack_onnx_int(graph, "axis", axis);
    }
    pack_onnx_node(graph, "", "Sub", operands, "y");
    return saved(graph);
}

TEST(wiring_and_attributes_count_but_order_and_names_do_not)
{
    const char *old = difference(false, "a,b", 1);
    ck_assert_str_eq(changes(old, difference(true, "b,a", 1), true), "");
    assert_contains(changes(old, difference(false, "b,a", 1), false), "wiring model");
    ck_assert_str_eq(changes(old, difference(false, "a,b", 0), false),
                     "attribute model: Softmax.axis: 1 > 0\n");
}

static const char *with_weights(const char *name, const char *bytes, bool external)
{
    struct pack_onnx_builder *graph = relu("float32[4]");
    if (external)
        pack_onnx_external(graph, name, "uint8[3]", "data", 2, 3);
    else
        pack_onnx_initializer(graph, name, "uint8[3]", bytes, 3);
    const char *pack = saved(graph);
    if (external)
        test_write(pack, "data", pack_format(test_arena, "..%s", bytes));
    return pack;
}

TEST(values_count_but_their_place_and_name_do_not)
{
    const char *old = with_weights("w", "abc", false), *other = with_weights("w", "abd", true);
    ck_assert_str_eq(changes(old, with_weights("w", "abc", true), true), "");
    ck_assert_str_eq(changes(old, with_weights("v", "abc", false), true), "");
    ck_assert_str_eq(changes(old, other, false), "");
    ck_assert_str_eq(changes(old, other, true), "tensor model: w: uint8[3] > uint8[3], changed\n");
    ck_assert_str_eq(changes(old, with_weights("w", "\0\0", false), true),
                     "tensor model: w: uint8[3] > uint8[3], all zeros\n");
}

/* The same tensor with its numbers in `int32_data`. Protobuf merges the second graph field. */
static const char *with_listed_weights(const char *numbers)
{
    struct pack_buffer tensor = {.arena = test_arena}, graph = tensor, model = tensor;
    pack_wire_put_int(&tensor, 1, 3);
    pack_wire_put_int(&tensor, 2, PACK_UINT8);
    pack_wire_put_text(&tensor, 5, numbers);
    pack_wire_put_text(&tensor, 8, "w");
    pack_wire_put_bytes(&graph, 5, tensor.data, tensor.length);
    struct pack_slice rest = pack_onnx_finish(relu("float32[4]"));
    pack_buffer_add(&model, rest.data, rest.length);
    pack_wire_put_bytes(&model, 7, graph.data, graph.length);
    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_text_in(&model));
    return pack;
}

TEST(a_list_of_numbers_equals_the_same_bytes)
{
    const char *old = with_weights("w", "ab\x80", false);
    ck_assert_str_eq(changes(old, with_listed_weights("ab\x80\x01"), true), "");
    assert_contains(changes(old, with_listed_weights("abc"), true), "tensor model: w");
}

static const char *configured(const char *config)
{
    const char *pack = saved(relu("float32[4]"));
    test_write(pack, "config.json", test_requote(config));
    return pack;
}

TEST(configs_compare_by_value)
{
    const char *old = configured("{'a': 1, 'b': {'c': 1e-5, 'd': [1, 2]}, 'e': null}");
    ck_assert_str_eq(
        changes(old, configured("{'b': {'d': [1, 2.0], 'c': 0.00001}, 'a': 1.0}"), false), "");
    ck_assert_str_eq(changes(old, configured("{'a': 2, 'e': true}"), false),
                     "config config.json: a: 1 > 2\n"
                     "config config.json: b: ... > -\n"
                     "config config.json: e: - > true\n");
}
