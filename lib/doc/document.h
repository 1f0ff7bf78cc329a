/* Reading whole documents into trees. */
#ifndef PACK_DOC_DOCUMENT_H
#define PACK_DOC_DOCUMENT_H

#include "doc/json_scan.h"
#include "store/store.h"

struct pack_document {
    const struct pack_node *root; /* NULL when there is a problem */
    struct pack_problem problem;
    bool byte_order_mark;
    size_t longest_text; /* in bytes, of any scalar */
};

/* `name` is the file for spans. */
struct pack_document pack_yaml_parse(struct pack_arena *arena, const char *name,
                                     struct pack_slice text);
struct pack_document pack_json_parse(struct pack_arena *arena, const char *name,
                                     struct pack_slice text);

/* The same from a fresh scanner, which may have been given tolerances. */
struct pack_document pack_json_document(struct pack_arena *arena,
                                        struct pack_json_scanner *scanner);

/* JSON if the name ends in `.json`, else YAML. */
struct pack_document pack_document_parse(struct pack_arena *arena, struct pack_file *file);

/* The same, once per file, into the store's arena; never NULL. */
const struct pack_document *pack_document_read(struct pack_file *file);

/* Its tree; NULL if the file, which may be NULL, is absent or unreadable. */
const struct pack_node *pack_file_tree(struct pack_file *file);

#endif
