/* Saving the outputs of a run in the user's folder. */
#ifndef PACK_API_SAVE_H
#define PACK_API_SAVE_H

#include "api/answer.h"

/* Creates it with its parents, so that a bad path is known before the run. */
enum pack_status pack_prepare_output_directory(struct pack_api_call *call,
                                               const char *directory) PACK_MUST_USE;

/* Each file appears whole or not at all. Appends their paths to `written`. */
enum pack_status pack_save_outputs(struct pack_api_call *call, const char *directory,
                                   const struct pack_result *result,
                                   struct pack_strings *written) PACK_MUST_USE;

#endif
