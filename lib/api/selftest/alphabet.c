/* A whole workflow pack, small enough that its right answers are evident. */
#include <string.h>

#include "format/onnx/build.h"
#include "selftest.h"

enum token {
    A,
    B,
    C,
    D,
    AB,
    END,
    TOKENS
};

#define ROWS "batch_layout: {kind: request_aligned, axis: 0}"
#define IDS "{dtype: int64, rank: 2, shape: [batch, length], " ROWS "}"
#define FLAG "{dtype: bool, rank: 1, shape: [batch], " ROWS "}"
#define COUNT "{dtype: int64, rank: 1, shape: [1]}"
#define PER_ROW(type) "{dtype: " type ", " ROWS "}"
#define REQUEST(role)                                                                              \
    "role: {kind: runtime, version: '1.0', role: " role "}, source: {kind: request}"
#define LITERAL "role: {kind: opaque}, source: {kind: literal}, required: false"

/* clang-format off */
static const char metadata[] =
    "schema_version: v1.2\n"
    "package: {tokenizer: {special_tokens: {eos_token_id: [5]}}}\n"
    "pipeline:\n"
    "  workflow:\n"
    "    manifest:\n"
    "      capabilities: [workflow_ssa, nested_control_flow, typed_emit, linear_effects,\n"
    "        bounded_state_recurrence, parameter_adapters, heterogeneous_adapter_batching]\n"
    "    inputs:\n"
    "      prompt: {contract: " IDS ", " REQUEST("prompt_tokens") "}\n"
    "      budget: {contract: " COUNT ", " REQUEST("max_output_tokens") "}\n"
    "      context: {contract: " COUNT ", " LITERAL ", default: 256}\n"
    "      start: {contract: " FLAG ", " LITERAL ", default: true}\n"
    "      chosen: {contract: " PER_ROW("int64, rank: 2, shape: [batch, 1]") ", "
                    REQUEST("adapter_segments") "}\n"
    "      count: {contract: " PER_ROW("int64, rank: 1, shape: [batch]") ", "
                   REQUEST("adapter_counts") "}\n"
    "      scales: {contract: " PER_ROW("float32, rank: 2, shape: [batch, 1]") ", "
                    REQUEST("adapter_scales") "}\n"
    "    outputs:\n"
    "      answer: {contract: " IDS ", role: tokens, stage: pre_adapter}\n"
    "    components:\n"
    "      model:\n"
    "        implementation: {kind: onnx, artifact: model.onnx}\n"
    "        ports: {roles: {input_ids: token_ids, logits: logits}}\n"
    "      pick:\n"
    "        implementation: {kind: onnx, artifact: policies/pick.onnx}\n"
    "        ports:\n"
    "          inputs: {scores: " PER_ROW("float32, rank: 3, shape: [batch, length, 6]") "}\n"
    "          outputs: {token: " IDS ", more: " FLAG "}\n"
    "    state:\n"
    "      going: {contract: " FLAG ", scope: invocation, initializer: start,\n"
    "        recurrence: {kind: invariant}}\n"
    "      tokens: {contract: " IDS ", scope: invocation, initializer: prompt,\n"
    "        recurrence: {kind: bounded, axis: 1, max: context}}\n"
    "    steps:\n"
    "    - kind: loop\n"
    "      continue_when: going\n"
    "      max_iterations: budget\n"
    "      carried: [{cell: going, next: more}, {cell: tokens, next: token}]\n"
    "      steps:\n"
    "      - {kind: invoke, component: model, inputs: {input_ids: tokens},\n"
    "        outputs: {logits: logits}}\n"
    "      - {kind: invoke, component: pick, inputs: {scores: logits},\n"
    "        outputs: {token: token, more: more}}\n"
    "      - {kind: emit, value: token, output: answer, mode: append}\n"
    "adapters:\n"
    "  application_capability: onnx-genai.adapters@1\n"
    "  selection: {segments: chosen, adapter_counts: count, scales: scales, max_adapters: 1}\n"
    "  target_manifest:\n"
    "    targets:\n"
    "    - {id: next, component: model, initializer: next.weight, node_name: next,\n"
    "      output_name: logits, activation_dtype: float32, input_features: 6, output_features: 6}\n"
    "  artifacts:\n"
    "    shy:\n"
    "      {index: 0, identity: shy, version: '1', dtype: float32, rank: 1, alpha: 1,\n"
    "      bindings: [{target: next, weight_key: next}],\n"
    "      weights: [{format: json, location: adapters/shy/adapter.json,\n"
    "        loader_capability: onnx-genai.adapters.json@1, scale_encoding: alpha_over_rank}]}\n";

