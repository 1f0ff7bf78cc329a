/* What the options of `pack run` ask for. */
#ifndef PACK_CMD_RUN_REQUEST_H
#define PACK_CMD_RUN_REQUEST_H

#include "command.h"
#include "run/files/read.h"

enum pack_status read_run_request(struct invocation *call,
                                  struct pack_request *out_request) PACK_MUST_USE;

/* Leaves `*out_expectation` alone without --expect. */
enum pack_status read_run_expectation(struct invocation *call,
                                      struct pack_expectation *out_expectation) PACK_MUST_USE;

#endif
