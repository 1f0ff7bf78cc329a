/* Rewrites an Oniguruma pattern for PCRE2. Much of their syntax looks alike and differs in meaning,
 * so whatever is not known to carry over is refused. Syntax errors are left for PCRE2 to name. */
#include <string.h>

#include "base/text.h"
#include "text/pipeline/pattern.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define WORD_MEMBERS "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}"
/* Outside a class, Oniguruma also counts Latin-1's superscripts and fractions. */
#define WORD_CLASS WORD_MEMBERS "\\xB2\\xB3\\xB9\\xBC-\\xBE]"
#define WORD "[" WORD_CLASS

struct translation {
    const char *source, *at;
    struct pack_buffer out;
    size_t atom; /* where in `out` the item that a quantifier would repeat begins */
    bool repeated;
    size_t groups[PACK_MAX_PATTERN_DEPTH], depth;
    const char *refused;
};

static const struct {
    char letter;
    const char *outside, *inside; /* of a class; NULL where there is no equivalent */
} escapes[] = {
    {'s', "\\p{White_Space}", "\\p{White_Space}"},
    {'S', "\\P{White_Space}", "\\P{White_Space}"},
    {'w', WORD, WORD_MEMBERS},
    {'W', "[^" WORD_CLASS, NULL},
    {'b', "(?:(?<=" WORD ")(?!" WORD ")|(?<!" WORD ")(?=" WORD "))", "\\x08"},
    {'B', "(?:(?<=" WORD ")(?=" WORD ")|(?<!" WORD ")(?!" WORD "))", NULL},
    {'h', "[0-9a-fA-F]", "0-9a-fA-F"},
    {'H', "[^0-9a-fA-F]", NULL},
    {'v', "\\x0B", "\\x0B"},
};

static void refuse(struct translation *translation, size_t length)
{
    if (!translation->refused)
        translation->refused =
            pack_format(translation->out.arena, "`%.*s`", (int)length, translation->at);
    translation->at += strlen(translation->at);
}

static void rewrite(struct translation *translation, size_t length, const char *replacement)
{
    pack_buffer_puts(&translation->out, replacement);
    translation->at += length;
}

static void copy(struct translation *translation, size_t length)
{
    pack_buffer_add(&translation->out, translation->at, length);
    translation->at += length;
}

static void copy_character(struct translation *translation)
{
    size_t length = *translation->at != '\0';
    while (pack_continues_character(translation->at[length]))
        length++;
    copy(translation, length);
}

/* A bare script name means the script in Oniguruma, and its extensions too in PCRE2. */
static void translate_property(struct translation *translation)
{
    struct pack_arena *arena = translation->out.arena;
    const char *at = translation->at, *close = strchr(at, '}');
    if (at[2] != '{') {
        refuse(translation, 2);
    } else if (!close) {
        copy(translation, strlen(at));
    } else {
        bool caret = at[3] == '^';
        const char *name = pack_strndup(arena, at + 3 + caret, (size_t)(close - at) - 3 - caret);
        bool script = strlen(name) > 1 && pack_regex_is_script(arena, name);
        pack_buffer_printf(&translation->out, "\\%c{%s%s}", (at[1] == 'P') != caret ? 'P' : 'p',
                           script ? "sc:" : "", name);
        translation->at = close + 1;
    }
}

