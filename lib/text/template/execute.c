/* Executes statements. Each turn of a loop, call of a macro and captured body has its own scope. */
#include "text/template/runtime.h"

enum flow {
    ONWARD,
    BREAK,
    CONTINUE,
};

static enum flow execute(struct pack_renderer *renderer, const struct pack_syntax *node,
                         struct pack_buffer *out);

void pack_template_enter(struct pack_renderer *renderer, struct pack_template_scope *outer)
{
    renderer->scope = PACK_NEW(renderer->arena, struct pack_template_scope);
    *renderer->scope =
        (struct pack_template_scope){outer, pack_render_collection(renderer, PACK_OBJECT_MAP)};
}

void pack_template_define(struct pack_renderer *renderer, const char *name,
                          struct pack_object value)
{
    pack_object_put_named(renderer, renderer->scope->variables, name, value);
}

static void assign(struct pack_renderer *renderer, const struct pack_syntax *target,
                   struct pack_object value)
{
    if (target->kind == PACK_SYNTAX_NAME) {
        pack_template_define(renderer, target->word, value);
    } else if (target->kind == PACK_SYNTAX_ATTRIBUTE) {
        struct pack_object object = pack_template_evaluate(renderer, target->children.items[0]);
        if (object.kind == PACK_OBJECT_NAMESPACE)
            pack_object_put_named(renderer, object, target->word, value);
        else
            pack_render_fail(renderer, "only a namespace's attributes can be set");
    } else {
        const struct pack_objects *items = pack_object_items(renderer, value);
        if (items->count != target->children.count)
            pack_render_fail(renderer, "expected %zu values to unpack, found %zu",
                             target->children.count, items->count);
        for (size_t i = 0; i < items->count && renderer->work_left; i++)
            assign(renderer, target->children.items[i], items->items[i]);
    }
}

static bool holds(struct pack_renderer *renderer, const struct pack_syntax *condition)
{
    return !condition || pack_object_is_true(pack_template_evaluate(renderer, condition));
}

static const struct pack_objects *loop_items(struct pack_renderer *renderer,
                                             struct pack_syntax *const *parts)
{
    const struct pack_objects *items =
        pack_object_items(renderer, pack_template_evaluate(renderer, parts[1]));
    if (!parts[2])
        return items;
    struct pack_object kept = pack_render_collection(renderer, PACK_OBJECT_LIST);
    pack_template_enter(renderer, renderer->scope);
    for (size_t i = 0; i < items->count && renderer->work_left; i++) {
        assign(renderer, parts[0], items->items[i]);
        if (holds(renderer, parts[2]))
            pack_render_append(renderer, kept, items->items[i]);
    }
    renderer->scope = renderer->scope->outer;
    return kept.items;
}

/* As in Jinja, `else` runs unless some turn reached the end of the body. */
static enum flow execute_for(struct pack_renderer *renderer, struct pack_syntax *const *parts,
                             struct pack_buffer *out)
{
    struct pack_template_scope *outer = renderer->scope;
    const struct pack_objects *items = loop_items(renderer, parts);
    enum flow flow = ONWARD;
    bool completed = false;
    for (size_t i = 0; i < items->count && flow != BREAK && renderer->work_left; i++) {
        struct pack_template_loop *loop = PACK_NEW(renderer->arena, struct pack_template_loop);
        *loop = (struct pack_template_loop){items, i};
        if (i == 0 || pack_render_has(renderer, "scope of a turn"))
            pack_template_enter(renderer, outer);
        pack_template_define(renderer, "loop",
                             (struct pack_object){.kind = PACK_OBJECT_LOOP, .loop = loop});
        assign(renderer, parts[0], items->items[i]);
        flow = execute(renderer, parts[3], out);
        completed |= flow == ONWARD;
    }
    flow = ONWARD;
    if (!completed && parts[4]) {
        pack_template_enter(renderer, outer);
        flow = execute(renderer, parts[4], out);
    }
    renderer->scope = outer;
    return flow;
}

static void define_macro(struct pack_renderer *renderer, const struct pack_syntax *node)
{
    struct pack_callable *macro = PACK_NEW(renderer->arena, struct pack_callable);
    *macro = (struct pack_callable){.name = node->word, .macro = node, .scope = renderer->scope};
    pack_render_spend(renderer, sizeof *macro);
    pack_template_define(renderer, node->word,
                         (struct pack_object){.kind = PACK_OBJECT_CALLABLE, .callable = macro});
}

static void print(struct pack_renderer *renderer, struct pack_buffer *out, struct pack_object value)
{
    if (value.kind != PACK_OBJECT_NONE || pack_render_has(renderer, "printed none"))
        pack_object_print(renderer, out, value);
}

static enum flow execute_node(struct pack_renderer *renderer, const struct pack_syntax *node,
                              struct pack_buffer *out)
{
    struct pack_syntax *const *parts = node->children.items;
    enum flow flow = ONWARD;
    switch (node->kind) {
    case PACK_SYNTAX_BODY:
        for (size_t i = 0; i < node->children.count && flow == ONWARD && renderer->work_left; i++)
            flow = execute(renderer, parts[i], out);
        return flow;
    case PACK_SYNTAX_IF:
        for (size_t i = 0; i < node->children.count; i += 2) {
            if (holds(renderer, parts[i]))
                return execute(renderer, parts[i + 1], out);
        }
        return ONWARD;
    case PACK_SYNTAX_FOR:
        return execute_for(renderer, parts, out);
    case PACK_SYNTAX_SET:
        assign(renderer, parts[0], pack_template_evaluate(renderer, parts[1]));
        return ONWARD;
    case PACK_SYNTAX_MACRO:
        define_macro(renderer, node);
        return ONWARD;
    case PACK_SYNTAX_BREAK:
        return BREAK;
    case PACK_SYNTAX_CONTINUE:
        return CONTINUE;
    default:
        print(renderer, out, pack_template_evaluate(renderer, node));
        return ONWARD;
    }
}

static enum flow execute(struct pack_renderer *renderer, const struct pack_syntax *node,
                         struct pack_buffer *out)
{
    if (!pack_render_descend(renderer))
        return BREAK;
    enum flow flow = execute_node(renderer, node, out);
    renderer->depth--;
    return flow;
}

struct pack_object pack_template_capture(struct pack_renderer *renderer,
                                         const struct pack_syntax *body)
{
    struct pack_template_scope *outer = renderer->scope;
    struct pack_buffer out = {0};
    pack_template_enter(renderer, outer);
    execute(renderer, body, &out);
    renderer->scope = outer;
    return pack_object_string(pack_text_in(&out));
}

bool pack_template_render(struct pack_arena *arena, const struct pack_template *template,
                          struct pack_object variables, const struct tm *now,
                          struct pack_slice *out_text, struct pack_problem *problem)
{
    struct pack_template_scope given = {.variables = variables};
    struct pack_renderer renderer = {
        .arena = pack_arena_child(arena),
        .template = template,
        .now = now,
        .problem = problem,
        .scope = &given,
        .work_left = PACK_MAX_TEMPLATE_WORK,
    };
    struct pack_slice text = pack_template_capture(&renderer, template->body).text;
    *out_text = (struct pack_slice){pack_strndup(arena, text.data, text.length), text.length};
    if (problem->kind != PACK_PROBLEM_NONE)
        problem->message = pack_strdup(arena, problem->message);
    pack_arena_destroy(renderer.arena);
    return problem->kind == PACK_PROBLEM_NONE;
}
