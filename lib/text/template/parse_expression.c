/* Parses expressions, from the loosest binding to the tightest. */
#include "text/template/syntax.h"

enum level {
    OR,
    AND,
    NOT,
    COMPARISON,
    SUM,
    CONCATENATION,
    PRODUCT,
    POWER,
    OPERAND,
};

static const char *const operators[] = {
    [OR] = "or",    [AND] = "and",         [COMPARISON] = "== != < <= > >= in",
    [SUM] = "+ -",  [CONCATENATION] = "~", [PRODUCT] = "* / // %",
    [POWER] = "**",
};

static bool sees(const struct pack_template_parser *parser, size_t ahead, const char *words)
{
    return pack_is_one_of(pack_parser_peek(parser, ahead)->word, words);
}

static struct pack_syntax *wrap(struct pack_template_parser *parser, enum pack_syntax_kind kind,
                                struct pack_syntax *first)
{
    struct pack_syntax *node = pack_parser_node(parser, kind);
    pack_parser_add(parser, node, first);
    return node;
}

/* The dialect must have the form that goes on at the next lexeme. */
static void require(struct pack_template_parser *parser, const char *form)
{
    pack_parser_require(parser, pack_parser_peek(parser, 0)->offset, form);
}

static const char *take_word(struct pack_template_parser *parser)
{
    return parser->lexemes.items[parser->at++].word;
}

/* Reads items between commas, and the closing bracket. */
static void parse_items(struct pack_template_parser *parser, struct pack_syntax *node,
                        const char *closer)
{
    while (!sees(parser, 0, closer)) {
        pack_parser_add(parser, node, pack_parse_expression(parser));
        if (node->kind == PACK_SYNTAX_MAP) {
            pack_parser_expect(parser, ":");
            pack_parser_add(parser, node, pack_parse_expression(parser));
        }
        if (!pack_parser_accept(parser, ","))
            break;
        if (sees(parser, 0, closer))
            require(parser, "[x,]");
    }
    pack_parser_expect(parser, closer);
}

static void parse_arguments(struct pack_template_parser *parser, struct pack_syntax *node)
{
    while (!sees(parser, 0, ")")) {
        bool unpacks = sees(parser, 0, "* **");
        if (unpacks || sees(parser, 1, "=")) {
            struct pack_syntax *keyword = pack_parser_node(parser, PACK_SYNTAX_KEYWORD);
            keyword->word = unpacks ? take_word(parser) : pack_parser_name(parser);
            if (!unpacks)
                pack_parser_expect(parser, "=");
            pack_parser_add(parser, keyword, pack_parse_expression(parser));
            pack_parser_add(parser, node, keyword);
        } else {
            pack_parser_add(parser, node, pack_parse_expression(parser));
        }
        if (!pack_parser_accept(parser, ","))
            break;
    }
    pack_parser_expect(parser, ")");
}

/* Strings side by side are one. */
static struct pack_object parse_literal(struct pack_template_parser *parser)
{
    struct pack_object value = parser->lexemes.items[parser->at++].value;
    if (value.kind != PACK_OBJECT_STRING)
        return value;
    struct pack_buffer joined = {.arena = parser->arena};
    pack_buffer_add(&joined, value.text.data, value.text.length);
    for (const struct pack_lexeme *next;
         (next = pack_parser_peek(parser, 0))->value.kind == PACK_OBJECT_STRING; parser->at++)
        pack_buffer_add(&joined, next->value.text.data, next->value.text.length);
    return pack_object_string(pack_text_in(&joined));
}

