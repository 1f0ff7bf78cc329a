/* Inputs that an adapter feeds. The graph runs without it, so its ports are not blamed. */
#include "check/ports/ports.h"

void pack_check_fed_inputs(struct pack_batch *batch, const struct pack_rule *rule,
                           const struct pack_graph *graph, const struct pack_fed_input *inputs,
                           size_t count, const char *lead)
{
    struct pack_arena *arena = batch->sink->arena;
    struct pack_strings absent = {0};
    struct pack_span first = {0};
    for (const struct pack_fed_input *input = inputs; input < inputs + count; input++) {
        const struct pack_graph_port *port = pack_graph_input(graph, input->name.text);
        if (!port && input->name.text) {
            first = absent.count ? first : input->name.span;
            PACK_APPEND(arena, absent, input->name.text);
        } else if (port && input->type && !pack_graph_port_takes(port, input->type)) {
            PACK_BATCH_ADD(batch, rule, input->name.span, "%s `%s` is %s, but `%s` takes %s", lead,
                           port->name, pack_type_format(arena, input->type), graph->file->path,
                           pack_type_format(arena, &port->type));
        }
    }
    if (absent.count)
        PACK_BATCH_ADD(batch, rule, first, "%s %s %s of `%s`", lead,
                       pack_quote_list(arena, &absent, absent.count),
                       absent.count == 1 ? "is no input" : "are no inputs", graph->file->path);
}
