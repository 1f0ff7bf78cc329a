/* The parameters of an `.onnx_adapter`, ONNX Runtime's FlatBuffer of extra inputs. */
#ifndef PACK_FORMAT_WEIGHTS_ORT_ADAPTER_H
#define PACK_FORMAT_WEIGHTS_ORT_ADAPTER_H

#include "format/weights/safetensors.h"

struct pack_ort_adapter {
    struct pack_file *file;
    struct pack_problem problem;
    PACK_VEC(struct pack_stored_tensor) parameters;
    struct pack_map index; /* name to parameter */
};

/* Read once per file, into the store's arena; never NULL. Payloads are stepped over. */
const struct pack_ort_adapter *pack_ort_adapter_read(struct pack_file *file);

#endif
