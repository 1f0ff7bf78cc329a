/* The token table: texts end to end, an open-addressed index by text, and one by id if needed. */
#include "text/pipeline/vocabulary.h"

#include <assert.h>

#include "text/limits.h"

static_assert(PACK_MAX_TOKENS < PACK_ENTRY_MASK, "an entry must fit its slot");

enum {
    BATCH = 32
};

/* Written at once: a fresh page that is read first would fault twice. */
void *pack_slots_create(struct pack_arena *arena, size_t least, size_t size, size_t *out_mask)
{
    size_t count = 8;
    while (count < least)
        count *= 2;
    *out_mask = count - 1;
    return memset(pack_alloc(arena, count, size), 0, count * size);
}

static void index_by_id(struct pack_arena *arena, struct pack_token_table *table)
{
    table->by_id = PACK_NEW_ARRAY(arena, uint64_t, table->entries.count);
    for (uint32_t entry = 0; entry < table->entries.count; entry++)
        table->by_id[entry] = (uint64_t)table->entries.items[entry].id << 32 | entry;
    pack_sort(table->by_id, table->entries.count, sizeof *table->by_id, pack_uint64_compare);
}

static void index_batch(struct pack_token_table *table, uint32_t first)
{
    struct pack_token_key keys[BATCH];
    const size_t left = table->entries.count - first, count = left < BATCH ? left : BATCH;
    for (uint32_t i = 0; i < count; i++) {
        const struct pack_slice text = pack_token_table_text(table, first + i);
        keys[i] = pack_token_key(table, text, pack_padded_head(text));
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *slot = pack_token_table_slot(table, &keys[i]);
        table->distinct += !*slot;
        *slot = keys[i].tag | (first + i + 1);
    }
}

void pack_token_table_index(struct pack_arena *arena, struct pack_token_table *table)
{
    const size_t count = table->entries.count;
    table->slots =
        pack_slots_create(arena, count / 2 * 3 + 3, sizeof *table->slots, &table->slot_mask);
    table->seed = pack_hash("", 0);
    for (uint32_t first = 0; first < count; first += BATCH)
        index_batch(table, first);
    uint32_t in_order = 0;
    while (in_order < count && table->entries.items[in_order].id == in_order)
        in_order++;
    if (in_order < count)
        index_by_id(arena, table);
}

uint32_t pack_token_table_entry(const struct pack_token_table *table, struct pack_slice text)
{
    if (!table->slots || text.length > table->longest)
        return PACK_NO_TOKEN;
    const struct pack_token_key key =
        pack_token_key(table, text, pack_short_word(text.data, text.length < 8 ? text.length : 8));
    return pack_slot_entry(*pack_token_table_slot(table, &key));
}

uint32_t pack_token_table_id(const struct pack_token_table *table, struct pack_slice text)
{
    return pack_token_table_id_at(table, pack_token_table_entry(table, text));
}

uint32_t pack_token_table_entry_of_id(const struct pack_token_table *table, int64_t id)
{
    if (id < 0)
        return PACK_NO_TOKEN;
    if (!table->by_id)
        return (uint64_t)id < table->entries.count ? (uint32_t)id : PACK_NO_TOKEN;
    uint32_t low = 0, high = (uint32_t)table->entries.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table->by_id[middle] >> 32 < (uint64_t)id)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < table->entries.count && table->by_id[low] >> 32 == (uint64_t)id;
    return found ? (uint32_t)table->by_id[low] : PACK_NO_TOKEN;
}

int64_t pack_token_table_width(const struct pack_token_table *table)
{
    return table->by_id ? (int64_t)(table->by_id[table->entries.count - 1] >> 32) + 1
                        : (int64_t)table->entries.count;
}

bool pack_token_table_clash(const struct pack_token_table *table, uint32_t *first, uint32_t *second)
{
    for (uint32_t i = 1; table->by_id && i < table->entries.count; i++) {
        *first = (uint32_t)table->by_id[i - 1];
        *second = (uint32_t)table->by_id[i];
        if (table->entries.items[*first].id == table->entries.items[*second].id &&
            !pack_text_equal(pack_token_table_text(table, *first),
                             pack_token_table_text(table, *second)))
            return true;
    }
    return false;
}
