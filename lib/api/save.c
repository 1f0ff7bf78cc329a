/* Writes the outputs of a run into the user's folder. */
#include "api/save.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/files/export.h"

enum pack_status pack_prepare_output_directory(struct pack_api_call *call, const char *directory)
{
    char *path = pack_format(call->arena, "%s/", directory);
    int failure = *directory ? 0 : ENOENT;
    for (char *slash = strchr(path + 1, '/'); slash && !failure; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            failure = errno;
        *slash = '/';
    }
    if (!failure && access(path, W_OK | X_OK) != 0)
        failure = errno;
    if (failure)
        return pack_fail(call->error, PACK_FAILED, PACK_OPTION(output_dir) " %s: %s", directory,
                         strerror(failure));
    return PACK_OK;
}

/* Renaming replaces a link rather than following it, and keeps an older file if writing fails.
 * Returns an errno, or 0. */
static int write_whole(const char *path, const char *temporary, struct pack_slice bytes)
{
    FILE *file = fopen(temporary, "wbxe");
    if (!file)
        return errno;
    int failure = fwrite(bytes.data, 1, bytes.length, file) == bytes.length ? 0 : errno;
    if (fclose(file) != 0 && !failure)
        failure = errno;
    if (!failure && rename(temporary, path) != 0)
        failure = errno;
    if (failure)
        unlink(temporary);
    return failure;
}

enum pack_status pack_save_outputs(struct pack_api_call *call, const char *directory,
                                   const struct pack_result *result, struct pack_strings *written)
{
    struct pack_output_files exports;
    enum pack_status status = pack_export_outputs(call->arena, result, &exports, call->error);
    const char *slash = pack_ends_with(directory, "/") ? "" : "/";
    const char *temporary = pack_format(call->arena, "%s/.pack-%ld", directory, (long)getpid());
    PACK_EACH (export, exports) {
        const char *path = pack_format(call->arena, "%s%s%s", directory, slash, export->name);
        int failure = write_whole(path, temporary, export->bytes);
        if (failure)
            return pack_fail(call->error, PACK_FAILED, "cannot write %s: %s", path,
                             strerror(failure));
        PACK_APPEND(call->arena, *written, path);
    }
    return status;
}
