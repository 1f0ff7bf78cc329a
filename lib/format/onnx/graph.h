/* What an ONNX file says of itself, read without its tensor payloads. */
#ifndef PACK_FORMAT_ONNX_GRAPH_H
#define PACK_FORMAT_ONNX_GRAPH_H

#include "base/type.h"
#include "store/stream.h"

/* Bytes of the graph file. */
struct pack_extent {
    uint64_t offset, length;
};

struct pack_graph_port {
    const char *name;
    struct pack_type type;      /* unknown when it is no tensor */
    const char *kind;           /* "tensor", "sequence", "map", ...; NULL when no type is stated */
    enum pack_dtype item_dtype; /* of the tensors in a sequence or an optional value */
    bool holds_sequence;        /* an optional value that is a sequence */
    bool is_tensor;
    bool has_initializer; /* an input that need not be fed */
};

struct pack_graph_ports {
    struct pack_graph_port *items;
    size_t count, capacity;
};

enum pack_storage {
    PACK_STORED_VALUES, /* as a list of numbers or strings, which may be empty */
    PACK_STORED_RAW,
    PACK_STORED_EXTERNAL,
    PACK_STORED_SPARSE, /* its values and indices are tensors of their own */
};

/* An element of a small tensor: `integer` for integers and booleans, else `real`. */
union pack_graph_element {
    int64_t integer;
    double real;
};

struct pack_graph_tensor {
    const char *name;      /* of an unnamed constant, its node's output */
    struct pack_type type; /* the sizes are as written, and may be negative */
    int64_t dtype_number;  /* as written */
    enum pack_storage storage;
    const char *location;      /* of external data, relative to the graph's directory; else NULL */
    struct pack_extent extent; /* of the payload, in the graph file or the external one */

    /* Of a list: bounds on its length. Long lists of varints are not counted exactly. */
    uint64_t least_values, most_values;
    struct pack_extent varints; /* of a packed list of integers, whose `extent` is empty */

    /* Of external data. The extent's length is the stated one, else that of the shape. */
    const char *checksum;
    const char *bad_key, *bad_value; /* the first unknown key, or number that is none */

    const union pack_graph_element *elements; /* or NULL; see format/onnx/elements.h */
    bool is_unused; /* an initializer or constant that nothing reads, and that a runtime drops */
};

/* Numbered as in ONNX. */
enum pack_attribute_type {
    PACK_ATTRIBUTE_UNDEFINED,
    PACK_ATTRIBUTE_FLOAT,
    PACK_ATTRIBUTE_INT,
    PACK_ATTRIBUTE_STRING,
    PACK_ATTRIBUTE_TENSOR,
    PACK_ATTRIBUTE_GRAPH,
    PACK_ATTRIBUTE_FLOATS,
    PACK_ATTRIBUTE_INTS,
    PACK_ATTRIBUTE_STRINGS,
    PACK_ATTRIBUTE_TENSORS,
    PACK_ATTRIBUTE_GRAPHS,
    PACK_ATTRIBUTE_SPARSE_TENSOR,
    PACK_ATTRIBUTE_SPARSE_TENSORS,
    PACK_ATTRIBUTE_TYPE_PROTO,
    PACK_ATTRIBUTE_TYPE_PROTOS,
    PACK_ATTRIBUTE_TYPE_COUNT
};

struct pack_graph_attribute {
    const char *name;
    enum pack_attribute_type type; /* as stated; undefined if absent or not listed */
    float real;
    int64_t integer;
    const char *reference; /* in a function: the caller's attribute that gives the value; or NULL */
    const char *text;      /* NULL when absent or longer than any path */

    /* A list has `length` items, of which the first PACK_MAX_GRAPH_RANK are kept. */
    size_t length;
    PACK_VEC(int64_t) integers;
    PACK_VEC(float) reals;
    struct pack_strings texts;

    struct pack_graph_tensor *tensor;
    PACK_VEC(struct pack_graph_body *) bodies;
};

struct pack_graph_node {
    const char *name, *op;
    const char *domain; /* "" for the default one */
    struct pack_strings inputs, outputs;
    PACK_VEC(struct pack_graph_attribute) attributes;
    struct pack_extent extent; /* of the node's message */
};

struct pack_opset {
    const char *domain; /* "" for the default one */
    int64_t version;
};

struct pack_opsets {
    struct pack_opset *items;
    size_t count, capacity;
};

/* Each shape of a file's `value_info` is stored once, with a number below `shape_count`. Those
 * after the first PACK_MAX_DECLARED_SHAPES are passed over. */
struct pack_declared_shape {
    struct pack_type type; /* without a dtype */
    uint32_t number;
};

/* What `value_info` says of an inner value. Runtimes hold it to its type, but not to its shape. */
struct pack_value_info {
    const char *name;
    enum pack_dtype dtype;                   /* never unknown */
    const struct pack_declared_shape *shape; /* or NULL */
};

