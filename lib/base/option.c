#include "base/option.h"

#include <string.h>

static void add_name(struct pack_buffer *out, struct pack_slice name, const char *prefix)
{
    bool quoted = out->length && out->data[out->length - 1] == '`';
    const char *quote = prefix || quoted ? "" : "`";
    pack_buffer_puts(out, prefix ? prefix : quote);
    for (size_t i = 0; i < name.length; i++)
        pack_buffer_add(out, prefix && name.data[i] == '_' ? "-" : name.data + i, 1);
    pack_buffer_puts(out, quote);
}

const char *pack_spell_options(struct pack_arena *arena, const char *text, const char *prefix)
{
    if (!text)
        return NULL;
    struct pack_buffer out = {.arena = arena};
    for (const char *mark; (mark = strstr(text, PACK_OPTION_MARK));) {
        const char *name = mark + strlen(PACK_OPTION_MARK);
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        pack_buffer_add(&out, text, (size_t)(mark - text));
        add_name(&out, (struct pack_slice){name, length}, prefix);
        text = name + length;
    }
    pack_buffer_puts(&out, text);
    return pack_buffer_text(&out);
}
