/* The files of one component. What a manifest's checks have examined is not reported again, since
 * each file is reported once. */
#include <inttypes.h>

#include "check/layout/layout.h"
#include "check/weights/weights.h"
#include "diag/rules/compiled.def"
#include "format/weights/safetensors.h"

static void check_tiles(struct pack_check *check, const struct pack_safetensors *header)
{
    static const int64_t known[] = {4736, 5120, 6144, 8704};
    PACK_EACH (tensor, header->tensors) {
        if (tensor->type.dtype != PACK_INT8 || tensor->type.rank < 2)
            continue;
        int64_t tile = pack_type_extent(&tensor->type, -1);
        bool familiar = false;
        for (size_t i = 0; i < PACK_COUNT_OF(known); i++)
            familiar = familiar || tile == known[i];
        if (!familiar) {
            pack_report(check->sink, &pack_rule_compiled_tile_size,
                        PACK_FILE_SPAN(header->file->path),
                        "tensor `%s` has tiles of %" PRId64
                        " bytes; known converters write 4736, 5120, 6144 or 8704",
                        tensor->name, tile);
            return;
        }
    }
}

static void check_container(struct pack_check *check, const struct pack_part *part,
                            struct pack_file *file, const char *what)
{
    struct pack_name tower = {0};
    if (pack_is_one_of(part->role, "vision audio"))
        tower = pack_q4nx_tower(part->directory, part->role);
    const struct pack_safetensors *header = pack_require_safetensors(check, file, tower.span, what);
    if (!header)
        return;
    check_tiles(check, header);
    pack_not_checked(check->sink, "the quantised tiles of .q4nx containers",
                     "the order of their codes is not recorded, and there is no digest");
}

/* With no graph in the pack, nothing at all can be said of it. */
static void check_ort_model(struct pack_check *check, struct pack_file *file, const char *what)
{
    if (!pack_require_file(check, file, PACK_NO_CLAIM, what))
        return;
    pack_not_checked(check->sink, file->path, "ONNX Runtime's own `.ort` format is not read");
    if (!pack_loaded_unit(check->loaded, check->unit)->graphs.count)
        check->sink->undetermined = true;
}

static void check_weights(struct pack_check *check, const struct pack_part *part,
                          struct pack_file *file)
{
    const char *what = pack_format(check->arena, "the weights of component `%s`", part->name);
    if (pack_streq(part->form, "q4nx"))
        check_container(check, part, file, what);
    else if (pack_streq(part->form, "safetensors"))
        pack_require_safetensors(check, file, PACK_NO_CLAIM, what);
    else if (pack_file_has_suffix(file, ".ort"))
        check_ort_model(check, file, what);
    else
        pack_require_ort_adapter(check, file, PACK_NO_CLAIM, what, NULL);
}

/* An index or an adapter's config goes first, so that findings point at what it claims. */
static void check_stored_tensors(struct pack_check *check, const struct pack_part *part)
{
    const struct pack_files *lists[] = {&part->support_files, &part->missing};
    for (size_t i = 0; i < PACK_COUNT_OF(lists); i++) {
        PACK_EACH (file, *lists[i]) {
            if (pack_file_has_suffix(*file, PACK_SHARD_INDEX_SUFFIX))
                pack_check_shard_index(check, *file);
            else if (pack_streq((*file)->name, "adapter_config.json") &&
                     pack_require_file(check, *file, PACK_NO_CLAIM, "the config of an adapter"))
                pack_check_peft_directory(check, part->directory);
        }
    }
    PACK_EACH (file, part->files)
        check_weights(check, part, *file);
    PACK_EACH (file, part->missing)
        check_weights(check, part, *file);
    if (pack_streq(part->role, "adapter"))
        pack_check_adapter_beside_graphs(check, part);
}

static void check_graph(struct pack_check *check, const struct pack_part *part)
{
    /* If a manifest's checks passed over a file that is not there, they had their reason. */
    if (!part->stem && !pack_file_is_usable(part->graph))
        return;
    const char *what = pack_format(check->arena, "the graph of component `%s`", part->name);
    if (pack_require_graph(check, part->graph, PACK_NO_CLAIM, what))
        pack_check_data_chunks(check, part);
}

/* One `git lfs pull` mends them all, but a pointer behind a pointer is named by nothing else. */
static void check_pointers(struct pack_check *check, const struct pack_part *part,
                           const struct pack_files *files)
{
    PACK_EACH (file, *files) {
        if (pack_file_lfs(*file) && !pack_check_is_reported(check, (*file)->path))
            pack_require_file(check, *file, PACK_NO_CLAIM,
                              pack_format(check->arena, "a file of component `%s`", part->name));
    }
}

void pack_check_part(struct pack_check *check, const struct pack_part *part)
{
    if (part->graph)
        check_graph(check, part);
    if (part->states.count)
        pack_check_metastate(check, part);
    else if (part->stem && !part->graph)
        check_stored_tensors(check, part);
    check_pointers(check, part, &part->files);
    check_pointers(check, part, &part->support_files);
    PACK_EACH (file, part->support_files) {
        if (pack_streq((*file)->name, PACK_STRATEGY_FILE))
            pack_check_strategy(check, *file);
    }
    pack_check_compile_cache(check, part);
    pack_check_model_config(check, part);
}
