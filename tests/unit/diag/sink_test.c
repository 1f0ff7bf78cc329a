/* The collector of findings, suggestions and the rule table. */
#include "diag/suggest.h"
#include "support/test.h"

#include "diag/rules/limit.def"

TEST(repeats_are_dropped_and_floods_counted)
{
    struct pack_sink sink = {.arena = test_arena};
    for (int i = 0; i < 2; i++)
        pack_report(&sink, &pack_rule_limit_exceeded, PACK_FILE_SPAN("a"), "the same");
    ck_assert_uint_eq(sink.diags.count, 1);
    for (int i = 0; i < PACK_MAX_FINDINGS_PER_RULE + 4; i++)
        pack_report(&sink, &pack_rule_limit_exceeded, PACK_FILE_SPAN("a"), "number %d", i);
    ck_assert_uint_eq(sink.diags.count, PACK_MAX_FINDINGS_PER_RULE);
    ck_assert_uint_eq(sink.diags.items[sink.diags.count - 1]->more, 5);
}

TEST(the_nearest_candidate_is_suggested)
{
    struct pack_suggestion near = {.wanted = "dtpye"}, far = {.wanted = "colour"};
    for (const char *const *key = (const char *[]){"shape", "dtype", "rank", NULL}; *key; key++) {
        pack_suggest_offer(&near, *key);
        pack_suggest_offer(&far, *key);
    }
    ck_assert_str_eq(near.best, "dtype");
    ck_assert_ptr_null(far.best);
}

TEST(selectors_end_at_a_hyphen)
{
    ck_assert(pack_rule_matches(&pack_rule_limit_exceeded, "limit"));
    ck_assert(pack_rule_matches(&pack_rule_limit_exceeded, "limit-exceeded"));
    ck_assert(!pack_rule_matches(&pack_rule_limit_exceeded, "lim"));
}

TEST(every_rule_is_complete_and_unique)
{
    for (size_t i = 0; i < pack_rule_count(); i++) {
        const struct pack_rule *rule = pack_rule_at(i);
        ck_assert_ptr_eq(pack_rule_find(rule->id), rule);
        ck_assert_msg(strchr(rule->id, '-') && !pack_is_blank(rule->summary) &&
                          !pack_is_blank(rule->reason) && !pack_is_blank(rule->example) &&
                          !pack_is_blank(rule->remedy),
                      "%s is incomplete", rule->id);
    }
}

TEST(an_id_selects_no_other_rule)
{
    for (size_t i = 0; i < pack_rule_count(); i++) {
        size_t selected = 0;
        for (size_t j = 0; j < pack_rule_count(); j++)
            selected += pack_rule_matches(pack_rule_at(j), pack_rule_at(i)->id);
        ck_assert_msg(selected == 1, "--ignore %s would hide other rules", pack_rule_at(i)->id);
    }
}
