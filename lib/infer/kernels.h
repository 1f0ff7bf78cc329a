/* Whether ONNX Runtime can run a node on its operands' types. */
#ifndef PACK_INFER_KERNELS_H
#define PACK_INFER_KERNELS_H

#include "infer/types.h"

/* Of a step that has a signature. It may run on a kernel of the provider, on one of the CPU, in
 * float32 between inserted casts, or as a body of other operators. */
bool pack_infer_step_can_run(const struct pack_infer_plan *plan, const struct pack_infer_step *step,
                             const struct pack_graph_body *body, enum pack_provider provider);

#endif
