#include "check/ports/side.h"

#include <string.h>

#include "diag/suggest.h"
#include "format/onnx/port_names.h"

static struct pack_strings *list_for(struct pack_arena *arena, struct pack_map *lists,
                                     const void *ports, bool *out_is_new)
{
    const void **key = PACK_NEW(arena, const void *);
    *key = ports;
    void **slot = pack_map_slot(arena, lists, key, sizeof *key);
    *out_is_new = !*slot;
    return *slot ? *slot : (*slot = PACK_NEW(arena, struct pack_strings));
}

static const struct pack_strings *required_of(struct pack_arena *arena, struct pack_map *lists,
                                              const struct pack_ports *ports)
{
    bool is_new;
    struct pack_strings *names = list_for(arena, lists, ports, &is_new);
    for (size_t i = 0; is_new && i < ports->count; i++) {
        if (!ports->items[i].contract.optional)
            PACK_APPEND(arena, *names, ports->items[i].name.text);
    }
    return names;
}

static const struct pack_strings *uninitialized_of(struct pack_arena *arena, struct pack_map *lists,
                                                   const struct pack_graph_ports *ports)
{
    bool is_new;
    struct pack_strings *names = list_for(arena, lists, ports, &is_new);
    for (size_t i = 0; is_new && i < ports->count; i++) {
        if (!ports->items[i].has_initializer)
            PACK_APPEND(arena, *names, ports->items[i].name);
    }
    return names;
}

struct pack_side pack_side_of(struct pack_sink *sink, struct pack_map *expected,
                              const struct pack_port_claims *claims, enum pack_direction direction)
{
    const struct pack_stage *stage = claims->stage;
    struct pack_side side = {sink, direction, .graph = claims->graph};
    if (stage && (!pack_stage_infers_ports(stage) || !claims->graph) &&
        claims->kind != PACK_CLAIMS_DECLARATION)
        side.declared = pack_stage_ports(stage, direction);
    if (claims->kind != PACK_CLAIMS_CALL)
        return side;
    if (side.declared)
        side.expected[0] = required_of(sink->arena, expected, side.declared);
    /* A workflow binds only the outputs that it has a use for. */
    if (!stage || direction == PACK_INWARD)
        side.expected[1] =
            uninitialized_of(sink->arena, expected, pack_graph_side(side.graph, direction));
    return side;
}

void pack_side_take(struct pack_side *side, const char *name)
{
    if (name)
        pack_map_add(side->sink->arena, &side->taken, name);
}

bool pack_side_is_left(const struct pack_side *side, const char *name)
{
    const struct pack_graph_port *port = pack_graph_port(side->graph, side->direction, name);
    return port && !port->has_initializer && !pack_map_get(&side->taken, name);
}

size_t pack_side_take_layers(struct pack_side *side, const char *pattern)
{
    size_t count = 0;
    PACK_EACH (port, *pack_graph_side(side->graph, side->direction)) {
        if (pack_template_match(pattern, port->name) >= 0) {
            pack_side_take(side, port->name);
            count++;
        }
    }
    return count;
}

void pack_side_take_numbered(struct pack_side *side)
{
    PACK_EACH (port, *pack_graph_side(side->graph, side->direction)) {
        if (pack_name_is_numbered(port->name))
            pack_side_take(side, port->name);
    }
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
    if (!pack_suggest_affordable(side->sink))
        return NULL;
    const struct pack_graph_ports *ports = pack_graph_side(side->graph, side->direction);
    size_t count = side->declared ? side->declared->count : ports->count;
    bool layered = pack_template_is_valid(name);
    struct pack_suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < count; i++) {
        const char *candidate =
            side->declared ? side->declared->items[i].name.text : ports->items[i].name;
        if (side->declared ? !pack_map_get(&side->taken, candidate)
                           : pack_side_is_left(side, candidate))
            pack_suggest_offer(&nearest,
                               layered ? template_of(side->sink->arena, candidate) : candidate);
    }
    side->sink->suggest_spent += count;
    if (layered)
        pack_side_take_layers(side, nearest.best);
    else
        pack_side_take(side, nearest.best);
    return nearest.best;
}

struct pack_strings pack_side_rest(const struct pack_side *side, size_t most)
{
    struct pack_strings rest = {0};
    struct pack_map listed = {0};
    for (size_t list = 0; list < PACK_COUNT_OF(side->expected); list++) {
        const struct pack_strings *names = side->expected[list];
        for (size_t i = 0; names && i < names->count && rest.count < most; i++) {
            if (!pack_map_get(&side->taken, names->items[i]) &&
                pack_map_add(side->sink->arena, &listed, names->items[i]))
                PACK_APPEND(side->sink->arena, rest, names->items[i]);
        }
    }
    return rest;
}

const char *pack_side_quote(const struct pack_side *side, struct pack_strings rest, size_t most)
{
    bool is_cut = rest.count == most;
    rest.count = is_cut ? PACK_SHOWN_PORTS : rest.count;
    return pack_format(side->sink->arena, "%s%s",
                       pack_quote_list(side->sink->arena, &rest, PACK_SHOWN_PORTS),
                       is_cut ? " and more" : "");
}
