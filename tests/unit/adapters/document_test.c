/* One defect at a time in the `adapters` of the example pack. */
#include "support/findings.h"

#define METADATA "inference_metadata.yaml"
#define Q0 "model.layers.0.self_attn.q_proj"
#define V0 "model.layers.0.self_attn.v_proj"
#define UP "id: model.layers.0.mlp.up_proj"
#define KEY "weight_key: base_model.model."
#define SERVICE "\nadapters:"
#define SEGMENTS "      request.adapters:"
#define LAYER "layer_index: 0"
#define AFTER_LAYER(line) SERVICE, LAYER, line

static const struct mutation mutations[] = {
    {"lora-capability", SERVICE, "adapters@1", "adapters@2", "`onnx-genai.adapters@1`", NULL},
    {"lora-not-positive", SERVICE, "max_adapters: 2", "max_adapters: 0", "`max_adapters`", NULL},
    {"lora-not-positive", SERVICE, "portable_fallback: true", "cache: {max_entries: 0}", NULL,
     NULL},

    {"lora-selection-unknown", SERVICE, "request.adapters", "request.loras", "`request.adapters`",
     NULL},
    {"lora-selection-mismatch", SERVICE, "max_adapters: 2", "max_adapters: 3", "2 slots", NULL},
    {"lora-selection-mismatch", SERVICE, "request.adapter_scales", "request.adapters", "role",
     NULL},
    {"lora-selection-mismatch", SEGMENTS, "int64", "int32", "`int64`", NULL},
    {"lora-selection-mismatch", SEGMENTS, "[batch, 2]", "[batch, 3]", "[batch, 2]", NULL},
    {"lora-selection-mismatch", SEGMENTS, "[batch, 2]", "[rows, 2]", "[batch, 2]", NULL},
    {"lora-selection-mismatch", SEGMENTS, "kind: request_aligned, axis: 0", "kind: shared",
     "axis 0", NULL},

    {"lora-blank", SERVICE, "node_name: " Q0 ".transposed:node", "node_name: ' '", "`node_name`",
     NULL},
    {"lora-blank", SERVICE, "id: " Q0, "id: ''", "`id`", NULL},
    {"lora-duplicate", SERVICE, "id: " V0, "id: " Q0, "two targets", NULL},
    {"lora-duplicate", SERVICE, "initializer: " V0, "initializer: " Q0, "both adapt", NULL},
    {"lora-duplicate", AFTER_LAYER("graph_inputs: {a: input_ids, b: input_ids}"), "`a` and `b`",
     NULL},
    {"lora-not-positive", SERVICE, "input_features: 48", "input_features: 0", NULL, NULL},
    {"lora-dtype-not-float", SERVICE, "activation_dtype: float32", "activation_dtype: int8", NULL,
     NULL},
    {"lora-slice-range", AFTER_LAYER("output_slice: {role: q, offset: 1, width: 48}"), NULL, NULL},
    {"lora-layer-index", AFTER_LAYER("layer_index: 1"), "layer 0", NULL},
    {"ssa-unknown-component", SERVICE, "component: model", "component: modle", "`model`", NULL},
    {"lora-rank-mismatch", AFTER_LAYER("rank: 4"), "requires 4", NULL},
    {"lora-alpha-mismatch", AFTER_LAYER("alpha: 32"), "requires 32", NULL},

    {"lora-initializer-missing", SERVICE, Q0 ".weight", Q0 ".kernel", Q0 ".weight", NULL},
    {"lora-node-missing", SERVICE, "transposed:node", "turned", "transposed:node`?", NULL},
    {"lora-output-missing", SERVICE, "output_name: " Q0, "output_name: q", Q0 ".transposed`?",
     NULL},
    {"lora-target-miswired", SERVICE, "node_name: " Q0, "node_name: " V0, "does not use", NULL},
    {"lora-target-miswired", SERVICE, "output_name: " Q0, "output_name: " V0, "not an output",
     NULL},
    {"lora-target-miswired", SERVICE, "q_proj.weight", "k_proj.weight", "does not use", NULL},
    {"lora-features-mismatch", UP, "output_features: 96", "output_features: 64", "has 96", NULL},
    {"lora-orientation", UP, "input_features: 48\n      output_features: 96",
     "input_features: 96\n      output_features: 48", "from 48 to 96", NULL},
    {"lora-dtype-mismatch", SERVICE, "activation_dtype: float32", "activation_dtype: fp16", NULL,
     NULL},
    {"lora-graph-inputs-missing", AFTER_LAYER("graph_inputs: {a: q.a, b: q.b}"), "`q.a` and `q.b`",
     NULL},

    {"lora-index-invalid", "    brief:", "index: 1", "index: 2", "0 to 1", NULL},
    {"lora-index-invalid", "    brief:", "index: 1", "index: 0", "both", NULL},
    {"lora-duplicate", SERVICE, "identity: brief", "identity: pirate", "identity", NULL},
    {"lora-blank", SERVICE, "version: '1'", "version: ''", "`version`", NULL},
    {"lora-not-positive", SERVICE, "alpha: 16.0", "alpha: -1", "`alpha`", NULL},
    {"lora-not-positive", SERVICE, "rank: 8", "rank: 0", "`rank`", NULL},
    {"lora-rank-mismatch", SERVICE, "rank: 8", "rank: 4", "have rank 8", NULL},
    {"lora-alpha-mismatch", SERVICE, "alpha: 16.0", "alpha: 32.0", "`lora_alpha`", NULL},
    {"lora-factor-dtype", "    pirate:", "dtype: float32", "dtype: float16", "as float32", NULL},
    {"lora-location", SERVICE, "pirate/adapter.json", "brief/../pirate/adapter.json", NULL, NULL},
    {"lora-location", SERVICE, "    pirate:", "    corsair:", "`adapters/corsair/`",
     "location: adapters/pirate/adapter_model"},
    {"file-missing", SERVICE, "pirate/adapter.json", "pirate/adapters.json", "did you mean", NULL},
    {"lora-encoding-mismatch", SERVICE, "hf-peft@1", "json@1", "hf-peft@1", NULL},
    {"lora-encoding-mismatch", SERVICE, "alpha_over_rank", "baked", "`scale_encoding`", NULL},
    {"lora-encoding-mismatch", SERVICE, "config_location:", "#", "needs a", "format: hf_peft"},

    {"lora-unknown-target", SERVICE, "target: " Q0, "target: q", "did you mean `" Q0, NULL},
    {"lora-unknown-target", SERVICE, "id: " Q0, "id: q", NULL, "target: " Q0},
    {"lora-duplicate", SERVICE, "target: " Q0, "target: " V0, "twice", NULL},
    {"lora-duplicate", SERVICE, KEY V0, KEY Q0, "twice", NULL},
    {"lora-factor-missing", SERVICE, KEY Q0, KEY Q0 "x", "did you mean", NULL},
    {"lora-key-crossed", SERVICE, KEY Q0 "\n      - target: " V0 "\n        " KEY V0,
     KEY V0 "\n      - target: " V0 "\n        " KEY Q0, "the factors of target `" V0, NULL},
    {"lora-factors-unbound", SERVICE, "      - target: " Q0 "\n        " KEY Q0 "\n", "", Q0,
     "location: adapters/pirate/adapter_model"},
};

