/* Every value of a graph is defined once, before a cycle could need it, wherever it is read. */
#include <string.h>

#include "check/graph/checker.h"
#include "diag/suggest.h"
#include "infer/sort.h"

struct scope {
    const struct pack_graph_body *body;
    struct pack_dependencies reads; /* between its nodes, by way of their subgraphs too */
    const struct pack_graph_node *current;
    const struct pack_graph_node *early; /* the first node that reads from itself or a later one */
    bool has_ended;
};

struct definition {
    struct scope *scope;
    const struct pack_graph_node *node; /* or NULL */
    const char *kind;                   /* if no node makes it: "an input" or "an initializer" */
    struct definition *outer;           /* of the same name, in a graph around this one */
};

struct walk {
    struct pack_graph_checker *checker;
    struct definition **definitions; /* by the number of a name */
    struct pack_map undefined;
    size_t overwritten; /* outputs that took another value's name, and so gave up their own */
};

static bool is_constant(const struct pack_graph_node *node)
{
    return pack_graph_is_op(node, "", "Constant");
}

/* The innermost that is in scope, or NULL. */
static struct definition *definition_of(const struct walk *walk, const char *name)
{
    struct definition **latest = &walk->definitions[pack_graph_name_number(name)];
    while (*latest && (*latest)->scope->has_ended)
        *latest = (*latest)->outer;
    return *latest;
}

/* Returns NULL, or else the definition that the scope has already, and keeps. */
static const struct definition *define(struct walk *walk, const char *name, struct definition added)
{
    added.outer = definition_of(walk, name);
    if (added.outer && added.outer->scope == added.scope)
        return added.outer;
    struct definition *kept = PACK_NEW(walk->checker->scratch, struct definition);
    *kept = added;
    walk->definitions[pack_graph_name_number(name)] = kept;
    return NULL;
}

static void define_declared(struct walk *walk, struct scope *scope)
{
    struct pack_graph_checker *checker = walk->checker;
    const struct pack_graph_body *body = scope->body;
    const char *place = pack_body_format(checker->scratch, body);
    PACK_EACH (port, body->inputs)
        if (define(walk, port->name, (struct definition){scope, .kind = "an input"}) && *port->name)
            PACK_GRAPH_REPORT(checker, graph_duplicate_name, "input `%s`%s is listed twice",
                              port->name, place);
    PACK_EACH (tensor, body->initializers) {
        define(walk, tensor->name, (struct definition){scope, .kind = "an initializer"});
        if (pack_map_get(&body->initializer_index, tensor->name) != tensor)
            PACK_GRAPH_REPORT(checker, graph_duplicate_initializer,
                              "initializer `%s`%s is stored twice", tensor->name, place);
    }
}

/* The runtime takes a Constant for an initializer, of which the last one of a name counts. */
static void report_redefinition(struct walk *walk, const struct pack_graph_node *node,
                                const char *name, const struct definition *earlier)
{
    struct pack_graph_checker *checker = walk->checker;
    const struct pack_graph_body *body = earlier->scope->body;
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_duplicate_name, "`%s` is defined twice: by %s and by %s", name,
        earlier->node ? pack_node_format(checker->scratch, body, earlier->node) : earlier->kind,
        pack_node_format(checker->scratch, body, node));
    if (is_constant(node) && (!earlier->node || is_constant(earlier->node)))
        diag->severity = PACK_WARNING;
    else
        walk->overwritten++;
}

/* Whether a value of the graphs around counts as defined by then depends on the runtime's order. */
static void check_shadowing(struct pack_graph_checker *checker, const struct definition *own,
                            const char *name)
{
    for (const struct definition *outer = own->outer; outer; outer = outer->outer) {
        bool is_certain = !outer->node || is_constant(outer->node);
        if (!is_certain && outer->node >= outer->scope->current)
            continue;
        PACK_GRAPH_REPORT(checker, graph_duplicate_name,
                          "%s defines `%s`, which the graph around it already has",
                          pack_node_format(checker->scratch, own->scope->body, own->node), name)
            ->severity = is_certain ? PACK_ERROR : PACK_WARNING;
        return;
    }
}

static void define_outputs(struct walk *walk, struct scope *scope,
                           const struct pack_graph_node *node)
{
    PACK_EACH (output, node->outputs) {
        if (!**output)
            continue;
        const struct definition *earlier =
            define(walk, *output, (struct definition){scope, .node = node});
        if (earlier)
            report_redefinition(walk, node, *output, earlier);
        else if (!is_constant(node))
            check_shadowing(walk->checker, definition_of(walk, *output), *output);
    }
}

/* The runtime turns a Constant into an initializer, so that its name counts for nothing. */
static void check_node_name(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                            struct pack_map *names, const struct pack_graph_node *node)
{
    void **slot = pack_map_slot(checker->scratch, names, node->name, strlen(node->name));
    const struct pack_graph_node *earlier = *slot;
    if (!earlier || !is_constant(node))
        *slot = (void *)node;
    if (!earlier)
        return;
    const char *place = pack_body_format(checker->scratch, body);
    if (is_constant(node) || is_constant(earlier))
        PACK_GRAPH_REPORT(checker, graph_constant_name,
                          "a Constant%s shares the name `%s` with another node", place, node->name);
    else
        PACK_GRAPH_REPORT(checker, graph_duplicate_name, "two nodes%s are named `%s`", place,
                          node->name);
}

