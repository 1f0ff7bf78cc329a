/* Lets a file be examined once per validation, however many parts of the pack name it. */
#ifndef PACK_CHECK_VISIT_H
#define PACK_CHECK_VISIT_H

#include "check/check.h"

/* `key` is the address of a static object that stands for the kind of examination. */
static inline bool pack_check_first_visit(struct pack_check *check, struct pack_file *file,
                                          const void *key)
{
    void **visited_for = pack_file_memo(file, key);
    bool is_first = *visited_for != check->sink;
    *visited_for = check->sink;
    return is_first;
}

#endif
