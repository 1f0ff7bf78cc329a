/* One defect at a time in small workflows that have what the example pack lacks. */
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"
#define ALIAS_OF_VALUES "values: {input: second, output: new_second, role: value, layer: 0}"

static const struct pack_validate_options metadata_only = {.metadata_only = true};

static const struct mutation control[] = {
    {"type-dtype-mismatch", "      wide:", "float32", "float16", "input `wide` is declared", NULL},
    {"type-rank-mismatch", "      mixed:", "[16]", "[1, 16]", "output `mixed` is declared", NULL},
    {"type-dimension-mismatch", NULL, "'false': twice", "'false': narrow", "input `narrow`",
     "shape: [8]"},
    {"type-symbol-conflict", NULL, "left: wide, right: wide", "left: wide, right: narrow",
     "`width`", NULL},
    {"ssa-empty-steps", "'false':", "steps: [{kind: invoke",
     "steps: [{kind: sequence, steps: []}, {kind: invoke", "this sequence", NULL},
    {"ssa-undefined-value", NULL, "value: chosen", "value: twice", "at this point", NULL},
    {"ssa-redefined-value", NULL, "value: trip", "value: limit", "already defined", NULL},
    {"loop-iteration-type", "iteration:", "int64", "int32", "must be int64", NULL},
    {"branch-predicate-type", NULL, "predicate: fancy", "predicate: wide", "one bool or integer",
     NULL},
    {"branch-no-cases", NULL, "{'1': {kind: emit, value: chosen, output: mixed, mode: replace}}",
     "{}", "no cases", NULL},
    {"branch-output-cases", NULL, ", 'false': twice", "", "no value for the case `false`", NULL},
    {"branch-output-cases", NULL, "'false': twice", "'flase': twice", "`flase`", NULL},
    {"branch-output-cases", NULL, "'false': twice}", "'false': twice}, default: wide", "has none",
     NULL},
    {"branch-unreachable-case", NULL, "{'1':", "{'01':", "never taken", NULL},
    {"branch-unreachable-case", NULL, "{'1':", "{'true':", "decimal number", NULL},
    {"branch-missing-case", NULL,
     "predicate: limit\n      cases: {'1': {kind: emit, value: chosen, output: mixed, mode: "
     "replace}}\n"
     "      default: {kind: emit, value: wide, output: mixed, mode: replace}",
     "predicate: fancy\n      cases: {'true': {kind: emit, value: chosen, output: mixed, mode: "
     "replace}}",
     "is false", NULL},
    {"emit-axis-invalid", NULL, "mode: append, axis: 1", "mode: append, axis: 2", "has rank 2",
     NULL},
    {"emit-layout-mismatch", NULL, "echo: *row", "echo: {dtype: int64, shape: [batch, length]}",
     "is `shared`", "value: logged"},
    {"effect-undeclared", NULL, "[audit]", "[adit]", "did you mean `audit`", NULL},
    {"effect-invalid", NULL, "[audit]", "[audit, audit]", "twice", NULL},
    {"effect-invalid", NULL, "max_depth: 4", "max_depth: 0", "at least 1", NULL},
    {"effect-row-scope", NULL, "row_scope: {axis: 0}", "row_scope: {axis: 1}", "on axis 0", NULL},
    {"effect-row-scope", NULL, "        row_scope: {axis: 0}\n", "", "no `row_scope`",
     "      log:"},
    {"state-dangling-name", "      spare:", "initializer: reserve", "initializer: nowhere",
     "`nowhere`", NULL},
    {"state-initializer-cycle", "      reserve:", "initializer: prompt", "initializer: spare",
     "leads back", "      spare:"},
    {"state-management", NULL, "        release_boundary: session\n", "", "`release_boundary`",
     "management: runtime"},
    {"state-exposed", NULL, "      mixed: {",
     "      history: {contract: *row, role: tensor, stage: pre_adapter}\n      mixed: {",
     "published", "      history:\n"},
    {"session-options-invalid", NULL, "policy: exclusive", "ttl_seconds: 60",
     "no runtime implements", NULL},
    {"session-options-invalid", "      spare:", "scope: invocation",
     "scope: invocation, session: {}", "`invocation`", NULL},
    {"session-not-kept", "      reserve:", "scope: invocation", "scope: session",
     "no loop carries it", NULL},
    {"session-continuation", NULL, "prompt_input: prompt", "prompt_input: limit", "`prompt_tokens`",
     NULL},
    {"session-continuation", NULL, "tokens_output: tokens", "tokens_output: mixed",
     "`tokens` output", NULL},
    {"session-continuation", NULL, "bounded, axis: 1", "bounded, axis: 0", "last axis",
     "continuation:"},
    {"ssa-unknown-cell", NULL, "cell: memory", "cell: memroy", "`memory`", NULL},
    {"loop-condition-type", "      fancy:", "bool", "int64", "a bool", NULL},
    {"session-lost-update", NULL, "'true': memory", "'true': wide", "`memory`", "carried:"},
};

