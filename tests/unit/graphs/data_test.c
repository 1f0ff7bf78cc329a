/* The files beside a graph, and what --deep finds in them. */
#include <math.h>

#include "models.h"
#include "runtime/target.h"
#include "support/attributes.h"

static const struct pack_validate_options deep = {.deep = true};

/* `sub/model.onnx`, with two tensors of 16 bytes, and `sub/data` of 32. */
static const char *external_pack(const char *location, uint64_t second_offset, uint64_t length)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_external(model, "first", "float32[4]", location, 0, 16);
    pack_onnx_external(model, "second", "float32[4]", location, second_offset, length);
    pack_onnx_output(model, "first", "float32[4]");
    pack_onnx_output(model, "second", "float32[4]");
    const char *directory = test_directory();
    test_write_bytes(directory, "sub/model.onnx", pack_onnx_finish(model));
    test_write(directory, "sub/data", "");
    test_resize(directory, "sub/data", 32);
    return directory;
}

static const struct {
    const char *location;
    uint64_t offset, length;
    const char *command, *rule, *text;
} cases[] = {
    {"data", 16, 16, "true", NULL, NULL},
    {"./data", 16, 0, "true", NULL, NULL},
    {"deeper/../data", 17, 16, "mkdir sub/deeper && truncate -s 99 sub/data", NULL, NULL},
    {"data", 16, 16, "truncate -s 20 sub/data", "graph-external-short",
     "has 20 bytes and needs 32; the first tensor hit is `second`"},
    {"data", 16, 16, "truncate -s 0 sub/data", "graph-external-short", "`first` (2 of 2"},
    {"data", 900, 16, "true", "graph-external-short", "`offset` may be wrong"},
    {"data", 16, 64, "true", "graph-payload-size", "`length` of 64"},
    {"data", 8, 16, "true", "graph-external-overlap", "`first` and `second`"},
    {"data", 16, 16, "rm sub/data", "file-missing", "`sub/data`"},
    {"data", 16, 16, "mv sub/data sub/weights.bin", "file-missing", "`sub/weights.bin`"},
    {"../data", 16, 16, "mv sub/data .", "graph-external-outside", "`../data`"},
    {"../../data", 16, 16, "true", "file-outside", NULL},
    {"data", 16, 16, "mv sub/data sub/real && ln -s real sub/data", "graph-external-link",
     "`onnx`"},
    {"data", 16, 16, "mv sub/data . && ln -s ../data sub/data", "graph-external-link", "1.24.1"},
    {"data", 16, 16,
     "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\nsize 3\\n' 0 "
     ">sub/data",
     "file-lfs-pointer", "3 bytes"},
};

TEST_EACH(external_data, PACK_COUNT_OF(cases))
{
    const char *directory = external_pack(cases[_i].location, cases[_i].offset, cases[_i].length);
    test_shell(directory, cases[_i].command);
    const struct pack_sink *sink = examine_file(directory, "sub/model.onnx", NULL);
    if (cases[_i].rule)
        expect_only(sink, cases[_i].rule, 0, cases[_i].text);
    else
        ck_assert_uint_eq(sink->diags.count, 0);
}

TEST(damage_is_a_warning_in_a_tensor_that_nothing_reads)
{
    static const char *const rules[] = {"graph-payload-size", "graph-tensor-invalid",
                                        "graph-external-short", "graph-external-entry"};
    for (size_t i = 0; i < 2 * PACK_COUNT_OF(rules); i++) {
        size_t damage = i / 2;
        bool is_read = i % 2;
        struct pack_onnx_builder *model = sound_model();
        if (damage < 2)
            pack_onnx_initializer(model, "spare",
                                  damage ? "uint8[4611686018427387904, 8]" : "uint8[4]", "abc", 3);
        else
            pack_onnx_external(model, "spare", "uint8[4]", damage == 2 ? "data" : "", 0, 4);
        if (is_read)
            pack_onnx_node(model, "reader", "Identity", "spare", "copy");
        const char *directory = directory_with(pack_onnx_finish(model));
        test_write(directory, "data", "abc");
        const struct pack_sink *sink = examine_file(directory, "model.onnx", &deep);
        expect_only(sink, rules[damage], 0, "`spare`");
        ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), is_read);
    }
}

TEST(unused_tensors_hide_no_error)
{
    struct pack_onnx_builder *model = sound_model();
    for (int i = 0; i < 20; i++)
        pack_onnx_initializer(model, pack_format(test_arena, "spare%d", i), "uint8[4]", "abc", 3);
    pack_onnx_node(model, "square", "MatMul", "w,w", "unfit");
    ck_assert_uint_eq(pack_sink_count(examine(model), PACK_ERROR), 1);
    pack_onnx_output(model, "spare19", "uint8[4]");
    ck_assert_uint_eq(pack_sink_count(examine(model), PACK_ERROR), 1);
}

TEST(a_link_out_of_the_folder_misses_a_recent_target)
{
    const char *directory = external_pack("data", 16, 16);
    test_shell(directory, "mv sub/data . && ln -s ../data sub/data");
    struct pack_target target = {.ort = PACK_RELEASE(1, 24, 2)};
    struct pack_validate_options options = {.target = &target};
    ck_assert_uint_eq(
        pack_sink_count(examine_file(directory, "sub/model.onnx", &options), PACK_ERROR), 1);
    target.ort = PACK_RELEASE(1, 22, 0);
    ck_assert_uint_eq(
        pack_sink_count(examine_file(directory, "sub/model.onnx", &options), PACK_ERROR), 0);
}

