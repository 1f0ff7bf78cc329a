/* Inputs that an adapter feeds. The graph runs without it, so its ports are not blamed. */
#include "check/ports/ports.h"

void pack_require_inputs(struct pack_batch *batch, const struct pack_rule *rule,
                         const struct pack_graph *graph, const struct pack_node *names,
                         const char *user)
{
    struct pack_arena *arena = batch->sink->arena;
    struct pack_strings absent = {0};
    struct pack_span first = {0};
    PACK_EACH_ENTRY (key, name, names) {
        if (!pack_node_text(name) || pack_graph_input(graph, name->text))
            continue;
        first = absent.count ? first : name->span;
        PACK_APPEND(arena, absent, name->text);
    }
    if (absent.count)
        PACK_BATCH_ADD(batch, rule, first, "%s: `%s` has no input%s %s", user, graph->file->path,
                       pack_plural(absent.count), pack_quote_list(arena, &absent, absent.count));
}

void pack_check_parameter(struct pack_batch *batch, const struct pack_rule *rule,
                          const struct pack_graph *graph, struct pack_name name,
                          const struct pack_type *type, const char *file)
{
    struct pack_arena *arena = batch->sink->arena;
    const struct pack_graph_port *port = pack_graph_input(graph, name.text);
    if (!port)
        pack_batch_add(batch, rule, name.span, "`%s`: parameter `%s` is no input of `%s`", file,
                       name.text, graph->file->path);
    else if (!pack_graph_port_takes(port, type))
        pack_batch_add(batch, rule, name.span, "`%s`: parameter `%s` is %s, but `%s` takes %s",
                       file, name.text, pack_type_format(arena, type), graph->file->path,
                       pack_type_format(arena, &port->type));
}
