/* Accounts for the ports of a graph. */
#include "check/ports/side.h"

#include <string.h>

#include "diag/suggest.h"
#include "format/genai/ports.h"

struct pack_side pack_side_of(struct pack_check *check, const struct pack_graph *graph,
                              bool is_input)
{
    const struct pack_graph_ports *ports = is_input ? &graph->main->inputs : &graph->main->outputs;
    bool *accounted = PACK_NEW_ARRAY(check->arena, bool, ports->count);
    for (size_t i = 0; i < ports->count; i++)
        accounted[i] = is_input && ports->items[i].has_initializer;
    pack_count_checked(check->sink, "ports", ports->count);
    return (struct pack_side){check, graph, is_input, ports, accounted};
}

const char *pack_side_noun(const struct pack_side *side)
{
    return side->is_input ? "input" : "output";
}

const struct pack_graph_port *pack_side_find(const struct pack_side *side, const char *name)
{
    return side->is_input ? pack_graph_input(side->graph, name)
                          : pack_graph_output(side->graph, name);
}

const struct pack_graph_port *pack_side_take(struct pack_side *side, const char *name)
{
    const struct pack_graph_port *port = pack_side_find(side, name);
    if (port)
        side->accounted[port - side->ports->items] = true;
    return port;
}

bool pack_side_is_left(const struct pack_side *side, const char *name)
{
    const struct pack_graph_port *port = pack_side_find(side, name);
    return port && !side->accounted[port - side->ports->items];
}

size_t pack_side_take_layers(struct pack_side *side, const char *pattern)
{
    size_t count = 0;
    for (size_t i = 0; i < side->ports->count; i++) {
        if (pack_template_match(pattern, side->ports->items[i].name) >= 0) {
            side->accounted[i] = true;
            count++;
        }
    }
    return count;
}

void pack_side_take_numbered(struct pack_side *side)
{
    for (size_t i = 0; i < side->ports->count; i++)
        side->accounted[i] |= strpbrk(side->ports->items[i].name, PACK_DIGITS) != NULL;
}

/* The name with `%d` for its first number, or NULL if it has none. */
static const char *template_of(struct pack_arena *arena, const char *name)
{
    const char *number = strpbrk(name, PACK_DIGITS);
    return number ? pack_format(arena, "%.*s%%d%s", (int)(number - name), name,
                                number + strspn(number, PACK_DIGITS))
                  : NULL;
}

const char *pack_side_take_nearest(struct pack_side *side, const char *name)
{
    struct pack_sink *sink = side->check->sink;
    if (!pack_suggest_affordable(sink))
        return NULL;
    bool layered = pack_template_is_valid(name);
    struct pack_suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < side->ports->count; i++) {
        const char *candidate = side->ports->items[i].name;
        if (!side->accounted[i])
            pack_suggest_offer(&nearest,
                               layered ? template_of(side->check->arena, candidate) : candidate);
    }
    sink->suggest_spent += side->ports->count;
    if (layered)
        pack_side_take_layers(side, nearest.best);
    else
        pack_side_take(side, nearest.best);
    return nearest.best;
}

struct pack_strings pack_side_rest(const struct pack_side *side)
{
    struct pack_strings rest = {0};
    for (size_t i = 0; i < side->ports->count; i++) {
        if (!side->accounted[i])
            PACK_APPEND(side->check->arena, rest, side->ports->items[i].name);
    }
    return rest;
}

void pack_side_explain(struct pack_side *side, struct pack_diag *diag, const char *name)
{
    struct pack_sink *sink = side->check->sink;
    const char *nearest = pack_side_take_nearest(side, name);
    if (nearest) {
        pack_diag_help(sink, diag, "did you mean `%s`?", nearest);
        return;
    }
    if (!pack_suggest_affordable(sink))
        return;
    struct pack_strings rest = pack_side_rest(side);
    if (rest.count)
        pack_diag_help(sink, diag, "nothing %s its %s%s %s", side->is_input ? "feeds" : "reads",
                       pack_side_noun(side), pack_plural(rest.count),
                       pack_quote_list(side->check->arena, &rest, 4));
    if (rest.count == 1)
        pack_side_take(side, rest.items[0]);
}
