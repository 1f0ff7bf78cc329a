/* As much of ONNX Runtime's binary interface as the backend uses. Its wheel has no header, and with
 * these declarations the build needs none. The names are the library's own. */
#ifndef PACK_RUN_ORT_ABI_H
#define PACK_RUN_ORT_ABI_H

#include <stddef.h>
#include <stdint.h>

typedef struct OrtCUDAProviderOptionsV2 OrtCUDAProviderOptionsV2;
typedef struct OrtEnv OrtEnv;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtThreadingOptions OrtThreadingOptions;
typedef struct OrtValue OrtValue;

/* Enumerations, and those of their values that are used. */
typedef int ONNXTensorElementDataType, OrtAllocatorType, OrtErrorCode, OrtLoggingLevel, OrtMemType;
enum {
    ORT_LOGGING_LEVEL_FATAL = 4,
    ORT_NOT_IMPLEMENTED = 9,
    OrtDeviceAllocator = 0,
    OrtMemTypeDefault = 0,
};

/* Not the library's table, but a copy of the entries that are used. */
typedef struct {
#define FUNCTION(position, result, name, ...) result (*name)(__VA_ARGS__);
#include "run/ort/functions.def"
#undef FUNCTION
} OrtApi;

typedef void (*OrtFunction)(void);

typedef struct {
    const OrtFunction *(*GetApi)(uint32_t version); /* NULL if the library is older */
    const char *(*GetVersionString)(void);
} OrtApiBase;

const OrtApiBase *OrtGetApiBase(void);

#endif
