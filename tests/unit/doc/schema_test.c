/* The schema checker, and the schemas that it is given. */
#include <glob.h>

#include "doc/document.h"
#include "doc/schema.h"
#include "support/test.h"

TEST(every_schema_can_be_evaluated)
{
    glob_t found;
    ck_assert_int_eq(glob("schemas/*.schema.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const struct pack_schema *schema;
        assert_ok(
            pack_schema_load(test_arena, strchr(found.gl_pathv[i], '/') + 1, &schema, &test_error));
    }
    globfree(&found);
}

TEST(an_unknown_keyword_keeps_a_schema_from_loading)
{
    const struct pack_schema *schema;
    ck_assert_int_eq(pack_schema_load(test_arena, "targets/pack-run.json", &schema, &test_error),
                     PACK_FAILED);
    assert_contains(test_error.message, "`schema` cannot be evaluated");
}

static const struct {
    const char *text, *failure;
} targets[] = {
    {"{\"max_opset\": 21.0, \"ort\": \"1.20\"}", NULL},
    {"{\"max_opset\": 0}", "t.json:1:15: `max_opset` is the number 0, but must be at least 1"},
    {"{\"name\": null}", "`name` is null, but must be a string"},
    {"{\"ort\": \"new\"}", "must match"},
    {"{\"domains\": [1]}", "`domains[0]` is the number 1"},
    {"{\"name\": \"a\", \"name\": \"b\"}", "repeated"},
};

TEST_EACH(the_first_departure_is_the_failure, PACK_COUNT_OF(targets))
{
    const struct pack_node *root =
        pack_json_parse(test_arena, "t.json", pack_text_of(targets[_i].text)).root;
    ck_assert_int_eq(pack_schema_require(test_arena, "target.schema.json", root, &test_error),
                     targets[_i].failure ? PACK_FAILED : PACK_OK);
    if (targets[_i].failure)
        assert_contains(test_error.message, targets[_i].failure);
}
