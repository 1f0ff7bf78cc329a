/* The state of one walk over an ONNX file. Private to this folder. */
#ifndef PACK_FORMAT_ONNX_READER_H
#define PACK_FORMAT_ONNX_READER_H

#include "format/onnx/fields.h"
#include "format/onnx/graph.h"
#include "format/onnx/limits.h"
#include "format/onnx/wire.h"

struct pack_onnx_reader {
    struct pack_arena *arena;
    struct pack_graph *graph;
    struct pack_wire wire;
    struct pack_span span;
    size_t nodes, tensors, depth;
    uint64_t memory;
    struct pack_arena *scratch; /* ends with the walk */
    struct pack_map names, shapes;
};

/* Each ends the walk with a problem when a limit is passed, and then returns false. */
bool pack_onnx_within(struct pack_onnx_reader *reader, uint64_t count, uint64_t limit,
                      const char *what);
bool pack_onnx_charge(struct pack_onnx_reader *reader, uint64_t bytes);

/* Each reads the payload of the field just reached. After a fault the result is empty. */
const char *pack_onnx_read_text(struct pack_onnx_reader *reader,
                                const struct pack_wire_field *field);
const char *pack_onnx_read_name(struct pack_onnx_reader *reader,
                                const struct pack_wire_field *field);
struct pack_graph_port pack_onnx_read_port(struct pack_onnx_reader *reader,
                                           const struct pack_wire_field *field);
const struct pack_declared_shape *pack_onnx_read_shape(struct pack_onnx_reader *reader,
                                                       const struct pack_wire_field *field);
struct pack_opset pack_onnx_read_opset(struct pack_onnx_reader *reader,
                                       const struct pack_wire_field *field);
void pack_onnx_read_entry(struct pack_onnx_reader *reader, const struct pack_wire_field *field,
                          const char **out_key, const char **out_value);
struct pack_graph_tensor pack_onnx_read_tensor(struct pack_onnx_reader *reader, uint64_t end);
struct pack_graph_tensor pack_onnx_read_sparse(struct pack_onnx_reader *reader, uint64_t end);

/* The attribute of a node, or a function's default. Its subgraphs become children of `body`. */
struct pack_graph_attribute pack_onnx_read_attribute(struct pack_onnx_reader *reader, uint64_t end,
                                                     struct pack_graph_body *body);

/* NULL beyond the limit on depth. */
struct pack_graph_body *pack_onnx_read_subgraph(struct pack_onnx_reader *reader, uint64_t end,
                                                struct pack_graph_body *parent);

/* An entry of a tensor's external data. With a NUL it is unsound: its text would end there for us,
 * but not for a runtime. */
struct pack_onnx_entry {
    struct pack_slice key, value;
    bool is_sound;
};
struct pack_onnx_entry pack_onnx_parse_entry(struct pack_slice bytes);

/* The empty name; see pack_graph_name_number(). */
extern const char *const pack_onnx_no_name;

/* The default domain has two spellings. */
const char *pack_onnx_domain(const char *domain);

/* Fills a zeroed graph, except for its indexes. `path` is for the problem's span. */
void pack_onnx_walk(struct pack_arena *arena, struct pack_stream *stream, const char *path,
                    struct pack_graph *graph);

#endif
