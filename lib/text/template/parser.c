/* What the parsers of statements and expressions share: moving through lexemes, and failing. */
#include "text/template/syntax.h"

struct pack_span pack_template_span(const struct pack_template *template, size_t offset)
{
    struct pack_span span = {.file = template->file, .line = 1};
    size_t line_start = 0;
    for (size_t i = 0; i < offset; i++) {
        if (template->source.data[i] == '\n') {
            span.line++;
            line_start = i + 1;
        }
    }
    span.column =
        (uint32_t)pack_text_count(pack_text_part(template->source, line_start, offset)) + 1;
    return span;
}

void pack_parser_fail(struct pack_template_parser *parser, enum pack_problem_kind kind,
                      size_t offset, const char *format, ...)
{
    if (parser->problem->kind != PACK_PROBLEM_NONE)
        return;
    va_list args;
    va_start(args, format);
    *parser->problem = (struct pack_problem){kind, pack_template_span(parser->template, offset),
                                             pack_vformat(parser->arena, format, args)};
    va_end(args);
}

const struct pack_lexeme *pack_parser_peek(const struct pack_template_parser *parser, size_t ahead)
{
    size_t last = parser->lexemes.count - 1, at = parser->at + ahead;
    return &parser->lexemes.items[parser->problem->kind || at > last ? last : at];
}

void pack_parser_unexpected(struct pack_template_parser *parser, const char *expected)
{
    const struct pack_lexeme *found = pack_parser_peek(parser, 0);
    if (found->word)
        pack_parser_fail(parser, PACK_PROBLEM_MALFORMED, found->offset, "expected %s, found `%s`",
                         expected, found->word);
    else
        pack_parser_fail(parser, PACK_PROBLEM_MALFORMED, found->offset, "expected %s, found %s",
                         expected, found->kind == PACK_LEXEME_END ? "the end" : "a literal");
}

bool pack_parser_accept(struct pack_template_parser *parser, const char *word)
{
    bool found = pack_streq(pack_parser_peek(parser, 0)->word, word);
    parser->at += found;
    return found;
}

void pack_parser_expect(struct pack_template_parser *parser, const char *word)
{
    if (!pack_parser_accept(parser, word))
        pack_parser_unexpected(parser, pack_format(parser->arena, "`%s`", word));
}

const char *pack_parser_name(struct pack_template_parser *parser)
{
    const struct pack_lexeme *lexeme = pack_parser_peek(parser, 0);
    if (lexeme->kind != PACK_LEXEME_NAME) {
        pack_parser_unexpected(parser, "a name");
        return "";
    }
    parser->at++;
    return lexeme->word;
}

void pack_parser_descend(struct pack_template_parser *parser)
{
    if (++parser->depth > PACK_MAX_TEMPLATE_DEPTH)
        pack_parser_fail(parser, PACK_PROBLEM_LIMIT, pack_parser_peek(parser, 0)->offset,
                         "the template nests beyond the limit of %d levels",
                         PACK_MAX_TEMPLATE_DEPTH);
}

struct pack_syntax *pack_parser_node(struct pack_template_parser *parser,
                                     enum pack_syntax_kind kind)
{
    struct pack_syntax *node = PACK_NEW(parser->arena, struct pack_syntax);
    node->kind = kind;
    node->offset = pack_parser_peek(parser, 0)->offset;
    return node;
}

void pack_parser_add(struct pack_template_parser *parser, struct pack_syntax *parent,
                     struct pack_syntax *child)
{
    PACK_APPEND(parser->arena, parent->children, child);
}
