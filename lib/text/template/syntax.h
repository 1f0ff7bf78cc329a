/* A template's tokens and its tree. */
#ifndef PACK_TEXT_TEMPLATE_SYNTAX_H
#define PACK_TEXT_TEMPLATE_SYNTAX_H

#include "text/limits.h"
#include "text/template/template.h"

enum pack_lexeme_kind {
    PACK_LEXEME_END,
    PACK_LEXEME_TEXT,
    PACK_LEXEME_OUTPUT,    /* {{ */
    PACK_LEXEME_STATEMENT, /* {% */
    PACK_LEXEME_CLOSE,     /* }} or %} */
    PACK_LEXEME_NAME,
    PACK_LEXEME_OPERATOR,
    PACK_LEXEME_LITERAL, /* a string or a number */
};

struct pack_lexeme {
    enum pack_lexeme_kind kind;
    uint32_t offset;
    const char *word;         /* a name, an operator or a delimiter */
    struct pack_object value; /* of text or a literal */
};

/* The comment on each kind lists its children. One in brackets may be NULL. */
enum pack_syntax_kind {
    PACK_SYNTAX_CONSTANT,
    PACK_SYNTAX_NAME,
    PACK_SYNTAX_LIST,      /* items */
    PACK_SYNTAX_TUPLE,     /* items */
    PACK_SYNTAX_MAP,       /* keys and values in turn */
    PACK_SYNTAX_ATTRIBUTE, /* object */
    PACK_SYNTAX_SUBSCRIPT, /* object, key */
    PACK_SYNTAX_SLICE,     /* object, [start], [stop], [step] */
    PACK_SYNTAX_CALL,      /* callee, arguments */
    PACK_SYNTAX_FILTER,    /* subject, arguments */
    PACK_SYNTAX_TEST,      /* subject, arguments */
    PACK_SYNTAX_KEYWORD,   /* an argument's value (also after `*`, `**`), or a [default] */
    PACK_SYNTAX_UNARY,     /* operand */
    PACK_SYNTAX_BINARY,    /* left, right */
    PACK_SYNTAX_COMPARE,   /* first operand, then a UNARY for each operator and operand */
    PACK_SYNTAX_CHOICE,    /* value, condition, [alternative] */
    PACK_SYNTAX_CAPTURE,   /* a body, whose output is the value */

    PACK_SYNTAX_BODY,  /* statements; an expression among them is printed */
    PACK_SYNTAX_IF,    /* a [condition] and a body for each branch */
    PACK_SYNTAX_FOR,   /* target, items, [condition], body, [else body] */
    PACK_SYNTAX_SET,   /* target, value */
    PACK_SYNTAX_MACRO, /* parameters, body */
    PACK_SYNTAX_BREAK,
    PACK_SYNTAX_CONTINUE,
};

struct pack_syntax {
    enum pack_syntax_kind kind;
    uint32_t offset;
    const char *word; /* the name or operator */
    struct pack_object value;
    PACK_VEC(struct pack_syntax *) children;
};

struct pack_template {
    const char *file;
    struct pack_slice source; /* with plain line ends, and a NUL after it */
    const struct pack_syntax *body;
    const struct pack_template_dialect *dialect;
};

/* After a problem the parser sees only the end, so that it unwinds without further checks. */
struct pack_template_parser {
    struct pack_arena *arena;
    const struct pack_template *template;
    struct pack_problem *problem;
    PACK_VEC(struct pack_lexeme) lexemes;
    size_t at;
    size_t depth, loops;
};

struct pack_span pack_template_span(const struct pack_template *template, size_t offset);

/* Python's white space, which is Unicode's and four separators. */
bool pack_template_is_space(int32_t character);

void pack_template_lex(struct pack_template_parser *parser);

void pack_parser_fail(struct pack_template_parser *parser, enum pack_problem_kind kind,
                      size_t offset, const char *format, ...) PACK_PRINTF(4, 5);

/* dialect.c. Fails unless the dialect has the form, which is named by an example. */
void pack_parser_require(struct pack_template_parser *parser, size_t offset, const char *form);

void pack_parser_unexpected(struct pack_template_parser *parser, const char *expected);
const struct pack_lexeme *pack_parser_peek(const struct pack_template_parser *parser, size_t ahead);
bool pack_parser_accept(struct pack_template_parser *parser, const char *word);
void pack_parser_expect(struct pack_template_parser *parser, const char *word);
const char *pack_parser_name(struct pack_template_parser *parser);

/* Counts a level of nesting, which the caller takes off `depth` again. */
void pack_parser_descend(struct pack_template_parser *parser);

/* A node at the next lexeme. */
struct pack_syntax *pack_parser_node(struct pack_template_parser *parser,
                                     enum pack_syntax_kind kind);
void pack_parser_add(struct pack_template_parser *parser, struct pack_syntax *parent,
                     struct pack_syntax *child);

struct pack_syntax *pack_parse_expression(struct pack_template_parser *parser);

/* An expression, or several between commas. `x if y` is read only with `choices`. */
struct pack_syntax *pack_parse_tuple(struct pack_template_parser *parser, bool choices);

/* One filter, after its `|`. */
struct pack_syntax *pack_parse_filter(struct pack_template_parser *parser,
                                      struct pack_syntax *subject);

#endif
