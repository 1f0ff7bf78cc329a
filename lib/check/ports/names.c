/* Ports that are named, but that a graph lacks or a component does not declare. */
#include "check/blame.h"
#include "check/ports/checker.h"
#include "diag/suggest.h"
#include "format/onnx/flow.h"
#include "format/onnx/port_names.h"

bool pack_claim_in_doubt(const struct pack_port_checker *checker,
                         const struct pack_port_claim *claim)
{
    const struct pack_port_rules *rules = checker->rules;
    return rules->in_doubt && claim->key && rules->in_doubt(rules->context, claim->key);
}

bool pack_declarations_in_doubt(const struct pack_port_checker *checker, enum pack_direction side)
{
    const struct pack_sink *sink = checker->check->sink;
    const struct pack_stage *stage = checker->claims->stage;
    return stage && (PACK_IS_BLAMED(sink, stage) ||
                     pack_cause_is_explained_at(sink, pack_stage_ports(stage, side)));
}

bool pack_stage_lacks_ports(const struct pack_sink *sink, const struct pack_stage *stage)
{
    return pack_cause_is_explained_at(sink, &stage->graph);
}

/* A claim of either side is looked for among the inputs first. */
static struct pack_side *side_of(struct pack_port_checker *checker,
                                 const struct pack_port_claim *claim)
{
    return &checker->sides[claim->direction == PACK_OUTWARD];
}

/* A role may name a port that only the graph has. */
static bool is_held_to_declarations(struct pack_port_checker *checker,
                                    const struct pack_port_claim *claim)
{
    return side_of(checker, claim)->declared &&
           (claim->direction != PACK_DIRECTIONS || !checker->claims->graph);
}

static const struct pack_graph_port *find_port(const struct pack_port_checker *checker,
                                               const struct pack_port_claim *claim)
{
    return pack_graph_port(checker->claims->graph, claim->direction, claim->name.text);
}

/* Declarations that were left out go missing together. So do the ports of every layer, and those
 * that the manifest does not spell out. */
static const char *cause_of(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    const struct pack_port_claims *claims = checker->claims;
    const struct pack_ports *declared = side_of(checker, claim)->declared;
    struct pack_sink *sink = checker->check->sink;
    if (claim->key || claim->direction == PACK_DIRECTIONS)
        return NULL;
    if (!claims->stage)
        return pack_cause_in(sink, "ports", claims->graph);
    if (declared && (declared->count == 0 || find_port(checker, claim)))
        return pack_cause_in(sink, "undeclared", claims->stage);
    return pack_name_is_numbered(claim->name.text) ? pack_cause_in(sink, "ports", claims->stage)
                                                   : NULL;
}

static struct pack_diag *report(struct pack_port_checker *checker,
                                const struct pack_port_claim *claim)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_sink *sink = checker->check->sink;
    const char *name = claim->name.text, *noun = pack_direction_noun(claim->direction);
    const char *user = claim->key ? pack_format(sink->arena, "`%s` names%s", claim->key,
                                                claim->is_default ? " by default" : "")
                                  : claim->user;
    if (is_held_to_declarations(checker, claim))
        return pack_report_cause(sink, cause_of(checker, claim), checker->rules->undeclared,
                                 claim->name.span, "component `%s` declares no %s `%s`, which %s",
                                 claims->stage->name.text, noun, name, user);
    const char *path = claims->graph->file->path;
    struct pack_diag *diag =
        pack_report_cause(sink, cause_of(checker, claim), checker->rules->missing, claim->name.span,
                          "`%s` has no %s `%s`, which %s", path, noun, name, user);
    pack_fold_absent_port(sink, diag, claims->graph, claim->direction, name);
    /* A workflow is one program, so its findings stay about the document. */
    return claims->stage ? diag : pack_diag_about(sink, diag, path, name);
}

static const char *take_nearest(struct pack_port_checker *checker,
                                const struct pack_port_claim *claim)
{
    const char *nearest = pack_side_take_nearest(side_of(checker, claim), claim->name.text);
    if (!nearest && claim->direction == PACK_DIRECTIONS)
        nearest = pack_side_take_nearest(&checker->sides[PACK_OUTWARD], claim->name.text);
    return nearest;
}

/* Gives the finding its help, and accounts for the port that was meant. */
static void explain(struct pack_port_checker *checker, struct pack_diag *diag,
                    const struct pack_port_claim *claim)
{
    struct pack_sink *sink = checker->check->sink;
    struct pack_side *side = side_of(checker, claim);
    const char *name = claim->name.text, *noun = pack_direction_noun(side->direction);
    if (pack_graph_port(side->graph, side->direction, claim->rival.port)) {
        pack_side_take(side, claim->rival.port);
        pack_diag_help(sink, diag, "it takes `%s`, which nothing feeds: %s", claim->rival.port,
                       claim->rival.help);
        return;
    }
    const char *nearest = take_nearest(checker, claim);
    enum pack_direction other = side->direction == PACK_INWARD ? PACK_OUTWARD : PACK_INWARD;
    struct pack_strings rest =
        pack_side_rest(side, pack_suggest_affordable(sink) ? PACK_SHOWN_PORTS + 1 : 0);
    side->unmatched += !nearest;
    if (find_port(checker, claim))
        pack_diag_help(sink, diag, "the graph has it: declare it under `ports.%ss`", noun);
    else if (pack_graph_port(side->graph, other, name))
        pack_diag_help(sink, diag, "`%s` is an %s of the graph%s", name, pack_direction_noun(other),
                       nearest ? pack_format(sink->arena, "; did you mean `%s`?", nearest) : "");
    else if (nearest)
        pack_diag_help(sink, diag, "did you mean `%s`?", nearest);
    else if (rest.count)
        pack_diag_help(sink, diag, "nothing %s its %s%s %s",
                       other == PACK_OUTWARD ? "feeds" : "reads", noun, pack_plural(rest.count),
                       pack_side_quote(side, rest, PACK_SHOWN_PORTS + 1));
}

