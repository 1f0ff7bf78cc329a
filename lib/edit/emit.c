#include "edit/emit.h"

#include <strings.h>

#include "base/terminal.h"
#include "base/text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

enum {
    LINE_WIDTH = 100,
    INDENT = 2,
};

struct emitter {
    struct pack_buffer out;
    const struct pack_source_text *source;
};

const char *pack_emit_quoted(struct pack_arena *arena, const char *text)
{
    struct pack_buffer quoted = {.arena = arena};
    struct pack_slice bytes = pack_text_of(text);
    pack_buffer_putc(&quoted, '"');
    for (size_t at = 0; at < bytes.length;) {
        struct pack_character character = pack_character_at(bytes, at);
        if (character.code == '"' || character.code == '\\')
            pack_buffer_putc(&quoted, '\\');
        if (character.code >= 0 && character.code <= UINT16_MAX &&
            pack_character_is_active(character.code))
            pack_buffer_printf(&quoted, "\\u%04x", (unsigned)character.code);
        else
            pack_buffer_add(&quoted, text + at, character.length);
        at += character.length;
    }
    pack_buffer_putc(&quoted, '"');
    return quoted.data;
}

/* Whether every YAML reader takes it for a string without quotes. */
static bool can_be_plain(const char *text)
{
    static const char *const keywords[] = {"true", "false", "null", "yes", "no", "on", "off"};
    for (size_t i = 0; i < PACK_COUNT_OF(keywords); i++) {
        if (!strcasecmp(text, keywords[i]))
            return false;
    }
    return strspn(text, LETTERS) && !text[strspn(text, LETTERS PACK_DIGITS "./-")];
}

const char *pack_emit_string(struct pack_arena *arena, const struct pack_source_text *source,
                             const char *text)
{
    return !source->is_json && can_be_plain(text) ? text : pack_emit_quoted(arena, text);
}

static void put_flow(struct emitter *emitter, const struct pack_node *node)
{
    struct pack_buffer *out = &emitter->out;
    if (node->kind == PACK_NODE_STRING) {
        pack_buffer_puts(out, pack_emit_string(out->arena, emitter->source, node->text));
    } else if (node->text) {
        pack_buffer_puts(out, node->kind == PACK_NODE_NULL ? "null" : node->text);
    } else {
        pack_buffer_putc(out, node->kind == PACK_NODE_MAP ? '{' : '[');
        for (size_t i = 0; i < node->count; i++) {
            pack_buffer_puts(out, i ? ", " : "");
            if (node->kind == PACK_NODE_MAP) {
                put_flow(emitter, node->keys[i]);
                pack_buffer_puts(out, ": ");
            }
            put_flow(emitter, node->items[i]);
        }
        pack_buffer_putc(out, node->kind == PACK_NODE_MAP ? '}' : ']');
    }
}

const char *pack_emit_flow(struct pack_arena *arena, const struct pack_node *value)
{
    static const struct pack_source_text yaml;
    struct emitter emitter = {{.arena = arena}, &yaml};
    put_flow(&emitter, value);
    return emitter.out.data;
}

/* Adds `lead` and the value, if that stays within the line; `used` is taken already. */
static bool put_if_short(struct emitter *emitter, const char *lead, const struct pack_node *node,
                         size_t used)
{
    size_t start = emitter->out.length;
    pack_buffer_puts(&emitter->out, lead);
    put_flow(emitter, node);
    if (!node->count || used + emitter->out.length - start <= LINE_WIDTH)
        return true;
    emitter->out.length = start;
    return false;
}

static void break_line(struct emitter *emitter, size_t column)
{
    pack_buffer_printf(&emitter->out, "%s%*s", emitter->source->newline, (int)column, "");
}

static void put_entry(struct emitter *emitter, const struct pack_node *key,
                      const struct pack_node *value, size_t column, bool in_flow);

static void put_bracketed(struct emitter *emitter, const struct pack_node *node, size_t column)
{
    bool is_map = node->kind == PACK_NODE_MAP;
    pack_buffer_putc(&emitter->out, is_map ? '{' : '[');
    for (size_t i = 0; i < node->count; i++) {
        pack_buffer_puts(&emitter->out, i ? "," : "");
        break_line(emitter, column + INDENT);
        if (is_map)
            put_entry(emitter, node->keys[i], node->items[i], column + INDENT, true);
        else if (!put_if_short(emitter, "", node->items[i], column + INDENT))
            put_bracketed(emitter, node->items[i], column + INDENT);
    }
    break_line(emitter, column);
    pack_buffer_putc(&emitter->out, is_map ? '}' : ']');
}

/* Starts where the output stands, which is in `column`. */
static void put_block(struct emitter *emitter, const struct pack_node *node, size_t column)
{
    for (size_t i = 0; i < node->count; i++) {
        if (i)
            break_line(emitter, column);
        if (node->kind == PACK_NODE_MAP) {
            put_entry(emitter, node->keys[i], node->items[i], column, false);
        } else if (!put_if_short(emitter, "- ", node->items[i], column)) {
            pack_buffer_puts(&emitter->out, "- ");
            put_block(emitter, node->items[i], column + strlen("- "));
        }
    }
}

static void put_entry(struct emitter *emitter, const struct pack_node *key,
                      const struct pack_node *value, size_t column, bool in_flow)
{
    size_t start = emitter->out.length;
    put_flow(emitter, key);
    if (put_if_short(emitter, ": ", value, column + emitter->out.length - start))
        return;
    pack_buffer_puts(&emitter->out, in_flow ? ": " : ":");
    if (in_flow) {
        put_bracketed(emitter, value, column);
        return;
    }
    column += value->kind == PACK_NODE_MAP ? INDENT : 0;
    break_line(emitter, column);
    put_block(emitter, value, column);
}

const char *pack_emit_entry(struct pack_arena *arena, const struct pack_source_text *source,
                            const struct pack_node *key, const struct pack_node *value,
                            size_t column, bool in_flow)
{
    struct emitter emitter = {{.arena = arena}, source};
    put_entry(&emitter, key, value, column, in_flow);
    return emitter.out.data;
}
