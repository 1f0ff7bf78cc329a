#include "unit/exhaustion/failing_malloc.h"

#include <errno.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif
/* The loader allocates before a sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACES EARLY __attribute__((visibility("default")))

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void REAL(free)(void *block);

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* LeakSanitizer excuses the loader's blocks by malloc's caller, which is now this file. The suite
 * counts live blocks itself. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return 1;
}
#endif

extern const char __executable_start[], etext[];

static _Atomic long made, live, failing = -1;
static bool libraries_spared;

void spare_libraries(void)
{
    libraries_spared = true;
}

void fail_allocation(long index)
{
    made = 0;
    failing = index;
}

long allocations_made(void)
{
    return made;
}

long allocations_live(void)
{
    return live;
}

EARLY static bool fails(const char *caller)
{
    if ((libraries_spared && (caller < __executable_start || caller >= etext)) || made++ != failing)
        return false;
    errno = ENOMEM;
    return true;
}

EARLY static void *counted(void *block)
{
    live += block != NULL;
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
REPLACES void *malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : counted(REAL(malloc)(size));
}

REPLACES void *calloc(size_t count, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : counted(REAL(calloc)(count, size));
}

REPLACES void *realloc(void *block, size_t size)
{
    if (fails(__builtin_return_address(0)))
        return NULL;
    return block ? REAL(realloc)(block, size) : counted(REAL(malloc)(size));
}

REPLACES void free(void *block)
{
    live -= block != NULL;
    REAL(free)(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
