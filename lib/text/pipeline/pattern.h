/* The `pattern` of a step: a literal, or a regular expression in Oniguruma's Ruby syntax. */
#ifndef PACK_TEXT_PIPELINE_PATTERN_H
#define PACK_TEXT_PIPELINE_PATTERN_H

#include "text/pipeline/pipeline.h"

struct pack_regex;

/* One of the three is set. A character test matches single characters. */
struct pack_pattern {
    struct pack_slice literal;
    struct pack_regex *regex;
    bool (*test)(int32_t character);
};

struct pack_matches {
    const struct pack_pattern *pattern;
    struct pack_slice text;
    struct pack_slice subject; /* what a regular expression is matched against */
    size_t start, end;         /* of the last match */
    bool begun;
    bool gave_up; /* on PACK_MAX_PATTERN_WORK */
};

struct pack_pattern pack_pattern_read(struct pack_tokenizer *tokenizer,
                                      const struct pack_node *step);

/* NULL after recording a fault. */
struct pack_regex *pack_regex_compile(struct pack_tokenizer *tokenizer, const char *source,
                                      struct pack_span span);

/* The same expression in PCRE2's syntax; or NULL, with the construct that has no translation. */
const char *pack_regex_translate(struct pack_arena *arena, const char *source,
                                 const char **out_refused);

/* Whether PCRE2 knows `name` as a script. */
bool pack_regex_is_script(struct pack_arena *arena, const char *name);

/* A pattern serves one search at a time. */
struct pack_matches pack_pattern_search(const struct pack_pattern *pattern, struct pack_slice text);
bool pack_pattern_next(struct pack_matches *matches);

/* Appends the text with each match replaced. False when a limit stopped it. */
bool pack_pattern_replace(const struct pack_pattern *pattern, struct pack_slice text,
                          struct pack_slice replacement, struct pack_buffer *out);

#endif
