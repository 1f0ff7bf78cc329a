/* Reading a hub's file, and choosing what else to fetch in the same round trip. */
#include <string.h>

#include "base/number.h"
#include "store/hub/blocks.h"
#include "store/hub/strides.h"

#define WHOLE_UP_TO (512 * PACK_KIB) /* a smaller file takes one request */
#define HEAD_BYTES (64 * PACK_KIB)
#define AFTER_JUMP_BYTES (16 * PACK_KIB)
#define LARGEST_BLOCK (8 * PACK_MIB)
#define STREAMED_AFTER PACK_MIB /* a longer run is of weights, which are not read twice */

enum {
    GROWTH = 3,         /* a sequential read is followed by this many times what it has covered */
    NEIGHBOURHOOD = 64, /* entries of a folder that are searched for files to read along */
};

struct reader {
    struct pack_store *store;
    struct pack_entry *entry;
    struct pack_hub_file *file;
    uint64_t position; /* after the last read */
    struct pack_strides strides;
};

struct plan {
    struct pack_hub_block blocks[PACK_HTTP_AT_ONCE];
    size_t count;
};

static struct pack_hub_block plan_head(struct pack_hub_file *file)
{
    return pack_hub_plan_block(file, 0, file->size <= WHOLE_UP_TO ? WHOLE_UP_TO : HEAD_BYTES);
}

/* A folder's graphs are read together, and so are its configs and its shards. A small file brings
 * only small ones along. */
static bool is_read_along(const struct pack_entry *entry, const struct pack_entry *other)
{
    const char *extension = strrchr(entry->name, '.');
    return other->type == PACK_ENTRY_REGULAR && other->size &&
           (other->size <= HEAD_BYTES || entry->size > HEAD_BYTES) &&
           pack_is_one_of(extension, ".json .onnx .safetensors") &&
           pack_ends_with(other->name, extension);
}

static void add_neighbours(struct reader *reader, struct plan *plan)
{
    const struct pack_entry *folder = reader->entry->parent;
    reader->file->requested = true;
    for (size_t i = 0;
         i < folder->children.count && i < NEIGHBOURHOOD && plan->count < PACK_HTTP_AT_ONCE; i++) {
        if (!is_read_along(reader->entry, folder->children.items[i]))
            continue;
        struct pack_hub_file *file = pack_hub_file_of(reader->store, folder->children.items[i]);
        if (!file->requested)
            plan->blocks[plan->count++] = plan_head(file);
        file->requested = true;
    }
}

static void add_next_landings(struct reader *reader, struct plan *plan)
{
    uint64_t landings[PACK_HTTP_AT_ONCE - 1];
    size_t count = pack_strides_predict(&reader->strides, landings, PACK_COUNT_OF(landings));
    for (size_t i = 0; i < count; i++) {
        const struct pack_hub_block *last = &plan->blocks[plan->count - 1];
        uint64_t offset = landings[i] - (i + 1) * PACK_STRIDE_SLACK;
        if (offset >= last->offset + last->length && offset < reader->file->size &&
            !pack_hub_block_at(reader->file, offset))
            plan->blocks[plan->count++] =
                pack_hub_plan_block(reader->file, offset, AFTER_JUMP_BYTES);
    }
}

static void fetch_around(struct reader *reader, uint64_t offset, size_t wanted)
{
    struct pack_hub_file *file = reader->file;
    struct plan plan = {.count = 1};
    if (!offset || (!file->blocks.count && file->size <= WHOLE_UP_TO)) {
        plan.blocks[0] = plan_head(file);
        add_neighbours(reader, &plan);
    } else if (offset == reader->strides.landing) {
        plan.blocks[0] = pack_hub_plan_block(file, offset, AFTER_JUMP_BYTES);
        add_next_landings(reader, &plan);
    } else {
        uint64_t length = GROWTH * (offset - reader->strides.landing) + wanted;
        plan.blocks[0] =
            pack_hub_plan_block(file, offset, length < LARGEST_BLOCK ? length : LARGEST_BLOCK);
    }
    pack_hub_fetch_blocks(reader->store->hub, plan.blocks, plan.count);
}

static bool is_streaming(const struct reader *reader)
{
    return reader->position - reader->strides.landing > STREAMED_AFTER &&
           !pack_is_one_of(strrchr(reader->entry->name, '.'), ".json .yaml .yml");
}

static size_t read_at(void *context, uint64_t offset, void *buffer, size_t count,
                      const char **out_failure)
{
    (void)out_failure;
    struct reader *reader = context;
    if (offset > reader->position + AFTER_JUMP_BYTES)
        pack_strides_note(&reader->strides, offset);
    if (!pack_hub_block_at(reader->file, offset))
        fetch_around(reader, offset, count);
    struct pack_hub_block *block = pack_hub_block_at(reader->file, offset);
    size_t skipped = (size_t)(offset - block->offset);
    count = count < block->length - skipped ? count : block->length - skipped;
    memcpy(buffer, block->bytes + skipped, count);
    reader->position = offset + count;
    if (skipped + count == block->length && is_streaming(reader))
        pack_hub_drop_block(reader->store->hub, block);
    return count;
}

struct pack_source pack_hub_open_file(struct pack_arena *arena, struct pack_store *store,
                                      struct pack_entry *entry)
{
    struct reader *reader = PACK_NEW(arena, struct reader);
    *reader = (struct reader){store, entry, .file = pack_hub_file_of(store, entry)};
    return (struct pack_source){.read = read_at, .context = reader};
}