static struct pack_syntax *parse_primary(struct pack_template_parser *parser)
{
    struct pack_syntax *node = pack_parser_node(parser, PACK_SYNTAX_CONSTANT);
    enum pack_lexeme_kind kind = pack_parser_peek(parser, 0)->kind;
    if (kind == PACK_LEXEME_LITERAL) {
        node->value = parse_literal(parser);
    } else if (sees(parser, 0, "true True false False")) {
        node->value = pack_object_bool(pack_ends_with(take_word(parser), "rue"));
    } else if (pack_parser_accept(parser, "none") || pack_parser_accept(parser, "None")) {
        node->value.kind = PACK_OBJECT_NONE;
    } else if (kind == PACK_LEXEME_NAME) {
        node->kind = PACK_SYNTAX_NAME;
        node->word = take_word(parser);
    } else if (pack_parser_accept(parser, "(")) {
        node->kind = PACK_SYNTAX_TUPLE;
        if (!sees(parser, 0, ")"))
            node = pack_parse_tuple(parser, true);
        pack_parser_expect(parser, ")");
    } else if (pack_parser_accept(parser, "[")) {
        node->kind = PACK_SYNTAX_LIST;
        parse_items(parser, node, "]");
    } else if (pack_parser_accept(parser, "{")) {
        node->kind = PACK_SYNTAX_MAP;
        parse_items(parser, node, "}");
    } else {
        pack_parser_unexpected(parser, "an expression");
    }
    return node;
}

static struct pack_syntax *parse_subscript(struct pack_template_parser *parser,
                                           struct pack_syntax *object)
{
    struct pack_syntax *node = wrap(parser, PACK_SYNTAX_SUBSCRIPT, object);
    pack_parser_add(parser, node, sees(parser, 0, ":") ? NULL : pack_parse_tuple(parser, true));
    if (sees(parser, 0, ":")) {
        node->kind = PACK_SYNTAX_SLICE;
        while (node->children.count < 4) {
            bool given = pack_parser_accept(parser, ":") && !sees(parser, 0, ": ]");
            pack_parser_add(parser, node, given ? pack_parse_expression(parser) : NULL);
        }
    }
    pack_parser_expect(parser, "]");
    return node;
}

static struct pack_syntax *parse_postfix(struct pack_template_parser *parser,
                                         struct pack_syntax *node)
{
    for (;;) {
        if (pack_parser_accept(parser, "[")) {
            node = parse_subscript(parser, node);
        } else if (pack_parser_accept(parser, "(")) {
            uint32_t callee_offset = node->offset;
            node = wrap(parser, PACK_SYNTAX_CALL, node);
            node->offset = callee_offset;
            parse_arguments(parser, node);
            if (node->children.items[0]->kind == PACK_SYNTAX_NAME && sees(parser, 0, ". ["))
                require(parser, "f().x");
        } else if (!pack_parser_accept(parser, ".")) {
            return node;
        } else if (pack_parser_peek(parser, 0)->value.kind == PACK_OBJECT_INT) {
            require(parser, "x.0");
            node = wrap(parser, PACK_SYNTAX_SUBSCRIPT, node);
            pack_parser_add(parser, node, parse_primary(parser));
        } else {
            node = wrap(parser, PACK_SYNTAX_ATTRIBUTE, node);
            node->word = pack_parser_name(parser);
        }
    }
}

struct pack_syntax *pack_parse_filter(struct pack_template_parser *parser,
                                      struct pack_syntax *subject)
{
    struct pack_syntax *node = wrap(parser, PACK_SYNTAX_FILTER, subject);
    node->word = pack_parser_name(parser);
    if (pack_parser_accept(parser, "("))
        parse_arguments(parser, node);
    return node;
}

/* A test may take one argument without brackets: `x is divisibleby 3`. */
static struct pack_syntax *parse_test(struct pack_template_parser *parser,
                                      struct pack_syntax *subject)
{
    bool negated = pack_parser_accept(parser, "not");
    struct pack_syntax *node = wrap(parser, PACK_SYNTAX_TEST, subject);
    node->word = pack_parser_name(parser);
    enum pack_lexeme_kind next = pack_parser_peek(parser, 0)->kind;
    if (pack_parser_accept(parser, "("))
        parse_arguments(parser, node);
    else if (next == PACK_LEXEME_LITERAL || sees(parser, 0, "[ {") ||
             (next == PACK_LEXEME_NAME && !sees(parser, 0, "else or and")))
        pack_parser_add(parser, node, parse_postfix(parser, parse_primary(parser)));
    if (node->children.count > 1)
        pack_parser_require(parser, node->offset,
                            pack_streq(node->word, "sameas") ? "x is sameas y" : "x is test y");
    if (negated) {
        node = wrap(parser, PACK_SYNTAX_UNARY, node);
        node->word = "not";
    }
    return node;
}