static void define_nodes(struct walk *walk, struct scope *scope)
{
    struct pack_graph_checker *checker = walk->checker;
    const struct pack_graph_body *body = scope->body;
    struct pack_map names = {0};
    pack_map_reserve(checker->scratch, &names, body->nodes.count);
    PACK_EACH (node, body->nodes) {
        define_outputs(walk, scope, node);
        if (*node->name && !body->domain)
            check_node_name(checker, body, &names, node);
    }
}

static bool resolve(const struct walk *walk, const char *name)
{
    const struct definition *found = definition_of(walk, name);
    struct scope *scope = found && found->node ? found->scope : NULL;
    if (scope && scope->current) {
        const struct pack_graph_node *nodes = scope->body->nodes.items;
        PACK_APPEND(walk->checker->scratch, scope->reads,
                    (struct pack_dependency){(size_t)(scope->current - nodes),
                                             (size_t)(found->node - nodes)});
        if (found->node >= scope->current && !scope->early)
            scope->early = scope->current;
    }
    return found != NULL;
}

static void suggest_value(struct pack_graph_checker *checker, struct pack_diag *diag,
                          const struct pack_graph_body *body, const char *name)
{
    if (diag->is_folded || !pack_suggest_affordable(checker->sink))
        return;
    /* Names differ by a digit all over a graph, so only a value that nothing reads is a lead. */
    const bool *is_read = checker->graph->is_read;
    struct pack_suggestion nearest = {.wanted = name};
    PACK_EACH (port, body->inputs)
        if (!is_read[pack_graph_name_number(port->name)])
            pack_suggest_offer(&nearest, port->name);
    PACK_EACH (tensor, body->initializers)
        if (!is_read[pack_graph_name_number(tensor->name)])
            pack_suggest_offer(&nearest, tensor->name);
    PACK_EACH (node, body->nodes)
        PACK_EACH (output, node->outputs)
            if (!is_read[pack_graph_name_number(*output)])
                pack_suggest_offer(&nearest, *output);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool is_newly_undefined(struct walk *walk, const char *name)
{
    struct pack_graph_checker *checker = walk->checker;
    /* A port that lost its name leaves its readers dangling, and has been reported. */
    if (!*name || resolve(walk, name) || pack_graph_input(checker->graph, "") ||
        !pack_map_add(checker->scratch, &walk->undefined, name))
        return false;
    if (walk->overwritten == 0)
        return true;
    walk->overwritten--;
    return false;
}

static void check_order(struct pack_graph_checker *checker, const struct scope *scope)
{
    if (!scope->early)
        return;
    const struct pack_graph_body *body = scope->body;
    size_t looped = pack_sort_by_need(checker->scratch, body->nodes.count, scope->reads).on_cycle;
    if (looped < body->nodes.count)
        PACK_GRAPH_REPORT(checker, graph_cycle, "%s depends on its own output, through a cycle",
                          pack_node_format(checker->scratch, body, &body->nodes.items[looped]));
    else
        PACK_GRAPH_REPORT(checker, graph_unsorted, "%s comes before a node whose output it reads",
                          pack_node_format(checker->scratch, body, scope->early));
}

static void check_outputs(struct walk *walk, struct scope *scope)
{
    struct pack_graph_checker *checker = walk->checker;
    const struct pack_graph_body *body = scope->body;
    const char *place = pack_body_format(checker->scratch, body);
    PACK_EACH (port, body->outputs) {
        const struct definition *found = definition_of(walk, port->name);
        if (is_newly_undefined(walk, port->name))
            suggest_value(checker,
                          PACK_GRAPH_REPORT(checker, graph_undefined_output,
                                            "nothing produces the output `%s`%s", port->name,
                                            place),
                          body, port->name);
        else if (found && found->scope != scope)
            PACK_GRAPH_REPORT(checker, graph_undefined_output,
                              "the output `%s`%s is a value of the graph around it, which only an "
                              "Identity node can pass on",
                              port->name, place);
    }
}

static void check_body(struct walk *walk, const struct pack_graph_body *body)
{
    struct pack_graph_checker *checker = walk->checker;
    struct scope *scope = PACK_NEW(checker->scratch, struct scope);
    scope->body = body;
    define_declared(walk, scope);
    define_nodes(walk, scope);
    PACK_EACH (node, body->nodes) {
        scope->current = node;
        PACK_EACH (input, node->inputs) {
            if (!is_newly_undefined(walk, *input))
                continue;
            struct pack_diag *diag =
                PACK_GRAPH_REPORT(checker, graph_undefined_value,
                                  "%s reads `%s`, which no input, initializer or node defines",
                                  pack_node_format(checker->scratch, body, node), *input);
            diag->subject.name = *input;
            suggest_value(checker, diag, body, *input);
        }
        PACK_EACH (attribute, node->attributes)
            PACK_EACH (subgraph, attribute->bodies)
                check_body(walk, *subgraph);
    }
    scope->current = NULL;
    check_outputs(walk, scope);
    check_order(checker, scope);
    scope->has_ended = true;
}

void pack_check_graph_values(struct pack_graph_checker *checker)
{
    struct walk walk = {.checker = checker};
    walk.definitions =
        PACK_NEW_ARRAY(checker->scratch, struct definition *, checker->graph->name_count);
    PACK_EACH (body, checker->graph->bodies)
        if (!(*body)->parent)
            check_body(&walk, *body);
}
