/* Small models for the tests of graphs, and their examination apart from any manifest. */
#ifndef PACK_TESTS_GRAPHS_MODELS_H
#define PACK_TESTS_GRAPHS_MODELS_H

#include "format/onnx/build.h"
#include "format/onnx/fields.h"
#include "format/onnx/wire.h"
#include "support/findings.h"

/* y = MatMul(x, w), where x is float32[batch, 2] and w is float32[2, 3]. */
struct pack_onnx_builder *sound_model(void);

/* The model with one more field in its main graph: protobuf merges what is appended. */
struct pack_slice with_graph_field(struct pack_slice model, uint32_t number,
                                   const struct pack_buffer *message);

/* The start of a tensor's message, of one axis. */
struct pack_buffer tensor_message(const char *name, int dtype, int64_t size);
void put_message(struct pack_buffer *out, uint32_t number, const struct pack_buffer *message);

/* `options` may be NULL. */
const struct pack_sink *examine_file(const char *directory, const char *name,
                                     const struct pack_validate_options *options);
const struct pack_sink *examine_bytes(struct pack_slice model,
                                      const struct pack_validate_options *options);
const struct pack_sink *examine(struct pack_onnx_builder *model);

/* The sound model with a call of `local.Twice`; and a function of that domain to add to it, with a
 * node for each of the space-separated `ops`. */
struct pack_buffer calling_model(const char *arguments);
void put_function(struct pack_buffer *model, const char *name, const char *domain, const char *ops,
                  const char *read);

/* Examines the sound model with a call of a function of one node, which imports the default domain
 * and its own, `local`. The function is `Twice`, and its input is `argument`. */
const struct pack_sink *examine_function(const char *arguments, const char *domain, const char *op,
                                         const char *read);

/* A new directory that holds the model as `model.onnx`. */
const char *directory_with(struct pack_slice model);

#endif