TEST_EACH(one_defect, PACK_COUNT_OF(mutations))
{
    expect_mutation(test_copy(EXAMPLE_PACK), METADATA, &mutations[_i], NULL);
}

TEST(a_rank_that_every_target_contradicts_is_one_finding)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    test_shell(directory, "sed -i 's/layer_index: ./rank: 8/' " METADATA);
    expect_mutation(directory, METADATA,
                    &(struct mutation){"lora-rank-mismatch", "    brief:", "rank: 8", "rank: 2",
                                       "requires 8", NULL},
                    NULL);
}

TEST(independent_defects_all_show)
{
    const char *directory = test_copy(EXAMPLE_PACK);
    uint32_t node = test_replace(directory, METADATA, SERVICE, "transposed:node", "turned");
    uint32_t rank = test_replace(directory, METADATA, SERVICE, "rank: 8", "rank: 4");
    test_shell(directory, "rm adapters/brief/adapter_config.json");
    const struct pack_sink *sink = test_validate(directory, NULL);
    expect_finding(sink, "lora-node-missing", node, NULL);
    expect_finding(sink, "lora-rank-mismatch", rank, NULL);
    expect_finding(sink, "file-missing", 0, "adapter_config.json");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_ERROR), 3);
}

static const char overlay_document[] =
    "schema_version: v1\n"
    "pipeline:\n"
    "  workflow:\n"
    "    manifest:\n"
    "      adapter_abis: {onnx-genai.parameter-overlay: '1'}\n"
    "      capabilities: [workflow_ssa, typed_emit, parameter_adapters, "
    "heterogeneous_adapter_batching]\n"
    "    inputs:\n"
    "      x:\n"
    "        contract: &row {dtype: float32, rank: 2, shape: [batch, 1], batch_layout: &rows "
    "{kind: request_aligned, axis: 0}}\n"
    "        role: {kind: runtime, version: '1.0', role: adapter_scales}\n"
    "        source: {kind: request}\n"
    "      ids:\n"
    "        contract: {dtype: int64, rank: 2, shape: [batch, 1], batch_layout: *rows}\n"
    "        role: {kind: runtime, version: '1.0', role: adapter_segments}\n"
    "        source: {kind: request}\n"
    "      counts:\n"
    "        contract: {dtype: int64, rank: 1, shape: [batch], batch_layout: *rows}\n"
    "        role: {kind: runtime, version: '1.0', role: adapter_counts}\n"
    "        source: {kind: request}\n"
    "    outputs:\n"
    "      y: {contract: *row, role: tensor, stage: pre_adapter}\n"
    "    components:\n"
    "      model: {implementation: {kind: onnx, artifact: model.onnx}}\n"
    "      overlay:\n"
    "        implementation: {kind: adapter, abi: onnx-genai.parameter-overlay, version: '1'}\n"
    "        ports: {inputs: {input: *row}, outputs: {output: *row}}\n"
    "        row_scope: {axis: 0, stateful: false}\n"
    "        contract:\n"
    "          id: onnx-genai.parameter-overlay\n"
    "          version: '1'\n"
    "          bindings: {input: input, output: output}\n"
    "          parameters: {action: apply, component: model, parameter: w}\n"
    "    steps:\n"
    "    - {kind: invoke, component: overlay, inputs: {input: x}, outputs: {output: z}}\n"
    "    - {kind: emit, value: z, output: y, mode: replace}\n"
    "adapters:\n"
    "  application_capability: onnx-genai.adapters@1\n"
    "  selection: {segments: ids, adapter_counts: counts, scales: x, max_adapters: 1}\n"
    "  target_manifest:\n"
    "    targets:\n"
    "    - {id: w, component: model, initializer: w, node_name: n, output_name: o,\n"
    "       activation_dtype: float32, input_features: 1, output_features: 1}\n"
    "  artifacts:\n"
    "    one:\n"
    "      {index: 0, identity: one, version: '1', dtype: float32, rank: 1, alpha: 1,\n"
    "       weights: [{location: adapters/one/a, scale_encoding: baked, format: json, "
    "loader_capability: onnx-genai.adapters.json@1}],\n"
    "       bindings: [{target: w, weight_key: w}]}\n";

