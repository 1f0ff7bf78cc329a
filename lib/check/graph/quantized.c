/* Notes the kinds of MatMulNBits nodes that a graph has. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "format/onnx/summary.h"

enum {
    SHOWN_KINDS = 8
};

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
        PACK_EACH (node, (*body)->nodes)
            count += pack_graph_is_op(node, "com.microsoft", "MatMulNBits");
    }
    if (!count)
        return;
    pack_count_checked(checker->sink, "matmul_nbits_nodes", count);
    note_counts(checker);
}
