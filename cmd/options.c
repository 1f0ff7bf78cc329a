/* Reading a command line against a command's table of options. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "command.h"

static size_t count_options(const struct option_spec *options)
{
    size_t count = 0;
    while (options && options[count].name)
        count++;
    return count;
}

/* The command's own options, then the common ones, then a zeroed row. */
static const struct option_spec *option_at(const struct command *command, size_t index)
{
    size_t own = count_options(command->options);
    return index < own ? &command->options[index] : &common_options[index - own];
}

/* The zeroed row's when there is no such option. Its values stay empty. */
static size_t index_of(const struct command *command, const char *name)
{
    size_t index = 0;
    while (option_at(command, index)->name && !pack_streq(option_at(command, index)->name, name))
        index++;
    return index;
}

static enum pack_status refuse_option(struct invocation *call, const char *word)
{
    struct pack_suggestion nearest = {.wanted = word};
    const char *completed = NULL;
    for (size_t i = 0; option_at(call->command, i)->name; i++) {
        const char *flag = pack_format(call->arena, "--%s", option_at(call->command, i)->name);
        pack_suggest_offer(&nearest, flag);
        if (!completed && pack_starts_with(flag + 2, word + strspn(word, "-")))
            completed = flag;
    }
    /* The dashes make short words look closer than they are. */
    if (nearest.distance * 3 > strlen(word + strspn(word, "-")) + 1)
        nearest.best = NULL;
    nearest.best = completed ? completed : nearest.best;
    return pack_refuse_unknown(call->error, "option", &nearest);
}

static enum pack_status refuse_choice(struct invocation *call, const struct option_spec *option,
                                      const char *value)
{
    struct pack_strings choices = pack_words(call->arena, option->choices);
    struct pack_suggestion nearest = {.wanted = value};
    PACK_EACH (choice, choices)
        pack_suggest_offer(&nearest, *choice);
    if (nearest.best)
        return pack_refuse_unknown(call->error, pack_format(call->arena, "--%s", option->name),
                                   &nearest);
    return pack_fail(call->error, PACK_FAILED, "unknown --%s `%s`; the choices are %s",
                     option->name, value, pack_quote_list(call->arena, &choices, choices.count));
}

/* Takes the option at `*words`, and moves on to its value if that is a word of its own. */
static enum pack_status take_option(struct invocation *call, char *const **words)
{
    const char *word = pack_streq(**words, "-h") ? "--help" : **words;
    const char *flag = pack_strndup(call->arena, word, strcspn(word, "="));
    const char *value = word[strlen(flag)] ? word + strlen(flag) + 1 : NULL;
    size_t index = index_of(call->command, pack_starts_with(flag, "--") ? flag + 2 : NULL);
    const struct option_spec *option = option_at(call->command, index);
    if (!option->name)
        return refuse_option(call, flag);
    if (!option->value && value)
        return pack_fail(call->error, PACK_FAILED, "%s takes no value", flag);
    if (option->value && !value) {
        if (!(*words)[1])
            return pack_fail(call->error, PACK_FAILED, "%s needs a value: %s %s", flag, flag,
                             option->value);
        value = *++*words;
    }
    if (option->choices && !pack_is_one_of(value, option->choices))
        return refuse_choice(call, option, value);
    PACK_APPEND(call->arena, call->values[index], value ? value : "true");
    return PACK_OK;
}

static enum pack_status check_operands(struct invocation *call)
{
    const struct command *command = call->command;
    if (call->operands.count < command->least_operands)
        return pack_fail(call->error, PACK_FAILED, "`%s` needs %s", command->name,
                         command->operands);
    if (call->operands.count > command->most_operands)
        return pack_fail(call->error, PACK_FAILED, "unexpected argument `%s`",
                         call->operands.items[command->most_operands]);
    return PACK_OK;
}

enum pack_status options_parse(struct invocation *call, char *const *words)
{
    size_t rows = index_of(call->command, NULL) + 1;
    call->values = PACK_NEW_ARRAY(call->arena, struct pack_strings, rows);
    struct pack_error first_mistake = {{0}};
    bool only_operands = false;
    for (; *words; words++) {
        if (only_operands || **words != '-' || pack_streq(*words, "-"))
            PACK_APPEND(call->arena, call->operands, *words);
        else if (pack_streq(*words, "--"))
            only_operands = true;
        else if (take_option(call, &words) != PACK_OK && !*first_mistake.message)
            first_mistake = *call->error;
    }
    *call->error = first_mistake;
    return *first_mistake.message ? PACK_FAILED : check_operands(call);
}

const struct pack_strings *option_all(const struct invocation *call, const char *name)
{
    return &call->values[index_of(call->command, name)];
}

bool option_given(const struct invocation *call, const char *name)
{
    return option_all(call, name)->count > 0;
}

const char *option_text(const struct invocation *call, const char *name)
{
    const struct pack_strings *values = option_all(call, name);
    return values->count ? values->items[values->count - 1] : NULL;
}

enum pack_status option_real(struct invocation *call, const char *name, double least, double most,
                             double *out)
{
    const char *text = option_text(call, name);
    double value;
    if (!text)
        return PACK_OK;
    if (!pack_parse_real(text, &value) || value < least || value > most)
        return pack_fail(call->error, PACK_FAILED, "--%s takes a number from %g to %g, not `%s`",
                         name, least, most, text);
    *out = value;
    return PACK_OK;
}

enum pack_status option_format(struct invocation *call, const char **out)
{
    const char *format = option_text(call, "format");
    bool json = option_given(call, "json");
    if (json && format && !pack_streq(format, "json"))
        return pack_fail(call->error, PACK_FAILED, "--json contradicts --format %s", format);
    *out = json ? "json" : format ? format : "text";
    return PACK_OK;
}