static const struct mutation overlay_mutations[] = {
    {"lora-overlay", NULL, "parameter: w", "parameter: v", "no LoRA target", NULL},
    {"lora-overlay", NULL, "parameter: w", "parameter: ''", "`parameter`", NULL},
    {"lora-component-unsuited", SERVICE, "component: model", "component: overlay", "built-in",
     NULL},
    {"lora-empty", NULL, "[{target: w, weight_key: w}]", "[]", "`bindings` is empty", NULL},
    {"lora-graph-inputs-needed", NULL, "json, loader_capability: onnx-genai.adapters.json@1",
     "ort_genai, loader_capability: onnxruntime.lora-adapter@1", "`w`", NULL},
    {"lora-target-unused", NULL, "    - {id: w,",
     "    - {id: v, component: model, initializer: v, node_name: n, output_name: o, "
     "activation_dtype: float32, input_features: 1, output_features: 1}\n    - {id: w,",
     "`v`", NULL},
};

TEST_EACH(one_defect_in_a_document_alone, PACK_COUNT_OF(overlay_mutations))
{
    const char *directory = test_directory();
    test_write(directory, METADATA, overlay_document);
    expect_mutation(directory, METADATA, &overlay_mutations[_i],
                    &(struct pack_validate_options){.metadata_only = true});
}
