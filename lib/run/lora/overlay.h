/* `onnx-genai.parameter-overlay`: a step that applies the selected adapters to its input. */
#ifndef PACK_RUN_LORA_OVERLAY_H
#define PACK_RUN_LORA_OVERLAY_H

#include "run/lora/selection.h"

/* Whether the component is an overlay for that target. */
bool pack_overlay_covers(const struct pack_stage *stage, const struct pack_lora_target *target);

#endif
