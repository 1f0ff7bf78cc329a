/* Sorts the graphs of a unit without a manifest by the loader that would read them. */
#include "check/hf/hf.h"
#include "lower/hf/hf.h"

struct sorting {
    struct pack_check *check;
    PACK_VEC(struct pack_export_folder *) folders;
    struct pack_map by_directory;
    struct pack_map tried, pipelines; /* paths of directories */
};

static bool is_in_pipeline(struct sorting *sorting, const struct pack_part *part)
{
    struct pack_arena *arena = sorting->check->arena;
    struct pack_file *above = part->graph->parent->parent;
    if (above && pack_map_add(arena, &sorting->tried, above->path) &&
        pack_check_pipeline(sorting->check, above))
        pack_map_add(arena, &sorting->pipelines, above->path);
    return above && pack_map_get(&sorting->pipelines, above->path);
}

static void add_to_folder(struct sorting *sorting, struct pack_part *part)
{
    struct pack_check *check = sorting->check;
    struct pack_file *directory = pack_hf_directory(part);
    struct pack_export_folder *folder = pack_map_get(&sorting->by_directory, directory->path);
    if (!folder) {
        folder = PACK_NEW(check->arena, struct pack_export_folder);
        *folder = (struct pack_export_folder){.check = check, .directory = directory};
        pack_map_put(check->arena, &sorting->by_directory, directory->path, folder);
        PACK_APPEND(check->arena, sorting->folders, folder);
    }
    PACK_APPEND(check->arena, folder->graphs, part);
}

void pack_check_exports(struct pack_check *check)
{
    struct sorting sorting = {.check = check};
    PACK_EACH (part, check->loaded_unit->graphs) {
        if (!is_in_pipeline(&sorting, *part) && !pack_check_voice(check, *part))
            add_to_folder(&sorting, *part);
    }
    bool has_checked_top = false;
    PACK_EACH (folder, sorting.folders) {
        check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
        if (pack_check_transformers_export(*folder))
            has_checked_top |= (*folder)->directory == check->unit->directory;
    }
    check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
    if (!has_checked_top)
        pack_check_tokenizer(check);
}
