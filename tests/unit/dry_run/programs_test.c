/* What passes between the graphs of a program, and from one trip of its loop to the next. */
#include "listing.h"

static const struct listed_pack translator = {{
    {"config.json", "{'model_type': 'bart', 'is_encoder_decoder': true,\n"
                    " 'decoder_start_token_id': 2, 'eos_token_id': 2,\n"
                    " 'max_position_embeddings': 32}"},
    {"encoder_model.onnx", "input input_ids int64[batch, source]\n"
                           "stored table float32[40, 8]\n"
                           "Gather table,input_ids last_hidden_state\n"
                           "output last_hidden_state float32[batch, source, width]"},
    {"decoder_model.onnx", "input input_ids int64[batch, new]\n"
                           "input position_ids int64[batch, new]\n"
                           "input encoder_hidden_states float32[batch, source, width]\n"
                           "stored places float32[32, 8]\nstored head float32[8, 40]\n"
                           "Gather places,position_ids place\n"
                           "ReduceMean encoder_hidden_states summary axes=1,\n"
                           "MatMul summary,head bias\nMatMul place,head scores\n"
                           "Add scores,bias logits\n"
                           "output logits float32[batch, new, 40]"},
}};

static const struct listed_pack workflow = {{
    {"inference_metadata.yaml",
     "schema_version: v1.2\n"
     "model: {max_sequence_length: 200}\n"
     "pipeline:\n"
     "  workflow:\n"
     "    manifest: {}\n"
     "    inputs:\n"
     "      prompt:\n"
     "        contract: {dtype: int64, shape: [1, length]}\n"
     "        role: {kind: runtime, version: \"1.0\", role: prompt_tokens}\n"
     "        source: {kind: request}\n"
     "      trips:\n"
     "        contract: {dtype: int64, shape: [1]}\n"
     "        role: {kind: runtime, version: \"1.0\", role: max_iterations}\n"
     "        source: {kind: request}\n"
     "      going:\n"
     "        contract: {dtype: bool, shape: [1]}\n"
     "        role: {kind: opaque}\n"
     "        source: {kind: literal}\n"
     "        required: false\n"
     "        default: true\n"
     "    outputs:\n"
     "      result:\n"
     "        contract: {dtype: int64, shape: [1, any]}\n"
     "        role: tensor\n"
     "        stage: pre_adapter\n"
     "    components:\n"
     "      refine:\n"
     "        implementation: {kind: onnx, artifact: refine.onnx}\n"
     "    state:\n"
     "      text:\n"
     "        contract: {dtype: int64, shape: [1, length]}\n"
     "        scope: invocation\n"
     "        initializer: prompt\n"
     "        recurrence: {kind: invariant}\n"
     "    steps:\n"
     "    - kind: loop\n"
     "      setup: []\n"
     "      continue_when: going\n"
     "      max_iterations: trips\n"
     "      carried:\n"
     "      - {cell: text, next: refined}\n"
     "      steps:\n"
     "      - {kind: invoke, component: refine, inputs: {x: text}, outputs: {y: refined}}\n"
     "    - {kind: emit, value: text, output: result, mode: replace}\n"},
    {"refine.onnx", "input x int64[1, n]\n"
                    "stored table int64[1, 200]\nstored zero int64[1] 0\nstored one int64[1] 1\n"
                    "Shape x length start=1\n"
                    "Slice table,zero,length,one part\n"
                    "Add x,part y\n"
                    "output y int64[1, m]"},
}};

static const struct edit programs_edits[] = {
    {&translator, "table float32[40, 8]", "table float32[40, 12]", .rule = "request-node",
     "the inner sizes are 12 and 8"},
    {&translator, "'max_position_embeddings': 32", "'max_position_embeddings': 64",
     .rule = "request-context", "is 64, but on token 33", "'max_position_embeddings'"},
    {&workflow, "Add x,part y", "Concat x,part y axis=1", .rule = "request-cell",
     "cell `text` goes from [1, 5] to [1, 10]", "cell: text"},
    {&workflow, "int64[1, 200]", "int64[1, 100]", .rule = "request-context",
     "a prompt of 101 tokens"},
};
TEST_EDITS(programs)
