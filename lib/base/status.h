/* Failures of an operation. A defect that validation finds in a pack is a diagnostic instead. */
#ifndef PACK_BASE_STATUS_H
#define PACK_BASE_STATUS_H

#include "pack.h"

#define PACK_MUST_USE __attribute__((warn_unused_result))
#define PACK_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define PACK_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function unless `call` gives PACK_OK. */
#define PACK_TRY(call)                                                                             \
    do {                                                                                           \
        enum pack_status try_status_ = (call);                                                     \
        if (try_status_ != PACK_OK)                                                                \
            return try_status_;                                                                    \
    } while (0)

/* The same, with a context in front of the message: see pack_error_prefix(). */
#define PACK_TRY_IN(call, error, ...)                                                              \
    do {                                                                                           \
        enum pack_status try_status_ = (call);                                                     \
        if (try_status_ != PACK_OK) {                                                              \
            pack_error_prefix(error, __VA_ARGS__);                                                 \
            return try_status_;                                                                    \
        }                                                                                          \
    } while (0)

/* An error needs no allocation, so it can also describe running out of memory. */
void pack_error_set(struct pack_error *error, const char *format, ...) PACK_PRINTF(2, 3);

/* Puts "<context>: " in front of the message. */
void pack_error_prefix(struct pack_error *error, const char *format, ...) PACK_PRINTF(2, 3);

/* Sets the message and evaluates to `status`. A macro, so that analysers see the value. */
#define pack_fail(error, status, ...) (pack_error_set(error, __VA_ARGS__), (status))

#endif
