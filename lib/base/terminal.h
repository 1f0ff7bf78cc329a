/* Printing for people. */
#ifndef PACK_BASE_TERMINAL_H
#define PACK_BASE_TERMINAL_H

#include <stdio.h>

#include "base/str.h"

struct pack_terminal {
    FILE *file;
    bool color;
    bool interactive;
};

enum pack_style {
    PACK_STYLE_PLAIN,
    PACK_STYLE_BOLD,
    PACK_STYLE_DIM,
    PACK_STYLE_ERROR,
    PACK_STYLE_WARNING,
    PACK_STYLE_NOTE,
    PACK_STYLE_GOOD,
};

/* Prints in a style. Nothing is escaped: pass a pack's text through pack_inert() first. */
void pack_print(const struct pack_terminal *terminal, enum pack_style style, const char *format,
                ...) PACK_PRINTF(3, 4);

/* The text on one line, with control characters, direction overrides, invalid UTF-8 and the
 * commands of CI logs escaped. */
const char *pack_inert(struct pack_arena *arena, const char *text);
const char *pack_inert_bytes(struct pack_arena *arena, struct pack_slice text);

/* Inert too, with its middle left out if it is longer than `most` bytes. */
const char *pack_abridged(struct pack_arena *arena, const char *text, size_t most);

/* The columns that inert text takes up. */
size_t pack_text_width(const char *text);

/* "error: " and the message, made inert. */
void pack_print_error(struct pack_arena *arena, const struct pack_terminal *terminal,
                      const char *message);

/* Fills the paragraphs of `text` into lines of a comfortable length, each behind `indent` spaces.
 */
void pack_print_wrapped(const struct pack_terminal *terminal, int indent, const char *text);

/* Exactly as it is to a pipe or file. A terminal gets control characters escaped, except line
 * feeds and tabs. */
void pack_print_decoded(struct pack_arena *arena, const struct pack_terminal *terminal,
                        struct pack_slice text);

/* In quotes, with everything that pack_inert() escapes written as JSON escapes it. */
void pack_print_json_string(FILE *out, struct pack_slice text);

/* Whether printing it could move the cursor, end or reorder a line, or be refused by XML. */
bool pack_character_is_active(int32_t code);

#endif
