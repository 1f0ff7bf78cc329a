/* Reading YAML. */
#include "doc/document.h"
#include "support/test.h"

static struct pack_document parse(const char *text)
{
    return pack_yaml_parse(test_arena, "a.yaml", pack_text_of(text));
}

static const struct {
    const char *text;
    enum pack_node_kind kind;
    double number;
} scalars[] = {
    {"~", PACK_NODE_NULL, 0},         {"Null", PACK_NODE_NULL, 0},
    {"TRUE", PACK_NODE_BOOL, 0},      {"tRUE", PACK_NODE_STRING, 0},
    {"yes", PACK_NODE_STRING, 0},     {"'1'", PACK_NODE_STRING, 0},
    {"!!str 1", PACK_NODE_STRING, 0}, {"!!int '3'", PACK_NODE_INT, 3},
    {"007", PACK_NODE_STRING, 0},     {"-0x1F", PACK_NODE_INT, -31},
    {"0o17", PACK_NODE_INT, 15},      {"+4", PACK_NODE_INT, 4},
    {"1e-2", PACK_NODE_REAL, 0.01},   {".5", PACK_NODE_REAL, 0.5},
    {"1.2.3", PACK_NODE_STRING, 0},   {"1_000", PACK_NODE_STRING, 0},
    {"nan", PACK_NODE_STRING, 0},
};

TEST_EACH(scalars_take_their_core_types, PACK_COUNT_OF(scalars))
{
    const struct pack_node *node = parse(scalars[_i].text).root;
    ck_assert_int_eq(node->kind, scalars[_i].kind);
    ck_assert_double_eq(pack_node_real(node, 0), scalars[_i].number);
}

TEST(places_count_characters)
{
    const struct pack_node *root =
        parse("\xef\xbb\xbfé: &x [ü, two]\r\nb: *x\r\nb: {c: \"d\\0e\"}\r\n").root;
    struct pack_span span = pack_node_at(pack_node_get(root, "é"), 1)->span;
    ck_assert(span.line == 1 && span.column == 11 && span.length == 3);
    ck_assert_ptr_eq(root->items[0], root->items[1]);
    ck_assert_str_eq(pack_node_text(pack_node_path(root, "b.c")), "d\u2400e");
}

TEST(lines_end_where_editors_end_them)
{
    const struct pack_node *root = parse("a: ['x\u2028y', z]\nb: 1").root;
    struct pack_span span = pack_node_at(pack_node_get(root, "a"), 1)->span;
    ck_assert(span.line == 1 && span.column == 12);
    ck_assert_uint_eq(pack_node_get(root, "b")->span.line, 2);
}

TEST(json_is_yaml)
{
    ck_assert_str_eq(
        pack_node_text(pack_node_get(parse("{\n\t\"a\":\"\\ud83d\\ude00\"}").root, "a")), "😀");
    ck_assert_int_eq(pack_node_int(pack_node_get(parse("{a: 1} # flow").root, "a"), 0), 1);
}

static const struct {
    const char *text, *cause;
    uint32_t line;
} malformed[] = {
    {"a: 1\nb: caf\xe9 au lait\n", "UTF-8", 2},
    {"\xff\xfe"
     "a",
     "UTF-16", 1},
    {"a: 1\n---\nb: 2", "second", 2},
    {"```yaml\na: 1", "Markdown", 1},
    {"a:\u00a01\nb: 2", "line 1 has a no-break space", 2},
    {"a: *b", "no anchor", 1},
    {"a: &b [*b]", "contains it", 1},
    {"[a]: 1", "must be a scalar", 1},
    {"a: [1,\nb: 2\n", "starts on line 1", 3},
};

TEST_EACH(malformed_yaml_names_its_cause, PACK_COUNT_OF(malformed))
{
    struct pack_document document = parse(malformed[_i].text);
    ck_assert_ptr_null(document.root);
    assert_contains(document.problem.message, malformed[_i].cause);
    ck_assert_uint_eq(document.problem.span.line, malformed[_i].line);
}

TEST_EACH(aliases_count_as_copies, 3)
{
    static const char *const limits[] = {"more values", "deeper", "the text"};
    struct pack_buffer text = {.arena = test_arena};
    pack_buffer_printf(&text, "- &a0 '%*s'\n", _i == 2 ? 100000 : 1, "");
    for (int i = 0; i < 300; i++)
        pack_buffer_printf(&text, "- &a%d [*a%d, *a%d]\n", i + 1, i, _i == 1 ? 0 : i);
    struct pack_problem problem = parse(text.data).problem;
    ck_assert_int_eq(problem.kind, PACK_PROBLEM_LIMIT);
    assert_contains(problem.message, limits[_i]);
}

TEST(a_large_map_is_indexed_and_its_last_repeat_wins)
{
    struct pack_buffer text = {.arena = test_arena};
    for (int i = 0; i < 300; i++)
        pack_buffer_printf(&text, "k%d: %d\n", i % 200, i);
    const struct pack_node *root = parse(text.data).root;
    ck_assert_ptr_nonnull(root->index);
    ck_assert_int_eq(pack_node_int(pack_node_get(root, "k0"), -1), 200);
    ck_assert_int_eq(pack_node_int(pack_node_get(root, "k199"), -1), 199);
    ck_assert_ptr_null(pack_node_get(root, "k200"));
}

static const struct {
    const char *text, *path, *written;
} extents[] = {
    {"a: 1\nb: 'two' # c\n", "b", "'two'"},
    {"\ufeff\u00e9: \U0001F600\r\nb: x\u00e9\r\n", "b", "x\u00e9"},
    {"a: [1, {b: 2} ]\nc: 3", "a", "[1, {b: 2} ]"},
    {"a:\n  b: 1\n  c: [] # d\n\n# e\nf: 2", "a", "b: 1\n  c: []"},
    {"x: &x [1]\na:\n- 1\n- *x\nb: 2", "a", "- 1\n- *x"},
    {"\ufeff{\"\u00e9\": 1,\n \"a\": {\"b\": \"\\n\"} }", "a", "{\"b\": \"\\n\"}"},
    {"{\"a\": {\"b\": -1.5}}", "a.b", "-1.5"},
};

TEST_EACH(a_span_holds_the_bytes_of_its_value, PACK_COUNT_OF(extents))
{
    struct pack_span span = pack_node_path(parse(extents[_i].text).root, extents[_i].path)->span;
    ck_assert_str_eq(pack_strndup(test_arena, extents[_i].text + span.offset, span.size),
                     extents[_i].written);
}

TEST(a_copy_keeps_aliases_and_leaves_the_original)
{
    const struct pack_node *root = parse("a: &x {b: 1}\nc: *x").root;
    const struct pack_node *number = pack_node_path(root, "a.b");
    const struct pack_node *copy =
        pack_node_copy(test_arena, root, (struct pack_nodes){&number, 1, 1});
    ck_assert_ptr_eq(copy->items[0], copy->items[1]);
    ck_assert(pack_node_path(copy, "c.b")->rejected);
    ck_assert_int_eq(pack_node_int(pack_node_path(root, "c.b"), 0), 1);
}
