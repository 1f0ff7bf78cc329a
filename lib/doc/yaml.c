/* Trees from libyaml's events. */
#include <string.h>
#include <yaml.h>

#include "base/map.h"
#include "base/text.h"
#include "doc/document.h"
#include "doc/limits.h"
#include "doc/yaml_lines.h"
#include "doc/yaml_scalar.h"

/* How much has been read, with every alias counted as a copy. */
struct extent {
    uint64_t nodes, text;
    size_t depth;
};

struct anchor {
    struct pack_node *node; /* NULL until it is complete */
    struct extent extent;
};

struct reader {
    struct pack_arena *arena, *scratch;
    struct pack_nodes pending; /* the children of every collection still open */
    size_t longest_text;
    const char *name;
    struct pack_slice text;
    struct pack_yaml_lines lines;
    /* One place in the text: libyaml counts characters, and spans count bytes. */
    size_t characters, bytes;
    uint32_t content_end; /* of the last value read, in bytes */
    yaml_parser_t parser;
    yaml_event_t event;
    struct pack_map anchors;
    struct extent extent;
    uint64_t levels; /* for each token, libyaml visits every open bracket */
    struct pack_problem problem;
};

#define REFUSE(reader, kind, span, ...)                                                            \
    pack_problem_set((reader)->arena, &(reader)->problem, kind, span, __VA_ARGS__)

