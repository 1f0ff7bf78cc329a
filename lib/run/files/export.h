/* The outputs of a run as the contents of files. */
#ifndef PACK_RUN_FILES_EXPORT_H
#define PACK_RUN_FILES_EXPORT_H

#include "run/run.h"

struct pack_output_files {
    struct pack_output_file {
        const char *name; /* unique whatever the case, and never a path or a hidden file */
        struct pack_slice bytes;
    } * items;
    size_t count, capacity;
};

/* Images become PNG and sound WAV, one file to a request; everything else becomes `.npy`. So does
 * a tensor that cannot be what its role claims: that is a failure, but every file is still listed.
 */
enum pack_status pack_export_outputs(struct pack_arena *arena, const struct pack_result *result,
                                     struct pack_output_files *out_exports,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
