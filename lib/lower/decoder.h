/* Decoders that come without a workflow (`genai_config.json`, `model.io`, Optimum), lowered to a
 * loop over built-in host steps. */
#ifndef PACK_LOWER_DECODER_H
#define PACK_LOWER_DECODER_H

#include "discover/inventory.h"
#include "program/program.h"

/* Gives a resolved program with its graphs attached. Its inputs have the runtime roles of a prompt,
 * a budget, the end ids and the sampling settings; its one output, `tokens`, is ragged.
 *
 * `declared` is the lowered metadata of a `model.io` pack, else NULL. `chosen` is the part that the
 * user named, else NULL. PACK_UNSUPPORTED says what a kind that is not run would need. */
enum pack_status
pack_decoder_lower(const struct pack_inventory *inventory, const struct pack_unit *unit,
                   const struct pack_program *declared, const struct pack_part *chosen,
                   struct pack_program **out_program, struct pack_error *error) PACK_MUST_USE;

#endif
