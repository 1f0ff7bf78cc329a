/* A model's tokens, in about 20 bytes each: validation holds 150,000 of them within its memory
 * budget, which a general map would not. An entry is a token's position in the file. */
#ifndef PACK_TEXT_PIPELINE_VOCABULARY_H
#define PACK_TEXT_PIPELINE_VOCABULARY_H

#include "text/unicode.h"

#define PACK_NO_TOKEN UINT32_MAX

struct pack_token_entry {
    uint32_t end; /* of its text, which starts where that of the one before ends */
    uint32_t id;
};

/* Set `text.arena`, add every token, then index. */
struct pack_token_table {
    struct pack_buffer text;
    struct pack_token_entry *entries;
    uint32_t count, capacity;
    uint32_t distinct; /* texts; the last of a repeated one wins */
    uint32_t longest;  /* in bytes */
    uint32_t *slots, slot_mask;
    uint64_t *by_id; /* sorted `id << 32 | entry`; NULL when each id is its own entry */
};

/* Empty slots for an open-addressed index: a power of two of them, which is `*out_mask` plus one.
 */
uint32_t *pack_slots_create(struct pack_arena *arena, uint32_t least, uint32_t *out_mask);

/* Returns the entry's id, for the caller to set. */
uint32_t *pack_token_table_add(struct pack_token_table *table, struct pack_slice text);
void pack_token_table_index(struct pack_token_table *table);

static inline struct pack_slice pack_token_table_text(const struct pack_token_table *table,
                                                      uint32_t entry)
{
    uint32_t start = entry ? table->entries[entry - 1].end : 0;
    return (struct pack_slice){table->text.data + start, table->entries[entry].end - start};
}

/* Each gives PACK_NO_TOKEN when there is none. */
uint32_t pack_token_table_entry(const struct pack_token_table *table, struct pack_slice text);
uint32_t pack_token_table_id(const struct pack_token_table *table, struct pack_slice text);
uint32_t pack_token_table_entry_of_id(const struct pack_token_table *table, int64_t id);

/* The ids of several texts, found faster than one by one. */
void pack_token_table_ids(const struct pack_token_table *table, const struct pack_slice *texts,
                          size_t count, uint32_t *out_ids);

/* One more than the highest id. */
int64_t pack_token_table_width(const struct pack_token_table *table);

/* Finds two entries with one id, in file order. */
bool pack_token_table_clash(const struct pack_token_table *table, uint32_t *first,
                            uint32_t *second);

#endif
