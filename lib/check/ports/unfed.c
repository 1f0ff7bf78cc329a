/* Ports that a call leaves out, though its component needs them. */
#include <string.h>

#include "check/ports/checker.h"
#include "diag/rules/ssa.def"
#include "format/onnx/flow.h"
#include "format/onnx/port_names.h"

/* Whether `name` could be what the invoke called the result of `port`. The results of one invoke
 * tend to start alike. */
static bool could_define(const struct pack_invoke *invoke, const char *port, const char *name)
{
    size_t length = strcspn(name, ".") + 1;
    PACK_EACH (sibling, invoke->outputs) {
        if (sibling->ref.name.text && strncmp(sibling->ref.name.text, name, length) == 0)
            return true;
    }
    return invoke->outputs.count == 0 || strstr(name, port) ||
           strstr(port, pack_name_last_part(name));
}

/* The finding about a value that nothing defines, if the binding of `output` was to define it. */
static struct pack_diag *find_lost_value(const struct pack_port_checker *checker,
                                         const char *output)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_sink *sink = checker->check->sink;
    const char *lost = checker->program->undefined_name;
    struct pack_diag *undefined =
        lost && could_define(&claims->step->invoke, output, lost)
            ? pack_sink_find(sink, &pack_rule_ssa_undefined_value, claims->span.file, lost)
            : NULL;
    return undefined && pack_cause_explain(sink, pack_cause_in(sink, "unbound", undefined))
               ? undefined
               : NULL;
}

/* `names` quotes the ports, of which `first` is declared. */
static void report_unbound(const struct pack_port_checker *checker, const struct pack_side *side,
                           const struct pack_port *first, const char *names)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_sink *sink = checker->check->sink;
    const char *message =
        pack_format(sink->arena, "this invoke of `%s` does not bind the %s%s",
                    claims->stage->name.text, pack_direction_noun(side->direction), names);
    struct pack_diag *undefined =
        side->direction == PACK_OUTWARD ? find_lost_value(checker, first->name.text) : NULL;
    if (undefined) {
        pack_diag_relate(sink, undefined, claims->span, "%s", message);
        undefined->help = "bind the output that is to define it";
        return;
    }
    struct pack_diag *diag =
        pack_report_cause(sink, pack_cause_in(sink, "unbound", first), checker->rules->unbound,
                          claims->span, "%s", message);
    pack_diag_relate(sink, diag, first->name.span, "declared here");
}

/* The backend does not ask for an input that no node reads, though a workflow's loader does. */
static void report_unfed(const struct pack_port_checker *checker, const struct pack_side *side,
                         struct pack_strings rest, size_t most)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_sink *sink = checker->check->sink;
    struct pack_strings needed = {0};
    PACK_EACH (name, rest) {
        if (claims->stage || pack_graph_reads(claims->graph, *name))
            PACK_APPEND(sink->arena, needed, *name);
    }
    struct pack_strings unfed = needed.count ? needed : rest;
    const char *first = unfed.items[0], *path = claims->graph->file->path;
    struct pack_diag *diag = pack_report_cause(
        sink, claims->stage ? pack_cause_in(sink, first, &claims->stage->inputs) : NULL,
        checker->rules->unfed, claims->span, "nothing feeds input%s %s of `%s`%s",
        pack_plural(unfed.count), pack_side_quote(side, unfed, most), path,
        needed.count ? "" : ", which no node reads");
    if (!claims->stage)
        pack_diag_about(sink, diag, path, first);
    if (!needed.count || claims->feeding == PACK_FED_BY_PROCESSOR)
        diag->severity = PACK_WARNING;
    if (claims->feeding == PACK_FED_AS_LISTED)
        diag->help = "it gets only what it lists: add the input to its `inputs`";
    else if (pack_streq(first, "use_cache_branch"))
        diag->help = "this is a merged Optimum decoder, which only its own loaders can drive; "
                     "export the model for this runtime";
}

static void check_side(const struct pack_port_checker *checker, const struct pack_side *side)
{
    const struct pack_stage *stage = checker->claims->stage;
    /* The search ends early, so that many empty invokes of a large component cost little. */
    size_t most = stage ? side->unmatched + PACK_SHOWN_PORTS + 1 : SIZE_MAX;
    struct pack_strings rest = pack_side_rest(side, most);
    if (rest.count <= side->unmatched || pack_declarations_in_doubt(checker, side->direction))
        return;
    const struct pack_port *declared =
        stage ? pack_stage_declared(stage, side->direction, rest.items[0]) : NULL;
    if (declared && !declared->contract.optional)
        report_unbound(checker, side, declared,
                       pack_format(side->sink->arena, "%s %s", pack_plural(rest.count),
                                   pack_side_quote(side, rest, most)));
    else if (side->direction == PACK_INWARD)
        report_unfed(checker, side, rest, most);
}

void pack_check_unfed_ports(const struct pack_port_checker *checker)
{
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++)
        check_side(checker, &checker->sides[side]);
}
