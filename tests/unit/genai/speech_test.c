/* The sizes from which the runtime allocates what passes from an encoder to its decoder. */
#include "sketch.h"

static const struct defect speech_defects[] = {
    {"genai-cache-shape", &whisper_pack, .old = "'num_attention_heads': 4",
     "'num_attention_heads': 2", "`cross_0`", "'num_attention_heads'"},
    {"genai-cache-shape", &whisper_pack, .old = "'head_size': 8", "'head_size': 4", "`cross_0`"},
    {"genai-layer-count", &whisper_pack, .old = "'num_hidden_layers': 2", "'num_hidden_layers': 3",
     "caches for 2 layers"},
    {"genai-hidden-size", &whisper_pack, .old = "'hidden_size': 16}", "'hidden_size': 8}",
     "16 wide"},
    {"genai-missing-key", &whisper_pack, .old = ", 'hidden_size': 16}", "}", "is sized from it"},
};
TEST_DEFECTS(speech_defects)
