/* A pre-tokenizer's pattern, as ONNX Runtime GenAI compiles it. It has matchers of its own for some
 * alternatives, written exactly so, and gives the rest to `std::regex`, which works on bytes. */
#include <stdlib.h>
#include <string.h>

#include "check/tokenizer/tokenizer.h"
#include "text/limits.h"

#define ALTERNATIVE "alternative "

enum {
    MOST_BYTES_SHOWN = 24,
};

char *pack_spell_line_ends(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_buffer spelt = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\n' || text.data[i] == '\r')
            pack_buffer_puts(&spelt, text.data[i] == '\n' ? "\\n" : "\\r");
        else
            pack_buffer_putc(&spelt, text.data[i]);
    }
    return pack_buffer_text(&spelt);
}

/* Only the first occurrence is looked at, and it must lie between bars. */
static void remove_alternative(char *pattern, const char *alternative)
{
    char *start = strstr(pattern, alternative);
    const char *end = start ? start + strlen(alternative) : NULL;
    if (!start || (start > pattern && start[-1] != '|') || (*end && *end != '|'))
        return;
    if (start > pattern)
        start--;
    else if (*end)
        end++;
    memmove(start, end, strlen(end) + 1);
}

static int longer_first(const void *left, const void *right)
{
    const size_t one = strlen(*(const char *const *)left),
                 other = strlen(*(const char *const *)right);
    return one == other ? pack_strings_compare(left, right) : one < other ? 1 : -1;
}

static const char *without_built_in(const struct pack_tokenizer_checker *checker, const char *text)
{
    struct pack_arena *arena = checker->check->arena;
    struct pack_strings alternatives = {0};
    PACK_EACH (fact, checker->genai->list) {
        if (pack_starts_with(*fact, ALTERNATIVE))
            PACK_APPEND(arena, alternatives, *fact + strlen(ALTERNATIVE));
    }
    PACK_SORT(alternatives, longer_first);
    char *pattern =
        pack_spell_line_ends(arena, pack_text_of(text)); /* as the runtime compares it */
    PACK_EACH (alternative, alternatives)
        remove_alternative(pattern, *alternative);
    return pattern;
}

struct scan {
    const struct pack_tokenizer_checker *checker;
    const char *at;
    const char *refused, *misread; /* the first place of each, or NULL */
};

static void refuse_if_lacking(struct scan *scan, const char *place, const char *form)
{
    if (!scan->refused && pack_genai_text_has(scan->checker, "refuses-pattern %s", form))
        scan->refused = place;
}

/* Takes one member of a class, and returns the signed byte that it stands for. */
static int take_member(struct scan *scan)
{
    const char *start = scan->at++;
    if (*start != '\\' || !*scan->at)
        return (signed char)*start;
    const char letter = *scan->at++;
    if ((letter == 'p' || letter == 'P') && *scan->at == '{' && !scan->misread)
        scan->misread = start;
    if (letter == 'x' && *scan->at == '{')
        refuse_if_lacking(scan, start, "\\x{");
    const size_t digits = letter == 'u' ? 4 : letter == 'x' ? 2 : 0;
    if (!digits || strspn(scan->at, PACK_DIGITS "abcdefABCDEF") < digits)
        return strchr("tnvfr", letter) ? '\t' : letter;
    scan->at += digits;
    const char low_byte[] = {scan->at[-2], scan->at[-1], '\0'};
    return (signed char)strtol(low_byte, NULL, 16);
}

static void scan_class(struct scan *scan)
{
    const char *start = scan->at++;
    while (*scan->at && *scan->at != ']') {
        const int first = take_member(scan);
        if (scan->at[0] != '-' || !scan->at[1] || scan->at[1] == ']')
            continue;
        scan->at++;
        if (take_member(scan) < first)
            refuse_if_lacking(scan, start, "wide range");
    }
    if (*scan->at)
        scan->at++;
    else
        refuse_if_lacking(scan, start, "unbalanced");
}

static void scan_pattern(struct scan *scan)
{
    const char *start = scan->at;
    int depth = 0;
    while (*scan->at && !scan->refused && depth >= 0) {
        const char *at = scan->at;
        if (*at == '[') {
            scan_class(scan);
            continue;
        }
        if (strchr("(\\{", *at))
            refuse_if_lacking(
                scan, at, pack_format(scan->checker->check->arena, "%.*s", *at == '{' ? 2 : 3, at));
        depth += (*at == '(') - (*at == ')');
        scan->at += *at == '\\' && at[1] ? 2 : 1;
    }
    if (depth)
        refuse_if_lacking(scan, start, "unbalanced");
}

static int shown_length(const char *text)
{
    return (int)pack_text_valid_length((struct pack_slice){text, strnlen(text, MOST_BYTES_SHOWN)});
}

bool pack_check_genai_pattern(const struct pack_tokenizer_checker *checker,
                              const struct pack_node *pattern)
{
    struct pack_check *check = checker->check;
    if (strlen(pattern->text) > PACK_MAX_PATTERN_BYTES ||
        !pack_genai_text_has(checker, "refuses-pattern unbalanced"))
        return true;
    struct scan scan = {checker, without_built_in(checker, pattern->text), NULL, NULL};
    scan_pattern(&scan);
    if (scan.refused)
        return !pack_report_genai_lack(
            checker, &pack_rule_tokenizer_genai_pattern, pattern->span,
            pack_format(check->arena, "%s cannot compile the pattern from `%.*s` on",
                        checker->genai_name, shown_length(scan.refused), scan.refused));
    struct pack_diag *diag =
        scan.misread
            ? pack_report_genai_lack(
                  checker, &pack_rule_tokenizer_genai_pattern, pattern->span,
                  pack_format(check->arena,
                              "%s reads `%.*s` in the pattern as so many letters, and so splits "
                              "text otherwise",
                              checker->genai_name, (int)strcspn(scan.misread, "}") + 1,
                              scan.misread))
            : NULL;
    if (diag)
        diag->severity = PACK_WARNING;
    return true;
}
