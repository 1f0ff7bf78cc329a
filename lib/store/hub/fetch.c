/* Seeing requests through: redirects, further attempts, and the remedy for each refusal. No text
 * of a server's goes into a message, since it may repeat the token. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "store/hub/repository.h"
#include "store/limits.h"

enum {
    FIRST_PAUSE_MILLISECONDS = 250,
    STALL_WEIGHT = 3, /* a stall has cost a whole timeout, so it counts as several attempts */
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_REQUEST_TIMEOUT = 408,
    HTTP_TOO_MANY_REQUESTS = 429,
};

struct round {
    struct pack_hub *hub;
    struct pack_error *error;
    long pause;      /* milliseconds before the next round */
    uint64_t waited; /* seconds, at the hub's request */
};

static bool is_transient(const struct pack_http_answer *answer)
{
    if (answer->fault != PACK_HTTP_ANSWERED)
        return answer->fault == PACK_HTTP_DROPPED || answer->fault == PACK_HTTP_STALLED;
    return answer->status / 100 == 5 || answer->status == HTTP_TOO_MANY_REQUESTS ||
           answer->status == HTTP_REQUEST_TIMEOUT;
}

/* The seconds that the server asks for, or 0. A spent quota reads `"api";r=0;t=55`. */
static uint32_t requested_pause(const struct pack_http_answer *answer)
{
    const char *spent = answer->rate_limit ? strstr(answer->rate_limit, "r=0") : NULL;
    const char *reset = spent ? strstr(spent, "t=") : NULL;
    const char *seconds = reset ? reset + strlen("t=") : answer->retry_after;
    unsigned long number = seconds ? strtoul(seconds, NULL, 10) : 0;
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static const char *access_remedy(const struct pack_hub *hub)
{
    return hub->settings.token ? "check that the token is valid and may read it"
                               : "set HF_TOKEN or run `hf auth login`";
}

static const char *describe_refusal(const struct pack_hub *hub,
                                    const struct pack_hub_request *request)
{
    const struct pack_http_answer *answer = &request->exchange.answer;
    bool denied = answer->status == HTTP_UNAUTHORIZED || answer->status == HTTP_FORBIDDEN;
    if (pack_streq(answer->error_code, "GatedRepo"))
        return pack_format(hub->arena,
                           "the repository is gated; ask for access on its page, then %s",
                           access_remedy(hub));
    if (pack_streq(answer->error_code, "RevisionNotFound"))
        return pack_format(hub->arena,
                           "the repository has no revision `%s`; name a branch, tag or commit",
                           hub->address.revision);
    if (!hub->commit && (denied || answer->status == HTTP_NOT_FOUND))
        return pack_format(hub->arena,
                           "the repository or its revision was not found (HTTP %ld); check the "
                           "name; if it is private, %s",
                           answer->status, access_remedy(hub));
    return pack_format(hub->arena, "the hub refused %s (HTTP %ld); %s", request->subject,
                       answer->status, denied ? access_remedy(hub) : "try again later");
}

static const char *describe_outage(const struct pack_hub *hub,
                                   const struct pack_hub_request *request)
{
    const struct pack_http_answer *answer = &request->exchange.answer;
    const char *origin = pack_http_origin(hub->http, request->exchange.url);
    const char *what = pack_format(hub->arena, "cannot get %s from %s", request->subject,
                                   origin ? origin : "the address that the hub gave");
    if (answer->fault == PACK_HTTP_STALLED)
        return pack_format(hub->arena,
                           "%s: timed out after %ld s; try again, or raise HF_HUB_DOWNLOAD_TIMEOUT",
                           what, hub->settings.timeout);
    if (answer->fault != PACK_HTTP_ANSWERED)
        return pack_format(hub->arena, "%s: %s; check %s, HF_ENDPOINT and any proxy", what,
                           answer->reason,
                           answer->fault == PACK_HTTP_REFUSED ? "SSL_CERT_FILE" : "the network");
    uint32_t pause = requested_pause(answer);
    return pack_format(hub->arena, "%s: %s (HTTP %ld); try again %s", what,
                       answer->status == HTTP_TOO_MANY_REQUESTS ? "too many requests"
                                                                : "the server is failing",
                       answer->status, pause ? pack_format(hub->arena, "in %u s", pause) : "later");
}

static bool plan_retry(struct round *round, struct pack_hub_request *request)
{
    const struct pack_http_answer *answer = &request->exchange.answer;
    uint32_t requested = requested_pause(answer);
    long pause =
        requested ? 1000L * requested : (long)FIRST_PAUSE_MILLISECONDS << request->failures;
    request->failures += answer->fault == PACK_HTTP_STALLED ? STALL_WEIGHT : 1;
    round->waited += requested;
    if (request->failures >= PACK_MAX_HUB_ATTEMPTS || round->waited > PACK_MAX_HUB_WAIT)
        return false;
    round->pause = pause > round->pause ? pause : round->pause;
    return true;
}

static enum pack_status fail(struct round *round, const struct pack_hub_request *request)
{
    struct pack_hub *hub = round->hub;
    const struct pack_http_answer *answer = &request->exchange.answer;
    if (answer->fault == PACK_HTTP_ANSWERED && answer->location)
        return pack_fail(round->error, PACK_FAILED,
                         "the hub redirects %s more than %d times; check HF_ENDPOINT",
                         request->subject, PACK_MAX_HUB_REDIRECTS);
    hub->unreachable = answer->fault != PACK_HTTP_ANSWERED || is_transient(answer);
    return pack_fail(round->error, PACK_FAILED, "%s",
                     hub->unreachable ? describe_outage(hub, request)
                                      : describe_refusal(hub, request));
}

/* Whether the request is to be made again. A body that is too long is for the caller to judge. */
static bool advance(struct round *round, struct pack_hub_request *request)
{
    const struct pack_http_answer *answer = &request->exchange.answer;
    bool answered = answer->fault == PACK_HTTP_ANSWERED;
    round->hub->received += answer->length;
    request->succeeded =
        answer->status / 100 == 2 && (answered || answer->fault == PACK_HTTP_TOO_LONG);
    if (answered && answer->location && ++request->redirects <= PACK_MAX_HUB_REDIRECTS) {
        request->exchange.url = answer->location;
        return true;
    }
    return !request->optional && is_transient(answer) && plan_retry(round, request);
}

enum pack_status pack_hub_fetch(struct pack_hub *hub, struct pack_hub_request *requests,
                                size_t count, struct pack_error *error)
{
    struct round round = {.hub = hub, .error = error};
    struct pack_http_exchange *pending[PACK_HTTP_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        pending[i] = &requests[i].exchange;
    while (count) {
        if (round.pause)
            nanosleep(&(struct timespec){round.pause / 1000, round.pause % 1000 * 1000000}, NULL);
        round.pause = 0;
        pack_http_exchange(hub->http, pending, count);
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            struct pack_hub_request *request = (struct pack_hub_request *)pending[i];
            if (advance(&round, request))
                pending[left++] = pending[i];
            else if (!request->succeeded && !request->optional)
                return fail(&round, request);
        }
        count = left;
        if (hub->observer)
            PACK_TRY(hub->observer(hub->observer_context, hub->received, error));
    }
    return PACK_OK;
}
