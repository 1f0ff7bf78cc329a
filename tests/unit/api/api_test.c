/* pack.h, as a host uses it. */
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/handle.h"
#include "support/files.h"

#define QUESTION "What is a pack?"
#define ANSWER "A pack is a folder that holds a model, its weights and its tokenizer."

static void free_pack(void *pack)
{
    pack_handle_free(pack);
}

static void free_options(void *options)
{
    pack_options_free(options);
}

static struct pack_handle *opened(const char *path)
{
    struct pack_handle *pack;
    assert_ok(pack_handle_open(path, &pack, &test_error));
    pack_arena_defer(test_arena, free_pack, pack);
    return pack;
}

static struct pack_options *with(const char *name, const char *value)
{
    struct pack_options *options = pack_options_create();
    pack_arena_defer(test_arena, free_options, options);
    assert_ok(pack_options_set(options, name, value, &test_error));
    return options;
}

/* Frees the answer. */
static const char *rendered(struct pack_answer *answer, const char *format)
{
    const char *text;
    assert_ok(pack_answer_render(answer, format, 0, &text, NULL, &test_error));
    text = pack_strdup(test_arena, text);
    pack_answer_free(answer);
    return text;
}

static const char *broken_pack(void)
{
    const char *path = test_copy(EXAMPLE_PACK);
    test_resize(path, "model.onnx.data", 100);
    return path;
}

TEST(one_open_pack_answers_every_call)
{
    struct pack_handle *pack = opened(EXAMPLE_PACK);
    struct pack_options *question = with("prompt", QUESTION);
    struct pack_answer *answer;
    assert_ok(pack_handle_components(pack, NULL, &answer, &test_error));
    ck_assert_str_eq(pack_answer_component(answer, 0)->name, "model");
    ck_assert_ptr_null(pack_answer_tokens(answer, 0));
    pack_answer_free(answer);
    assert_ok(pack_handle_tokenize(pack, question, &answer, &test_error));
    assert_contains(pack_answer_tokens(answer, 0)->text, QUESTION);
    pack_answer_free(answer);
    assert_ok(pack_handle_validate(pack, NULL, &answer, &test_error));
    assert_contains(rendered(answer, "text"), ": valid");
    assert_ok(pack_handle_inspect(pack, NULL, &answer, &test_error));
    assert_contains(rendered(answer, "dot"), "digraph");
    assert_ok(pack_handle_run(pack, question, &answer, &test_error));
    ck_assert_str_eq(pack_answer_output(answer, 0)->dtype, "int64");
    ck_assert_str_eq(rendered(answer, "text"), ANSWER "\n");
}

TEST(earlier_calls_do_not_change_the_findings)
{
    const char *path = broken_pack();
    struct pack_handle *pack = opened(path);
    struct pack_answer *answer;
    ck_assert_int_eq(pack_validate_paths(&path, 1, NULL, &answer, NULL), PACK_INVALID);
    const char *fresh = rendered(answer, "json");
    assert_ok(pack_handle_components(pack, NULL, NULL, &test_error));
    assert_ok(pack_handle_tokenize(pack, with("prompt", QUESTION), NULL, &test_error));
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(pack_handle_validate(pack, NULL, &answer, NULL), PACK_INVALID);
        ck_assert_str_eq(rendered(answer, "json"), fresh);
    }
}

TEST(a_refused_run_leaves_its_findings)
{
    struct pack_answer *answer;
    ck_assert_int_eq(
        pack_handle_run(opened(broken_pack()), with("prompt", QUESTION), &answer, &test_error),
        PACK_INVALID);
    ck_assert_str_eq(pack_answer_diagnostic(answer, 0)->rule, "graph-external-short");
    ck_assert_ptr_null(pack_answer_diagnostic(answer, 1));
    assert_contains(rendered(answer, "json"), "\"error\": ");
}

TEST(an_answer_outlives_what_it_came_from)
{
    struct pack_handle *pack;
    struct pack_session *session;
    struct pack_answer *answer;
    struct pack_options *options = pack_options_create();
    assert_ok(pack_options_set_bytes(options, "prompt", QUESTION, strlen(QUESTION), &test_error));
    assert_ok(pack_options_set(options, "adapter", "brief", &test_error));
    assert_ok(pack_handle_open(EXAMPLE_PACK, &pack, &test_error));
    assert_ok(pack_session_open(pack, NULL, &session, &test_error));
    pack_handle_free(pack);
    assert_ok(pack_session_run(session, options, &answer, &test_error));
    pack_session_free(session);
    pack_options_free(options);
    ck_assert_str_eq(pack_answer_tokens(answer, 0)->text, "A model in a folder.");
    assert_contains(rendered(answer, "json"), "\"name\": \"brief\"");
}

