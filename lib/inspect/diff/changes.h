/* What changed between two packs, and whether a program that used the old one can fail. */
#ifndef PACK_INSPECT_DIFF_CHANGES_H
#define PACK_INSPECT_DIFF_CHANGES_H

#include "inspect/diff/outline.h"

struct pack_change {
    enum pack_trait_kind kind;
    const char *subject;
    struct pack_trait_value old, new;
    bool breaking;
    size_t count; /* of the like changes that it stands for */
};

struct pack_changes {
    struct pack_change *items;
    size_t count, capacity;
};

/* Breaking ones first, then by kind. Those that differ only in a layer's number are one. */
struct pack_changes pack_outlines_compare(struct pack_arena *arena, const struct pack_outline *old,
                                          const struct pack_outline *new);

const char *pack_trait_kind_name(enum pack_trait_kind kind);

#endif
