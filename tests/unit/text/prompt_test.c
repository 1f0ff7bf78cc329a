/* Finding and applying chat templates, what they may not do, and the default end ids. */
#include "base/option.h"
#include "fixtures.h"
#include "text/prompt.h"

#define CONFIG "tokenizer_config.json"

struct files {
    const char *names_and_texts[6];
};

static struct pack_file *directory_with(const struct files *files)
{
    struct pack_store *store = pack_store_in_memory(test_arena);
    for (size_t i = 0; i < 6 && files->names_and_texts[i]; i += 2)
        add_json(store, files->names_and_texts[i], files->names_and_texts[i + 1]);
    return pack_store_root(store);
}

/* The text of what is fed for "Hi", by a tokenizer whose post-processor adds `<s>`. */
static const char *fed(const struct files *files, bool raw, enum pack_status expected)
{
    struct pack_tokenizer *tokenizer = load_family("llama3");
    struct pack_ids ids = {0};
    enum pack_status status = pack_prompt_encode(test_arena, tokenizer, directory_with(files),
                                                 pack_text_of("Hi"), raw, &ids, &test_error);
    ck_assert_msg(status == expected, "status %d: %s", status, test_error.message);
    return status == PACK_OK ? pack_tokenizer_decode(test_arena, tokenizer, &ids, false).data
                             : test_error.message;
}

#define TEXT "{{ messages[0].content }}"

static const struct {
    struct files files;
    const char *fed;
} framings[] = {
    {{{NULL}}, "<s>Hi"},
    {{{CONFIG, "{'chat_template': null, 'model_max_length': Infinity}"}}, "<s>Hi"},
    {{{CONFIG, "{'bos_token': '<s>', 'chat_template': '{{ bos_token + messages[0].content }}!'}"}},
     "<s>Hi!"},
    {{{CONFIG, "{'eos_token': {'content': '</s>'}, 'chat_template': '" TEXT "{{ eos_token }}'}"}},
     "Hi</s>"},
    {{{CONFIG, "{'chat_template': '" TEXT "{{ eos_token }}'}", "special_tokens_map.json",
       "{'eos_token': '</s>'}"}},
     "Hi</s>"},
    {{{CONFIG, "{'chat_template': [{'name': 'tools', 'template': 'a'}, "
               "{'name': 'default', 'template': 'b" TEXT "'}]}"}},
     "bHi"},
    {{{CONFIG, "{'chat_template': 'a'}", "chat_template.jinja", "b\r\n" TEXT "\r\n"}}, "b\nHi"},
    {{{CONFIG, "{'chat_template': 'a" TEXT "'}", "chat_template.json", "{'chat_template': 'b'}"}},
     "aHi"},
    {{{CONFIG, "{}", "chat_template.json", "{'chat_template': 'b" TEXT "'}"}}, "bHi"},
    {{{"chat_template.jinja", "{{ tools }} {{ add_generation_prompt }} {{ messages }}"}},
     "None True [{'role': 'user', 'content': 'Hi'}]"},
    {{{"chat_template.jinja",
       "{% for part in messages[0].content %}[{{ part.text }}]{% endfor %}"}},
     "[Hi]"},
};

TEST_EACH(a_prompt_is_framed_by_the_template_that_applies, PACK_COUNT_OF(framings))
{
    ck_assert_str_eq(fed(&framings[_i].files, false, PACK_OK), framings[_i].fed);
    ck_assert_str_eq(fed(&framings[_i].files, true, PACK_OK), "<s>Hi");
}

