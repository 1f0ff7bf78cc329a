/* ORT model packages. Their variants are ordinary units; the manifest adds shared assets. */
#include <string.h>

#include "discover/layouts.h"

struct pack_file *pack_package_manifest(struct pack_file *directory)
{
    struct pack_file *file = pack_file_if_present(directory, "manifest.json");
    if (pack_ends_with(directory->name, ".ortpackage"))
        return pack_file_find(directory, "manifest.json");
    const struct pack_node *root = pack_file_tree(file);
    return pack_node_key(root, "schema_version") && pack_node_key(root, "components") ? file : NULL;
}

struct pack_file *pack_package_asset(struct pack_file *manifest, const char *reference)
{
    static const char scheme[] = "sha256:";
    if (!manifest || !reference || !pack_starts_with(reference, scheme))
        return NULL;
    struct pack_arena *arena = pack_store_arena(manifest->store);
    size_t length = strcspn(reference, "/");
    const char *name = pack_strndup(arena, reference, length);
    const struct pack_node *moved = pack_node_get(pack_file_tree(manifest), "shared_assets");
    const char *path = pack_node_text(pack_node_get(moved, name));
    if (!path)
        path = pack_format(arena, "shared_assets/sha256-%s", name + strlen(scheme));
    return pack_file_find(manifest->parent, pack_format(arena, "%s%s", path, reference + length));
}
