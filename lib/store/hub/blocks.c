#include "store/hub/blocks.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"

#define CACHED_BYTES (96 * PACK_MIB)

enum {
    HTTP_PARTIAL_CONTENT = 206,
    MOST_STALE_SHORTCUTS = 3, /* in a row; then a signature is taken to serve one request only */
};

struct pack_hub_blocks {
    struct pack_map files;                   /* by digest */
    PACK_VEC(struct pack_hub_block *) queue; /* in the order of their arrival */
    size_t oldest;                           /* in the queue */
    uint64_t bytes;
    unsigned stale_shortcuts;
};

static struct pack_hub_file *describe_file(struct pack_store *store, const struct pack_entry *entry)
{
    struct pack_hub *hub = store->hub;
    const char *path = pack_entry_path(hub->arena, entry, store->top);
    struct pack_hub_file *file = PACK_NEW(hub->arena, struct pack_hub_file);
    file->subject = pack_format(hub->arena, "`%s`", path + 1);
    file->size = entry->size;
    struct pack_buffer url = {.arena = hub->arena};
    pack_buffer_printf(&url, "%s/%s/resolve/%s", hub->settings.endpoint, hub->address.repository,
                       hub->commit);
    for (struct pack_slice part; pack_path_next(&path, &part);)
        pack_buffer_printf(&url, "/%s", pack_http_escape(hub->http, part));
    file->url = url.data;
    return file;
}

struct pack_hub_file *pack_hub_file_of(struct pack_store *store, struct pack_entry *entry)
{
    struct pack_hub *hub = store->hub;
    if (!hub->blocks)
        hub->blocks = PACK_NEW(hub->arena, struct pack_hub_blocks);
    struct pack_hub_file *twin = pack_map_get(&hub->blocks->files, entry->sha256);
    if (!entry->content)
        entry->content = twin && twin->size == entry->size ? twin : describe_file(store, entry);
    if (entry->sha256 && !twin)
        pack_map_put(hub->arena, &hub->blocks->files, entry->sha256, entry->content);
    return entry->content;
}

