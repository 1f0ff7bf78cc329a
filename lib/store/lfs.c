/* Git LFS pointers: the few lines of text that a checkout holds until the real file is fetched. */
#include <string.h>

#include "base/number.h"
#include "store/stream.h"

enum {
    SMALLEST_POINTER = 100,
    LARGEST_POINTER = 1024,
    DIGEST_DIGITS = 64,
};

static bool parse(char *text, struct pack_lfs_pointer *pointer)
{
    static const char oid[] = "oid sha256:", size[] = "size ";
    if (!pack_starts_with(text, "version https://git-lfs.github.com/spec/") &&
        !pack_starts_with(text, "version https://hawser.github.com/spec/"))
        return false;
    bool sized = false;
    char *rest;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        if (pack_starts_with(line, oid) && strlen(line) == strlen(oid) + DIGEST_DIGITS)
            memcpy(pointer->sha256, line + strlen(oid), DIGEST_DIGITS);
        else if (pack_starts_with(line, size))
            sized = pack_parse_uint(line + strlen(size), &pointer->size);
    }
    return sized && pointer->sha256[0];
}

const struct pack_lfs_pointer *pack_file_lfs(struct pack_file *file)
{
    static const char key;
    if (file->kind != PACK_FILE_REGULAR || file->size < SMALLEST_POINTER ||
        file->size > LARGEST_POINTER)
        return NULL;
    void **memo = pack_file_memo(file, &key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        char text[LARGEST_POINTER + 1] = {0};
        struct pack_lfs_pointer *pointer = PACK_NEW(arena, struct pack_lfs_pointer);
        struct pack_stream *stream = pack_stream_open(arena, file);
        if (!pack_stream_read(stream, text, (size_t)file->size) || !parse(text, pointer))
            pointer->sha256[0] = '\0';
        pack_stream_close(stream);
        *memo = pointer;
    }
    const struct pack_lfs_pointer *pointer = *memo;
    return pointer->sha256[0] ? pointer : NULL;
}

bool pack_file_is_usable(struct pack_file *file)
{
    return file && file->kind == PACK_FILE_REGULAR && !pack_file_lfs(file);
}
