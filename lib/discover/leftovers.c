/* What no layout has accounted for: support files beside a component, and strays elsewhere. */
#include <string.h>

#include "discover/layouts.h"
#include "store/stream.h"

static const char *extension_of(const struct pack_file *file)
{
    const char *dot = strrchr(file->name, '.');
    return dot && dot != file->name ? dot + 1 : "";
}

static bool is_external_data(const struct pack_file *file)
{
    return strstr(file->name, ".onnx.data") || strstr(file->name, ".onnx_data");
}

/* Source code and notes come in short lines, and hold no NUL. */
static bool is_binary(struct pack_file *file)
{
    char head[512];
    size_t length = file->size < sizeof head ? (size_t)file->size : sizeof head;
    struct pack_arena *scratch = pack_arena_child(pack_store_arena(file->store));
    bool binary =
        file->kind == PACK_FILE_REGULAR &&
        pack_stream_read(pack_stream_open(scratch, file), head, length) &&
        (memchr(head, '\0', length) || (length == sizeof head && !memchr(head, '\n', length)));
    pack_arena_destroy(scratch);
    return binary;
}

/* Whether a file looks like a piece of some model, whatever its form. */
static bool is_model_like(struct pack_file *file)
{
    static const char models[] =
        "bin blob ckpt const ctrlpkt data ddbundle dlc elf engine fconst ggml gguf h5 hef keras "
        "litertlm mlir mlmodel msgpack neff nemo om ort pb plan pt pte pth rai rknn super task "
        "tflite trt vmfb weights xclbin xmodel";
    static const char others[] =
        "a arrow bat bmp c cfg class cpp css csv db dll docx dylib exe flac gif gz h html ico ini "
        "ipynb jar jinja jpeg jpg js json jsonl lib lock log map md model mov mp3 mp4 npy npz o "
        "ogg "
        "parquet pdf pem png pptx ps1 py pyc pyd rst sh sig so spm svg tar tgz tif tiff tiktoken "
        "toml ts tsv ttf txt wasm wav webm webp whl woff woff2 xlsx xml xz yaml yml zip zst";
    const char *extension = extension_of(file);
    if (file->kind == PACK_FILE_DIRECTORY || pack_streq(file->name, "training_args.bin"))
        return false;
    if (pack_streq(file->name, PACK_STRATEGY_FILE) || is_external_data(file) ||
        pack_starts_with(file->name, "dd_metastate_") || pack_is_one_of(extension, models))
        return true;
    if (pack_is_one_of(extension, others) || pack_starts_with(file->name, "tokenizer") ||
        strstr(file->name, ".tfevents.") || strstr(file->name, ".so."))
        return false;
    /* A form that has no name here shows by its size, its file's name, or its first bytes. An
     * archive has those at hand only for a small file. */
    return file->size >= PACK_KEPT_WHOLE || pack_file_lfs(file) ||
           (*extension && (strstr(file->name, "model") || strstr(file->name, "weight") ||
                           strstr(file->name, "vision") || is_binary(file)));
}

static const char *describe_stray(const struct pack_file *file)
{
    if (pack_streq(file->name, PACK_STRATEGY_FILE))
        return "is a compiler recipe, with no graph beside it";
    if (is_external_data(file))
        return "is external data that no graph names";
    if (pack_starts_with(file->name, "dd_metastate_"))
        return "is part of a metastate set whose `.fconst` and `.state` are not there";
    if (pack_file_has_suffix(file, ".fconst"))
        return "belongs to no metastate set, whose names begin with `dd_metastate_`";
    return "is in no form that is known here";
}

static void adopt_tree(struct pack_inventory *inventory, struct pack_part *part,
                       struct pack_file *directory)
{
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (entry, entries) {
        if ((*entry)->kind != PACK_FILE_DIRECTORY)
            pack_part_adopt(inventory, part, *entry);
        else if (!(*entry)->link && !pack_streq((*entry)->name, "huggingface"))
            adopt_tree(inventory, part, *entry); /* that name holds a downloader's records */
    }
}

/* A strategy file goes with vision; all else with the compiled decoder, if there is one. */
static struct pack_part *owner_of(const struct pack_folder *folder, const char *role)
{
    struct pack_part *best = NULL;
    int best_score = -1;
    PACK_EACH (part, folder->parts) {
        int score = 2 * pack_streq((*part)->role, role) + ((*part)->states.count > 0);
        if (score > best_score) {
            best = *part;
            best_score = score;
        }
    }
    return best;
}

static void adopt_support(struct pack_inventory *inventory, const struct pack_folder *folder)
{
    struct pack_part *owner = owner_of(folder, "text");
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (item, entries) {
        struct pack_file *entry = *item;
        if (pack_is_named(inventory, entry))
            continue;
        if (pack_streq(entry->name, PACK_STRATEGY_FILE))
            pack_part_adopt(inventory, owner_of(folder, "vision"), entry);
        else if (pack_is_one_of(entry->name, "cache .cache"))
            adopt_tree(inventory, owner, entry);
        else if (owner->states.count && pack_file_has_suffix(entry, ".bin"))
            pack_part_need(inventory, owner, entry);
        else if (pack_file_has_suffix(entry, ".xclbin") || pack_file_has_suffix(entry, ".pb.bin"))
            pack_part_adopt(inventory, owner, entry);
        else if (is_model_like(entry))
            PACK_APPEND(inventory->arena, inventory->unused, entry);
    }
}

static struct pack_part *add_stray(struct pack_inventory *inventory, struct pack_folder *folder)
{
    struct pack_part *part = pack_part_found(inventory, folder, NULL, folder->directory->name);
    part->status = PACK_PART_NOT_A_COMPONENT;
    return part;
}

static void list_strays(struct pack_inventory *inventory, struct pack_folder *folder)
{
    enum {
        MOST_DESCRIBED = 3
    };
    struct pack_buffer reason = {.arena = inventory->arena};
    struct pack_files entries = pack_file_list(folder->directory);
    struct pack_part *part = NULL;
    size_t count = 0;
    PACK_EACH (entry, entries) {
        if (pack_is_named(inventory, *entry) || !is_model_like(*entry))
            continue;
        part = part ? part : add_stray(inventory, folder);
        pack_part_hold(inventory, part, *entry);
        if (++count <= MOST_DESCRIBED)
            pack_buffer_printf(&reason, "%s`%s` %s", count > 1 ? "; " : "", (*entry)->name,
                               describe_stray(*entry));
    }
    if (count > MOST_DESCRIBED)
        pack_buffer_printf(&reason, "; and %zu more", count - MOST_DESCRIBED);
    if (part)
        part->reason = reason.data;
}

void pack_discover_leftovers(struct pack_inventory *inventory, struct pack_folder *folder)
{
    if (folder->parts.count)
        adopt_support(inventory, folder);
    else
        list_strays(inventory, folder);
}

void pack_discover_unlisted(struct pack_inventory *inventory)
{
    struct pack_problems problems = pack_store_problems(inventory->store);
    PACK_EACH (problem, problems) {
        struct pack_folder *folder = pack_map_get(&inventory->folder_index, problem->span.file);
        if (folder && problem->kind == PACK_PROBLEM_UNREADABLE)
            add_stray(inventory, folder)->reason = problem->message;
    }
}
