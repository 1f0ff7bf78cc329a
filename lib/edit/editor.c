#include "edit/editor.h"

#include "base/text.h"
#include "doc/document.h"
#include "edit/emit.h"

static void splice(struct pack_editor *editor, size_t start, size_t end, const char *text)
{
    struct pack_span span = {editor->source->file, .offset = (uint32_t)start,
                             .size = (uint32_t)(end - start)};
    if (end > start || *text)
        PACK_APPEND(editor->arena, editor->edits, (struct pack_edit){span, text});
}

static size_t skip_indent(const struct pack_source_text *source, size_t at)
{
    return at + strspn(source->text.data + at, " \t");
}

static bool begins_line(const struct pack_source_text *source, size_t at)
{
    return skip_indent(source, pack_source_line_start(source, at)) == at;
}

/* What goes between two entries, or items, that are laid out as the one at `at` is. */
static const char *separator(const struct pack_editor *editor, size_t at, bool in_flow)
{
    const struct pack_source_text *source = editor->source;
    if (in_flow && !begins_line(source, at))
        return ", ";
    size_t start = pack_source_line_start(source, at);
    return pack_format(editor->arena, "%s%s%.*s", in_flow ? "," : "", source->newline,
                       (int)(at - start), source->text.data + start);
}

/* Deletes a range of `node`, but for its comments. */
static void cut(struct pack_editor *editor, const struct pack_node *node, size_t start, size_t end)
{
    const struct pack_source_text *source = editor->source;
    struct pack_offsets comments = pack_source_comments(editor->arena, source, node, start, end);
    if (!comments.count) {
        splice(editor, start, end, "");
        return;
    }
    const size_t *comment = comments.items, *last = comments.items + comments.count;
    for (size_t at = start, next; at < end; at = next) {
        next = pack_source_next_line(source, at);
        size_t first = skip_indent(source, at), line_end = pack_source_line_end(source, at);
        if (comment < last && *comment < next)
            splice(editor, first, *comment++, begins_line(source, first) || first > at ? "" : " ");
        else if (at == pack_source_line_start(source, at) && line_end <= end)
            splice(editor, at, next, "");
        else if (first < end)
            splice(editor, first, line_end < end ? line_end : end, "");
    }
}

static size_t index_of(const struct pack_node *map, const struct pack_node *key)
{
    size_t index = 0;
    while (map->keys[index] != key)
        index++;
    return index;
}

static void **removal(struct pack_editor *editor, const struct pack_node *key)
{
    return pack_map_slot(editor->arena, &editor->removed, &key->span.offset,
                         sizeof key->span.offset);
}

/* The nearest entry that is not removed, going from `index` by `step`; SIZE_MAX if there is none.
 */
static size_t next_kept(struct pack_editor *editor, const struct pack_node *map, size_t index,
                        int step)
{
    for (index += (size_t)step; index < map->count; index += (size_t)step) {
        if (!*removal(editor, map->keys[index]))
            return index;
    }
    return SIZE_MAX;
}

/* The entry goes with the comma after it; the last one, with the comma before it. */
static void remove_from_flow(struct pack_editor *editor, const struct pack_node *map, size_t index)
{
    const struct pack_source_text *source = editor->source;
    cut(editor, map, map->keys[index]->span.offset, pack_source_entry_end(source, map, index));
    size_t before_comma =
        next_kept(editor, map, index, 1) != SIZE_MAX ? index : next_kept(editor, map, index, -1);
    if (before_comma != SIZE_MAX)
        cut(editor, map, pack_source_entry_end(source, map, before_comma),
            map->keys[before_comma + 1]->span.offset);
}

/* A block with no entries would be null, so an empty map is written out. */
static void remove_from_block(struct pack_editor *editor, const struct pack_node *owner,
                              const struct pack_node *map, size_t index)
{
    const struct pack_source_text *source = editor->source;
    size_t start = map->keys[index]->span.offset, end = pack_source_entry_end(source, map, index);
    bool is_only = next_kept(editor, map, index, 1) == SIZE_MAX &&
                   next_kept(editor, map, index, -1) == SIZE_MAX;
    size_t colon = owner ? pack_span_end(owner->span) : 0;
    bool follows_owner =
        owner && source->text.data[colon] == ':' && map->span.offset == map->keys[0]->span.offset;
    if (is_only && !follows_owner) {
        splice(editor, start, start, "{}");
        cut(editor, map, start, end);
        return;
    }
    if (is_only)
        splice(editor, colon + 1, colon + 1, " {}");
    cut(editor, map, pack_source_line_start(source, start), pack_source_next_line(source, end));
}

