/* Evaluates expressions. */
#include "text/template/runtime.h"

static struct pack_object child(struct pack_renderer *renderer, const struct pack_syntax *node,
                                size_t index)
{
    struct pack_object value = pack_template_evaluate(renderer, node->children.items[index]);
    renderer->offset = node->offset;
    return value;
}

static struct pack_object look_up(struct pack_renderer *renderer, const char *name)
{
    struct pack_object key = pack_object_string(pack_text_of(name));
    pack_render_spend(renderer, key.text.length);
    for (const struct pack_template_scope *scope = renderer->scope; scope; scope = scope->outer) {
        const struct pack_object *value = pack_object_find(renderer, scope->variables, key);
        if (value)
            return *value;
    }
    if (pack_is_one_of(name, "cycler joiner lipsum varargs kwargs"))
        return pack_render_refuse(renderer, "`%s`", name);
    return pack_builtin_bind(renderer, pack_template_functions, name, PACK_UNDEFINED);
}

static struct pack_object evaluate_array(struct pack_renderer *renderer,
                                         const struct pack_syntax *node, enum pack_object_kind kind)
{
    struct pack_object array = pack_render_collection(renderer, kind);
    for (size_t i = 0; i < node->children.count && renderer->work_left; i++)
        pack_render_append(renderer, array, child(renderer, node, i));
    return array;
}

static struct pack_object evaluate_map(struct pack_renderer *renderer,
                                       const struct pack_syntax *node)
{
    struct pack_object map = pack_render_collection(renderer, PACK_OBJECT_MAP);
    for (size_t i = 0; i < node->children.count && renderer->work_left; i += 2) {
        struct pack_object key = child(renderer, node, i);
        pack_object_put(renderer, map, key, child(renderer, node, i + 1));
    }
    return map;
}

static void add_argument(struct pack_renderer *renderer, const struct pack_syntax *argument,
                         struct pack_object positional, struct pack_object named)
{
    if (argument->kind != PACK_SYNTAX_KEYWORD) {
        pack_render_append(renderer, positional, pack_template_evaluate(renderer, argument));
        return;
    }
    struct pack_object value = child(renderer, argument, 0);
    if (pack_streq(argument->word, "*"))
        pack_render_extend(renderer, positional, pack_object_items(renderer, value));
    else if (pack_streq(argument->word, "**"))
        pack_object_update(renderer, named, value);
    else
        pack_object_put_named(renderer, named, argument->word, value);
}

