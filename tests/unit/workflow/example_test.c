/* One defect at a time in the example pack, whose decoder takes its ports from its graph. */
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"
#define BODY "\n      steps:"
#define STATE "    state:"
#define GROUP "        groups:"
#define ROWS "\n          batch_layout: {kind: request_aligned, axis: 0}"

static const struct mutation types[] = {
    {"abi-dtype-mismatch", "      start:", "int64", "int32", "`policies/start.onnx` has int64",
     NULL},
    {"abi-dtype-mismatch", "      request.prompt:", "int64", "int32", "input `request.prompt`",
     NULL},
    {"abi-dtype-mismatch", "      key_1:", "float32", "float16", "cell `key_1` is declared", NULL},
    {"abi-dtype-mismatch", "      active:\n        contract", "bool", "int64", "cell `active`",
     NULL},
    {"abi-dtype-mismatch", "      tokens:", "int64", "int32", "output `tokens`", NULL},
    {"abi-dtype-mismatch", "      iteration:", "int64", "int32", "iteration `step`", NULL},
    {"abi-dtype-mismatch", BODY, "request.top_k", "active", "`active` is bool[batch]", NULL},
    {"abi-rank-mismatch",
     "      last_scores:", "rank: 3\n              shape: [batch, length, 512]",
     "rank: 2\n              shape: [batch, 512]", "has float32[batch, length, 512]", NULL},
    {"abi-dtype-mismatch", BODY, "eos_lengths: request.end_count\n          active: active",
     "eos_lengths: active\n          active: accepted", "`active` is bool", NULL},
    {"abi-rank-mismatch", NULL, "next: next.scores", "next: next.logits", "cell `scores`", NULL},
    {"abi-dimension-mismatch", "      value_1:", "cached, 16]", "cached, 8]", "axis 3 is 16, not 8",
     NULL},
    {"abi-dimension-mismatch", "      key_0:", "3, cached, 16]", "16, cached, 3]", "axis 1", NULL},
    {"abi-dimension-mismatch", STATE, "[batch, 512]", "[batch, 500]", "512, not 500", NULL},
    {"abi-dimension-mismatch", "      sampler:", "512]", "500]", "has float32[batch, 512]", NULL},
    {"type-unknown-dtype", STATE, "float32", "flaot32", "did you mean `float32`", NULL},
    {"type-unknown-dtype", STATE, "float32", "float64", "cannot use", NULL},
    {"type-rank-shape-mismatch", "      key_0:", "rank: 4", "rank: 3", "lists 4 dimensions", NULL},
    {"type-invalid-layout", "      key_0:", "axis: 0", "axis: 4", "has rank 4", NULL},
    {"type-invalid-layout", "      key_0:", "request_aligned", "request_expanded, factor: 0",
     "at least 1", NULL},
    {"type-layout-mismatch", "      request.end_ids:", "axis: 0", "axis: 1", "on axis 1", NULL},
    {"type-row-symbol", "      request.end_ids:", "[batch, end_ids]", "[batch, batch]",
     "axis 1 of `request.end_ids`", NULL},
    {"type-row-symbol", "      request.seed:", "[batch]", "[end_ids]", "requests in `request.seed`",
     NULL},
    {"type-fixed-size", "      package.zero:", "[batch]", "[4]", "at 4", NULL},
    {"type-fixed-size", STATE, "[batch, seen]", "[batch, 9]", "at 9", NULL},
    {"abi-vocab-size-mismatch", NULL, "vocab_size: 512", "vocab_size: 32000", "512 wide", NULL},
    {"abi-attention-mismatch", NULL, "  vocab_size: 512",
     "  attention: {type: gqa, num_kv_heads: 4}", "has 3 on axis 1", NULL},
    {"abi-attention-mismatch", NULL, "  vocab_size: 512", "  attention: {type: gqa, head_dim: 64}",
     "has 16 on axis 3", NULL},
    {"abi-attention-mismatch", GROUP, "bnsh", "bsnh", "sequence on axis 1", NULL},
};

