/* `model.io` against itself and its graph. */
#include "sketch.h"

static const struct sketch io_pack = {{
    {"inference_metadata.yaml",
     "model:\n"
     "  vocab_size: 32\n"
     "  attention: {type: gqa, num_kv_heads: 2, head_dim: 8}\n"
     "  io:\n"
     "    token_input: tokens\n"
     "    position_ids_input: position_ids\n"
     "    logits_output: scores\n"
     "    kv_inputs: [keys, values]\n"
     "    kv_outputs: [new_keys, new_values]\n"
     "    state_pairs: [{input: sum, output: new_sum, init: zeros, update: replace}]\n"},
    {"model.onnx", "tokens:int64[b,s] position_ids:int64[b,s] keys:float32[b,2,p,8] "
                   "values:float32[b,2,p,8] sum:float32[b,4] "
                   "-> scores:float32[b,s,32] new_keys:float32[b,2,t,8] "
                   "new_values:float32[b,2,t,8] new_sum:float32[b,4]"},
}};

static const struct defect io_defects[] = {
    {"io-list-length", &io_pack, .old = "[new_keys, new_values]", "[new_keys]",
     "2 ports and `kv_outputs` 1", "kv_outputs"},
    {"io-list-length", &io_pack, .old = "[keys, values]", "[keys]", "1 port and"},
    {"io-port-repeated", &io_pack, .old = "[keys, values]", "[keys, keys]", "`keys`", "kv_inputs"},
    {"io-port-missing", &io_pack, .old = "input: tokens", "input: token", "did you mean `tokens`",
     "token_input"},
    {"io-port-missing", &io_pack, .file = "model.onnx", .old = "scores", "logits",
     "no output `scores`", "logits_output"},
    {"io-port-missing", &io_pack, .old = "input: sum", "input: total",
     "nothing feeds its input `sum`"},
    {"io-port-type", &io_pack, .file = "model.onnx", .old = "tokens:int64", "tokens:float32",
     "holds integers"},
    {"io-unfed-input", &io_pack, .file = "model.onnx", .old = "->", "extra:int64[1] ->", "`extra`",
     "io:"},
    {"io-unfed-input", &io_pack, .old = "    position_ids_input: position_ids\n", "",
     "add `position_ids_input: position_ids`", .severity = WARNS},
    {"io-state-mismatch", &io_pack, .file = "model.onnx", .old = "new_keys:float32",
     "new_keys:float16", "comes back as `keys`"},
    {"io-state-mismatch", &io_pack, .file = "model.onnx", .old = "new_sum:float32[b,4]",
     "new_sum:float32[b,5]", "comes back as `sum`"},
    {"io-size-mismatch", &io_pack, .old = "head_dim: 8", "head_dim: 4", "`head_dim` is 4"},
    {"io-size-mismatch", &io_pack, .old = "vocab_size: 32", "vocab_size: 40", "32 wide"},
    {"file-missing", &io_pack, .file = "model.onnx", .text = "model.onnx"},
};
TEST_DEFECTS(io_defects)
