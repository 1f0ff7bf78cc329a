#include "lower/wiring.h"

#include "format/onnx/flow.h"

enum {
    POSITION_AXES = 3, /* time, height and width */
    SHOWN_PORTS = 4
};

/* Where an input gets its value. */
struct feed {
    enum pack_builtin_kind step; /* PACK_BUILTIN_NONE to pass `value` on as it is */
    struct pack_type type;       /* that the step makes */
    const char *value;
};

struct pack_wiring pack_wiring_open(struct pack_program_builder *builder, struct pack_name name,
                                    struct pack_file *file)
{
    struct pack_wiring wiring = {.builder = builder, .name = name};
    const struct pack_graph *graph = pack_graph_read(file);
    struct pack_error error;
    enum pack_status status = pack_problem_status(&graph->problem, &error);
    if (status == PACK_OK) {
        wiring.graph = graph;
        return wiring;
    }
    pack_build_obstacle(builder, status, "%s", error.message);
    pack_build_graph(builder, name, file, NULL);
    return wiring;
}

struct pack_wiring pack_wiring_open_listed(struct pack_program_builder *builder,
                                           const struct pack_loaded_unit *loaded,
                                           struct pack_file *file)
{
    const struct pack_part *part = pack_map_get(&loaded->by_path, file->path);
    struct pack_name name = {part ? part->name : file->path, PACK_FILE_SPAN(file->path)};
    return pack_wiring_open(builder, name, file);
}

const struct pack_graph_port *pack_wiring_input(const struct pack_wiring *wiring, const char *port)
{
    return wiring->graph && port ? pack_graph_input(wiring->graph, port) : NULL;
}

bool pack_wiring_is_fed(const struct pack_wiring *wiring, const char *port)
{
    return pack_map_get(&wiring->feeds, port) != NULL;
}

void pack_wiring_role(struct pack_wiring *wiring, const char *port, const char *role)
{
    struct pack_span span = wiring->name.span;
    if (wiring->graph && port && role)
        PACK_APPEND(wiring->builder->arena, wiring->roles,
                    (struct pack_pair){{port, span}, {role, span}});
}

static void add_feed(struct pack_wiring *wiring, const char *port, struct feed feed)
{
    struct feed *kept = PACK_NEW(wiring->builder->arena, struct feed);
    *kept = feed;
    pack_map_put(wiring->builder->arena, &wiring->feeds, port, kept);
    pack_wiring_role(wiring, port, pack_builtin_spec(feed.step)->role);
}

/* A copy without symbols, of rank `usual` if the graph states none. */
static struct pack_type own_type(struct pack_arena *arena, const struct pack_type *type, int usual)
{
    struct pack_type copy = {type->dtype, type->rank == PACK_UNKNOWN ? usual : type->rank, NULL};
    copy.dims = PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)copy.rank);
    for (int axis = 0; axis < copy.rank; axis++)
        copy.dims[axis].size = pack_type_extent(type, axis);
    return copy;
}

static void settle(struct pack_type *type, int axis, int64_t size)
{
    if (axis >= 0 && axis < type->rank && type->dims[axis].size == PACK_UNKNOWN && size >= 0)
        type->dims[axis].size = size;
}

static bool follows_the_sequence(enum pack_builtin_kind step)
{
    return step == PACK_HOST_TOKENS || step == PACK_HOST_SEGMENTS || step == PACK_HOST_MASK ||
           step == PACK_HOST_POSITIONS;
}

static void feed_as(struct pack_wiring *wiring, const char *port, enum pack_builtin_kind step,
                    struct pack_type type)
{
    if (step == PACK_HOST_POSITIONS && type.rank == 3)
        settle(&type, 0, POSITION_AXES);
    for (int axis = 0; axis < type.rank - follows_the_sequence(step); axis++)
        settle(&type, axis, 1);
    add_feed(wiring, port, (struct feed){.step = step, .type = type});
}

