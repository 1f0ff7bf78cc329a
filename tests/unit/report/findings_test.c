/* Rendering findings: excerpts, folding, filters and verdicts. */
#include "render/findings/formats.h"
#include "support/test.h"

#include "capture.h"

static const struct pack_rule broken = {"abi-broken", PACK_ERROR, "s", "r", "e", "Mend it."};
static const struct pack_rule odd = {"abi-odd", PACK_WARNING, "s", "r", "e", "Look."};
static const struct pack_rule plain = {"doc-plain", PACK_NOTE, "s", "r", "e", "Nothing."};

/* A pack at `model` that holds `source` as m.yaml. */
static struct pack_validation *validation_of(const char *source)
{
    struct pack_validation *validation = PACK_NEW(test_arena, struct pack_validation);
    validation->path = "model";
    validation->sink.arena = test_arena;
    validation->inventory = PACK_NEW(test_arena, struct pack_inventory);
    validation->inventory->store = pack_store_in_memory(test_arena);
    pack_store_add(validation->inventory->store, "m.yaml", pack_text_of(source));
    return validation;
}

static struct pack_span at(uint32_t line, uint32_t column, uint32_t length)
{
    return (struct pack_span){.file = "m.yaml", .line = line, .column = column, .length = length};
}

static const char *text_of(const struct pack_validation *validation, bool verbose)
{
    struct pack_outcome outcome =
        pack_outcome_of(test_arena, validation, &(struct pack_filter){0}, "--");
    struct capture *capture = capture_begin();
    pack_render_text(&(struct pack_rendering){test_arena, &capture->terminal, verbose, "--"},
                     &(struct pack_outcomes){&outcome, 1});
    return capture_text(capture);
}

static const struct {
    const char *source;
    uint32_t line, column, length;
    const char *shown;
} excerpts[] = {
    {"a: 1\nb: two\n", 2, 4, 3, "2 | b: two\n  |    ^^^\n"},
    {"a: 1\r\nb: two\r\n", 2, 4, 3, "2 | b: two\n  |    ^^^\n"},
    {"a: 1\rb: two", 2, 4, 3, "2 | b: two\n  |    ^^^\n"},
    {"\xef\xbb\xbfkey: 1", 1, 1, 3, "1 | key: 1\n  | ^^^\n"},
    {"\t\"a\":\t2", 1, 7, 1, "1 |     \"a\":    2\n  |             ^\n"},
    {"漢字: 名前 # x", 1, 5, 2, "1 | 漢字: 名前 # x\n  |       ^^^^\n"},
    {"e\xcc\x81: x", 1, 5, 1, "1 | e\xcc\x81: x\n  |    ^\n"},
    {"\x1b[2J\xff: x", 1, 8, 1, "1 | \\x1b[2J\\xff: x\n  |              ^\n"},
    {"a: [\n", 1, 5, 0, "1 | a: [\n  |     ^\n"},
    {"ab\ncd", 1, 1, UINT32_MAX, "1 | ab\n  | ^^\n"},
    {"a\n", 9, 1, 1, "m.yaml:9:1\n  = help"},
};

TEST_EACH(the_span_is_marked, PACK_COUNT_OF(excerpts))
{
    struct pack_validation *validation = validation_of(excerpts[_i].source);
    pack_report(&validation->sink, &broken,
                at(excerpts[_i].line, excerpts[_i].column, excerpts[_i].length), "wrong");
    assert_contains(text_of(validation, false), excerpts[_i].shown);
}

TEST(a_huge_line_is_cut_around_the_span)
{
    enum {
        LENGTH = 2000000,
        MIDDLE = LENGTH / 2
    };
    char *line = pack_alloc(test_arena, LENGTH + 1, 1);
    memset(line, 'x', LENGTH);
    memset(line + MIDDLE, 'Y', 3);
    struct pack_validation *validation = validation_of(line);
    pack_report(&validation->sink, &broken, at(1, MIDDLE + 1, 3), "%s", line);
    const char *text = text_of(validation, false);
    assert_contains(text, "1 | ...xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxYYYxxx");
    assert_contains(text, "x...\n  |                                  ^^^\n");
    ck_assert_uint_lt(strlen(text), 2000);
}

