/* Searching for patterns, with bounded work. */
#include "text/pipeline/pattern.h"

#include <string.h>

#include "base/pcre.h"
#include "text/versions.h"

enum {
    FIRST_MATCH_LIMIT = 256, /* what an attempt may spend without being charged */
    WORK_PER_BYTE = 64,
    HEAP_LIMIT_KIB = 64 * 1024,
};

struct pack_regex {
    struct pack_arena *arena;
    pcre2_code *code;
    pcre2_match_data *match; /* NULL until the first search; validation never searches */
    pcre2_match_context *context;
    int64_t work_left;
    struct pack_buffer subject;
};

static void release_regex(void *resource)
{
    struct pack_regex *regex = resource;
    pcre2_match_context_free(regex->context);
    pcre2_match_data_free(regex->match);
}

/* Anchored, since PCRE2 counts work afresh at each position that it tries by itself. */
static pcre2_code *compile(struct pack_arena *arena, const char *source, int *out_error)
{
    const uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_ANCHORED |
                             PCRE2_NEVER_BACKSLASH_C | PCRE2_DUPNAMES;
    return pack_pcre_compile(arena, source, options, out_error);
}

bool pack_regex_is_script(struct pack_arena *arena, const char *name)
{
    int error;
    struct pack_arena *scratch = pack_arena_child(arena);
    bool known = compile(scratch, pack_format(scratch, "\\p{sc:%s}", name), &error) != NULL;
    pack_arena_destroy(scratch);
    return known;
}

/* Errors that Oniguruma gives too. Any other may be a difference between the engines. */
static bool is_syntax_error(int error)
{
    return error == PCRE2_ERROR_END_BACKSLASH || error == PCRE2_ERROR_MISSING_SQUARE_BRACKET ||
           error == PCRE2_ERROR_CLASS_RANGE_ORDER || error == PCRE2_ERROR_QUANTIFIER_INVALID ||
           error == PCRE2_ERROR_MISSING_CLOSING_PARENTHESIS ||
           error == PCRE2_ERROR_UNMATCHED_CLOSING_PARENTHESIS ||
           error == PCRE2_ERROR_BAD_SUBPATTERN_REFERENCE ||
           error == PCRE2_ERROR_MALFORMED_UNICODE_PROPERTY;
}

struct pack_regex *pack_regex_compile(struct pack_tokenizer *tokenizer, const char *source,
                                      struct pack_span span)
{
    struct pack_arena *arena = tokenizer->arena;
    if (strlen(source) > PACK_MAX_PATTERN_BYTES) {
        pack_tokenizer_exceed(tokenizer, span, "bytes in a pattern", PACK_MAX_PATTERN_BYTES);
        return NULL;
    }
    const char *refused, *translated = pack_regex_translate(arena, source, &refused);
    if (!translated) {
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNSUPPORTED, span,
                             "%s in a pattern is not implemented", refused);
        return NULL;
    }
    struct pack_regex *regex = PACK_NEW(arena, struct pack_regex);
    *regex = (struct pack_regex){.arena = arena, .work_left = PACK_MAX_PATTERN_WORK};
    pack_arena_defer(arena, release_regex, regex);
    int error;
    regex->code = compile(arena, translated, &error);
    if (regex->code)
        return regex;
    char message[256];
    pcre2_get_error_message(error, (PCRE2_UCHAR *)message, sizeof message);
    if (is_syntax_error(error))
        pack_tokenizer_fault(tokenizer, PACK_FAULT_PATTERN, span,
                             "the pattern does not compile: %s", message);
    else
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNSUPPORTED, span,
                             "the pattern uses what PCRE2 does not implement: %s", message);
    return NULL;
}

struct pack_pattern pack_pattern_read(struct pack_tokenizer *tokenizer,
                                      const struct pack_node *step)
{
    struct pack_pattern pattern = {.literal = {"", 0}};
    const struct pack_node *node = pack_step_field(tokenizer, step, "pattern", PACK_NODE_MAP);
    const struct pack_node *regex = pack_node_get(node, "Regex");
    if (regex) {
        const char *source = pack_step_text(tokenizer, node, "Regex").data;
        pattern.regex = pack_regex_compile(tokenizer, source, regex->span);
    } else if (node) {
        pattern.literal = pack_step_text(tokenizer, node, "String");
    }
    return pattern;
}

static void prepare(struct pack_regex *regex)
{
    regex->subject.arena = regex->arena;
    regex->match = pcre2_match_data_create(1, NULL);
    regex->context = pcre2_match_context_create(NULL);
    if (!regex->match || !regex->context)
        pack_arena_exhausted(regex->arena);
    pcre2_set_heap_limit(regex->context, HEAP_LIMIT_KIB);
    /* If this fails, the interpreter serves. */
    (void)pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD);
}

