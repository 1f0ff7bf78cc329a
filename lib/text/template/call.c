/* Calls of macros and built-ins: finding them, and matching arguments to parameters. */
#include "text/template/runtime.h"

static const struct pack_template_builtin *find(const struct pack_template_builtin *table,
                                                const char *name)
{
    while (table->names && !pack_is_one_of(name, table->names))
        table++;
    return table->names ? table : NULL;
}

struct pack_object pack_builtin_bind(struct pack_renderer *renderer,
                                     const struct pack_template_builtin *table, const char *name,
                                     struct pack_object self)
{
    const struct pack_template_builtin *builtin = find(table, name);
    if (!pack_render_spend(renderer, 4 * PACK_STEP_WORK) || !builtin)
        return (struct pack_object){.kind = PACK_OBJECT_UNDEFINED, .text = pack_text_of(name)};
    struct pack_callable *callable = PACK_NEW(renderer->arena, struct pack_callable);
    *callable = (struct pack_callable){.name = name, .builtin = builtin, .self = self};
    return (struct pack_object){.kind = PACK_OBJECT_CALLABLE, .callable = callable};
}

/* The argument for a parameter, or NULL. `*used` counts those found. */
static const struct pack_object *argument_for(struct pack_renderer *renderer,
                                              const struct pack_arguments *arguments, size_t index,
                                              const char *name, size_t *used)
{
    const struct pack_object *value =
        index < arguments->positional.count
            ? &arguments->positional.items[index]
            : pack_object_find(renderer, arguments->named, pack_object_string(pack_text_of(name)));
    *used += value != NULL;
    return value;
}

static size_t argument_count(const struct pack_arguments *arguments)
{
    return arguments->positional.count + arguments->named.items->count / 2;
}

static struct pack_object call_builtin(struct pack_renderer *renderer,
                                       const struct pack_callable *callable,
                                       struct pack_arguments arguments)
{
    const char *const *parameters = callable->builtin->parameters;
    struct pack_builtin_call call = {renderer, callable->name, callable->self,
                                     .arguments = arguments};
    size_t used = 0;
    for (size_t i = 0; i < PACK_MOST_PARAMETERS; i++) {
        const struct pack_object *value =
            parameters[i] ? argument_for(renderer, &arguments, i, parameters[i], &used) : NULL;
        call.values[i] = value ? *value : PACK_UNDEFINED;
    }
    if (used < argument_count(&arguments) && !pack_streq(parameters[0], "*"))
        return pack_render_refuse(renderer, "`%s` with these arguments", callable->name);
    return renderer->work_left ? callable->builtin->run(&call) : PACK_UNDEFINED;
}

static struct pack_object call_macro(struct pack_renderer *renderer,
                                     const struct pack_callable *callable,
                                     struct pack_arguments arguments)
{
    struct pack_template_scope *caller = renderer->scope;
    struct pack_syntax *const *parts = callable->macro->children.items;
    size_t count = callable->macro->children.count - 1, used = 0;
    pack_template_enter(renderer, callable->scope);
    for (size_t i = 0; i < count && renderer->work_left; i++) {
        const struct pack_syntax *fallback = parts[i]->children.items[0];
        const struct pack_object *given =
            argument_for(renderer, &arguments, i, parts[i]->word, &used);
        pack_template_define(renderer, parts[i]->word,
                             given      ? *given
                             : fallback ? pack_template_evaluate(renderer, fallback)
                                        : PACK_UNDEFINED);
    }
    struct pack_object result =
        used < argument_count(&arguments)
            ? pack_render_refuse(renderer, "passing macro `%s` arguments that it does not name",
                                 callable->name)
            : pack_template_evaluate(renderer, parts[count]);
    renderer->scope = caller;
    return result;
}

struct pack_object pack_object_call(struct pack_renderer *renderer, struct pack_object callee,
                                    struct pack_arguments arguments)
{
    if (callee.kind != PACK_OBJECT_CALLABLE)
        return pack_render_mismatch(renderer, "()", callee);
    if (!pack_render_descend(renderer))
        return PACK_UNDEFINED;
    struct pack_object result =
        (callee.callable->macro ? call_macro : call_builtin)(renderer, callee.callable, arguments);
    renderer->depth--;
    return result;
}

struct pack_object pack_object_filter(struct pack_renderer *renderer, const char *name,
                                      struct pack_object subject, struct pack_arguments arguments)
{
    const struct pack_template_builtin *const tables[] = {pack_string_filters, pack_object_filters,
                                                          pack_list_filters};
    if (!pack_render_require_call(renderer, "|", "filter", name, &arguments))
        return PACK_UNDEFINED;
    if (subject.kind == PACK_OBJECT_UNDEFINED && pack_streq(name, "tojson") &&
        !pack_render_has(renderer, "strict tojson"))
        subject = PACK_NONE;
    for (size_t i = 0; i < PACK_COUNT_OF(tables); i++) {
        struct pack_object filter = pack_builtin_bind(renderer, tables[i], name, subject);
        if (filter.kind == PACK_OBJECT_CALLABLE)
            return pack_object_call(renderer, filter, arguments);
    }
    return pack_render_refuse(renderer, "the filter `%s`", name);
}

struct pack_object pack_object_test(struct pack_renderer *renderer, const char *name,
                                    struct pack_object subject, struct pack_arguments arguments)
{
    struct pack_object test = pack_builtin_bind(renderer, pack_template_tests, name, subject);
    return test.kind == PACK_OBJECT_CALLABLE ? pack_object_call(renderer, test, arguments)
                                             : pack_render_refuse(renderer, "the test `%s`", name);
}

int64_t pack_argument_int(struct pack_builtin_call *call, size_t index, int64_t fallback)
{
    struct pack_object value = call->values[index];
    if (pack_object_is_integer(value))
        return value.integer;
    if (!pack_object_is_absent(value))
        pack_render_mismatch(call->renderer, call->name, value);
    return fallback;
}

struct pack_slice pack_argument_text(struct pack_builtin_call *call, size_t index,
                                     const char *fallback)
{
    struct pack_object value = call->values[index];
    if (value.kind == PACK_OBJECT_STRING)
        return pack_object_text(call->renderer, value);
    if (!fallback || !pack_object_is_absent(value))
        pack_render_mismatch(call->renderer, call->name, value);
    return pack_text_of(fallback ? fallback : "");
}
