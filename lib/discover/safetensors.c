/* Weights in safetensors files, whole or in shards, and adapters that no manifest names. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "discover/layouts.h"
#include "discover/role.h"
#include "format/weights/limits.h"

void pack_part_hold_tensors(struct pack_inventory *inventory, struct pack_part *part,
                            struct pack_file *file)
{
    pack_part_hold(inventory, part, file);
    if (!pack_file_is_usable(file))
        return;
    const struct pack_safetensors *header = pack_safetensors_read(file);
    if (header->problem.kind != PACK_PROBLEM_NONE)
        pack_part_mark_incomplete(part, file, "cannot be read: %s", header->problem.message);
    if (pack_streq(part->role, PACK_ROLE_UNKNOWN) || pack_streq(part->role, "vision")) {
        const char *role = pack_role_from_tensors(header);
        if (!pack_streq(role, PACK_ROLE_UNKNOWN))
            part->role = role;
    }
}

struct pack_shard_name pack_shard_name(const struct pack_file *file)
{
    struct pack_shard_name name = {.model = pack_file_stem(file)};
    if (!pack_file_has_suffix(file, ".safetensors"))
        return name;
    for (const char *dash = strchr(name.model, '-'); dash; dash = strchr(dash + 1, '-')) {
        const char *rest = dash + 1 + strspn(dash + 1, PACK_DIGITS);
        uint64_t count;
        if (rest > dash + 1 && pack_starts_with(rest, "-of-") && pack_parse_uint(rest + 4, &count))
            return (struct pack_shard_name){pack_strndup(pack_store_arena(file->store), name.model,
                                                         (size_t)(dash - name.model)),
                                            strlen(rest + 4) == 5 ? count : 0};
    }
    return name;
}

static struct pack_file *shard_of(const struct pack_part *part, struct pack_shard_name name,
                                  uint64_t number)
{
    return pack_file_find(part->directory,
                          pack_format(pack_store_arena(part->directory->store),
                                      "%s-%05" PRIu64 "-of-%05" PRIu64 ".safetensors", name.model,
                                      number, name.count));
}

/* With no index, the names alone say how many shards there are, if they are numbered from 1. The
 * first gap is enough. */
static void hold_series(struct pack_inventory *inventory, struct pack_part *part,
                        struct pack_shard_name name)
{
    if (shard_of(part, name, 0)->kind != PACK_FILE_MISSING)
        return;
    for (uint64_t number = 1; number <= name.count && !part->missing.count; number++)
        pack_part_hold_tensors(inventory, part, shard_of(part, name, number));
}

static void add_indexed(struct pack_inventory *inventory, struct pack_folder *folder,
                        struct pack_file *index, struct pack_map *models)
{
    struct pack_arena *arena = inventory->arena;
    size_t length = strlen(index->name) - strlen(PACK_SHARD_INDEX_SUFFIX);
    const char *stem = pack_strndup(arena, index->name, length);
    struct pack_part *part = pack_part_found(inventory, folder, "safetensors", stem);
    pack_map_put(arena, models, stem, part);
    pack_part_need(inventory, part, index);
    const struct pack_node *shards = pack_node_get(pack_file_tree(index), "weight_map");
    struct pack_map seen = {0};
    for (size_t i = 0; i < pack_node_map_size(shards) && seen.count <= PACK_MAX_SHARDS; i++) {
        const char *name = pack_node_text(shards->items[i]);
        if (name && pack_map_add(arena, &seen, name))
            pack_part_hold_tensors(inventory, part, pack_file_find(folder->directory, name));
    }
    if (!seen.count)
        pack_part_mark_incomplete(part, index, "names no shards");
}

static void add_weights(struct pack_inventory *inventory, struct pack_folder *folder,
                        struct pack_file *file, struct pack_map *models)
{
    struct pack_shard_name name = pack_shard_name(file);
    const char *stem = name.model;
    struct pack_part *part = pack_map_get(models, stem);
    if (!part) {
        part = pack_part_found(inventory, folder, "safetensors", stem);
        pack_map_put(inventory->arena, models, stem, part);
        if (name.count)
            hold_series(inventory, part, name);
    }
    pack_part_hold_tensors(inventory, part, file);
    if (pack_streq(stem, "adapter_model")) {
        part->role = "adapter";
        pack_part_need(inventory, part, pack_file_find(folder->directory, "adapter_config.json"));
    }
}

void pack_discover_safetensors(struct pack_inventory *inventory, struct pack_folder *folder)
{
    struct pack_files entries = pack_file_list(folder->directory);
    struct pack_map models = {0};
    bool any_weights = false;
    PACK_EACH (entry, entries)
        any_weights = any_weights || pack_file_has_suffix(*entry, ".safetensors");
    PACK_EACH (entry, entries) {
        /* An export often copies the index of its source, without the shards. */
        if (pack_file_has_suffix(*entry, PACK_SHARD_INDEX_SUFFIX) &&
            (any_weights || !folder->parts.count))
            add_indexed(inventory, folder, *entry, &models);
    }
    PACK_EACH (entry, entries) {
        if (pack_is_named(inventory, *entry))
            continue;
        if (pack_file_has_suffix(*entry, ".safetensors")) {
            add_weights(inventory, folder, *entry, &models);
        } else if (pack_file_has_suffix(*entry, ".onnx_adapter")) {
            struct pack_part *part =
                pack_part_found(inventory, folder, "onnx", pack_file_stem(*entry));
            part->role = "adapter";
            pack_part_hold(inventory, part, *entry);
        }
    }
}
