/* A model's tokens, in about 35 bytes each: validation holds 150,000 of them within its memory
 * budget, which a general map would not. An entry is a token's position in the file. What is done
 * for each token and merge of a file is in line, since that is most of a validation. */
#ifndef PACK_TEXT_PIPELINE_VOCABULARY_H
#define PACK_TEXT_PIPELINE_VOCABULARY_H

#include "base/map.h"
#include "base/text.h"

#define PACK_NO_TOKEN UINT32_MAX

/* A slot holds its entry plus one, under a tag. */
#define PACK_ENTRY_BITS 21
#define PACK_ENTRY_MASK ((UINT64_C(1) << PACK_ENTRY_BITS) - 1)
#define PACK_TAG_BYTES 5 /* of a text that is its own tag */

struct pack_token_entry {
    uint32_t start, length; /* of its text */
    uint32_t id;
};

/* Add every token, then index. */
struct pack_token_table {
    PACK_VEC(char) text; /* with room for eight bytes more */
    PACK_VEC(struct pack_token_entry) entries;
    uint32_t distinct; /* texts; the last of a repeated one wins */
    uint32_t longest;  /* in bytes */
    uint64_t *slots, seed;
    size_t slot_mask;
    uint64_t *by_id; /* sorted `id << 32 | entry`; NULL when each id is its own entry */
};

/* A search reads one slot, and for most tokens nothing else: the tag of a short text is that text
 * and its length. The tag of a longer one is part of its hash. */
struct pack_token_key {
    struct pack_slice text;
    uint64_t hash, tag;
};

/* Up to eight bytes as a number, of a text after which eight more can be read. */
static inline uint64_t pack_padded_head(struct pack_slice text)
{
    const size_t half = 4 * (text.length < 8 ? text.length : 8); /* a shift by 64 is undefined */
    return pack_little_endian(text.data, 8) & ~(UINT64_MAX << half << half);
}

/* `head` is the text's first bytes. The slot is fetched meanwhile, since it is likely to miss the
 * cache: make a batch of keys before searching for them. */
static inline struct pack_token_key pack_token_key(const struct pack_token_table *table,
                                                   struct pack_slice text, uint64_t head)
{
    const uint64_t hash =
        text.length <= 8 ? pack_hash_mix(table->seed ^ head) : pack_hash(text.data, text.length);
    const uint64_t is_long = -(uint64_t)(text.length > PACK_TAG_BYTES);
    const uint64_t tag = ((head << 3 | text.length) & ~is_long) | ((hash >> 24 | 7) & is_long);
    __builtin_prefetch(&table->slots[hash & table->slot_mask]);
    return (struct pack_token_key){text, hash, tag << PACK_ENTRY_BITS};
}

static inline struct pack_slice pack_token_table_text(const struct pack_token_table *table,
                                                      uint32_t entry)
{
    const struct pack_token_entry *token = &table->entries.items[entry];
    return (struct pack_slice){table->text.items + token->start, token->length};
}

static inline uint32_t pack_slot_entry(uint64_t slot)
{
    return (uint32_t)(slot & PACK_ENTRY_MASK) - 1;
}

/* The slot that has the key, or the empty one where it would go. */
static inline uint64_t *pack_token_table_slot(const struct pack_token_table *table,
                                              const struct pack_token_key *key)
{
    for (uint64_t at = key->hash;; at++) {
        uint64_t *slot = &table->slots[at & table->slot_mask];
        if (!*slot ||
            ((*slot & ~PACK_ENTRY_MASK) == key->tag &&
             (key->text.length <= PACK_TAG_BYTES ||
              pack_text_equal(pack_token_table_text(table, pack_slot_entry(*slot)), key->text))))
            return slot;
    }
}

static inline uint32_t pack_token_table_id_at(const struct pack_token_table *table, uint32_t entry)
{
    return table->by_id && entry != PACK_NO_TOKEN ? table->entries.items[entry].id : entry;
}

static inline void pack_token_table_add(struct pack_arena *arena, struct pack_token_table *table,
                                        struct pack_slice text, uint32_t id)
{
    const uint32_t start = (uint32_t)table->text.count, length = (uint32_t)text.length;
    PACK_RESERVE(arena, table->text, length + 8);
    memcpy(table->text.items + start, text.data, length);
    table->text.count += length;
    table->longest = length > table->longest ? length : table->longest;
    PACK_APPEND(arena, table->entries, (struct pack_token_entry){start, length, id});
}

/* Empty slots for an open-addressed index: a power of two of them, `*out_mask` plus one. */
void *pack_slots_create(struct pack_arena *arena, size_t least, size_t size, size_t *out_mask);

void pack_token_table_index(struct pack_arena *arena, struct pack_token_table *table);

/* Each gives PACK_NO_TOKEN when there is none. */
uint32_t pack_token_table_entry(const struct pack_token_table *table, struct pack_slice text);
uint32_t pack_token_table_id(const struct pack_token_table *table, struct pack_slice text);
uint32_t pack_token_table_entry_of_id(const struct pack_token_table *table, int64_t id);

/* One more than the highest id. */
int64_t pack_token_table_width(const struct pack_token_table *table);

/* Finds two entries with one id, in file order. */
bool pack_token_table_clash(const struct pack_token_table *table, uint32_t *first,
                            uint32_t *second);

#endif
