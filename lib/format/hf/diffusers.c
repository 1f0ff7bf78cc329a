#include "format/hf/diffusers.h"

#include <string.h>

static enum pack_pipeline_kind kind_of(const char *name)
{
    if (strstr(name, "tokenizer"))
        return PACK_PIPELINE_TOKENIZER;
    if (strstr(name, "scheduler"))
        return PACK_PIPELINE_SCHEDULER;
    return strstr(name, "feature_extractor") || strstr(name, "processor") ? PACK_PIPELINE_PROCESSOR
                                                                          : PACK_PIPELINE_MODEL;
}

struct pack_pipeline_folders pack_pipeline_folders(struct pack_arena *arena,
                                                   struct pack_file *directory)
{
    struct pack_pipeline_folders folders = {0};
    PACK_EACH_ENTRY (key, value, pack_hf_tree(directory, PACK_MODEL_INDEX)) {
        const char *class_name = pack_node_text(pack_node_at(value, 1));
        if (!class_name || pack_starts_with(key->text, "_"))
            continue;
        const char *own = key->text;
        struct pack_strings names = {&own, 1, 1};
        if (strcmp(own, "vae") == 0)
            names = pack_words(arena, "vae_encoder vae_decoder");
        PACK_EACH (name, names)
            PACK_APPEND(arena, folders,
                        (struct pack_pipeline_folder){*name, class_name, kind_of(*name),
                                                      pack_file_find(directory, *name), key->span});
    }
    return folders;
}
