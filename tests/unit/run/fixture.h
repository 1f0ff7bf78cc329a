/* Small workflows for the tests of a run, written in YAML's flow style. */
#ifndef PACK_TESTS_RUN_FIXTURE_H
#define PACK_TESTS_RUN_FIXTURE_H

#include "format/onnx/build.h"
#include "run/run.h"
#include "support/files.h"

#define ALIGNED ", batch_layout: {kind: request_aligned, axis: 0}"
#define TYPE(dtype, rank, shape) "{dtype: " dtype ", rank: " #rank ", shape: [" shape "]}"
#define ROWS(dtype, rank, shape)                                                                   \
    "{dtype: " dtype ", rank: " #rank ", shape: [" shape "]" ALIGNED "}"

#define GIVEN(name, contract)                                                                      \
    name ": {contract: " contract                                                                  \
         ", role: {kind: opaque}, source: {kind: application, name: " name "}},\n"
#define DEFAULT(name, contract, value)                                                             \
    name ": {contract: " contract ", role: {kind: opaque}, source: {kind: literal}, "              \
         "required: false, default: " value "},\n"
#define ROLE(name, contract, role)                                                                 \
    name ": {contract: " contract ", role: {kind: runtime, version: '1.0', role: " role "}, "      \
         "source: {kind: request}},\n"
#define OUTPUT(name, contract)                                                                     \
    name ": {contract: " contract ", role: tensor, stage: pre_adapter},\n"
#define GRAPH(name) name ": {implementation: {kind: onnx, artifact: " name ".onnx}},\n"

#define INVOKE(component, inputs, outputs)                                                         \
    "{kind: invoke, component: " component ", inputs: {" inputs "}, outputs: {" outputs "}},\n"
#define EMIT(value, output, rest)                                                                  \
    "{kind: emit, value: " value ", output: " output ", mode: " rest "},\n"

#define TENSOR(name, dtype, shape, data)                                                           \
    "\"" name "\": {\"dtype\": \"" dtype "\", \"shape\": [" shape "], \"data\": [" data "]}"

/* Each is the inside of a map or list; `more` holds further keys of the workflow, and `top` of the
 * document. Any may be NULL. */
struct workflow {
    const char *inputs, *outputs, *components, *state, *steps, *more, *top;
};

/* A new pack with that workflow, and these graphs on int64 matrices: `add` (a, b to sum), `join`
 * (a, b to joined, along axis 1), `below` (a, limit to below: whether each row's largest is),
 * `same` (a to a), and `store` (cache, at, value to stored: a scatter along axis 1). */
const char *fixture_pack(const struct workflow *workflow);

void fixture_save(const char *directory, const char *name, struct pack_onnx_builder *graph);

/* `inputs` is the inside of a request's `inputs`. */
struct pack_request fixture_request(const char *inputs);

/* "out int64[1, 2] 4 5; ragged int64[1, 1] 7 | int64[1, 0]", or "1: " and the error for status 1.
 */
const char *fixture_run(const char *directory, struct pack_request request);

#endif
