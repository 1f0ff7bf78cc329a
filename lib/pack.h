/* libpack: what an ONNX model pack is made of.
 *
 * Build with `pkg-config --cflags --libs libpack`. Nothing here prints, exits, or modifies a pack.
 * Separate lists may be used from separate threads. */
#ifndef PACK_H
#define PACK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PACK_VERSION "0.1.0"

#if defined(__GNUC__)
#define PACK_API __attribute__((visibility("default")))
#else
#define PACK_API
#endif

/* The values are the exit codes of the command. */
enum pack_status {
    PACK_OK = 0,
    PACK_INVALID = 1,     /* the pack is at fault */
    PACK_FAILED = 2,      /* the call or the machine is at fault */
    PACK_UNSUPPORTED = 3, /* no fault was found, but the job cannot be done here */
};

#ifdef __cplusplus
}
#endif

#endif
