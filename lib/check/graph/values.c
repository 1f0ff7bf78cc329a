/* Every value of a graph is defined once, before a cycle could need it, wherever it is read. */
#include <string.h>

#include "check/graph/checker.h"
#include "diag/suggest.h"

struct scope {
    struct scope *outer;
    const struct pack_graph_body *body;
    struct pack_map producers; /* value to node */

    /* What each node reads, its subgraphs included: node i has those from first_read[i] on. */
    PACK_VEC(const struct pack_graph_node *) reads;
    size_t *first_read;
    const struct pack_graph_node *current;
    const struct pack_graph_node *early; /* the first node that reads from itself or a later one */
};

struct walk {
    struct pack_graph_checker *checker;
    struct pack_map undefined;
    size_t overwritten; /* outputs that took another value's name, and so gave up their own */
};

static bool is_constant(const struct pack_graph_node *node)
{
    return pack_graph_is_op(node, "", "Constant");
}

static const char *outside_definition(const struct pack_graph_body *body, const char *name)
{
    if (pack_map_get(&body->input_index, name))
        return "an input";
    return pack_map_get(&body->initializer_index, name) ? "an initializer" : NULL;
}

static void check_declarations(struct pack_graph_checker *checker,
                               const struct pack_graph_body *body)
{
    PACK_EACH (port, body->inputs)
        if (*port->name && pack_map_get(&body->input_index, port->name) != port)
            PACK_GRAPH_REPORT(checker, graph_duplicate_name, "input `%s`%s is listed twice",
                              port->name, pack_graph_checker_place(checker, body));
    PACK_EACH (tensor, body->initializers)
        if (pack_map_get(&body->initializer_index, tensor->name) != tensor)
            PACK_GRAPH_REPORT(checker, graph_duplicate_initializer,
                              "initializer `%s`%s is stored twice", tensor->name,
                              pack_graph_checker_place(checker, body));
}

/* The runtime takes a Constant for an initializer, of which the last one of a name counts. */
static void report_redefinition(struct walk *walk, const struct pack_graph_body *body,
                                const struct pack_graph_node *node, const char *name,
                                const struct pack_graph_node *earlier)
{
    struct pack_graph_checker *checker = walk->checker;
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_duplicate_name, "`%s` is defined twice: by %s and by %s", name,
        earlier ? pack_graph_checker_node(checker, body, earlier) : outside_definition(body, name),
        pack_graph_checker_node(checker, body, node));
    if (is_constant(node) && (!earlier || is_constant(earlier)))
        diag->severity = PACK_WARNING;
    else
        walk->overwritten++;
}

/* Whether a value of the graphs around counts as defined by then depends on the runtime's order. */
static void check_shadowing(struct pack_graph_checker *checker, const struct scope *scope,
                            const struct pack_graph_node *node, const char *name)
{
    for (const struct scope *outer = scope->outer; outer; outer = outer->outer) {
        const struct pack_graph_node *producer = pack_map_get(&outer->producers, name);
        bool is_certain =
            outside_definition(outer->body, name) || (producer && is_constant(producer));
        if (!is_certain && !(producer && producer < outer->current))
            continue;
        PACK_GRAPH_REPORT(checker, graph_duplicate_name,
                          "%s defines `%s`, which the graph around it already has",
                          pack_graph_checker_node(checker, scope->body, node), name)
            ->severity = is_certain ? PACK_ERROR : PACK_WARNING;
        return;
    }
}

