/* Counts operators, parameters and quantized products. */
#include "format/onnx/summary.h"

#include <string.h>

#include "base/number.h"

static void add_saturating(uint64_t *total, uint64_t amount)
{
    if (!pack_add_fits(*total, amount, total))
        *total = UINT64_MAX;
}

static void add_tensor(struct pack_parameter_count *count, const struct pack_graph_tensor *tensor)
{
    uint64_t amount;
    count->tensors++;
    if (pack_type_elements(&tensor->type, &amount))
        add_saturating(&count->elements, amount);
    if (pack_type_bytes(&tensor->type, &amount))
        add_saturating(&count->bytes, amount);
}

static int compare_names(const void *left_item, const void *right_item)
{
    const struct pack_operator_count *left = left_item, *right = right_item;
    int order = strcmp(left->domain, right->domain);
    return order ? order : strcmp(left->op, right->op);
}

static int compare_frequencies(const void *left_item, const void *right_item)
{
    const struct pack_operator_count *left = left_item, *right = right_item;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return compare_names(left, right);
}

static int compare_kinds(const void *left_item, const void *right_item)
{
    const struct pack_quantized_count *left = left_item, *right = right_item;
    if (left->bits != right->bits)
        return left->bits < right->bits ? -1 : 1;
    return (left->block_size > right->block_size) - (left->block_size < right->block_size);
}

static struct pack_quantized_count quantized_of(const struct pack_graph_node *node)
{
    struct pack_quantized_count count = {pack_graph_int(node, "bits", 4),
                                         pack_graph_int(node, "block_size", 0), 1, 0};
    if (!pack_mul_fits(pack_graph_int(node, "K", 0), pack_graph_int(node, "N", 0), &count.weights))
        count.weights = 0;
    return count;
}

static void merge_operators(struct pack_graph_summary *summary)
{
    PACK_SORT(summary->operators, compare_names);
    size_t kept = 0;
    PACK_EACH (item, summary->operators) {
        if (kept && compare_names(&summary->operators.items[kept - 1], item) == 0)
            summary->operators.items[kept - 1].count++;
        else
            summary->operators.items[kept++] = *item;
    }
    summary->operators.count = kept;
    PACK_SORT(summary->operators, compare_frequencies);
}

struct pack_quantized_counts pack_graph_count_quantized(struct pack_arena *arena,
                                                        const struct pack_graph *graph)
{
    struct pack_quantized_counts nodes = {0}, kinds = {0};
    PACK_EACH (body, graph->bodies)
        PACK_EACH (node, (*body)->nodes)
            if (pack_graph_is_op(node, "com.microsoft", "MatMulNBits"))
                PACK_APPEND(arena, nodes, quantized_of(node));
    PACK_SORT(nodes, compare_kinds);
    PACK_EACH (node, nodes) {
        if (node == nodes.items || compare_kinds(node - 1, node) != 0)
            PACK_APPEND(arena, kinds,
                        (struct pack_quantized_count){node->bits, node->block_size, 0, 0});
        kinds.items[kinds.count - 1].nodes++;
        add_saturating(&kinds.items[kinds.count - 1].weights, node->weights);
    }
    return kinds;
}

struct pack_graph_summary pack_graph_summarize(struct pack_arena *arena,
                                               const struct pack_graph *graph)
{
    struct pack_graph_summary summary = {.quantized = pack_graph_count_quantized(arena, graph)};
    PACK_EACH (body, graph->bodies) {
        summary.nodes += (*body)->nodes.count;
        PACK_EACH (node, (*body)->nodes)
            PACK_APPEND(arena, summary.operators,
                        (struct pack_operator_count){node->domain, node->op, 1});
    }
    merge_operators(&summary);
    PACK_EACH (tensor, graph->tensors) {
        if ((*tensor)->storage == PACK_STORED_SPARSE)
            continue;
        add_tensor(&summary.parameters[(*tensor)->type.dtype], *tensor);
        add_tensor(&summary.total, *tensor);
    }
    return summary;
}
