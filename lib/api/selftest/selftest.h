/* The self-test: packs built in a temporary directory, and what must be said of each. */
#ifndef PACK_API_SELFTEST_H
#define PACK_API_SELFTEST_H

#include "base/str.h"

/* One check's pack. After the first failure to write, the functions below do nothing. */
struct fixture {
    struct pack_arena *arena;
    const char *directory;
    const char *failure;
};

struct selftest {
    const char *claim;
    const char *expected;
    bool control; /* a negative control: the pack is broken, or a decoy, on purpose */
    /* NULL for the alphabet pack, with `old` in its metadata replaced unless that is NULL. */
    void (*build)(struct fixture *pack);
    const char *old, *replacement;
    const char *adapter; /* of a run, or NULL */
    double scale;
};

struct selftest_group {
    const char *name;
    /* Describes what the library makes of the pack. */
    const char *(*observe)(struct fixture *pack, const struct selftest *test);
    const struct selftest *tests; /* ends with a zeroed row */
    bool needs_backend;
};

extern const struct selftest_group selftest_discovery, selftest_validation, selftest_running;

void fixture_write(struct fixture *pack, const char *name, struct pack_slice bytes);
void fixture_text(struct fixture *pack, const char *name, const char *text);
/* A decoder over the letters a to d that continues the alphabet, with a workflow, a tokenizer, and
 * an adapter `shy` that stops after "c". In its metadata, `old` (unless NULL) becomes
 * `replacement`. */
void fixture_alphabet(struct fixture *pack, const char *old, const char *replacement);

#endif
