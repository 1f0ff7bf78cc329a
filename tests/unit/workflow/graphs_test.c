/* What only purpose-built graphs show: sizes passed through symbols, replacements, empty caches. */
#include "format/onnx/build.h"
#include "format/onnx/port_names.h"
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"

/* A graph that copies the input `in` to each of its outputs. */
static struct pack_onnx_builder *copier(const char *type, const char *first, const char *second)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "in", type);
    for (const char *const *name = (const char *const[]){first, second, NULL}; *name; name++) {
        pack_onnx_node(graph, *name, "Identity", "in", *name);
        pack_onnx_output(graph, *name, type);
    }
    return graph;
}

static void write_copier(const char *pack, const char *name, const char *type)
{
    test_write_bytes(pack, name, pack_onnx_finish(copier(type, "out", NULL)));
}

static const char *chain_pack(void)
{
    const char *pack = test_directory();
    write_copier(pack, "source.onnx", "float32[batch, 384]");
    write_copier(pack, "relay.onnx", "float32[rows, size]");
    write_copier(pack, "sink.onnx", "float32[batch, 384]");
    test_write_bytes(pack, METADATA, test_read("testdata/workflow", "chain.yaml"));
    expect_clean(test_validate(pack, NULL));
    return pack;
}

TEST(a_size_passes_through_a_symbol)
{
    const char *pack = chain_pack();
    write_copier(pack, "sink.onnx", "float32[batch, 380]");
    expect_only(test_validate(pack, NULL), "abi-dimension-mismatch",
                test_line_of(pack, METADATA, NULL, "component: sink"), "`source.onnx`");
}

TEST(a_length_of_one_may_grow_under_its_symbol)
{
    const char *pack = chain_pack();
    write_copier(pack, "source.onnx", "float32[batch, 1]");
    write_copier(pack, "sink.onnx", "float32[batch, 2]");
    expect_clean(test_validate(pack, NULL));
}

TEST(values_take_their_types_from_the_graphs)
{
    static const struct pack_validate_options options;
    struct pack_validation *result;
    assert_ok(pack_validate(test_arena, chain_pack(), &options, &result, &test_error));
    const struct pack_value *value =
        pack_map_get(&result->loaded->units.items[0]->declared->final_scope, "b");
    ck_assert_str_eq(pack_type_format(test_arena, &value->type), "float32[rows, 384]");
}

/* The node copies `in` to `out`, whatever the ports say. */
static const struct {
    const char *input, *output, *output_type, *rule, *text;
} edited_ports[] = {
    {"other", "out", "float32[rows, size]", "abi-unknown-port", "no input `in`"},
    {"in", "other", "float32[rows, size]", "abi-unknown-port", "no output `out`"},
    {"in", "out", "float16[rows, size]", "abi-dtype-mismatch", "float16"},
};

TEST_EACH(a_port_edited_without_its_nodes_is_one_finding, PACK_COUNT_OF(edited_ports))
{
    const char *pack = chain_pack();
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, edited_ports[_i].input, "float32[rows, size]");
    pack_onnx_node(graph, "copy", "Identity", "in", "out");
    pack_onnx_output(graph, edited_ports[_i].output, edited_ports[_i].output_type);
    test_write_bytes(pack, "relay.onnx", pack_onnx_finish(graph));
    expect_only(test_validate(pack, NULL), edited_ports[_i].rule, 0, edited_ports[_i].text);
}

TEST(an_input_retyped_without_its_output_is_one_finding)
{
    const char *pack = chain_pack();
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "in", "float16[rows, size]");
    pack_onnx_node(graph, "copy", "Identity", "in", "out");
    pack_onnx_output(graph, "out", "float32[rows, size]");
    test_write_bytes(pack, "relay.onnx", pack_onnx_finish(graph));
    expect_only(test_validate(pack, NULL), "abi-dtype-mismatch", 0, "input `in` of `relay`");
}

