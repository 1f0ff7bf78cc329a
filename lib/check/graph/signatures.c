/* Each node against its operator's signature, in the release of ONNX Runtime that is judged. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "diag/suggest.h"
#include "runtime/node.h"
#include "runtime/target.h"

struct subject {
    struct pack_graph_checker *checker;
    const struct pack_graph_body *body;
    const struct pack_graph_node *node;
    int32_t release;
    int64_t opset;
};

static const char attribute_types[PACK_ATTRIBUTE_TYPE_COUNT][16] = {
    "no type",        "FLOAT",      "INT",        "STRING",  "TENSOR", "GRAPH",
    "FLOATS",         "INTS",       "STRINGS",    "TENSORS", "GRAPHS", "SPARSE_TENSOR",
    "SPARSE_TENSORS", "TYPE_PROTO", "TYPE_PROTOS"};

static const char *describe_arity(struct pack_arena *arena, struct pack_arity arity)
{
    if (arity.least == arity.most)
        return pack_format(arena, "%d", arity.least);
    if (arity.most == PACK_UNBOUNDED)
        return pack_format(arena, "at least %d", arity.least);
    return pack_format(arena, "%d to %d", arity.least, arity.most);
}

static const char *describe_misfit(struct pack_arena *arena, const struct pack_graph_node *node,
                                   const struct pack_signature *signature,
                                   struct pack_misfit misfit)
{
    const char *operand = misfit.is_output ? "output" : "input";
    size_t count = misfit.is_output ? node->outputs.count : node->inputs.count;
    switch (misfit.kind) {
    case PACK_MISFIT_OPERAND_COUNT:
        return pack_format(arena, "has %zu %s%s, where its operator takes %s", count, operand,
                           pack_plural(count),
                           describe_arity(arena, misfit.is_output ? signature->output_arity
                                                                  : signature->input_arity));
    case PACK_MISFIT_EMPTY_OPERAND:
        return pack_format(arena, "leaves the %s `%s` empty, which its operator needs", operand,
                           misfit.name);
    case PACK_MISFIT_MISSING_ATTRIBUTE:
        return pack_format(arena, "lacks the attribute `%s`, which its operator needs",
                           misfit.name);
    case PACK_MISFIT_REPEATED_ATTRIBUTE:
        return pack_format(arena, "has the attribute `%s` twice", misfit.name);
    case PACK_MISFIT_ATTRIBUTE_TYPE:
        return pack_format(arena, "has the attribute `%s` as %s, where its operator takes %s",
                           misfit.name,
                           attribute_types[pack_graph_attribute(node, misfit.name)->type],
                           attribute_types[pack_signature_attribute(signature, misfit.name)->type]);
    default:
        return pack_format(arena, "has the attribute `%.200s`, which its operator lacks",
                           misfit.name);
    }
}

static const char *describe_node(const struct subject *subject)
{
    return pack_node_format(subject->checker->scratch, subject->body, subject->node);
}

static const char *judged_release(const struct subject *subject)
{
    return pack_release_format(subject->checker->scratch, subject->release);
}

/* Contributed operators change from release to release, and ONNX's from opset to opset. */
static const char *describe_version(const struct subject *subject)
{
    struct pack_arena *arena = subject->checker->scratch;
    if (pack_starts_with(subject->node->domain, "com."))
        return pack_format(arena, "ONNX Runtime %s", judged_release(subject));
    return pack_format(arena, "opset %" PRId64, subject->opset);
}

/* Returns whether a later release than the target takes the node. */
static bool help_with_release(const struct subject *subject, struct pack_diag *diag)
{
    struct pack_graph_checker *checker = subject->checker;
    int32_t later =
        pack_node_first_release(checker->graph, subject->body, subject->node, subject->release);
    if (later)
        pack_diag_help(checker->sink, diag, "this node needs ONNX Runtime %s or later",
                       pack_release_format(checker->scratch, later));
    return later;
}

/* Returns whether the target is later than the tables, and so may have what they lack. */
static bool leave_to_target(const struct subject *subject)
{
    struct pack_graph_checker *checker = subject->checker;
    if (!pack_target_is_past_ort(checker->check->options->target))
        return false;
    pack_not_checked(checker->sink,
                     pack_format(checker->check->arena, "the %.200s nodes of %s", subject->node->op,
                                 checker->graph->file->path),
                     "ONNX Runtime %s does not take them, and the target is later",
                     pack_release_format(checker->scratch, pack_ort_newest()));
    return true;
}

static void suggest_operator(const struct subject *subject, struct pack_diag *diag)
{
    struct pack_sink *sink = subject->checker->sink;
    struct pack_suggestion nearest = {.wanted = subject->node->op};
    const struct pack_operator *op;
    for (size_t i = 0; (op = pack_operator_at(i)); i++) {
        const char *domain = pack_ort_domain_at(op->domain)->name;
        if (pack_streq(domain, subject->node->domain)) {
            pack_suggest_offer(&nearest, op->name);
        } else if (pack_streq(op->name, subject->node->op) &&
                   pack_is_one_of(domain, "com.microsoft ai.onnx.ml")) {
            pack_diag_help(sink, diag, "`%s` is an operator of the domain `%s`", op->name, domain);
            return;
        }
    }
    if (!pack_diag_suggest(sink, diag, &nearest))
        pack_diag_help(sink, diag,
                       "if a later ONNX Runtime has it, name that release as the target");
}

