#include "base/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A sanitizer sees overruns only between separate heap objects, so there nothing shares a chunk. */
#if defined(__SANITIZE_ADDRESS__) || defined(PACK_SEPARATE_ALLOCATIONS)
static const bool share_chunks = false;
#else
static const bool share_chunks = true;
#endif

enum {
    FIRST_CHUNK = 4096,
    LARGEST_CHUNK = 64 * 1024,
    HUGE_PAGE = 2 * 1024 * 1024,
};

/* A ring with a sentinel. It is also the header of a block, hence the alignment. */
struct link {
    alignas(max_align_t) struct link *previous;
    struct link *next;
};

struct pack_cleanup {
    struct link link;
    void (*release)(void *);
    void *resource;
};

struct guard {
    jmp_buf place;
    struct pack_error *error;
};

struct pack_arena {
    struct link blocks;
    struct link cleanups;
    char *free_space;
    size_t free_size;
    size_t next_chunk;
    size_t chunked; /* bytes in all its chunks */
    bool has_huge_chunk;
    bool is_late;             /* made after its tree had a huge chunk */
    bool tree_has_huge_chunk; /* of the root */
    struct pack_arena *root;
    struct pack_cleanup *in_parent;
    struct guard *guard; /* of the root */
};

static void link_insert(struct link *ring, struct link *link)
{
    link->previous = ring;
    link->next = ring->next;
    ring->next->previous = link;
    ring->next = link;
}

static void link_remove(struct link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

struct pack_arena *pack_arena_create(void)
{
    struct pack_arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        return NULL;
    arena->blocks.previous = arena->blocks.next = &arena->blocks;
    arena->cleanups.previous = arena->cleanups.next = &arena->cleanups;
    arena->next_chunk = FIRST_CHUNK;
    arena->root = arena;
    return arena;
}

static void release_arena(void *resource)
{
    struct pack_arena *arena = resource;
    /* A cleanup may run others, so the ring is read afresh each time. */
    while (arena->cleanups.next != &arena->cleanups) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): running a cleanup unlinks it */
        pack_cleanup_run((struct pack_cleanup *)arena->cleanups.next);
    }
    for (struct link *block = arena->blocks.next, *next; block != &arena->blocks; block = next) {
        next = block->next;
        free(block);
    }
    free(arena);
}

struct pack_arena *pack_arena_child(struct pack_arena *parent)
{
    struct pack_arena *child = pack_arena_create();
    if (!child)
        pack_arena_exhausted(parent);
    child->root = parent->root;
    child->is_late = parent->root->tree_has_huge_chunk;
    child->in_parent = pack_arena_defer(parent, release_arena, child);
    return child;
}

void pack_arena_destroy(struct pack_arena *arena)
{
    if (arena && arena->in_parent)
        pack_cleanup_run(arena->in_parent);
    else if (arena)
        release_arena(arena);
}

enum pack_status pack_arena_guard(struct pack_arena *arena, pack_job job, void *context,
                                  struct pack_error *error)
{
    struct pack_arena *const root = arena->root;
    struct guard *const outer = root->guard;
    struct guard here = {.error = error};
    if (setjmp(here.place)) {
        root->guard = outer;
        return PACK_FAILED;
    }
    root->guard = &here;
    enum pack_status status = job(arena, context, error);
    root->guard = outer;
    return status;
}

enum pack_status pack_arena_run(pack_job job, void *context, struct pack_error *error)
{
    struct pack_arena *arena = pack_arena_create();
    if (!arena)
        return pack_fail(error, PACK_FAILED, "out of memory");
    enum pack_status status = pack_arena_guard(arena, job, context, error);
    release_arena(arena);
    return status;
}

_Noreturn void pack_arena_abandon(struct pack_arena *arena, const char *message)
{
    struct guard *guard = arena->root->guard;
    if (!guard)
        abort(); /* a programming error: every entry point sets a guard */
    pack_error_set(guard->error, "%s", message);
    longjmp(guard->place, 1);
}

