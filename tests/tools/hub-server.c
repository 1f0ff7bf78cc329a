/* usage: hub-server ROOT LOG
 *
 * A model hub on loopback, which prints its address and serves until its parent ends. Each folder
 * of ROOT is a repository of every owner, and the owner's name chooses a misbehaviour: see
 * misbehave(). Graphs and weights are redirected to a second port, as to a content network. It also
 * answers as a proxy for its own repositories. LOG gets a line for each request:
 *
 *     hub|cdn|proxy CONNECTION STATUS BODY_BYTES TOKEN|- TARGET
 */
#include <arpa/inet.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <netinet/tcp.h>

#include "base/number.h"
#include "base/text.h"
#include "store/digest.h"

#define COMMIT "0123456789abcdef0123456789abcdef01234567"
#define LARGEST_DIGESTED (16 * PACK_MIB)

enum {
    HUB,
    CDN,
    PAGE_SIZE = 12,
    LINE_SIZE = 2048,
};

struct request {
    struct pack_arena *arena;
    FILE *input;
    int side, socket, connection;
    bool proxied, has_range, hang_up;
    uint64_t first, last;
    char target[LINE_SIZE], token[LINE_SIZE], owner[LINE_SIZE], name[LINE_SIZE];
};

static const char *root;
static FILE *log_file;
static int ports[2];
static atomic_int served, pauses, signatures;

static void reply(struct request *request, int status, const char *headers, struct pack_slice body)
{
    const char *side = request->side == CDN ? "cdn" : "hub";
    fprintf(log_file, "%s %d %d %zu %s %s\n", request->proxied ? "proxy" : side,
            request->connection, status, body.length, request->token, request->target);
    fflush(log_file);
    dprintf(request->socket, "HTTP/1.1 %d -\r\n%sContent-Length: %zu\r\n\r\n", status, headers,
            body.length);
    size_t length = request->hang_up ? body.length / 2 : body.length;
    if (length && write(request->socket, body.data, length) < 0)
        request->hang_up = true;
}

static bool refuse(struct request *request, int status, const char *headers)
{
    reply(request, status, headers, pack_text_of(request->token));
    return true;
}

static bool is(const struct request *request, const char *owner)
{
    return pack_streq(request->owner, owner);
}

/* Whether that was the answer. */
static bool misbehave(struct request *request, bool for_file)
{
    int turn = is(request, "flaky") ? served++ : -1;
    if (is(request, "private") && request->side == HUB && !pack_streq(request->token, "secret"))
        return refuse(request, 401, "");
    if (is(request, "gated") && for_file)
        return refuse(request, 403, "X-Error-Code: GatedRepo\r\n");
    if (is(request, "failing") && for_file)
        return refuse(request, 503, "");
    if (is(request, "exhausted"))
        return refuse(request, 429, "RateLimit: \"api\";r=0;t=240\r\n");
    if (is(request, "circular"))
        return refuse(request, 307,
                      pack_format(request->arena, "Location: %s\r\n", request->target));
    if (is(request, "ftp"))
        return refuse(request, 302,
                      pack_format(request->arena, "Location: ftp://127.0.0.1:%d/\r\n", ports[CDN]));
    if (is(request, "limited") && !pauses++)
        return refuse(request, 429, "Retry-After: 1\r\n");
    if (is(request, "flaky") && turn % 12 == 1)
        return refuse(request, 502, "");
    request->hang_up = is(request, "flaky") && turn % 12 == 4;
    request->has_range &= !is(request, "rangeless");
    if (is(request, "stalled") && for_file) {
        request->hang_up = true;
        return fgetc(request->input) == EOF; /* until the client gives up */
    }
    return false;
}

static bool is_large_file(const struct pack_file *file)
{
    return strstr(file->name, ".onnx") || strstr(file->name, ".safetensors");
}

static void gather(struct pack_arena *arena, struct pack_file *folder, struct pack_files *all)
{
    struct pack_files entries = pack_file_list(folder);
    PACK_EACH (entry, entries) {
        PACK_APPEND(arena, *all, *entry);
        gather(arena, *entry, all);
    }
}

static void add_item(struct request *request, struct pack_buffer *page, struct pack_file *file)
{
    struct pack_problem problem = {0};
    bool regular = file->kind == PACK_FILE_REGULAR;
    pack_buffer_printf(page, "%s{\"type\":\"%s\",\"path\":\"%s%s\",\"size\":%" PRIu64,
                       page->length > 1 ? "," : "", regular ? "file" : "directory",
                       is(request, "climbing") ? "../" : "", file->path,
                       file->size + is(request, "miscounting"));
    if (regular && is_large_file(file) && file->size <= LARGEST_DIGESTED)
        pack_buffer_printf(page, ",\"lfs\":{\"oid\":\"%s\"}",
                           pack_digest_file(file, PACK_SHA256, &problem));
    pack_buffer_putc(page, '}');
}

static void serve_page(struct request *request, struct pack_file *top, const char *query)
{
    struct pack_files all = {0};
    gather(request->arena, top, &all);
    const char *cursor = strstr(query, "cursor=");
    size_t first = cursor ? strtoul(cursor + strlen("cursor="), NULL, 10) : 0;
    struct pack_buffer page = {.arena = request->arena};
    pack_buffer_putc(&page, '[');
    for (size_t i = first; i < all.count && i < first + PAGE_SIZE; i++)
        add_item(request, &page, all.items[i]);
    pack_buffer_putc(&page, ']');
    const char *link =
        pack_format(request->arena, "Link: <" COMMIT "?cursor=%zu>; rel=\"next\"\r\n",
                    is(request, "endless") ? first : first + PAGE_SIZE);
    reply(request, 200, first + PAGE_SIZE < all.count ? link : "", pack_text_in(&page));
}

