#include "store/hub/http.h"

#define CURL_DISABLE_TYPECHECK /* its macros would hide the names in the table below */
#include <curl/curl.h>
#include <string.h>

#include "base/dynlib.h"

#define FUNCTIONS(X)                                                                               \
    X(curl_easy_init)                                                                              \
    X(curl_easy_cleanup)                                                                           \
    X(curl_easy_setopt)                                                                            \
    X(curl_easy_getinfo)                                                                           \
    X(curl_easy_header)                                                                            \
    X(curl_easy_escape)                                                                            \
    X(curl_easy_strerror)                                                                          \
    X(curl_multi_init)                                                                             \
    X(curl_multi_cleanup)                                                                          \
    X(curl_multi_add_handle)                                                                       \
    X(curl_multi_remove_handle)                                                                    \
    X(curl_multi_perform)                                                                          \
    X(curl_multi_poll)                                                                             \
    X(curl_multi_info_read)                                                                        \
    X(curl_url)                                                                                    \
    X(curl_url_cleanup)                                                                            \
    X(curl_url_set)                                                                                \
    X(curl_url_get)                                                                                \
    X(curl_free)

struct api {
    FUNCTIONS(PACK_DYNLIB_FIELD)
};

enum {
    STALLED_BELOW = 512,         /* bytes a second */
    LONGEST_IGNORED = 64 * 1024, /* body of an error that is read to keep the connection */
    POLL_MILLISECONDS = 250,
};

struct slot {
    const struct api *api;
    CURL *easy;
    struct pack_http_exchange *exchange;
    size_t ignored;
    CURLcode result;
};

struct pack_http {
    struct pack_arena *arena;
    const struct pack_hub_settings *settings;
    const char *origin; /* of the endpoint */
    struct api api;
    CURLM *multi; /* it holds the connections */
    CURLU *url;
    struct slot slots[PACK_HTTP_AT_ONCE];
};

static void release(void *resource)
{
    struct pack_http *http = resource;
    for (size_t i = 0; i < PACK_HTTP_AT_ONCE; i++)
        http->api.curl_easy_cleanup(http->slots[i].easy);
    http->api.curl_multi_cleanup(http->multi);
    http->api.curl_url_cleanup(http->url);
}

/* Moves a string of libcurl's into the arena. */
static const char *adopt(struct pack_http *http, char *text)
{
    if (!text)
        pack_arena_exhausted(http->arena);
    struct pack_cleanup *cleanup = pack_arena_defer(http->arena, http->api.curl_free, text);
    const char *copy = pack_strdup(http->arena, text);
    pack_cleanup_run(cleanup);
    return copy;
}

static bool parse_url(struct pack_http *http, const char *url)
{
    http->api.curl_url_set(http->url, CURLUPART_URL, NULL, 0);
    return http->api.curl_url_set(http->url, CURLUPART_URL, url, 0) == CURLUE_OK;
}

static const char *url_part(struct pack_http *http, CURLUPart part, unsigned flags)
{
    char *text;
    return http->api.curl_url_get(http->url, part, &text, flags) ? "" : adopt(http, text);
}

const char *pack_http_origin(struct pack_http *http, const char *url)
{
    if (!parse_url(http, url))
        return NULL;
    return pack_format(http->arena, "%s://%s:%s", url_part(http, CURLUPART_SCHEME, 0),
                       url_part(http, CURLUPART_HOST, 0),
                       url_part(http, CURLUPART_PORT, CURLU_DEFAULT_PORT));
}

const char *pack_http_resolve(struct pack_http *http, const char *base, const char *reference)
{
    if (!parse_url(http, base) || http->api.curl_url_set(http->url, CURLUPART_URL, reference, 0))
        return NULL;
    return url_part(http, CURLUPART_URL, 0);
}

const char *pack_http_escape(struct pack_http *http, struct pack_slice text)
{
    return adopt(http, http->api.curl_easy_escape(NULL, text.data, (int)text.length));
}

static size_t receive(const char *bytes, size_t width, size_t count, void *context)
{
    struct slot *slot = context;
    struct pack_http_exchange *exchange = slot->exchange;
    size_t length = width * count;
    long status = 0;
    slot->api->curl_easy_getinfo(slot->easy, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 != 2) {
        slot->ignored += length;
        return slot->ignored > LONGEST_IGNORED ? 0 : length;
    }
    if (length > exchange->capacity - exchange->answer.length)
        return 0;
    memcpy(exchange->body + exchange->answer.length, bytes, length);
    exchange->answer.length += length;
    return length;
}

static void create_slot(struct pack_http *http, struct slot *slot)
{
    const struct api *api = &http->api;
    const struct pack_hub_settings *settings = http->settings;
    CURL *easy = api->curl_easy_init();
    if (!easy)
        pack_arena_exhausted(http->arena);
    *slot = (struct slot){.api = api, .easy = easy};
    api->curl_easy_setopt(easy, CURLOPT_USERAGENT, "pack/" PACK_VERSION);
    api->curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    api->curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    api->curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, settings->timeout);
    api->curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, settings->timeout);
    api->curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, (long)STALLED_BELOW);
    api->curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    api->curl_easy_setopt(easy, CURLOPT_WRITEDATA, slot);
    api->curl_easy_setopt(easy, CURLOPT_PRIVATE, slot);
    if (settings->ca_file)
        api->curl_easy_setopt(easy, CURLOPT_CAINFO, settings->ca_file);
    if (settings->ca_folder)
        api->curl_easy_setopt(easy, CURLOPT_CAPATH, settings->ca_folder);
}

