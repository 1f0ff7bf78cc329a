/* The JSON scanner, with jansson and strtod() as oracles. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "doc/document.h"
#include "doc/limits.h"
#include "support/files.h"

static struct pack_document parse(const char *text)
{
    return pack_json_parse(test_arena, "a.json", pack_text_of(text));
}

static struct pack_json_scanner *scan_file(struct pack_slice text)
{
    const char *directory = test_directory();
    struct pack_store *store;
    test_write_bytes(directory, "a.json", text);
    assert_ok(pack_store_open(test_arena, directory, NULL, &store, &test_error));
    return pack_json_scan_stream(
        test_arena, "a.json",
        pack_stream_open(test_arena, pack_file_find(pack_store_root(store), "a.json")));
}

TEST(values_and_places)
{
    const struct pack_node *root =
        parse("\xef\xbb\xbf{\"é\": [true,\r\n\t-9223372036854775808, 9223372036854775808],"
              " \"日本\": \"\\ud83d\\ude00\\n\\u0000\"}")
            .root;
    const struct pack_node *list = pack_node_get(root, "é"), *text = pack_node_get(root, "日本");
    ck_assert(list->span.line == 1 && list->span.column == 7);
    ck_assert(pack_node_int(list->items[1], 0) == INT64_MIN);
    ck_assert(list->items[1]->span.line == 2 && list->items[1]->span.column == 2);
    ck_assert_int_eq(list->items[2]->kind, PACK_NODE_REAL);
    ck_assert_str_eq(text->text, "😀\n\u2400");
    ck_assert(text->span.column == 52 && text->span.length == 22);
}

static const struct {
    const char *text, *cause;
    uint32_t column;
} malformed[] = {
    {"", "end of the file", 1},
    {"[1,]", "trailing comma", 4},
    {"[01]", "`,` or `]`", 3},
    {"[1.]", "a digit", 4},
    {"[NaN]", "`NaN`", 2},
    {"{'a': 1}", "double quotes", 2},
    {"{\"a\" 1}", "`:`", 6},
    {"[\"é\xff\"]", "UTF-8", 4},
    {"\"\xed\xa0\x80\"", "UTF-8", 2},
    {"\"\\ud83d\"", "surrogate", 2},
    {"\"a\\d\"", "undefined escape", 3},
    {"\"a\\", "ends inside", 4},
    {"{} // done", "comments", 4},
    {"\xff\xfe{", "UTF-16", 1},
    {"{\u201ca\u201d: 1}", "curly quote", 2},
};

TEST_EACH(malformed_text_names_its_cause, PACK_COUNT_OF(malformed))
{
    struct pack_document document = parse(malformed[_i].text);
    ck_assert_ptr_null(document.root);
    assert_contains(document.problem.message, malformed[_i].cause);
    ck_assert_uint_eq(document.problem.span.column, malformed[_i].column);
}

TEST(comments_are_stepped_over_where_tolerated)
{
    struct pack_json_scanner *scanner = pack_json_scan_text(
        test_arena, "a.json", pack_text_of(" // a\n[1,/* b\n\u00e9 *//**/\"//\"]// c"));
    pack_json_tolerate(scanner, PACK_JSON_COMMENTS);
    const struct pack_document document = pack_json_document(test_arena, scanner);
    const struct pack_node *last = document.root->items[1];
    ck_assert_str_eq(last->text, "//");
    ck_assert(last->span.line == 3 && last->span.column == 9);
    ck_assert(document.comment.line == 1 && document.comment.column == 2);
}

