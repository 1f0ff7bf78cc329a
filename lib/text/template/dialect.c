/* Holds a template to what another renderer than Transformers' can do. */
#include "text/template/runtime.h"

bool pack_dialect_has(const struct pack_template_dialect *dialect, const char *feature)
{
    return !dialect || pack_map_get(dialect->features, feature);
}

void pack_parser_require(struct pack_template_parser *parser, size_t offset, const char *form)
{
    const struct pack_template_dialect *dialect = parser->template->dialect;
    if (!pack_dialect_has(dialect, form))
        pack_parser_fail(parser, PACK_PROBLEM_MALFORMED, offset, "%s cannot parse the form `%s`",
                         dialect->name, form);
}

bool pack_render_has(const struct pack_renderer *renderer, const char *feature)
{
    return pack_dialect_has(renderer->template->dialect, feature);
}

bool pack_render_require(struct pack_renderer *renderer, const char *form)
{
    if (pack_render_has(renderer, form))
        return true;
    pack_render_fail(renderer, "%s cannot evaluate `%s`", renderer->template->dialect->name, form);
    return false;
}

static bool has_named(struct pack_renderer *renderer, const char *prefix, const char *name,
                      const char *detail)
{
    const char *feature = pack_format(renderer->arena, "%s%s%s", prefix, name, detail);
    return pack_render_spend(renderer, strlen(feature) + PACK_STEP_WORK) &&
           pack_render_has(renderer, feature);
}

bool pack_render_require_name(struct pack_renderer *renderer, const char *prefix, const char *what,
                              const char *name)
{
    const struct pack_template_dialect *dialect = renderer->template->dialect;
    if (!dialect || has_named(renderer, prefix, name, ""))
        return true;
    pack_render_fail(renderer, "%s lacks the %s `%s`", dialect->name, what, name);
    return false;
}

bool pack_render_require_call(struct pack_renderer *renderer, const char *prefix, const char *what,
                              const char *name, const struct pack_arguments *arguments)
{
    const struct pack_template_dialect *dialect = renderer->template->dialect;
    if (!dialect || !pack_render_require_name(renderer, prefix, what, name))
        return !dialect;
    const size_t count = arguments->positional.count;
    if (!has_named(renderer, prefix, name, pack_format(renderer->arena, "/%zu", count)))
        pack_render_fail(renderer, "in %s, the %s `%s` cannot take %zu argument%s", dialect->name,
                         what, name, count, pack_plural(count));
    /* A function such as `namespace` takes any keyword. */
    const struct pack_objects *named = arguments->named.items;
    for (size_t i = 0; i < named->count && !pack_streq(prefix, "()"); i += 2) {
        if (named->items[i].kind != PACK_OBJECT_STRING)
            continue;
        const char *key = pack_format(renderer->arena, "/%.*s", (int)named->items[i].text.length,
                                      named->items[i].text.data);
        if (!has_named(renderer, prefix, name, key))
            pack_render_fail(renderer, "in %s, the %s `%s` has no argument `%s`", dialect->name,
                             what, name, key + 1);
    }
    return renderer->work_left > 0;
}
