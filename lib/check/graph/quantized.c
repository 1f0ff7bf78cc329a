/* MatMulNBits nodes: attributes against the shapes of their weights. */
#include <inttypes.h>

#include "base/shape.h"
#include "check/graph/checker.h"
#include "format/onnx/summary.h"

enum operand {
    ACTIVATION,
    WEIGHTS,
    SCALES,
    ZERO_POINTS,
    GROUPS,
    BIAS
};

enum {
    SMALLEST_BLOCK = 16,
    SHOWN_KINDS = 8
};

/* With sizes up to this, no product below overflows. */
#define LARGEST_SIZE (INT64_C(1) << 28)

struct product {
    struct pack_graph_checker *checker;
    const struct pack_graph_body *body;
    const struct pack_graph_node *node;
    int64_t depth, width, bits, block_size, blocks; /* K and N come first */
};

static int64_t divide_up(int64_t number, int64_t divisor)
{
    return (number + divisor - 1) / divisor;
}

static const struct pack_graph_tensor *stored(const struct product *product, enum operand operand)
{
    const char *name = pack_graph_operand(&product->node->inputs, operand);
    for (const struct pack_graph_body *body = product->body; body; body = body->parent) {
        const struct pack_graph_tensor *tensor = pack_map_get(&body->initializer_index, name);
        if (tensor)
            return tensor;
    }
    return NULL;
}

static const char *subject_of(const struct product *product)
{
    return pack_graph_checker_node(product->checker, product->body, product->node);
}

static bool check_attributes(struct product *product)
{
    const char *name = NULL, *expected = "a size above 0";
    int64_t size = product->block_size;
    if (product->depth < 1 || product->depth > LARGEST_SIZE) {
        name = "K";
    } else if (product->width < 1 || product->width > LARGEST_SIZE) {
        name = "N";
    } else if (product->bits != 2 && product->bits != 4 && product->bits != 8) {
        name = "bits";
        expected = "2, 4 or 8";
    } else if (size < SMALLEST_BLOCK || size > LARGEST_SIZE || (size & (size - 1))) {
        name = "block_size";
        expected = "a power of two from 16 up";
    }
    if (name)
        PACK_GRAPH_REPORT(product->checker, graph_quantized_attribute,
                          "%s has `%s` %" PRId64 ", where %s is expected", subject_of(product),
                          name, pack_graph_int(product->node, name, 0), expected);
    return !name;
}

static struct pack_diag *report_shape(const struct product *product, const char *role,
                                      const struct pack_graph_tensor *tensor, const char *expected)
{
    struct pack_graph_checker *checker = product->checker;
    return PACK_GRAPH_REPORT(checker, graph_quantized_shape,
                             "%s of %s, `%s`, is %s, but K %" PRId64 ", N %" PRId64
                             ", bits %" PRId64 " and block_size %" PRId64 " call for %s",
                             role, subject_of(product), tensor->name,
                             pack_type_format(checker->scratch, &tensor->type), product->depth,
                             product->width, product->bits, product->block_size, expected);
}

static bool has_elements(const struct pack_graph_tensor *tensor, int64_t count)
{
    uint64_t elements;
    return pack_type_elements(&tensor->type, &elements) && elements == (uint64_t)count;
}

static bool check_weights(const struct product *product, const struct pack_graph_tensor *tensor)
{
    int64_t bytes = product->block_size * product->bits / 8;
    const struct pack_type *type = &tensor->type;
    bool sized = type->dtype == PACK_UINT8 &&
                 has_elements(tensor, product->width * (product->blocks * bytes));
    if (sized && type->rank == 3 && pack_type_extent(type, 0) == product->width &&
        pack_type_extent(type, 1) == product->blocks)
        return true;
    report_shape(product, "B", tensor,
                 pack_format(product->checker->scratch,
                             "uint8[%" PRId64 ", %" PRId64 ", %" PRId64 "]", product->width,
                             product->blocks, bytes));
    return false;
}

