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
    MAPPING = 4 * HUGE_PAGE,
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
    struct link mappings;
    struct link cleanups;
    char *free_space;
    size_t free_size;
    size_t next_chunk;
    size_t taken, most_in_chunks; /* bytes; beyond the second, it takes mappings */
    bool has_mappings;            /* of the root: some arena of its tree has had one */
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
    arena->mappings.previous = arena->mappings.next = &arena->mappings;
    arena->cleanups.previous = arena->cleanups.next = &arena->cleanups;
    arena->next_chunk = FIRST_CHUNK;
    arena->most_in_chunks = 2 * (size_t)LARGEST_CHUNK;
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
    for (struct link *pages = arena->mappings.next, *next; pages != &arena->mappings;
         pages = next) {
        next = pages->next;
        munmap(pages, MAPPING);
    }
    free(arena);
}

struct pack_arena *pack_arena_child(struct pack_arena *parent)
{
    struct pack_arena *child = pack_arena_create();
    if (!child)
        pack_arena_exhausted(parent);
    child->root = parent->root;
    /* A late arena is mostly scratch space, and malloc can use its chunks again. */
    if (child->root->has_mappings)
        child->most_in_chunks = HUGE_PAGE;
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

static bool add_chunk(struct pack_arena *arena)
{
    const size_t size = arena->next_chunk;
    char *chunk = zeroed_block(arena, size);
    if (!chunk)
        return false;
    arena->free_space = chunk;
    arena->free_size = size;
    arena->taken += size;
    arena->next_chunk = size < LARGEST_CHUNK ? 2 * size : size;
    return true;
}

/* In huge pages where the system has them: faulting in small pages costs half as much as parsing
 * the document that fills them. */
static bool add_mapping(struct pack_arena *arena)
{
    struct link *pages =
        mmap(NULL, MAPPING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    madvise(pages, MAPPING, MADV_HUGEPAGE);
    link_insert(&arena->mappings, pages);
    arena->free_space = (char *)(pages + 1);
    arena->free_size = MAPPING - sizeof *pages;
    arena->taken += MAPPING;
    arena->root->has_mappings = true;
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
        const bool maps = arena->taken + bytes > arena->most_in_chunks;
        if (bytes > (maps ? MAPPING : arena->next_chunk) / 4)
            return zeroed_block(arena, bytes);
        if (!(maps ? add_mapping(arena) : add_chunk(arena)))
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