static const struct mutation names[] = {
    {"ssa-undefined-value", BODY, "tokens: next.token", "tokens: next.tokn",
     "did you mean `next.token`", NULL},
    {"ssa-undefined-value", BODY, "token: next.token", "token: next.word", "`next.token`",
     "tokens: next.token"},
    {"ssa-undefined-value", BODY, "logits: scores", "logits: next.scores", "at this point", NULL},
    {"ssa-undefined-value", NULL, "      - {cell: key_1, next: next.key_1}\n", "", "is a cell",
     "past_key_values.1.key: key_1"},
    {"ssa-undefined-value", BODY, "          position: next.position\n", "", "bind the output",
     "position_ids: next.position"},
    {"ssa-undefined-value", "    serving:", "done: done", "done: next.done", "at this point", NULL},
    {"doc-wrong-type", BODY, "          token: next.token\n", "", "null",
     "        outputs:\n      - kind"},
    {"ssa-redefined-value", BODY, "position: next.position", "position: next.token",
     "already defined", NULL},
    {"ssa-redefined-value", NULL, "cell: value_1", "cell: key_1", "already carried", NULL},
    {"ssa-unknown-component", BODY, "sampler", "smapler", "did you mean `sampler`", NULL},
    {"ssa-unknown-component", GROUP, "model:", "modle:", "did you mean `model`", NULL},
    {"ssa-unknown-cell", NULL, "cell: key_1", "cell: kye_1", "did you mean `key_1`", NULL},
    {"ssa-unknown-cell", GROUP, "key_1:", "kye_1:", "did you mean `key_1`", NULL},
    {"ssa-unknown-output", BODY, "output: tokens", "output: token", "did you mean `tokens`", NULL},
    {"ssa-undeclared-port", BODY, "seed:", "sede:", "did you mean `seed`", NULL},
    {"ssa-unbound-port", BODY, "          seed: request.seed\n", "", "`seed`",
     "component: sampler"},
    {"abi-unknown-port", BODY, "position_ids:", "positon_ids:", "did you mean `position_ids`",
     NULL},
    {"abi-unknown-port", "      sampler:", "top_k:", "topk:", "did you mean `top_k`", NULL},
    {"abi-unknown-port", "          roles:", "logits: logits", "scores: logits",
     "the role `logits`", NULL},
    {"abi-unknown-port", GROUP, "output: present.1.key", "output: presnt.1.key", "cell `key_1`",
     NULL},
    {"abi-unknown-port", GROUP, "input: past_key_values.1.key", "input: present.1.key",
     "is an output", NULL},
    {"abi-unknown-port", NULL, "policies/advance.onnx", "policies/stop.onnx", "lacks 3 of the 3",
     NULL},
    {"abi-unknown-port", BODY, "component: advance", "component: stop", "the component to invoke",
     NULL},
    {"abi-unfed-input", NULL, "          position_ids: start.positions\n", "", "`position_ids`",
     "component: model"},
    {"abi-role-mismatch", NULL, "position_ids: position_ids", "position_ids: token_ids",
     "its name says", NULL},
    {"abi-role-mismatch", NULL, "logits: logits", "present.0.key: logits", "holds the cache", NULL},
    {"abi-port-without-role", "      sampler:\n",
     "        ports:", "        application_overridable: true\n        ports:", "`step`", NULL},
    {"artifact-indirect-path", NULL, "artifact: model.onnx", "artifact: policies/../model.onnx",
     "`..`", NULL},
    {"artifact-ambiguous-tokenizer", NULL, "    special_tokens:",
     "    artifacts: [{location: model.onnx}, {location: policies/stop.onnx}]\n    special_tokens:",
     "none of the 2", NULL},
};

