#include "listing.h"

#define CONFIG(shares)                                                                             \
    "{'model': {'type': 'llama', 'eos_token_id': 1,\n"                                             \
    "  'context_length': 64,\n"                                                                    \
    "  'vocab_size': 40,\n"                                                                        \
    "  'decoder': {\n"                                                                             \
    "    'filename': 'model.onnx',\n"                                                              \
    "    'head_size': 16,\n"                                                                       \
    "    'num_key_value_heads': 2,\n"                                                              \
    "    'num_hidden_layers': 1}},\n"                                                              \
    " 'search': {\n"                                                                               \
    "  'num_beams': 1,\n"                                                                          \
    "  'past_present_share_buffer': " shares "}}\n"

#define PORTS                                                                                      \
    "input input_ids int64[batch, new]\n"                                                          \
    "input attention_mask int64[batch, total]\n"                                                   \
    "input past_key_values.0.key float32[batch, heads, past, size]\n"                              \
    "input past_key_values.0.value float32[batch, heads, past, size]\n"                            \
    "output logits float32[batch, new, vocabulary]\n"                                              \
    "output present.0.key float32[batch, heads, total, size]\n"                                    \
    "output present.0.value float32[batch, heads, total, size]\n"                                  \
    "stored embedding float32[40, 32]\n"                                                           \
    "stored head float32[32, 40]\n"                                                                \
    "Gather embedding,input_ids hidden\n"

const struct listed_pack fused_decoder = {{
    {"genai_config.json", CONFIG("true")},
    {"model.onnx",
     PORTS "stored one int64[1] 1\n"
           "stored cos float32[64, 8]\nstored sin float32[64, 8]\n"
           "ReduceSum attention_mask,one count keepdims=0\n"
           "Sub count,one last\n"
           "Cast last last32 to=6\n"
           "Shape attention_mask total start=1\n"
           "Cast total total32 to=6\n"
           ":GroupQueryAttention hidden,hidden,hidden,past_key_values.0.key,"
           "past_key_values.0.value,last32,total32,cos,sin mixed,present.0.key,present.0.value "
           "num_heads=2 kv_num_heads=2 do_rotary=1\n"
           "MatMul mixed,head logits\n"},
}};

const struct listed_pack standard_decoder = {{
    {"genai_config.json", CONFIG("false")},
    {"model.onnx", PORTS "input position_ids int64[batch, new]\n"
                         "stored places float32[64, 32]\n"
                         "stored split int64[4] 0 0 2 16\n"
                         "Gather places,position_ids place\n"
                         "Add hidden,place placed\n"
                         "Reshape placed,split heads\n"
                         "Transpose heads turned perm=0,2,1,3\n"
                         "Concat past_key_values.0.key,turned present.0.key axis=2\n"
                         "Concat past_key_values.0.value,turned present.0.value axis=2\n"
                         "MatMul placed,head logits\n"},
}};
