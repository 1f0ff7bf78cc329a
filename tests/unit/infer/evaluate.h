/* The dry run of a listing, with its result as text. */
#ifndef PACK_TESTS_INFER_EVALUATE_H
#define PACK_TESTS_INFER_EVALUATE_H

#include "infer/infer.h"
#include "support/graph_text.h"

const struct pack_infer_plan *prepare_bytes(struct pack_slice model);
const struct pack_infer_plan *prepare(const char *listing);

/* The first failure, else the first output: "int64[2] = [3, ?]", "int64[99] from 0 to 98". */
const char *outcome(const struct pack_evaluation *evaluation);

/* On the declared shapes. The listing gets the output `y`. */
const char *outcome_of(const char *listing);

#endif
