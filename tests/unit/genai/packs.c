/* One sound pack of each kind. */
#include "sketch.h"

#define CONFIG(type, decoder, rest)                                                                \
    "{'model': {\n"                                                                                \
    "'type': '" type "',\n"                                                                        \
    "'vocab_size': 32,\n"                                                                          \
    "'context_length': 64,\n"                                                                      \
    "'eos_token_id': 2,\n" rest "'decoder': {\n" decoder "'hidden_size': 16,\n"                    \
    "'num_attention_heads': 4,\n"                                                                  \
    "'num_key_value_heads': 2,\n"                                                                  \
    "'head_size': 8,\n"                                                                            \
    "'num_hidden_layers': 2}},\n"                                                                  \
    "'search': {\n"                                                                                \
    "'max_length': 48}}\n"
#define FILENAME "'filename': 'model.onnx',\n"
#define IDS "input_ids:int64[b,s] "
#define MASK "attention_mask:int64[b,t] "
#define PAST(n)                                                                                    \
    "past_key_values." n ".key:float32[b,2,p,8] past_key_values." n ".value:float32[b,2,p,8] "
#define PRESENT(n) " present." n ".key:float32[b,2,t,8] present." n ".value:float32[b,2,t,8]"
#define LOGITS "-> logits:float32[b,s,32]"

const struct sketch text_pack = {{
    {"genai_config.json",
     CONFIG("llama",
            FILENAME
            "'session_options': {'provider_options': []},\n"
            "'inputs': {\n'input_ids': 'input_ids',\n'attention_mask': 'attention_mask',\n"
            "'position_ids': 'position_ids',\n'past_key_names': 'past_key_values.%d.key'},\n"
            "'outputs': {\n'logits': 'logits',\n'present_value_names': 'present.%d.value'},\n",
            "")},
    {"model.onnx",
     IDS MASK "position_ids:int64[b,s] " PAST("0") PAST("1") LOGITS PRESENT("0") PRESENT("1")},
}};

const struct sketch draft_pack = {{
    {"genai_config.json",
     CONFIG("llama", FILENAME,
            "'draft': {\n'filename': 'draft.onnx',\n'num_key_value_heads': 2,\n"
            "'head_size': 8, 'num_hidden_layers': 1},\n")},
    {"model.onnx", IDS MASK PAST("0") PAST("1") LOGITS PRESENT("0") PRESENT("1")},
    {"draft.onnx", IDS MASK PAST("0") LOGITS PRESENT("0")},
}};

const struct sketch combined_pack = {{
    {"genai_config.json",
     CONFIG("gpt2",
            FILENAME
            "'inputs': {'past_names': 'past_%d'},\n'outputs': {'present_names': 'present_%d'},\n",
            "")},
    {"model.onnx", IDS "past_0:float32[2,b,2,p,8] past_1:float32[2,b,2,p,8] " LOGITS
                       " present_0:float32[2,b,2,t,8] present_1:float32[2,b,2,t,8]"},
}};

const struct sketch convolution_pack = {{
    {"genai_config.json",
     CONFIG("lfm2", FILENAME "'layer_types': ['conv', 'full_attention'],\n'conv_cache_size': 3,\n",
            "")},
    {"model.onnx", IDS "past_key_values.0.conv_state:float32[b,16,3] " PAST("1") LOGITS
     " present.0.conv_state:float32[b,16,3]" PRESENT("1")},
}};

const struct sketch hybrid_pack = {{
    {"genai_config.json", CONFIG("qwen3_5_text", FILENAME, "")},
    {"model.onnx", IDS "past_key_values.0.conv_state:float32[b,16,3] "
                       "past_key_values.0.recurrent_state:float32[b,2,8,8] " PAST("1") LOGITS
     " present.0.conv_state:float32[b,16,3] present.0.recurrent_state:float32[b,2,8,8]" PRESENT(
         "1")},
}};

