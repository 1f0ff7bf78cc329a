/* Reads the role and the layer out of a port's name. */
#include "check/port_name.h"

#include <string.h>

#include "base/str.h"
#include "base/type.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    LONGEST_LAYER = 9
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static int64_t read_layer(const char *name)
{
    const char *digits = name + strcspn(name, PACK_DIGITS);
    size_t length = strspn(digits, PACK_DIGITS);
    if (length == 0 || length > LONGEST_LAYER || strpbrk(digits + length, PACK_DIGITS))
        return PACK_UNKNOWN;
    int64_t layer = 0;
    for (size_t i = 0; i < length; i++)
        layer = layer * 10 + (digits[i] - '0');
    return layer;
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