static void serve_bytes(struct request *request, struct pack_file *file)
{
    uint64_t first = request->has_range ? request->first : 0;
    uint64_t end =
        request->has_range && request->last < file->size ? request->last + 1 : file->size;
    char *bytes = pack_block_resize(request->arena, NULL, end - first + 1);
    struct pack_stream *stream = pack_stream_open(request->arena, file);
    if (!pack_stream_skip(stream, first) || !pack_stream_read(stream, bytes, end - first))
        abort();
    const char *range =
        pack_format(request->arena, "Content-Range: bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64 "\r\n",
                    first, end - 1, file->size);
    reply(request, request->has_range ? 206 : 200, request->has_range ? range : "",
          (struct pack_slice){bytes, end - first});
}

static const char *decode_path(struct pack_arena *arena, const char *text)
{
    struct pack_buffer path = {.arena = arena};
    for (; *text && *text != '?'; text += *text == '%' ? 3 : 1)
        pack_buffer_putc(
            &path, (char)(*text == '%' ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text));
    return pack_buffer_text(&path);
}

static void serve_file(struct request *request, struct pack_file *top, const char *path)
{
    struct pack_file *file = pack_file_find(top, decode_path(request->arena, path));
    if (file->kind != PACK_FILE_REGULAR) {
        refuse(request, 404, "X-Error-Code: EntryNotFound\r\n");
    } else if (request->side == HUB && is_large_file(file) && !request->proxied) {
        signatures++;
        reply(request, 302,
              pack_format(request->arena, "Location: http://127.0.0.1:%d%s?signed\r\n", ports[CDN],
                          request->target),
              pack_text_of(""));
    } else if (request->side == CDN && is(request, "expiring") && --signatures < 0) {
        signatures = 0;
        refuse(request, 403, "");
    } else {
        serve_bytes(request, file);
    }
}

static void route(struct request *request)
{
    bool for_file = !pack_starts_with(request->target, "/api/models/");
    char rest[LINE_SIZE] = "";
    sscanf(request->target + (for_file ? 0 : strlen("/api/models")), "/%2000[^/]/%2000[^/]/%2000s",
           request->owner, request->name, rest);
    if (misbehave(request, for_file))
        return;
    struct pack_store *store;
    struct pack_error error;
    if (pack_store_open(request->arena, pack_format(request->arena, "%s/%s", root, request->name),
                        NULL, &store, &error) != PACK_OK)
        refuse(request, 401, "X-Error-Code: RepoNotFound\r\n");
    else if (pack_starts_with(rest, "resolve/" COMMIT "/"))
        serve_file(request, pack_store_root(store), rest + strlen("resolve/" COMMIT "/"));
    else if (pack_starts_with(rest, "tree/" COMMIT "?"))
        serve_page(request, pack_store_root(store), rest);
    else if (pack_is_one_of(rest, "revision/main revision/refs%2Fpr%2F1 revision/" COMMIT))
        reply(request, 200, "", pack_text_of("{\"sha\":\"" COMMIT "\"}"));
    else
        refuse(request, 404, "X-Error-Code: RevisionNotFound\r\n");
}

static bool read_request(struct request *request)
{
    char line[LINE_SIZE];
    if (!fgets(line, sizeof line, request->input))
        return false;
    request->proxied = sscanf(line, "GET http://%*[^/]%2000s", request->target) == 1;
    if (!request->proxied && sscanf(line, "GET %2000s", request->target) != 1)
        return false;
    request->has_range = false;
    memcpy(request->token, "-", sizeof "-");
    while (fgets(line, sizeof line, request->input) && line[0] != '\r') {
        sscanf(line, "Authorization: Bearer %2000s", request->token);
        if (pack_starts_with(line, "Range: bytes=")) {
            char *dash;
            request->first = strtoull(line + strlen("Range: bytes="), &dash, 10);
            request->last = strtoull(dash + 1, NULL, 10);
            request->has_range = true;
        }
    }
    return true;
}

static void *serve_connection(void *context)
{
    struct request *request = context;
    setsockopt(request->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    request->input = fdopen(request->socket, "r");
    while (!request->hang_up && read_request(request)) {
        request->arena = pack_arena_create();
        route(request);
        pack_arena_destroy(request->arena);
    }
    fclose(request->input);
    free(request);
    return NULL;
}

static int listen_on_loopback(int *out_port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) ||
        listen(listener, SOMAXCONN) || getsockname(listener, (struct sockaddr *)&address, &size))
        abort();
    *out_port = ntohs(address.sin_port);
    return listener;
}

static void accept_connection(int listener, int side)
{
    static int connections;
    struct request *request = calloc(1, sizeof *request);
    pthread_t thread;
    if (!request)
        abort();
    request->side = side;
    request->connection = ++connections;
    request->socket = accept(listener, NULL, NULL);
    if (pthread_create(&thread, NULL, serve_connection, request) || pthread_detach(thread))
        abort();
}

int main(int argc, char **argv)
{
    pid_t parent = getppid();
    log_file = argc == 3 ? fopen(argv[2], "a") : NULL;
    if (!log_file)
        return 2;
    root = argv[1];
    signal(SIGPIPE, SIG_IGN);
    struct pollfd listeners[] = {{listen_on_loopback(&ports[HUB]), POLLIN, 0},
                                 {listen_on_loopback(&ports[CDN]), POLLIN, 0}};
    printf("http://127.0.0.1:%d\n", ports[HUB]);
    fflush(stdout);
    while (getppid() == parent && poll(listeners, 2, 200) >= 0) {
        for (int side = HUB; side <= CDN; side++) {
            if (listeners[side].revents)
                accept_connection(listeners[side].fd, side);
        }
    }
    _exit(0);
}
