/* Small questions about files that every layout asks. */
#include <string.h>

#include "discover/layouts.h"

bool pack_file_has_suffix(const struct pack_file *file, const char *suffix)
{
    size_t length = strlen(file->name), tail = strlen(suffix);
    return file->kind != PACK_FILE_DIRECTORY && length >= tail &&
           !strcasecmp(file->name + length - tail, suffix);
}

const char *pack_file_stem(const struct pack_file *file)
{
    const char *dot = strrchr(file->name, '.');
    if (!dot || dot == file->name)
        return file->name;
    return pack_strndup(pack_store_arena(file->store), file->name, (size_t)(dot - file->name));
}

bool pack_is_named(const struct pack_inventory *inventory, const struct pack_file *file)
{
    return pack_map_get(&inventory->named, file->path) != NULL;
}
