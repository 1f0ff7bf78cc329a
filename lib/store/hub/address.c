#include "store/hub/address.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "store/hub/hub.h"

#define HEX_DIGITS PACK_DIGITS "abcdef"
#define NAME_CHARACTERS PACK_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ._-"

static const char scheme[] = "hf://";

bool pack_is_hub_address(const char *path)
{
    return pack_starts_with(path, scheme);
}

bool pack_hub_is_digest(const char *text, size_t digits)
{
    return text && strspn(text, HEX_DIGITS) == digits && !text[digits];
}

/* The hub's own references, of pull requests and conversions, have slashes in them. Any other
 * revision writes a slash as `%2F`. */
static size_t revision_length(const char *text)
{
    size_t start = 0;
    if (pack_starts_with(text, "refs/pr/") || pack_starts_with(text, "refs/convert/"))
        start = (size_t)(strchr(text + strlen("refs/"), '/') + 1 - text);
    return start + strcspn(text + start, "/");
}

static const char *percent_decode(struct pack_arena *arena, const char *text, size_t length)
{
    struct pack_buffer decoded = {.arena = arena};
    for (size_t i = 0; i < length; i++) {
        char byte = text[i];
        if (byte == '%' && strspn(text + i + 1, HEX_DIGITS "ABCDEF") >= 2) {
            byte = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        pack_buffer_putc(&decoded, byte);
    }
    return pack_buffer_text(&decoded);
}

static bool parse(struct pack_arena *arena, const char *text, struct pack_hub_address *address)
{
    size_t owner = strspn(text, NAME_CHARACTERS);
    if (text[owner] != '/')
        return false;
    const char *rest = text + owner + 1 + strspn(text + owner + 1, NAME_CHARACTERS);
    address->repository = pack_strndup(arena, text, (size_t)(rest - text));
    address->revision = "main";
    if (*rest == '@') {
        size_t length = revision_length(++rest);
        address->revision = percent_decode(arena, rest, length);
        rest += length;
    }
    if (*rest && *rest != '/')
        return false;
    struct pack_buffer folder = {.arena = arena};
    for (struct pack_slice part; pack_path_next(&rest, &part);)
        pack_buffer_printf(&folder, "%s%.*s", folder.length ? "/" : "", (int)part.length,
                           part.data);
    address->folder = pack_buffer_text(&folder);
    return pack_path_is_normal(address->repository) && pack_path_is_normal(address->revision) &&
           !pack_path_is_indirect(address->folder);
}

enum pack_status pack_hub_parse_address(struct pack_arena *arena, const char *text,
                                        struct pack_hub_address *out_address,
                                        struct pack_error *error)
{
    if (!pack_is_hub_address(text) || !parse(arena, text + strlen(scheme), out_address))
        return pack_fail(error, PACK_FAILED, "expected hf://ORG/NAME[@REVISION][/FOLDER]");
    return PACK_OK;
}
