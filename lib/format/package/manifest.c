#include "format/package/manifest.h"

#include <string.h>

#include "base/number.h"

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
    if (!manifest || !pack_starts_with(reference, scheme))
        return NULL;
    struct pack_arena *arena = pack_store_arena(manifest->store);
    size_t length = strcspn(reference, "/");
    const char *name = pack_strndup(arena, reference, length);
    const struct pack_node *moved = pack_node_get(pack_file_tree(manifest), "shared_assets");
    const char *path = pack_node_text_at(moved, name);
    if (!path)
        path = pack_format(arena, "shared_assets/sha256-%s", name + strlen(scheme));
    return pack_file_find(manifest->parent, pack_format(arena, "%s%s", path, reference + length));
}

/* NULL if the node holds no path. */
static struct pack_file *locate(struct pack_file *manifest, struct pack_file *folder,
                                const struct pack_node *node)
{
    const char *path = pack_node_text(node);
    struct pack_file *asset = pack_package_asset(manifest, path);
    return asset || !path ? asset : pack_file_find(folder, path);
}

static struct pack_package_variant read_variant(struct pack_file *manifest, struct pack_file *home,
                                                const struct pack_node *key,
                                                const struct pack_node *node)
{
    struct pack_file *stated = locate(manifest, home, pack_node_get(node, "variant_directory"));
    struct pack_file *folder = stated ? stated : pack_file_find(home, key->text);
    const struct pack_node *settings = pack_node_path(node, "executor_info.ort");
    if (pack_node_text(settings))
        settings = pack_file_tree(locate(manifest, folder, settings));
    return (struct pack_package_variant){
        .name = key->text,
        .provider = pack_node_text_at(node, "ep"),
        .folder = folder,
        .graph = locate(manifest, folder, pack_node_get(settings, "model_file")),
        .data_folder = locate(
            manifest, folder,
            pack_node_get(pack_node_get(settings, "session_options"), PACK_DATA_FOLDER_OPTION)),
    };
}

/* `seen` holds the files of the components so far, since many may name one. */
static void read_component(struct pack_file *manifest, const char *name,
                           const struct pack_node *component, struct pack_map *seen,
                           struct pack_package_variants *list)
{
    struct pack_arena *arena = pack_store_arena(manifest->store);
    struct pack_file *home = manifest->parent, *file = locate(manifest, home, component);
    if (file) {
        file = file->kind == PACK_FILE_DIRECTORY ? pack_file_find(file, "component.json") : file;
        component = pack_map_add(arena, seen, file->path) ? pack_file_tree(file) : NULL;
        home = file->parent;
    }
    PACK_EACH_ENTRY (key, value, pack_node_get(component, "variants")) {
        struct pack_package_variant variant = read_variant(manifest, home, key, value);
        variant.component = name;
        PACK_APPEND(arena, *list, variant);
    }
}

struct package {
    struct pack_package_variants variants;
    struct pack_map by_graph;
};

static const struct package *read_package(struct pack_file *manifest)
{
    static const char key;
    if (*pack_file_memo(manifest, &key))
        return *pack_file_memo(manifest, &key);
    struct pack_arena *arena = pack_store_arena(manifest->store);
    struct package *package = PACK_NEW(arena, struct package);
    struct pack_map seen = {0};
    PACK_EACH_ENTRY (name, component, pack_node_get(pack_file_tree(manifest), "components"))
        read_component(manifest, name->text, component, &seen, &package->variants);
    PACK_EACH (variant, package->variants) {
        if (variant->graph)
            pack_map_put_first(arena, &package->by_graph, variant->graph->path, variant);
    }
    return *pack_file_memo(manifest, &key) = package;
}

const struct pack_package_variants *pack_package_variants(struct pack_file *manifest)
{
    return &read_package(manifest)->variants;
}

const struct pack_package_variant *pack_package_variant_of(const struct pack_file *graph)
{
    for (struct pack_file *folder = graph->parent; folder; folder = folder->parent) {
        struct pack_file *manifest = pack_package_manifest(folder);
        if (manifest)
            return pack_map_get(&read_package(manifest)->by_graph, graph->path);
    }
    return NULL;
}

struct pack_file *pack_package_tokenizer(struct pack_file *manifest)
{
    struct pack_files assets = pack_file_list(pack_file_find(manifest->parent, "shared_assets"));
    struct pack_file *found = NULL;
    PACK_EACH (asset, assets) {
        struct pack_file *file = (*asset)->kind == PACK_FILE_DIRECTORY
                                     ? pack_file_if_present(*asset, "tokenizer.json")
                                     : NULL;
        if (file && found)
            return NULL;
        found = file ? file : found;
    }
    return found;
}
