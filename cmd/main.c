/* Chooses the command, runs it under a guard, and reports how it ended. The locale stays "C". */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ask.h"
#include "base/text.h"
#include "config.h"
#include "help.h"
#include "progress.h"

struct program {
    char **words; /* after the program's name */
    struct invocation call;
    const char *failure_schema; /* set when a failure is to be printed as JSON too */
    bool misused;               /* the command line could not be understood */
    struct pack_error failure;
};

static struct pack_terminal terminal_for(FILE *file, const char *when)
{
    bool interactive = isatty(fileno(file));
    const char *no_color = getenv("NO_COLOR");
    bool automatic = interactive && !(no_color && *no_color) && !pack_streq(getenv("TERM"), "dumb");
    bool color = pack_streq(when, "always") || (automatic && !pack_streq(when, "never"));
    return (struct pack_terminal){file, color, interactive};
}

static void choose_color(struct invocation *call, const char *when)
{
    call->out = terminal_for(stdout, when);
    call->err = terminal_for(stderr, when);
}

static char *remove_word(char **word)
{
    char *removed = *word;
    for (; *word; word++)
        word[0] = word[1];
    return removed;
}

static bool is_selftest(const char *word)
{
    return pack_is_one_of(word, "--selftest --self-test");
}

/* Takes the first word that is not a common option out of the line. NULL if there is none. */
static const char *take_command_word(char **word)
{
    for (; *word; word++) {
        if (pack_streq(*word, "--color") && word[1])
            word++;
        else if (!pack_is_one_of(*word, "--help -h --json") && !pack_starts_with(*word, "--color="))
            return remove_word(word);
    }
    return NULL;
}

/* Scripts written for the older component lister call `components --selftest`. */
static bool take_selftest_flag(char **word)
{
    for (; *word && !pack_streq(*word, "--"); word++) {
        if (is_selftest(*word))
            return remove_word(word) != NULL;
    }
    return false;
}

static enum pack_status find_command(struct program *program, const char *name)
{
    struct invocation *call = &program->call;
    if (is_selftest(name) ||
        (pack_streq(name, components_command.name) && take_selftest_flag(program->words)))
        name = selftest_command.name;
    struct pack_suggestion nearest = {.wanted = name};
    const char *completed = NULL;
    for (const struct command *const *command = all_commands; *command; command++) {
        if (pack_streq(name, (*command)->name)) {
            call->command = *command;
            return PACK_OK;
        }
        pack_suggest_offer(&nearest, (*command)->name);
        if (*name && pack_starts_with((*command)->name, name))
            completed = (*command)->name;
    }
    static const char *const others[] = {"help", "--help", "--version", "--selftest"};
    for (size_t i = 0; i < PACK_COUNT_OF(others); i++)
        pack_suggest_offer(&nearest, others[i]);
    if (pack_is_one_of(name, "check lint verify"))
        completed = validate_command.name;
    nearest.best = completed ? completed : nearest.best;
    program->misused = true;
    return pack_refuse_unknown(call->error, *name == '-' ? "option" : "command", &nearest);
}

/* Without a command there is only help to give, and it is an error unless it was asked for. */
static enum pack_status run_without_command(struct program *program, bool wants_help)
{
    static const struct command none = {.name = "help"};
    struct invocation call = program->call;
    call.command = &none;
    PACK_TRY(options_parse(&call, program->words));
    choose_color(&call, option_text(&call, "color"));
    wants_help |= option_given(&call, "help");
    help_program(call.arena, wants_help ? &call.out : &call.err);
    return wants_help ? PACK_OK : PACK_FAILED;
}

static enum pack_status dispatch(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct program *program = context;
    struct invocation *call = &program->call;
    call->arena = arena;
    call->error = error;

    const char *name = take_command_word(program->words);
    bool wants_help = pack_streq(name, "help");
    if (wants_help)
        name = take_command_word(program->words);
    if (!name)
        return run_without_command(program, wants_help);
    if (pack_is_one_of(name, "--version -V version")) {
        fputs(PACK_PROGRAM_NAME " " PACK_VERSION "\n", call->out.file);
        return PACK_OK;
    }
    PACK_TRY(find_command(program, name));

    enum pack_status parsed = options_parse(call, program->words);
    choose_color(call, option_text(call, "color"));
    if (wants_help || option_given(call, "help")) {
        *error->message = '\0';
        help_command(arena, &call->out, call->command);
        return PACK_OK;
    }
    if (option_given(call, "json") || pack_streq(option_text(call, "format"), "json"))
        program->failure_schema = call->command->json_schema;
    program->misused = parsed != PACK_OK;
    PACK_TRY(parsed);
    PACK_TRY(begin_asking(call));
    enum pack_status status = call->command->run(call);
    progress_clear(call);
    flush_output(call);
    return status;
}

static enum pack_status print_failure(struct pack_arena *arena, void *context,
                                      struct pack_error *error)
{
    (void)error;
    const struct program *program = context;
    const struct command *command = program->call.command;
    const struct pack_terminal *err = &program->call.err;
    if (program->call.cut_short && err->interactive)
        fputc('\n', err->file);
    pack_print_error(arena, err, program->failure.message);
    if (program->misused) {
        if (command)
            help_usage(err, command);
        fprintf(err->file, "Run `" PACK_PROGRAM_NAME " %s%s--help` for more.\n",
                command ? command->name : "", command ? " " : "");
    }
    if (program->failure_schema && !program->call.answered) {
        FILE *out = program->call.out.file;
        fprintf(out, "{\n  \"schema\": \"%s\",\n  \"error\": ", program->failure_schema);
        pack_print_json_string(out, pack_text_of(program->failure.message));
        fputs("\n}\n", out);
    }
    return PACK_OK;
}

int main(int argc, char **argv)
{
    /* A failed write then returns, and temporary files are removed as on any other failure. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct program program = {.words = argv + (argc > 0)};
    choose_color(&program.call, NULL);
    enum pack_status status = pack_arena_run(dispatch, &program, &program.failure);
    if (status != PACK_OK && *program.failure.message) {
        struct pack_error error;
        if (pack_arena_run(print_failure, &program, &error) != PACK_OK)
            fprintf(stderr, "error: %s\n", error.message);
    }
    flush_output(&program.call);
    /* A reader that has left, such as `head`, needs no message; but the run is no success. */
    if (program.call.write_error && program.call.write_error != EPIPE)
        fprintf(stderr, "error: cannot write the output: %s\n", strerror(program.call.write_error));
    return (int)(program.call.write_error ? PACK_FAILED : status);
}
