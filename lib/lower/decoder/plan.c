/* Builds up a plan: the type that each fed value and each empty state must have. */
#include "lower/decoder/plan.h"

enum {
    CACHE_RANK = 4,
    COMBINED_CACHE_RANK = 5,
    POSITION_AXES = 3
};

enum pack_status pack_decoding_open(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                                    const char *name, struct pack_file *file, struct pack_span span)
{
    const struct pack_graph *read = pack_graph_read(file);
    PACK_TRY(pack_problem_status(&read->problem, plan->error));
    *graph = (struct pack_decoding_graph){.name = name, .graph = read, .span = span};
    return PACK_OK;
}

static const struct pack_graph_port *find_input(const struct pack_decoding_graph *graph,
                                                const char *port)
{
    return graph->graph && port ? pack_graph_input(graph->graph, port) : NULL;
}

static void add_feed(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                     const char *port, struct pack_decoding_feed feed)
{
    struct pack_decoding_feed *kept = PACK_NEW(plan->arena, struct pack_decoding_feed);
    *kept = feed;
    pack_map_put(plan->arena, &graph->feeds, port, kept);
}

/* A copy without symbols, of rank `usual` if the graph states none. */
static struct pack_type own_type(struct pack_decoding *plan, const struct pack_type *type,
                                 int usual)
{
    struct pack_type copy = {type->dtype, type->rank == PACK_UNKNOWN ? usual : type->rank, NULL};
    copy.dims = PACK_NEW_ARRAY(plan->arena, struct pack_dim, (size_t)copy.rank);
    for (int axis = 0; axis < copy.rank; axis++)
        copy.dims[axis].size = pack_type_extent(type, axis);
    return copy;
}

static void settle(struct pack_type *type, int axis, int64_t size)
{
    if (axis >= 0 && axis < type->rank && type->dims[axis].size == PACK_UNKNOWN && size >= 0)
        type->dims[axis].size = size;
}

static void settle_rest(struct pack_type *type, int axes, int64_t size)
{
    for (int axis = 0; axis < axes; axis++)
        settle(type, axis, size);
}

static bool follows_the_sequence(const char *step)
{
    return pack_is_one_of(step, PACK_HOST_TOKENS " " PACK_HOST_MASK " " PACK_HOST_POSITIONS);
}

void pack_decoding_feed(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                        const char *port, const char *step)
{
    const struct pack_graph_port *input = find_input(graph, port);
    if (!input)
        return;
    bool is_sequence = follows_the_sequence(step);
    struct pack_type type = own_type(plan, &input->type, is_sequence ? 2 : 1);
    if (pack_streq(step, PACK_HOST_POSITIONS) && type.rank == 3)
        settle(&type, 0, POSITION_AXES);
    settle_rest(&type, is_sequence ? type.rank - 1 : type.rank, 1);
    if (pack_streq(step, PACK_HOST_MASK))
        pack_decoding_limit(plan, pack_type_extent(&type, -1));
    add_feed(plan, graph, port, (struct pack_decoding_feed){.step = step, .type = type});
}

void pack_decoding_link(struct pack_decoding *plan, const char *embedding_output, const char *port)
{
    if (!embedding_output || !pack_graph_output(plan->embedding.graph, embedding_output))
        return;
    struct pack_decoding_feed feed = {.source = embedding_output};
    if (find_input(&plan->decoder, port))
        add_feed(plan, &plan->decoder, port, feed);
    if (find_input(&plan->prefill, port))
        add_feed(plan, &plan->prefill, port, feed);
}

void pack_decoding_zeros(struct pack_decoding *plan, struct pack_decoding_graph *graph,
                         const char *port, struct pack_type shape)
{
    const struct pack_graph_port *input = find_input(graph, port);
    if (!input)
        return;
    struct pack_type type = own_type(plan, &input->type, shape.rank);
    for (int axis = 0; axis < type.rank; axis++)
        settle(&type, axis, pack_type_extent(&shape, axis));
    settle_rest(&type, type.rank, 1);
    add_feed(plan, graph, port, (struct pack_decoding_feed){.step = PACK_HOST_ZEROS, .type = type});
}

void pack_decoding_no_features(struct pack_decoding *plan, const char *port, int64_t width)
{
    const struct pack_graph_port *input = find_input(&plan->embedding, port);
    if (!input)
        return;
    struct pack_type shape = own_type(plan, &input->type, 2);
    settle(&shape, shape.rank - 1, width);
    settle(&shape, shape.rank - 2, 0);
    pack_decoding_zeros(plan, &plan->embedding, port, shape);
}

/* Any other reader of a cache would take the buffer's capacity for the length of the past, and then
 * none is shared, since keys and values must stay equally long. */
void pack_decoding_allow_sharing(struct pack_decoding *plan)
{
    enum {
        FIRST_PAST = 3,
        FIRST_PRESENT = 1
    };
    const struct pack_graph *graph = plan->decoder.graph;
    struct pack_map in_place = {0};
    PACK_EACH (node, graph->main->nodes) {
        if (!pack_streq(node->op, "GroupQueryAttention") || node->inputs.count < FIRST_PAST + 2 ||
            node->outputs.count < FIRST_PRESENT + 2)
            continue;
        for (size_t i = 0; i < 2; i++) {
            if (pack_graph_input(graph, node->inputs.items[FIRST_PAST + i]))
                pack_map_put(plan->arena, &in_place, node->inputs.items[FIRST_PAST + i],
                             node->outputs.items[FIRST_PRESENT + i]);
        }
    }
    size_t reads = 0;
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            PACK_EACH (input, node->inputs)
                reads += pack_map_get(&in_place, *input) != NULL;
        }
    }
    if (reads == in_place.count)
        plan->in_place = in_place;
}

