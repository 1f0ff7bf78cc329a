/* The JSON files of Transformers and diffusers: `config.json` and its like. */
#ifndef PACK_FORMAT_HF_CONFIG_H
#define PACK_FORMAT_HF_CONFIG_H

#include "doc/document.h"

#define PACK_MODEL_CONFIG "config.json"
#define PACK_GENERATION_CONFIG "generation_config.json"
#define PACK_PREPROCESSOR_CONFIG "preprocessor_config.json"
#define PACK_TOKENIZER_CONFIG "tokenizer_config.json"
#define PACK_CHAT_TEMPLATE_JSON "chat_template.json"

/* Whether the nearest manifest at or above the directory is a `genai_config.json` alone. */
bool pack_hf_is_for_genai(struct pack_file *directory);

/* A JSON object as Python writes it, so with `Infinity`; and with comments, in the files where ONNX
 * Runtime GenAI takes them. Parsed once per file; never NULL. A missing file has neither a root nor
 * a problem. */
const struct pack_document *pack_hf_read(struct pack_file *file);

/* The root of such a file in `directory`, or NULL. */
const struct pack_node *pack_hf_tree(struct pack_file *directory, const char *name);

/* Sizes that each architecture has its own key for. Of an encoder-decoder model, the decoder's. */
enum pack_hf_size {
    PACK_HF_HIDDEN_SIZE,
    PACK_HF_LAYERS,
    PACK_HF_HEADS,
    PACK_HF_KV_HEADS, /* as stated; see pack_hf_cache_shape() */
    PACK_HF_HEAD_SIZE,
    PACK_HF_VOCAB_SIZE,
    PACK_HF_POSITIONS,
};

struct pack_hf_setting {
    const char *key;
    int64_t value; /* positive, or PACK_UNKNOWN if the config does not state it */
    struct pack_span span;
};

/* Looks in the section of the text model, if `config` has one, and then at the top. */
struct pack_hf_setting pack_hf_size(const struct pack_node *config, enum pack_hf_size size);

/* The heads of a key or value cache and their size, each with the key that it follows from. */
struct pack_hf_cache_shape {
    struct pack_hf_setting heads, head_size;
};

struct pack_hf_cache_shape pack_hf_cache_shape(const struct pack_node *config);

/* A key such as `decoder_start_token_id`: from `generation_config.json`, else `config.json`. */
const struct pack_node *pack_hf_generation_value(struct pack_file *directory, const char *key);

#endif
