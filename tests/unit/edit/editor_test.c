/* Changes of structure, in each style of YAML and in JSON. */
#include "doc/document.h"
#include "edit/draft.h"
#include "edit/remedies.h"
#include "support/files.h"

struct session {
    struct pack_source_text source;
    struct pack_editor editor;
    const struct pack_node *root, *owner, *map; /* the last two are those of the key `m` */
};

static struct session *begin(const char *text)
{
    struct session *session = PACK_NEW(test_arena, struct session);
    session->source = pack_source_of("f", pack_text_of(text));
    session->editor = (struct pack_editor){test_arena, .source = &session->source};
    session->root = pack_yaml_parse(test_arena, "f", session->source.text).root;
    session->owner = pack_node_key(session->root, "m");
    session->map = pack_node_get(session->root, "m");
    ck_assert_msg(session->root != NULL, "%s", text);
    return session;
}

static const char *finish(struct session *session)
{
    pack_edits_sort(test_arena, &session->editor.edits);
    struct pack_draft draft = pack_draft_begin(test_arena, "f", session->source.text);
    return pack_draft_apply(test_arena, &draft, session->editor.edits).text.data;
}

static const char *const removals[][2] = {
    {"m:\n  a: 1\n  x: 2\n  b: 3\n", "m:\n  a: 1\n  b: 3\n"},
    {"m:\r\n  a: 1\r\n  x: 2", "m:\r\n  a: 1\r\n"},
    {"m:\n  # above\n  x: 2 # beside\n  b: 3\n", "m:\n  # above\n  # beside\n  b: 3\n"},
    {"m:\n  x:\n  - '#1'\n  # within\n  - a#b\n# after\nn: 1\n",
     "m: {}\n  # within\n# after\nn: 1\n"},
    {"m: &m\n  x: 2\nn: *m\n", "m: &m\n  {}\nn: *m\n"},
    {"l: &l [1]\nm:\n  x: *l\n  b: 3\n", "l: &l [1]\nm:\n  b: 3\n"},
    {"m:\n  x: |\n    # text\n\n  b: 3\n", "m:\n\n  b: 3\n"},
    {"m:\n  x:\n  b: 3\n", "m:\n  b: 3\n"},
    {"m: {x: 2, b: 3}", "m: {b: 3}"},
    {"m: {a: \xc3\xa9, x: [2, 3]}", "m: {a: \xc3\xa9}"},
    {"m: {x: 2}", "m: {}"},
    {"m: {a: 1, # one\n  x: 2}", "m: {a: 1 # one\n  }"},
    {"{\"m\": {\n\t\"a\": 1,\n\t\"x\": 2\n}}", "{\"m\": {\n\t\"a\": 1\n}}"},
};

TEST_EACH(removal_keeps_comments_and_style, PACK_COUNT_OF(removals))
{
    struct session *session = begin(removals[_i][0]);
    pack_editor_remove(&session->editor, session->owner, session->map, "x");
    ck_assert_str_eq(finish(session), removals[_i][1]);
}

static const char *const settings[][2] = {
    {"m:\n    a: 1 # one\nn: 2\n", "m:\n    a: 1 # one\n    x: {y: [\"no\", 2]}\nn: 2\n"},
    {"n: 2\r\nm:\r\n", "n: 2\r\nm: {x: {y: [\"no\", 2]}}\r\n"},
    {"\xef\xbb\xbfn: 2", "\xef\xbb\xbfn: 2\nm: {x: {y: [\"no\", 2]}}"},
    {"m: {x: {y: 0}} # old", "m: {x: {y: [\"no\", 2]}} # old"},
    {"{\n  \"n\": 2\n}", "{\n  \"n\": 2,\n  \"m\": {\"x\": {\"y\": [\"no\", 2]}}\n}"},
};

TEST_EACH(setting_adds_the_maps_on_its_path, PACK_COUNT_OF(settings))
{
    struct session *session = begin(settings[_i][0]);
    pack_editor_set(&session->editor, session->root, "m.x.y", "['no', 2]");
    ck_assert_str_eq(finish(session), settings[_i][1]);
}

