#include "format/hf/config.h"

#include "base/number.h"
#include "base/type.h"
#include "doc/limits.h"

#define PACK_MAX_MODEL_CONFIG_BYTES (16 * PACK_MIB) /* bytes of `config.json` */
#define PACK_MAX_COMPANION_BYTES PACK_MIB /* bytes of `generation_config.json` and its like */

/* The larger two list every added token, and every label of a classifier. */
static uint64_t size_limit(const struct pack_file *file)
{
    if (pack_streq(file->name, PACK_TOKENIZER_CONFIG))
        return PACK_MAX_JSON_BYTES;
    return pack_streq(file->name, PACK_MODEL_CONFIG) ? PACK_MAX_MODEL_CONFIG_BYTES
                                                     : PACK_MAX_COMPANION_BYTES;
}

bool pack_hf_is_for_genai(struct pack_file *directory)
{
    for (; directory && !pack_file_has_any(directory, PACK_METADATA_NAMES);
         directory = directory->parent) {
        if (pack_file_if_present(directory, "genai_config.json"))
            return true;
    }
    return false;
}

static void parse(struct pack_arena *arena, struct pack_file *file, struct pack_document *document)
{
    struct pack_slice bytes = {0};
    if (pack_file_lfs(file)) {
        pack_problem_set(arena, &document->problem, PACK_PROBLEM_UNREADABLE,
                         PACK_FILE_SPAN(file->path), "is a Git LFS pointer; run `git lfs pull`");
        return;
    }
    if (!pack_file_read(arena, file, size_limit(file), &bytes, &document->problem))
        return;
    struct pack_json_scanner *scanner = pack_json_scan_text(arena, file->path, bytes);
    const bool takes_comments =
        pack_is_one_of(file->name, PACK_TOKENIZER_CONFIG " " PACK_CHAT_TEMPLATE_JSON) &&
        pack_hf_is_for_genai(file->parent);
    pack_json_tolerate(scanner, PACK_JSON_NONFINITE | (takes_comments ? PACK_JSON_COMMENTS : 0));
    *document = pack_json_document(arena, scanner);
    if (document->root && document->root->kind != PACK_NODE_MAP) {
        pack_problem_set(arena, &document->problem, PACK_PROBLEM_MALFORMED, document->root->span,
                         "expected an object, found %s", pack_node_describe(arena, document->root));
        document->root = NULL;
    }
}

const struct pack_document *pack_hf_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        *memo = PACK_NEW(arena, struct pack_document);
        if (file->kind != PACK_FILE_MISSING)
            parse(arena, file, *memo);
    }
    return *memo;
}

const struct pack_node *pack_hf_tree(struct pack_file *directory, const char *name)
{
    return pack_hf_read(pack_file_find(directory, name))->root;
}

enum {
    MOST_SPELLINGS = 8
};

/* A decoder's own key comes before the one that it shares with an encoder. */
static const char *const spellings[][MOST_SPELLINGS] = {
    [PACK_HF_HIDDEN_SIZE] = {"hidden_size", "d_model", "n_embd", "n_embed", "dim"},
    [PACK_HF_LAYERS] = {"decoder_layers", "num_decoder_layers", "num_hidden_layers", "num_layers",
                        "n_layer", "n_layers"},
    [PACK_HF_HEADS] = {"decoder_attention_heads", "decoder_num_attention_heads",
                       "num_attention_heads", "num_heads", "n_head", "n_heads"},
    [PACK_HF_KV_HEADS] = {"decoder_num_key_value_heads", "num_key_value_heads"},
    [PACK_HF_HEAD_SIZE] = {"head_dim", "d_kv"},
    [PACK_HF_VOCAB_SIZE] = {"decoder_vocab_size", "vocab_size"},
    [PACK_HF_POSITIONS] = {"max_target_positions", "max_position_embeddings", "n_positions"},
};

static struct pack_hf_setting stated_in(const struct pack_node *section, enum pack_hf_size size)
{
    for (size_t i = 0; i < MOST_SPELLINGS && spellings[size][i]; i++) {
        const struct pack_node *node = pack_node_get(section, spellings[size][i]);
        if (pack_node_int(node, 0) > 0)
            return (struct pack_hf_setting){spellings[size][i], node->integer, node->span};
    }
    return (struct pack_hf_setting){spellings[size][0], PACK_UNKNOWN, {0}};
}

struct pack_hf_setting pack_hf_size(const struct pack_node *config, enum pack_hf_size size)
{
    static const char *const sections[] = {"text_config", "decoder", "language_config"};
    for (size_t i = 0; i < PACK_COUNT_OF(sections); i++) {
        struct pack_hf_setting setting = stated_in(pack_node_get(config, sections[i]), size);
        if (setting.value != PACK_UNKNOWN)
            return setting;
    }
    return stated_in(config, size);
}

struct pack_hf_cache_shape pack_hf_cache_shape(const struct pack_node *config)
{
    const struct pack_hf_setting heads = pack_hf_size(config, PACK_HF_HEADS);
    const struct pack_hf_setting hidden = pack_hf_size(config, PACK_HF_HIDDEN_SIZE);
    struct pack_hf_cache_shape shape = {pack_hf_size(config, PACK_HF_KV_HEADS),
                                        pack_hf_size(config, PACK_HF_HEAD_SIZE)};
    if (shape.heads.value == PACK_UNKNOWN)
        shape.heads = heads;
    if (shape.head_size.value == PACK_UNKNOWN && heads.value > 0 && hidden.value >= heads.value) {
        shape.head_size = hidden;
        shape.head_size.value /= heads.value;
    }
    return shape;
}

const struct pack_node *pack_hf_generation_value(struct pack_file *directory, const char *key)
{
    const struct pack_node *value =
        pack_node_get(pack_hf_tree(directory, PACK_GENERATION_CONFIG), key);
    return value ? value : pack_node_get(pack_hf_tree(directory, PACK_MODEL_CONFIG), key);
}