TEST(what_a_run_unpacks_can_be_removed_early)
{
    const char *folder = test_copy(EXAMPLE_PACK), *temporary = test_directory();
    test_shell(folder, "tar -cf pack.tar *");
    setenv("TMPDIR", temporary, 1);
    struct pack_handle *pack = opened(test_path(folder, "pack.tar"));
    assert_ok(pack_handle_run(pack, with("prompt", QUESTION), NULL, &test_error));
    test_shell(temporary, "ls | grep -q .");
    pack_handle_remove_temporary(pack);
    test_shell(temporary, "! ls | grep -q .");
}

struct listening {
    struct pack_options *options;
    int pieces;
};

static int refuse_third_piece(const struct pack_event *event, void *payload)
{
    struct listening *listening = payload;
    return event->kind == PACK_EVENT_TEXT && ++listening->pieces == 3;
}

static void *cancel(void *options)
{
    pack_options_cancel(options);
    return NULL;
}

static int cancel_from_a_thread(const struct pack_event *event, void *payload)
{
    struct listening *listening = payload;
    pthread_t thread;
    if (refuse_third_piece(event, payload) &&
        pthread_create(&thread, NULL, cancel, listening->options) == 0)
        pthread_join(thread, NULL);
    return 0;
}

TEST_EACH(a_session_survives_a_cancelled_request, 2)
{
    struct pack_session *session;
    struct pack_answer *answer;
    struct listening listening = {with("prompt", QUESTION), 0};
    pack_options_listen(listening.options, _i ? cancel_from_a_thread : refuse_third_piece,
                        &listening);
    assert_ok(pack_session_open(opened(EXAMPLE_PACK), NULL, &session, &test_error));
    ck_assert_int_eq(pack_session_run(session, listening.options, &answer, &test_error),
                     PACK_FAILED);
    assert_contains(test_error.message, "cancelled");
    ck_assert(!answer && listening.pieces == 3);
    assert_ok(pack_session_run(session, with("prompt", QUESTION), &answer, &test_error));
    ck_assert_str_eq(rendered(answer, "text"), ANSWER "\n");
    pack_session_free(session);
}

/* As if another thread had cancelled just after the call began. */
static enum pack_status validate_cancelled(struct pack_api_call *call)
{
    struct pack_validate_options depth;
    struct pack_validation *fresh;
    const struct pack_validation *kept;
    pack_options_cancel(call->options);
    PACK_TRY(pack_call_validate_options(call, &depth));
    return depth.deep ? pack_validate(call->arena, call->pack->path, &depth, &fresh, call->error)
                      : pack_handle_validation(call->pack, &kept, call->error);
}

TEST_EACH(a_pack_survives_a_cancelled_validation, 2)
{
    struct pack_handle *pack = opened(EXAMPLE_PACK);
    struct pack_api_call call = {validate_cancelled, with("deep", _i ? "true" : "false"), pack,
                                 .needs = 1};
    struct pack_answer *answer;
    ck_assert_int_eq(pack_call(&call, &answer, &test_error), PACK_FAILED);
    ck_assert_str_eq(test_error.message, "cancelled");
    ck_assert_ptr_null(answer);
    assert_ok(pack_handle_run(pack, with("prompt", QUESTION), &answer, &test_error));
    ck_assert_str_eq(rendered(answer, "text"), ANSWER "\n");
}

TEST(a_session_refuses_a_request_after_its_pack_was_mended)
{
    const char *folder = test_copy(EXAMPLE_PACK);
    test_shell(folder, "sed -i 's/vocab_size: 512/vocab_size: 600/' inference_metadata.yaml && "
                       "echo '{% if' >chat_template.jinja");
    struct pack_handle *pack = opened(folder);
    struct pack_session *session;
    struct pack_answer *answer;
    assert_ok(pack_session_open(pack, NULL, &session, &test_error));
    ck_assert_int_eq(pack_handle_fix(pack, with("write", "true"), NULL, &test_error), PACK_INVALID);
    test_shell(folder, "grep -q 'vocab_size: 512' inference_metadata.yaml");
    ck_assert_int_eq(pack_session_run(session, with("prompt", QUESTION), &answer, &test_error),
                     PACK_INVALID);
    ck_assert_str_eq(pack_answer_diagnostic(answer, 0)->file, "chat_template.jinja");
    pack_answer_free(answer);
    pack_session_free(session);
}

static size_t resident_bytes(void)
{
    char *sizes = pack_alloc(test_arena, 128, 1);
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert_ptr_nonnull(fgets(sizes, 128, file));
    fclose(file);
    return strtoul(strchr(sizes, ' '), NULL, 10) * (size_t)getpagesize();
}

