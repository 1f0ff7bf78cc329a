/* The commit of a revision, and the pages that list its files. */
#include <jansson.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "store/hub/repository.h"
#include "store/limits.h"

enum {
    SHA256_DIGITS = 64
};

static void release_json(void *json)
{
    json_decref(json);
}

/* NULL for what is no JSON. */
static const json_t *parse(struct pack_arena *arena, struct pack_slice text)
{
    json_t *json = json_loadb(text.data, text.length, 0, NULL);
    pack_arena_defer(arena, release_json, json);
    return json;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static enum pack_status refuse_answer(struct pack_error *error, const char *what)
{
    return pack_fail(error, PACK_FAILED,
                     "the server's answer is not %s; check HF_ENDPOINT and any proxy", what);
}

static enum pack_status add_item(struct pack_store *store, const json_t *item,
                                 struct pack_error *error)
{
    const char *path = text_at(item, "path");
    const json_t *size = json_object_get(item, "size");
    bool is_folder = pack_streq(text_at(item, "type"), "directory");
    if (!path || (!is_folder && (!json_is_integer(size) || json_integer_value(size) < 0)))
        return refuse_answer(error, "a listing of files with their sizes");
    if (!pack_path_is_normal(path))
        return pack_fail(error, PACK_FAILED,
                         "the hub's listing is refused: `%.200s` is not a plain path inside the "
                         "repository",
                         path);
    if (!pack_store_count_entry(store) || !pack_store_admits_path(store, path))
        return PACK_OK;
    struct pack_entry *entry = pack_entry_place(store, path);
    enum pack_entry_type type = is_folder ? PACK_ENTRY_DIRECTORY : PACK_ENTRY_REGULAR;
    if (!entry || (entry->type != PACK_ENTRY_MISSING && entry->type != type))
        return pack_fail(error, PACK_FAILED,
                         "the hub's listing is refused: at `%.200s` a file is also a folder", path);
    const char *digest = text_at(json_object_get(item, "lfs"), "oid");
    entry->type = type;
    entry->size = is_folder ? 0 : (uint64_t)json_integer_value(size);
    if (pack_hub_is_digest(digest, SHA256_DIGITS))
        entry->sha256 = pack_strdup(store->arena, digest);
    return PACK_OK;
}

enum pack_status pack_hub_add_page(struct pack_store *store, struct pack_slice page,
                                   struct pack_error *error)
{
    struct pack_arena *scratch = pack_arena_child(store->arena);
    const json_t *items = parse(scratch, page);
    if (!json_is_array(items))
        return refuse_answer(error, "a listing of files");
    for (size_t i = 0; i < json_array_size(items) && !pack_store_is_beyond_limit(store); i++)
        PACK_TRY(add_item(store, json_array_get(items, i), error));
    pack_arena_destroy(scratch);
    return PACK_OK;
}

static enum pack_status get(struct pack_hub *hub, struct pack_hub_request *request,
                            struct pack_slice *out_body, struct pack_error *error)
{
    PACK_TRY(pack_hub_fetch(hub, request, 1, error));
    if (request->exchange.answer.fault == PACK_HTTP_TOO_LONG)
        return pack_fail(error, PACK_FAILED, "%s is beyond the limit of %s", request->subject,
                         pack_format_size(hub->arena, PACK_MAX_HUB_PAGE_BYTES));
    *out_body = (struct pack_slice){request->exchange.body, request->exchange.answer.length};
    return PACK_OK;
}

/* The target of `<URL>; rel="next"` among the links of an answer, or NULL. */
static const char *next_page(struct pack_hub *hub, const struct pack_http_exchange *exchange)
{
    const char *link = exchange->answer.link;
    while (link && (link = strchr(link, '<'))) {
        size_t length = strcspn(++link, ">");
        const char *parameters =
            pack_strndup(hub->arena, link + length, strcspn(link + length, "<"));
        if (strstr(parameters, "rel=\"next\"") || strstr(parameters, "rel=next"))
            return pack_http_resolve(hub->http, exchange->url,
                                     pack_strndup(hub->arena, link, length));
    }
    return NULL;
}

static struct pack_hub_request api_request(const char *subject, const char *url, char *buffer)
{
    return (struct pack_hub_request){
        .exchange = {.url = url, .body = buffer, .capacity = PACK_MAX_HUB_PAGE_BYTES},
        .subject = subject,
    };
}

static enum pack_status pin_revision(struct pack_hub *hub, const char *api, char *buffer,
                                     struct pack_error *error)
{
    const char *revision = pack_http_escape(hub->http, pack_text_of(hub->address.revision));
    struct pack_hub_request request = api_request(
        "the revision", pack_format(hub->arena, "%s/revision/%s", api, revision), buffer);
    struct pack_slice body;
    PACK_TRY(get(hub, &request, &body, error));
    struct pack_arena *scratch = pack_arena_child(hub->arena);
    const char *commit = text_at(parse(scratch, body), "sha");
    if (!pack_hub_is_digest(commit, PACK_COMMIT_DIGITS))
        return refuse_answer(error, "a revision with its commit");
    hub->commit = pack_strdup(hub->arena, commit);
    pack_arena_destroy(scratch);
    return PACK_OK;
}

enum pack_status pack_hub_list(struct pack_store *store, struct pack_error *error)
{
    struct pack_hub *hub = store->hub;
    char *buffer = pack_block_resize(hub->arena, NULL, PACK_MAX_HUB_PAGE_BYTES);
    const char *api = pack_format(hub->arena, "%s/api/models/%s", hub->settings.endpoint,
                                  hub->address.repository);
    PACK_TRY(pin_revision(hub, api, buffer, error));
    const char *url = pack_format(hub->arena, "%s/tree/%s?recursive=true", api, hub->commit);
    struct pack_map seen = {0};
    while (url && !pack_store_is_beyond_limit(store)) {
        if (!pack_map_add(hub->arena, &seen, url) || seen.count > PACK_MAX_HUB_PAGES)
            return pack_fail(error, PACK_FAILED, "the hub's listing does not end within %d pages",
                             PACK_MAX_HUB_PAGES);
        struct pack_hub_request request = api_request("the listing", url, buffer);
        struct pack_slice page;
        PACK_TRY(get(hub, &request, &page, error));
        PACK_TRY(pack_hub_add_page(store, page, error));
        url = next_page(hub, &request.exchange);
    }
    pack_block_free(buffer);
    return PACK_OK;
}