/* One row per output feature, or the same numbers flat. */
static bool check_rows(const struct product *product, const char *role, enum operand operand,
                       int64_t columns)
{
    const struct pack_graph_tensor *tensor = stored(product, operand);
    if (!tensor ||
        (has_elements(tensor, product->width * columns) &&
         (tensor->type.rank == 1 || pack_type_extent(&tensor->type, 0) == product->width)))
        return true;
    report_shape(product, role, tensor,
                 pack_format(product->checker->scratch, "[%" PRId64 ", %" PRId64 "]",
                             product->width, columns));
    return false;
}

static void check_vector(const struct product *product, const char *role, enum operand operand,
                         int64_t length, int64_t padded)
{
    const struct pack_graph_tensor *tensor = stored(product, operand);
    if (tensor && !has_elements(tensor, length) && !has_elements(tensor, padded))
        report_shape(product, role, tensor,
                     pack_format(product->checker->scratch, "[%" PRId64 "]", length));
}

static void check_activation(const struct product *product)
{
    const struct pack_graph_port *port = pack_map_get(
        &product->body->input_index, pack_graph_operand(&product->node->inputs, ACTIVATION));
    int64_t depth = port && port->type.rank > 0 ? pack_type_extent(&port->type, -1) : PACK_UNKNOWN;
    if (depth != PACK_UNKNOWN && depth != product->depth)
        PACK_GRAPH_REPORT(product->checker, graph_quantized_shape,
                          "%s has K %" PRId64 ", but the last axis of its input `%s` is %" PRId64,
                          subject_of(product), product->depth, port->name, depth);
}

static void check_operands(const struct product *product)
{
    const struct pack_graph_tensor *weights = stored(product, WEIGHTS);
    if (weights && has_elements(weights, 0))
        return; /* a vendor's placeholder: the bytes are kept elsewhere */
    if ((weights && !check_weights(product, weights)) ||
        !check_rows(product, "the scales", SCALES, product->blocks))
        return;
    const struct pack_graph_tensor *zeros = stored(product, ZERO_POINTS);
    bool packed = zeros && zeros->type.dtype == PACK_UINT8;
    check_rows(product, "the zero points", ZERO_POINTS,
               packed ? divide_up(product->blocks * product->bits, 8) : product->blocks);
    check_vector(product, "g_idx", GROUPS, product->depth, product->blocks * product->block_size);
    check_vector(product, "the bias", BIAS, product->width, product->width);
    check_activation(product);
}

static void check_product(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                          const struct pack_graph_node *node)
{
    PACK_EACH (attribute, node->attributes)
        if (attribute->reference)
            return;
    struct product product = {.checker = checker,
                              .body = body,
                              .node = node,
                              .depth = pack_graph_int(node, "K", 0),
                              .width = pack_graph_int(node, "N", 0),
                              .bits = pack_graph_int(node, "bits", 4),
                              .block_size = pack_graph_int(node, "block_size", 0)};
    if (!check_attributes(&product))
        return;
    product.blocks = divide_up(product.depth, product.block_size);
    if (!pack_batch_has(&checker->batch, &pack_rule_graph_payload_size))
        check_operands(&product);
}

static void note_counts(struct pack_graph_checker *checker)
{
    struct pack_graph_summary summary = pack_graph_summarize(checker->scratch, checker->graph);
    struct pack_buffer text = {.arena = checker->scratch};
    for (size_t i = 0; i < summary.quantized.count && i < SHOWN_KINDS; i++) {
        const struct pack_quantized_count *kind = &summary.quantized.items[i];
        pack_buffer_printf(&text, "%s%" PRIu64 " with %" PRId64 " bits and block size %" PRId64,
                           i ? ", " : "", kind->nodes, kind->bits, kind->block_size);
    }
    PACK_GRAPH_REPORT(checker, graph_quantized_nodes, "MatMulNBits nodes: %s%s",
                      pack_buffer_text(&text),
                      summary.quantized.count > SHOWN_KINDS ? ", and others" : "");
}

void pack_check_graph_quantized(struct pack_graph_checker *checker)
{
    uint64_t count = 0;
    PACK_EACH (body, checker->graph->bodies) {
        PACK_EACH (node, (*body)->nodes) {
            if (pack_graph_is_op(node, "com.microsoft", "MatMulNBits")) {
                check_product(checker, *body, node);
                count++;
            }
        }
    }
    if (!count)
        return;
    pack_count_checked(checker->sink, "matmul_nbits_nodes", count);
    note_counts(checker);
}
