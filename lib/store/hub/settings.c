#include "store/hub/settings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/number.h"
#include "store/entry.h"

enum {
    DEFAULT_TIMEOUT = 10,
    LONGEST_TIMEOUT = 24 * 60 * 60,
    LONGEST_LINE = 8192,
};

static const char *variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return pack_is_blank(value) ? fallback : value;
}

static bool is_true(const char *value)
{
    return value && (pack_streq(value, "1") || !strcasecmp(value, "on") ||
                     !strcasecmp(value, "yes") || !strcasecmp(value, "true"));
}

/* The path in a variable, or else `parent/child`. A leading `~/` is the home directory. */
static const char *path_variable(struct pack_arena *arena, const char *name, const char *parent,
                                 const char *child)
{
    const char *path = variable(name, pack_format(arena, "%s/%s", parent, child));
    return pack_starts_with(path, "~/") ? pack_format(arena, "%s%s", variable("HOME", ""), path + 1)
                                        : path;
}

static const char *first_line(struct pack_arena *arena, const char *text)
{
    text += strspn(text, " \t\r\n");
    size_t length = strcspn(text, "\r\n");
    while (length && strchr(" \t", text[length - 1]))
        length--;
    return length ? pack_strndup(arena, text, length) : NULL;
}

const char *pack_hub_read_line(struct pack_arena *arena, const char *path)
{
    char text[LONGEST_LINE] = {0};
    struct pack_arena *scratch = pack_arena_child(arena);
    int descriptor = *pack_disk_descriptor(scratch, path, O_RDONLY);
    bool has_text = descriptor >= 0 && read(descriptor, text, sizeof text - 1) > 0;
    pack_arena_destroy(scratch);
    return has_text ? first_line(arena, text) : NULL;
}

static const char *find_token(struct pack_arena *arena, const char *home)
{
    if (is_true(getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")))
        return NULL;
    const char *token =
        first_line(arena, variable("HF_TOKEN", variable("HUGGING_FACE_HUB_TOKEN", "")));
    return token ? token
                 : pack_hub_read_line(arena, path_variable(arena, "HF_TOKEN_PATH", home, "token"));
}

struct pack_hub_settings pack_hub_read_settings(struct pack_arena *arena)
{
    const char *home =
        path_variable(arena, "HF_HOME", variable("XDG_CACHE_HOME", "~/.cache"), "huggingface");
    const char *cache_name =
        variable("HF_HUB_CACHE", NULL) ? "HF_HUB_CACHE" : "HUGGINGFACE_HUB_CACHE";
    char *endpoint = pack_strdup(arena, variable("HF_ENDPOINT", "https://huggingface.co"));
    while (pack_ends_with(endpoint, "/"))
        endpoint[strlen(endpoint) - 1] = '\0';
    int64_t timeout;
    if (!pack_parse_int(variable("HF_HUB_DOWNLOAD_TIMEOUT", ""), &timeout) || timeout < 1)
        timeout = DEFAULT_TIMEOUT;
    return (struct pack_hub_settings){
        .endpoint = endpoint,
        .token = find_token(arena, home),
        .cache = path_variable(arena, cache_name, home, "hub"),
        .offline = is_true(variable("HF_HUB_OFFLINE", getenv("TRANSFORMERS_OFFLINE"))),
        .timeout = timeout < LONGEST_TIMEOUT ? (long)timeout : LONGEST_TIMEOUT,
        .http_proxy = getenv("http_proxy") ? NULL : variable("HTTP_PROXY", NULL),
        .ca_file = variable("SSL_CERT_FILE", NULL),
        .ca_folder = variable("SSL_CERT_DIR", NULL),
    };
}
