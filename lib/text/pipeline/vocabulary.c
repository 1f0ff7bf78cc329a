/* The token table: texts end to end, an open-addressed index by text, and one by id if needed. */
#include "text/pipeline/vocabulary.h"

#include <assert.h>

#include "base/map.h"
#include "text/limits.h"

/* A slot holds its entry plus one, under some bits of the hash that spare most comparisons. */
#define ENTRY_MASK ((UINT32_C(1) << 22) - 1)
static_assert(PACK_MAX_TOKENS < ENTRY_MASK, "an entry must fit its slot");

enum {
    BATCH = 32
};

uint32_t *pack_token_table_add(struct pack_token_table *table, struct pack_slice text)
{
    if (table->count == table->capacity) {
        table->capacity = table->capacity ? table->capacity * 2 : 256;
        table->entries = pack_block_resize(table->text.arena, table->entries,
                                           table->capacity * sizeof *table->entries);
    }
    pack_buffer_add(&table->text, text.data, text.length);
    if (text.length > table->longest)
        table->longest = (uint32_t)text.length;
    struct pack_token_entry *entry = &table->entries[table->count];
    *entry = (struct pack_token_entry){(uint32_t)table->text.length, table->count++};
    return &entry->id;
}

static uint32_t tag_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~ENTRY_MASK;
}

static inline uint32_t *probe(const struct pack_token_table *table, struct pack_slice text,
                              uint64_t hash)
{
    for (uint64_t at = hash;; at++) {
        uint32_t *slot = &table->slots[at & table->slot_mask];
        if (!*slot ||
            ((*slot & ~ENTRY_MASK) == tag_of(hash) &&
             pack_text_equal(pack_token_table_text(table, (*slot & ENTRY_MASK) - 1), text)))
            return slot;
    }
}

static void index_by_id(struct pack_token_table *table)
{
    table->by_id = PACK_NEW_ARRAY(table->text.arena, uint64_t, table->count);
    for (uint32_t entry = 0; entry < table->count; entry++)
        table->by_id[entry] = (uint64_t)table->entries[entry].id << 32 | entry;
    pack_sort(table->by_id, table->count, sizeof *table->by_id, pack_uint64_compare);
}

/* Written at once: a fresh page that is read first would fault twice. */
uint32_t *pack_slots_create(struct pack_arena *arena, uint32_t least, uint32_t *out_mask)
{
    size_t count = 8;
    while (count < least)
        count *= 2;
    *out_mask = (uint32_t)count - 1;
    return memset(PACK_NEW_ARRAY(arena, uint32_t, count), 0, count * sizeof(uint32_t));
}

/* The slots of a batch are fetched together, since each is likely to miss the cache. */
static void index_batch(struct pack_token_table *table, uint32_t first)
{
    uint64_t hashes[BATCH];
    const uint32_t count = table->count - first < BATCH ? table->count - first : BATCH;
    for (uint32_t i = 0; i < count; i++) {
        struct pack_slice text = pack_token_table_text(table, first + i);
        hashes[i] = pack_hash(text.data, text.length);
        __builtin_prefetch(&table->slots[hashes[i] & table->slot_mask], 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = probe(table, pack_token_table_text(table, first + i), hashes[i]);
        table->distinct += !*slot;
        *slot = tag_of(hashes[i]) | (first + i + 1);
    }
}

void pack_token_table_index(struct pack_token_table *table)
{
    table->slots =
        pack_slots_create(table->text.arena, table->count / 2 * 3 + 3, &table->slot_mask);
    for (uint32_t first = 0; first < table->count; first += BATCH)
        index_batch(table, first);
    uint32_t in_order = 0;
    while (in_order < table->count && table->entries[in_order].id == in_order)
        in_order++;
    if (in_order < table->count)
        index_by_id(table);
}

uint32_t pack_token_table_entry(const struct pack_token_table *table, struct pack_slice text)
{
    if (!table->slots || text.length > table->longest)
        return PACK_NO_TOKEN;
    uint32_t slot = *probe(table, text, pack_hash(text.data, text.length));
    return slot ? (slot & ENTRY_MASK) - 1 : PACK_NO_TOKEN;
}

uint32_t pack_token_table_id(const struct pack_token_table *table, struct pack_slice text)
{
    uint32_t entry = pack_token_table_entry(table, text);
    return entry == PACK_NO_TOKEN || !table->by_id ? entry : table->entries[entry].id;
}

/* A lookup reads a slot, an entry and a text, and each is likely to miss the cache. A batch takes
 * every step for all its texts before the next, so that the misses overlap. */
static void find_batch(const struct pack_token_table *table, const struct pack_slice *texts,
                       size_t count, uint32_t *out_ids)
{
    uint64_t hashes[BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = pack_hash(texts[i].data, texts[i].length);
        __builtin_prefetch(&table->slots[hashes[i] & table->slot_mask]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = table->slots[hashes[i] & table->slot_mask] & ENTRY_MASK;
        __builtin_prefetch(pack_token_table_text(table, slot - !!slot).data);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = *probe(table, texts[i], hashes[i]), entry = (slot & ENTRY_MASK) - 1;
        out_ids[i] = !slot ? PACK_NO_TOKEN : table->by_id ? table->entries[entry].id : entry;
    }
}

void pack_token_table_ids(const struct pack_token_table *table, const struct pack_slice *texts,
                          size_t count, uint32_t *out_ids)
{
    for (size_t i = 0; i < count; i++)
        out_ids[i] = PACK_NO_TOKEN;
    for (size_t first = 0; table->slots && table->count && first < count; first += BATCH)
        find_batch(table, texts + first, count - first < BATCH ? count - first : BATCH,
                   out_ids + first);
}

uint32_t pack_token_table_entry_of_id(const struct pack_token_table *table, int64_t id)
{
    if (id < 0)
        return PACK_NO_TOKEN;
    if (!table->by_id)
        return id < table->count ? (uint32_t)id : PACK_NO_TOKEN;
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table->by_id[middle] >> 32 < (uint64_t)id)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < table->count && table->by_id[low] >> 32 == (uint64_t)id;
    return found ? (uint32_t)table->by_id[low] : PACK_NO_TOKEN;
}

int64_t pack_token_table_width(const struct pack_token_table *table)
{
    return table->by_id ? (int64_t)(table->by_id[table->count - 1] >> 32) + 1 : table->count;
}

bool pack_token_table_clash(const struct pack_token_table *table, uint32_t *first, uint32_t *second)
{
    for (uint32_t i = 1; table->by_id && i < table->count; i++) {
        *first = (uint32_t)table->by_id[i - 1];
        *second = (uint32_t)table->by_id[i];
        if (table->entries[*first].id == table->entries[*second].id &&
            !pack_text_equal(pack_token_table_text(table, *first),
                             pack_token_table_text(table, *second)))
            return true;
    }
    return false;
}