static void define_outputs(struct walk *walk, struct scope *scope,
                           const struct pack_graph_node *node)
{
    struct pack_graph_checker *checker = walk->checker;
    PACK_EACH (output, node->outputs) {
        if (!**output)
            continue;
        void **slot = pack_map_slot(checker->scratch, &scope->producers, *output, strlen(*output));
        if (*slot || outside_definition(scope->body, *output)) {
            report_redefinition(walk, scope->body, node, *output, *slot);
            continue;
        }
        *slot = (void *)node;
        if (scope->outer && !is_constant(node))
            check_shadowing(checker, scope, node, *output);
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
    const char *place = pack_graph_checker_place(checker, body);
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
    pack_map_reserve(checker->scratch, &scope->producers, body->nodes.count);
    PACK_EACH (node, body->nodes) {
        define_outputs(walk, scope, node);
        if (*node->name && !body->domain)
            check_node_name(checker, body, &names, node);
    }
}

static bool resolve(struct pack_arena *arena, struct scope *scope, const char *name)
{
    for (; scope; scope = scope->outer) {
        const struct pack_graph_node *producer = pack_map_get(&scope->producers, name);
        if (producer && scope->current) {
            PACK_APPEND(arena, scope->reads, producer);
            if (producer >= scope->current && !scope->early)
                scope->early = scope->current;
        }
        if (producer || outside_definition(scope->body, name))
            return true;
    }
    return false;
}

static void suggest_value(struct pack_graph_checker *checker, struct pack_diag *diag,
                          const struct pack_graph_body *body, const char *name)
{
    if (diag->is_folded || !pack_suggest_affordable(checker->sink))
        return;
    /* Names differ by a digit all over a graph, so only a value that nothing reads is a lead. */
    struct pack_map read = {0};
    PACK_EACH (node, body->nodes)
        PACK_EACH (input, node->inputs)
            pack_map_add(checker->scratch, &read, *input);
    PACK_EACH (port, body->outputs)
        pack_map_add(checker->scratch, &read, port->name);
    struct pack_suggestion nearest = {.wanted = name};
    PACK_EACH (port, body->inputs)
        if (!pack_map_get(&read, port->name))
            pack_suggest_offer(&nearest, port->name);
    PACK_EACH (tensor, body->initializers)
        if (!pack_map_get(&read, tensor->name))
            pack_suggest_offer(&nearest, tensor->name);
    PACK_EACH (node, body->nodes)
        PACK_EACH (output, node->outputs)
            if (!pack_map_get(&read, *output))
                pack_suggest_offer(&nearest, *output);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool is_newly_undefined(struct walk *walk, struct scope *scope, const char *name)
{
    struct pack_graph_checker *checker = walk->checker;
    /* A port that lost its name leaves its readers dangling, and has been reported. */
    if (!*name || resolve(checker->scratch, scope, name) || pack_graph_input(checker->graph, "") ||
        !pack_map_add(checker->scratch, &walk->undefined, name))
        return false;
    if (walk->overwritten == 0)
        return true;
    walk->overwritten--;
    return false;
}

/* A depth-first search with a stack of its own, since a chain may be as long as the graph. */
static const struct pack_graph_node *find_cycle(struct pack_arena *arena, const struct scope *scope)
{
    enum {
        UNSEEN,
        OPEN,
        DONE
    };
    const struct pack_graph_node *nodes = scope->body->nodes.items;
    size_t count = scope->body->nodes.count;
    unsigned char *state = pack_alloc(arena, count, 1);
    size_t *stack = PACK_NEW_ARRAY(arena, size_t, count + 1);
    size_t *followed = PACK_NEW_ARRAY(arena, size_t, count);
    for (size_t start = 0; start < count; start++) {
        size_t depth = 0;
        if (state[start] == UNSEEN)
            stack[depth++] = start;
        while (depth) {
            size_t top = stack[depth - 1], read = scope->first_read[top] + followed[top]++;
            state[top] = read < scope->first_read[top + 1] ? OPEN : DONE;
            if (state[top] == DONE) {
                depth--;
                continue;
            }
            size_t producer = (size_t)(scope->reads.items[read] - nodes);
            if (state[producer] == OPEN)
                return &nodes[producer];
            if (state[producer] == UNSEEN)
                stack[depth++] = producer;
        }
    }
    return NULL;
}

static void check_order(struct pack_graph_checker *checker, const struct scope *scope)
{
    if (!scope->early || !scope->reads.items)
        return;
    const struct pack_graph_node *looped = find_cycle(checker->scratch, scope);
    if (looped)
        PACK_GRAPH_REPORT(checker, graph_cycle, "%s depends on its own output, through a cycle",
                          pack_graph_checker_node(checker, scope->body, looped));
    else
        PACK_GRAPH_REPORT(checker, graph_unsorted, "%s comes before a node whose output it reads",
                          pack_graph_checker_node(checker, scope->body, scope->early));
}

static void check_outputs(struct walk *walk, struct scope *scope)
{
    struct pack_graph_checker *checker = walk->checker;
    const struct pack_graph_body *body = scope->body;
    const char *place = pack_graph_checker_place(checker, body);
    PACK_EACH (port, body->outputs) {
        if (is_newly_undefined(walk, scope, port->name))
            suggest_value(checker,
                          PACK_GRAPH_REPORT(checker, graph_undefined_output,
                                            "nothing produces the output `%s`%s", port->name,
                                            place),
                          body, port->name);
        else if (scope->outer && !pack_map_get(&scope->producers, port->name) &&
                 !outside_definition(body, port->name) &&
                 resolve(checker->scratch, scope->outer, port->name))
            PACK_GRAPH_REPORT(checker, graph_undefined_output,
                              "the output `%s`%s is a value of the graph around it, which only an "
                              "Identity node can pass on",
                              port->name, place);
    }
}

static void check_body(struct walk *walk, struct scope *outer, const struct pack_graph_body *body)
{
    struct pack_graph_checker *checker = walk->checker;
    struct scope scope = {.outer = outer, .body = body};
    scope.first_read = PACK_NEW_ARRAY(checker->scratch, size_t, body->nodes.count + 1);
    check_declarations(checker, body);
    define_nodes(walk, &scope);
    PACK_EACH (node, body->nodes) {
        scope.current = node;
        PACK_EACH (input, node->inputs) {
            if (!is_newly_undefined(walk, &scope, *input))
                continue;
            struct pack_diag *diag =
                PACK_GRAPH_REPORT(checker, graph_undefined_value,
                                  "%s reads `%s`, which no input, initializer or node defines",
                                  pack_graph_checker_node(checker, body, node), *input);
            diag->subject.name = *input;
            suggest_value(checker, diag, body, *input);
        }
        PACK_EACH (attribute, node->attributes)
            PACK_EACH (subgraph, attribute->bodies)
                check_body(walk, &scope, *subgraph);
        scope.first_read[node - body->nodes.items + 1] = scope.reads.count;
    }
    scope.current = NULL;
    check_outputs(walk, &scope);
    check_order(checker, &scope);
}

void pack_check_graph_values(struct pack_graph_checker *checker)
{
    struct walk walk = {.checker = checker};
    PACK_EACH (body, checker->graph->bodies)
        if (!(*body)->parent)
            check_body(&walk, NULL, *body);
}
