/* The workflow that onnx-genai writes for a single decoder. A `binding` stands for the sampler, and
 * the runtime does not interpret the loop: it drives the decoder by the roles of its ports. */
#ifndef PACK_LOWER_RUNTIME_DRIVEN_H
#define PACK_LOWER_RUNTIME_DRIVEN_H

#include "lower/load.h"

/* The decoder, if the workflow is of this kind; else NULL. */
const struct pack_stage *pack_runtime_driven_decoder(const struct pack_program *workflow);

/* The program that the runtime performs in place of the unit's workflow, whose decoder is
 * `stage` and has its graph. */
struct pack_program *pack_lower_runtime_driven(const struct pack_loaded_unit *loaded,
                                               const struct pack_stage *stage);

#endif
