/* What the tests of this suite share. */
#include "fixtures.h"

#include <inttypes.h>

struct pack_file *open_directory(const char *path)
{
    struct pack_store *store;
    assert_ok(pack_store_open(test_arena, path, NULL, &store, &test_error));
    return pack_store_root(store);
}

struct pack_tokenizer *load_family(const char *name)
{
    struct pack_file *directory = pack_file_find(open_directory("testdata/tokenizers"), name);
    struct pack_tokenizer *tokenizer;
    assert_ok(
        pack_tokenizer_load(pack_file_find(directory, "tokenizer.json"), &tokenizer, &test_error));
    return tokenizer;
}

struct pack_file *add_json(struct pack_store *store, const char *name, const char *text)
{
    return pack_store_add(store, name, pack_text_of(test_requote(text)));
}

const char *format_ids(const struct pack_ids *ids)
{
    struct pack_buffer text = {.arena = test_arena};
    for (size_t i = 0; i < ids->count; i++)
        pack_buffer_printf(&text, "%s%" PRId64, i ? "," : "", ids->items[i]);
    return pack_buffer_text(&text);
}

const char *render_template(const char *source, struct pack_object variables,
                            struct pack_problem *problem)
{
    struct tm now = {
        .tm_year = 131, .tm_mon = 2, .tm_mday = 4, .tm_hour = 5, .tm_min = 6, .tm_sec = 7};
    timegm(&now); /* fills in the day of the week */
    *problem = (struct pack_problem){0};
    const struct pack_template *template =
        pack_template_parse(test_arena, "t.jinja", pack_text_of(source), NULL, problem);
    struct pack_slice text;
    return template && pack_template_render(test_arena, template, variables, &now, &text, problem)
               ? text.data
               : NULL;
}

const char *repeated(const char *text, size_t count)
{
    struct pack_buffer copies = {.arena = test_arena};
    for (; count; count--)
        pack_buffer_puts(&copies, text);
    return pack_buffer_text(&copies);
}
