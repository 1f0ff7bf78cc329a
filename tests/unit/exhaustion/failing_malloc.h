/* Replaces the process's allocator, so that libraries' allocations can fail as well as ours. */
#ifndef PACK_TESTS_FAILING_MALLOC_H
#define PACK_TESTS_FAILING_MALLOC_H

#include <stdbool.h>

/* Makes allocation number `index` from now on fail, once. Negative: none. */
void fail_allocation(long index);

/* Counts and fails only the program's own allocations from here on. */
void spare_libraries(void);

long allocations_made(void); /* since fail_allocation() */
long allocations_live(void);

#endif
