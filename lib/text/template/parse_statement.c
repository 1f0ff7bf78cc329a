/* Parses statements, and so whole templates. */
#include "text/template/syntax.h"

static struct pack_syntax *parse_statement(struct pack_template_parser *parser);

static bool sees_closing_tag(const struct pack_template_parser *parser, const char *closers)
{
    return pack_parser_peek(parser, 0)->kind == PACK_LEXEME_STATEMENT &&
           pack_is_one_of(pack_parser_peek(parser, 1)->word, closers);
}

/* Reads up to the end, or up to a tag named in `closers`. */
static struct pack_syntax *parse_items(struct pack_template_parser *parser, const char *closers)
{
    struct pack_syntax *body = pack_parser_node(parser, PACK_SYNTAX_BODY);
    pack_parser_descend(parser);
    while (pack_parser_peek(parser, 0)->kind != PACK_LEXEME_END &&
           !sees_closing_tag(parser, closers)) {
        struct pack_syntax *item;
        if (pack_parser_accept(parser, "{{")) {
            item = pack_parse_tuple(parser, true);
            pack_parser_expect(parser, "}}");
        } else if (pack_parser_accept(parser, "{%")) {
            item = parse_statement(parser);
            pack_parser_expect(parser, "%}");
        } else {
            item = pack_parser_node(parser, PACK_SYNTAX_CONSTANT);
            item->value = parser->lexemes.items[parser->at++].value;
        }
        pack_parser_add(parser, body, item);
    }
    parser->depth--;
    return body;
}

/* Ends the tag of `owner`, reads its body, and stops before the name of the tag that closes it. */
static struct pack_syntax *parse_body(struct pack_template_parser *parser,
                                      const struct pack_lexeme *owner, const char *closers)
{
    if (pack_parser_accept(parser, ":"))
        pack_parser_require(parser, owner->offset, "{% tag: %}");
    pack_parser_expect(parser, "%}");
    struct pack_syntax *body = parse_items(parser, closers);
    if (!pack_parser_accept(parser, "{%"))
        pack_parser_fail(parser, PACK_PROBLEM_MALFORMED, owner->offset,
                         "`%s` is never closed by `end%s`", owner->word, owner->word);
    return body;
}

/* A body that is run apart from any loop around it. */
static struct pack_syntax *parse_capture(struct pack_template_parser *parser,
                                         const struct pack_lexeme *owner)
{
    const char *closer = pack_format(parser->arena, "end%s", owner->word);
    struct pack_syntax *capture = pack_parser_node(parser, PACK_SYNTAX_CAPTURE);
    size_t loops = parser->loops;
    parser->loops = 0;
    pack_parser_add(parser, capture, parse_body(parser, owner, closer));
    parser->loops = loops;
    pack_parser_expect(parser, closer);
    return capture;
}

/* Filters, then the body that the first of them takes. */
static struct pack_syntax *parse_filtered_capture(struct pack_template_parser *parser,
                                                  const struct pack_lexeme *owner)
{
    struct pack_syntax *first = pack_parse_filter(parser, NULL), *last = first;
    while (pack_parser_accept(parser, "|"))
        last = pack_parse_filter(parser, last);
    first->children.items[0] = parse_capture(parser, owner);
    return last;
}

static struct pack_syntax *parse_target(struct pack_template_parser *parser)
{
    struct pack_syntax *tuple = pack_parser_node(parser, PACK_SYNTAX_TUPLE), *target;
    pack_parser_descend(parser);
    do {
        if (pack_parser_accept(parser, "(")) {
            pack_parser_require(parser, tuple->offset, "{% for (x, y) %}");
            target = parse_target(parser);
            pack_parser_expect(parser, ")");
        } else {
            target = pack_parser_node(parser, PACK_SYNTAX_NAME);
            target->word = pack_parser_name(parser);
        }
        if (pack_parser_accept(parser, ".")) {
            struct pack_syntax *object = target;
            target = pack_parser_node(parser, PACK_SYNTAX_ATTRIBUTE);
            target->word = pack_parser_name(parser);
            pack_parser_add(parser, target, object);
        }
        pack_parser_add(parser, tuple, target);
    } while (pack_parser_accept(parser, ","));
    parser->depth--;
    return tuple->children.count > 1 ? tuple : target;
}

static void parse_if(struct pack_template_parser *parser, const struct pack_lexeme *tag,
                     struct pack_syntax *node)
{
    node->kind = PACK_SYNTAX_IF;
    do {
        pack_parser_add(parser, node, pack_parse_tuple(parser, false));
        pack_parser_add(parser, node, parse_body(parser, tag, "elif else endif"));
    } while (pack_parser_accept(parser, "elif"));
    if (pack_parser_accept(parser, "else")) {
        pack_parser_add(parser, node, NULL);
        pack_parser_add(parser, node, parse_body(parser, tag, "endif"));
    }
    pack_parser_expect(parser, "endif");
}

static void parse_for(struct pack_template_parser *parser, const struct pack_lexeme *tag,
                      struct pack_syntax *node)
{
    node->kind = PACK_SYNTAX_FOR;
    pack_parser_add(parser, node, parse_target(parser));
    pack_parser_expect(parser, "in");
    pack_parser_add(parser, node, pack_parse_tuple(parser, false));
    pack_parser_add(parser, node,
                    pack_parser_accept(parser, "if") ? pack_parse_expression(parser) : NULL);
    if (pack_parser_accept(parser, "recursive"))
        pack_parser_fail(parser, PACK_PROBLEM_UNSUPPORTED, tag->offset,
                         "a `recursive` loop is not implemented");
    parser->loops++;
    pack_parser_add(parser, node, parse_body(parser, tag, "else endfor"));
    parser->loops--;
    pack_parser_add(parser, node,
                    pack_parser_accept(parser, "else") ? parse_body(parser, tag, "endfor") : NULL);
    pack_parser_expect(parser, "endfor");
}

