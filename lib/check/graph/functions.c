/* A file's own functions: their imports, and the nodes that call them. */
#include <string.h>

#include "check/graph/checker.h"

static const struct pack_graph_body *outermost(const struct pack_graph_body *body)
{
    while (body->parent)
        body = body->parent;
    return body;
}

/* A function, with those that it calls. */
struct caller {
    const struct pack_graph_body *function;
    PACK_VEC(struct caller *) callees;
    size_t calls; /* that it gets from functions not yet known to be free of cycles */
};

struct calls {
    struct pack_map index; /* by the function's address */
    PACK_VEC(struct caller *) functions;
};

static struct caller *caller_of(struct pack_arena *arena, struct calls *calls,
                                const struct pack_graph_body *function)
{
    const char *key = pack_format(arena, "%p", (const void *)function);
    void **slot = pack_map_slot(arena, &calls->index, key, strlen(key));
    if (!*slot) {
        struct caller *caller = *slot = PACK_NEW(arena, struct caller);
        caller->function = function;
        PACK_APPEND(arena, calls->functions, caller);
    }
    return *slot;
}

static void check_call(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                       const struct pack_graph_node *node, const struct pack_graph_body *function)
{
    bool has_spare_inputs = node->inputs.count > function->inputs.count;
    if (has_spare_inputs || node->outputs.count > function->outputs.count)
        PACK_GRAPH_REPORT(checker, graph_node_signature,
                          "%s has %zu %s, where its function has %zu",
                          pack_graph_checker_node(checker, body, node),
                          has_spare_inputs ? node->inputs.count : node->outputs.count,
                          has_spare_inputs ? "inputs" : "outputs",
                          has_spare_inputs ? function->inputs.count : function->outputs.count);
}

static void check_body(struct pack_graph_checker *checker, struct calls *calls,
                       const struct pack_graph_body *body)
{
    struct pack_arena *arena = checker->scratch;
    const struct pack_graph_body *top = outermost(body);
    struct caller *caller = top->domain ? caller_of(arena, calls, top) : NULL;
    bool lacks_import = false;
    PACK_EACH (node, body->nodes) {
        if (caller && !lacks_import && !pack_opset_find(&top->opsets, node->domain)) {
            lacks_import = true;
            PACK_GRAPH_REPORT(checker, graph_domain_not_imported,
                              "%s is of the domain `%s`, which the function does not import",
                              pack_graph_checker_node(checker, body, node),
                              *node->domain ? node->domain : "ai.onnx");
        }
        const struct pack_graph_body *function = pack_graph_function(checker->graph, node);
        if (function)
            check_call(checker, body, node, function);
        if (function && caller) {
            struct caller *callee = caller_of(arena, calls, function);
            PACK_APPEND(arena, caller->callees, callee);
            callee->calls++;
        }
    }
}

/* Takes away each function that none of the rest calls. Those that remain are reached by a cycle.
 */
static void check_recursion(struct pack_graph_checker *checker, const struct calls *calls)
{
    PACK_VEC(struct caller *) uncalled = {0};
    PACK_EACH (caller, calls->functions)
        if (!(*caller)->calls)
            PACK_APPEND(checker->scratch, uncalled, *caller);
    for (size_t i = 0; i < uncalled.count; i++) {
        const struct caller *caller = uncalled.items[i];
        PACK_EACH (callee, caller->callees)
            if (--(*callee)->calls == 0)
                PACK_APPEND(checker->scratch, uncalled, *callee);
    }
    PACK_EACH (caller, calls->functions) {
        if (!(*caller)->calls || !(*caller)->callees.count)
            continue;
        PACK_GRAPH_REPORT(checker, graph_cycle, "function `%.200s` is called recursively",
                          (*caller)->function->name);
        return;
    }
}

void pack_check_graph_functions(struct pack_graph_checker *checker)
{
    if (!checker->graph->function_domains.count)
        return;
    struct calls calls = {0};
    PACK_EACH (body, checker->graph->bodies)
        check_body(checker, &calls, *body);
    check_recursion(checker, &calls);
}
