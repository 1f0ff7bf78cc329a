/* The domains and operators that a graph's nodes use. */
#include <inttypes.h>
#include <string.h>

#include "check/graph/checker.h"
#include "diag/suggest.h"
#include "format/genai/config.h"
#include "format/onnx/operators.h"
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

static void check_standard(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                           const struct pack_graph_node *node, int64_t opset)
{
    const struct pack_operator *known = pack_operator_find(node->op, opset);
    if (opset < 1 || opset > PACK_LAST_LISTED_OPSET || (known && known->first_opset <= opset))
        return;
    const char *subject = pack_graph_checker_node(checker, body, node);
    if (known) {
        PACK_GRAPH_REPORT(checker, graph_unknown_operator,
                          "%s needs opset %d, but the graph imports opset %" PRId64, subject,
                          known->first_opset, opset);
        return;
    }
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_unknown_operator, "%s: opset %" PRId64 " of `ai.onnx` has no operator `%s`",
        subject, opset, node->op);
    struct pack_suggestion nearest = {.wanted = node->op};
    for (size_t i = 0; pack_batch_keeps(&checker->batch, diag) && pack_operator_at(i); i++)
        pack_suggest_offer(&nearest, pack_operator_at(i)->name);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static void check_body(struct pack_graph_checker *checker, struct survey *survey,
                       const struct pack_graph_body *body)
{
    const struct pack_graph *graph = checker->graph;
    PACK_EACH (node, body->nodes) {
        struct domain *domain = domain_of(checker->scratch, survey, node->domain);
        const struct pack_opset *import = pack_graph_import(graph, body, node->domain);
        if (!import && graph->opsets.count && !domain->reported) {
            domain->reported = true;
            PACK_GRAPH_REPORT(checker, graph_domain_not_imported,
                              "%s is of the domain `%s`, which `opset_import` does not list",
                              pack_graph_checker_node(checker, body, node),
                              *node->domain ? node->domain : "ai.onnx");
        }
        if (pack_graph_function(graph, node) ||
            !pack_map_add(checker->scratch, &domain->seen, node->op))
            continue;
        PACK_APPEND(checker->scratch, domain->operators, node->op);
        domain->is_vendor = pack_graph_is_vendor_op(graph, node);
        if (import && !*node->domain)
            check_standard(checker, body, node, import->version);
    }
}

static bool offers(const struct pack_strings *domains, const char *name)
{
    PACK_EACH (domain, *domains)
        if (pack_streq(*domain, name))
            return true;
    return false;
}

/* Vendor operators are to be expected where the config asks for a vendor's runtime. */
static bool declares_runtime(const struct pack_check *check)
{
    PACK_EACH (unit, check->inventory->units) {
        if ((check->unit && *unit != check->unit) || !pack_file_is_usable((*unit)->genai_config))
            continue;
        PACK_EACH (graph, pack_genai_read((*unit)->genai_config)->graphs) {
            const struct pack_node *options = pack_node_get(graph->node, "session_options");
            const struct pack_node *providers = pack_node_get(options, "provider_options");
            bool declared = pack_node_get(options, "custom_ops_library");
            for (size_t i = 0; i < pack_node_list_size(providers); i++)
                declared = declared || pack_node_map_size(providers->items[i]);
            if (declared)
                return true;
        }
    }
    return false;
}

/* GenAI brings a vendor's operators along only if the config asks for them. */
static bool targets_stock(const struct pack_check *check)
{
    const struct pack_target *target = check->options->target;
    return target && (target->ort_version || (target->genai_version && !declares_runtime(check)));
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
        if (pack_batch_keeps(&checker->batch, diag) && declares_runtime(checker->check))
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
