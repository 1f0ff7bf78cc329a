/* Libraries that only some commands need are loaded on first use: linking them all would triple
 * the start-up time, and would load the system's libstdc++ before ONNX Runtime can bring its own.
 * Names never come from a pack. A library stays loaded for the life of the process. */
#ifndef PACK_BASE_DYNLIB_H
#define PACK_BASE_DYNLIB_H

#include "base/status.h"

/* With `#define FUNCTIONS(X) X(one) X(two)`, `struct api { FUNCTIONS(PACK_DYNLIB_FIELD) }` is a
 * typed table of the functions, and `FUNCTIONS(PACK_DYNLIB_NAME)` their names. */
#define PACK_DYNLIB_FIELD(name) __typeof__(name) *(name);
#define PACK_DYNLIB_NAME(name) #name,

/* Fills `table`, a struct of `count` function pointers. */
enum pack_status pack_dynlib_load(const char *library, const char *const *names, size_t count,
                                  void *table, struct pack_error *error) PACK_MUST_USE;

#endif
