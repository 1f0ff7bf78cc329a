/* Building one part. */
#include "discover/layouts.h"

struct pack_part *pack_part_add(struct pack_inventory *inventory, struct pack_unit *unit,
                                struct pack_file *directory, const char *form, const char *found_by)
{
    struct pack_arena *arena = inventory->arena;
    struct pack_part *part = PACK_NEW(arena, struct pack_part);
    *part = (struct pack_part){
        .role = PACK_ROLE_UNKNOWN,
        .form = form,
        .found_by = found_by,
        .directory = directory,
        .unit = unit,
    };
    PACK_APPEND(arena, inventory->parts, part);
    if (form)
        PACK_APPEND(arena, part->forms, form);
    struct pack_folder *folder = pack_map_get(&inventory->folder_index, directory->path);
    if (folder && form && !pack_streq(form, "builtin"))
        PACK_APPEND(arena, folder->parts, part);
    return part;
}

struct pack_part *pack_part_found(struct pack_inventory *inventory, struct pack_folder *folder,
                                  const char *form, const char *stem)
{
    struct pack_part *part =
        pack_part_add(inventory, folder->unit, folder->directory, form, "scan");
    part->stem = stem;
    return part;
}

void pack_part_mark_incomplete(struct pack_part *part, const struct pack_file *file,
                               const char *format, ...)
{
    if (part->status != PACK_PART_COMPLETE)
        return;
    struct pack_arena *arena = pack_store_arena(file->store);
    va_list args;
    va_start(args, format);
    const char *fault = pack_vformat(arena, format, args);
    va_end(args);
    part->status = PACK_PART_INCOMPLETE;
    part->reason = pack_format(arena, "`%s` %s", file->path, fault);
}

static void take(struct pack_inventory *inventory, struct pack_part *part, struct pack_files *list,
                 struct pack_file *file)
{
    struct pack_arena *arena = inventory->arena;
    if (pack_map_get(&inventory->named, file->path) == part)
        return;
    pack_map_put(arena, &inventory->named, file->path, part);
    if (!pack_streq(part->found_by, "scan") || (part->graph && file != part->graph))
        pack_map_add(arena, &inventory->declared, file->path);
    if (file->kind != PACK_FILE_REGULAR) {
        PACK_APPEND(arena, part->missing, file);
        pack_part_mark_incomplete(part, file, "%s", file->detail ? file->detail : "is a directory");
        return;
    }
    PACK_APPEND(arena, *list, file);
    const struct pack_lfs_pointer *pointer = pack_file_lfs(file);
    if (pointer)
        pack_part_mark_incomplete(part, file, "is a Git LFS pointer to %s; run `git lfs pull`",
                                  pack_format_size(arena, pointer->size));
}

void pack_part_hold(struct pack_inventory *inventory, struct pack_part *part,
                    struct pack_file *file)
{
    take(inventory, part, &part->files, file);
}

void pack_part_need(struct pack_inventory *inventory, struct pack_part *part,
                    struct pack_file *file)
{
    take(inventory, part, &part->support_files, file);
}

void pack_part_adopt(struct pack_inventory *inventory, struct pack_part *part,
                     struct pack_file *file)
{
    if (file->kind == PACK_FILE_REGULAR && !pack_is_named(inventory, file)) {
        pack_map_put(inventory->arena, &inventory->named, file->path, part);
        PACK_APPEND(inventory->arena, part->support_files, file);
    }
}

void pack_unit_unreadable(struct pack_inventory *inventory, struct pack_unit *unit,
                          struct pack_file *manifest, const struct pack_problem *problem)
{
    struct pack_part *part = pack_part_add(inventory, unit, unit->directory, NULL, "scan");
    part->name = manifest->name;
    pack_part_need(inventory, part, manifest);
    if (problem && problem->message)
        pack_part_mark_incomplete(part, manifest, "cannot be read: %s", problem->message);
    pack_part_mark_incomplete(part, manifest, "is empty");
    part->status = PACK_PART_NOT_A_COMPONENT;
    unit->unreadable = true;
}
