/* The requests that stand for all that a pack promises to serve. */
#include "format/onnx/flow.h"
#include "infer/program/machine.h"

enum {
    SEVERAL = 5,     /* tokens of a short prompt: a number that no axis is likely to have */
    SPARE_ROOM = 17, /* positions that a short request asks for beyond those that it uses */
    LOOK_AHEAD = 32  /* positions that one trip of a workflow may add, as by speculation */
};

struct trial {
    struct pack_arena *parent;
    struct pack_arena *arena; /* of the verdict's result */
    const struct pack_program *program;
    int32_t release;
    struct pack_dry_verdict verdict;
};

/* A request that fails becomes the verdict's. */
static bool fails(struct trial *trial, struct pack_dry_request request)
{
    struct pack_arena *arena = pack_arena_child(trial->parent);
    struct pack_dry_result result = pack_dry_run(arena, trial->program, trial->release, request);
    trial->verdict.requests += !result.is_refused;
    if (!trial->verdict.shortage.stage && !result.is_refused)
        trial->verdict.shortage = result.shortage;
    if (!result.misfits.count) {
        pack_arena_destroy(arena);
        return false;
    }
    pack_arena_destroy(trial->arena);
    trial->arena = arena;
    trial->verdict.result = result;
    return true;
}

static int64_t least(int64_t limit, struct pack_num bound)
{
    return bound.origin && bound.value < limit ? bound.value : limit;
}

/* A workflow refuses a request that takes a cell past its bound, so it promises none that long. */
static int64_t workflow_limit(const struct pack_program *program)
{
    int64_t limit = program->context_length;
    PACK_EACH (cell, program->cells)
        limit = least(limit, pack_dry_literal(pack_map_get(&program->input_index, cell->max.text)));
    PACK_EACH (group, program->groups)
        limit = least(limit,
                      pack_dry_literal(pack_map_get(&program->input_index, group->capacity.text)));
    return limit / 2 > LOOK_AHEAD ? limit - LOOK_AHEAD : limit / 2;
}

/* The most positions that a graph is fed, or PACK_UNKNOWN. The token that fills the context is
 * never fed back. */
static int64_t longest(const struct pack_program *program)
{
    if (program->context_length <= 0 || program->context_length > INT32_MAX)
        return PACK_UNKNOWN;
    if (program->kind == PACK_PROGRAM_WORKFLOW)
        return workflow_limit(program);
    return program->context_length - (program->kind == PACK_PROGRAM_GENERATOR);
}

bool pack_dry_follows_encoder(const struct pack_program *program)
{
    return program->kind == PACK_PROGRAM_GENERATOR && program->start_id >= 0;
}

/* A prompt, and then one step that takes the sequence to `length` positions. */
static struct pack_dry_request reaching(const struct pack_program *program, int64_t length)
{
    int64_t before = program->kind == PACK_PROGRAM_ENCODER ? length : length - 1;
    return (struct pack_dry_request){.prompt = pack_dry_follows_encoder(program) ? SEVERAL : before,
                                     .start = before,
                                     .step = 1,
                                     .capacity = program->context_length,
                                     .trips = 2};
}

/* It asks for a length of its own, which is still no less than a window. */
static struct pack_dry_request one_token(const struct pack_program *program)
{
    int64_t window = program->geometry->window.value;
    int64_t capacity = SEVERAL + SPARE_ROOM + (window > 0 && window < INT32_MAX ? window : 0);
    if (program->context_length > 0 && program->context_length < capacity)
        capacity = program->context_length;
    return (struct pack_dry_request){.prompt = 1, .start = 1, .capacity = capacity, .trips = 1};
}

struct pack_dry_request pack_dry_usual_request(const struct pack_program *program)
{
    int64_t limit = longest(program);
    struct pack_dry_request request = one_token(program);
    request.prompt = limit < 0 || limit > SEVERAL ? SEVERAL : limit > 1 ? limit - 1 : 1;
    request.step = 1;
    request.trips = limit < 0 || limit > 1 ? 2 : 1;
    request.has_optional = true;
    if (program->geometry->max_length.value > request.prompt + 1)
        request.capacity = program->geometry->max_length.value;
    return request;
}