static void translate_escape(struct translation *translation, bool in_class)
{
    const char *at = translation->at;
    const char letter = at[1];
    for (size_t i = 0; i < PACK_COUNT_OF(escapes); i++) {
        const char *replacement = in_class ? escapes[i].inside : escapes[i].outside;
        if (escapes[i].letter == letter && replacement) {
            rewrite(translation, 2, replacement);
            return;
        }
    }
    bool alphabetic = (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
    size_t hex = alphabetic ? strspn(at + 2, HEX_DIGITS) : 0;
    if (letter == 'p' || letter == 'P') {
        translate_property(translation);
    } else if (letter == 'u' && hex >= 4) {
        rewrite(translation, 6, pack_format(translation->out.arena, "\\x{%.4s}", at + 2));
    } else if (letter == 'x' && at[2] == '{' && strchr(at, '}')) {
        copy(translation, (size_t)(strchr(at, '}') - at) + 1);
    } else if (letter == 'x' && hex >= 2 && at[2] < '8') { /* higher ones are raw bytes there */
        copy(translation, 4);
    } else if (alphabetic && !strchr("tnrfaedDAzZR", letter)) {
        refuse(translation, 2);
    } else {
        copy(translation, 1);
        copy_character(translation);
    }
}

/* A class nested in another adds its members, so its brackets can go. */
static void translate_class(struct translation *translation)
{
    copy(translation, translation->at[1] == '^' ? 2 : 1);
    if (*translation->at == ']')
        copy(translation, 1);
    for (size_t depth = 1; depth && *translation->at;) {
        const char *at = translation->at;
        if (pack_starts_with(at, "&&") || pack_starts_with(at, "[^") ||
            pack_starts_with(at, "[:") || pack_starts_with(at, "[]")) {
            refuse(translation, 2);
        } else if (*at == '\\') {
            translate_escape(translation, true);
        } else if (*at == '[') {
            depth++;
            rewrite(translation, 1, "");
        } else if (*at == ']') {
            rewrite(translation, 1, --depth ? "" : "]");
        } else if (strchr(".:=^", *at) ||
                   (*at == '-' && (strchr("[]", at[-1]) || strchr("[]", at[1])))) {
            pack_buffer_putc(&translation->out, '\\');
            copy(translation, 1);
        } else {
            copy_character(translation);
        }
    }
}

/* Oniguruma's option `m` is PCRE2's `s`. Options without a group differ in reach, except at the
 * start. */
static void translate_options(struct translation *translation)
{
    size_t length = 2 + strspn(translation->at + 2, "im-");
    char end = translation->at[length];
    if (end != ':' && (end != ')' || translation->at != translation->source)) {
        refuse(translation, length + (end > 0));
        return;
    }
    for (; length; length--) {
        if (*translation->at == 'm')
            rewrite(translation, 1, "s");
        else
            copy(translation, 1);
    }
}

static void open_group(struct translation *translation)
{
    const char *at = translation->at;
    if (translation->depth == PACK_MAX_PATTERN_DEPTH) {
        translation->refused = pack_format(translation->out.arena, "nesting deeper than %d groups",
                                           PACK_MAX_PATTERN_DEPTH);
        return;
    }
    translation->groups[translation->depth++] = translation->out.length;
    if (at[1] == '*')
        refuse(translation, 2);
    else if (at[1] != '?')
        copy(translation, 1);
    else if (at[2] && strchr(":=!><", at[2]))
        copy(translation, 3);
    else
        translate_options(translation);
}

/* The length of the quantifier at `at`, without a suffix; 0 if there is none. */
static size_t quantifier_length(const char *at)
{
    if (*at != '{')
        return *at == '*' || *at == '+' || *at == '?';
    size_t least = strspn(at + 1, PACK_DIGITS), length = 1 + least, most = 0;
    if (at[length] == ',') {
        most = strspn(at + length + 1, PACK_DIGITS);
        length += 1 + most;
    }
    return at[length] == '}' && least + most ? length + 1 : 0;
}

/* Quantifiers stack in Oniguruma: `x{1,3}+` repeats `x{1,3}`, and `x{2}?` makes it optional. */
static void translate_quantifier(struct translation *translation, size_t length)
{
    struct pack_buffer *out = &translation->out;
    const char *at = translation->at;
    if (translation->repeated) {
        size_t atom_length = out->length - translation->atom;
        pack_buffer_puts(out, "(?:)");
        char *atom = out->data + translation->atom;
        memmove(atom + 3, atom, atom_length);
        atom[0] = '(', atom[1] = '?', atom[2] = ':';
        atom[3 + atom_length] = ')';
    }
    translation->repeated = true;
    bool lazy = at[length] == '?' && (*at != '{' || memchr(at, ',', length));
    bool possessive = at[length] == '+' && *at != '{';
    if (pack_starts_with(at, "{,")) {
        rewrite(translation, 1, "{0");
        length--;
    }
    copy(translation, length + (lazy || possessive));
}

static void translate_atom(struct translation *translation)
{
    translation->atom = translation->out.length;
    translation->repeated = false;
    if (*translation->at == '\\') {
        translate_escape(translation, false);
    } else if (*translation->at == '[') {
        translate_class(translation);
    } else if (*translation->at == '(') {
        open_group(translation);
    } else {
        if (*translation->at == ')' && translation->depth)
            translation->atom = translation->groups[--translation->depth];
        copy_character(translation);
    }
}

const char *pack_regex_translate(struct pack_arena *arena, const char *source,
                                 const char **out_refused)
{
    struct translation translation = {.source = source, .at = source, .out = {.arena = arena}};
    while (*translation.at && !translation.refused) {
        size_t length = quantifier_length(translation.at);
        if (length)
            translate_quantifier(&translation, length);
        else
            translate_atom(&translation);
    }
    *out_refused = translation.refused;
    return translation.refused ? NULL : pack_buffer_text(&translation.out);
}
