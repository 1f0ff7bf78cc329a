/* What every Check suite uses. Suites run from the top of the source tree, each test in a process
 * of its own. */
#ifndef PACK_TESTS_TEST_H
#define PACK_TESTS_TEST_H

#include <check.h>
#include <string.h>

#include "base/text.h"
#include "support/memory_store.h"

/* Defines and registers a test. TEST_EACH runs it `count` times, with the index in `_i`. Select one
 * with CK_RUN_CASE=name. */
#define TEST_EACH(name, count)                                                                     \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(&test, (int)(count));                                                        \
    }                                                                                              \
    static void name(int _i __attribute__((unused)))
#define TEST(name) TEST_EACH(name, 1)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text), *part_ = (part);                                               \
        ck_assert_msg(text_ != NULL && strstr(text_, part_), "`%.900s` is not in `%.900s`", part_, \
                      text_ ? text_ : "(null)");                                                   \
    } while (0)

/* Checks that a call taking `&test_error` succeeds. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        enum pack_status status_ = (call);                                                         \
        ck_assert_msg(status_ == PACK_OK, "status %d: %s", status_, test_error.message);           \
    } while (0)

extern struct pack_arena *test_arena; /* fresh for each test */
extern struct pack_error test_error;

void test_register(const TTest *test, int count);

/* The next number of a seeded sequence. */
uint64_t test_random(uint64_t *state);

/* A copy with `"` for each `'`, so that JSON in a test needs no backslashes. */
char *test_requote(const char *text);

#endif
