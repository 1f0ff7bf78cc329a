/* How the listing and the drawings word a program's steps. A lowered decoder has a host step for
 * every cache tensor, with names of its own making; those are shown as one, under plain names. */
#ifndef PACK_INSPECT_STEPS_H
#define PACK_INSPECT_STEPS_H

#include "program/program.h"

const char *pack_invoke_title(const struct pack_program *program, const struct pack_invoke *invoke);
const char *pack_value_title(const struct pack_program *program, struct pack_ref ref);

/* How many steps, from the one at `first`, are shown as one. */
size_t pack_steps_alike(const struct pack_program *program, const struct pack_steps *steps,
                        size_t first);

#endif
