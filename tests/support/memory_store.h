/* A store of files in memory, for fuzzing and small tests. The bytes are not copied. */
#ifndef PACK_TESTS_MEMORY_STORE_H
#define PACK_TESTS_MEMORY_STORE_H

#include "store/store.h"

struct pack_store *pack_store_in_memory(struct pack_arena *arena);
struct pack_file *pack_store_add(struct pack_store *store, const char *path,
                                 struct pack_slice bytes);

#endif