/* If a request of `length` fails, finds the shortest that does. */
static bool long_request_fails(struct trial *trial, int64_t length)
{
    int64_t passing = SEVERAL + 1;
    if (length <= passing || !fails(trial, reaching(trial->program, length)))
        return false;
    while (length - passing > 1) {
        int64_t middle = passing + (length - passing) / 2;
        *(fails(trial, reaching(trial->program, middle)) ? &length : &passing) = middle;
    }
    return true;
}

static const struct pack_graph_tensor *constant_named(const struct pack_graph *graph,
                                                      const char *name)
{
    const struct pack_graph_node *node = name ? pack_graph_producer(graph, name) : NULL;
    const struct pack_graph_attribute *value = node ? pack_graph_attribute(node, "value") : NULL;
    return value ? value->tensor : pack_graph_initializer(graph, name);
}

/* The length up to which a decoder's first `If` takes one branch, as when it picks a short table of
 * positions; else PACK_UNKNOWN. */
static int64_t switching_length(const struct pack_program *program)
{
    const struct pack_stage *decoder = pack_program_decoder(program);
    const struct pack_graph *graph = decoder ? decoder->graph : NULL;
    if (!graph || graph->bodies.count < 2)
        return PACK_UNKNOWN;
    PACK_EACH (node, graph->main->nodes) {
        const char *condition = pack_graph_operand(&node->inputs, 0);
        if (!condition || !pack_graph_is_op(node, "", "If"))
            continue;
        const struct pack_graph_node *test = pack_graph_producer(graph, condition);
        const struct pack_graph_tensor *bound =
            test && pack_graph_is_op(test, "", "Greater")
                ? constant_named(graph, pack_graph_operand(&test->inputs, 1))
                : NULL;
        bool is_number = bound && bound->elements && bound->type.rank == 0 &&
                         pack_dtype_is_integer(bound->type.dtype);
        return is_number ? bound->elements[0].integer : PACK_UNKNOWN;
    }
    return PACK_UNKNOWN;
}

static bool passes(const struct trial *trial, struct pack_dry_request request)
{
    struct trial other = {trial->parent, .program = trial->program, .release = trial->release};
    bool has_passed = !fails(&other, request);
    pack_arena_destroy(other.arena);
    return has_passed;
}

/* A search with beams shares no buffer, whatever the config asks for. */
static const struct pack_size *setting_at_fault(const struct trial *trial)
{
    const struct pack_geometry *geometry = trial->program->geometry;
    struct pack_dry_request alone = trial->verdict.result.request, flipped = alone;
    alone.without_beams = flipped.flips_sharing = true;
    if (geometry->beams.value > 1)
        return passes(trial, alone) || passes(trial, flipped) ? &geometry->beams : NULL;
    return geometry->sharing.key && passes(trial, flipped) ? &geometry->sharing : NULL;
}

static bool any_request_fails(struct trial *trial)
{
    const struct pack_program *program = trial->program;
    int64_t limit = longest(program);
    int64_t window = program->geometry->window.value;
    if (fails(trial, pack_dry_usual_request(program)))
        return true;
    if (program->kind == PACK_PROGRAM_DIFFUSION)
        return false;
    if (fails(trial, one_token(program)))
        return true;
    if (!pack_dry_prompt(program) && !pack_dry_follows_encoder(program))
        return false;
    int64_t switching = switching_length(program);
    trial->verdict.is_late = (window < limit && long_request_fails(trial, window + 1)) ||
                             (switching < limit && long_request_fails(trial, switching)) ||
                             long_request_fails(trial, limit);
    return trial->verdict.is_late;
}

struct pack_dry_verdict pack_dry_run_promises(struct pack_arena *arena,
                                              const struct pack_program *program, int32_t release)
{
    struct trial trial = {.parent = arena, .program = program, .release = release};
    if (any_request_fails(&trial))
        trial.verdict.setting = setting_at_fault(&trial);
    return trial.verdict;
}
