/* The values that enter a graph: declared inputs, stored tensors, and what a caller feeds. */
#include "infer/walk.h"

static const struct pack_origin *new_origin(struct pack_arena *arena, struct pack_origin model,
                                            int axis)
{
    struct pack_origin *origin = PACK_NEW(arena, struct pack_origin);
    *origin = model;
    origin->axis = axis;
    return origin;
}

static struct pack_dry_tensor from_type(struct pack_arena *arena, const struct pack_type *type,
                                        struct pack_origin origin)
{
    struct pack_dry_tensor tensor = {.dtype = type->dtype, .rank = type->rank};
    if (type->rank <= 0)
        return tensor;
    struct pack_num *dims = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)type->rank);
    for (int axis = 0; axis < type->rank; axis++)
        if (type->dims[axis].size >= 0)
            dims[axis] =
                (struct pack_num){{type->dims[axis].size}, new_origin(arena, origin, axis)};
    tensor.dims = dims;
    return tensor;
}

static enum pack_type_kind kind_of(const struct pack_graph_port *port)
{
    if (port->is_tensor || !port->kind)
        return PACK_KIND_TENSOR;
    if (!port->item_dtype)
        return PACK_KIND_OTHER;
    if (pack_streq(port->kind, "sequence"))
        return port->holds_sequence ? PACK_KIND_OTHER : PACK_KIND_SEQUENCE;
    return port->holds_sequence ? PACK_KIND_OPTIONAL_SEQUENCE : PACK_KIND_OPTIONAL_TENSOR;
}

struct pack_dry_tensor pack_dry_from_port(struct pack_arena *arena, const struct pack_graph *graph,
                                          const struct pack_graph_port *port)
{
    struct pack_origin origin = {PACK_ORIGIN_DECLARED, .graph = graph, .name = port->name};
    struct pack_dry_tensor tensor = from_type(arena, &port->type, origin);
    tensor.kind = kind_of(port);
    if (tensor.kind != PACK_KIND_TENSOR && tensor.kind != PACK_KIND_OTHER)
        tensor.dtype = port->item_dtype;
    return tensor;
}

struct pack_dry_tensor pack_dry_from_stored(struct pack_arena *arena,
                                            const struct pack_graph *graph,
                                            const struct pack_graph_tensor *stored,
                                            const char *name)
{
    struct pack_origin origin = {PACK_ORIGIN_STORED, .graph = graph, .name = name};
    struct pack_dry_tensor tensor = from_type(arena, &stored->type, origin);
    tensor.stored = stored;
    if (!stored->elements)
        return tensor;
    tensor.count = (int)pack_dry_length(&tensor);
    struct pack_num *elements = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)tensor.count);
    const struct pack_origin *of_values = new_origin(arena, origin, PACK_UNKNOWN);
    for (int i = 0; i < tensor.count; i++) /* a float's bits are copied as they are */
        elements[i] = (struct pack_num){{stored->elements[i].integer}, of_values};
    tensor.elements = elements;
    pack_dry_settle(arena, &tensor);
    return tensor;
}

static struct pack_num entered(struct pack_arena *arena, struct pack_num num,
                               struct pack_origin port, int axis)
{
    port.from[0] = num.origin;
    if (num.origin)
        num.origin = new_origin(arena, port, axis);
    return num;
}

struct pack_dry_tensor pack_dry_from_fed(struct pack_arena *arena, const struct pack_graph *graph,
                                         const struct pack_graph_port *port,
                                         const struct pack_dry_tensor *fed)
{
    struct pack_origin origin = {PACK_ORIGIN_FED, .graph = graph, .name = port->name};
    if (!port->is_tensor || fed->rank == PACK_UNKNOWN || fed->rank > PACK_MAX_GRAPH_RANK)
        return pack_dry_from_port(arena, graph, port);
    struct pack_dry_tensor tensor = {.dtype = port->type.dtype, .rank = fed->rank};
    struct pack_num *dims = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)fed->rank);
    for (int axis = 0; axis < fed->rank; axis++)
        if (fed->dims[axis].value >= 0)
            dims[axis] = entered(arena, fed->dims[axis], origin, axis);
    tensor.dims = dims;
    if (fed->dtype && pack_dry_is_real(fed) != pack_dry_is_real(&tensor))
        return tensor;
    tensor.least = entered(arena, fed->least, origin, PACK_UNKNOWN);
    tensor.most = entered(arena, fed->most, origin, PACK_UNKNOWN);
    if (fed->elements && fed->count <= PACK_MAX_FOLDED_ELEMENTS) {
        struct pack_num *elements = PACK_NEW_ARRAY(arena, struct pack_num, (size_t)fed->count);
        for (int i = 0; i < fed->count; i++)
            elements[i] = entered(arena, fed->elements[i], origin, PACK_UNKNOWN);
        tensor.elements = elements;
        tensor.count = fed->count;
    }
    pack_dry_settle(arena, &tensor);
    return tensor;
}
