/* Weight files for tests, and a check to run over them. */
#ifndef PACK_TESTS_WEIGHTS_STORED_H
#define PACK_TESTS_WEIGHTS_STORED_H

#include "check/weights/weights.h"
#include "support/findings.h"

/* `'` stands for `"`. */
void write_json(const char *directory, const char *name, const char *text);

struct pack_check *check_of(const char *directory);
struct pack_file *file_of(const struct pack_check *check, const char *name);

#endif
