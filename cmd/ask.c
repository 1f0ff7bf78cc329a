#include "ask.h"

#include <string.h>

#include "progress.h"

static void free_options(void *options)
{
    pack_options_free(options);
}

static void free_answer(void *call)
{
    pack_answer_free(((struct invocation *)call)->answer);
}

static void free_pack(void *pack)
{
    pack_handle_free(pack);
}

enum pack_status begin_asking(struct invocation *call)
{
    call->options = pack_options_create();
    if (!call->options)
        pack_arena_exhausted(call->arena);
    pack_arena_defer(call->arena, free_options, call->options);
    pack_arena_defer(call->arena, free_answer, call);
    pack_options_listen(call->options, progress_listen, call);
    return pack_options_set(call->options, "option_prefix", "--", call->error);
}

static enum pack_status hand_over(struct invocation *call, const char *name, const char *flag,
                                  const char *value)
{
    if (!pack_streq(value, "-") || !pack_is_one_of(flag, "prompt request image audio expect"))
        return pack_options_set(call->options, name, value, call->error);
    if (feof(stdin))
        return pack_fail(call->error, PACK_FAILED, "--%s - can be given only once", flag);
    return pack_options_read(call->options, name, stdin, call->error);
}

enum pack_status hand_over_options(struct invocation *call)
{
    const char *name;
    for (size_t i = 0; (name = pack_options_name(i)); i++) {
        char *flag = pack_strdup(call->arena, name);
        for (char *at = flag; (at = strchr(at, '_'));)
            *at = '-';
        PACK_EACH (value, *option_all(call, flag))
            PACK_TRY(hand_over(call, name, flag, *value));
    }
    return PACK_OK;
}

enum pack_status load_settings(struct invocation *call)
{
    if (option_given(call, "no-config"))
        return PACK_OK;
    return pack_options_load(call->options, PACK_SETTINGS_FILE, call->error);
}

enum pack_status open_operand(struct invocation *call, size_t index, struct pack_handle **out_pack)
{
    PACK_TRY(pack_handle_open(call->operands.items[index], out_pack, call->error));
    pack_arena_defer(call->arena, free_pack, *out_pack);
    return PACK_OK;
}

enum pack_status ask_pack(struct invocation *call, pack_question question)
{
    struct pack_handle *pack;
    PACK_TRY(hand_over_options(call));
    PACK_TRY(open_operand(call, 0, &pack));
    return question(pack, call->options, &call->answer, call->error);
}

enum pack_status write_answer(struct invocation *call, const char *format,
                              const struct pack_terminal *terminal)
{
    unsigned flags = (terminal->color ? PACK_WRITE_COLOR : 0) |
                     (terminal->interactive ? PACK_WRITE_TERMINAL : 0) |
                     (option_given(call, "verbose") ? PACK_WRITE_VERBOSE : 0);
    struct pack_error failure;
    progress_clear(call);
    if (call->answer &&
        pack_answer_write(call->answer, format, flags, terminal->file, &failure) != PACK_OK)
        return pack_fail(call->error, PACK_FAILED, "%s", failure.message);
    return PACK_OK;
}

enum pack_status print_answer(struct invocation *call, const char *format, enum pack_status status)
{
    if (!call->answer)
        return status;
    PACK_TRY(write_answer(call, format, &call->out));
    fflush(call->out.file);
    PACK_TRY(write_answer(call, "remarks", &call->err));
    if (*call->error->message) /* main would print a second JSON document */
        pack_print_error(call->arena, &call->err, call->error->message);
    *call->error->message = '\0';
    return status;
}
