#include "doc/document.h"

#include "doc/limits.h"

struct pack_document pack_document_parse(struct pack_arena *arena, struct pack_file *file)
{
    struct pack_document document = {0};
    bool is_json = pack_ends_with(file->name, ".json");
    struct pack_slice text;
    if (pack_file_read(arena, file, is_json ? PACK_MAX_JSON_BYTES : PACK_MAX_YAML_BYTES, &text,
                       &document.problem)) {
        document = (is_json ? pack_json_parse : pack_yaml_parse)(arena, file->path, text);
        pack_block_free((char *)text.data);
    }
    return document;
}

const struct pack_document *pack_document_read(struct pack_file *file)
{
    static const char memo_key;
    void **memo = pack_file_memo(file, &memo_key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        struct pack_document *document = PACK_NEW(arena, struct pack_document);
        *document = pack_document_parse(arena, file);
        *memo = document;
    }
    return *memo;
}

const struct pack_node *pack_file_tree(struct pack_file *file)
{
    return pack_file_is_usable(file) ? pack_document_read(file)->root : NULL;
}