static const struct mutation scatter[] = {
    {"cache-crossed-wiring", NULL, "first: old_keys, second: old_values",
     "first: old_values, second: old_keys", "is fed to", NULL},
    {"type-invalid-layout", NULL, "axis: 0", "axis: 1", "has rank 1", NULL},
    {"cache-shared-port", NULL, "output: new_second", "output: new_first", "both tied", NULL},
    {"cache-layers-invalid", NULL, "role: value, layer: 0", "role: key, layer: 0", "both the key",
     NULL},
    {"cache-missing-alias", NULL, "role: key, layer: 0}\n                " ALIAS_OF_VALUES,
     "role: combined}", "cell `values`", "service_group: cache\n    serving:"},
    {"group-invalid", NULL, "layout: bnsh", "layout: ' '", "blank", NULL},
    {"group-invalid", NULL, "rollback_positions: 4", "rollback_positions: 0", "0 positions", NULL},
    {"group-unknown", NULL, "rollback_positions: 4", "cascade: [other]", "`other`", NULL},
    {"group-checkpoint", NULL, "capabilities: {rollback_positions: 4}",
     "checkpoint: {adapter: saver, version: '1'}", "refuse", NULL},
    {"group-sequence-axis", NULL, "            sequence_axis: 2\n", "", "needs a",
     "kind: indexed_scatter"},
    {"group-sequence-axis", NULL, "sequence_axis: 2", "sequence_axis: 4", "has rank 4", NULL},
    {"group-member", "      keys:", "{kind: invariant}", "{kind: bounded, axis: 2, max: size}",
     "`invariant`", NULL},
    {"group-length-type", NULL, "logical_lengths: lengths", "logical_lengths: keys",
     "integer of rank 1", NULL},
    {"group-length-type", NULL, "capacity: size", "capacity: counts", "one integer", NULL},
    {"group-scatter", NULL, "capacity: size", "capacity: room", "neither", NULL},
    {"group-scatter", NULL, "            logical_lengths: lengths\n", "", "`logical_lengths`",
     "kind: indexed_scatter"},
    {"group-scatter", NULL, "{model: filled}", "{}", "`kv_length_ports`", "kind: indexed_scatter"},
    {"group-decoder-role", NULL, "input_ids: token_ids, ", "", "`token_ids`", "      model:"},
    {"ssa-undeclared-port", NULL, "{model: at}", "{model: place}", "`write_indices_ports`", NULL},
    {"ssa-unknown-cell", NULL, "write_indices: position", "write_indices: positon", "`position`",
     NULL},
    {"abi-role-mismatch", NULL, "logits: logits}", "logits: logits, at: hidden_states}",
     "it is int64", NULL},
    {"serving-value-type", NULL, "accepted_len: counts", "accepted_len: size", "no request axis",
     NULL},
    {"emit-shared-value", NULL, "value: result, output: scores, mode: replace, when: going",
     "value: size, output: table, mode: replace", "whose result", NULL},
    {"emit-needs-rows", NULL, "logits: {dtype: float32, shape: [batch, 64], batch_layout: *rows}",
     "logits: {dtype: float32, shape: [batch, 64]}", "each row", "when: going"},
    {"unused-all-outputs", NULL,
     "    - {kind: emit, value: result, output: scores, mode: replace, when: going}\n", "",
     "no result", "      scores:"},
};

static const struct mutation streams[] = {
    {"emit-fields-invalid", NULL, "value: clip, ", "", "needs a `value`", NULL},
    {"emit-fields-invalid", NULL, "mode: finalize", "mode: finalize, value: clip",
     "takes no `value`", NULL},
    {"emit-fields-invalid", NULL, "stream: draft", "stream: ''", "empty", NULL},
    {"emit-fields-invalid", NULL, "mode: replace", "mode: replace, valid_length: lengths",
     "`padding`", NULL},
    {"emit-mode-mismatch", NULL, "mode: event", "mode: append", "`events`", NULL},
    {"emit-mode-mismatch", NULL, "mode: replace", "mode: replace, stream: draft", "no streams",
     NULL},
    {"emit-axis-invalid", NULL, "axis: 2, ", "", "must name the `axis`", NULL},
    {"emit-missing-companion", NULL,
     "    - {kind: emit, value: lengths, output: lengths, mode: event}\n", "", "no step emits",
     "padding:"},
    {"unused-declaration", NULL, "components: {}",
     "components: {spare: {implementation: {kind: binding}}}", "no step invokes", NULL},
};

