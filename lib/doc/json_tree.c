/* Trees from the JSON scanner. */
#include "doc/document.h"
#include "doc/json_window.h"

struct reader {
    struct pack_arena *arena;
    struct pack_json_scanner *scanner;
    struct pack_nodes pending; /* the children of every collection still open */
    size_t nodes, longest_text;
};

static struct pack_node *read_scalar(struct reader *reader, enum pack_json_token token)
{
    struct pack_json_scanner *scanner = reader->scanner;
    struct pack_node *node =
        pack_node_scalar(reader->arena, pack_json_span(scanner), scanner->text);
    if (scanner->text.length > reader->longest_text)
        reader->longest_text = scanner->text.length;
    if (token == PACK_JSON_NULL) {
        node->kind = PACK_NODE_NULL;
    } else if (token == PACK_JSON_TRUE || token == PACK_JSON_FALSE) {
        node->kind = PACK_NODE_BOOL;
        node->boolean = token == PACK_JSON_TRUE;
    } else if (token == PACK_JSON_NUMBER) {
        node->kind = pack_json_int(scanner, &node->integer) ? PACK_NODE_INT : PACK_NODE_REAL;
        if (node->kind == PACK_NODE_REAL)
            node->real = pack_json_real(scanner);
    }
    return node;
}

static struct pack_node *read_node(struct reader *reader, enum pack_json_token token)
{
    struct pack_json_scanner *scanner = reader->scanner;
    if (token == PACK_JSON_ERROR || token == PACK_JSON_END)
        return NULL;
    if (++reader->nodes > PACK_MAX_JSON_NODES) {
        pack_json_fail(scanner, PACK_PROBLEM_LIMIT, pack_json_span(scanner),
                       pack_format(scanner->arena, "there are more values than the limit of %d",
                                   PACK_MAX_JSON_NODES));
        return NULL;
    }
    if (token != PACK_JSON_OBJECT && token != PACK_JSON_ARRAY)
        return read_scalar(reader, token);
    enum pack_node_kind kind = token == PACK_JSON_OBJECT ? PACK_NODE_MAP : PACK_NODE_LIST;
    struct pack_span span = pack_json_span(scanner);
    size_t first = reader->pending.count;
    while ((token = pack_json_next(scanner)) != PACK_JSON_OBJECT_END &&
           token != PACK_JSON_ARRAY_END) {
        struct pack_node *child = read_node(reader, token);
        if (!child)
            return NULL;
        PACK_APPEND(reader->arena, reader->pending, child);
    }
    span.size = pack_span_end(pack_json_span(scanner)) - span.offset;
    return pack_node_collect(reader->arena, kind, span, &reader->pending, first);
}

const struct pack_node *pack_json_tree(struct pack_arena *arena, struct pack_json_scanner *scanner,
                                       enum pack_json_token first)
{
    struct reader reader = {.arena = arena, .scanner = scanner};
    return read_node(&reader, first);
}

struct pack_document pack_json_document(struct pack_arena *arena, struct pack_json_scanner *scanner)
{
    struct reader reader = {.arena = arena, .scanner = scanner};
    struct pack_node *root = read_node(&reader, pack_json_next(scanner));
    bool whole = pack_json_next(scanner) == PACK_JSON_END;
    return (struct pack_document){whole ? root : NULL, scanner->problem,
                                  .comment = scanner->oddities.comment,
                                  .longest_text = reader.longest_text};
}

struct pack_document pack_json_parse(struct pack_arena *arena, const char *name,
                                     struct pack_slice text)
{
    return pack_json_document(arena, pack_json_scan_text(arena, name, text));
}