static void release_parser(void *resource)
{
    struct reader *reader = resource;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static inline struct pack_span span_at(const struct reader *reader, const yaml_mark_t *mark)
{
    struct pack_span span = {.file = reader->name,
                             .line = (uint32_t)mark->line + 1,
                             .column = (uint32_t)mark->column + 1};
    return reader->lines.count ? pack_yaml_lines_correct(&reader->lines, span) : span;
}

/* libyaml counts characters. Successive marks lie close together, and most text is ASCII, which is
 * passed eight bytes at a time. */
static uint32_t offset_of(struct reader *reader, const yaml_mark_t *mark)
{
    const char *text = reader->text.data;
    size_t bytes = reader->bytes, characters = reader->characters;
    while (characters < mark->index && bytes < reader->text.length) {
        size_t step = mark->index - characters < 8 ? mark->index - characters : 8;
        if (bytes + 8 > reader->text.length ||
            pack_short_word(text + bytes, 8) & UINT64_C(0x8080808080808080))
            step = 1;
        characters += step;
        for (bytes += step; bytes < reader->text.length && pack_continues_character(text[bytes]);)
            bytes++;
    }
    for (; characters > mark->index; characters--) {
        while (pack_continues_character(text[--bytes]))
            ;
    }
    reader->bytes = bytes;
    reader->characters = characters;
    return (uint32_t)bytes;
}

static inline struct pack_span event_span(struct reader *reader)
{
    const yaml_mark_t *start = &reader->event.start_mark, *end = &reader->event.end_mark;
    struct pack_span span = span_at(reader, start);
    span.length = end->line == start->line ? (uint32_t)(end->column - start->column) : 0;
    span.offset = offset_of(reader, start);
    reader->content_end = offset_of(reader, end);
    span.size = reader->content_end - span.offset;
    return span;
}

/* What editors and pasting leave on a line, which libyaml describes only by its effects. */
static const char *likely_cause(struct pack_slice line, struct pack_span span)
{
    if (pack_text_starts_with(line, pack_text_of("```")))
        return "a Markdown fence is not YAML; remove this line";
    if (span.column <= line.length && line.data[span.column - 1] == '\t')
        return "a tab cannot indent YAML; use spaces";
    return NULL;
}

static bool describe_failure(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *cause = parser->problem;
    if (parser->error == YAML_MEMORY_ERROR || !cause)
        pack_arena_exhausted(reader->scratch);
    if (parser->error == YAML_READER_ERROR)
        return REFUSE(reader, PACK_PROBLEM_MALFORMED,
                      pack_yaml_place_of(reader->name, reader->text, parser->problem_offset),
                      "the file is not UTF-8 text: %s", cause);
    struct pack_span span = span_at(reader, &parser->problem_mark);
    uint32_t opening = parser->context ? span_at(reader, &parser->context_mark).line : span.line;
    const char *likely = likely_cause(pack_yaml_line(reader->text, span.line), span);
    if (!likely && opening != span.line)
        cause = pack_format(reader->scratch, "%s %s that starts on line %u", cause, parser->context,
                            opening);
    const char *space = memmem(reader->text.data, reader->text.length, "\u00a0", 2);
    if (!likely && space)
        cause = pack_format(
            reader->scratch, "%s; line %u has a no-break space, which YAML takes for a letter",
            cause,
            pack_yaml_place_of(reader->name, reader->text, (size_t)(space - reader->text.data))
                .line);
    return REFUSE(reader, PACK_PROBLEM_MALFORMED, span, "%s", likely ? likely : cause);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || describe_failure(reader);
}

static bool account_for(struct reader *reader, struct extent more, size_t depth)
{
    struct extent *total = &reader->extent;
    total->nodes += more.nodes;
    total->text += more.text;
    if (depth + more.depth > total->depth)
        total->depth = depth + more.depth;
    if (total->depth > PACK_MAX_DOCUMENT_DEPTH)
        return REFUSE(reader, PACK_PROBLEM_LIMIT, event_span(reader),
                      "nesting is deeper than the limit of %d", PACK_MAX_DOCUMENT_DEPTH);
    reader->levels += depth;
    if (reader->levels > PACK_MAX_YAML_LEVELS)
        return REFUSE(reader, PACK_PROBLEM_LIMIT, event_span(reader),
                      "summed over all values, nesting is beyond the limit of %d levels",
                      PACK_MAX_YAML_LEVELS);
    if (total->nodes > PACK_MAX_YAML_NODES)
        return REFUSE(reader, PACK_PROBLEM_LIMIT, event_span(reader),
                      "with aliases expanded, there are more values than the limit of %d",
                      PACK_MAX_YAML_NODES);
    if (total->text > PACK_MAX_YAML_TEXT)
        return REFUSE(reader, PACK_PROBLEM_LIMIT, event_span(reader),
                      "with aliases expanded, the text is beyond the limit of %s",
                      pack_format_size(reader->scratch, PACK_MAX_YAML_TEXT));
    return true;
}

static struct pack_node *read_alias(struct reader *reader, size_t depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct anchor *anchor = pack_map_get(&reader->anchors, name);
    if (!anchor || !anchor->node) {
        REFUSE(reader, PACK_PROBLEM_MALFORMED, event_span(reader), "alias `*%s` %s", name,
               anchor ? "refers to a value that contains it" : "has no anchor before it");
        return NULL;
    }
    if (!account_for(reader, anchor->extent, depth))
        return NULL;
    struct pack_span span = event_span(reader);
    if (!anchor->node->text) {
        anchor->node->is_aliased = true;
        return anchor->node;
    }
    struct pack_node *copy = PACK_NEW(reader->arena, struct pack_node);
    *copy = *anchor->node;
    copy->span = span;
    return copy;
}

static struct pack_node *read_scalar(struct reader *reader, size_t depth)
{
    const yaml_event_t *event = &reader->event;
    struct pack_slice text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    const char *tag = (const char *)event->data.scalar.tag;
    if (!account_for(reader, (struct extent){1, text.length, 0}, depth))
        return NULL;
    if (text.length > reader->longest_text)
        reader->longest_text = text.length;
    struct pack_node *node = pack_node_scalar(reader->arena, event_span(reader), text);
    if (tag ? pack_is_one_of(tag,
                             YAML_NULL_TAG " " YAML_BOOL_TAG " " YAML_INT_TAG " " YAML_FLOAT_TAG)
            : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        pack_yaml_resolve(node);
    return node;
}

static struct pack_node *read_node(struct reader *reader, size_t depth);

static bool accept_key(struct reader *reader, struct pack_node *key)
{
    if (key->kind == PACK_NODE_NULL)
        key->kind = PACK_NODE_STRING;
    return key->text || REFUSE(reader, PACK_PROBLEM_MALFORMED, key->span,
                               "a key must be a scalar, not a list or a map");
}

static struct pack_node *read_collection(struct reader *reader, size_t depth)
{
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    yaml_event_type_t closing = is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    struct pack_span span = event_span(reader);
    size_t first = reader->pending.count;
    if (!account_for(reader, (struct extent){1, 0, 1}, depth))
        return NULL;
    for (bool at_key = is_map; advance(reader); at_key = is_map && !at_key) {
        if (reader->event.type == closing) {
            /* A block has no closing mark, and libyaml ends it after any comments that follow. */
            if (reader->event.end_mark.index > reader->event.start_mark.index)
                reader->content_end = offset_of(reader, &reader->event.end_mark);
            span.size = reader->content_end - span.offset;
            return pack_node_collect(reader->arena, is_map ? PACK_NODE_MAP : PACK_NODE_LIST, span,
                                     &reader->pending, first);
        }
        struct pack_node *child = read_node(reader, depth + 1);
        if (!child || (at_key && !accept_key(reader, child)))
            break;
        PACK_APPEND(reader->scratch, reader->pending, child);
    }
    return NULL;
}

/* libyaml copies a `%TAG` prefix into every tag that uses it. */
static struct pack_node *read_content(struct reader *reader, size_t depth)
{
    const char *tag = (const char *)reader->event.data.scalar.tag;
    if (tag && strlen(tag) > PACK_MAX_YAML_TAG) {
        REFUSE(reader, PACK_PROBLEM_LIMIT, event_span(reader),
               "a tag is longer than the limit of %d bytes", PACK_MAX_YAML_TAG);
        return NULL;
    }
    return reader->event.type == YAML_SCALAR_EVENT ? read_scalar(reader, depth)
                                                   : read_collection(reader, depth);
}

static struct pack_node *read_anchored(struct reader *reader, const char *name, size_t depth)
{
    struct anchor *anchor = PACK_NEW(reader->scratch, struct anchor);
    pack_map_put(reader->scratch, &reader->anchors, pack_strdup(reader->scratch, name), anchor);
    struct extent before = reader->extent, *after = &reader->extent;
    after->depth = depth;
    anchor->node = read_content(reader, depth);
    anchor->extent = (struct extent){after->nodes - before.nodes, after->text - before.text,
                                     after->depth - depth};
    if (before.depth > after->depth)
        after->depth = before.depth;
    return anchor->node;
}

static struct pack_node *read_node(struct reader *reader, size_t depth)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    /* The events of scalars, lists and maps all begin with an anchor and a tag. */
    const yaml_char_t *anchor = event->data.scalar.anchor;
    return anchor ? read_anchored(reader, (const char *)anchor, depth)
                  : read_content(reader, depth);
}

/* Steps over an event that only opens or closes the stream or a document. */
static bool pass_boundary(struct reader *reader)
{
    bool passed = advance(reader);
    return passed && advance(reader);
}

static struct pack_node *read_stream(struct reader *reader)
{
    if (!pass_boundary(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        struct pack_node *nothing = pack_node_scalar(
            reader->arena, span_at(reader, &(yaml_mark_t){0}), (struct pack_slice){"", 0});
        nothing->kind = PACK_NODE_NULL;
        return nothing;
    }
    struct pack_node *root = advance(reader) ? read_node(reader, 0) : NULL;
    if (!root || !pass_boundary(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return root;
    REFUSE(reader, PACK_PROBLEM_MALFORMED, event_span(reader),
           "a second YAML document starts here; the file must hold one");
    return NULL;
}

static bool is_fit_for_libyaml(struct reader *reader)
{
    struct pack_slice text = reader->text;
    struct pack_span start = span_at(reader, &(yaml_mark_t){0});
    if (pack_text_starts_with(text, pack_text_of("\xff\xfe")) ||
        pack_text_starts_with(text, pack_text_of("\xfe\xff")))
        return REFUSE(reader, PACK_PROBLEM_MALFORMED, start, "the file is UTF-16, not UTF-8");
    /* It compares each directive with all before it. */
    size_t directives = 0;
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '%', (size_t)(end - at))); at++)
        directives += end - at >= 4 && memcmp(at, "%TAG", 4) == 0;
    return directives <= PACK_MAX_YAML_DIRECTIVES ||
           REFUSE(reader, PACK_PROBLEM_LIMIT, start,
                  "there are more `%%TAG` directives than the limit of %d",
                  PACK_MAX_YAML_DIRECTIVES);
}

static struct pack_document parse(struct pack_arena *arena, const char *name,
                                  struct pack_slice text)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    struct reader *reader = PACK_NEW(scratch, struct reader);
    reader->bytes = pack_text_byte_order_mark(text);
    struct pack_document document = {0};
    reader->arena = arena;
    reader->scratch = scratch;
    reader->name = name;
    reader->text = text.length ? text : (struct pack_slice){"", 0};
    if (is_fit_for_libyaml(reader)) {
        reader->lines = pack_yaml_lines_find(scratch, reader->text);
        if (!yaml_parser_initialize(&reader->parser))
            pack_arena_exhausted(arena);
        pack_arena_defer(scratch, release_parser, reader);
        yaml_parser_set_input_string(&reader->parser, (const unsigned char *)reader->text.data,
                                     text.length);
        document.root = read_stream(reader);
    }
    document.problem = reader->problem;
    document.longest_text = reader->longest_text;
    pack_arena_destroy(scratch);
    return document;
}

struct pack_document pack_yaml_parse(struct pack_arena *arena, const char *name,
                                     struct pack_slice text)
{
    /* libyaml refuses some JSON: surrogate pairs, leading tabs, long keys. */
    if (pack_json_next(pack_json_scan_text(arena, name, text)) != PACK_JSON_OBJECT)
        return parse(arena, name, text);
    struct pack_document json = pack_json_parse(arena, name, text);
    if (json.problem.kind != PACK_PROBLEM_MALFORMED)
        return json;
    struct pack_document yaml = parse(arena, name, text);
    return yaml.root || yaml.problem.span.line >= json.problem.span.line ? yaml : json;
}
