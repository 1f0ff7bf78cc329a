/* Writes small ONNX models: the self-test's fixtures, and the additions that apply a LoRA. Types
 * are in the notation of pack_type_format(). */
#ifndef PACK_FORMAT_ONNX_BUILD_H
#define PACK_FORMAT_ONNX_BUILD_H

#include "format/onnx/graph.h"

struct pack_onnx_builder;

/* IR version 8, importing opset 17 of the default domain, until told otherwise. */
struct pack_onnx_builder *pack_onnx_begin(struct pack_arena *arena);
void pack_onnx_ir_version(struct pack_onnx_builder *builder, int64_t version);
void pack_onnx_opset(struct pack_onnx_builder *builder, const char *domain, int64_t version);

/* `field` is that of the graph's inputs, outputs or `value_info`. */
void pack_onnx_declare(struct pack_onnx_builder *builder, uint32_t field, const char *name,
                       const char *type);
void pack_onnx_input(struct pack_onnx_builder *builder, const char *name, const char *type);
void pack_onnx_output(struct pack_onnx_builder *builder, const char *name, const char *type);
void pack_onnx_initializer(struct pack_onnx_builder *builder, const char *name, const char *type,
                           const void *data, size_t size);
void pack_onnx_external(struct pack_onnx_builder *builder, const char *name, const char *type,
                        const char *location, uint64_t offset, uint64_t length);

/* `op` is "MatMul" or "com.microsoft:MatMulNBits"; inputs and outputs are separated by commas. */
void pack_onnx_node(struct pack_onnx_builder *builder, const char *name, const char *op,
                    const char *inputs, const char *outputs);

/* Attributes of the last node. `value` holds the encoded fields of one. */
void pack_onnx_attribute(struct pack_onnx_builder *builder, const char *name,
                         enum pack_attribute_type type, const struct pack_buffer *value);
void pack_onnx_int(struct pack_onnx_builder *builder, const char *name, int64_t value);

struct pack_slice pack_onnx_finish(struct pack_onnx_builder *builder);

/* Add to a tensor's message one entry of its external data; and all that makes it external. */
void pack_onnx_put_entry(struct pack_buffer *tensor, const char *key, const char *value);
void pack_onnx_put_external(struct pack_buffer *tensor, const char *location, uint64_t offset,
                            uint64_t length);

#endif
