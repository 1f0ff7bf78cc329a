/* The runner of every suite. */
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"

struct pack_arena *test_arena;
struct pack_error test_error;

static Suite *suite;

static void set_up(void)
{
    test_arena = pack_arena_create();
}

static void tear_down(void)
{
    pack_arena_destroy(test_arena);
}

void test_register(const TTest *test, int count)
{
    if (!suite)
        suite = suite_create("pack");
    TCase *group = tcase_create(test->name);
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_set_timeout(group, 300); /* only against hangs: nothing here asserts a time */
    tcase_add_loop_test(group, test, 0, count);
    suite_add_tcase(suite, group);
}

uint64_t test_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    uint64_t mixed = (*state ^ *state >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 32;
}

int main(void)
{
    const char *rule_log = getenv("PACK_TEST_RULE_LOG");
    if (rule_log)
        remove(rule_log);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

char *test_requote(const char *text)
{
    char *copy = pack_strdup(test_arena, text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}
