/* ORT model packages. Their variants are ordinary units; the manifest adds shared assets. */
#include <string.h>

#include "base/number.h"
#include "discover/layouts.h"

/* A manifest that cannot be parsed must still be reported, so it is known by its words. */
static bool reads_like_a_manifest(struct pack_file *file)
{
    struct pack_arena *scratch = pack_arena_child(pack_store_arena(file->store));
    struct pack_problem problem = {0};
    struct pack_slice text;
    bool alike = pack_file_read(scratch, file, PACK_MIB, &text, &problem) &&
                 strstr(text.data, "\"schema_version\"") && strstr(text.data, "\"components\"");
    pack_arena_destroy(scratch);
    return alike;
}

/* Many tools write a `manifest.json`. */
static bool is_manifest(struct pack_file *file)
{
    const struct pack_node *root = pack_file_tree(file);
    if (!root)
        return reads_like_a_manifest(file);
    const struct pack_node *components = pack_node_get(root, "components");
    if (!components || components->kind != PACK_NODE_MAP)
        return false;
    return pack_node_key(root, "schema_version") ||
           (components->count && pack_node_key(components->items[0], "variants"));
}

struct pack_file *pack_package_manifest(struct pack_file *directory)
{
    if (pack_ends_with(directory->name, ".ortpackage"))
        return pack_file_find(directory, "manifest.json");
    struct pack_file *file = pack_file_if_present(directory, "manifest.json");
    return file && is_manifest(file) ? file : NULL;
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
