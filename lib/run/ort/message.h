/* ONNX Runtime's errors, for someone who has not read its source. */
#ifndef PACK_RUN_ORT_MESSAGE_H
#define PACK_RUN_ORT_MESSAGE_H

#include "base/status.h"

/* Sets the error to one line that starts with the cause and ends with the node, if one is named. */
void pack_ort_explain(const char *message, struct pack_error *error);

#endif