static int count_open_axes(const struct pack_type *type, int *out_last)
{
    int count = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        if (type->dims[axis].size == PACK_UNKNOWN) {
            *out_last = axis;
            count++;
        }
    }
    return count;
}

/* Fixes every axis but that of the sequence, as far as the geometry allows. */
static void settle_cache(struct pack_decoding *plan, struct pack_type *type,
                         const struct pack_cache_geometry *cache)
{
    int batch = type->rank == COMBINED_CACHE_RANK ? 1 : 0, last;
    settle_rest(type, batch, 2);
    settle(type, batch, 1);
    bool has_heads = type->rank == batch + CACHE_RANK;
    int open = count_open_axes(type, &last);
    if (open == 0 && (has_heads || cache->is_static))
        pack_decoding_limit(plan, pack_type_extent(type, cache->sequence_first ? batch + 1 : -2));
    if (open > 1 && has_heads) {
        settle(type, batch + (cache->sequence_first ? 2 : 1), cache->heads);
        settle(type, type->rank - 1, cache->head_size);
    }
}

enum pack_status pack_decoding_state(struct pack_decoding *plan, const char *input,
                                     const char *output, const struct pack_cache_geometry *cache)
{
    const struct pack_graph *graph = plan->decoder.graph;
    const struct pack_graph_port *port = find_input(&plan->decoder, input);
    if (!port || !output || !pack_graph_output(graph, output))
        return pack_fail(plan->error, PACK_INVALID, "`%s` does not carry a state from `%s` to `%s`",
                         graph->file->path, output ? output : "", input ? input : "");
    if (pack_map_get(&plan->decoder.feeds, input))
        return pack_fail(plan->error, PACK_INVALID, "input `%s` of `%s` is fed twice", input,
                         graph->file->path);

    struct pack_decoding_state state = {input, output, own_type(plan, &port->type, CACHE_RANK),
                                        false};
    if (cache)
        settle_cache(plan, &state.type, cache);
    else
        settle(&state.type, 0, 1);
    int sequence = PACK_UNKNOWN;
    if (count_open_axes(&state.type, &sequence) > 1)
        return pack_fail(plan->error, PACK_UNSUPPORTED,
                         "the pack does not say how large an empty `%s` is: `%s` declares it as %s",
                         input, graph->file->path, pack_type_format(plan->arena, &port->type));
    state.shared = pack_streq(pack_map_get(&plan->in_place, input), output);
    if (!state.shared && !(cache && cache->is_static))
        settle(&state.type, sequence, 0);
    PACK_APPEND(plan->arena, plan->states, state);
    add_feed(plan, &plan->decoder, input, (struct pack_decoding_feed){0});
    return PACK_OK;
}

void pack_decoding_limit(struct pack_decoding *plan, int64_t length)
{
    int64_t *limit = &plan->program->context_length;
    if (length > 0 && (*limit == PACK_UNKNOWN || length < *limit))
        *limit = length;
}

static bool can_make(const struct pack_decoding_feed *feed)
{
    if (!follows_the_sequence(feed->step))
        return true;
    if (pack_streq(feed->step, PACK_HOST_MASK))
        return feed->type.rank == 1 || feed->type.rank == 2;
    return feed->type.rank > 0 && pack_type_extent(&feed->type, -1) == PACK_UNKNOWN;
}

static enum pack_status verify_inputs(struct pack_decoding *plan,
                                      const struct pack_decoding_graph *graph)
{
    if (!graph->graph)
        return PACK_OK;
    const char *path = graph->graph->file->path;
    struct pack_strings unfed = {0};
    PACK_EACH (port, graph->graph->main->inputs) {
        const struct pack_decoding_feed *feed = pack_map_get(&graph->feeds, port->name);
        if (!feed && !port->has_initializer)
            PACK_APPEND(plan->arena, unfed, port->name);
        /* A decoder that follows a prefill graph only ever takes one token. */
        bool takes_one = plan->prefill.graph && graph == &plan->decoder &&
                         pack_type_extent(&port->type, -1) == 1;
        if (feed && !can_make(feed) && !takes_one)
            return pack_fail(plan->error, PACK_UNSUPPORTED,
                             "input `%s` of `%s` is %s, which needs a runtime that cuts and pads "
                             "the sequence to that shape",
                             port->name, path, pack_type_format(plan->arena, &port->type));
    }
    if (unfed.count)
        return pack_fail(plan->error, plan->names_every_input ? PACK_INVALID : PACK_UNSUPPORTED,
                         "`%s` needs %s, which the loop of a text decoder does not supply", path,
                         pack_quote_list(plan->arena, &unfed, 4));
    return PACK_OK;
}

static enum pack_status verify_output(struct pack_decoding *plan,
                                      const struct pack_decoding_graph *graph, const char *port)
{
    if (graph->graph && !(port && pack_graph_output(graph->graph, port)))
        return pack_fail(plan->error, PACK_INVALID, "`%s` has no output `%s`",
                         graph->graph->file->path, port ? port : "logits");
    return PACK_OK;
}

enum pack_status pack_decoding_verify(struct pack_decoding *plan)
{
    PACK_TRY(verify_inputs(plan, &plan->embedding));
    PACK_TRY(verify_inputs(plan, &plan->prefill));
    PACK_TRY(verify_inputs(plan, &plan->decoder));
    PACK_TRY(verify_output(plan, &plan->decoder, plan->logits));
    PACK_TRY(verify_output(plan, &plan->prefill, plan->logits));
    PACK_EACH (state, plan->states)
        PACK_TRY(verify_output(plan, &plan->prefill, state->output));
    return PACK_OK;
}
