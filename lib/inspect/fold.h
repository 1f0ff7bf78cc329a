/* Names that differ in one number, as one: `past_key_values.{0..27}.key`. */
#ifndef PACK_INSPECT_FOLD_H
#define PACK_INSPECT_FOLD_H

#include "base/map.h"
#include "base/str.h"

struct pack_fold {
    const char *name, *detail; /* of its first member */
    size_t start, length;      /* of the number in that name */
    PACK_VEC(uint64_t) numbers;
};

/* `struct pack_folds folds = {.arena = arena};`. They keep the order of their first members. */
struct pack_folds {
    struct pack_arena *arena;
    struct pack_fold **items;
    size_t count, capacity;
    struct pack_map index;
    bool on_last_number; /* as suits file names, rather than on that of the layer */
};

/* Names fold only if their details, such as their types, are the same. */
void pack_folds_add(struct pack_folds *folds, const char *name, const char *detail);

/* In the notation of a shell: `{0..27}`, `{3..27..4}`, `{0,1,5}`. */
const char *pack_fold_name(struct pack_arena *arena, struct pack_fold *fold);

/* The folded names, with "N more" in place of all but `most`. */
const char *pack_folds_join(const struct pack_folds *folds, size_t most, const char *separator);

#endif
