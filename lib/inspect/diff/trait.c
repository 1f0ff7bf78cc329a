/* Adding to a profile. */
#include <inttypes.h>
#include <string.h>

#include "inspect/diff/profile.h"

struct pack_trait *pack_profile_add(struct pack_profile *profile, struct pack_trait given)
{
    struct pack_arena *arena = profile->arena;
    struct pack_trait *trait = PACK_NEW(arena, struct pack_trait);
    *trait = given;
    trait->scope = given.scope ? given.scope : given.owner ? given.owner->scope : "";
    trait->name = given.name ? given.name : "";
    trait->key = pack_format(arena, "%d %zu %s%s", trait->kind, strlen(trait->scope), trait->scope,
                             trait->name);
    if (pack_map_get(&profile->index, trait->key))
        trait->key = pack_format(arena, "%zu:%s", pack_count_repeat(arena, &profile->repeats, trait->key), trait->key);
    pack_map_put(arena, &profile->index, trait->key, trait);
    PACK_APPEND(arena, profile->traits, trait);
    profile->bytes += sizeof *trait + 2 * strlen(trait->key) +
                      (trait->value.text ? strlen(trait->value.text) : 0);
    return trait;
}

size_t pack_count_repeat(struct pack_arena *arena, struct pack_map *counts, const char *key)
{
    size_t *count = pack_map_get(counts, key);
    if (!count)
        pack_map_put(arena, counts, key, count = PACK_NEW(arena, size_t));
    return ++*count;
}

struct pack_trait_value pack_trait_integer(struct pack_arena *arena, int64_t value)
{
    return (struct pack_trait_value){pack_format(arena, "%" PRId64, value), true};
}

void pack_profile_skip(struct pack_profile *profile, const char *what, const char *reason)
{
    PACK_APPEND(profile->arena, profile->skipped, (struct pack_unchecked){what, reason});
}

bool pack_profile_is_full(const struct pack_profile *profile)
{
    return profile->bytes > PACK_MAX_PROFILE_BYTES;
}
