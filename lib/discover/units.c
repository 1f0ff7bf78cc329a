/* The folders of a pack, and which of them a runtime would be pointed at. Layouts nest: a cache
 * entry holds snapshots, a snapshot holds variants, and each variant is a unit. */
#include "discover/layouts.h"
#include "format/genai/config.h"

/* A directory, with what it inherits from those above it. */
struct place {
    struct pack_file *directory;
    struct pack_unit *unit;
    struct pack_file *package;
};

struct walk {
    struct pack_inventory *inventory;
    struct pack_arena *arena;
    struct pack_map seen;             /* directories, by identity */
    PACK_VEC(struct place) postponed; /* linked directories */
};

static struct pack_file *metadata_in(struct pack_file *directory)
{
    struct pack_strings names = pack_words(pack_store_arena(directory->store), PACK_METADATA_NAMES);
    struct pack_file *unusable = NULL;
    PACK_EACH (name, names) {
        struct pack_file *file = pack_file_if_present(directory, *name);
        if (file && file->kind == PACK_FILE_REGULAR)
            return file;
        unusable = unusable ? unusable : file;
    }
    return unusable;
}

/* The file that the pack was opened through, unless that is a document of another kind. */
static struct pack_file *named_metadata(struct pack_store *store)
{
    struct pack_file *named = pack_store_named_file(store);
    if (!named || pack_file_has_suffix(named, ".onnx") ||
        pack_ends_with(named->name, "_config.json") || pack_ends_with(named->name, ".index.json") ||
        pack_is_one_of(named->name, "config.json manifest.json MANIFEST.json INVENTORY.json "
                                    "STATE_LAYOUT.json tokenizer.json " PACK_STRATEGY_FILE))
        return NULL;
    return named;
}

static struct pack_file *workflow_tokenizer(const struct pack_unit *unit)
{
    const struct pack_node *artifacts =
        pack_node_path(pack_file_tree(unit->metadata), "package.tokenizer.artifacts");
    PACK_EACH_ITEM (artifact, artifacts) {
        const char *location = pack_node_text_at(artifact, "location");
        struct pack_file *file = location ? pack_file_find(unit->directory, location) : NULL;
        if (file && (artifacts->count == 1 || pack_streq(file->name, "tokenizer.json")))
            return file;
    }
    return NULL;
}

static struct pack_file *tokenizer_directory(const struct pack_unit *unit)
{
    if (!pack_file_is_usable(unit->genai_config)) {
        bool may_share = unit->package && !pack_file_if_present(unit->directory, "tokenizer.json");
        struct pack_file *shared = may_share ? pack_package_tokenizer(unit->package) : NULL;
        return shared ? shared->parent : unit->directory;
    }
    const struct pack_node *model = pack_genai_read(unit->genai_config)->model;
    const char *text = pack_node_text_at(model, "tokenizer_dir");
    struct pack_file *asset = pack_package_asset(unit->package, text);
    return asset ? asset : text ? pack_file_find(unit->directory, text) : unit->directory;
}

static void find_tokenizer(struct pack_unit *unit)
{
    struct pack_file *named = workflow_tokenizer(unit);
    unit->tokenizer = named;
    unit->tokenizer_directory =
        named && named->kind == PACK_FILE_REGULAR ? named->parent : tokenizer_directory(unit);
    if (!named && unit->tokenizer_directory->kind == PACK_FILE_DIRECTORY)
        unit->tokenizer = pack_file_if_present(unit->tokenizer_directory, "tokenizer.json");
}

static struct pack_unit *make_unit(struct pack_arena *arena, struct place place,
                                   struct pack_file *metadata)
{
    struct pack_unit *unit = PACK_NEW(arena, struct pack_unit);
    unit->directory = place.directory;
    unit->package = place.package;
    unit->is_top = !place.directory->parent;
    unit->metadata = metadata ? metadata : metadata_in(place.directory);
    unit->genai_config = pack_file_if_present(place.directory, "genai_config.json");
    unit->config = pack_file_if_present(place.directory, "config.json");
    find_tokenizer(unit);
    return unit;
}

bool pack_holds_manifest(struct pack_file *directory)
{
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (entry, entries) {
        if (pack_is_one_of((*entry)->name, "genai_config.json " PACK_METADATA_NAMES))
            return true;
    }
    return false;
}

static bool has_folder(struct pack_file *directory, const char *name)
{
    const struct pack_file *file = pack_file_if_present(directory, name);
    return file && file->kind == PACK_FILE_DIRECTORY;
}

static bool is_cache_entry(struct pack_file *directory)
{
    return has_folder(directory, "snapshots") &&
           (has_folder(directory, "blobs") || has_folder(directory, "refs"));
}