void pack_editor_remove(struct pack_editor *editor, const struct pack_node *owner,
                        const struct pack_node *map, const char *key)
{
    const struct pack_node *found = pack_node_key(map, key);
    if (!found || *removal(editor, found))
        return;
    *removal(editor, found) = editor;
    if (pack_source_is_flow(editor->source, map))
        remove_from_flow(editor, map, index_of(map, found));
    else
        remove_from_block(editor, owner, map, index_of(map, found));
}

/* The text of an entry of `map` that is to stand at, or in line with, `at`. */
static const char *entry_text(struct pack_editor *editor, const struct pack_node *map, size_t at,
                              const char *key, const char *value)
{
    const struct pack_source_text *source = editor->source;
    const char *yaml = pack_format(editor->arena, "%s: %s", key, value);
    const struct pack_node *entry = pack_yaml_parse(editor->arena, "", pack_text_of(yaml)).root;
    if (!entry)
        return yaml; /* it is beyond a limit, as reading the result will show */
    size_t line = pack_source_line_start(source, at);
    return pack_emit_entry(editor->arena, source, entry->keys[0], entry->items[0],
                           skip_indent(source, line) - line, pack_source_is_flow(source, map));
}

void pack_editor_replace(struct pack_editor *editor, const struct pack_node *map, const char *key,
                         const char *new_key, const char *value)
{
    const struct pack_node *found = pack_node_key(map, key);
    if (!found)
        return;
    size_t start = found->span.offset;
    splice(editor, start, start, entry_text(editor, map, start, new_key, value));
    cut(editor, map, start, pack_source_entry_end(editor->source, map, index_of(map, found)));
}

/* Adds `text` after the entry or item that spans `start` to `end`. */
static void add_after(struct pack_editor *editor, size_t start, size_t end, bool in_flow,
                      const char *text)
{
    const struct pack_source_text *source = editor->source;
    const char *between = separator(editor, start, in_flow);
    size_t at = in_flow ? end : pack_source_next_line(source, end);
    if (in_flow || at == pack_source_line_end(source, end))
        splice(editor, at, at, pack_format(editor->arena, "%s%s", between, text));
    else
        splice(editor, at, at,
               pack_format(editor->arena, "%s%s%s", between + strlen(source->newline), text,
                           source->newline));
}

static void add_entry(struct pack_editor *editor, const struct pack_node *map, const char *key,
                      const char *value)
{
    const struct pack_source_text *source = editor->source;
    size_t last = map->keys[map->count - 1]->span.offset;
    add_after(editor, last, pack_source_entry_end(source, map, map->count - 1),
              pack_source_is_flow(source, map), entry_text(editor, map, last, key, value));
}

/* `value` inside a map for each part of `path`. */
static const char *nest(struct pack_arena *arena, const char *path, const char *value)
{
    if (!*path)
        return value;
    int length = (int)strcspn(++path, ".");
    return pack_format(arena, "{%.*s: %s}", length, path, nest(arena, path + length, value));
}

void pack_editor_set(struct pack_editor *editor, const struct pack_node *map, const char *path,
                     const char *value)
{
    const char *rest = path + strcspn(path, ".");
    const char *key = pack_strndup(editor->arena, path, (size_t)(rest - path));
    if (*rest && pack_node_map_size(pack_node_get(map, key)))
        pack_editor_set(editor, pack_node_get(map, key), rest + 1, value);
    else if (pack_node_key(map, key))
        pack_editor_replace(editor, map, key, key, nest(editor->arena, rest, value));
    else if (pack_node_map_size(map))
        add_entry(editor, map, key, nest(editor->arena, rest, value));
}

void pack_editor_prepend(struct pack_editor *editor, const struct pack_node *map, const char *key,
                         const char *value)
{
    const struct pack_source_text *source = editor->source;
    size_t first = map->keys[0]->span.offset;
    const char *entry = entry_text(editor, map, first, key, value);
    if (pack_source_is_flow(source, map)) {
        splice(editor, first, first,
               pack_format(editor->arena, "%s%s", entry, separator(editor, first, true)));
        return;
    }
    size_t line = pack_source_line_start(source, first);
    splice(editor, line, line,
           pack_format(editor->arena, "%*s%s%s", (int)(first - line), "", entry, source->newline));
}

void pack_editor_append(struct pack_editor *editor, const struct pack_node *list, const char *text)
{
    struct pack_span last = list->items[list->count - 1]->span;
    add_after(editor, last.offset, pack_span_end(last), pack_source_is_flow(editor->source, list),
              pack_emit_string(editor->arena, editor->source, text));
}

void pack_editor_respell(struct pack_editor *editor, struct pack_span scalar, const char *text)
{
    struct pack_span inside = pack_source_scalar_text(editor->source, scalar);
    splice(editor, inside.offset, pack_span_end(inside), text);
}
