/* Replays what scripts/oracle/ recorded of Python's `tokenizers` and Jinja2. `make oracle` points
 * PACK_TEST_RECORDS at far more records than testdata/ keeps. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "doc/document.h"
#include "fixtures.h"
#include "support/files.h"
#include "text/template/runtime.h"

static struct pack_file *records(const char *name)
{
    const char *path = getenv("PACK_TEST_RECORDS");
    return pack_file_find(open_directory(path ? path : "testdata"), name);
}

static struct pack_ids ids_of(const json_t *list)
{
    struct pack_ids ids = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        PACK_APPEND(test_arena, ids, json_integer_value(json_array_get(list, i)));
    return ids;
}

static struct pack_slice text_of(const json_t *record, const char *key)
{
    const json_t *text = json_object_get(record, key);
    return (struct pack_slice){json_string_value(text), json_string_length(text)};
}

/* What differs, or NULL. */
static const char *replay_text(struct pack_tokenizer *tokenizer, const json_t *record)
{
    struct pack_ids ids = {0}, expected = ids_of(json_object_get(record, "ids"));
    struct pack_ids shuffled = ids_of(json_object_get(record, "shuffled"));
    if (pack_tokenizer_encode(test_arena, tokenizer, text_of(record, "text"), true, &ids,
                              &test_error) != PACK_OK)
        return test_error.message;
    if (!pack_streq(format_ids(&ids), format_ids(&expected)))
        return pack_format(test_arena, "ids %s", format_ids(&ids));
    struct pack_slice text = pack_tokenizer_decode(test_arena, tokenizer, &ids, true);
    if (!pack_text_equal(text, text_of(record, "decoded")))
        return pack_format(test_arena, "decoded `%s`", text.data);
    text = pack_tokenizer_decode(test_arena, tokenizer, &shuffled, false);
    if (!pack_text_equal(text, text_of(record, "shuffled_decoded")))
        return pack_format(test_arena, "shuffled `%s`", text.data);
    return NULL;
}

static size_t replay_tokenizer(struct pack_file *directory)
{
    struct pack_tokenizer *tokenizer;
    const char *path;
    assert_ok(
        pack_tokenizer_load(pack_file_find(directory, "tokenizer.json"), &tokenizer, &test_error));
    assert_ok(pack_file_real_path(pack_file_find(directory, "cases.json"), &path, &test_error));
    json_t *cases = json_load_file(path, JSON_ALLOW_NUL, NULL);
    ck_assert_uint_gt(json_array_size(cases), 0);
    size_t differences = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *difference = replay_text(tokenizer, json_array_get(cases, i));
        if (difference && differences++ < 3)
            fprintf(stderr, "%s:%zu: %s\n", path, i + 2, difference);
    }
    json_decref(cases);
    return differences;
}

TEST(tokenizers_agree_with_the_records)
{
    struct pack_files directories = pack_file_list(records("tokenizers"));
    size_t differences = 0;
    ck_assert_uint_ge(directories.count, 15);
    PACK_EACH (directory, directories)
        differences += replay_tokenizer(*directory);
    ck_assert_uint_eq(differences, 0);
}

static struct pack_object object_of(const struct pack_node *node)
{
    switch (node->kind) {
    case PACK_NODE_NULL:
        return PACK_NONE;
    case PACK_NODE_BOOL:
        return pack_object_bool(node->boolean);
    case PACK_NODE_INT:
        return pack_object_int(node->integer);
    case PACK_NODE_REAL:
        return pack_object_real(node->real);
    case PACK_NODE_STRING:
        return pack_object_string(pack_text_of(node->text));
    default:
        break;
    }
    bool is_map = node->kind == PACK_NODE_MAP;
    struct pack_object value =
        pack_object_collection(test_arena, is_map ? PACK_OBJECT_MAP : PACK_OBJECT_LIST);
    for (size_t i = 0; i < node->count; i++) {
        struct pack_object item = object_of(node->items[i]);
        if (is_map)
            pack_object_add(test_arena, value, node->keys[i]->text, item);
        else
            PACK_APPEND(test_arena, *value.items, item);
    }
    return value;
}

/* Where Jinja2 raises, the template must be found at fault, and not merely be refused. */
static bool replay_template(const struct pack_node *record, size_t index,
                            const struct pack_node *variables)
{
    const char *name = pack_node_text(pack_node_get(record, "name"));
    const char *expected = pack_node_text(pack_node_at(pack_node_get(record, "outputs"), index));
    struct pack_problem problem;
    const char *text = render_template(pack_node_text(pack_node_get(record, "source")),
                                       object_of(variables), &problem);
    if (expected ? pack_streq(text, expected) : problem.kind == PACK_PROBLEM_MALFORMED)
        return true;
    fprintf(stderr, "%s, input %zu:\n  expected %.300s\n  found    %.300s\n", name, index,
            expected ? expected : "an error", text ? text : problem.message);
    return false;
}

TEST(templates_agree_with_the_records)
{
    const struct pack_node *root = pack_document_read(records("templates/cases.json"))->root;
    const struct pack_node *cases = pack_node_get(root, "cases");
    size_t differences = 0;
    ck_assert_uint_ge(pack_node_list_size(cases), 50);
    for (size_t i = 0; i < cases->count; i++) {
        for (size_t j = 0; j < pack_node_get(cases->items[i], "outputs")->count; j++)
            differences += !replay_template(cases->items[i], j,
                                            pack_node_at(pack_node_get(root, "inputs"), j));
    }
    ck_assert_uint_eq(differences, 0);
}
