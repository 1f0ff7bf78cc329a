#include "api/answer.h"

#include <stdlib.h>
#include <string.h>

#include "api/session.h"
#include "base/suggest.h"

#define RECORD(answer, list, index)                                                                \
    ((answer) && (index) < (answer)->list.count ? &(answer)->list.items[index] : NULL)

static enum pack_status adopt(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct pack_api_call *call = context;
    void *parents[] = {call->pack, call->other_pack, call->session};
    for (size_t i = 0; i < PACK_COUNT_OF(parents); i++) {
        if (parents[i])
            pack_object_depend(&call->answer->object, parents[i]);
    }
    if (call->answer->object.parents.count < call->needs)
        return pack_fail(error, PACK_FAILED, "the pack or session is NULL");
    if (call->options)
        pack_object_hold(arena, call->options);
    else if ((call->options = pack_options_create()))
        pack_arena_defer(arena, pack_object_release, call->options);
    if (!call->options || call->options->object.exhausted)
        pack_arena_exhausted(arena);
    call->answer->option_prefix = call->options->option_prefix;
    return pack_options_status(call->options, error);
}

static void serve(const struct pack_api_call *call, struct pack_api_call *served)
{
    struct pack_handle *packs[] = {call->pack, call->other_pack,
                                   call->session ? call->session->pack : NULL};
    for (size_t i = 0; i < PACK_COUNT_OF(packs); i++) {
        if (packs[i])
            packs[i]->call = served;
    }
}

static enum pack_status work(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct pack_api_call *call = context;
    call->arena = arena;
    call->error = error;
    call->thread = pthread_self();
    serve(call, call);
    return call->work(call);
}

enum pack_status pack_call(struct pack_api_call *call, struct pack_answer **out_answer,
                           struct pack_error *out_error)
{
    struct pack_error error = {""};
    call->host_locale = uselocale((locale_t)0);
    struct pack_answer *answer = call->answer = pack_object_create(sizeof *answer);
    enum pack_status status = answer ? pack_arena_guard(answer->object.arena, adopt, call, &error)
                                     : pack_fail(&error, PACK_FAILED, "out of memory");
    if (status == PACK_OK) {
        status = pack_object_enter(&answer->object, work, call, &error);
        serve(call, NULL);
        pack_options_attach(call->options, NULL);
    }
    pack_error_export(status, &error, answer ? answer->option_prefix : NULL, out_error);
    bool wanted = out_answer && answer && answer->formats && !answer->object.exhausted;
    if (out_answer)
        *out_answer = wanted ? answer : NULL;
    if (!wanted)
        pack_object_release(answer);
    return status;
}

void pack_call_notify(void *call, struct pack_event event)
{
    const struct pack_api_call *self = call;
    struct pack_options *options = self->options;
    bool stop = atomic_load(&options->cancelled);
    if (options->listener && !stop && pthread_equal(self->thread, pthread_self())) {
        if (event.kind == PACK_EVENT_NOTE)
            event.text = pack_spell_options(self->arena, event.text, options->option_prefix);
        if (event.kind != PACK_EVENT_TEXT)
            event.length = strlen(event.text);
        locale_t plain = uselocale(self->host_locale);
        stop = options->listener(&event, options->payload);
        uselocale(plain);
    }
    if (stop)
        pack_options_cancel(options); /* perhaps again: an executor forgets it between requests */
}

enum pack_status pack_call_progress(struct pack_api_call *call, const char *phase)
{
    pack_call_notify(call, (struct pack_event){PACK_EVENT_PROGRESS, .text = phase});
    return pack_options_status(call->options, call->error);
}

void pack_call_answer(struct pack_api_call *call, const struct pack_answer_format *formats,
                      const void *content)
{
    call->answer->formats = formats;
    call->answer->content = content;
}

