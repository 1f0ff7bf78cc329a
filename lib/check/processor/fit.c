#include "check/processor/fit.h"

#include "infer/infer.h"
#include "runtime/target.h"

#include "diag/rules/processor.def"

struct pack_taker pack_taker_of(struct pack_file *file, const char *input)
{
    const struct pack_graph *graph = pack_file_is_usable(file) ? pack_graph_read(file) : NULL;
    return (struct pack_taker){graph, graph && !graph->problem.kind ? pack_graph_input(graph, input)
                                                                    : NULL};
}

bool pack_processor_passes(struct pack_check *check, const struct pack_rule *rule,
                           const struct pack_problem *problem)
{
    if (problem->kind)
        pack_report_problem(check->sink, rule, problem, (struct pack_span){0});
    return !problem->kind;
}

static bool comes_from(struct pack_num number, const void *tag)
{
    struct pack_origin_list origins = pack_num_origins(number);
    for (size_t i = 0; i < origins.count; i++) {
        if (origins.items[i]->kind == PACK_ORIGIN_GIVEN && origins.items[i]->tag == tag)
            return true;
    }
    return false;
}

/* The first node that objects to a size of `given`, or NULL. A port often leaves open what a table
 * of positions within the graph fixes. */
static const struct pack_failure *objection_to(struct pack_check *check, struct pack_taker taker,
                                               const struct pack_type *given)
{
    const struct pack_graph_ports *ports = &taker.graph->main->inputs;
    const struct pack_dry_tensor **inputs =
        PACK_NEW_ARRAY(check->arena, const struct pack_dry_tensor *, ports->count);
    struct pack_num *dims = PACK_NEW_ARRAY(check->arena, struct pack_num, (size_t)given->rank);
    for (int axis = 0; axis < given->rank; axis++) {
        if (given->dims[axis].size != PACK_UNKNOWN)
            dims[axis] = pack_num_given(check->arena, given->dims[axis].size, given);
    }
    inputs[taker.port - ports->items] =
        &(struct pack_dry_tensor){.dtype = given->dtype, .rank = given->rank, .dims = dims};
    struct pack_evaluation evaluation = pack_infer_evaluate(
        check->arena, pack_infer_prepare(taker.graph, pack_target_ort(check->options->target)),
        inputs);
    PACK_EACH (failure, evaluation.failures) {
        if (failure->node &&
            (comes_from(failure->found, given) || comes_from(failure->expected, given)))
            return failure;
    }
    return NULL;
}

bool pack_check_fit(struct pack_check *check, struct pack_taker taker, struct pack_span span,
                    int rank, const int64_t *sizes)
{
    pack_count_checked(check->sink, "processors", 1);
    if (!taker.port)
        return false;
    struct pack_arena *arena = check->arena;
    const char *cause = pack_format(arena, "processor %s", span.file);
    const char *path = taker.graph->file->path;
    struct pack_type given = {taker.port->type.dtype, rank,
                              PACK_NEW_ARRAY(arena, struct pack_dim, (size_t)rank)};
    for (int axis = 0; axis < rank; axis++)
        given.dims[axis].size = sizes[axis];
    if (!pack_shapes_agree(&given, &taker.port->type, PACK_UNKNOWN)) {
        pack_report_repeat(check->sink, cause, &pack_rule_processor_mismatch, span,
                           "the processor gives %s, but input `%s` of `%s` takes %s",
                           pack_type_format(arena, &given), taker.port->name, path,
                           pack_type_format(arena, &taker.port->type));
        return false;
    }
    const struct pack_failure *failure = objection_to(check, taker, &given);
    if (failure)
        pack_report_repeat(check->sink, cause, &pack_rule_processor_mismatch, span,
                           "the processor gives %s, for which one %s node of `%s` %s",
                           pack_type_format(arena, &given), failure->node->op, path, failure->text);
    return !failure;
}

void pack_check_features(struct pack_check *check, struct pack_taker taker,
                         struct pack_audio_features features)
{
    if (!pack_processor_passes(check, &pack_rule_processor_config, &features.problem))
        return;
    int64_t bins = taker.port ? pack_type_extent(&taker.port->type, 1) : PACK_UNKNOWN;
    int64_t frames = taker.port ? pack_type_extent(&taker.port->type, 2) : PACK_UNKNOWN;
    bool blames_frames = bins == features.bins || (bins == PACK_UNKNOWN && frames != PACK_UNKNOWN &&
                                                   frames != features.frames);
    pack_check_fit(check, taker, blames_frames ? features.frames_span : features.bins_span, 3,
                   (int64_t[]){1, features.bins, features.frames});
}
