#include "edit/source.h"

#include "base/text.h"

#define SPACE " \t\r\n"

struct pack_source_text pack_source_of(const char *file, struct pack_slice text)
{
    const char *end = text.data + strcspn(text.data, "\r\n");
    const char *first = text.data + pack_text_byte_order_mark(text);
    first += strspn(first, SPACE);
    return (struct pack_source_text){
        .file = file,
        .text = text,
        .newline = pack_starts_with(end, "\r\n") ? "\r\n"
                   : *end == '\r'                ? "\r"
                                                 : "\n",
        .is_json = *first == '{' && strchr("\"}", first[1 + strspn(first + 1, SPACE)]),
    };
}

size_t pack_source_line_start(const struct pack_source_text *source, size_t at)
{
    size_t first = pack_text_byte_order_mark(source->text);
    while (at > first && !strchr("\r\n", source->text.data[at - 1]))
        at--;
    return at;
}

size_t pack_source_line_end(const struct pack_source_text *source, size_t at)
{
    return at + strcspn(source->text.data + at, "\r\n");
}

size_t pack_source_next_line(const struct pack_source_text *source, size_t at)
{
    at = pack_source_line_end(source, at);
    return at + (at < source->text.length) + pack_starts_with(source->text.data + at, "\r\n");
}

/* Steps over white space and comments. */
static size_t skip_blank(const struct pack_source_text *source, size_t at)
{
    const char *text = source->text.data;
    while (text[at += strspn(text + at, SPACE)] == '#')
        at = pack_source_line_end(source, at);
    return at;
}

/* Steps over an anchor, an alias or a tag. */
static size_t skip_name(const struct pack_source_text *source, size_t at)
{
    return at + strcspn(source->text.data + at, SPACE ",[]{}");
}

/* Where a value begins, after any anchor and tag. */
static size_t content_start(const struct pack_source_text *source, struct pack_span span)
{
    size_t at = span.offset, end = at + span.size;
    while (at < end && (source->text.data[at] == '&' || source->text.data[at] == '!'))
        at = skip_blank(source, skip_name(source, at));
    return at < end ? at : end;
}

bool pack_source_is_flow(const struct pack_source_text *source, const struct pack_node *node)
{
    char first = source->text.data[content_start(source, node->span)];
    return first == '{' || first == '[';
}

size_t pack_source_entry_end(const struct pack_source_text *source, const struct pack_node *map,
                             size_t index)
{
    struct pack_span key = map->keys[index]->span, value = map->items[index]->span;
    size_t colon = skip_blank(source, pack_span_end(key));
    if (source->text.data[colon] != ':')
        return pack_span_end(key);
    if (value.offset < key.offset) /* an alias, whose node is that of its anchor */
        return skip_name(source, skip_blank(source, colon + 1));
    size_t end = value.size ? pack_span_end(value) : colon + 1;
    while (strchr(SPACE, source->text.data[end - 1])) /* a block scalar takes in line breaks */
        end--;
    return end;
}

struct comment_search {
    struct pack_arena *arena;
    const struct pack_source_text *source;
    size_t at, end;
    struct pack_offsets found;
};

static void search_until(struct comment_search *search, size_t limit)
{
    for (limit = limit < search->end ? limit : search->end; search->at < limit; search->at++) {
        if (search->source->text.data[search->at] != '#')
            continue;
        PACK_APPEND(search->arena, search->found, search->at);
        search->at = pack_source_line_end(search->source, search->at) - 1;
    }
}

static void search_around(struct comment_search *search, const struct pack_node *node)
{
    size_t end = pack_span_end(node->span);
    if (end <= search->at || node->span.offset >= search->end)
        return;
    if (node->text) {
        search_until(search, content_start(search->source, node->span));
        search->at = end;
    }
    for (size_t i = 0; i < node->count; i++) {
        if (node->keys)
            search_around(search, node->keys[i]);
        search_around(search, node->items[i]);
    }
}

struct pack_offsets pack_source_comments(struct pack_arena *arena,
                                         const struct pack_source_text *source,
                                         const struct pack_node *node, size_t start, size_t end)
{
    struct comment_search search = {arena, source, start, .end = end};
    search_around(&search, node);
    search_until(&search, end);
    return search.found;
}

struct pack_span pack_source_scalar_text(const struct pack_source_text *source,
                                         struct pack_span span)
{
    size_t start = content_start(source, span), end = pack_span_end(span);
    char first = source->text.data[start];
    bool quoted = end - start >= 2 && (first == '"' || first == '\'');
    span.offset = (uint32_t)(start + quoted);
    span.size = (uint32_t)(end - quoted - span.offset);
    return span;
}