void pack_call_add_diagnostics(struct pack_api_call *call, const struct pack_outcome *outcome)
{
    PACK_EACH (finding, outcome->findings) {
        struct pack_span span = finding->place.span;
        struct pack_diagnostic diagnostic = {
            .rule = finding->rule->id,
            .severity = pack_severity_name(finding->severity),
            .message = pack_finding_message(call->arena, finding),
            .help = finding->help,
            .file = span.file ? span.file : ".",
            .line = span.line,
            .column = span.line && !span.column ? 1 : span.column,
        };
        PACK_APPEND(call->arena, call->answer->diagnostics, diagnostic);
    }
}

void pack_answer_free(struct pack_answer *answer)
{
    pack_object_release(answer);
}

const struct pack_component *pack_answer_component(const struct pack_answer *answer, size_t index)
{
    return RECORD(answer, components, index);
}

const struct pack_diagnostic *pack_answer_diagnostic(const struct pack_answer *answer, size_t index)
{
    return RECORD(answer, diagnostics, index);
}

const struct pack_tokens *pack_answer_tokens(const struct pack_answer *answer, size_t index)
{
    return RECORD(answer, token_lists, index);
}

const struct pack_array *pack_answer_output(const struct pack_answer *answer, size_t index)
{
    return RECORD(answer, outputs, index);
}

struct writing {
    struct pack_answer *answer;
    const char *format;
    unsigned flags;
    FILE *out;
    struct pack_slice rendered;
};

static enum pack_status write_out(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct writing *writing = context;
    const struct pack_answer *answer = writing->answer;
    struct pack_suggestion nearest = {.wanted = writing->format};
    const struct pack_answer_format *format = answer->formats;
    for (; format->name && !pack_streq(format->name, writing->format); format++)
        pack_suggest_offer(&nearest, format->name);
    if (!format->name)
        return pack_streq(writing->format, "remarks")
                   ? PACK_OK
                   : pack_refuse_unknown(error, "format", &nearest);
    struct pack_terminal out = {writing->out, writing->flags & PACK_WRITE_COLOR,
                                writing->flags & PACK_WRITE_TERMINAL};
    struct pack_rendering rendering = {pack_arena_child(arena), &out,
                                       writing->flags & PACK_WRITE_VERBOSE, answer->option_prefix};
    format->write(&rendering, answer->content);
    pack_arena_destroy(rendering.arena);
    return PACK_OK;
}

struct memory_stream {
    FILE *file;
    char *text;
    size_t length;
};

static void close_stream(void *context)
{
    struct memory_stream *stream = context;
    fclose(stream->file);
    free(stream->text);
}

static enum pack_status render(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct writing *writing = context;
    struct memory_stream *stream = PACK_NEW(arena, struct memory_stream);
    writing->out = stream->file = open_memstream(&stream->text, &stream->length);
    if (!stream->file)
        pack_arena_exhausted(arena);
    pack_arena_defer(arena, close_stream, stream);
    PACK_TRY(write_out(arena, writing, error));
    if (fflush(stream->file) != 0 || ferror(stream->file))
        pack_arena_exhausted(arena);
    writing->rendered = (struct pack_slice){stream->text, stream->length};
    return PACK_OK;
}

static enum pack_status enter(struct writing *writing, bool has_destination, pack_job job,
                              struct pack_error *out_error)
{
    struct pack_error error = {"an answer, a format and a destination are needed"};
    enum pack_status status = PACK_FAILED;
    if (writing->answer && writing->format && has_destination)
        status = pack_object_enter(&writing->answer->object, job, writing, &error);
    return pack_error_export(status, &error, NULL, out_error);
}

enum pack_status pack_answer_write(struct pack_answer *answer, const char *format, unsigned flags,
                                   FILE *out, struct pack_error *error)
{
    return enter(&(struct writing){answer, format, flags, .out = out}, out, write_out, error);
}

enum pack_status pack_answer_render(struct pack_answer *answer, const char *format, unsigned flags,
                                    const char **out_text, size_t *out_length,
                                    struct pack_error *error)
{
    struct writing writing = {answer, format, .flags = flags};
    PACK_TRY(enter(&writing, out_text, render, error));
    *out_text = writing.rendered.data;
    if (out_length)
        *out_length = writing.rendered.length;
    return PACK_OK;
}