TEST(a_file_per_tensor_all_absent_is_one_finding)
{
    struct pack_onnx_builder *model = sound_model();
    for (int i = 0; i < 20; i++) {
        const char *name = pack_format(test_arena, "tensor%d", i);
        pack_onnx_external(model, name, "uint8[1]", name, 0, 1);
    }
    expect_only(examine(model), "file-missing", 0, "the first of 20");
}

static const struct pack_sink *examine_entry(const char *key, const char *value)
{
    const char *entries[][2] = {{"location", "data"}, {key, value}};
    struct pack_buffer tensor = tensor_message("outer", PACK_UINT8, 3);
    for (size_t i = 0; i < PACK_COUNT_OF(entries); i++) {
        struct pack_buffer pair = {.arena = test_arena};
        pack_wire_put_text(&pair, 1, entries[i][0]);
        pack_wire_put_text(&pair, 2, entries[i][1]);
        put_message(&tensor, ONNX_TENSOR_EXTERNAL_DATA, &pair);
    }
    pack_wire_put_int(&tensor, ONNX_TENSOR_DATA_LOCATION, ONNX_LOCATION_EXTERNAL);
    const char *directory = directory_with(
        with_graph_field(pack_onnx_finish(sound_model()), ONNX_GRAPH_INITIALIZER, &tensor));
    test_write(directory, "data", "abc");
    return examine_file(directory, "model.onnx", &deep);
}

TEST(external_entries)
{
    expect_clean(examine_entry("checksum", "a9993e364706816aba3e25717850c26c9cd0d89d"));
    expect_only(examine_entry("checksum", "b9993e364706816aba3e25717850c26c9cd0d89d"),
                "graph-external-checksum", 0, "a9993e36");
    expect_only(examine_entry("offset", "-8"), "graph-external-entry", 0, "`-8`");
    expect_only(examine_entry("size", "3"), "graph-external-entry", 0, "unknown key `size`");
    expect_only(examine_entry("location", ""), "graph-external-entry", 0, "no `location`");
}

static const struct pack_sink *examine_numbers(const char *name, float odd, size_t count)
{
    float numbers[16] = {0};
    numbers[count / 2] = odd;
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_initializer(model, name, pack_format(test_arena, "float32[%zu]", count), numbers,
                          count * sizeof *numbers);
    expect_clean(examine(model));
    return examine_bytes(pack_onnx_finish(model), &deep);
}

TEST(non_finite_numbers)
{
    expect_only(examine_numbers("gain", NAN, 16), "weights-not-finite", 0, "at element 8");
    expect_only(examine_numbers("gain", INFINITY, 16), "weights-not-finite", 0, "1 infinite");
    expect_only(examine_numbers("gain", -INFINITY, 16), "weights-minus-infinity", 0, "`gain`");
    expect_clean(examine_numbers("causal_mask", -INFINITY, 16));
    expect_clean(examine_numbers("limit", INFINITY, 1));
    expect_clean(examine_numbers("gain", 3.4e38f, 16));
}

TEST(floats_that_are_not_scanned_are_listed)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_initializer(model, "narrow", "float8_e5m2[2]", "\x7f\x7f", 2);
    const struct pack_sink *sink = examine_bytes(pack_onnx_finish(model), &deep);
    ck_assert_uint_eq(sink->unchecked.count, 1);
    ck_assert_ptr_nonnull(strstr(sink->unchecked.items[0].what, "8 bits"));
}

TEST(a_number_that_straddles_two_reads)
{
    enum {
        PIECE = 128 * 1024
    };
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_external(model, "odd", "float16[70000]", "data", 1, 0);
    const char *directory = directory_with(pack_onnx_finish(model));
    char *bytes = pack_alloc(test_arena, 140001, 1);
    bytes[PIECE - 1] = 0x01;
    bytes[PIECE] = 0x7c;
    test_write_bytes(directory, "data", (struct pack_slice){bytes, 140001});
    expect_only(examine_file(directory, "model.onnx", &deep), "weights-not-finite", 0,
                "1 NaN and 0 infinite of 70000, the first at element 65535");
}

static const struct pack_sink *examine_context(const char *path, const char *command)
{
    struct pack_onnx_builder *model = sound_model();
    pack_onnx_opset(model, "com.microsoft", 1);
    pack_onnx_node(model, "", "com.microsoft:EPContext", "y", "z");
    pack_onnx_int(model, "embed_mode", 0);
    test_onnx_text(test_arena, model, "ep_cache_context", path);
    const char *directory = directory_with(pack_onnx_finish(model));
    test_shell(directory, command);
    return examine_file(directory, "model.onnx", NULL);
}

TEST(compiled_contexts)
{
    expect_only(examine_context("model_qnn.bin", "echo x >model_qnn.bin"), "graph-compiled", 0,
                NULL);
    expect_clean(examine_context("model.xml", "echo x >model.xml; echo x >model.bin"));
    expect_only(examine_context("model_qnn.bin", "true"), "file-missing", 0, "compiled context");
    expect_only(examine_context("model.xml", "echo x >model.xml"), "file-missing", 0,
                "`model.bin`");
    expect_only(examine_context("a.bin", ": >a.bin"), "graph-context-invalid", 0, "empty");
    expect_only(examine_context("", "true"), "graph-context-invalid", 0, "no path");
    expect_only(examine_context("other.xml", "echo x >other.xml; echo x >other.bin"),
                "graph-context-invalid", 0, "stem");
}

TEST(a_finding_points_at_the_line_that_names_the_graph)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_resize(directory, "model.onnx", 1000);
    expect_only(test_validate(directory, NULL), "graph-cut",
                test_line_of(directory, "inference_metadata.yaml", NULL, "artifact: model.onnx"),
                "it has 1000 bytes");
}
