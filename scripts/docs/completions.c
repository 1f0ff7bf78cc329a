/* Completions for bash, zsh and fish. */
#include <string.h>

#include "generate.h"
#include "render/rules.h"

/* What a word may be. Lists of words are separated by spaces. */
struct completion {
    const char *words;
    bool rules, files;
};

struct options {
    const struct option_spec **items;
    size_t count, capacity;
};

static struct completion complete_word(const char *placeholder, const char *choices)
{
    if (choices)
        return (struct completion){.words = choices};
    return (struct completion){
        .rules = strstr(placeholder, "RULE"),
        .files = strstr(placeholder, "PACK") || pack_is_one_of(placeholder, "FILE DIR TARGET"),
    };
}

static struct options options_of(const struct page *page, const struct option_spec *own)
{
    struct options options = {0};
    for (const struct option_spec *option = own; option && option->name; option++)
        PACK_APPEND(page->arena, options, option);
    for (const struct option_spec *option = common_options; option->name; option++)
        PACK_APPEND(page->arena, options, option);
    return options;
}

static const char *rule_words(const struct page *page)
{
    struct pack_buffer words = {.arena = page->arena};
    struct pack_rules rules = pack_rules_select(page->arena, NULL);
    const char *family = NULL;
    PACK_EACH (rule, rules) {
        if (!family || !pack_rule_matches(*rule, family)) {
            family = pack_rule_family(page->arena, *rule);
            pack_buffer_printf(&words, "%s%s", words.length ? " " : "", family);
        }
        pack_buffer_printf(&words, " %s", (*rule)->id);
    }
    return pack_buffer_text(&words);
}

static const char *command_words(const struct page *page)
{
    struct pack_buffer words = {.arena = page->arena};
    for (const struct command *const *command = all_commands; *command; command++)
        pack_buffer_printf(&words, "%s%s", words.length ? " " : "", (*command)->name);
    return pack_buffer_text(&words);
}