static const struct {
    struct files files;
    enum pack_status status;
    const char *message;
} failures[] = {
    {{{"chat_template.jinja", "a\n {{ 1 | wordwrap }}"}},
     PACK_UNSUPPORTED,
     "chat_template.jinja:2:9: the filter `wordwrap` is not implemented"},
    {{{"chat_template.jinja", "{% include 'x' %}"}}, PACK_UNSUPPORTED, "the tag `include`"},
    {{{"chat_template.jinja", "{{ 1 is lower }}"}}, PACK_UNSUPPORTED, "the test `lower`"},
    {{{"chat_template.jinja", "{{ 'a'.zfill(2) }}"}}, PACK_UNSUPPORTED, "the method `zfill`"},
    {{{"chat_template.jinja", "{{ 1 | tojson(x=1) }}"}}, PACK_UNSUPPORTED, "`tojson` with these"},
    {{{"chat_template.jinja", "{{ 2 ** 64 }}"}}, PACK_UNSUPPORTED, "beyond 64 bits"},
    {{{"chat_template.jinja", "{{ raise_exception('no') }}"}}, PACK_INVALID, "raises: no"},
    {{{"chat_template.jinja", TEXT "{{ 'a' * 200000 }}"}}, PACK_INVALID, "limit of 128.0 KiB"},
    {{{"chat_template.jinja", ""}}, PACK_INVALID, "is empty"},
    {{{"chat_template.jinja", "Entry not found"}}, PACK_INVALID, "error page"},
    {{{"chat_template.jinja", "a\xFF"}}, PACK_INVALID, ":1:2: the text is not valid UTF-8"},
    {{{CONFIG, "{'chat_template': 'a\\n{% if x %}'}"}},
     PACK_INVALID,
     CONFIG ":1:19: in the chat template, at line 2, column 4: `if` is never closed by `endif`"},
    {{{CONFIG, "{'chat_template': [{'name': 'a', 'template': ''}]}"}},
     PACK_UNSUPPORTED,
     "`default`"},
    {{{CONFIG, "{'chat_template': "}}, PACK_INVALID, CONFIG ":1:"},
    {{{CONFIG, "{'bos_token': ", "chat_template.jinja", "{{ bos_token }}"}},
     PACK_INVALID,
     CONFIG ":1:"},
};

TEST_EACH(a_failing_template_is_named_and_points_at_raw, PACK_COUNT_OF(failures))
{
    const char *message = fed(&failures[_i].files, false, failures[_i].status);
    assert_contains(message, failures[_i].message);
    assert_contains(message, PACK_OPTION(raw));
    ck_assert_str_eq(fed(&failures[_i].files, true, PACK_OK), "<s>Hi");
}

TEST_EACH(templates_are_bounded, 7)
{
    const char *const cases[][2] = {
        {"{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "work"},
        {"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "levels"},
        {"{{ ('a' * 9999) * 9999 }}", "a text beyond"},
        {"{% set n = namespace(l=[]) %}{% for i in range(999) %}{% set n.l = [n.l] %}{% endfor %}"
         "{{ n.l | tojson }}",
         "levels"},
        {pack_format(test_arena, "{{ %s }}", repeated("(", 5000)), "levels"},
        {pack_format(test_arena, "{{ 1%s }}", repeated("+1", 5000)), "levels"},
        {repeated("{% if x %}", 5000), "levels"},
    };
    struct pack_problem problem;
    ck_assert_ptr_null(render_template(
        cases[_i][0], pack_object_collection(test_arena, PACK_OBJECT_MAP), &problem));
    ck_assert_int_eq(problem.kind, PACK_PROBLEM_LIMIT);
    assert_contains(problem.message, cases[_i][1]);
}

TEST(end_ids_come_from_both_files_or_the_usual_tokens)
{
    static const struct {
        struct files files;
        const char *ids;
    } cases[] = {
        {{{NULL}}, "2"},
        {{{CONFIG, "{'eos_token': '<s>'}"}}, "1"},
        {{{"generation_config.json", "{'eos_token_id': 9}"}}, "9"},
        {{{"generation_config.json", "{'eos_token_id': [9, 1]}", CONFIG, "{'eos_token': '<s>'}"}},
         "9,1"},
        {{{"generation_config.json", "{'eos_token_id': [9]}", CONFIG, "{'eos_token': '<s>'}"}},
         "9,1"},
    };
    const struct pack_tokenizer *tokenizer = load_family("llama3");
    for (size_t i = 0; i < PACK_COUNT_OF(cases); i++) {
        struct pack_ids ids =
            pack_prompt_end_ids(test_arena, tokenizer, directory_with(&cases[i].files));
        ck_assert_str_eq(format_ids(&ids), cases[i].ids);
    }
}
