#include "format/onnx/port_names.h"

#include <stdlib.h>
#include <string.h>

#define PAST "past"
#define PAST_CACHE "past_key_values"
#define PRESENT "present"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    LONGEST_LAYER = 9 /* digits */
};

bool pack_name_is_numbered(const char *name)
{
    return strpbrk(name, PACK_DIGITS) != NULL;
}

const char *pack_name_last_part(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot ? dot + 1 : name;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static int64_t read_layer(const char *name)
{
    const char *digits = name + strcspn(name, PACK_DIGITS);
    size_t length = strspn(digits, PACK_DIGITS);
    if (length == 0 || length > LONGEST_LAYER || pack_name_is_numbered(digits + length))
        return PACK_UNKNOWN;
    return strtol(digits, NULL, 10);
}

/* The last word that names a role decides, but `key_values` names both. */
static const char *read_role(const char *name)
{
    static const char both[] = "key_value";
    const char *role = NULL;
    while (*(name += strcspn(name, LETTERS))) {
        size_t length = strspn(name, LETTERS);
        if (strncmp(name, both, strlen(both)) == 0)
            length = strlen(both) + strspn(name + strlen(both), LETTERS);
        else if (is_word(name, length, "key") || is_word(name, length, "k"))
            role = "key";
        else if (is_word(name, length, "value") || is_word(name, length, "v"))
            role = "value";
        name += length;
    }
    return role;
}

struct pack_port_hint pack_port_hint(const char *name)
{
    return name ? (struct pack_port_hint){read_role(name), read_layer(name)}
                : (struct pack_port_hint){NULL, PACK_UNKNOWN};
}

bool pack_template_is_valid(const char *pattern)
{
    const char *mark = pattern ? strchr(pattern, '%') : NULL;
    return mark && mark[1] == 'd' && !strchr(mark + 2, '%');
}

char *pack_template_expand(struct pack_arena *arena, const char *pattern, int64_t layer)
{
    size_t before = strcspn(pattern, "%");
    return pack_format(arena, "%.*s%lld%s", (int)before, pattern, (long long)layer,
                       pattern + before + 2);
}

int64_t pack_template_match(const char *pattern, const char *name)
{
    if (!pack_template_is_valid(pattern))
        return -1;
    size_t before = strcspn(pattern, "%"), fixed = strlen(pattern) - 2, length = strlen(name);
    if (length <= fixed || length - fixed > LONGEST_LAYER || strncmp(name, pattern, before) != 0)
        return -1;
    char digits[LONGEST_LAYER + 1] = "";
    size_t count = length - fixed;
    memcpy(digits, name + before, count);
    if (strspn(digits, PACK_DIGITS) < count || (count > 1 && digits[0] == '0') ||
        strcmp(name + before + count, pattern + before + 2) != 0)
        return -1;
    return strtol(digits, NULL, 10);
}

enum pack_past_kind pack_past_kind(const char *input)
{
    if (!pack_starts_with(input, PAST))
        return PACK_PAST_NONE;
    if (!pack_starts_with(input, PAST_CACHE) || pack_ends_with(input, "_state"))
        return PACK_PAST_OTHER;
    return strstr(input, ".encoder.") ? PACK_PAST_CROSS : PACK_PAST_SELF;
}

const char *pack_present_name(struct pack_arena *arena, const char *input)
{
    return pack_format(arena, PRESENT "%s",
                       input + strlen(pack_starts_with(input, PAST_CACHE) ? PAST_CACHE : PAST));
}

bool pack_graph_takes_past(const struct pack_graph *graph, enum pack_past_kind kind)
{
    PACK_EACH (port, graph->main->inputs) {
        if (pack_past_kind(port->name) == kind)
            return true;
    }
    return false;
}

bool pack_graph_gives_present(const struct pack_graph *graph)
{
    PACK_EACH (port, graph->main->outputs) {
        if (pack_starts_with(port->name, PRESENT))
            return true;
    }
    return false;
}

bool pack_graph_follows_encoder(const struct pack_graph *graph)
{
    return pack_graph_input(graph, "encoder_hidden_states") ||
           pack_graph_takes_past(graph, PACK_PAST_CROSS);
}
