/* Folding the symptoms of one cause. */
#include "diag/batch.h"
#include "diag/rules/limit.def"
#include "support/test.h"

static struct pack_span line(uint32_t number)
{
    return (struct pack_span){.file = "a.yaml", .line = number, .column = 1};
}

TEST(later_symptoms_become_related_places)
{
    struct pack_sink sink = {.arena = test_arena};
    for (uint32_t i = 1; i <= 6; i++) {
        struct pack_diag *diag =
            pack_report_cause(&sink, "x", &pack_rule_limit_exceeded, line(i), "at %u", i);
        ck_assert_int_eq(diag->is_folded, i > 1);
    }
    ck_assert_uint_eq(sink.diags.count, 1);
    ck_assert_str_eq(sink.diags.items[0]->message, "at 1 (and likewise in 5 more places)");
    ck_assert_uint_eq(sink.diags.items[0]->related.count, 3);
    ck_assert_ptr_eq(pack_cause_finding(&sink, "x"), sink.diags.items[0]);
}

TEST(an_explained_cause_is_not_reported)
{
    struct pack_sink sink = {.arena = test_arena};
    ck_assert(pack_cause_explain(&sink, "x"));
    ck_assert(!pack_cause_explain(&sink, "x"));
    pack_report_repeat(&sink, "x", &pack_rule_limit_exceeded, line(1), "hidden");
    ck_assert_uint_eq(sink.diags.count, 0);
}

TEST_EACH(a_batch_shows_few_apart_and_many_as_one, 6)
{
    struct pack_sink sink = {.arena = test_arena};
    struct pack_batch batch = {.sink = &sink, .subject = "model.onnx"};
    for (int i = 0; i <= _i; i++)
        pack_batch_add(&batch, &pack_rule_limit_exceeded, line(1), "node %d", i);
    ck_assert_uint_eq(sink.diags.count, _i < 3 ? _i + 1 : 1);
    ck_assert_ptr_nonnull(sink.diags.items);
    ck_assert_uint_eq(sink.diags.items[0]->more, _i < 3 ? 0 : _i);
    ck_assert_ptr_eq(pack_sink_find(&sink, &pack_rule_limit_exceeded, "model.onnx", NULL),
                     sink.diags.items[0]);
}
