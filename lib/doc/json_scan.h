/* A pull scanner for JSON. jansson keeps no positions and builds everything it reads; this serves
 * trees with positions, and files too large to build, in constant memory. It checks the grammar,
 * escapes, UTF-8 and depth, and that nothing follows the value. */
#ifndef PACK_DOC_JSON_SCAN_H
#define PACK_DOC_JSON_SCAN_H

#include "base/text.h"
#include "doc/node.h"
#include "store/stream.h"

enum pack_json_token {
    PACK_JSON_ERROR, /* and so is every later token */
    PACK_JSON_END,
    PACK_JSON_OBJECT,
    PACK_JSON_OBJECT_END,
    PACK_JSON_ARRAY,
    PACK_JSON_ARRAY_END,
    PACK_JSON_KEY,
    PACK_JSON_STRING,
    PACK_JSON_NUMBER,
    PACK_JSON_TRUE,
    PACK_JSON_FALSE,
    PACK_JSON_NULL,
};

struct pack_json_scanner;

/* `name` is the file for spans. A leading byte-order mark is stepped over. */
struct pack_json_scanner *pack_json_scan_text(struct pack_arena *arena, const char *name,
                                              struct pack_slice text);
struct pack_json_scanner *pack_json_scan_stream(struct pack_arena *arena, const char *name,
                                                struct pack_stream *stream);

/* Departures from the standard that some other reader allows. */
enum pack_json_tolerance {
    /* As ONNX Runtime GenAI: control characters in strings, undefined escapes (the backslash is
     * dropped), and bytes after the value. */
    PACK_JSON_GENAI = 1,
    PACK_JSON_NONFINITE = 2, /* as Python: NaN, Infinity and -Infinity are numbers */
    PACK_JSON_COMMENTS = 4,  /* both kinds that C has; not for a stream */
};

/* The first place of each; the line is 0 if there has been none. */
struct pack_json_oddities {
    struct pack_span unicode_escape, undefined_escape, trailing_bytes, comment;
};

void pack_json_tolerate(struct pack_json_scanner *scanner, unsigned tolerances);
const struct pack_json_oddities *pack_json_oddities(const struct pack_json_scanner *scanner);

enum pack_json_token pack_json_next(struct pack_json_scanner *scanner);

/* Of the last key, string (both unescaped) or number. No NUL follows; valid until the next token.
 */
struct pack_slice pack_json_text(const struct pack_json_scanner *scanner);

/* Whether that text is `word`. */
static inline bool pack_json_text_is(const struct pack_json_scanner *scanner, const char *word)
{
    return pack_text_equal(pack_json_text(scanner), pack_text_of(word));
}

/* Of the last number. The first is false for a fraction, an exponent or an overflow. */
bool pack_json_int(const struct pack_json_scanner *scanner, int64_t *out);
double pack_json_real(const struct pack_json_scanner *scanner);

struct pack_span pack_json_span(struct pack_json_scanner *scanner); /* of the last token */

/* Both finish the value that began with the last token, `first`, and fail on an error. */
bool pack_json_skip(struct pack_json_scanner *scanner, enum pack_json_token first);
const struct pack_node *pack_json_tree(struct pack_arena *arena, struct pack_json_scanner *scanner,
                                       enum pack_json_token first);

const struct pack_problem *pack_json_problem(const struct pack_json_scanner *scanner);

#endif
