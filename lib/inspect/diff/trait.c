/* Adding to an outline. */
#include <inttypes.h>
#include <string.h>

#include "inspect/diff/outline.h"

struct pack_trait *pack_outline_add(struct pack_outline *outline, struct pack_trait given)
{
    struct pack_arena *arena = outline->arena;
    struct pack_trait *trait = PACK_NEW(arena, struct pack_trait);
    *trait = given;
    trait->scope = given.scope ? given.scope : given.owner ? given.owner->scope : "";
    trait->name = given.name ? given.name : "";
    trait->key = pack_format(arena, "%d %zu %s%s", trait->kind, strlen(trait->scope), trait->scope,
                             trait->name);
    if (pack_map_get(&outline->index, trait->key))
        trait->key = pack_format(
            arena, "%zu:%s", pack_count_repeat(arena, &outline->repeats, trait->key), trait->key);
    pack_map_put(arena, &outline->index, trait->key, trait);
    PACK_APPEND(arena, outline->traits, trait);
    outline->bytes += sizeof *trait + 2 * strlen(trait->key) +
                      (trait->value.text ? strlen(trait->value.text) : 0);
    return trait;
}

struct pack_trait *pack_outline_text(struct pack_outline *outline, const struct pack_trait *owner,
                                     enum pack_trait_kind kind, const char *name, const char *text)
{
    return pack_outline_add(outline,
                            (struct pack_trait){kind, NULL, name, {text, false}, .owner = owner});
}

struct pack_trait *pack_outline_number(struct pack_outline *outline, const struct pack_trait *owner,
                                       enum pack_trait_kind kind, const char *name, int64_t number)
{
    struct pack_trait_value value = pack_trait_integer(outline->arena, number);
    return pack_outline_add(outline,
                            (struct pack_trait){kind, NULL, name, value, owner, .number = number});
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

void pack_outline_skip(struct pack_outline *outline, const char *what, const char *reason)
{
    PACK_APPEND(outline->arena, outline->skipped, (struct pack_unchecked){what, reason});
}

bool pack_outline_is_full(const struct pack_outline *outline)
{
    return outline->bytes > PACK_MAX_OUTLINE_BYTES;
}
