#include "support/findings.h"

#include <stdio.h>
#include <stdlib.h>

const struct pack_sink *test_validate(const char *path, const struct pack_validate_options *options)
{
    static const struct pack_validate_options defaults;
    struct pack_validation *result;
    assert_ok(pack_validate(test_arena, path, options ? options : &defaults, &result, &test_error));
    return &result->sink;
}

static const char *describe(const struct pack_sink *sink)
{
    struct pack_buffer text = {.arena = test_arena};
    PACK_EACH (item, sink->diags) {
        const struct pack_diag *diag = *item;
        if (text.length < 1500)
            pack_buffer_printf(&text, "\n    %s[%s] %s:%u: %.300s",
                               pack_severity_name(diag->severity), diag->rule->id,
                               diag->span.file ? diag->span.file : ".", diag->span.line,
                               diag->message);
    }
    return text.length ? text.data : " nothing";
}

/* Most packs that tests make run on token ids, and are not asked for a tokenizer. */
static size_t count_faults(const struct pack_sink *sink)
{
    size_t count = 0;
    PACK_EACH (diag, sink->diags)
        count +=
            (*diag)->severity != PACK_NOTE && !pack_streq((*diag)->rule->id, "tokenizer-missing");
    return count;
}

void expect_clean(const struct pack_sink *sink)
{
    ck_assert_msg(count_faults(sink) == 0, "expected no finding, found:%s", describe(sink));
}

static void log_rule(const char *rule)
{
    const char *path = getenv("PACK_TEST_RULE_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", rule);
        fclose(log);
    }
}

const struct pack_diag *expect_finding(const struct pack_sink *sink, const char *rule,
                                       uint32_t line, const char *text)
{
    PACK_EACH (item, sink->diags) {
        const struct pack_diag *diag = *item;
        if (pack_streq(diag->rule->id, rule) && (!line || diag->span.line == line) &&
            (!text || strstr(diag->message, text) || (diag->help && strstr(diag->help, text)))) {
            log_rule(rule);
            return diag;
        }
    }
    ck_abort_msg("expected %s at line %u with `%s`, found:%s", rule, line, text ? text : "",
                 describe(sink));
    abort();
}

const struct pack_diag *expect_only(const struct pack_sink *sink, const char *rule, uint32_t line,
                                    const char *text)
{
    const struct pack_diag *diag = expect_finding(sink, rule, line, text);
    ck_assert_msg(count_faults(sink) == (diag->severity != PACK_NOTE), "expected only %s, found:%s",
                  rule, describe(sink));
    return diag;
}

void expect_mutation(const char *directory, const char *file, const struct mutation *mutation,
                     const struct pack_validate_options *options)
{
    const struct pack_sink *before = test_validate(directory, options);
    expect_clean(before);
    PACK_EACH (diag, before->diags)
        ck_assert_str_ne((*diag)->rule->id, mutation->rule);
    uint32_t line =
        test_replace(directory, file, mutation->anchor, mutation->old, mutation->replacement);
    if (mutation->at)
        line = test_line_of(directory, file, NULL, mutation->at);
    expect_only(test_validate(directory, options), mutation->rule, line, mutation->text);
}
