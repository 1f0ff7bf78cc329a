/* A failure comes wrapped in what each caller added, such as
 *
 *     Non-zero status code returned while running OP node. Name:'NAME' Status Message: FILE:LINE
 *     SIGNATURE CONDITION was false. CAUSE
 *
 * The wrappers are taken off from the outside in. Nothing is allocated, since memory may be what
 * ran out. */
#include "run/ort/message.h"

#include <string.h>

#include "base/str.h"

/* What follows the prefix; NULL if the text has another start. */
static const char *after(const char *text, const char *prefix)
{
    return text && pack_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

/* What follows the first `part`; NULL if there is none. */
static const char *beyond(const char *text, const char *part)
{
    return after(text ? strstr(text, part) : NULL, part);
}

/* The next space that is outside all brackets, or the end. */
static const char *word_end(const char *text)
{
    int depth = 0;
    for (; *text && (*text != ' ' || depth > 0); text++)
        depth += (strchr("([<", *text) != NULL) - (strchr(")]>", *text) != NULL);
    return text;
}

static const char *next_word(const char *text)
{
    text = word_end(text);
    return text + strspn(text, " ");
}

/* A function's bare name, or its whole signature. */
static const char *skip_function(const char *text)
{
    const char *rest = text;
    while (*rest && !memchr(rest, '(', (size_t)(word_end(rest) - rest)))
        rest = next_word(rest);
    bool is_qualified = *rest && memmem(rest, strcspn(rest, "("), "::", 2);
    rest = next_word(is_qualified ? rest : text);
    while (after(rest, "const") == word_end(rest) || after(rest, "const::") ||
           after(rest, "[with "))
        rest = next_word(rest);
    return rest;
}

/* What follows `FILE:LINE FUNCTION` at the start; else NULL. */
static const char *after_source_place(const char *text)
{
    size_t length = strcspn(text, " :"),
           digits = text[length] == ':' ? strspn(text + length + 1, PACK_DIGITS) : 0;
    const char *dot = memrchr(text, '.', length);
    bool is_source = dot && (after(dot, ".c") || after(dot, ".h"));
    return is_source && digits > 0 ? skip_function(next_word(text)) : NULL;
}

/* A failed condition is kept only if nothing explains it. */
static const char *after_condition(const char *text)
{
    const char *rest = beyond(text, " was false. ");
    return rest && rest[strspn(rest, " ")] ? rest : text;
}

/* What is inside the outermost wrapper; NULL if there is none. */
static const char *unwrap(const char *text, struct pack_error *node)
{
    const char *op = after(text, "Non-zero status code returned while running ");
    const char *name = beyond(op, " node. Name:'"), *inner = beyond(name, "' Status Message: ");
    if (inner) {
        int length = (int)(strstr(name, "' Status Message: ") - name);
        pack_error_set(node, length ? ", in %.*s node `%.*s`" : ", in a %.*s node%.*s",
                       (int)strcspn(op, " "), op, length, name);
        return inner;
    }
    if (after(text, "Load model from "))
        return beyond(text, " failed:");
    if (after(text, "[ONNXRuntimeError] : "))
        return beyond(beyond(beyond(text, " : "), " : "), " : ");
    if (after(text, "Exception during "))
        return beyond(text, ": ");
    inner = after_source_place(text);
    return inner ? after_condition(inner) : NULL;
}

void pack_ort_explain(const char *message, struct pack_error *error)
{
    struct pack_error node = {""}, cause;
    for (const char *inner; (inner = unwrap(message, &node));)
        message = inner + strspn(inner, " ");

    /* A place may also stand in the middle, after a remark of the caller's. */
    size_t length = 0, kept = 0;
    while (*message && length + 1 < sizeof cause.message) {
        const char *rest =
            length > 0 && cause.message[length - 1] == ' ' ? after_source_place(message) : NULL;
        if (rest) {
            message = after_condition(rest);
            continue;
        }
        cause.message[length++] = (char)(*message == '\n' ? ' ' : *message);
        kept = strchr(" .\n", *message++) ? kept : length;
    }
    pack_error_set(error, "ONNX Runtime: %.*s%s", (int)kept, cause.message, node.message);
}