TEST(an_input_retyped_against_its_operator_is_one_finding)
{
    const char *pack = chain_pack();
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "in", "int64[rows, size]");
    pack_onnx_node(graph, "root", "Sqrt", "in", "out");
    pack_onnx_output(graph, "out", "float32[rows, size]");
    test_write_bytes(pack, "relay.onnx", pack_onnx_finish(graph));
    expect_only(test_validate(pack, NULL), "abi-dtype-mismatch", 0, "input `in` of `relay`");
}

TEST(an_output_renamed_without_its_node_is_one_finding_in_another_layout_too)
{
    const char *pack = test_directory();
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[batch, tokens]");
    pack_onnx_node(graph, "copy", "Identity", "input_ids", "logits");
    pack_onnx_output(graph, "scores", "int64[batch, tokens]");
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    test_write(pack, METADATA, "model:\n  io: {token_input: input_ids, logits_output: logits}\n");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "io-port-missing", 2, "no output `logits`");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 1);
}

/* Each search passes over the ports that are bound, so many searches would be quadratic. */
TEST(help_for_absent_ports_ends_with_the_budget_for_suggestions)
{
    const char *pack = chain_pack();
    struct pack_onnx_builder *graph = copier("float32[rows, size]", "out", NULL);
    struct pack_buffer bindings = {.arena = test_arena};
    for (int i = 0; i < 2000; i++) {
        pack_onnx_input(graph, pack_format(test_arena, "port%d", i), "float32[rows, size]");
        if (i > 0)
            pack_buffer_printf(&bindings, "port%d: a, ", i);
    }
    for (int i = 0; i < 100; i++)
        pack_buffer_printf(&bindings, "absent_%c%c: a, ", 'a' + i / 10, 'a' + i % 10);
    test_write_bytes(pack, "relay.onnx", pack_onnx_finish(graph));
    test_replace(pack, METADATA, "component: relay", "in: a",
                 pack_format(test_arena, "%sin: a", bindings.data));
    const struct pack_sink *sink = test_validate(pack, NULL);
    ck_assert_pstr_eq(expect_finding(sink, "abi-unknown-port", 0, "`absent_aa`")->help,
                      "nothing feeds its input `port0`");
    ck_assert_pstr_eq(expect_finding(sink, "abi-unknown-port", 0, "`absent_jj`")->help, NULL);
}

TEST(two_spellings_of_an_8_bit_float_do_not_meet)
{
    static const struct mutation mutation = {"type-dtype-mismatch", NULL, "float8_e5m2", "fp8_e5m2",
                                             "spell both alike",    NULL};
    const char *pack = test_directory();
    test_write_bytes(pack, METADATA, test_read("testdata/workflow", "echo.yaml"));
    expect_mutation(pack, METADATA, &mutation, NULL);
}

static const char *replaceable_pack(void)
{
    const char *pack = chain_pack();
    test_replace(
        pack, METADATA, NULL, "source.onnx}",
        "source.onnx}, application_overridable: true,\n"
        "               contract: {id: copy, version: '1', bindings: {from: in, to: out}}");
    test_replace(
        pack, METADATA, NULL, "    steps:",
        "      spare: {implementation: {kind: onnx, artifact: spare.onnx},\n"
        "              contract: {version: '1', id: copy, bindings: {to: out, from: in}}}\n"
        "    steps:");
    write_copier(pack, "spare.onnx", "float32[rows, size]");
    expect_clean(test_validate(pack, NULL));
    return pack;
}

TEST(a_replacement_needs_the_same_types)
{
    const char *pack = replaceable_pack();
    write_copier(pack, "spare.onnx", "float16[rows, size]");
    expect_only(test_validate(pack, NULL), "abi-replacement-mismatch",
                test_line_of(pack, METADATA, NULL, "'1', id: copy"), "float16[rows, size]");
}

TEST(a_replacement_may_need_no_more_inputs)
{
    const char *pack = replaceable_pack();
    struct pack_onnx_builder *graph = copier("float32[rows, size]", "out", NULL);
    pack_onnx_input(graph, "seed", "int64[1]");
    test_write_bytes(pack, "spare.onnx", pack_onnx_finish(graph));
    expect_only(test_validate(pack, NULL), "abi-replacement-mismatch", 0, "its input `seed`");
}

