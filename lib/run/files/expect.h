/* Comparing a result with a saved one. */
#ifndef PACK_RUN_FILES_EXPECT_H
#define PACK_RUN_FILES_EXPECT_H

#include "run/files/read.h"

/* Floats may differ by 1e-5 + 1e-4 * |expected|; all else is exact. PACK_INVALID describes the
 * first difference. */
enum pack_status pack_expectation_check(struct pack_arena *arena,
                                        const struct pack_expectation *expectation,
                                        const struct pack_result *result,
                                        struct pack_error *error) PACK_MUST_USE;

#endif
