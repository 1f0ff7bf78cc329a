/* Printing decoded text, which `run` and `tokenize` share. */
#ifndef PACK_CMD_DECODED_H
#define PACK_CMD_DECODED_H

#include "command.h"

/* Exactly as it is to a pipe or file. A terminal gets control characters escaped, except line
 * feeds and tabs. */
void print_decoded(struct invocation *call, struct pack_slice text);

#endif
