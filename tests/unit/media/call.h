/* Calls a built-in on a one-step program. */
#ifndef PACK_TESTS_MEDIA_CALL_H
#define PACK_TESTS_MEDIA_CALL_H

#include "run/builtin.h"
#include "support/test.h"

const struct pack_node *parse_yaml(const char *text);

/* `settings` serves as both the component's parameters and the pack's `preprocessing`. Each of the
 * space-separated output ports defines a value of its own name. */
struct pack_call *begin_call(const char *settings, const char *outputs);
void give(struct pack_call *call, const char *port, struct pack_tensor *tensor);

struct pack_tensor *tensor_of(const char *type, const double *values);
struct pack_tensor *tensor_of_file(struct pack_slice file);

/* "int64[1, 2] 3 4" */
const char *show(const struct pack_tensor *tensor);

#endif