static struct pack_object call_method(struct pack_renderer *renderer, struct pack_object self,
                                      const char *name, struct pack_arguments arguments)
{
    const char *prefix = self.kind == PACK_OBJECT_STRING ? "text."
                         : self.kind == PACK_OBJECT_MAP  ? "map."
                         : pack_object_is_array(self)    ? "list."
                                                         : NULL;
    if (prefix && !pack_render_require_call(renderer, prefix, "method", name, &arguments))
        return PACK_UNDEFINED;
    struct pack_object method = pack_object_attribute(renderer, self, name);
    /* A dialect may change values in place, which Transformers' sandbox forbids. */
    if (prefix && renderer->template->dialect && method.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_refuse(renderer, "the method `%s`", name);
    return pack_object_call(renderer, method, arguments);
}

static struct pack_object call_function(struct pack_renderer *renderer, struct pack_object callee,
                                        struct pack_arguments arguments)
{
    if (callee.kind == PACK_OBJECT_CALLABLE && callee.callable->builtin &&
        !pack_render_require_call(renderer, "()", "function", callee.callable->name, &arguments))
        return PACK_UNDEFINED;
    return pack_object_call(renderer, callee, arguments);
}

static struct pack_object evaluate_call(struct pack_renderer *renderer,
                                        const struct pack_syntax *node)
{
    const struct pack_syntax *callee = node->children.items[0];
    const bool is_method = node->kind == PACK_SYNTAX_CALL && callee->kind == PACK_SYNTAX_ATTRIBUTE;
    struct pack_object first = child(renderer, is_method ? callee : node, 0);
    struct pack_object positional = pack_render_collection(renderer, PACK_OBJECT_LIST);
    struct pack_object named = pack_render_collection(renderer, PACK_OBJECT_MAP);
    for (size_t i = 1; i < node->children.count && renderer->work_left; i++)
        add_argument(renderer, node->children.items[i], positional, named);
    renderer->offset = node->offset;
    struct pack_arguments arguments = {*positional.items, named};
    if (node->kind == PACK_SYNTAX_FILTER)
        return pack_object_filter(renderer, node->word, first, arguments);
    if (node->kind == PACK_SYNTAX_TEST)
        return pack_render_require_name(renderer, "is ", "test", node->word)
                   ? pack_object_test(renderer, node->word, first, arguments)
                   : PACK_UNDEFINED;
    return is_method ? call_method(renderer, first, callee->word, arguments)
                     : call_function(renderer, first, arguments);
}

static struct pack_object evaluate_access(struct pack_renderer *renderer,
                                          const struct pack_syntax *node)
{
    struct pack_object object = child(renderer, node, 0), bounds[3];
    if (node->kind == PACK_SYNTAX_ATTRIBUTE)
        return pack_object_attribute(renderer, object, node->word);
    if (node->kind == PACK_SYNTAX_SUBSCRIPT)
        return pack_object_subscript(renderer, object, child(renderer, node, 1));
    for (size_t i = 0; i < PACK_COUNT_OF(bounds); i++)
        bounds[i] = node->children.items[i + 1] ? child(renderer, node, i + 1) : PACK_NONE;
    return pack_object_slice(renderer, object, bounds);
}

static struct pack_object evaluate_unary(struct pack_renderer *renderer,
                                         const struct pack_syntax *node)
{
    struct pack_object operand = child(renderer, node, 0);
    if (pack_streq(node->word, "not"))
        return pack_object_bool(!pack_object_is_true(operand));
    if (!pack_object_is_number(operand))
        return pack_render_mismatch(renderer, node->word, operand);
    return pack_object_operate(renderer, "*", pack_object_int(*node->word == '-' ? -1 : 1),
                               operand);
}

static struct pack_object evaluate_binary(struct pack_renderer *renderer,
                                          const struct pack_syntax *node)
{
    struct pack_object left = child(renderer, node, 0);
    bool is_or = pack_streq(node->word, "or");
    if (is_or || pack_streq(node->word, "and"))
        return pack_object_is_true(left) == is_or ? left : child(renderer, node, 1);
    return pack_object_operate(renderer, node->word, left, child(renderer, node, 1));
}

static struct pack_object evaluate_comparison(struct pack_renderer *renderer,
                                              const struct pack_syntax *node)
{
    struct pack_object left = child(renderer, node, 0);
    for (size_t i = 1; i < node->children.count; i++) {
        const struct pack_syntax *link = node->children.items[i];
        struct pack_object right = child(renderer, link, 0);
        if (!pack_object_compare(renderer, link->word, left, right))
            return pack_object_bool(false);
        left = right;
    }
    return pack_object_bool(true);
}

static struct pack_object evaluate(struct pack_renderer *renderer, const struct pack_syntax *node)
{
    switch (node->kind) {
    case PACK_SYNTAX_NAME:
        return look_up(renderer, node->word);
    case PACK_SYNTAX_LIST:
        return evaluate_array(renderer, node, PACK_OBJECT_LIST);
    case PACK_SYNTAX_TUPLE:
        return evaluate_array(renderer, node, PACK_OBJECT_TUPLE);
    case PACK_SYNTAX_MAP:
        return evaluate_map(renderer, node);
    case PACK_SYNTAX_ATTRIBUTE:
    case PACK_SYNTAX_SUBSCRIPT:
    case PACK_SYNTAX_SLICE:
        return evaluate_access(renderer, node);
    case PACK_SYNTAX_CALL:
    case PACK_SYNTAX_FILTER:
    case PACK_SYNTAX_TEST:
        return evaluate_call(renderer, node);
    case PACK_SYNTAX_UNARY:
        return evaluate_unary(renderer, node);
    case PACK_SYNTAX_BINARY:
        return evaluate_binary(renderer, node);
    case PACK_SYNTAX_COMPARE:
        return evaluate_comparison(renderer, node);
    case PACK_SYNTAX_CHOICE:
        if (pack_object_is_true(child(renderer, node, 1)))
            return child(renderer, node, 0);
        return node->children.items[2] ? child(renderer, node, 2) : PACK_UNDEFINED;
    case PACK_SYNTAX_CAPTURE:
        return pack_template_capture(renderer, node->children.items[0]);
    default:
        return node->value;
    }
}

struct pack_object pack_template_evaluate(struct pack_renderer *renderer,
                                          const struct pack_syntax *node)
{
    renderer->offset = node->offset;
    if (!pack_render_descend(renderer))
        return PACK_UNDEFINED;
    struct pack_object value = evaluate(renderer, node);
    renderer->depth--;
    return value;
}
