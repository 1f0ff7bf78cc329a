/* Reading the numbers of a selected adapter, from whichever of its encodings is sound. */
#ifndef PACK_RUN_LORA_FACTORS_H
#define PACK_RUN_LORA_FACTORS_H

#include "format/weights/lora.h"
#include "format/weights/peft.h"
#include "run/faults.h"
#include "run/lora/selection.h"

/* Adds the adapter's declaration, its targets and its files. */
void pack_lora_region(struct pack_region *region, const struct pack_program *program,
                      const struct pack_lora *lora);

/* Refuses each variant of LoRA `but` the one with that key, which may be NULL. */
enum pack_status pack_peft_require_plain(const struct pack_peft *config, const char *but,
                                         struct pack_error *error) PACK_MUST_USE;

/* `key` names the pair in the message. */
enum pack_status pack_factors_require_finite(const struct pack_factor_pair *pair, const char *key,
                                             struct pack_error *error) PACK_MUST_USE;

/* Fills the adapter's deltas. `faults` are the errors about any adapter. */
enum pack_status pack_adapter_load(struct pack_arena *arena, const struct pack_program *program,
                                   struct pack_adapter *adapter, struct pack_faults faults,
                                   struct pack_faults *out_refusals,
                                   struct pack_error *error) PACK_MUST_USE;

#endif
