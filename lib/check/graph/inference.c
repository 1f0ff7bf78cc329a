/* Reports what the dry run finds in a graph by itself, on the input shapes that it declares. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "diag/rules/inference.def"
#include "format/onnx/flow.h"
#include "infer/infer.h"
#include "runtime/target.h"

enum {
    MOST_LISTED = 20
};

static const struct pack_rule *rule_of(const struct pack_graph *graph,
                                       const struct pack_failure *failure)
{
    if (failure->kind == PACK_FAILS_TYPE_MISMATCH)
        return &pack_rule_graph_operand_mismatch;
    if (failure->kind == PACK_FAILS_OPERAND_TYPE)
        return &pack_rule_graph_operand_type;
    if (failure->kind == PACK_FAILS_DECLARED_TYPE)
        return !failure->node || pack_graph_output(graph, failure->value)
                   ? &pack_rule_graph_port_mismatch
                   : &pack_rule_graph_value_type;
    if (!pack_graph_is_op(failure->node, "com.microsoft", "MatMulNBits"))
        return &pack_rule_graph_node_fails;
    return failure->value ? &pack_rule_graph_quantized_shape : &pack_rule_graph_quantized_attribute;
}

/* Adds "; 4 comes from axis 0 of the stored tensor `w`", unless the failure's text names that. */
static void explain_number(struct pack_buffer *text, const struct pack_failure *failure,
                           struct pack_num number)
{
    struct pack_origin_list origins = pack_num_origins(number);
    if (origins.count != 1)
        return;
    const struct pack_origin *origin = origins.items[0];
    PACK_EACH (input, failure->node->inputs)
        if (*input == origin->name)
            return;
    if (origin->kind != PACK_ORIGIN_ATTRIBUTE || origin->node != failure->node)
        pack_buffer_printf(text, "; %" PRId64 " comes from %s", number.value,
                           pack_origin_format(text->arena, origin));
}

static void report_failure(struct pack_graph_checker *checker, const struct pack_failure *failure)
{
    enum pack_provider provider = checker->provider;
    if (failure->is_cpu_only && provider && provider != PACK_PROVIDER_CPU)
        return;
    struct pack_buffer text = {.arena = checker->scratch};
    if (failure->node)
        pack_buffer_printf(&text, "%s ",
                           pack_node_format(checker->scratch, failure->body, failure->node));
    pack_buffer_puts(&text, failure->text);
    if (failure->node && failure->expected.origin) {
        explain_number(&text, failure, failure->found);
        explain_number(&text, failure, failure->expected);
    }
    struct pack_diag *diag =
        pack_batch_add(&checker->batch, rule_of(checker->graph, failure), checker->span, "`%s`: %s",
                       checker->graph->file->path, text.data);
    diag->subject.name = failure->value;
    if (failure->is_cpu_only && !provider)
        diag->severity = PACK_WARNING;
    diag->more += failure->more;
}

static void check_initializer(struct pack_graph_checker *checker,
                              const struct pack_graph_port *port)
{
    const struct pack_graph_tensor *tensor = pack_graph_initializer(checker->graph, port->name);
    if (tensor && !pack_graph_port_takes(port, &tensor->type))
        PACK_GRAPH_REPORT(checker, graph_port_mismatch,
                          "input `%s` is declared as %s, but its initializer is %s", port->name,
                          pack_type_format(checker->scratch, &port->type),
                          pack_type_format(checker->scratch, &tensor->type))
            ->subject.name = port->name;
}

static void check_width(struct pack_graph_checker *checker, const struct pack_graph_port *port,
                        const struct pack_dry_tensor *output)
{
    int64_t declared = pack_type_extent(&port->type, -1);
    struct pack_num width = pack_dry_size(output, -1);
    if (declared == PACK_UNKNOWN || !pack_num_differ(width, PACK_NUM(declared)))
        return;
    const struct pack_graph_node *producer = pack_graph_producer(checker->graph, port->name);
    PACK_GRAPH_REPORT(checker, graph_output_width,
                      "the last axis of output `%s` is declared as %" PRId64
                      ", but %s gives %" PRId64,
                      port->name, declared,
                      producer ? pack_node_format(checker->scratch, checker->graph->main, producer)
                               : "its definition",
                      width.value)
        ->subject.name = port->name;
}

static void list_gaps(struct pack_graph_checker *checker, const struct pack_infer_plan *plan)
{
    const char *what = pack_format(checker->scratch, "shapes in `%s`", checker->graph->file->path);
    const struct pack_strings *without_rule = pack_infer_without_rule(plan);
    if (pack_infer_declared(plan)->is_cut_short)
        pack_not_checked(checker->sink, what, "the dry run stops after %d sizes and elements",
                         PACK_MAX_DRY_RUN_NUMBERS);
    else if (without_rule->count)
        pack_not_checked(checker->sink, what, "the dry run has no rule for %s",
                         pack_quote_list(checker->scratch, without_rule, MOST_LISTED));
}

/* A tensor whose type or shape is in doubt has been reported, and would be again by its readers. */
static bool has_unsound_tensors(const struct pack_graph_checker *checker)
{
    const struct pack_batch *found = &checker->batch;
    return pack_batch_has(found, &pack_rule_graph_payload_size) ||
           pack_batch_has(found, &pack_rule_graph_tensor_invalid) ||
           pack_batch_has(found, &pack_rule_graph_port_mismatch);
}

void pack_check_graph_inference(struct pack_graph_checker *checker)
{
    const struct pack_graph *graph = checker->graph;
    PACK_EACH (port, graph->main->inputs)
        check_initializer(checker, port);
    if (has_unsound_tensors(checker))
        return;
    const struct pack_infer_plan *plan =
        pack_infer_prepare(graph, pack_target_ort(checker->check->options->target));
    const struct pack_evaluation *declared = pack_infer_declared(plan);
    bool has_sound_types = true;
    PACK_EACH (failure, declared->failures) {
        report_failure(checker, failure);
        has_sound_types &= failure->kind == PACK_FAILS_CONDITION;
    }
    if (has_sound_types)
        pack_check_graph_kernels(checker, plan);
    for (size_t i = 0; i < graph->main->outputs.count && !declared->failures.count; i++)
        check_width(checker, &graph->main->outputs.items[i], &declared->outputs[i]);
    list_gaps(checker, plan);
}
