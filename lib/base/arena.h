/* Memory, and the ownership of everything else that must be released.
 *
 * Allocation never returns NULL. When memory runs out, control unwinds to the enclosing
 * pack_arena_guard(), which returns PACK_FAILED. That is leak-free under one rule: whatever is not
 * arena memory (a descriptor, a library's handle) is given to pack_arena_defer() as soon as it
 * exists. Never unwind through another library's frames: its callbacks use pack_try_alloc().
 *
 * An arena and its children belong to one thread at a time. */
#ifndef PACK_BASE_ARENA_H
#define PACK_BASE_ARENA_H

#include <stddef.h>

#include "base/status.h"

#define PACK_ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

struct pack_arena;
struct pack_cleanup;

typedef enum pack_status (*pack_job)(struct pack_arena *arena, void *context,
                                     struct pack_error *error);

/* A root arena, or NULL when memory is exhausted. */
struct pack_arena *pack_arena_create(void);

/* Scratch space: destroy it when done. It goes with its parent at the latest. */
struct pack_arena *pack_arena_child(struct pack_arena *parent) PACK_ALLOCATES;

/* Destroys children and runs cleanups, newest first, then frees the memory. Accepts NULL. */
void pack_arena_destroy(struct pack_arena *arena);

/* Runs `job`. After exhaustion the arena is fit only to be destroyed. */
enum pack_status pack_arena_guard(struct pack_arena *arena, pack_job job, void *context,
                                  struct pack_error *error) PACK_MUST_USE;

/* Runs `job` under a guard, in a root arena of its own. */
enum pack_status pack_arena_run(pack_job job, void *context,
                                struct pack_error *error) PACK_MUST_USE;

/* Unwinds as a failed allocation does; for another library's out-of-memory result. */
_Noreturn void pack_arena_exhausted(struct pack_arena *arena);

/* Unwinds likewise when the machine fails amid the work, as when a network goes down, so that no
 * reader can take that for a defect of the pack. The guard fails with `message`. */
_Noreturn void pack_arena_abandon(struct pack_arena *arena, const char *message);

/* Zeroed and aligned for any type. The product is checked for overflow. */
void *pack_alloc(struct pack_arena *arena, size_t count, size_t size) PACK_ALLOCATES;
void *pack_try_alloc(struct pack_arena *arena, size_t count, size_t size);

#define PACK_NEW(arena, type) ((type *)pack_alloc(arena, 1, sizeof(type)))
#define PACK_NEW_ARRAY(arena, type, count) ((type *)pack_alloc(arena, count, sizeof(type)))

/* Blocks are not zeroed, and can be resized or freed before their arena ends. Resizing NULL
 * allocates. */
void *pack_block_resize(struct pack_arena *arena, void *block, size_t size) PACK_ALLOCATES;
void pack_block_free(void *block);

/* Calls release(resource) when the arena ends; at once, if even that cannot be recorded. */
struct pack_cleanup *pack_arena_defer(struct pack_arena *arena, void (*release)(void *),
                                      void *resource);

/* Releases the resource now and forgets it. Accepts NULL. */
void pack_cleanup_run(struct pack_cleanup *cleanup);

#endif
