#include "doc/yaml_scalar.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* `word` in lower case, capitalised, or in upper case. */
static bool spells(const char *text, const char *word, const char *upper)
{
    return strcmp(text + 1, word + 1) == 0 || strcmp(text, upper) == 0;
}

static bool parse_prefixed(const char *digits, bool negative, int64_t *out)
{
    int base = digits[1] == 'x' ? 16 : digits[1] == 'o' ? 8 : digits[1] == 'b' ? 2 : 0;
    const char *allowed = base == 16 ? "0123456789abcdefABCDEF" : base == 8 ? "01234567" : "01";
    if (!base || !is_made_of(digits + 2, allowed))
        return false;
    errno = 0;
    unsigned long long magnitude = strtoull(digits + 2, NULL, base);
    return errno == 0 && pack_mul_fits(magnitude, negative ? -1 : 1, out);
}

static void resolve_number(struct pack_node *node)
{
    const char *text = node->text, *digits = text + (*text == '-' || *text == '+');
    if (digits[0] == '0' && is_made_of(digits + 1, PACK_DIGITS))
        return; /* `007` is text, neither octal nor decimal */
    if (pack_parse_int(text, &node->integer) ||
        (digits[0] == '0' && parse_prefixed(digits, *text == '-', &node->integer))) {
        node->kind = PACK_NODE_INT;
    } else if (pack_parse_real(text, &node->real)) {
        node->kind = PACK_NODE_REAL;
    } else if (pack_is_one_of(digits, ".inf .Inf .INF")) {
        node->kind = PACK_NODE_REAL;
        node->real = *text == '-' ? -INFINITY : INFINITY;
    } else if (pack_is_one_of(text, ".nan .NaN .NAN")) {
        node->kind = PACK_NODE_REAL;
        node->real = NAN;
    }
}

void pack_yaml_resolve(struct pack_node *node)
{
    const char *text = node->text;
    int letter = *text | 0x20;
    if (!*text || (*text == '~' && !text[1]) || (letter == 'n' && spells(text, "null", "NULL"))) {
        node->kind = PACK_NODE_NULL;
    } else if ((letter == 't' && spells(text, "true", "TRUE")) ||
               (letter == 'f' && spells(text, "false", "FALSE"))) {
        node->kind = PACK_NODE_BOOL;
        node->boolean = letter == 't';
    } else if (*text >= '+' && *text <= '9') {
        resolve_number(node);
    }
}