static const char *pack_of(const char *name)
{
    const char *directory = test_directory();
    test_write(directory, METADATA, test_read("testdata/workflow", name).data);
    return directory;
}

TEST_EACH(control_flow, PACK_COUNT_OF(control))
{
    expect_mutation(pack_of("control.yaml"), METADATA, &control[_i], &metadata_only);
}

TEST_EACH(scattered_cache, PACK_COUNT_OF(scatter))
{
    expect_mutation(pack_of("scatter.yaml"), METADATA, &scatter[_i], &metadata_only);
}

TEST(a_literal_capacity_is_the_length_of_fixed_buffers)
{
    static const struct mutation longer = {
        "group-capacity", NULL, "default: 16", "default: 32", "16 on the sequence axis", NULL};
    const char *pack = pack_of("scatter.yaml");
    test_replace(pack, METADATA, NULL, "{kind: application, name: size}",
                 "{kind: literal}, required: false, default: 16");
    test_replace(pack, METADATA, NULL, "slots", "16");
    expect_mutation(pack, METADATA, &longer, &metadata_only);
}

TEST_EACH(output_streams, PACK_COUNT_OF(streams))
{
    expect_mutation(pack_of("streams.yaml"), METADATA, &streams[_i], &metadata_only);
}

TEST(two_writers_of_a_cell_need_a_carry)
{
    const char *pack = pack_of("scatter.yaml");
    test_replace(pack, METADATA, NULL, "      model:", "      model: &model");
    test_replace(pack, METADATA, NULL, "    state:", "      twin: *model\n    state:");
    test_replace(pack, METADATA, NULL, "{model: at}", "{model: at, twin: at}");
    test_replace(pack, METADATA, NULL, "{model: filled}", "{model: filled, twin: filled}");
    test_replace(pack, METADATA, NULL, "    steps:",
                 "              twin:\n"
                 "                keys: {input: first, output: new_first, role: combined}\n"
                 "    steps:");
    expect_clean(test_validate(pack, &metadata_only));
    test_replace(
        pack, METADATA, NULL, "    - {kind: emit",
        "    - kind: invoke\n"
        "      component: twin\n"
        "      inputs: {input_ids: prompt, first: old_keys, second: old_values, at: counts,\n"
        "               filled: counts}\n"
        "      outputs: {logits: again, new_first: other_keys, new_second: other_values}\n"
        "    - {kind: emit");
    expect_only(test_validate(pack, &metadata_only), "state-several-writers",
                test_line_of(pack, METADATA, NULL, "role: combined"), "`model` and `twin`");
}

TEST(a_contract_of_too_many_axes_is_refused)
{
    const char *pack = pack_of("control.yaml");
    struct pack_buffer shape = {.arena = test_arena};
    pack_buffer_puts(&shape, "[8");
    for (int axis = 0; axis < 64; axis++)
        pack_buffer_puts(&shape, ", 1");
    uint32_t line = test_replace(pack, METADATA, "      narrow:", "[8", shape.data);
    expect_only(test_validate(pack, &metadata_only), "limit-exceeded", line, "65 axes");
}

TEST(a_branch_with_too_many_sources_is_refused)
{
    const char *pack = pack_of("control.yaml");
    struct pack_buffer step = {.arena = test_arena};
    pack_buffer_puts(&step, "    - {kind: branch, predicate: limit, cases: {");
    for (int i = 0; i < 1001; i++)
        pack_buffer_printf(&step, "'%d': {kind: emit, value: wide, output: mixed, mode: replace}, ",
                           i);
    pack_buffer_puts(&step, "}, outputs: {");
    for (int i = 0; i < 1000; i++)
        pack_buffer_printf(&step, "joined%d: {cases: {}}, ", i);
    pack_buffer_puts(&step, "}}\n    - {kind: emit, value: logged");
    uint32_t line =
        test_replace(pack, METADATA, NULL, "    - {kind: emit, value: logged", step.data);
    expect_only(test_validate(pack, &metadata_only), "limit-exceeded", line, "1000000 sources");
}
