/* A hash map from byte strings to non-null pointers. A zeroed map is empty. Keys are not copied.
 * The hash is seeded per process against crafted collisions, so there is no iteration: keep a
 * vector beside the map where order matters. */
#ifndef PACK_BASE_MAP_H
#define PACK_BASE_MAP_H

#include <stdbool.h>

#include "base/arena.h"

struct pack_map {
    struct pack_map_entry *entries;
    size_t count, capacity;
};

uint64_t pack_hash(const void *bytes, size_t length);

/* One step of it, which has no seed of its own. */
static inline uint64_t pack_hash_mix(uint64_t word)
{
    __extension__ unsigned __int128 product = (unsigned __int128)word * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* NULL when the key is absent or is NULL. */
void *pack_map_get(const struct pack_map *map, const char *key);
void *pack_map_get_bytes(const struct pack_map *map, const void *key, size_t length);

/* The place of the key's value, created holding NULL. Valid until the next insertion. */
void **pack_map_slot(struct pack_arena *arena, struct pack_map *map, const void *key,
                     size_t length) PACK_ALLOCATES;

/* Inserts or replaces. Putting NULL makes the key absent. */
void pack_map_put(struct pack_arena *arena, struct pack_map *map, const char *key,
                  const void *value);

/* Inserts unless the key is there. Returns the value that it already had, or NULL. */
void *pack_map_put_first(struct pack_arena *arena, struct pack_map *map, const char *key,
                         const void *value);

/* Treats the map as a set. Returns whether the key is new. */
bool pack_map_add(struct pack_arena *arena, struct pack_map *map, const char *key);

/* Makes room for `count` keys in all. */
void pack_map_reserve(struct pack_arena *arena, struct pack_map *map, size_t count);

#endif