_Noreturn void pack_arena_exhausted(struct pack_arena *arena)
{
    pack_arena_abandon(arena, "out of memory");
}

static void *zeroed_block(struct pack_arena *arena, size_t size)
{
    struct link *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    link_insert(&arena->blocks, block);
    return block + 1;
}

/* Chunks double, and then hold a huge page where the system has them: faulting in small pages
 * costs half as much as parsing the document that fills them. Only the first such chunk skips to
 * its huge page, since slack counts against a cap on address space even if it is never touched.
 * Late arenas are mostly scratch space, so they keep to small chunks for
 * longer, which malloc can use again. */
static bool add_chunk(struct pack_arena *arena)
{
    bool is_huge =
        arena->has_huge_chunk || arena->chunked >= (arena->is_late ? HUGE_PAGE : LARGEST_CHUNK);
    size_t size = is_huge ? 2 * (size_t)HUGE_PAGE : arena->next_chunk, skipped = 0;
    char *chunk = zeroed_block(arena, size);
    if (!chunk)
        return false;
    if (is_huge) {
        size_t to_boundary = -(uintptr_t)chunk % HUGE_PAGE;
        madvise(chunk + to_boundary, HUGE_PAGE, MADV_HUGEPAGE);
        skipped = arena->has_huge_chunk ? 0 : to_boundary;
        arena->has_huge_chunk = arena->root->tree_has_huge_chunk = true;
    } else if (arena->next_chunk <= LARGEST_CHUNK) {
        arena->next_chunk *= 2;
    }
    arena->chunked += size;
    arena->free_space = chunk + skipped;
    arena->free_size = size - skipped;
    return true;
}

void *pack_try_alloc(struct pack_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    if (!share_chunks)
        return zeroed_block(arena, bytes);
    const size_t unit = alignof(max_align_t);
    bytes = bytes ? (bytes + unit - 1) / unit * unit : unit;
    if (bytes > arena->free_size) {
        if (bytes > arena->next_chunk / 4)
            return zeroed_block(arena, bytes);
        if (!add_chunk(arena))
            return NULL;
    }
    void *memory = arena->free_space;
    arena->free_space += bytes;
    arena->free_size -= bytes;
    return memory;
}

void *pack_alloc(struct pack_arena *arena, size_t count, size_t size)
{
    void *memory = pack_try_alloc(arena, count, size);
    if (!memory)
        pack_arena_exhausted(arena);
    return memory;
}

static void *try_resize(struct pack_arena *arena, void *block, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        return NULL;
    struct link *link = realloc(block ? (struct link *)block - 1 : NULL, sizeof *link + size);
    if (!link)
        return NULL;
    if (block)
        link->previous->next = link->next->previous = link;
    else
        link_insert(&arena->blocks, link);
    return link + 1;
}

void *pack_block_resize(struct pack_arena *arena, void *block, size_t size)
{
    void *memory = try_resize(arena, block, size);
    if (!memory)
        pack_arena_exhausted(arena);
    return memory;
}

void pack_block_free(void *block)
{
    if (!block)
        return;
    struct link *link = (struct link *)block - 1;
    link_remove(link);
    free(link);
}

struct pack_cleanup *pack_arena_defer(struct pack_arena *arena, void (*release)(void *),
                                      void *resource)
{
    struct pack_cleanup *cleanup = malloc(sizeof *cleanup);
    if (!cleanup) {
        release(resource);
        pack_arena_exhausted(arena);
    }
    cleanup->release = release;
    cleanup->resource = resource;
    link_insert(&arena->cleanups, &cleanup->link);
    return cleanup;
}

void pack_cleanup_run(struct pack_cleanup *cleanup)
{
    if (!cleanup)
        return;
    struct pack_cleanup copy = *cleanup;
    link_remove(&cleanup->link);
    free(cleanup);
    copy.release(copy.resource);
}
