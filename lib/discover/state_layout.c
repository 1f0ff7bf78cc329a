/* The four weight files of a state layout, which are listed whether they are there or not. */
#include "discover/state_layout.h"

static const struct {
    const char *key, *usual, *role;
} weights[PACK_STATE_WEIGHT_FILES] = {
    {"backbone.weights", "encoder/model.safetensors", "encoder"},
    {"decision_weights.choice_encoder", "choice_encoder.safetensors", "encoder"},
    {"decision_weights.score_encoder", "score_encoder.safetensors", "encoder"},
    {"decision_weights.decision_heads", "decision_heads.safetensors", "head"},
};

struct pack_state_file pack_state_file(const struct pack_state_home *home, const char *key,
                                       const char *usual)
{
    const struct pack_node *node = key ? pack_node_path(home->descriptor, key) : NULL;
    const struct pack_node *first = pack_node_at(node, 0);
    struct pack_name name = pack_node_name(first ? first : node);
    if (!name.text || !home->descriptor_file)
        return (struct pack_state_file){.file = pack_file_find(home->directory, usual)};
    return (struct pack_state_file){pack_file_find(home->descriptor_file->parent, name.text),
                                    name.span};
}

struct pack_state_file pack_state_weights(const struct pack_state_home *home, int which)
{
    return pack_state_file(home, weights[which].key, weights[which].usual);
}

bool pack_state_is_alone(const struct pack_state_home *home)
{
    bool alone = !home->descriptor && !pack_file_if_present(home->directory, "INVENTORY.json");
    for (int which = 0; alone && which < PACK_STATE_WEIGHT_FILES; which++)
        alone = pack_state_weights(home, which).file->kind == PACK_FILE_MISSING;
    return alone;
}

/* The loader wants the layout beside the model's configuration. */
static struct pack_state_home described_in(struct pack_file *folder)
{
    struct pack_file *config = pack_file_if_present(folder, "config.json");
    const struct pack_node *root = pack_file_tree(config);
    if (!pack_streq(pack_node_text_at(root, "runtime_family"), "vela-encoder") &&
        !pack_node_path(root, "decision_weights.score_encoder"))
        return (struct pack_state_home){0};
    const char *named = pack_node_text_at(root, "model_config");
    struct pack_file *file = named ? pack_file_find(folder, named) : NULL;
    bool placed = file && file->parent && file->kind != PACK_FILE_OUTSIDE;
    return (struct pack_state_home){placed ? file->parent : pack_file_find(folder, "native"),
                                    config, root};
}

static struct pack_state_home locate(struct pack_file *folder)
{
    if (!pack_file_list(folder).count) /* in a folder that cannot be read, no name is absent */
        return (struct pack_state_home){0};
    struct pack_state_home home = described_in(folder);
    if (!home.directory && (pack_file_if_present(folder, PACK_STATE_LAYOUT_FILE) ||
                            (pack_file_if_present(folder, "INVENTORY.json") &&
                             pack_file_if_present(folder, "decision_config.json"))))
        home.directory = folder;
    return home;
}

const struct pack_state_home *pack_state_home_of(struct pack_file *folder)
{
    static const char key;
    struct pack_state_home home = locate(folder);
    if (!home.directory)
        return NULL;
    void **memo = pack_file_memo(home.directory, &key);
    if (!*memo) {
        struct pack_state_home *first =
            PACK_NEW(pack_store_arena(folder->store), struct pack_state_home);
        *first = home;
        *memo = first;
    }
    const struct pack_state_home *first = *memo;
    return first->descriptor_file == home.descriptor_file ? first : NULL;
}

void pack_discover_state_layout(struct pack_inventory *inventory, struct pack_folder *folder)
{
    const struct pack_state_home *home = pack_state_home_of(folder->directory);
    if (!home || pack_state_is_alone(home))
        return;
    for (int which = 0; which < PACK_STATE_WEIGHT_FILES; which++) {
        struct pack_file *file = pack_state_weights(home, which).file;
        bool placed = file->parent && file->kind != PACK_FILE_OUTSIDE;
        struct pack_part *part =
            pack_part_add(inventory, folder->unit, placed ? file->parent : folder->directory,
                          "safetensors", "scan");
        part->stem = pack_file_stem(file);
        part->name = which == 0 ? "encoder" : part->stem;
        part->role = weights[which].role;
        pack_part_hold_tensors(inventory, part, file);
    }
}