static bool is_snapshot(const struct pack_file *directory)
{
    struct pack_file *above = directory->parent;
    return above && above->parent && pack_streq(above->name, "snapshots") &&
           is_cache_entry(above->parent);
}

static bool holds_cache_entries(struct pack_file *directory)
{
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (entry, entries) {
        if (pack_starts_with((*entry)->name, "models--"))
            return true;
    }
    return false;
}

/* Support files, a cache's own bookkeeping, and a developer's tools, which ship sample graphs. */
static bool is_passed_over(struct pack_file *directory)
{
    if (pack_is_one_of(directory->name, "blobs refs"))
        return is_cache_entry(directory->parent) || holds_cache_entries(directory->parent);
    return pack_is_one_of(directory->name, "cache .cache .no_exist .locks .ipynb_checkpoints "
                                           "__pycache__ node_modules site-packages");
}

static void visit(struct walk *walk, struct place place);

static void visit_children(struct walk *walk, struct place place)
{
    struct pack_files entries = pack_file_list(place.directory);
    PACK_EACH (entry, entries) {
        if ((*entry)->kind != PACK_FILE_DIRECTORY || is_passed_over(*entry))
            continue;
        struct place child = {*entry, place.unit, place.package};
        if ((*entry)->link)
            PACK_APPEND(walk->arena, walk->postponed, child);
        else
            visit(walk, child);
    }
}

static void add_folder(struct walk *walk, struct place place)
{
    struct pack_inventory *inventory = walk->inventory;
    struct pack_folder *folder = PACK_NEW(walk->arena, struct pack_folder);
    *folder =
        (struct pack_folder){place.directory, place.unit, .position = inventory->folders.count};
    PACK_APPEND(walk->arena, inventory->folders, folder);
    pack_map_put(walk->arena, &inventory->folder_index, place.directory->path, folder);
}

/* The depth is bounded by the store, which lists nothing beyond its limit. */
static void visit(struct walk *walk, struct place place)
{
    struct pack_inventory *inventory = walk->inventory;
    struct pack_file *directory = place.directory;
    if (!pack_map_add(walk->arena, &walk->seen,
                      pack_format(walk->arena, "%p", pack_file_identity(directory))))
        return;
    bool chosen = place.unit && place.unit->directory == directory;
    bool manifest = !chosen && pack_holds_manifest(directory);
    if (manifest && named_metadata(inventory->store))
        return; /* another pack than the one that was asked for */
    struct pack_file *package = manifest || chosen ? NULL : pack_package_manifest(directory);
    if (package) {
        place.package = package;
        PACK_APPEND(walk->arena, inventory->packages, package);
    }
    bool snapshot = is_snapshot(directory);
    if (manifest || snapshot || package || !place.unit)
        place.unit = make_unit(walk->arena, place, NULL);
    if (snapshot)
        place.unit->is_top =
            !directory->parent->parent->parent && pack_file_list(directory->parent).count == 1;
    if (is_cache_entry(directory))
        PACK_APPEND(walk->arena, inventory->caches, directory);
    size_t before = inventory->units.count;
    if (manifest)
        PACK_APPEND(walk->arena, inventory->units, place.unit);
    add_folder(walk, place);
    visit_children(walk, place);
    if (snapshot && inventory->units.count == before)
        PACK_APPEND(walk->arena, inventory->units, place.unit);
}

void pack_discover_folders(struct pack_inventory *inventory)
{
    if (inventory->folders.count)
        return;
    struct walk walk = {.inventory = inventory, .arena = inventory->arena};
    struct pack_unit *chosen = inventory->units.count ? inventory->units.items[0] : NULL;
    visit(&walk, (struct place){pack_store_root(inventory->store), chosen, NULL});
    /* Last, so that a folder is known by its own path wherever it has one. */
    for (size_t i = 0; i < walk.postponed.count; i++)
        visit(&walk, walk.postponed.items[i]);
}

struct pack_inventory *pack_discover_units(struct pack_store *store)
{
    struct pack_arena *arena = pack_store_arena(store);
    struct pack_inventory *inventory = PACK_NEW(arena, struct pack_inventory);
    inventory->arena = arena;
    inventory->store = store;
    struct pack_file *named = named_metadata(store);
    if (named) {
        struct place root = {.directory = pack_store_root(store)};
        PACK_APPEND(arena, inventory->units, make_unit(arena, root, named));
        return inventory;
    }
    pack_discover_folders(inventory);
    if (!inventory->units.count)
        PACK_APPEND(arena, inventory->units, inventory->folders.items[0]->unit);
    return inventory;
}