/* Why the release has no signature for a node whose operator some release has. */
static const char *describe_absence(const struct subject *subject, const struct pack_operator *op)
{
    struct pack_arena *arena = subject->checker->scratch;
    const struct pack_signature *form =
        pack_operator_signature(op, subject->opset, subject->release);
    if (form)
        return pack_format(arena, "was withdrawn in opset %d, and the graph imports opset %" PRId64,
                           form->since, subject->opset);
    for (size_t i = 0; (form = pack_operator_form(op, i)); i++) {
        if (form->since > subject->opset && pack_lifetime_has(form->lifetime, subject->release))
            return pack_format(arena, "needs opset %d, but the graph imports opset %" PRId64,
                               form->since, subject->opset);
    }
    return pack_format(arena, "has an operator that ONNX Runtime %s lacks",
                       judged_release(subject));
}

static void report_unknown(const struct subject *subject)
{
    struct pack_graph_checker *checker = subject->checker;
    const struct pack_graph_node *node = subject->node;
    const struct pack_operator *op = pack_operator_find(node->domain, node->op);
    if (op) {
        help_with_release(subject,
                          PACK_GRAPH_REPORT(checker, graph_unknown_operator, "%s %s",
                                            describe_node(subject), describe_absence(subject, op)));
    } else if (!leave_to_target(subject)) {
        struct pack_diag *diag = PACK_GRAPH_REPORT(
            checker, graph_unknown_operator, "%s: `%s` has no operator `%.200s` in %s",
            describe_node(subject), *node->domain ? node->domain : "ai.onnx", node->op,
            describe_version(subject));
        if (!diag->is_folded)
            suggest_operator(subject, diag);
    }
}

static void help_with_opset(const struct subject *subject, const struct pack_signature *signature,
                            struct pack_diag *diag)
{
    const struct pack_graph_node *node = subject->node;
    const struct pack_signature *before = pack_operator_signature(
        pack_operator_find(node->domain, node->op), signature->since - 1, subject->release);
    if (before && !pack_node_misfit(node, before).kind)
        pack_diag_help(subject->checker->sink, diag,
                       "that is its form before opset %d: export the graph again for this opset",
                       signature->since);
}

static void report_misfit(const struct subject *subject)
{
    struct pack_graph_checker *checker = subject->checker;
    const struct pack_signature *signature =
        pack_node_signature(checker->graph, subject->body, subject->node, subject->release);
    struct pack_misfit misfit = pack_node_misfit(subject->node, signature);
    bool may_be_new =
        pack_starts_with(subject->node->domain, "com.") &&
        (misfit.kind == PACK_MISFIT_UNKNOWN_ATTRIBUTE || misfit.kind == PACK_MISFIT_OPERAND_COUNT);
    if (may_be_new && leave_to_target(subject))
        return;
    struct pack_diag *diag =
        PACK_GRAPH_REPORT(checker, graph_node_signature, "%s %s in %s", describe_node(subject),
                          describe_misfit(checker->scratch, subject->node, signature, misfit),
                          describe_version(subject));
    if (!diag->is_folded && !help_with_release(subject, diag))
        help_with_opset(subject, signature, diag);
    if (may_be_new && !diag->help)
        pack_diag_help(checker->sink, diag,
                       "correct the node or, if a later ONNX Runtime takes it, name that release "
                       "as the target");
}

/* Whether the release has the node's domain in that opset. If not, other rules have said so. */
static bool is_judged(const struct subject *subject)
{
    int64_t limit = pack_ort_max_opset(subject->node->domain, subject->release);
    return limit && subject->opset <= limit && (subject->opset >= 1 || *subject->node->domain) &&
           !pack_graph_function(subject->checker->graph, subject->node);
}

/* Returns whether the node has a signature, and departs from it. An unknown operator is reported
 * once. */
static bool survey(const struct subject *subject, struct pack_map *unknown)
{
    struct pack_graph_checker *checker = subject->checker;
    const struct pack_signature *signature =
        pack_node_signature(checker->graph, subject->body, subject->node, subject->release);
    if (signature)
        return pack_node_misfit(subject->node, signature).kind && is_judged(subject);
    if (is_judged(subject) && pack_map_add(checker->scratch, unknown, subject->node->op))
        report_unknown(subject);
    return false;
}

void pack_check_graph_signatures(struct pack_graph_checker *checker)
{
    const struct pack_graph *graph = checker->graph;
    if (!graph->opsets.count)
        return;
    int32_t release = pack_target_ort(checker->check->options->target);
    struct pack_map unknown = {0};
    PACK_VEC(struct subject) misfits = {0};
    PACK_EACH (body, graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            struct subject subject = {checker, *body, node, release,
                                      pack_domain_opset(graph, *body, node->domain, release)};
            if (survey(&subject, &unknown))
                PACK_APPEND(checker->scratch, misfits, subject);
        }
    }
    /* An opset that is too old for some operators also has old forms of the others. */
    if (pack_batch_has(&checker->batch, &pack_rule_graph_unknown_operator))
        return;
    PACK_EACH (subject, misfits)
        report_misfit(subject);
}