TEST(a_replacement_needs_every_role)
{
    static const struct mutation mutation = {
        "abi-replacement-mismatch", NULL, "{to: out, from: in}", "{from: in}", "role `to`", NULL};
    expect_mutation(replaceable_pack(), METADATA, &mutation, NULL);
}

TEST(a_contract_binds_ports_of_the_graph)
{
    static const struct mutation mutation = {"abi-unknown-port",   NULL, "to: out}", "to: outt}",
                                             "did you mean `out`", NULL};
    expect_mutation(replaceable_pack(), METADATA, &mutation, NULL);
}

TEST(an_embedding_table_is_an_initializer)
{
    static const float table[2];
    const char *pack = chain_pack();
    struct pack_onnx_builder *graph = copier("float32[batch, 384]", "out", NULL);
    pack_onnx_initializer(graph, "embedding", "float32[2]", table, sizeof table);
    test_write_bytes(pack, "sink.onnx", pack_onnx_finish(graph));
    test_replace(
        pack, METADATA, NULL, "pipeline:",
        "speculative:\n"
        "  proposer: relay\n"
        "  target: sink\n"
        "  vocabulary: {kind: identical}\n"
        "  max_proposal_width: 2\n"
        "  proposal_execution: {kind: chained, token_embedding_input: in, logits_output: out,\n"
        "                       token_embedding: {component: sink, table: embedding}}\n"
        "pipeline:");
    const struct pack_sink *before = test_validate(pack, NULL);
    uint32_t line = test_replace(pack, METADATA, NULL, "table: embedding", "table: missing");
    const struct pack_sink *after = test_validate(pack, NULL);
    expect_finding(after, "abi-unknown-initializer", line, "`missing`");
    ck_assert_uint_eq(after->diags.count, before->diags.count + 1);
}

TEST(empty_caches_can_be_crossed_in_setup)
{
    static const struct mutation mutation = {
        "cache-crossed-wiring", NULL, "0.key: empty.key", "0.key: empty.value", "is fed to", NULL};
    const char *pack = test_copy(EXAMPLE_PACK);
    test_write_bytes(pack, "policies/empty.onnx",
                     pack_onnx_finish(copier("float32[batch, 3, 0, 16]", "past_key_values.0.key",
                                             "past_key_values.0.value")));
    test_replace(pack, METADATA, NULL, "      last_scores:",
                 "      empty: {implementation: {kind: onnx, artifact: policies/empty.onnx}}\n"
                 "      last_scores:");
    test_replace(pack, METADATA, "setup:", "        component: model",
                 "        component: empty\n"
                 "        inputs: {in: start.cache}\n"
                 "        outputs: {past_key_values.0.value: empty.value, 'past_key_values.0.key': "
                 "empty.key}\n"
                 "      - kind: invoke\n"
                 "        component: model");
    test_replace(pack, METADATA, NULL, "0.key: start.cache", "0.key: empty.key");
    expect_mutation(pack, METADATA, &mutation, NULL);
}

static const struct {
    const char *name, *role;
    int64_t layer;
} port_names[] = {
    {"past_key_values.3.key", "key", 3}, {"past_key_values.12.decoder.value", "value", 12},
    {"past_key_values.0", NULL, 0},      {"v_cache_7", "value", 7},
    {"past_key_in0", "key", 0},          {"block.1.conv.2", NULL, PACK_UNKNOWN},
    {"keyboard", NULL, PACK_UNKNOWN},
};

TEST_EACH(port_names_hint_at_role_and_layer, PACK_COUNT_OF(port_names))
{
    struct pack_port_hint hint = pack_port_hint(port_names[_i].name);
    ck_assert_pstr_eq(hint.role, port_names[_i].role);
    ck_assert_int_eq(hint.layer, port_names[_i].layer);
}
