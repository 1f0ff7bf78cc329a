/* FastFlowLM containers. One file is one component. */
#include "discover/layouts.h"
#include "discover/role.h"

static struct pack_part *add_container(struct pack_inventory *inventory, struct pack_folder *folder,
                                       struct pack_file *file)
{
    struct pack_part *part = pack_part_found(inventory, folder, "q4nx", pack_file_stem(file));
    pack_part_hold_tensors(inventory, part, file);
    PACK_APPEND(inventory->arena, part->needs, "FastFlowLM");
    if (pack_streq(part->role, PACK_ROLE_UNKNOWN) && pack_streq(file->name, "model.q4nx"))
        part->role = "text";
    /* That a container holds an encoder says less than its name does of which tower it is. */
    const char *named = pack_role_from_names(part->stem, folder->directory);
    if (pack_streq(part->role, "encoder") && pack_is_one_of(named, "vision audio"))
        part->role = named;
    return part;
}

struct pack_name pack_q4nx_tower(struct pack_file *directory, const char *role)
{
    const char *key = pack_format(pack_store_arena(directory->store), "%s_model_weight", role);
    const struct pack_node *config = pack_file_tree(pack_file_find(directory, "config.json"));
    struct pack_name name = pack_node_name_at(config, key);
    return pack_is_blank(name.text) ? (struct pack_name){0} : name;
}

void pack_discover_q4nx(struct pack_inventory *inventory, struct pack_folder *folder)
{
    static const char *const towers[] = {"vision", "audio"};
    struct pack_files entries = pack_file_list(folder->directory);
    bool any = false;
    PACK_EACH (entry, entries)
        any = any || pack_file_has_suffix(*entry, ".q4nx");
    if (!any)
        return;
    for (size_t i = 0; i < PACK_COUNT_OF(towers); i++) {
        const char *name = pack_q4nx_tower(folder->directory, towers[i]).text;
        struct pack_file *file = name ? pack_file_find(folder->directory, name) : NULL;
        if (file && !pack_is_named(inventory, file))
            add_container(inventory, folder, file)->role = towers[i];
    }
    PACK_EACH (entry, entries) {
        if (pack_file_has_suffix(*entry, ".q4nx") && !pack_is_named(inventory, *entry))
            add_container(inventory, folder, *entry);
    }
}
