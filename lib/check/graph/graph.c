/* Examines a graph file once, whoever asks for it. */
#include "check/graph/checker.h"
#include "check/provider.h"
#include "check/visit.h"

static void check_ports(struct pack_graph_checker *checker, const struct pack_graph_ports *ports,
                        bool are_inputs)
{
    const char *direction = are_inputs ? "input" : "output";
    PACK_EACH (port, *ports) {
        bool is_fed = are_inputs && !port->has_initializer;
        if (!*port->name) {
            PACK_GRAPH_REPORT(checker, graph_port_unnamed, "%s #%td has no name", direction,
                              port - ports->items);
        } else if (is_fed && (!port->kind || (port->is_tensor && !port->type.dtype))) {
            PACK_GRAPH_REPORT(checker, graph_input_untyped, "input `%s` has no known element type",
                              port->name);
        } else if (is_fed && !port->is_tensor && checker->check->program) {
            /* ONNX Runtime takes these; it is the workflow format that does not. */
            PACK_GRAPH_REPORT(checker, graph_input_untyped,
                              "input `%s` is of the kind %s, where a tensor is expected",
                              port->name, port->kind);
        }
    }
}

static void check_graph(struct pack_check *check, const struct pack_graph *graph,
                        struct pack_span span)
{
    struct pack_graph_checker checker = {
        .check = check,
        .sink = check->sink,
        .scratch = pack_arena_child(check->arena),
        .graph = graph,
        .span = span,
        .provider = pack_check_provider(check, graph->file),
        .batch = {.sink = check->sink, .subject = graph->file->path}};
    if (graph->file->size > INT32_MAX)
        PACK_GRAPH_REPORT(&checker, graph_too_large, "it has %s, and protobuf reads at most 2 GiB",
                          pack_format_size(checker.scratch, graph->file->size));
    check_ports(&checker, &graph->main->inputs, true);
    check_ports(&checker, &graph->main->outputs, false);
    pack_check_graph_versions(&checker);
    pack_check_graph_operators(&checker);
    pack_check_graph_signatures(&checker);
    pack_check_graph_functions(&checker);
    pack_check_graph_values(&checker);
    pack_check_graph_tensors(&checker);
    pack_check_graph_data_files(&checker);
    pack_check_graph_contexts(&checker);
    pack_check_graph_cache_paths(&checker);
    /* Last: they keep quiet about what follows from a fault found above. */
    pack_arena_destroy(checker.scratch); /* before the dry run takes its own memory */
    checker.scratch = pack_arena_child(check->arena);
    pack_check_graph_inference(&checker);
    pack_check_graph_quantized(&checker);
    /* After the errors of the same rules, since the first finding of a batch may stand for all. */
    pack_check_graph_unused_tensors(&checker);
    pack_arena_destroy(checker.scratch);

    pack_count_checked(check->sink, "graphs", 1);
    pack_count_checked(check->sink, "tensors", graph->tensors.count);
}

const struct pack_graph *pack_require_graph(struct pack_check *check, struct pack_file *file,
                                            struct pack_span claim, const char *what)
{
    static const char key;
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_graph *graph = pack_graph_read(file);
    bool readable = graph->problem.kind == PACK_PROBLEM_NONE;
    if (!pack_check_first_visit(check, file, &key))
        return readable ? graph : NULL;
    if (readable)
        check_graph(check, graph, claim.file ? claim : PACK_FILE_SPAN(file->path));
    else if (pack_check_first_report(check, file->path))
        pack_report_problem(check->sink,
                            graph->is_cut ? &pack_rule_graph_cut : &pack_rule_graph_unreadable,
                            &graph->problem, claim);
    return readable ? graph : NULL;
}