static const char tokenizer[] =
    "{\"added_tokens\": [{\"id\": 5, \"content\": \"<end>\", \"special\": true,\n"
    "   \"single_word\": false, \"lstrip\": false, \"rstrip\": false, \"normalized\": false}],\n"
    " \"pre_tokenizer\": {\"type\": \"ByteLevel\", \"add_prefix_space\": false,\n"
    "   \"trim_offsets\": false},\n"
    " \"decoder\": {\"type\": \"ByteLevel\", \"add_prefix_space\": false, \"trim_offsets\": false},\n"
    " \"model\": {\"type\": \"BPE\", \"merges\": [\"a b\"],\n"
    "   \"vocab\": {\"a\": 0, \"b\": 1, \"c\": 2, \"d\": 3, \"ab\": 4}}}\n";
/* clang-format on */

static void write_decoder(struct fixture *pack)
{
    static const enum token successor[TOKENS] = {B, C, D, END, C, END};
    float weights[2][TOKENS][TOKENS] = {0};
    for (int token = 0; token < TOKENS; token++)
        weights[0][token][token] = weights[1][token][successor[token]] = 1;
    fixture_write(pack, "model.onnx.data", (struct pack_slice){(char *)weights, sizeof weights});

    const size_t size = sizeof weights[0];
    struct pack_onnx_builder *graph = pack_onnx_begin(pack->arena);
    pack_onnx_input(graph, "input_ids", "int64[batch, length]");
    pack_onnx_output(graph, "logits", "float32[batch, length, 6]");
    pack_onnx_external(graph, "embed.weight", "float32[6, 6]", "model.onnx.data", 0, size);
    pack_onnx_external(graph, "next.weight", "float32[6, 6]", "model.onnx.data", size, size);
    pack_onnx_node(graph, "embed", "Gather", "embed.weight,input_ids", "hidden");
    pack_onnx_node(graph, "next", "MatMul", "hidden,next.weight", "logits");
    fixture_write(pack, "model.onnx", pack_onnx_finish(graph));
}

static void write_policy(struct fixture *pack)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(pack->arena);
    pack_onnx_input(graph, "scores", "float32[batch, length, 6]");
    pack_onnx_output(graph, "token", "int64[batch, 1]");
    pack_onnx_output(graph, "more", "bool[batch]");
    pack_onnx_initializer(graph, "last", "int64[]", &(int64_t){-1}, sizeof(int64_t));
    pack_onnx_initializer(graph, "end", "int64[]", &(int64_t){END}, sizeof(int64_t));
    pack_onnx_node(graph, "latest", "Gather", "scores,last", "latest");
    pack_onnx_int(graph, "axis", 1);
    pack_onnx_node(graph, "best", "ArgMax", "latest", "token");
    pack_onnx_int(graph, "axis", 1);
    pack_onnx_node(graph, "flat", "Gather", "token,last", "flat");
    pack_onnx_int(graph, "axis", 1);
    pack_onnx_node(graph, "unfinished", "Less", "flat,end", "more");
    fixture_write(pack, "policies/pick.onnx", pack_onnx_finish(graph));
}

void fixture_alphabet(struct fixture *pack, const char *old, const char *replacement)
{
    const char *at = old ? strstr(metadata, old) : NULL;
    fixture_text(pack, "inference_metadata.yaml",
                 at ? pack_format(pack->arena, "%.*s%s%s", (int)(at - metadata), metadata,
                                  replacement, at + strlen(old))
                    : metadata);
    fixture_text(pack, "tokenizer.json", tokenizer);
    fixture_text(
        pack, "adapters/shy/adapter.json",
        "{\"targets\": {\"next\": {\"a\": [0, 0, 1, 0, 0, 0], \"b\": [0, 0, 0, 0, 0, 4]}}}");
    write_decoder(pack);
    write_policy(pack);
}
