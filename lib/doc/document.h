/* Reading whole documents into trees. */
#ifndef PACK_DOC_DOCUMENT_H
#define PACK_DOC_DOCUMENT_H

#include "doc/json_scan.h"
#include "store/store.h"

struct pack_document {
    const struct pack_node *root; /* NULL when there is a problem */
    struct pack_problem problem;
    struct pack_slice text;   /* of one that was read from a file */
    struct pack_span comment; /* the first in JSON, where they are tolerated; else zeroed */
    size_t longest_text;      /* in bytes, of any scalar */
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

/* NULL unless that has been called. */
const struct pack_document *pack_document_if_read(struct pack_file *file);

/* Its tree; NULL if the file, which may be NULL, is absent or unreadable. */
const struct pack_node *pack_file_tree(struct pack_file *file);

/* Readers step over a byte-order mark, and checks report it where the file's own loader does not.
 * If `text`, the start of the file at `path`, has one, this reports it with the edit that removes
 * it. Else NULL. */
struct pack_diag *pack_report_byte_order_mark(struct pack_sink *sink, const struct pack_rule *rule,
                                              const char *path, struct pack_slice text,
                                              const char *message);

#endif
