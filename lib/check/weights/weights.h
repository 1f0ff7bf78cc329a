/* Checks of weight files that no workflow describes, and of the numbers in any file. */
#ifndef PACK_CHECK_WEIGHTS_WEIGHTS_H
#define PACK_CHECK_WEIGHTS_WEIGHTS_H

#include "check/check.h"
#include "weights/finite.h"

/* Whether --deep is given. If not, lists the numbers as not checked. */
bool pack_check_reads_payloads(struct pack_check *check);

/* Reports NaN and infinities. With `masks`, minus infinity may be meant, as it is in graphs. */
void pack_check_finite(struct pack_check *check, struct pack_file *file,
                       struct pack_payloads *payloads, struct pack_span span, bool masks);

/* A `*.safetensors.index.json` against the shards beside it, each of which it requires. */
void pack_check_shard_index(struct pack_check *check, struct pack_file *index);

/* A directory with an `adapter_config.json`. Does nothing if a workflow has declared that file. */
void pack_check_peft_directory(struct pack_check *check, struct pack_file *directory);

/* An `.onnx_adapter`, once per file. With a graph, each parameter must fit one of its inputs. */
const struct pack_ort_adapter *pack_require_ort_adapter(struct pack_check *check,
                                                        struct pack_file *file,
                                                        struct pack_span claim, const char *what,
                                                        const struct pack_graph *graph);

#endif