const struct sketch vision_pack = {{
    {"genai_config.json",
     CONFIG(
         "qwen2_5_vl", FILENAME,
         "'embedding': {'filename': 'embedding.onnx'},\n"
         "'vision': {\n'filename': 'vision.onnx',\n'outputs': {'image_features': 'features'}},\n")},
    {"model.onnx", "inputs_embeds:float32[b,s,16] position_ids:int64[3,b,s] " PAST("0") PAST("1")
                       LOGITS PRESENT("0") PRESENT("1")},
    {"embedding.onnx", IDS "image_features:float16[n,16] -> inputs_embeds:float32[b,s,16]"},
    {"vision.onnx", "pixel_values:float32[n,48] -> features:float16[m,16]"},
    {"processor_config.json",
     "{'processor': {'transforms': [{'operation': {'name': 'a', 'type': 'DecodeImage'}},\n"
     "{'operation': {'name': 'b', 'type': 'Resize'}}, {'operation': {'name': 'c', 'type': "
     "'Rescale'}},\n"
     "{'operation': {'name': 'd', 'type': 'PatchImage', 'attrs': {'patch_size': 2, "
     "'temporal_patch_size': 4}}}]}}"},
}};

#define LISTED(prefix, n) "'" prefix "." n ".key', '" prefix "." n ".value'"

const struct sketch pipeline_pack = {{
    {"genai_config.json",
     CONFIG(
         "decoder-pipeline",
         "'pipeline': [{\n"
         "'embed': {'filename': 'embed.onnx', 'inputs': ['input_ids'], 'outputs': ['embedded']},\n"
         "'first': {'filename': 'first.onnx',\n"
         " 'inputs': ['embedded', " LISTED(
             "past_key_values",
             "0") "],\n"
                  " 'outputs': ['middle', " LISTED(
                      "present", "0") "],\n"
                                      " 'output_names_forwarder': {'middle': 'hidden'}},\n"
                                      "'last': {'filename': 'last.onnx',\n"
                                      " 'inputs': ['hidden', " LISTED(
                                          "past_key_values", "1") "],\n"
                                                                  " 'outputs': ['logits', " LISTED(
                                                                      "present", "1") "]}}],\n",
         "")},
    {"embed.onnx", IDS "-> embedded:float32[b,s,16]"},
    {"first.onnx", "embedded:float32[b,s,16] " PAST("0") "-> middle:float32[b,s,16]" PRESENT("0")},
    {"last.onnx", "hidden:float32[b,s,16] " PAST("1") LOGITS PRESENT("1")},
}};

const struct sketch whisper_pack = {{
    {"genai_config.json",
     CONFIG("whisper", FILENAME "'inputs': {'cross_past_key_names': 'cross_%d'},\n",
            "'encoder': {'filename': 'encoder.onnx', 'hidden_size': 16},\n")},
    {"model.onnx",
     IDS "cross_0:float32[b,4,9,8] " PAST("0") PAST("1") LOGITS PRESENT("0") PRESENT("1")},
    {"encoder.onnx", "audio_features:float32[b,80,18] -> encoder_hidden_states:float32[b,9,16] "
                     "present_key_cross_0:float32[b,4,9,8]"},
    {"audio_processor_config.json",
     "{'feature_extraction': {'sequence': [{'operation': {'name': 'a', 'type': 'AudioDecoder'}},\n"
     "{'operation': {'name': 'b', 'type': 'STFTNorm', 'attrs': {'n_fft': 400, 'frame_length': 400, "
     "'hop_length': 8000}}},\n"
     "{'operation': {'name': 'c', 'type': 'LogMelSpectrum', 'attrs': {'n_fft': 400, 'n_mel': 80, "
     "'hop_length': 8000, 'chunk_size': 9}}}]}}"},
}};

const struct sketch ryzen_pack = {{
    {"genai_config.json",
     CONFIG("llama",
            FILENAME
            "'session_options': {'provider_options': [{'RyzenAI': {\n"
            "'external_data_file': 'jit.pb.bin',\n'hybrid_opt_max_seq_length': '48'}}]},\n",
            "")},
    {"model.onnx", IDS PAST("0") PAST("1") LOGITS PRESENT("0") PRESENT("1")},
    {"jit.pb.bin", "header of jit.bin"},
    {"jit.bin", "weights"},
}};