/* The place of the first block that ends after `offset`. */
static size_t place_of(const struct pack_hub_file *file, uint64_t offset)
{
    size_t low = 0, high = file->blocks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct pack_hub_block *block = file->blocks.items[middle];
        if (block->offset + block->length <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct pack_hub_block *pack_hub_block_at(const struct pack_hub_file *file, uint64_t offset)
{
    size_t place = place_of(file, offset);
    bool held = place < file->blocks.count && file->blocks.items[place]->offset <= offset;
    return held ? file->blocks.items[place] : NULL;
}

struct pack_hub_block pack_hub_plan_block(struct pack_hub_file *file, uint64_t offset,
                                          uint64_t length)
{
    size_t place = place_of(file, offset);
    uint64_t room =
        (place < file->blocks.count ? file->blocks.items[place]->offset : file->size) - offset;
    length = length < room ? length : room;
    return (struct pack_hub_block){file, offset, (size_t)length, .bytes = NULL};
}

void pack_hub_drop_block(struct pack_hub *hub, struct pack_hub_block *block)
{
    if (!block->bytes)
        return;
    struct pack_hub_file *file = block->file;
    size_t place = place_of(file, block->offset);
    file->blocks.count--;
    memmove(file->blocks.items + place, file->blocks.items + place + 1,
            (file->blocks.count - place) * sizeof(struct pack_hub_block *));
    hub->blocks->bytes -= block->length;
    pack_block_free(block->bytes);
    block->bytes = NULL;
}

static void keep(struct pack_hub *hub, const struct pack_hub_block *planned, char *bytes)
{
    struct pack_hub_blocks *cache = hub->blocks;
    while (cache->bytes + planned->length > CACHED_BYTES)
        pack_hub_drop_block(hub, cache->queue.items[cache->oldest++]);
    struct pack_hub_block *block = PACK_NEW(hub->arena, struct pack_hub_block);
    *block = *planned;
    block->bytes = bytes;
    cache->bytes += block->length;
    PACK_APPEND(hub->arena, cache->queue, block);

    struct pack_hub_file *file = block->file;
    size_t place = place_of(file, block->offset);
    PACK_RESERVE(hub->arena, file->blocks, 1);
    memmove(file->blocks.items + place + 1, file->blocks.items + place,
            (file->blocks.count++ - place) * sizeof(struct pack_hub_block *));
    file->blocks.items[place] = block;
}

static struct pack_hub_request request_for(struct pack_hub *hub, const struct pack_hub_block *block,
                                           bool optional)
{
    struct pack_hub_file *file = block->file;
    file->requested = true;
    return (struct pack_hub_request){
        .exchange = {.url = file->shortcut ? file->shortcut : file->url,
                     .range = pack_format(hub->arena, "%" PRIu64 "-%" PRIu64, block->offset,
                                          block->offset + block->length - 1),
                     .body = pack_block_resize(hub->arena, NULL, block->length),
                     .capacity = block->length},
        .subject = file->subject,
        .optional = optional,
    };
}

/* NULL if the answer is the block; else what is wrong with it. */
static const char *mismatch(struct pack_hub *hub, const struct pack_hub_block *block,
                            const struct pack_http_exchange *exchange)
{
    const struct pack_http_answer *answer = &exchange->answer;
    const struct pack_hub_file *file = block->file;
    bool is_partial = answer->status == HTTP_PARTIAL_CONTENT;
    if (!is_partial && block->length < file->size)
        return pack_format(hub->arena,
                           "the server ignores byte ranges, so %s cannot be read in place; "
                           "download the repository and name its folder",
                           file->subject);
    const char *range = pack_format(hub->arena, "bytes %s/%" PRIu64, exchange->range, file->size);
    if (answer->fault != PACK_HTTP_ANSWERED || answer->length != block->length ||
        (is_partial && !pack_streq(answer->content_range, range)))
        return pack_format(hub->arena,
                           "what the server sent of %s does not match the range asked for and "
                           "the listed size; try again later",
                           file->subject);
    return NULL;
}

/* Fails if the first block could not be had. */
static enum pack_status try_fetch(struct pack_hub *hub, const struct pack_hub_block *planned,
                                  size_t count, struct pack_error *error)
{
    struct pack_hub_request requests[PACK_HTTP_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        requests[i] = request_for(hub, &planned[i], i > 0);
    enum pack_status status = pack_hub_fetch(hub, requests, count, error);
    for (size_t i = 0; i < count; i++) {
        const struct pack_http_exchange *exchange = &requests[i].exchange;
        const char *wrong = requests[i].succeeded ? mismatch(hub, &planned[i], exchange) : NULL;
        if (wrong && i == 0)
            status = pack_fail(error, PACK_FAILED, "%s", wrong);
        if (wrong || !requests[i].succeeded) {
            pack_block_free(exchange->body);
            continue;
        }
        keep(hub, &planned[i], exchange->body);
        if (requests[i].redirects && hub->blocks->stale_shortcuts < MOST_STALE_SHORTCUTS)
            planned[i].file->shortcut = exchange->url;
    }
    return status;
}

void pack_hub_fetch_blocks(struct pack_hub *hub, const struct pack_hub_block *planned, size_t count)
{
    struct pack_error error;
    struct pack_hub_file *file = planned->file;
    bool took_shortcut = file->shortcut != NULL;
    enum pack_status status = try_fetch(hub, planned, count, &error);
    if (status == PACK_OK && took_shortcut) {
        hub->blocks->stale_shortcuts = 0;
    } else if (took_shortcut && !hub->unreachable) {
        hub->blocks->stale_shortcuts++;
        file->shortcut = NULL; /* its signature may have expired */
        status = try_fetch(hub, planned, 1, &error);
    }
    if (status != PACK_OK)
        pack_arena_abandon(hub->arena, pack_format(hub->arena, "%s: %s", hub->path, error.message));
}
