/* The pack that a file stands for. */
#include "store/entry.h"

#include <string.h>

static bool holds_any(struct pack_store *store, struct pack_entry *folder, const char *names)
{
    const struct pack_strings list = pack_words(store->arena, names);
    PACK_EACH (name, list) {
        if (pack_entry_child(store, folder, *name, strlen(*name))->type != PACK_ENTRY_MISSING)
            return true;
    }
    return false;
}

/* Whether a graph's folder is a part of the model in the folder above it. */
static bool belongs_above(struct pack_store *store, struct pack_entry *folder)
{
    static const char manifests[] = "genai_config.json model_index.json " PACK_METADATA_NAMES;
    if (!folder->parent || holds_any(store, folder, manifests))
        return false;
    return holds_any(store, folder->parent, manifests) ||
           (pack_starts_with(folder->name, "onnx") && !holds_any(store, folder, "config.json") &&
            holds_any(store, folder->parent, "config.json tokenizer_config.json"));
}

void pack_store_set_around(struct pack_store *store, struct pack_entry *folder, const char *name,
                           const char *top_name)
{
    if (pack_ends_with(name, ".onnx") && belongs_above(store, folder)) {
        name = pack_format(store->arena, "%s/%s", folder->name, name);
        folder = folder->parent;
    }
    pack_store_set_base(store, folder, folder->parent ? folder->name : top_name);
    store->named = pack_file_find(store->root, name);
}