TEST(a_report_reads_in_order)
{
    struct pack_validation *validation = validation_of("a: 1\nb: 2\n");
    struct pack_sink *sink = &validation->sink;
    pack_report(sink, &plain, at(1, 1, 1), "usual");
    struct pack_diag *diag = pack_report(sink, &broken, at(2, 4, 1), "`b` is 2");
    pack_diag_relate(sink, diag, PACK_FILE_SPAN("g.onnx"), "the graph has 3");
    pack_diag_relate(sink, diag, at(1, 1, 1), "declared here");
    pack_count_checked(sink, "graphs", 1);
    pack_count_checked(sink, "lora_targets", 2);
    pack_not_checked(sink, "weights", "no --deep");
    ck_assert_str_eq(text_of(validation, false),
                     "error[abi-broken]: `b` is 2\n"
                     " --> model/m.yaml:2:4\n"
                     "  |\n"
                     "2 | b: 2\n"
                     "  |    ^\n"
                     " ::: model/m.yaml:1:1\n"
                     "  |\n"
                     "1 | a: 1\n"
                     "  | - declared here\n"
                     "  = note: model/g.onnx: the graph has 3\n"
                     "  = help: mend it\n"
                     "\n"
                     "note[doc-plain]: usual (model/m.yaml:1:1)\n"
                     "model: invalid, 1 error; checked 1 graph, 2 lora targets; "
                     "not checked: weights (no --deep)\n");
    pack_not_checked(sink, "digests", "no --deep");
    pack_not_checked(sink, "x.bin", "unknown form");
    assert_contains(
        text_of(validation, false),
        "not checked: weights, digests (no --deep)\n"
        "not checked: x.bin (unknown form)\n"
        "model: invalid, 1 error; checked 1 graph, 2 lora targets; 3 things not checked\n");
}

TEST(like_findings_fold_and_others_do_not)
{
    struct pack_validation *validation = validation_of("");
    for (uint32_t layer = 1; layer <= 28; layer++)
        pack_report(&validation->sink, &broken, at(layer, 1, 1), "`key.%u` is wrong", layer);
    pack_report(&validation->sink, &broken, at(40, 1, 1), "`logits` is wrong");
    const char *text = text_of(validation, false);
    assert_contains(text, "27 more like this, on lines 2, 3, 4, ...");
    assert_contains(text, "`logits` is wrong");
    assert_contains(text, "29 errors");
    ck_assert_ptr_null(strstr(text, "key.2"));
    assert_contains(text_of(validation, true), "`key.28` is wrong");
}

TEST(one_rule_cannot_fill_the_screen)
{
    struct pack_validation *validation = validation_of("");
    for (uint32_t line = 1; line <= 26; line++)
        pack_report(&validation->sink, &broken, at(line, 1, 1), "`%c` is wrong", 'a' + line - 1);
    const char *text = text_of(validation, false);
    assert_contains(text, "`j` is wrong\n  --> model/m.yaml:10:1\n   = note: 16 more like this");
    ck_assert_ptr_null(strstr(text, "`k`"));
}

TEST(findings_past_the_cap_are_still_counted)
{
    struct pack_validation *validation = validation_of("");
    for (uint32_t line = 1; line <= PACK_MAX_FINDINGS_PER_RULE + 5; line++)
        pack_report(&validation->sink, &broken, at(line, 1, 1), "wrong");
    assert_contains(text_of(validation, false), "1004 more like this");
    assert_contains(text_of(validation, true), "wrong (and 5 more like it)");
}

static const struct {
    const char *select, *ignore;
    bool strict, undetermined;
    uint8_t shown;
    enum pack_status status;
} filters[] = {
    {NULL, NULL, false, true, 3, PACK_INVALID},
    {NULL, "abi-broken", false, false, 2, PACK_OK},
    {NULL, "abi-broken", true, false, 2, PACK_INVALID},
    {NULL, "abi", true, false, 1, PACK_OK},
    {NULL, "abi", false, true, 1, PACK_UNSUPPORTED},
    {"abi", "abi-broken", false, false, 1, PACK_OK},
    {"abi-broken", "abi", false, false, 1, PACK_INVALID},
    {"abi", "abi", false, false, 0, PACK_OK},
};

TEST_EACH(filters_decide_what_counts, PACK_COUNT_OF(filters))
{
    struct pack_validation *validation = validation_of("");
    pack_report(&validation->sink, &broken, at(1, 1, 1), "a");
    pack_report(&validation->sink, &odd, at(1, 1, 1), "b");
    pack_report(&validation->sink, &plain, at(1, 1, 1), "c");
    validation->sink.undetermined = filters[_i].undetermined;
    struct pack_filter filter = {.strict = filters[_i].strict};
    if (filters[_i].select)
        PACK_APPEND(test_arena, filter.select, filters[_i].select);
    if (filters[_i].ignore)
        PACK_APPEND(test_arena, filter.ignore, filters[_i].ignore);
    struct pack_outcome outcome = pack_outcome_of(test_arena, validation, &filter, "--");
    ck_assert_uint_eq(outcome.findings.count, filters[_i].shown);
    ck_assert_uint_eq(outcome.hidden, 3 - filters[_i].shown);
    ck_assert_int_eq(outcome.status, filters[_i].status);
}

TEST(exit_codes_are_ranked)
{
    struct pack_outcome all[] = {{.status = PACK_FAILED},
                                 {.status = PACK_INVALID},
                                 {.status = PACK_UNSUPPORTED},
                                 {.status = PACK_OK}};
    for (size_t first = 0; first < PACK_COUNT_OF(all); first++) {
        struct pack_outcomes rest = {all + first, PACK_COUNT_OF(all) - first};
        ck_assert_int_eq(pack_outcomes_status(rest), all[first].status);
    }
}