static void parse_set(struct pack_template_parser *parser, const struct pack_lexeme *tag,
                      struct pack_syntax *node)
{
    node->kind = PACK_SYNTAX_SET;
    pack_parser_add(parser, node, parse_target(parser));
    if (pack_parser_accept(parser, "=")) {
        pack_parser_add(parser, node, pack_parse_tuple(parser, true));
    } else if (pack_parser_accept(parser, "|")) {
        pack_parser_require(parser, tag->offset, "{% set x | filter %}");
        pack_parser_add(parser, node, parse_filtered_capture(parser, tag));
    } else {
        pack_parser_add(parser, node, parse_capture(parser, tag));
    }
}

static void parse_macro(struct pack_template_parser *parser, const struct pack_lexeme *tag,
                        struct pack_syntax *node)
{
    node->kind = PACK_SYNTAX_MACRO;
    node->word = pack_parser_name(parser);
    pack_parser_expect(parser, "(");
    while (pack_parser_peek(parser, 0)->kind == PACK_LEXEME_NAME) {
        struct pack_syntax *parameter = pack_parser_node(parser, PACK_SYNTAX_KEYWORD);
        parameter->word = pack_parser_name(parser);
        pack_parser_add(parser, parameter,
                        pack_parser_accept(parser, "=") ? pack_parse_expression(parser) : NULL);
        pack_parser_add(parser, node, parameter);
        if (!pack_parser_accept(parser, ","))
            break;
    }
    pack_parser_expect(parser, ")");
    pack_parser_add(parser, node, parse_capture(parser, tag));
}

static void refuse_tag(struct pack_template_parser *parser, const struct pack_lexeme *tag)
{
    if (pack_is_one_of(tag->word, "autoescape block break call continue extends from import "
                                  "include print with"))
        pack_parser_fail(parser, PACK_PROBLEM_UNSUPPORTED, tag->offset,
                         "the tag `%s` is not implemented here", tag->word);
    else
        pack_parser_fail(parser, PACK_PROBLEM_MALFORMED, tag->offset, "unexpected tag `%s`",
                         tag->word);
}

static struct pack_syntax *parse_statement(struct pack_template_parser *parser)
{
    struct pack_syntax *node = pack_parser_node(parser, PACK_SYNTAX_BODY);
    const struct pack_lexeme *tag = pack_parser_peek(parser, 0);
    const char *name = pack_parser_name(parser);
    if (parser->template->dialect && *name)
        pack_parser_require(parser, tag->offset, pack_format(parser->arena, "{%% %s %%}", name));
    if (pack_streq(name, "if"))
        parse_if(parser, tag, node);
    else if (pack_streq(name, "for"))
        parse_for(parser, tag, node);
    else if (pack_streq(name, "set"))
        parse_set(parser, tag, node);
    else if (pack_streq(name, "macro"))
        parse_macro(parser, tag, node);
    else if (pack_streq(name, "filter"))
        node = parse_filtered_capture(parser, tag);
    else if (pack_streq(name, "generation")) /* marks an answer for training, and prints it */
        node = parse_capture(parser, tag);
    else if (pack_streq(name, "break") && parser->loops)
        node->kind = PACK_SYNTAX_BREAK;
    else if (pack_streq(name, "continue") && parser->loops)
        node->kind = PACK_SYNTAX_CONTINUE;
    else if (*name)
        refuse_tag(parser, tag);
    return node;
}

/* Line ends become LF, unless they are kept, and a final one goes. */
static struct pack_slice plain_lines(struct pack_arena *arena, struct pack_slice source,
                                     bool keeps_returns)
{
    char *plain = pack_alloc(arena, source.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < source.length; i++) {
        if (source.data[i] != '\r' || keeps_returns)
            plain[length++] = source.data[i];
        else if (i + 1 == source.length || source.data[i + 1] != '\n')
            plain[length++] = '\n';
    }
    if (length && plain[length - 1] == '\n')
        plain[--length] = '\0';
    return (struct pack_slice){plain, length};
}

const struct pack_template *pack_template_parse(struct pack_arena *arena, const char *file,
                                                struct pack_slice source,
                                                const struct pack_template_dialect *dialect,
                                                struct pack_problem *problem)
{
    if (source.length > PACK_MAX_TEMPLATE_BYTES) {
        pack_problem_set(arena, problem, PACK_PROBLEM_LIMIT, PACK_FILE_SPAN(file),
                         "the template is larger than the limit of %s",
                         pack_format_size(arena, PACK_MAX_TEMPLATE_BYTES));
        return NULL;
    }
    struct pack_template *template = PACK_NEW(arena, struct pack_template);
    *template = (struct pack_template){
        .file = file,
        .source = plain_lines(arena, source, !pack_dialect_has(dialect, "plain line ends")),
        .dialect = dialect};
    struct pack_template_parser parser = {arena, template, .problem = problem};
    size_t valid = pack_text_valid_length(template->source);
    if (valid < template->source.length) {
        pack_parser_fail(&parser, PACK_PROBLEM_MALFORMED, valid, "the text is not valid UTF-8");
        return NULL;
    }
    pack_template_lex(&parser);
    template->body = parse_items(&parser, "");
    return problem->kind == PACK_PROBLEM_NONE ? template : NULL;
}
