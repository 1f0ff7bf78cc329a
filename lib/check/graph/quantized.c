/* Notes the kinds of MatMulNBits nodes that a graph has. */
#include <inttypes.h>

#include "check/graph/checker.h"
#include "format/onnx/summary.h"

enum {
    SHOWN_KINDS = 8
};

void pack_check_graph_quantized(struct pack_graph_checker *checker)
{
    struct pack_quantized_counts kinds =
        pack_graph_count_quantized(checker->scratch, checker->graph);
    struct pack_buffer text = {.arena = checker->scratch};
    PACK_EACH (kind, kinds) {
        pack_count_checked(checker->sink, "matmul_nbits_nodes", kind->nodes);
        if (kind - kinds.items < SHOWN_KINDS)
            pack_buffer_printf(&text, "%s%" PRIu64 " with %" PRId64 " bits and block size %" PRId64,
                               text.length ? ", " : "", kind->nodes, kind->bits, kind->block_size);
    }
    if (kinds.count)
        PACK_GRAPH_REPORT(checker, graph_quantized_nodes, "MatMulNBits nodes: %s%s", text.data,
                          kinds.count > SHOWN_KINDS ? ", and others" : "");
}
