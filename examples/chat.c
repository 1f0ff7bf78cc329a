/* Validates a pack, loads it once, and streams its answer to each prompt.
 *
 *     cc chat.c -o chat $(pkg-config --cflags --libs libpack)
 *     ./chat PACK PROMPT...
 */
#include <locale.h>
#include <pack.h>
#include <stdio.h>

static int print_text(const struct pack_event *event, void *out)
{
    if (event->kind == PACK_EVENT_TEXT)
        fwrite(event->text, 1, event->length, out);
    else if (event->kind == PACK_EVENT_END)
        fputc('\n', out);
    return fflush(out); /* a failure cancels the run */
}

static enum pack_status validate(struct pack_handle *pack, struct pack_error *error)
{
    struct pack_answer *findings;
    enum pack_status status = pack_handle_validate(pack, NULL, &findings, error);
    if (status != PACK_OK && findings)
        pack_answer_write(findings, "text", 0, stderr, error);
    pack_answer_free(findings);
    return status;
}

static enum pack_status ask(struct pack_session *session, const char *prompt,
                            struct pack_error *error)
{
    struct pack_options *request = pack_options_create();
    pack_options_listen(request, print_text, stdout);
    enum pack_status status = pack_options_set(request, "prompt", prompt, error);
    if (status == PACK_OK)
        status = pack_options_set(request, "max_tokens", "64", error);
    if (status == PACK_OK)
        status = pack_session_run(session, request, NULL, error);
    pack_options_free(request);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: chat PACK PROMPT...\n", stderr);
        return PACK_FAILED;
    }
    setlocale(LC_ALL, "");
    struct pack_handle *pack;
    struct pack_session *session = NULL;
    struct pack_error error;
    enum pack_status status = pack_handle_open(argv[1], &pack, &error);
    if (status == PACK_OK)
        status = validate(pack, &error);
    if (status == PACK_OK)
        status = pack_session_open(pack, NULL, &session, &error);
    for (int i = 2; i < argc && status == PACK_OK; i++)
        status = ask(session, argv[i], &error);
    if (*error.message)
        fprintf(stderr, "error: %s\n", error.message);
    pack_session_free(session);
    pack_handle_free(pack);
    return (int)status;
}