/* The main graph, a subgraph or a function. */
struct pack_graph_body {
    const char *name;
    uint32_t position;              /* among the graph's `bodies` */
    struct pack_graph_body *parent; /* of a subgraph */
    const char *domain;             /* of a function; else NULL */
    struct pack_opsets opsets;      /* of a function */
    struct pack_graph_ports inputs, outputs;
    PACK_VEC(struct pack_graph_node) nodes;
    PACK_VEC(struct pack_graph_tensor) initializers;
    PACK_VEC(struct pack_value_info) value_info;    /* of tensors only */
    PACK_VEC(struct pack_graph_attribute) defaults; /* of a function's attributes */
    struct pack_map input_index, output_index, initializer_index;
};

struct pack_graph {
    struct pack_file *file;
    struct pack_problem problem; /* when there is one, nothing below is to be trusted */
    bool is_cut;                 /* the problem is that an ONNX file ends early */
    int64_t ir_version;
    const char *producer;
    uint32_t name_count; /* see pack_graph_name_number() */
    bool *is_read;       /* by those numbers: an input of some node, or an output of some body */
    uint32_t shape_count;
    struct pack_opsets opsets;
    struct pack_graph_body *main;
    PACK_VEC(struct pack_graph_body *) bodies;    /* all of them, the main graph first */
    PACK_VEC(struct pack_graph_tensor *) tensors; /* all of them, attributes' included */
    struct pack_strings data_files;   /* distinct external locations and EPContext binaries */
    struct pack_strings needs;        /* domains and providers that stock ONNX Runtime lacks */
    struct pack_map function_domains; /* domain to a map from name to body */
};

/* Read once per file, into the store's arena; never NULL. */
const struct pack_graph *pack_graph_read(struct pack_file *file);

/* The same, but NULL if the file, which may be NULL, is unusable or has a problem. */
const struct pack_graph *pack_readable_graph(struct pack_file *file);

/* Reads the bytes that pack_graph_read() will, for `pack_store_options.skim`. */
void pack_graph_skim(struct pack_arena *scratch, struct pack_stream *stream);

/* The names of a file's values, operators, domains and attributes are each stored once, with a
 * number below `name_count` that can index an array. The empty name has 0. `name` must be such a
 * pointer, taken from the graph: the name of a node or of a body is none. */
uint32_t pack_graph_name_number(const char *name);

/* Of the main graph; NULL when absent. */
const struct pack_graph_port *pack_graph_input(const struct pack_graph *graph, const char *name);
const struct pack_graph_port *pack_graph_output(const struct pack_graph *graph, const char *name);
const struct pack_graph_tensor *pack_graph_initializer(const struct pack_graph *graph,
                                                       const char *name);

/* Whether any node, at any depth, reads an input of the main graph, or the graph gives it back. */
bool pack_graph_reads(const struct pack_graph *graph, const char *input);

/* "MatMul node `name`", and the subgraph or function that it is in. */
const char *pack_node_format(struct pack_arena *arena, const struct pack_graph_body *body,
                             const struct pack_graph_node *node);

/* " in function `name`", " in subgraph `name`" or, for the main graph, "". */
const char *pack_body_format(struct pack_arena *arena, const struct pack_graph_body *body);

const struct pack_graph_attribute *pack_graph_attribute(const struct pack_graph_node *node,
                                                        const char *name);
int64_t pack_graph_int(const struct pack_graph_node *node, const char *name, int64_t fallback);

/* The name at a position of a node's inputs or outputs; NULL when absent or left empty. */
const char *pack_graph_operand(const struct pack_strings *names, size_t position);

/* Whether a stored tensor of this type can be fed to the port. */
bool pack_graph_port_takes(const struct pack_graph_port *port, const struct pack_type *type);

/* The import of a domain, or NULL. Linear. */
const struct pack_opset *pack_opset_find(const struct pack_opsets *opsets, const char *domain);

/* The import that holds in a body: the model's, since runtimes inline functions; else that of the
 * function it is in; or NULL. */
const struct pack_opset *pack_graph_import(const struct pack_graph *graph,
                                           const struct pack_graph_body *body, const char *domain);

bool pack_graph_is_op(const struct pack_graph_node *node, const char *domain, const char *op);

/* Whether the node is neither of a domain that stock ONNX Runtime has nor a function of the file.
 */
bool pack_graph_is_vendor_op(const struct pack_graph *graph, const struct pack_graph_node *node);

/* The function of the file that the node calls, or NULL. */
const struct pack_graph_body *pack_graph_function(const struct pack_graph *graph,
                                                  const struct pack_graph_node *node);

/* The binary that an EPContext node keeps in a file of its own ("" if it names none); else NULL. */
const char *pack_graph_context_file(const struct pack_graph_node *node);

/* The `.bin` that goes with an OpenVINO `.xml` context, which no graph names; else NULL. */
const char *pack_graph_implied_file(struct pack_arena *arena, const char *context_file);

#endif