/* The text, or a copy in which PCRE2 knows every character. Offsets are the same in both. */
static struct pack_slice with_stand_ins(struct pack_regex *regex, struct pack_slice text)
{
    struct pack_buffer *copy = &regex->subject;
    copy->length = 0;
    for (size_t start = 0, at = 0; at < text.length; start = at) {
        int32_t character = pack_text_next(text, &at), stand_in = pack_char_stand_in(character);
        if (stand_in == character)
            continue;
        if (!copy->length)
            pack_buffer_add(copy, text.data, text.length);
        utf8proc_encode_char(stand_in, (uint8_t *)copy->data + start);
    }
    return copy->length ? pack_text_in(copy) : text;
}

struct pack_matches pack_pattern_search(const struct pack_pattern *pattern, struct pack_slice text)
{
    struct pack_matches matches = {.pattern = pattern, .text = text, .subject = text};
    if (pattern->regex) {
        if (!pattern->regex->match)
            prepare(pattern->regex);
        pattern->regex->work_left += (int64_t)text.length * WORK_PER_BYTE;
        matches.subject = with_stand_ins(pattern->regex, text);
    }
    return matches;
}

/* One attempt, which may backtrack `limit` times and look `limit` bytes ahead. */
static int attempt(const struct pack_matches *matches, size_t at, size_t limit, uint32_t options)
{
    const struct pack_regex *regex = matches->pattern->regex;
    size_t end = matches->subject.length;
    if (end - at > limit) {
        end = at + limit;
        pack_text_previous(matches->subject, &end);
        options |= PCRE2_PARTIAL_HARD;
    }
    pcre2_set_match_limit(regex->context, (uint32_t)limit);
    return pcre2_match(regex->code, (PCRE2_SPTR)matches->subject.data, end, at, options,
                       regex->match, regex->context);
}

/* PCRE2 does not say how much work a match took, so the limit starts low and rises at a charge. */
static bool regex_matches_at(struct pack_matches *matches, size_t at)
{
    struct pack_regex *regex = matches->pattern->regex;
    uint32_t options = PCRE2_NO_UTF_CHECK;
    for (int64_t limit = FIRST_MATCH_LIMIT; limit <= UINT32_MAX && regex->work_left > 0;) {
        int result = attempt(matches, at, (size_t)limit, options);
        if (result >= 0)
            matches->end = pcre2_get_ovector_pointer(regex->match)[1];
        if (result >= 0 || result == PCRE2_ERROR_NOMATCH)
            return result >= 0;
        if (result == PCRE2_ERROR_NOMEMORY)
            pack_arena_exhausted(regex->arena);
        if (result == PCRE2_ERROR_JIT_STACKLIMIT)
            options |= PCRE2_NO_JIT;
        else if (result != PCRE2_ERROR_MATCHLIMIT && result != PCRE2_ERROR_PARTIAL)
            break;
        limit *= 2;
        regex->work_left -= limit;
    }
    matches->gave_up = true;
    return false;
}

static bool matches_at(struct pack_matches *matches, size_t at)
{
    const struct pack_pattern *pattern = matches->pattern;
    if (pattern->regex)
        return regex_matches_at(matches, at);
    matches->end = at;
    if (!pattern->test)
        return true; /* the empty literal */
    return at < matches->text.length && pattern->test(pack_text_next(matches->text, &matches->end));
}

bool pack_pattern_next(struct pack_matches *matches)
{
    const struct pack_slice text = matches->text, literal = matches->pattern->literal;
    const size_t from = matches->end;
    if (literal.length) {
        matches->start = pack_text_find(text, from, literal);
        if (matches->start == SIZE_MAX)
            return false;
        matches->end = matches->start + literal.length;
        return true;
    }
    for (size_t at = from; text.length && !matches->gave_up; pack_text_next(text, &at)) {
        /* An empty match does not count where the last match ended. */
        if (matches_at(matches, at) && (matches->end > from || !matches->begun)) {
            matches->start = at;
            matches->begun = true;
            return true;
        }
        if (at == text.length)
            break;
    }
    return false;
}

bool pack_pattern_replace(const struct pack_pattern *pattern, struct pack_slice text,
                          struct pack_slice replacement, struct pack_buffer *out)
{
    struct pack_matches matches = pack_pattern_search(pattern, text);
    size_t done = 0;
    for (; out->length <= PACK_MAX_TEXT_BYTES && pack_pattern_next(&matches); done = matches.end) {
        pack_buffer_add(out, text.data + done, matches.start - done);
        pack_buffer_add(out, replacement.data, replacement.length);
    }
    pack_buffer_add(out, text.data + done, text.length - done);
    return !matches.gave_up && out->length <= PACK_MAX_TEXT_BYTES;
}