struct pack_diag *pack_claim_report_absent(struct pack_port_checker *checker,
                                           const struct pack_port_claim *claim)
{
    struct pack_diag *diag = report(checker, claim);
    explain(checker, diag, claim);
    return diag;
}

/* The runtime feeds such a port only if it is there, so its absence matters only if the graph has
 * it under another name: that of the key, or a similar one. */
static void check_optional(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    struct pack_sink *sink = checker->check->sink;
    struct pack_side *side = side_of(checker, claim);
    const char *usual = pack_name_last_part(claim->key), *path = side->graph->file->path;
    const char *meant = pack_side_is_left(side, usual) ? usual : take_nearest(checker, claim);
    pack_side_take(side, meant);
    if (meant && claim->direction == PACK_INWARD && pack_graph_reads(side->graph, meant)) {
        pack_diag_help(sink, report(checker, claim), "did you mean `%s`?", meant);
        return;
    }
    bool is_customary = claim->need == PACK_CLAIM_CUSTOMARY;
    struct pack_diag *diag =
        pack_report(sink, checker->rules->unused, claim->name.span, "`%s` has no %s `%s`%s", path,
                    pack_direction_noun(claim->direction), claim->name.text,
                    is_customary ? "; the runtime does without it"
                                 : pack_format(sink->arena, ", which `%s` names", claim->key));
    if (!is_customary)
        diag->severity = PACK_WARNING;
    pack_diag_about(sink, diag, path, claim->name.text);
}

static bool is_present(const struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    const struct pack_stage *stage = checker->claims->stage;
    return stage ? pack_stage_has_port(stage, claim->direction, claim->name.text)
                 : find_port(checker, claim) != NULL;
}

/* A workflow names one port in many places, and only the first is reported. Gives whether this is
 * that place. The checks of the rest of the document then pass over the name. */
static bool blame_name(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    const struct pack_port_claims *claims = checker->claims;
    const struct pack_stage *stage = claims->stage;
    struct pack_sink *sink = checker->check->sink;
    const char *name = claim->name.text;
    /* If a declared port is not in the graph, this may be the name that it should have had. */
    bool is_explained = claims->kind != PACK_CLAIMS_DECLARATION &&
                        pack_declarations_in_doubt(checker, side_of(checker, claim)->direction) &&
                        (!claims->graph || find_port(checker, claim));
    pack_program_blame(checker->program, sink, name);
    pack_cause_explain_at(sink, &stage->graph);
    if (claims->kind == PACK_CLAIMS_DECLARATION) {
        pack_cause_explain_at(sink, pack_stage_ports(stage, claim->direction));
        PACK_BLAME(sink, &pack_stage_declared(stage, claim->direction, name)->contract);
    }
    return pack_cause_explain(
               sink, pack_cause_in(sink, pack_format(sink->arena, "port %s", name), stage)) &&
           !is_explained;
}

static void check_required(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    const struct pack_stage *stage = checker->claims->stage;
    if (stage && !blame_name(checker, claim)) {
        side_of(checker, claim)->unmatched++;
        return;
    }
    struct pack_diag *diag = pack_claim_report_absent(checker, claim);
    if (stage && claim->direction == PACK_DIRECTIONS && stage->implementation == PACK_IMPL_ONNX &&
        !stage->graph)
        diag->severity = PACK_WARNING; /* the graph, unread, may have more ports */
}

bool pack_check_port_names(struct pack_port_checker *checker)
{
    bool is_certain = true;
    PACK_EACH (claim, checker->claims->ports) {
        if (claim->is_template || is_present(checker, claim))
            continue;
        if (pack_claim_in_doubt(checker, claim))
            is_certain = false;
        else if (!claim->name.text || claim->need == PACK_CLAIM_IMPLIED)
            continue;
        else if (claim->need != PACK_CLAIM_REQUIRED)
            check_optional(checker, claim);
        else
            check_required(checker, claim);
    }
    return is_certain;
}

void pack_report_port_mismatch(const struct pack_port_checker *checker)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_check *check = checker->check;
    struct pack_strings absent = {0};
    PACK_EACH (claim, claims->ports)
        PACK_APPEND(check->arena, absent, claim->name.text);
    const char *names = pack_quote_list(check->arena, &absent, PACK_SHOWN_PORTS);
    if (claims->kind == PACK_CLAIMS_DECLARATION)
        pack_report(check->sink, checker->rules->missing, claims->span,
                    "the graph `%s` lacks %zu of the %zu ports of component `%s`: %s",
                    claims->stage->artifact.text, absent.count, claims->mismatched_of,
                    claims->stage->name.text, names)
            ->help = "check that this is the graph the metadata was written for";
    else
        pack_report(check->sink,
                    claims->graph ? checker->rules->missing : checker->rules->undeclared,
                    claims->span, "component `%s` lacks %zu of the %zu ports bound here: %s",
                    claims->stage->name.text, absent.count, claims->mismatched_of, names)
            ->help = "check that this is the component to invoke";
}
