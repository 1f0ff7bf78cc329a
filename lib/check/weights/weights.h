/* Checks of weight files that no workflow describes, and of the numbers in any file. */
#ifndef PACK_CHECK_WEIGHTS_WEIGHTS_H
#define PACK_CHECK_WEIGHTS_WEIGHTS_H

#include "check/document.h"
#include "diag/batch.h"
#include "format/weights/finite.h"
#include "format/weights/lora.h"
#include "format/weights/ort_adapter.h"
#include "format/weights/peft.h"

/* Whether the validation is deep. If not, lists the numbers as not checked. */
bool pack_check_reads_payloads(struct pack_check *check);

/* Reports NaN, infinities and matrices of zeros. With `masks`, minus infinity may be meant, as it
 * is in graphs. */
void pack_check_finite(struct pack_check *check, struct pack_file *file,
                       struct pack_payloads *payloads, struct pack_span span, bool masks);

/* The same for the tensors of a safetensors file or `.onnx_adapter`, if it is deep. */
void pack_check_stored_numbers(struct pack_check *check, struct pack_file *file,
                               const struct pack_stored_tensor *tensors, size_t count,
                               struct pack_span span);

/* As pack_require_file(), for a PEFT config. */
const struct pack_peft *pack_require_peft(struct pack_check *check, struct pack_file *file,
                                          struct pack_span claim, const char *what);

/* Whether both factors are there and, in safetensors, are float matrices of one rank. */
bool pack_check_factor_pair(struct pack_batch *batch, const struct pack_factors *factors,
                            const struct pack_factor_pair *pair, struct pack_span span);

/* Warns if the config leaves out a module that has factors. */
void pack_check_peft_covers(struct pack_batch *batch, const struct pack_peft *config,
                            const char *module);

/* A `*.safetensors.index.json` against the shards beside it, each of which it requires. */
void pack_check_shard_index(struct pack_check *check, struct pack_file *file);

/* A directory with an `adapter_config.json`. Does nothing if a workflow has declared that file. */
void pack_check_peft_directory(struct pack_check *check, struct pack_file *directory);

/* An adapter that the scan found, against the graphs of its unit. */
void pack_check_adapter_beside_graphs(struct pack_check *check, const struct pack_part *part);

/* An `.onnx_adapter`, once per file. With a graph, each parameter must fit one of its inputs. */
const struct pack_ort_adapter *pack_require_ort_adapter(struct pack_check *check,
                                                        struct pack_file *file,
                                                        struct pack_span claim, const char *what,
                                                        const struct pack_graph *graph);

/* Whether the tensor is a matrix of learnt numbers, so that zeros throughout are a fault. */
bool pack_is_weight_matrix(const char *name, const struct pack_type *type);

/* Whether a deep validation scans tensors of the dtype. Lists floats that it does not scan as not
 * checked. */
bool pack_check_can_scan(struct pack_check *check, enum pack_dtype dtype);

#endif