/* For use between single quotes, with a backslash before each of `special`. */
static const char *quoted(const struct page *page, const char *text, const char *special)
{
    struct pack_buffer result = {.arena = page->arena};
    for (; *text; text++) {
        if (*text == '\'')
            pack_buffer_puts(&result, "'\\''");
        else
            pack_buffer_printf(&result, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
    return pack_buffer_text(&result);
}

static void bash_choice(const struct page *page, const char *pattern, struct completion completion)
{
    const char *words = completion.rules ? "$rules" : completion.words ? completion.words : "";
    fprintf(page->file, "        %s) %s%s%s ;;\n", pattern,
            completion.files ? "return" : "words=\"", completion.files ? "" : words,
            completion.files ? "" : "\"");
}

static void bash_command(const struct page *page, const char *name, const struct option_spec *own,
                         struct completion operands)
{
    struct options options = options_of(page, own);
    struct pack_buffer flags = {.arena = page->arena};
    fprintf(page->file, "    %s)\n        case $previous,$current in\n", name);
    PACK_EACH (item, options) {
        const struct option_spec *option = *item;
        pack_buffer_printf(&flags, "%s--%s", flags.length ? " " : "", option->name);
        if (option->value)
            bash_choice(page, pack_format(page->arena, "--%s,*", option->name),
                        complete_word(option->value, option->choices));
    }
    bash_choice(page, "*,-*", (struct completion){.words = pack_buffer_text(&flags)});
    bash_choice(page, "*", operands);
    fputs("        esac\n        ;;\n", page->file);
}

void write_bash(const struct page *page)
{
    fprintf(page->file,
            "# bash completion for %s\n"
            "_%s() {\n"
            "    local current=$2 previous=$3 command='' words='' word\n"
            "    local rules='%s'\n"
            "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
            "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
            "        [[ ' %s ' == *\" $word \"* ]] && command=$word && break\n"
            "    done\n"
            "    COMPREPLY=()\n"
            "    case $command in\n",
            page->program, page->program, rule_words(page), command_words(page));
    for (const struct command *const *command = all_commands; *command; command++)
        bash_command(page, (*command)->name, (*command)->options,
                     complete_word((*command)->operands, NULL));
    bash_command(page, "*", program_options, (struct completion){.words = command_words(page)});
    fprintf(page->file,
            "    esac\n"
            "    compopt +o default 2>/dev/null\n"
            "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
            "}\n"
            "complete -o default -F _%s %s\n",
            page->program, page->program);
}

static const char *zsh_action(const struct page *page, struct completion completion)
{
    if (completion.words)
        return pack_format(page->arena, "(%s)", completion.words);
    return completion.files ? "_files" : completion.rules ? "_sequence compadd - $rules" : " ";
}

static void zsh_options(const struct page *page, const struct option_spec *own, const char *indent)
{
    struct options options = options_of(page, own);
    PACK_EACH (item, options) {
        const struct option_spec *option = *item;
        fprintf(page->file, " \\\n%s'%s--%s%s[%s]", indent, option->value ? "*" : "", option->name,
                option->value ? "=" : "", quoted(page, option->help, "[]:\\"));
        if (option->value)
            fprintf(page->file, ":%s:%s", quoted(page, option->value, ":"),
                    zsh_action(page, complete_word(option->value, option->choices)));
        fputc('\'', page->file);
    }
}

void write_zsh(const struct page *page)
{
    fprintf(page->file,
            "#compdef %s\n\nlocal curcontext=$curcontext state line\n"
            "local -a rules=(%s)\nlocal -a subcommands=(\n",
            page->program, rule_words(page));
    for (const struct command *const *command = all_commands; *command; command++)
        fprintf(page->file, "    '%s:%s'\n", (*command)->name,
                quoted(page, (*command)->summary, ""));
    fputs(")\n\n_arguments -C", page->file);
    zsh_options(page, program_options, "    ");
    fputs(" \\\n    '1:command:->command' '*::argument:->argument' && return\n\n"
          "case $state,$line[1] in\ncommand,* | *,help) _describe command subcommands ;;\n",
          page->file);
    for (const struct command *const *command = all_commands; *command; command++) {
        fprintf(page->file, "*,%s)\n    _arguments -S", (*command)->name);
        zsh_options(page, (*command)->options, "        ");
        fprintf(page->file, " \\\n        '*:operand:%s'\n    ;;\n",
                zsh_action(page, complete_word((*command)->operands, NULL)));
    }
    fputs("esac\n", page->file);
}

static void fish_action(const struct page *page, struct completion completion)
{
    if (completion.files)
        fputs(" -F", page->file);
    else if (completion.rules)
        fputs(" -a \"$rules\"", page->file);
    else if (completion.words)
        fprintf(page->file, " -a '%s'", completion.words);
}

static void fish_options(const struct page *page, const char *condition,
                         const struct option_spec *own)
{
    struct options options = options_of(page, own);
    PACK_EACH (item, options) {
        const struct option_spec *option = *item;
        fprintf(page->file, "complete -c %s -n '%s' -l %s -d '%s'", page->program, condition,
                option->name, quoted(page, option->help, "\\"));
        if (option->value) {
            fputs(" -r", page->file);
            fish_action(page, complete_word(option->value, option->choices));
        }
        fputc('\n', page->file);
    }
}

void write_fish(const struct page *page)
{
    const char *name = page->program;
    fprintf(page->file, "# fish completion for %s\nset -l rules %s\ncomplete -c %s -f\n", name,
            rule_words(page), name);
    fish_options(page, "__fish_use_subcommand", program_options);
    for (const struct command *const *item = all_commands; *item; item++) {
        const struct command *command = *item;
        const char *chosen =
            pack_format(page->arena, "__fish_seen_subcommand_from %s", command->name);
        fprintf(page->file, "\ncomplete -c %s -n __fish_use_subcommand -a %s -d '%s'\n", name,
                command->name, quoted(page, command->summary, "\\"));
        fprintf(page->file, "complete -c %s -n '%s'", name, chosen);
        fish_action(page, complete_word(command->operands, NULL));
        fputc('\n', page->file);
        fish_options(page, chosen, command->options);
    }
}
