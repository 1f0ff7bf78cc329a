/* A graph's IR version and opsets, in themselves and against a target. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "runtime/target.h"

/* A number far beyond any release is damage, not novelty. */
enum {
    LAST_PLAUSIBLE_IR = 24,
    LAST_PLAUSIBLE_OPSET = 48,
    FIRST_SUPPORTED_OPSET = 7,
};

static bool check_plausibility(struct pack_graph_checker *checker, int64_t opset, bool has_opset)
{
    int64_t ir_version = checker->graph->ir_version;
    bool bad_ir = ir_version < 1 || ir_version > LAST_PLAUSIBLE_IR;
    bool bad_opset = has_opset && (opset < 1 || opset > LAST_PLAUSIBLE_OPSET);
    if (bad_ir && ir_version == 0)
        PACK_GRAPH_REPORT(checker, graph_version_invalid, "it states no %s", "IR version");
    else if (bad_ir)
        PACK_GRAPH_REPORT(checker, graph_version_invalid, "IR version %" PRId64 " does not exist",
                          ir_version);
    if (bad_opset)
        PACK_GRAPH_REPORT(checker, graph_version_invalid,
                          "opset %" PRId64 " of `ai.onnx` does not exist", opset);
    else if (has_opset && opset < FIRST_SUPPORTED_OPSET)
        PACK_GRAPH_REPORT(checker, graph_version_unsupported,
                          "it uses opset %" PRId64 ", and ONNX Runtime supports %d and later",
                          opset, FIRST_SUPPORTED_OPSET);
    return !bad_ir && !bad_opset;
}

/* Returns whether the target states a limit at all. */
static bool check_target(struct pack_graph_checker *checker, int64_t opset, const char *lowest)
{
    const struct pack_target *target = checker->check->options->target;
    if (target && target->genai_version && !target->max_ir_version && !target->max_opset)
        pack_not_checked(checker->sink, "IR versions and opsets against the target",
                         "its ONNX Runtime decides those: add `--target ort=V`");
    if (!target || (!target->max_ir_version && !target->max_opset))
        return false;
    int64_t ir_version = checker->graph->ir_version;
    struct pack_buffer excess = {.arena = checker->scratch};
    if (target->max_ir_version && ir_version > target->max_ir_version)
        pack_buffer_printf(&excess, "IR version %" PRId64 " is above the target's %" PRId64,
                           ir_version, target->max_ir_version);
    if (target->max_opset && opset > target->max_opset)
        pack_buffer_printf(&excess, "%sopset %" PRId64 " is above the target's %" PRId64,
                           excess.length ? ", and " : "", opset, target->max_opset);
    if (!excess.length)
        return true;
    if (target->limits_are_floors) {
        pack_not_checked(checker->sink, "newer IR versions and opsets",
                         "the limits of the target release are not known exactly");
        return true;
    }
    struct pack_diag *diag = PACK_GRAPH_REPORT(checker, graph_above_target, "%s", excess.data);
    if (lowest)
        pack_diag_help(checker->sink, diag,
                       "this graph needs ONNX Runtime %s or later; else export it with a lower "
                       "`ir_version` and opset",
                       lowest);
    return true;
}

void pack_check_graph_versions(struct pack_graph_checker *checker)
{
    const struct pack_graph *graph = checker->graph;
    if (!graph->opsets.count)
        PACK_GRAPH_REPORT(
            checker, graph_cut,
            "it ends after %" PRIu64
            " bytes without an opset import, so it is cut short or was written wrongly",
            graph->file->size);
    const struct pack_opset *standard = pack_opset_find(&graph->opsets, "");
    int64_t opset = standard ? standard->version : 0;
    if (!check_plausibility(checker, opset, standard != NULL))
        return;
    const char *lowest = pack_lowest_ort_release(checker->scratch, graph->ir_version, opset);
    if (!check_target(checker, opset, lowest) && !lowest)
        PACK_GRAPH_REPORT(checker, graph_version_unsupported,
                          "no known release of ONNX Runtime loads IR version %" PRId64
                          " with opset %" PRId64,
                          graph->ir_version, opset);
}
