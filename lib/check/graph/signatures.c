/* A node's operands and attributes, against what its operator takes in the imported opset. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "format/onnx/operators.h"

static const char *describe_arity(struct pack_arena *arena, struct pack_arity arity)
{
    if (arity.least == arity.most)
        return pack_format(arena, "%zu", arity.least);
    if (arity.most == SIZE_MAX)
        return pack_format(arena, "at least %zu", arity.least);
    return pack_format(arena, "%zu to %zu", arity.least, arity.most);
}

/* Each of these says what is wrong, or gives NULL. */

static const char *wrong_count(struct pack_arena *arena, const struct pack_strings *operands,
                               struct pack_arity arity, const char *noun)
{
    if (operands->count >= arity.least && operands->count <= arity.most)
        return NULL;
    return pack_format(arena, "has %zu %s%s, where its operator takes %s", operands->count, noun,
                       pack_plural(operands->count), describe_arity(arena, arity));
}

/* ONNX leaves names that start with two underscores to runtimes. */
static const char *unknown_attribute(struct pack_arena *arena, const struct pack_graph_node *node,
                                     const struct pack_operator *form)
{
    PACK_EACH (attribute, node->attributes) {
        const char *name = attribute->name;
        if (form->optional && !pack_is_one_of(name, form->optional) &&
            !pack_is_one_of(name, form->required) && !pack_starts_with(name, "__"))
            return pack_format(arena, "has the attribute `%.200s`, which its operator lacks", name);
    }
    return NULL;
}

static const char *missing_attribute(struct pack_arena *arena, const struct pack_graph_node *node,
                                     const struct pack_operator *form)
{
    struct pack_strings required = pack_words(arena, form->required);
    PACK_EACH (name, required) {
        if (!pack_graph_attribute(node, *name))
            return pack_format(arena, "lacks the attribute `%s`, which its operator needs", *name);
    }
    return NULL;
}

static const char *find_fault(struct pack_arena *arena, const struct pack_graph_node *node,
                              const struct pack_operator *form)
{
    const char *fault = unknown_attribute(arena, node, form);
    if (!fault)
        fault = wrong_count(arena, &node->inputs, form->inputs, "input");
    if (!fault)
        fault = wrong_count(arena, &node->outputs, form->outputs, "output");
    return fault ? fault : missing_attribute(arena, node, form);
}

static void check_node(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                       const struct pack_graph_node *node, int64_t opset)
{
    const struct pack_operator *form = pack_operator_find(node->op, opset);
    if (!form || form->first_opset > opset || pack_graph_function(checker->graph, node))
        return;
    const char *fault = find_fault(checker->scratch, node, form);
    if (!fault)
        return;
    struct pack_diag *diag =
        PACK_GRAPH_REPORT(checker, graph_node_signature, "%s %s in opset %" PRId64,
                          pack_graph_checker_node(checker, body, node), fault, opset);
    if (!pack_batch_keeps(&checker->batch, diag))
        return;
    const struct pack_operator *before = pack_operator_find(node->op, form->first_opset - 1);
    if (before != form && !find_fault(checker->scratch, node, before))
        pack_diag_help(checker->sink, diag,
                       "that is its form before opset %d: export the graph again for this opset",
                       form->first_opset);
}

void pack_check_graph_signatures(struct pack_graph_checker *checker)
{
    /* An opset that is too old for some operators also has old forms of the others. */
    if (pack_batch_has(&checker->batch, &pack_rule_graph_unknown_operator))
        return;
    PACK_EACH (body, checker->graph->bodies) {
        const struct pack_opset *import = pack_graph_import(checker->graph, *body, "");
        if (!import || import->version < PACK_FIRST_LISTED_OPSET ||
            import->version > PACK_LAST_LISTED_OPSET)
            continue;
        PACK_EACH (node, (*body)->nodes) {
            if (!*node->domain)
                check_node(checker, *body, node, import->version);
        }
    }
}