void pack_wiring_feed(struct pack_wiring *wiring, const char *port, enum pack_builtin_kind step)
{
    const struct pack_graph_port *input = pack_wiring_input(wiring, port);
    if (!input)
        return;
    if (step == PACK_HOST_MASK)
        pack_build_limit(wiring->builder, pack_type_extent(&input->type, -1));
    feed_as(wiring, port, step,
            own_type(wiring->builder->arena, &input->type, follows_the_sequence(step) ? 2 : 1));
}

void pack_wiring_feed_rank(struct pack_wiring *wiring, const char *port,
                           enum pack_builtin_kind step, int rank)
{
    const struct pack_graph_port *input = pack_wiring_input(wiring, port);
    if (!input)
        return;
    struct pack_type open = {input->type.dtype, PACK_UNKNOWN, NULL};
    feed_as(wiring, port, step, own_type(wiring->builder->arena, &open, rank));
}

void pack_wiring_zeros(struct pack_wiring *wiring, const char *port, struct pack_type shape)
{
    const struct pack_graph_port *input = pack_wiring_input(wiring, port);
    if (!input)
        return;
    struct pack_type type = own_type(wiring->builder->arena, &input->type, shape.rank);
    for (int axis = 0; axis < type.rank; axis++)
        settle(&type, axis, pack_type_extent(&shape, axis));
    feed_as(wiring, port, PACK_HOST_ZEROS, type);
}

void pack_wiring_no_features(struct pack_wiring *wiring, const char *port, int64_t width)
{
    const struct pack_graph_port *input = pack_wiring_input(wiring, port);
    if (!input)
        return;
    struct pack_type shape = own_type(wiring->builder->arena, &input->type, 2);
    settle(&shape, shape.rank - 1, width);
    settle(&shape, shape.rank - 2, 0);
    pack_wiring_zeros(wiring, port, shape);
}

void pack_wiring_link(struct pack_wiring *wiring, const char *port, const char *value)
{
    if (pack_wiring_input(wiring, port))
        add_feed(wiring, port, (struct feed){.value = value});
}

void pack_wiring_derive(struct pack_wiring *wiring, const char *port, enum pack_builtin_kind step,
                        const char *value, struct pack_type type)
{
    if (pack_wiring_input(wiring, port))
        add_feed(wiring, port, (struct feed){step, type, value});
}

const char *pack_wiring_result(const struct pack_wiring *wiring, const char *output)
{
    return pack_format(wiring->builder->arena, "from:%s:%s", wiring->name.text, output);
}

void pack_wiring_connect(struct pack_wiring *wiring, const char *port,
                         const struct pack_wiring *from, const char *output)
{
    const struct pack_graph_port *input = pack_wiring_input(wiring, port);
    const struct pack_graph_port *source =
        from->graph && output ? pack_graph_output(from->graph, output) : NULL;
    if (!input || !source)
        return;
    struct feed feed = {.value = pack_wiring_result(from, output)};
    if (wiring->converts && input->type.dtype && input->type.dtype != source->type.dtype) {
        feed.step = PACK_HOST_CAST;
        feed.type = (struct pack_type){input->type.dtype, PACK_UNKNOWN, NULL};
    }
    add_feed(wiring, port, feed);
}

void pack_wiring_ask(struct pack_wiring *wiring, const char *prefix)
{
    if (!wiring->graph)
        return;
    struct pack_arena *arena = wiring->builder->arena;
    PACK_EACH (port, wiring->graph->main->inputs) {
        if (port->has_initializer || pack_wiring_is_fed(wiring, port->name))
            continue;
        /* The backend does not hold two axes to one size because they have one symbol. */
        struct pack_type type =
            port->type.rank == PACK_UNKNOWN ? port->type : own_type(arena, &port->type, 0);
        const char *name = pack_format(arena, "%s%s", prefix, port->name);
        pack_build_input(wiring->builder, name, NULL, type);
        pack_wiring_link(wiring, port->name, name);
    }
}