TEST(a_pack_does_not_grow_with_the_calls_on_it)
{
    struct pack_handle *pack = opened(EXAMPLE_PACK);
    struct pack_options *options = with("tokens", "1,2,3");
    assert_ok(pack_handle_tokenize(pack, options, NULL, &test_error));
    size_t before = resident_bytes();
    for (int call = 0; call < 100; call++)
        assert_ok(pack_handle_tokenize(pack, options, NULL, &test_error));
    ck_assert_uint_lt(resident_bytes(), before + ((size_t)32 << 20));
}

static int note_locale(const struct pack_event *event, void *seen)
{
    (void)event;
    *(locale_t *)seen = uselocale((locale_t)0);
    return 0;
}

TEST(a_listener_has_the_locale_of_its_thread)
{
    locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", (locale_t)0), seen = (locale_t)0;
    locale_t outer = uselocale(own);
    struct pack_options *options = with("prompt", QUESTION);
    pack_options_listen(options, note_locale, &seen);
    assert_ok(pack_handle_run(opened(EXAMPLE_PACK), options, NULL, &test_error));
    ck_assert_ptr_eq(seen, own);
    uselocale(outer);
    freelocale(own);
}

TEST(a_tensor_in_memory_is_an_input)
{
    struct pack_handle *pack = opened(EXAMPLE_PACK);
    struct pack_options *options = with("max_tokens", "64");
    struct pack_answer *answer;
    assert_ok(pack_handle_tokenize(pack, with("prompt", QUESTION), &answer, &test_error));
    const struct pack_tokens *prompt = pack_answer_tokens(answer, 0);
    int64_t shape[] = {1, (int64_t)prompt->count};
    assert_ok(pack_options_add_input(options, "request.prompt", "int64", shape, 2, prompt->ids,
                                     &test_error));
    pack_answer_free(answer);
    assert_ok(pack_handle_run(pack, options, &answer, &test_error));
    ck_assert_str_eq(rendered(answer, "text"), ANSWER "\n");
    shape[0] = -1;
    ck_assert_int_eq(pack_options_add_input(options, "x", "int64", shape, 2, "", NULL),
                     PACK_FAILED);
}

static const char *const wrong_options[][3] = {
    {"max_token", "1", "unknown option `max_token`; did you mean `max_tokens`?"},
    {"max_tokens", "-1", "`max_tokens` takes a whole number of at least 0, not `-1`"},
    {"deep", "yes", "`deep` takes true or false, not `yes`"},
    {"image", "absent.png", "`image` absent.png: No such file or directory"},
    {"prompt", NULL, "`prompt` needs a value"},
};

TEST_EACH(a_wrong_option_is_refused, PACK_COUNT_OF(wrong_options))
{
    const char *const *row = wrong_options[_i];
    ck_assert_int_eq(pack_options_set(with("raw", "true"), row[0], row[1], &test_error),
                     PACK_FAILED);
    ck_assert_str_eq(test_error.message, row[2]);
}

TEST(a_wrong_call_is_refused)
{
    struct pack_handle *pack;
    struct pack_session *session;
    struct pack_answer *answer;
    ck_assert(pack_handle_open("absent", &pack, NULL) == PACK_FAILED && !pack);
    ck_assert(pack_handle_validate(NULL, NULL, &answer, NULL) == PACK_FAILED && !answer);
    ck_assert(pack_session_open(NULL, NULL, &session, NULL) == PACK_FAILED && !session);
    ck_assert_int_eq(pack_answer_write(NULL, "text", 0, stdout, NULL), PACK_FAILED);
    assert_ok(pack_explain("abi", NULL, &answer, &test_error));
    ck_assert_int_eq(pack_answer_write(answer, "jsno", 0, stdout, &test_error), PACK_FAILED);
    ck_assert_str_eq(test_error.message, "unknown format `jsno`; did you mean `json`?");
    pack_answer_free(answer);
}

TEST(a_decimal_comma_in_the_host_changes_nothing)
{
    const char *folder = test_directory();
    test_write(
        folder, "source",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    test_shell(folder, "localedef -c -i source ./comma 2>/dev/null; test -f comma/LC_NUMERIC");
    setenv("LOCPATH", folder, 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));

    struct pack_options *options = with("adapter", "pirate:0.5");
    struct pack_answer *answer;
    assert_ok(pack_options_set(options, "prompt", QUESTION, &test_error));
    assert_ok(pack_handle_run(opened(EXAMPLE_PACK), options, &answer, &test_error));
    assert_contains(rendered(answer, "json"), "\"scale\": 0.5\n");
    ck_assert_str_eq(pack_format(test_arena, "%.1f", 0.5), "0,5");
}
