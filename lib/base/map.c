#include "base/map.h"

#include <string.h>

#include "base/text.h"

struct pack_map_entry {
    const void *key;
    void *value;
    uint32_t hash;
    uint32_t length; /* every reader's limits keep a key far below 4 GiB */
};

uint64_t pack_hash(const void *bytes, size_t length)
{
    static const char anchor; /* its address varies with the address-space layout */
    const char *at = bytes;
    uint64_t hash = pack_hash_mix((uintptr_t)&anchor ^ length), word;
    for (; length > sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = pack_hash_mix(hash ^ word);
    }
    return pack_hash_mix(hash ^ pack_short_word(at, length));
}

static struct pack_map_entry *probe(const struct pack_map *map, const void *key, size_t length,
                                    uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct pack_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

void pack_map_reserve(struct pack_arena *arena, struct pack_map *map, size_t count)
{
    if (count <= map->capacity / 4 * 3)
        return;
    struct pack_map old = *map;
    size_t capacity = 8;
    while (count > capacity / 4 * 3)
        capacity *= 2;
    map->entries = PACK_NEW_ARRAY(arena, struct pack_map_entry, capacity);
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        const struct pack_map_entry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->length, entry->hash) = *entry;
    }
}

void *pack_map_get_bytes(const struct pack_map *map, const void *key, size_t length)
{
    return map->count ? probe(map, key, length, (uint32_t)pack_hash(key, length))->value : NULL;
}

void *pack_map_get(const struct pack_map *map, const char *key)
{
    return key ? pack_map_get_bytes(map, key, strlen(key)) : NULL;
}

void **pack_map_slot(struct pack_arena *arena, struct pack_map *map, const void *key, size_t length)
{
    pack_map_reserve(arena, map, map->count + 1);
    uint32_t hash = (uint32_t)pack_hash(key, length);
    struct pack_map_entry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (struct pack_map_entry){.key = key, .hash = hash, .length = (uint32_t)length};
        map->count++;
    }
    return &entry->value;
}

void pack_map_put(struct pack_arena *arena, struct pack_map *map, const char *key,
                  const void *value)
{
    *pack_map_slot(arena, map, key, strlen(key)) = (void *)value;
}

void *pack_map_put_first(struct pack_arena *arena, struct pack_map *map, const char *key,
                         const void *value)
{
    void **slot = pack_map_slot(arena, map, key, strlen(key)), *earlier = *slot;
    if (!earlier)
        *slot = (void *)value;
    return earlier;
}

bool pack_map_add(struct pack_arena *arena, struct pack_map *map, const char *key)
{
    return !pack_map_put_first(arena, map, key, key);
}
