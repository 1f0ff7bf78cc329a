#include "runtime/node.h"

int64_t pack_domain_opset(const struct pack_graph *graph, const struct pack_graph_body *body,
                          const char *domain, int32_t release)
{
    const struct pack_opset *import = pack_graph_import(graph, body, domain);
    return import ? import->version : pack_ort_max_opset(domain, release);
}

const struct pack_signature *pack_node_signature(const struct pack_graph *graph,
                                                 const struct pack_graph_body *body,
                                                 const struct pack_graph_node *node,
                                                 int32_t release)
{
    const struct pack_signature *signature =
        pack_operator_signature(pack_operator_find(node->domain, node->op),
                                pack_domain_opset(graph, body, node->domain, release), release);
    return signature && !signature->is_withdrawn && !pack_graph_function(graph, node) ? signature
                                                                                      : NULL;
}

static struct pack_misfit operand_misfit(const struct pack_graph_node *node,
                                         const struct pack_signature *signature, bool is_output)
{
    const struct pack_strings *names = is_output ? &node->outputs : &node->inputs;
    struct pack_arity arity = is_output ? signature->output_arity : signature->input_arity;
    if (names->count < arity.least || (arity.most != PACK_UNBOUNDED && names->count > arity.most))
        return (struct pack_misfit){PACK_MISFIT_OPERAND_COUNT, NULL, is_output};
    for (size_t i = 0; i < names->count; i++) {
        if (*names->items[i])
            continue;
        const struct pack_formal_operand *formal =
            is_output ? pack_signature_output(signature, i) : pack_signature_input(signature, i);
        if (formal && (formal->use == PACK_OPERAND_REQUIRED ||
                       (formal->use == PACK_OPERAND_VARIADIC && !is_output)))
            return (struct pack_misfit){PACK_MISFIT_EMPTY_OPERAND, formal->name, is_output};
    }
    return (struct pack_misfit){0};
}

/* ONNX leaves names that start with two underscores to runtimes. */
static struct pack_misfit stated_attribute_misfit(const struct pack_graph_node *node,
                                                  const struct pack_signature *signature)
{
    PACK_EACH (attribute, node->attributes) {
        const char *name = attribute->name;
        const struct pack_formal_attribute *formal = pack_signature_attribute(signature, name);
        if (!formal && !signature->takes_any_attribute && !pack_starts_with(name, "__"))
            return (struct pack_misfit){.kind = PACK_MISFIT_UNKNOWN_ATTRIBUTE, .name = name};
        if (formal && pack_graph_attribute(node, name) != attribute)
            return (struct pack_misfit){.kind = PACK_MISFIT_REPEATED_ATTRIBUTE, .name = name};
        if (formal && formal->type != attribute->type)
            return (struct pack_misfit){.kind = PACK_MISFIT_ATTRIBUTE_TYPE, .name = name};
    }
    return (struct pack_misfit){0};
}

static struct pack_misfit missing_attribute(const struct pack_graph_node *node,
                                            const struct pack_signature *signature)
{
    const struct pack_formal_attribute *formal;
    for (size_t i = 0; (formal = pack_signature_attribute_at(signature, i)); i++) {
        if (formal->is_required && !pack_graph_attribute(node, formal->name))
            return (struct pack_misfit){.kind = PACK_MISFIT_MISSING_ATTRIBUTE,
                                        .name = formal->name};
    }
    return (struct pack_misfit){0};
}

struct pack_misfit pack_node_misfit(const struct pack_graph_node *node,
                                    const struct pack_signature *signature)
{
    /* The runtime makes an initializer of a Constant's first attribute, whatever the opset. */
    if (pack_graph_is_op(node, "", "Constant"))
        return node->attributes.count
                   ? operand_misfit(node, signature, true)
                   : (struct pack_misfit){.kind = PACK_MISFIT_MISSING_ATTRIBUTE, .name = "value"};
    struct pack_misfit misfit = stated_attribute_misfit(node, signature);
    if (!misfit.kind)
        misfit = operand_misfit(node, signature, false);
    if (!misfit.kind)
        misfit = operand_misfit(node, signature, true);
    return misfit.kind ? misfit : missing_attribute(node, signature);
}

static bool runs_on_cpu(const struct pack_signature *signature, int32_t release)
{
    static const struct pack_value_type unknown[PACK_OPERATOR_CONSTRAINTS];
    return signature && (signature->has_function ||
                         pack_kernel_exists(signature, PACK_PROVIDER_CPU, release, unknown));
}

/* A kernel may come after its signature. An operator that never gets one is for other providers. */
static bool fits(const struct pack_graph *graph, const struct pack_graph_body *body,
                 const struct pack_graph_node *node, int32_t release)
{
    const struct pack_signature *signature = pack_node_signature(graph, body, node, release);
    if (!signature || pack_node_misfit(node, signature).kind)
        return false;
    int32_t newest = pack_ort_newest();
    return runs_on_cpu(signature, release) ||
           !runs_on_cpu(pack_node_signature(graph, body, node, newest), newest);
}

int32_t pack_node_first_release(const struct pack_graph *graph, const struct pack_graph_body *body,
                                const struct pack_graph_node *node, int32_t release)
{
    int32_t known;
    for (size_t i = 0; (known = pack_ort_release_at(i)); i++) {
        if (known >= release && fits(graph, body, node, known))
            break;
    }
    return known;
}

static bool loads_versions(const struct pack_graph *graph, int32_t release)
{
    const struct pack_opset *standard = pack_opset_find(&graph->opsets, "");
    return graph->ir_version <= pack_ort_max_ir_version(release) &&
           (!standard || standard->version <= pack_ort_max_opset("", release));
}

int32_t pack_graph_first_release(const struct pack_graph *graph)
{
    int32_t known;
    for (size_t i = 0; (known = pack_ort_release_at(i)); i++) {
        if (loads_versions(graph, known))
            break;
    }
    return known;
}