static const struct mutation steps[] = {
    {"loop-bound-type", NULL, "max_iterations: request.max_tokens", "max_iterations: request.seed",
     "one integer", NULL},
    {"loop-bound-type", "      package.context:", "int64", "float32", "`max` of a cell", NULL},
    {"loop-no-room", "      package.context:", "default: 4096", "default: 0", "is always 0", NULL},
    {"doc-invalid-value", BODY, "kind: invoke", "kind: loop", "those of `invoke`", NULL},
    {"loop-condition-type", NULL, "continue_when: active", "continue_when: accepted", "a bool",
     NULL},
    {"loop-never-runs", NULL, "continue_when: active", "continue_when: done", "starts as false",
     NULL},
    {"loop-constant-condition", NULL, "continue_when: active", "continue_when: package.true",
     "never changes", NULL},
    {"loop-crossed-carry", NULL, "next: next.scores", "next: prefill.scores",
     "computes `next.scores`", NULL},
    {"loop-crossed-carry", NULL, "next: next.done", "next: next.active", "computes `next.done`",
     NULL},
    {"abi-crossed-ports", BODY, "temperature: request.temperature", "temperature: request.top_p",
     "sampling_top_p", NULL},
    {"abi-crossed-ports", BODY, "top_p: request.top_p\n          min_p: request.min_p",
     "top_p: request.min_p\n          min_p: request.top_p", "`top_p` of `sampler` is fed", NULL},
    {"abi-crossed-ports", "      sampler:", "top_p: top_p\n            min_p: min_p",
     "top_p: min_p\n            min_p: top_p", "gives the role", "min_p: top_p"},
    {"input-role-dtype", NULL, "role: sampling_min_p", "role: width", "an integer type", NULL},
    {"abi-crossed-ports", NULL, "role: sampling_min_p", "role: sampling_top_p", "port `min_p`",
     NULL},
    {"abi-crossed-ports", BODY, "active: active", "active: done", "purpose is `done`", NULL},
    {"abi-crossed-ports", "    serving:", "active: active\n      done: done",
     "active: done\n      done: active", "`serving.active`", NULL},
    {"loop-crossed-carry", BODY, "next_active: next.active\n          done: next.done",
     "next_active: next.done\n          done: next.active", "cell `active` is set",
     "done: next.active"},
    {"abi-dtype-mismatch", BODY,
     "temperature: request.temperature\n          top_k: request.top_k\n          top_p: "
     "request.top_p\n          min_p: request.min_p\n          seed: request.seed\n          step: "
     "step",
     "temperature: step\n          top_k: request.top_k\n          top_p: request.top_p\n          "
     "min_p: request.min_p\n          seed: request.seed\n          step: request.temperature",
     "1 more place", NULL},
    {"loop-crossed-carry", BODY, "logits: scores", "logits: prefill.scores", "feed it `scores`",
     NULL},
    {"abi-dtype-mismatch", BODY, "value: next.token", "value: next.done", "output `tokens` takes",
     NULL},
    {"emit-control-type", BODY, "valid_length: next.accepted", "valid_length: next.done",
     "an integer", NULL},
    {"emit-needs-rows", "\n    outputs:", ROWS, "", "no request axis", "      tokens:"},
    {"serving-value-type", "    serving:", "active: active", "active: accepted", "a bool", NULL},
    {"serving-same-flag", "    serving:", "done: done", "done: active", "both", NULL},
    {"serving-incomplete", "    serving:", "      accepted_len: accepted\n", "", "`accepted_len`",
     "    serving:"},
};