/* The operator at the next lexeme, and its operand. */
static struct pack_syntax *parse_unary(struct pack_template_parser *parser,
                                       struct pack_syntax *(*parse)(struct pack_template_parser *))
{
    struct pack_syntax *node = pack_parser_node(parser, PACK_SYNTAX_UNARY);
    node->word = take_word(parser);
    pack_parser_descend(parser);
    pack_parser_add(parser, node, parse(parser));
    parser->depth--;
    return node;
}

static struct pack_syntax *parse_signed(struct pack_template_parser *parser)
{
    return sees(parser, 0, "- +") ? parse_unary(parser, parse_signed)
                                  : parse_postfix(parser, parse_primary(parser));
}

static struct pack_syntax *parse_operand(struct pack_template_parser *parser)
{
    struct pack_syntax *node = parse_signed(parser);
    for (;;) {
        if (pack_parser_accept(parser, "|"))
            node = pack_parse_filter(parser, node);
        else if (pack_parser_accept(parser, "is"))
            node = parse_test(parser, node);
        else
            return node;
    }
}

static struct pack_syntax *parse_level(struct pack_template_parser *parser, enum level level);

static struct pack_syntax *parse_negation(struct pack_template_parser *parser)
{
    return sees(parser, 0, "not") ? parse_unary(parser, parse_negation)
                                  : parse_level(parser, COMPARISON);
}

static struct pack_syntax *parse_comparison(struct pack_template_parser *parser)
{
    struct pack_syntax *first = parse_level(parser, SUM), *chain = NULL;
    for (;;) {
        bool excludes = sees(parser, 0, "not") && sees(parser, 1, "in");
        if (!excludes && !sees(parser, 0, operators[COMPARISON]))
            return chain ? chain : first;
        if (chain)
            require(parser, "x < y < z");
        else
            chain = wrap(parser, PACK_SYNTAX_COMPARE, first);
        struct pack_syntax *link = pack_parser_node(parser, PACK_SYNTAX_UNARY);
        link->word = excludes ? "not in" : pack_parser_peek(parser, 0)->word;
        parser->at += excludes ? 2 : 1;
        pack_parser_add(parser, link, parse_level(parser, SUM));
        pack_parser_add(parser, chain, link);
    }
}

static struct pack_syntax *parse_level(struct pack_template_parser *parser, enum level level)
{
    if (level == NOT)
        return parse_negation(parser);
    if (level == COMPARISON)
        return parse_comparison(parser);
    if (level == OPERAND)
        return parse_operand(parser);
    struct pack_syntax *node = parse_level(parser, level + 1);
    while (sees(parser, 0, operators[level])) {
        node = wrap(parser, PACK_SYNTAX_BINARY, node);
        node->word = take_word(parser);
        pack_parser_add(parser, node, parse_level(parser, level + 1));
    }
    return node;
}

static struct pack_syntax *parse_item(struct pack_template_parser *parser, bool choices)
{
    pack_parser_descend(parser);
    struct pack_syntax *node = parse_level(parser, OR);
    while (choices && pack_parser_accept(parser, "if")) {
        node = wrap(parser, PACK_SYNTAX_CHOICE, node);
        pack_parser_add(parser, node, parse_level(parser, OR));
        pack_parser_add(parser, node,
                        pack_parser_accept(parser, "else") ? parse_item(parser, true) : NULL);
    }
    parser->depth--;
    return node;
}

struct pack_syntax *pack_parse_expression(struct pack_template_parser *parser)
{
    return parse_item(parser, true);
}

struct pack_syntax *pack_parse_tuple(struct pack_template_parser *parser, bool choices)
{
    const bool is_bracketed = pack_streq(parser->lexemes.items[parser->at - 1].word, "(");
    struct pack_syntax *node = parse_item(parser, choices);
    if (!sees(parser, 0, ","))
        return node;
    if (!is_bracketed)
        require(parser, "x, y");
    node = wrap(parser, PACK_SYNTAX_TUPLE, node);
    while (pack_parser_accept(parser, ",") && !sees(parser, 0, ") }} %}"))
        pack_parser_add(parser, node, parse_item(parser, choices));
    if (pack_streq(parser->lexemes.items[parser->at - 1].word, ","))
        require(parser, "[x,]");
    return node;
}
