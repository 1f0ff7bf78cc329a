/* A graph's IR version and opsets, in themselves and against a target. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "runtime/node.h"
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
    bool bad_ir = ir_version < 0 || ir_version > LAST_PLAUSIBLE_IR;
    bool bad_opset = has_opset && (opset < 1 || opset > LAST_PLAUSIBLE_OPSET);
    if (ir_version == PACK_UNKNOWN)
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
                          opset, FIRST_SUPPORTED_OPSET)
            ->severity = PACK_WARNING;
    return !bad_ir && !bad_opset;
}

static void add_excess(struct pack_buffer *excess, const char *what, int64_t version, int64_t limit,
                       const char *whose)
{
    if (limit && version > limit)
        pack_buffer_printf(excess, "%s%s %" PRId64 " is above %s %" PRId64,
                           excess->length ? ", and " : "", what, version, whose, limit);
}

static const char *find_excess(struct pack_graph_checker *checker, const struct pack_target *target,
                               const char *whose)
{
    const struct pack_graph *graph = checker->graph;
    int32_t release = pack_target_ort(target);
    struct pack_buffer excess = {.arena = checker->scratch};
    add_excess(&excess, "IR version", graph->ir_version,
               target->max_ir_version ? target->max_ir_version : pack_ort_max_ir_version(release),
               whose);
    const struct pack_domain *domain;
    for (size_t i = 0; (domain = pack_ort_domain_at(i)); i++) {
        const char *name = domain->name;
        const struct pack_opset *import = pack_opset_find(&graph->opsets, name);
        int64_t limit =
            !*name && target->max_opset ? target->max_opset : pack_ort_max_opset(name, release);
        if (import && import->version > limit)
            add_excess(&excess, *name ? pack_format(checker->scratch, "`%s` opset", name) : "opset",
                       import->version, limit, whose);
    }
    return excess.data;
}

static void report_above_target(struct pack_graph_checker *checker, const char *excess)
{
    struct pack_diag *diag = PACK_GRAPH_REPORT(checker, graph_above_target, "%s", excess);
    int32_t lowest = pack_graph_first_release(checker->graph);
    if (lowest > pack_ort_oldest())
        pack_diag_help(checker->sink, diag,
                       "this graph needs ONNX Runtime %s or later; else export it with a lower "
                       "`ir_version` and opset",
                       pack_release_format(checker->scratch, lowest));
}

static void check_limits(struct pack_graph_checker *checker)
{
    const struct pack_target none = {0}, *stated = checker->check->options->target;
    const struct pack_target *target = stated ? stated : &none;
    bool has_own_limits = target->max_ir_version || target->max_opset;
    bool has_limits = has_own_limits || target->ort;
    if (target->genai && !has_limits)
        pack_not_checked(checker->sink, "IR versions and opsets against the target",
                         "its ONNX Runtime decides those: add the target `ort=VERSION`");
    const char *excess = find_excess(checker, target, has_limits ? "the target's" : "its");
    if (!excess)
        return;
    if (pack_target_is_past_ort(target) && !has_own_limits)
        pack_not_checked(checker->sink, "newer IR versions and opsets",
                         "the target is later than the last known release of ONNX Runtime");
    else if (has_limits)
        report_above_target(checker, excess);
    else
        PACK_GRAPH_REPORT(checker, graph_version_unsupported,
                          "ONNX Runtime %s, the last known release, refuses it: %s",
                          pack_release_format(checker->scratch, pack_ort_newest()), excess);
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
    if (check_plausibility(checker, opset, standard != NULL))
        check_limits(checker);
}