static const struct mutation caches[] = {
    {"cache-crossed-wiring", BODY, "0.key: key_0", "0.key: value_0", "is fed to", NULL},
    {"cache-crossed-wiring", BODY, "0.key: key_0\n          past_key_values.0.value: value_0",
     "0.key: value_0\n          past_key_values.0.value: key_0", "cell `value_0`", NULL},
    {"cache-crossed-wiring", NULL, "next: next.key_0", "next: next.key_1", "is carried into", NULL},
    {"cache-crossed-wiring", STATE, "prefill.value_1", "prefill.value_0", "initialises", NULL},
    {"cache-crossed-wiring", NULL,
     "0.key: prefill.key_0\n          present.0.value: prefill.value_0",
     "0.key: prefill.value_0\n          present.0.value: prefill.key_0", "initialises",
     "initializer: prefill.key_0"},
    {"cache-stale", STATE, "prefill.key_1", "start.cache", "start it as `prefill.key_1`", NULL},
    {"state-undeclared-growth", STATE, "growing, axis: 1", "growing, axis: 0", "on axis 1", NULL},
    {"cache-stale", NULL, "next: next.key_0", "next: key_0", "carry `next.key_0`", NULL},
    {"cache-stale", NULL, "next: next.key_0", "next: prefill.key_0", "never reaches", NULL},
    {"cache-stale", BODY, "1.key: key_1", "1.key: start.cache", "feed it `key_1`", NULL},
    {"cache-alias-mismatch", GROUP, "role: key", "role: value", "is a key", NULL},
    {"cache-alias-mismatch", GROUP, "output: present.0.key", "output: present.1.key", "pairs",
     NULL},
    {"cache-alias-mismatch", GROUP, "input: past_key_values.0.key",
     "input: past_key_values.0.value", "pairs", NULL},
    {"cache-alias-mismatch", GROUP, "layer: 0", "layer: 1", "out of step", NULL},
    {"cache-alias-mismatch", "role: key\n                  layer: 1", "layer: 1", "layer: 7",
     "out of step", NULL},
    {"cache-layer-gap", GROUP,
     "layer: 1\n                value_1:\n                  input: past_key_values.1.value\n"
     "                  output: present.1.value\n                  role: value\n                  "
     "layer: 1",
     "layer: 5\n                value_1: {input: past_key_values.1.value, output: present.1.value, "
     "role: value, layer: 5}",
     "2 layers", NULL},
    {"cache-layers-invalid", GROUP, "                  layer: 0\n", "", "no `layer`",
     "                key_0:"},
    {"cache-layers-invalid", GROUP, "role: value", "role: combined", "no alias with role `value`",
     "                key_0:"},
    {"cache-missing-output", GROUP, "                  output: present.1.key\n", "", "`read_only`",
     "                key_1:"},
    {"cache-foreign-cell", STATE, "        service_group: cache\n", "", "not its member",
     "                key_0:"},
    {"group-unknown", STATE, "service_group: cache", "service_group: cahce", "did you mean `cache`",
     NULL},
    {"group-sequence-axis", GROUP, "sequence_axis: 2", "sequence_axis: 1", "on axis 2", NULL},
    {"group-sequence-axis", "      key_1:", "axis: 2", "axis: 3", "on axis 3", NULL},
    {"group-member", "      key_1:", "kind: bounded,", "kind: growing, increment: package.one,",
     "`accepted`", NULL},
    {"state-recurrence-axis", STATE, "growing, axis: 1", "growing, axis: 2", "has rank 2", NULL},
    {"state-management", STATE, "management: runtime", "management: workflow",
     "`management: runtime`", NULL},
    {"state-management", STATE, "release_boundary: invocation", "release_boundary: session",
     "`scope: session`", NULL},
};

TEST_EACH(example_types, PACK_COUNT_OF(types))
{
    expect_mutation(test_ranked_example(), METADATA, &types[_i], NULL);
}

TEST_EACH(example_names, PACK_COUNT_OF(names))
{
    expect_mutation(test_copy(EXAMPLE_PACK), METADATA, &names[_i], NULL);
}

TEST_EACH(example_steps, PACK_COUNT_OF(steps))
{
    expect_mutation(test_copy(EXAMPLE_PACK), METADATA, &steps[_i], NULL);
}

TEST_EACH(example_caches, PACK_COUNT_OF(caches))
{
    expect_mutation(test_copy(EXAMPLE_PACK), METADATA, &caches[_i], NULL);
}

TEST(cells_that_drift_together_are_one_finding)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    uint32_t line = test_line_of(pack, METADATA, STATE, "cached, 16]");
    for (int cell = 0; cell < 4; cell++)
        test_replace(pack, METADATA, STATE, "cached, 16]", "cached, 8]");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "abi-dimension-mismatch", line, "in 3 more places");
    ck_assert_uint_eq(diag->more, 0);
}

TEST(independent_defects_all_show)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    uint32_t dtype = test_replace(pack, METADATA, "      start:", "int64", "int32");
    uint32_t value = test_replace(pack, METADATA, BODY, "request.seed", "request.sede");
    uint32_t carry = test_replace(pack, METADATA, NULL, "next: next.key_0", "next: next.key_1");
    uint32_t size = test_replace(pack, METADATA, STATE, "[batch, 512]", "[batch, 500]");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "abi-dtype-mismatch", dtype, NULL);
    expect_finding(sink, "ssa-undefined-value", value, NULL);
    expect_finding(sink, "cache-crossed-wiring", carry, NULL);
    expect_finding(sink, "abi-dimension-mismatch", size, NULL);
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 4);
}

TEST(a_wrong_declaration_is_blamed_without_the_graphs)
{
    static const struct pack_validate_options options = {.metadata_only = true};
    static const struct mutation mutation = {"type-dtype-mismatch",
                                             "      last_scores:",
                                             "            scores:\n              dtype: float32",
                                             "            scores:\n              dtype: float16",
                                             "output `scores`",
                                             "dtype: float16"};
    expect_mutation(test_copy(EXAMPLE_PACK), METADATA, &mutation, &options);
}

