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
    PACK_FAILED = 2,      /* a wrong call, or trouble with the machine */
    PACK_UNSUPPORTED = 3, /* nothing is wrong, but this build cannot do it */
};

/* One component. The list owns it, and later releases only add fields at the end. Each array ends
 * with NULL. Text comes from the pack as it is, and need not be UTF-8. */
struct pack_component {
    const char *name; /* unique in the list */
    const char *dir;  /* the name of its directory, which may be the pack itself */
    const char *path; /* from the top of the pack to that directory; "." if none */
    const char *form; /* compiled, onnx, q4nx, safetensors or builtin; unknown if no component */
    const char *role; /* text, vision, embedding, audio, encoder, policy, adapter, ... or unknown */
    const char *found_by;      /* workflow, genai_config or scan */
    const char *status;        /* complete, incomplete or not-a-component */
    const char *reason;        /* why it is not known to be complete; or NULL */
    const char *variant_group; /* the same in alternatives: choose one by name; or NULL */
    const char *const *forms;  /* every form that is present */
    const char *const *needs;  /* requirements beyond a plain CPU build of ONNX Runtime */
    const char *const *files;  /* the payload; these three are relative to its directory */
    const char *const *support_files;
    const char *const *missing_files;
    uint64_t bytes;        /* of the payload */
    uint64_t total_bytes;  /* with the support files */
    uint64_t shared_bytes; /* of that total, those that an earlier component has too */
};

struct pack_components;

/* Also list, last, the directories that hold model-like files but no component. */
#define PACK_COMPONENTS_ALL 1u

/* Lists the components of a directory, an archive, or the pack around a metadata file, the root's
 * first. PACK_INVALID when there is none, or the archive is broken. Whatever the result, free
 * `*out_list`; it is NULL only when memory ran out, and the functions below accept that. */
PACK_API enum pack_status pack_components_open(const char *path, unsigned flags,
                                               struct pack_components **out_list);

PACK_API size_t pack_components_count(const struct pack_components *list);

/* NULL past the end. */
PACK_API const struct pack_component *pack_components_at(const struct pack_components *list,
                                                         size_t index);

/* Why opening failed; "" if it did not. */
PACK_API const char *pack_components_error(const struct pack_components *list);

PACK_API void pack_components_free(struct pack_components *list);

#ifdef __cplusplus
}
#endif

#endif
