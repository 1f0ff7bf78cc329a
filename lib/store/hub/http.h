/* Private to the store: single HTTP exchanges on kept connections, through libcurl, which is loaded
 * on first use. Nothing here follows a redirect or tries again. */
#ifndef PACK_STORE_HUB_HTTP_H
#define PACK_STORE_HUB_HTTP_H

#include "store/hub/settings.h"

#define PACK_HTTP_AT_ONCE 8

struct pack_http;

enum pack_http_fault {
    PACK_HTTP_ANSWERED,
    PACK_HTTP_DROPPED,  /* no connection, or one that broke */
    PACK_HTTP_STALLED,  /* the timeout passed */
    PACK_HTTP_TOO_LONG, /* the body did not fit */
    PACK_HTTP_REFUSED,  /* by this side, as for a certificate; trying again is no use */
};

/* Absent headers are NULL. */
struct pack_http_answer {
    enum pack_http_fault fault;
    const char *reason; /* for a fault, in libcurl's words */
    long status;
    size_t length;        /* of the body, which is kept only for a success */
    const char *location; /* of a redirect, made absolute */
    const char *content_range, *link, *retry_after, *rate_limit, *error_code;
};

struct pack_http_exchange {
    const char *url;
    const char *range; /* "0-99", or NULL for the whole */
    char *body;
    size_t capacity;
    struct pack_http_answer answer;
};

/* The token goes only to URLs with the scheme, host and port of the endpoint. */
enum pack_status pack_http_open(struct pack_arena *arena, const struct pack_hub_settings *settings,
                                struct pack_http **out_http,
                                struct pack_error *error) PACK_MUST_USE;

/* Makes up to PACK_HTTP_AT_ONCE exchanges side by side. */
void pack_http_exchange(struct pack_http *http, struct pack_http_exchange *const *exchanges,
                        size_t count);

/* "https://host:443", which holds no password or signature; NULL for what is no URL. */
const char *pack_http_origin(struct pack_http *http, const char *url);

/* `reference` made absolute against `base`; NULL if that gives no URL. */
const char *pack_http_resolve(struct pack_http *http, const char *base, const char *reference);

/* Percent-encodes one part of a URL's path. */
const char *pack_http_escape(struct pack_http *http, struct pack_slice text);

#endif
