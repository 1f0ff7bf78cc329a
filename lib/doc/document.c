#include "doc/document.h"

#include "doc/limits.h"

static const char memo_key;

struct pack_document pack_document_parse(struct pack_arena *arena, struct pack_file *file)
{
    struct pack_document document = {0};
    bool is_json = pack_ends_with(file->name, ".json");
    struct pack_slice text;
    if (pack_file_read(arena, file, is_json ? PACK_MAX_JSON_BYTES : PACK_MAX_YAML_BYTES, &text,
                       &document.problem)) {
        document = (is_json ? pack_json_parse : pack_yaml_parse)(arena, file->path, text);
        document.text = text;
    }
    return document;
}

const struct pack_document *pack_document_read(struct pack_file *file)
{
    void **memo = pack_file_memo(file, &memo_key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        struct pack_document *document = PACK_NEW(arena, struct pack_document);
        *document = pack_document_parse(arena, file);
        *memo = document;
    }
    return *memo;
}

const struct pack_document *pack_document_if_read(struct pack_file *file)
{
    return *pack_file_memo(file, &memo_key);
}

const struct pack_node *pack_file_tree(struct pack_file *file)
{
    return pack_file_is_usable(file) ? pack_document_read(file)->root : NULL;
}

struct pack_diag *pack_report_byte_order_mark(struct pack_sink *sink, const struct pack_rule *rule,
                                              const char *path, struct pack_slice text,
                                              const char *message)
{
    const struct pack_span mark = {path, 1, 1, .size = (uint32_t)pack_text_byte_order_mark(text)};
    struct pack_diag *diag = mark.size ? pack_report(sink, rule, mark, "%s", message) : NULL;
    if (diag)
        pack_diag_edit(sink, diag, mark, "%s", "");
    return diag;
}