enum pack_status pack_http_open(struct pack_arena *arena, const struct pack_hub_settings *settings,
                                struct pack_http **out_http, struct pack_error *error)
{
    static const char *const names[] = {FUNCTIONS(PACK_DYNLIB_NAME)};
    struct pack_http *http = PACK_NEW(arena, struct pack_http);
    *http = (struct pack_http){.arena = arena, .settings = settings};
    PACK_TRY(pack_dynlib_load("libcurl.so.4", names, PACK_COUNT_OF(names), &http->api, error));
    pack_arena_defer(arena, release, http);
    for (size_t i = 0; i < PACK_HTTP_AT_ONCE; i++)
        create_slot(http, &http->slots[i]);
    http->multi = http->api.curl_multi_init();
    http->url = http->api.curl_url();
    if (!http->multi || !http->url)
        pack_arena_exhausted(arena);
    http->origin = pack_http_origin(http, settings->endpoint);
    if (!http->origin || !pack_starts_with(http->origin, "http"))
        return pack_fail(error, PACK_FAILED, "HF_ENDPOINT is not an http:// or https:// address");
    *out_http = http;
    return PACK_OK;
}

static void start(struct pack_http *http, struct slot *slot, struct pack_http_exchange *exchange)
{
    const struct api *api = &http->api;
    const char *origin = pack_http_origin(http, exchange->url);
    const char *token = pack_streq(origin, http->origin) ? http->settings->token : NULL;
    bool is_plain = origin && pack_starts_with(origin, "http:");
    exchange->answer = (struct pack_http_answer){0};
    slot->exchange = exchange;
    slot->ignored = 0;
    slot->result = CURLE_FAILED_INIT;
    api->curl_easy_setopt(slot->easy, CURLOPT_URL, exchange->url);
    api->curl_easy_setopt(slot->easy, CURLOPT_RANGE, exchange->range);
    api->curl_easy_setopt(slot->easy, CURLOPT_HTTPAUTH, token ? CURLAUTH_BEARER : CURLAUTH_BASIC);
    api->curl_easy_setopt(slot->easy, CURLOPT_XOAUTH2_BEARER, token);
    api->curl_easy_setopt(slot->easy, CURLOPT_PROXY, is_plain ? http->settings->http_proxy : NULL);
    /* Over TLS, waiting to share one HTTP/2 connection is quicker than further handshakes. */
    api->curl_easy_setopt(slot->easy, CURLOPT_PIPEWAIT, (long)!is_plain);
    api->curl_multi_add_handle(http->multi, slot->easy);
}

static void wait_for_all(struct pack_http *http)
{
    const struct api *api = &http->api;
    int running, left;
    while (api->curl_multi_perform(http->multi, &running) == CURLM_OK && running &&
           api->curl_multi_poll(http->multi, NULL, 0, POLL_MILLISECONDS, NULL) == CURLM_OK)
        continue;
    for (const CURLMsg *message; (message = api->curl_multi_info_read(http->multi, &left));) {
        struct slot *slot;
        api->curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &slot);
        slot->result = message->data.result;
    }
}

static enum pack_http_fault fault_of(const struct slot *slot)
{
    switch (slot->result) {
    case CURLE_OK:
        return PACK_HTTP_ANSWERED;
    case CURLE_WRITE_ERROR:
        return slot->ignored ? PACK_HTTP_ANSWERED : PACK_HTTP_TOO_LONG;
    case CURLE_OPERATION_TIMEDOUT:
        return PACK_HTTP_STALLED;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return PACK_HTTP_REFUSED;
    default:
        return PACK_HTTP_DROPPED;
    }
}

static const char *header(struct pack_http *http, const struct slot *slot, const char *name)
{
    struct curl_header *found;
    if (http->api.curl_easy_header(slot->easy, name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK)
        return NULL;
    return pack_strdup(http->arena, found->value);
}

static void describe(struct pack_http *http, const struct slot *slot)
{
    struct pack_http_answer *answer = &slot->exchange->answer;
    answer->fault = fault_of(slot);
    answer->reason = http->api.curl_easy_strerror(slot->result);
    http->api.curl_easy_getinfo(slot->easy, CURLINFO_RESPONSE_CODE, &answer->status);
    const char *location = NULL;
    http->api.curl_easy_getinfo(slot->easy, CURLINFO_REDIRECT_URL, &location);
    answer->location = location ? pack_strdup(http->arena, location) : NULL;
    answer->content_range = header(http, slot, "Content-Range");
    answer->link = header(http, slot, "Link");
    answer->retry_after = header(http, slot, "Retry-After");
    answer->rate_limit = header(http, slot, "RateLimit");
    answer->error_code = header(http, slot, "X-Error-Code");
}

void pack_http_exchange(struct pack_http *http, struct pack_http_exchange *const *exchanges,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        start(http, &http->slots[i], exchanges[i]);
    wait_for_all(http);
    for (size_t i = 0; i < count; i++) {
        http->api.curl_multi_remove_handle(http->multi, http->slots[i].easy);
        describe(http, &http->slots[i]);
    }
}
