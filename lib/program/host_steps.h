/* The steps of a lowered decoder that the host performs. Each is a built-in component whose ABI is
 * one of these names. P positions are in the cache (`past`), and S `tokens` are new. */
#ifndef PACK_PROGRAM_HOST_STEPS_H
#define PACK_PROGRAM_HOST_STEPS_H

/* prompt, max_tokens -> budget, capacity, past, active. Checks the prompt against the context and
 * the parameter `vocabulary`. */
#define PACK_HOST_BEGIN "pack.host.begin"

/* capacity -> value: zeros of the declared type, with `capacity` on an axis that is not fixed. */
#define PACK_HOST_ZEROS "pack.host.zeros"

/* tokens, past -> value, of the declared type. An axis that is not fixed is as long as needed. */
#define PACK_HOST_TOKENS "pack.host.tokens"             /* the new tokens */
#define PACK_HOST_MASK "pack.host.mask"                 /* P + S ones, then any zeros */
#define PACK_HOST_POSITIONS "pack.host.positions"       /* P .. P + S - 1 */
#define PACK_HOST_PAST_LENGTH "pack.host.past_length"   /* P; as a bool, whether there is a cache */
#define PACK_HOST_TOTAL_LENGTH "pack.host.total_length" /* P + S */
#define PACK_HOST_LAST_POSITION "pack.host.last_position" /* P + S - 1 */

/* logits, step, seed, temperature, top_k, top_p, min_p -> token, from the last position. */
#define PACK_HOST_SAMPLE "pack.host.sample"

/* token, eos_ids, eos_lengths -> active */
#define PACK_HOST_END_TEST "pack.host.end_test"

/* tokens, past, token -> tokens, past. The first moves the tokens into the cache; the second is for
 * a decoder without one, which reads the whole sequence each time. */
#define PACK_HOST_ADVANCE "pack.host.advance"
#define PACK_HOST_EXTEND "pack.host.extend"

#endif
