/* Ports that are named but absent, ports of the wrong kind, and inputs that nothing feeds. */
#include <string.h>

#include "check/ports/checker.h"
#include "format/onnx/flow.h"

enum {
    SHOWN_PORTS = 4
};

static const char *path_of(const struct pack_port_checker *checker)
{
    return checker->claims->graph->file->path;
}

static struct pack_diag *about(const struct pack_port_checker *checker, struct pack_diag *diag,
                               const char *port)
{
    return pack_diag_about(checker->check->sink, diag, path_of(checker), port);
}

bool pack_claim_in_doubt(const struct pack_port_checker *checker,
                         const struct pack_port_claim *claim)
{
    const struct pack_port_rules *rules = checker->rules;
    return rules->in_doubt && rules->in_doubt(rules->context, claim->key);
}

struct pack_diag *pack_claim_report_missing(struct pack_port_checker *checker,
                                            const struct pack_port_claim *claim)
{
    struct pack_sink *sink = checker->check->sink;
    const char *user = claim->key ? pack_format(sink->arena, "`%s` names%s", claim->key,
                                                claim->is_default ? " by default" : "")
                                  : "its loader reads";
    /* Ports that no key names go missing together, as a layer does. */
    const char *cause = claim->key ? NULL : pack_cause_in(sink, "ports", checker->claims->graph);
    struct pack_diag *diag = pack_report_cause(
        sink, cause, checker->rules->missing, claim->name.span, "`%s` has no %s `%s`, which %s",
        path_of(checker), pack_side_noun(&checker->sides[claim->is_input]), claim->name.text, user);
    pack_fold_undefined_port(sink, about(checker, diag, claim->name.text));
    return diag;
}

static void check_required(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    struct pack_side *side = &checker->sides[claim->is_input];
    struct pack_diag *diag = pack_claim_report_missing(checker, claim);
    if (pack_side_take(side, claim->rival.port))
        pack_diag_help(checker->check->sink, diag, "it takes `%s`, which nothing feeds: %s",
                       claim->rival.port, claim->rival.help);
    else
        pack_side_explain(side, diag, claim->name.text);
}

/* The runtime feeds such a port only if it is there, so its absence matters only if the graph has
 * it under another name: that of the key, or a similar one. */
static void check_optional(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    struct pack_sink *sink = checker->check->sink;
    struct pack_side *side = &checker->sides[claim->is_input];
    const char *dot = strrchr(claim->key, '.'), *usual = dot ? dot + 1 : claim->key;
    const char *meant = pack_side_is_left(side, usual)
                            ? pack_side_take(side, usual)->name
                            : pack_side_take_nearest(side, claim->name.text);
    if (meant && claim->is_input && pack_graph_reads(side->graph, meant)) {
        pack_diag_help(sink, pack_claim_report_missing(checker, claim), "did you mean `%s`?",
                       meant);
        return;
    }
    bool is_customary = claim->need == PACK_CLAIM_CUSTOMARY;
    struct pack_diag *diag =
        pack_report(sink, checker->rules->unused, claim->name.span, "`%s` has no %s `%s`%s",
                    path_of(checker), pack_side_noun(side), claim->name.text,
                    is_customary ? "; the runtime does without it"
                                 : pack_format(sink->arena, ", which `%s` names", claim->key));
    if (!is_customary)
        diag->severity = PACK_WARNING;
    about(checker, diag, claim->name.text);
}

static void check_content(const struct pack_port_checker *checker,
                          const struct pack_port_claim *claim, const struct pack_graph_port *port)
{
    enum pack_dtype dtype = port->type.dtype;
    bool wants_integers = claim->content == PACK_HOLDS_INTEGERS;
    if (claim->content == PACK_HOLDS_ANYTHING || !dtype ||
        (wants_integers ? pack_dtype_is_integer(dtype)
                        : pack_dtype_is_float(dtype) || dtype == PACK_FLOAT64))
        return;
    struct pack_diag *diag =
        pack_report(checker->check->sink, checker->rules->type, claim->name.span,
                    "`%s` of `%s` is %s, but `%s` holds %s", port->name, path_of(checker),
                    pack_type_format(checker->check->arena, &port->type), claim->key,
                    wants_integers ? "integers" : "floating-point numbers");
    pack_fold_mistyped_port(checker->check->sink, about(checker, diag, port->name));
}