static const char *const appended[][2] = {
    {"m:\n  - a # one\nn: 2\n", "m:\n  - a # one\n  - z\nn: 2\n"},
    {"m: [a, b,]", "m: [a, b, z,]"},
    {"{\"m\": [\r\n  \"a\"\r\n]}", "{\"m\": [\r\n  \"a\",\r\n  \"z\"\r\n]}"},
};

TEST_EACH(appending_follows_the_last_item, PACK_COUNT_OF(appended))
{
    struct session *session = begin(appended[_i][0]);
    pack_editor_append(&session->editor, session->map, "z");
    ck_assert_str_eq(finish(session), appended[_i][1]);
}

TEST(respelling_keeps_anchor_tag_and_quotes)
{
    struct session *session = begin("m: &size !!str '64' # c");
    pack_editor_respell(&session->editor, session->map->span, "128");
    ck_assert_str_eq(finish(session), "m: &size !!str '128' # c");
}

static const struct {
    const char *open, *entry, *between, *close;
} styles[] = {
    {"m:\n", "  k%d: %d", "\n", "\n"},
    {"m:\r\n", "  k%d:\r\n  - %d # note", "\r\n\r\n", ""},
    {"m: {", "k%d: [%d]", ", ", "}"},
    {"m: {\n", "  k%d: %d", ", # note\n", "\n  }\n"},
    {"{\"m\": {\n", "  \"k%d\": %d", ",\n", "\n}}\n"},
};

static size_t count_notes(const char *text)
{
    size_t count = 0;
    for (; (text = strstr(text, "# note")); text++)
        count++;
    return count;
}

static void expect_patch_applies(const struct pack_draft *draft)
{
    const char *folder = test_directory();
    struct pack_buffer patch = {.arena = test_arena};
    pack_draft_diff(&patch, draft);
    test_write_bytes(folder, draft->path, draft->original);
    test_write(folder, "diff", patch.data);
    test_shell(folder, "patch -s -p1 --fuzz=0 <diff");
    ck_assert_str_eq(test_read(folder, draft->path).data, draft->text.data);
}

TEST_EACH(random_removals_leave_the_rest_and_give_a_patch, 8 * PACK_COUNT_OF(styles))
{
    uint64_t seed = (uint64_t)_i + 1;
    size_t style = _i % PACK_COUNT_OF(styles);
    const int count = 3 + (int)(test_random(&seed) % 25);
    struct pack_buffer text = {.arena = test_arena};
    for (int i = 0; i < count; i++) {
        pack_buffer_puts(&text, i ? styles[style].between : styles[style].open);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        pack_buffer_printf(&text, styles[style].entry, i, i);
    }
    pack_buffer_puts(&text, styles[style].close);

    struct pack_draft draft = pack_draft_begin(test_arena, "a \"b\"/f", pack_text_in(&text));
    struct pack_map gone = {0};
    for (int round = 0; round < 2; round++) {
        struct session *session = begin(draft.text.data);
        for (int i = 0; i < 4; i++) {
            const char *key = pack_format(test_arena, "k%d", (int)(test_random(&seed) % count));
            pack_map_add(test_arena, &gone, key);
            pack_editor_remove(&session->editor, session->owner, session->map, key);
        }
        pack_edits_sort(test_arena, &session->editor.edits);
        draft = pack_draft_apply(test_arena, &draft, session->editor.edits);
    }
    const struct pack_node *before = begin(text.data)->map, *after = begin(draft.text.data)->map;
    ck_assert(after && after->kind == PACK_NODE_MAP && after->count == before->count - gone.count);
    for (size_t i = 0; i < after->count; i++)
        ck_assert(!pack_map_get(&gone, after->keys[i]->text) &&
                  pack_node_equal(test_arena, after->items[i],
                                  pack_node_get(before, after->keys[i]->text)));
    ck_assert_uint_eq(count_notes(draft.text.data), count_notes(text.data));
    expect_patch_applies(&draft);
}