void pack_wiring_add(struct pack_wiring *wiring)
{
    if (wiring->graph && !wiring->added)
        pack_build_graph(wiring->builder, wiring->name, wiring->graph->file, wiring->graph)->roles =
            wiring->roles;
    wiring->added = true;
}

static const char *make_value(struct pack_program_builder *builder, const struct feed *feed,
                              const char *name, struct pack_sequence sequence)
{
    const char *first = feed->value                     ? feed->value
                        : feed->step == PACK_HOST_ZEROS ? sequence.past /* every axis is fixed */
                                                        : sequence.tokens;
    pack_build_value(builder, feed->step, name, PACK_VALUES(first, sequence.past), feed->type);
    return name;
}

struct pack_invoke *pack_wiring_call(struct pack_wiring *wiring, const char *tag,
                                     struct pack_sequence sequence)
{
    struct pack_program_builder *builder = wiring->builder;
    struct pack_bindings inputs = {0};
    PACK_EACH (port, wiring->graph->main->inputs) {
        const struct feed *feed = pack_map_get(&wiring->feeds, port->name);
        if (!feed)
            continue;
        const char *value = feed->value;
        if (feed->step)
            value = make_value(builder, feed,
                               pack_format(builder->arena, "for:%s:%s", tag, port->name), sequence);
        pack_build_bind(builder, &inputs, port->name, value);
    }
    pack_wiring_add(wiring);
    struct pack_invoke *invoke = pack_build_invoke(builder, wiring->name);
    invoke->inputs = inputs;
    return invoke;
}

void pack_wiring_call_all(struct pack_wiring *wiring, struct pack_sequence sequence)
{
    if (!wiring->graph)
        return;
    struct pack_invoke *invoke = pack_wiring_call(wiring, wiring->name.text, sequence);
    PACK_EACH (port, wiring->graph->main->outputs) {
        if (port == pack_graph_output(wiring->graph, port->name)) /* a name may be listed twice */
            pack_build_bind(wiring->builder, &invoke->outputs, port->name,
                            pack_wiring_result(wiring, port->name));
    }
}

void pack_wiring_require_fed(struct pack_wiring *wiring, enum pack_status status)
{
    if (!wiring->graph)
        return;
    struct pack_arena *arena = wiring->builder->arena;
    struct pack_strings unfed = {0};
    PACK_EACH (port, wiring->graph->main->inputs) {
        if (!port->has_initializer && !pack_wiring_is_fed(wiring, port->name) &&
            pack_graph_reads(wiring->graph, port->name))
            PACK_APPEND(arena, unfed, port->name);
    }
    if (unfed.count)
        pack_build_obstacle(wiring->builder, status,
                            "`%s` needs %s, which the loop of a text decoder does not supply",
                            wiring->graph->file->path, pack_quote_list(arena, &unfed, SHOWN_PORTS));
}

static bool takes_any_length(const struct feed *feed, const struct pack_type *declared)
{
    if (feed->step == PACK_HOST_MASK && pack_type_extent(&feed->type, -1) != PACK_UNKNOWN)
        return feed->type.rank <= 2;
    return !follows_the_sequence(feed->step) ||
           (feed->type.rank > 0 && (feed->step != PACK_HOST_MASK || feed->type.rank <= 2) &&
            pack_type_extent(declared, -1) == PACK_UNKNOWN);
}

void pack_wiring_require_any_length(struct pack_wiring *wiring, bool takes_one)
{
    if (!wiring->graph)
        return;
    PACK_EACH (port, wiring->graph->main->inputs) {
        const struct feed *feed = pack_map_get(&wiring->feeds, port->name);
        if (feed && !takes_any_length(feed, &port->type) &&
            !(takes_one && pack_type_extent(&port->type, -1) == 1))
            pack_build_obstacle(wiring->builder, PACK_UNSUPPORTED,
                                "input `%s` of `%s` is %s, which needs a runtime that cuts and "
                                "pads the sequence to that shape",
                                port->name, wiring->graph->file->path,
                                pack_type_format(wiring->builder->arena, &port->type));
    }
}