TEST(tolerated_forms_are_noted)
{
    struct pack_json_scanner *scanner = pack_json_scan_text(
        test_arena, "a.json", pack_text_of("[\"a\n\\d\\u0041\", -Infinity] tail"));
    pack_json_tolerate(scanner, PACK_JSON_GENAI | PACK_JSON_NONFINITE);
    const struct pack_node *root = pack_json_document(test_arena, scanner).root;
    const struct pack_json_oddities *oddities = pack_json_oddities(scanner);
    ck_assert_str_eq(root->items[0]->text, "a\ndA");
    ck_assert(root->items[1]->real == -INFINITY);
    ck_assert(oddities->undefined_escape.line == 2 && oddities->undefined_escape.column == 1);
    ck_assert(oddities->unicode_escape.column == 3 && oddities->trailing_bytes.column == 23);
}

TEST(accepts_what_jansson_accepts)
{
    static const char sound[] =
        "{\"a\": [1, -0.5e+3, true, null, {}], \"long enough é \\n\\u00e9\": \"😀\"}";
    static const char alphabet[] = "{}[]\",:\\ \n0-.eEu1t\xc3\x80";
    uint64_t random = 1;
    for (int round = 0; round < 5000; round++) {
        char *text = pack_strdup(test_arena, sound);
        for (int edit = 0; edit <= round % 2; edit++)
            text[test_random(&random) % strlen(sound)] =
                alphabet[test_random(&random) % strlen(alphabet)];
        json_error_t failure;
        json_t *theirs = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &failure);
        if ((theirs != NULL) != (parse(text).root != NULL) && !strstr(failure.text, "overflow"))
            ck_abort_msg("the parsers disagree on %s", text);
        json_decref(theirs);
    }
}

TEST(reals_are_rounded_correctly)
{
    uint64_t random = 2;
    for (int round = 0; round < 20000; round++) {
        double value = ldexp((double)(test_random(&random) >> 11), round % 200 - 150);
        const char *text = pack_format(test_arena, round % 2 ? "%.*e" : "-%.*f", round % 21, value);
        if (pack_node_real(parse(text).root, NAN) != strtod(text, NULL))
            ck_abort_msg("%s is misread", text);
    }
}

static void assert_same_places(const struct pack_node *left, const struct pack_node *right)
{
    if (left->span.line != right->span.line || left->span.column != right->span.column)
        ck_abort_msg("%u:%u is misplaced", left->span.line, left->span.column);
    for (size_t i = 0; i < left->count; i++)
        assert_same_places(left->items[i], right->items[i]);
}

TEST(a_stream_reads_as_text_does)
{
    static const char *const items[] = {"\"é\\ud83d\\ude00日本\"", "-12345.678e-9", "false",
                                        "\n   {\"key\": null}", "7"};
    struct pack_buffer text = {.arena = test_arena};
    uint64_t random = 3;
    pack_buffer_printf(&text, "[\"%*s\"", 300000, "long");
    for (int i = 0; i < 100000; i++)
        pack_buffer_printf(&text, ",%s", items[test_random(&random) % PACK_COUNT_OF(items)]);
    pack_buffer_putc(&text, ']');
    const struct pack_node *whole = parse(text.data).root;
    const struct pack_node *streamed =
        pack_json_document(test_arena, scan_file(pack_text_of(text.data))).root;
    ck_assert(whole && pack_node_equal(test_arena, whole, streamed));
    assert_same_places(whole, streamed);

    struct pack_json_scanner *scanner = scan_file(pack_text_of(text.data));
    ck_assert(pack_json_skip(scanner, pack_json_next(scanner)));
    ck_assert_int_eq(pack_json_next(scanner), PACK_JSON_END);
    scanner = scan_file((struct pack_slice){text.data, text.length - 1});
    ck_assert(!pack_json_skip(scanner, pack_json_next(scanner)));
}

TEST(depth_is_limited)
{
    char text[PACK_MAX_DOCUMENT_DEPTH + 2] = {0};
    memset(text, '[', sizeof text - 1);
    ck_assert_int_eq(parse(text).problem.kind, PACK_PROBLEM_LIMIT);
    ck_assert_int_eq(parse(text + 1).problem.kind, PACK_PROBLEM_MALFORMED);
}
