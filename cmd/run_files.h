/* --output-dir of `pack run`. */
#ifndef PACK_CMD_RUN_FILES_H
#define PACK_CMD_RUN_FILES_H

#include "run/run.h"
#include "watchdog.h"

/* Creates it with its parents, so that a bad path is known before the run. */
enum pack_status prepare_output_directory(struct invocation *call,
                                          const char *directory) PACK_MUST_USE;

/* Each file appears whole or not at all. Appends their paths to `written`. */
enum pack_status save_outputs(struct invocation *call, struct watchdog *watchdog,
                              const char *directory, const struct pack_result *result,
                              struct pack_strings *written) PACK_MUST_USE;

#endif
