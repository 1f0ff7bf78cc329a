/* Two ways to read a long prompt in less time and memory, and where they leave the tokens as they
 * are. Both concern the loop of a generator, which looks only at the last position's logits. */
#ifndef PACK_PROGRAM_PREFILL_H
#define PACK_PROGRAM_PREFILL_H

#include "program/program.h"

#define PACK_PROMPT_PIECE 256 /* tokens of a prompt that are fed at once */
#define PACK_WHOLE_PROMPT 512 /* tokens up to which a prompt is not split; at least two pieces */

/* Whether the prompt may be fed in pieces, each continuing from the cache. */
bool pack_prefill_can_split(const struct pack_program *program);

/* The value that the component's logits are computed from, position by position, so that it may be
 * cut to its last one on axis -2. NULL if there is none. */
const char *pack_prefill_head_input(const struct pack_program *program,
                                    const struct pack_stage *stage);

#endif