/* Gives false if the claim is in doubt, so that the port which it meant may be left over. */
static bool check_claim(struct pack_port_checker *checker, const struct pack_port_claim *claim)
{
    const struct pack_graph_port *port =
        pack_side_find(&checker->sides[claim->is_input], claim->name.text);
    if (port)
        check_content(checker, claim, port);
    else if (pack_claim_in_doubt(checker, claim))
        return false;
    else if (claim->name.text && claim->need == PACK_CLAIM_REQUIRED)
        check_required(checker, claim);
    else if (claim->name.text && claim->need != PACK_CLAIM_IMPLIED)
        check_optional(checker, claim);
    return true;
}

/* The backend does not ask for an input that no node reads. */
static void check_unfed(const struct pack_port_checker *checker)
{
    const struct pack_port_claims *claims = checker->claims;
    struct pack_check *check = checker->check;
    struct pack_strings rest = pack_side_rest(&checker->sides[true]), read = {0};
    PACK_EACH (name, rest) {
        if (pack_graph_reads(claims->graph, *name))
            PACK_APPEND(check->arena, read, *name);
    }
    const struct pack_strings *unfed = read.count ? &read : &rest;
    if (!unfed->count)
        return;
    struct pack_diag *diag = pack_report(
        check->sink, checker->rules->unfed, claims->span, "nothing feeds input%s %s of `%s`%s",
        pack_plural(unfed->count), pack_quote_list(check->arena, unfed, SHOWN_PORTS),
        path_of(checker), read.count ? "" : ", which no node reads");
    about(checker, diag, unfed->items[0]);
    if (!read.count || claims->feeding == PACK_FED_BY_PROCESSOR)
        diag->severity = PACK_WARNING;
    if (claims->feeding == PACK_FED_AS_LISTED)
        diag->help = "a stage gets only what it lists: add the input to its `inputs`";
    else if (pack_streq(unfed->items[0], "use_cache_branch"))
        diag->help = "this is a merged Optimum decoder, which only its own loaders can drive; "
                     "export the model for this runtime";
}

static void take_bound_inputs(struct pack_port_checker *checker, const struct pack_program *program)
{
    PACK_EACH (step, program->all_steps) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        if ((*step)->kind != PACK_STEP_INVOKE || !invoke->component ||
            invoke->component->graph != checker->claims->graph)
            continue;
        PACK_EACH (binding, invoke->inputs)
            pack_side_take(&checker->sides[true], binding->port.text);
    }
}

static bool check_graph(struct pack_port_checker *checker, const struct pack_program *program)
{
    const struct pack_port_claims *claims = checker->claims;
    PACK_EACH (claim, claims->ports) {
        if (!claim->is_template)
            pack_side_take(&checker->sides[claim->is_input], claim->name.text);
    }
    if (claims->feeding != PACK_FED_AS_LISTED)
        take_bound_inputs(checker, program);
    bool has_whole_layers = pack_check_port_layers(checker);
    bool names_all = !checker->rules->leaves_inputs_unnamed;
    PACK_EACH (claim, claims->ports) {
        if (!claim->is_template)
            names_all &= check_claim(checker, claim);
    }
    if (names_all && claims->feeding != PACK_FED_IN_UNKNOWN_WAYS)
        check_unfed(checker);
    return has_whole_layers;
}

bool pack_check_ports(struct pack_check *check, const struct pack_program *program,
                      const struct pack_port_rules *rules)
{
    bool whole = true;
    PACK_EACH (claims, program->claims) {
        struct pack_port_checker checker = {
            check,
            rules,
            claims,
            {pack_side_of(check, claims->graph, false), pack_side_of(check, claims->graph, true)},
        };
        whole &= check_graph(&checker, program);
    }
    return pack_check_port_states(check, program->geometry, rules->state) && whole;
}

const struct pack_program *pack_check_program_of(const struct pack_check *check,
                                                 const struct pack_file *file)
{
    PACK_EACH (program, check->loaded_unit->programs) {
        if ((*program)->manifest == file)
            return *program;
    }
    return NULL;
}
