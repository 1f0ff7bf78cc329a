/* A render's failures, and its allowance of work. Whatever allocates spends as much, so the
 * allowance bounds memory too. */
#include "text/template/runtime.h"

struct pack_object pack_render_stop(struct pack_renderer *renderer, enum pack_problem_kind kind,
                                    const char *format, ...)
{
    renderer->work_left = 0;
    if (renderer->problem->kind != PACK_PROBLEM_NONE)
        return PACK_UNDEFINED;
    va_list args;
    va_start(args, format);
    const char *message = pack_vformat(renderer->arena, format, args);
    va_end(args);
    if (kind == PACK_PROBLEM_UNSUPPORTED)
        message = pack_format(renderer->arena, "%s is not implemented", message);
    *renderer->problem = (struct pack_problem){
        kind, pack_template_span(renderer->template, renderer->offset), message};
    return PACK_UNDEFINED;
}

struct pack_object pack_render_mismatch(struct pack_renderer *renderer, const char *operation,
                                        struct pack_object value)
{
    if (value.kind == PACK_OBJECT_UNDEFINED && value.text.length)
        return pack_render_fail(renderer, "`%.*s` is undefined", (int)value.text.length,
                                value.text.data);
    return pack_render_fail(renderer, "`%s` cannot take %s", operation,
                            pack_object_kind_name(value));
}

bool pack_render_spend(struct pack_renderer *renderer, size_t work)
{
    if (work < renderer->work_left) {
        renderer->work_left -= work;
        return true;
    }
    pack_render_stop(renderer, PACK_PROBLEM_LIMIT,
                     "the template goes beyond the limit of %d units of work",
                     PACK_MAX_TEMPLATE_WORK);
    return false;
}

bool pack_render_descend(struct pack_renderer *renderer)
{
    if (!pack_render_spend(renderer, PACK_STEP_WORK))
        return false;
    if (renderer->depth == PACK_MAX_TEMPLATE_DEPTH) {
        pack_render_stop(renderer, PACK_PROBLEM_LIMIT,
                         "the template nests beyond the limit of %d levels",
                         PACK_MAX_TEMPLATE_DEPTH);
        return false;
    }
    renderer->depth++;
    return true;
}

void pack_render_write(struct pack_renderer *renderer, struct pack_buffer *out,
                       struct pack_slice text)
{
    enum {
        NEW_BUFFER_WORK = 96
    };
    if (!pack_render_spend(renderer, text.length + (out->data ? 1 : NEW_BUFFER_WORK)))
        return;
    out->arena = renderer->arena;
    if (out->length + text.length <= PACK_MAX_TEXT_BYTES)
        pack_buffer_add(out, text.data, text.length);
    else
        pack_render_stop(renderer, PACK_PROBLEM_LIMIT,
                         "the template makes a text beyond the limit of %s",
                         pack_format_size(renderer->arena, PACK_MAX_TEXT_BYTES));
}

struct pack_object pack_render_collection(struct pack_renderer *renderer,
                                          enum pack_object_kind kind)
{
    pack_render_spend(renderer, 2 * PACK_STEP_WORK);
    return pack_object_collection(renderer->arena, kind);
}

/* Spends double, for the room that a growing vector leaves behind. */
bool pack_render_append(struct pack_renderer *renderer, struct pack_object collection,
                        struct pack_object item)
{
    PACK_APPEND(renderer->arena, *collection.items, item);
    return pack_render_spend(renderer, 2 * sizeof item);
}

void pack_render_extend(struct pack_renderer *renderer, struct pack_object collection,
                        const struct pack_objects *more)
{
    for (size_t i = 0; i < more->count && renderer->work_left; i++)
        pack_render_append(renderer, collection, more->items[i]);
}
