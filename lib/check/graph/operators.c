/* The operator domains that a graph's nodes use. */
#include <string.h>

#include "check/graph/checker.h"
#include "check/provider.h"
#include "runtime/target.h"

enum {
    SHOWN_OPERATORS = 6
};

struct domain {
    const char *name;
    struct pack_map seen; /* operators, apart from the file's own functions */
    struct pack_strings operators;
    bool is_vendor, reported;
};

struct survey {
    struct pack_map index;
    PACK_VEC(struct domain *) domains;
};

static struct domain *domain_of(struct pack_arena *arena, struct survey *survey, const char *name)
{
    void **slot = pack_map_slot(arena, &survey->index, name, strlen(name));
    if (!*slot) {
        struct domain *domain = *slot = PACK_NEW(arena, struct domain);
        domain->name = name;
        PACK_APPEND(arena, survey->domains, domain);
    }
    return *slot;
}

/* The runtime supplies the import of a domain that it has. */
static void report_no_import(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                             const struct pack_graph_node *node)
{
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_domain_not_imported,
        "%s is of the domain `%s`, which `opset_import` does not list",
        pack_node_format(checker->scratch, body, node), *node->domain ? node->domain : "ai.onnx");
    if (pack_ort_max_opset(node->domain, pack_target_ort(checker->check->options->target)))
        diag->severity = PACK_WARNING;
}

static void check_body(struct pack_graph_checker *checker, struct survey *survey,
                       const struct pack_graph_body *body)
{
    const struct pack_graph *graph = checker->graph;
    PACK_EACH (node, body->nodes) {
        struct domain *domain = domain_of(checker->scratch, survey, node->domain);
        if (!pack_graph_import(graph, body, node->domain) && graph->opsets.count &&
            !domain->reported) {
            domain->reported = true;
            report_no_import(checker, body, node);
        }
        if (pack_graph_function(graph, node) ||
            !pack_map_add(checker->scratch, &domain->seen, node->op))
            continue;
        PACK_APPEND(checker->scratch, domain->operators, node->op);
        domain->is_vendor = pack_graph_is_vendor_op(graph, node);
    }
}

static bool offers(const struct pack_strings *domains, const char *name)
{
    PACK_EACH (domain, *domains)
        if (pack_streq(*domain, name))
            return true;
    return false;
}

/* GenAI brings a vendor's operators along only if the config asks for them. */
static bool targets_stock(const struct pack_check *check)
{
    const struct pack_target *target = check->options->target;
    return target && !pack_target_is_past_ort(target) &&
           (target->ort || (target->genai && !pack_check_expects_vendor(check)));
}

static void check_domain(struct pack_graph_checker *checker, const struct domain *domain)
{
    if (!*domain->name || !domain->operators.count || domain->reported ||
        !checker->graph->opsets.count)
        return;
    const struct pack_target *target = checker->check->options->target;
    const struct pack_strings *offered = target ? target->domains : NULL;
    const char *operators = pack_quote_list(checker->scratch, &domain->operators, SHOWN_OPERATORS);
    if (offered ? !offers(offered, domain->name)
                : domain->is_vendor && targets_stock(checker->check)) {
        PACK_GRAPH_REPORT(checker, graph_domain_not_offered,
                          "it uses the operator domain `%s` (%s), which the target does not offer",
                          domain->name, operators);
    } else if (domain->is_vendor && !offered) {
        struct pack_diag *diag = PACK_GRAPH_REPORT(
            checker, graph_vendor_operators,
            "it uses the operator domain `%s` (%s), which stock ONNX Runtime cannot run",
            domain->name, operators);
        if (!diag->is_folded && pack_check_expects_vendor(checker->check))
            diag->severity = PACK_NOTE;
    }
    if (domain->is_vendor)
        pack_not_checked(checker->sink,
                         pack_format(checker->check->arena, "the vendor operators of %s",
                                     checker->graph->file->path),
                         "only the vendor's runtime defines `%s`", domain->name);
}

void pack_check_graph_operators(struct pack_graph_checker *checker)
{
    struct survey survey = {0};
    PACK_EACH (body, checker->graph->bodies) {
        check_body(checker, &survey, *body);
        pack_count_checked(checker->sink, "nodes", (*body)->nodes.count);
    }
    PACK_EACH (domain, survey.domains)
        check_domain(checker, *domain);
}
