#include "help.h"

#include "base/table.h"
#include "config.h"

const char *const program_examples[] = {
    "see what a pack is made of",
    "components ./model",
    "find what is wrong with it",
    "validate ./model",
    "generate some text",
    "run ./model --prompt 'Hello'",
    NULL,
};

const char *const exit_meanings[] = {
    [PACK_OK] = "success",
    [PACK_INVALID] = "the pack is at fault",
    [PACK_FAILED] = "a wrong call, or trouble with the machine",
    [PACK_UNSUPPORTED] = "nothing is wrong, but this installation cannot do it",
};

static void heading(const struct pack_terminal *out, const char *title)
{
    pack_print(out, PACK_STYLE_BOLD, "\n%s:", title);
    fputc('\n', out->file);
}

const char *help_option(struct pack_arena *arena, const struct option_spec *option)
{
    struct pack_buffer text = {.arena = arena};
    pack_buffer_puts(&text, option->help);
    struct pack_strings choices = pack_words(arena, option->choices ? option->choices : "");
    for (size_t i = 0; i < choices.count; i++)
        pack_buffer_printf(&text, "%s%s", i ? ", " : " (", choices.items[i]);
    pack_buffer_puts(&text, choices.count ? ")" : "");
    return pack_buffer_text(&text);
}

static void add_options(struct pack_table *table, const struct option_spec *options)
{
    for (const struct option_spec *option = options; option && option->name; option++) {
        pack_table_row(table);
        pack_table_cell(table, PACK_STYLE_NOTE, "--%s%s%s", option->name, option->value ? " " : "",
                        option->value ? option->value : "");
        pack_table_cell(table, PACK_STYLE_PLAIN, "%s", help_option(table->arena, option));
    }
}

static void print_examples(const struct pack_terminal *out, const char *command,
                           const char *const *examples)
{
    if (!examples || !*examples)
        return;
    heading(out, "Examples");
    for (; *examples; examples += 2) {
        pack_print(out, PACK_STYLE_DIM, "  # %s", examples[0]);
        fprintf(out->file, "\n  " PACK_PROGRAM_NAME "%s%s%s%s\n", *command ? " " : "", command,
                *examples[1] ? " " : "", examples[1]);
    }
}

void help_program(struct pack_arena *arena, const struct pack_terminal *out)
{
    fputs(PACK_PROGRAM_NAME ": " PROGRAM_SUMMARY "\n\n", out->file);
    pack_print(out, PACK_STYLE_BOLD, "Usage:");
    fputs(" " PACK_PROGRAM_NAME " COMMAND [OPTIONS]\n", out->file);

    heading(out, "Commands");
    struct pack_table commands = {.arena = arena, .indent = 2};
    for (const struct command *const *command = all_commands; *command; command++) {
        pack_table_row(&commands);
        pack_table_cell(&commands, PACK_STYLE_NOTE, "%s", (*command)->name);
        pack_table_cell(&commands, PACK_STYLE_PLAIN, "%s", (*command)->summary);
    }
    pack_table_print(&commands, out);

    heading(out, "Options");
    struct pack_table options = {.arena = arena, .indent = 2};
    add_options(&options, common_options);
    add_options(&options, program_options);
    pack_table_print(&options, out);

    print_examples(out, "", program_examples);
    heading(out, "Exit status");
    for (size_t status = 0; status < PACK_COUNT_OF(exit_meanings); status++)
        fprintf(out->file, "  %zu  %s\n", status, exit_meanings[status]);
    fputs("\nA pack is a directory, an archive of one, or a metadata file or graph inside one.\n"
          "Run `" PACK_PROGRAM_NAME " help COMMAND` for a command's options.\n",
          out->file);
}

void help_usage(const struct pack_terminal *out, const struct command *command)
{
    pack_print(out, PACK_STYLE_BOLD, "Usage:");
    fprintf(out->file, " " PACK_PROGRAM_NAME " %s%s%s [OPTIONS]\n", command->name,
            *command->operands ? " " : "", command->operands);
}

void help_command(struct pack_arena *arena, const struct pack_terminal *out,
                  const struct command *command)
{
    fprintf(out->file, PACK_PROGRAM_NAME " %s: %s\n\n", command->name, command->summary);
    help_usage(out, command);
    fputc('\n', out->file);
    pack_print_wrapped(out, 0, command->description);

    heading(out, "Options");
    struct pack_table options = {.arena = arena, .indent = 2};
    add_options(&options, command->options);
    add_options(&options, common_options);
    pack_table_print(&options, out);
    print_examples(out, command->name, command->examples);
}
