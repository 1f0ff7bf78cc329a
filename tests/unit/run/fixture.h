/* Small workflows for the tests of a run. */
#ifndef PACK_TESTS_RUN_FIXTURE_H
#define PACK_TESTS_RUN_FIXTURE_H

#include "format/onnx/build.h"
#include "run/run.h"
#include "support/files.h"

#define METADATA "inference_metadata.yaml"

#define TENSOR(name, dtype, shape, data)                                                           \
    "\"" name "\": {\"dtype\": \"" dtype "\", \"shape\": [" shape "], \"data\": [" data "]}"

/* A new pack with testdata/runs/NAME.yaml, and these graphs on int64 matrices: `add` (a, b to sum),
 * `join` (a, b to joined, along axis 1), `below` (a, limit to below: whether each row's largest
 * is), `same` (a to a), and `store` (cache, at, value to stored: a scatter along axis 1). */
const char *fixture_pack(const char *name);

void fixture_save(const char *directory, const char *name, struct pack_onnx_builder *graph);

/* `inputs` is the inside of a request's `inputs`. */
struct pack_request fixture_request(const char *inputs);

/* "out int64[1, 2] 4 5; ragged int64[1, 1] 7 | int64[1, 0]", or "1: " and the error for status 1.
 */
const char *fixture_run(const char *directory, struct pack_request request);

#endif