TEST(a_late_rule_is_a_note_in_an_older_dialect)
{
    const char *pack = test_ranked_example();
    uint32_t line =
        test_replace(pack, METADATA, GROUP, "layout: bnsh",
                     "checkpoint: {adapter: saver, version: '1'}\n            layout: bnsh");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "group-checkpoint", line, NULL);
    ck_assert_int_eq(diag->severity, PACK_NOTE);
}

TEST(a_cache_port_outside_every_group_is_mentioned)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, "sed -i -e '/^ \\{16\\}key_1:/,/^    steps:/{/^    steps:/!d}' "
                     "-e '/^ \\{6\\}key_1:/,/^    serving:/{/service_group/d}' " METADATA);
    expect_only(test_validate(pack, NULL), "cache-missing-alias",
                test_line_of(pack, METADATA, NULL, "      model:"), "`past_key_values.1.key`");
}

TEST(the_results_of_a_lost_step_are_one_finding)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack,
               "sed -i -e 's/: next.mask$/: gone.attention/;s/: next.position$/: gone.place/' "
               "-e 's/next_mask: gone.attention/next_mask: next.mask/' "
               "-e 's/ position: gone.place/ position: next.position/' " METADATA);
    expect_only(test_validate(pack, NULL), "ssa-undefined-value", 0, "in 1 more place");
}

TEST(inputs_that_do_not_exist_are_a_finding_each)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    uint32_t first = test_replace(pack, METADATA, BODY, "request.top_k", "request.candidates");
    uint32_t second = test_replace(pack, METADATA, BODY, "request.seed", "request.randomness");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "ssa-undefined-value", first, "`request.candidates`");
    expect_finding(sink, "ssa-undefined-value", second, "`request.randomness`");
}

TEST(a_proven_crossing_is_an_error_beside_other_defects)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    uint32_t carry = test_replace(pack, METADATA, NULL, "next: next.done", "next: next.active");
    uint32_t port = test_replace(pack, METADATA, BODY, "request.top_p", "request.min_p");
    test_replace(pack, METADATA, "      start:", "int64", "int32");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "loop-crossed-carry", carry, NULL);
    expect_finding(sink, "abi-crossed-ports", port, NULL);
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 3);
}

static const struct {
    const char *script, *rule, *text;
} edits[] = {
    {"/^    inputs:/,/^    outputs:/{/^    outputs:/!d}", "ssa-undefined-value", "no `inputs`"},
    {"/^      setup:/,/^      steps:/{/^      steps:/!d}", "ssa-undefined-value", "no `setup`"},
    {"/^      steps:/,/^      carried:/c\\      steps: []\\n      carried:", "ssa-empty-steps",
     NULL},
    {"s/^\\( \\{16\\}key_\\)0:/\\1x:/;s/^\\( \\{16\\}key_\\)1:/\\10:/;s/key_x:/key_1:/",
     "cache-crossed-wiring", "5 more places"},
};

TEST_EACH(a_large_edit_is_one_finding, PACK_COUNT_OF(edits))
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_shell(pack, pack_format(test_arena, "sed -i '%s' " METADATA, edits[_i].script));
    expect_only(test_validate(pack, NULL), edits[_i].rule, 0, edits[_i].text);
}

TEST(an_unbound_output_does_not_hide_behind_an_unrelated_value)
{
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, METADATA, BODY, "request.seed", "request.sede");
    test_replace(pack, METADATA, NULL, "      - {cell: done, next: next.done}",
                 "      - {cell: done, next: done}");
    test_replace(pack, METADATA, BODY, "          done: next.done\n", "");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "ssa-undefined-value", 0, "`request.sede`");
    expect_finding(sink, "ssa-unbound-port", 0, "`done`");
}

TEST(a_carry_that_is_only_suspect_stays_wired)
{
    static const struct pack_validate_options options;
    const char *pack = test_copy(EXAMPLE_PACK);
    test_replace(pack, METADATA, NULL, "next: next.done", "next: done");
    struct pack_validation *result;
    assert_ok(pack_validate(test_arena, pack, &options, &result, &test_error));
    ck_assert_int_eq(expect_only(&result->sink, "loop-crossed-carry", 0, NULL)->severity,
                     PACK_WARNING);
    const struct pack_value *cell =
        pack_map_get(&result->loaded->units.items[0]->declared->final_scope, "done");
    ck_assert_ptr_eq(cell->carry->next.value, cell);
}
