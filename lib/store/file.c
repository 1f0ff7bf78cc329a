/* Paths as a pack's users see them, and their confinement to the pack. */
#include <string.h>

#include "base/path.h"
#include "store/entry.h"
#include "store/limits.h"

#define TEXT_OF(number) #number
#define LIMIT_TEXT(limit) TEXT_OF(limit)

struct memo {
    const void *key;
    void *value;
    struct memo *next;
};

struct path {
    struct pack_file file; /* first, so that the two convert */
    struct pack_entry *entry;
    struct pack_map child_index; /* every name that was asked for, present or not */
    struct pack_files children;
    bool listed;
    unsigned depth;
    struct memo *memos;
};

struct pack_entry *pack_file_entry(const struct pack_file *file)
{
    return ((const struct path *)file)->entry;
}

const void *pack_file_identity(const struct pack_file *file)
{
    const struct pack_entry *entry = pack_file_entry(file);
    return entry ? (const void *)entry : file;
}

static bool is_hexadecimal(const char *name)
{
    return name[0] && !name[strspn(name, "0123456789abcdef")];
}

/* Whether the entry is <cache>/blobs/<two digits>/<hash>, in the store that cache entries share. */
static bool is_shared_blob(const struct pack_store *store, const struct pack_entry *entry)
{
    const struct pack_entry *shelf = entry->parent;
    const struct pack_entry *blobs = shelf ? shelf->parent : NULL;
    return blobs && blobs->parent && blobs->parent == store->cache->parent &&
           pack_streq(blobs->name, "blobs") && strlen(shelf->name) == 2 &&
           is_hexadecimal(shelf->name) && entry->type != PACK_ENTRY_DIRECTORY;
}

static bool is_in_cache(const struct pack_store *store, const struct pack_entry *entry)
{
    if (!store->cache || !entry)
        return false;
    for (const struct pack_entry *step = entry; step; step = step->parent) {
        if (step->parent == store->cache)
            return pack_is_one_of(step->name, "blobs snapshots");
    }
    return is_shared_blob(store, entry);
}

static void mark(struct pack_file *file, enum pack_file_kind kind, const char *detail)
{
    file->kind = kind;
    file->detail = detail;
}

static void describe(struct path *path, struct pack_entry *entry)
{
    struct pack_file *file = &path->file;
    struct pack_store *store = file->store;
    file->link = entry->type == PACK_ENTRY_LINK ? entry->link : NULL;
    entry = pack_entry_follow(store, entry);
    if (!pack_entry_is_under(entry, store->base) && !is_in_cache(store, entry)) {
        mark(file, PACK_FILE_OUTSIDE, "is a link that leads out of the pack");
        return;
    }
    path->entry = entry;
    const struct pack_slice *overlay = pack_entry_overlay(store, entry);
    switch (entry->type) {
    case PACK_ENTRY_REGULAR:
        mark(file, PACK_FILE_REGULAR, NULL);
        file->size = overlay ? overlay->length : entry->size;
        break;
    case PACK_ENTRY_DIRECTORY:
        mark(file, PACK_FILE_DIRECTORY, NULL);
        break;
    case PACK_ENTRY_SPECIAL:
        mark(file, PACK_FILE_SPECIAL, entry->detail);
        break;
    case PACK_ENTRY_UNREADABLE:
        mark(file, PACK_FILE_UNREADABLE, entry->detail);
        break;
    case PACK_ENTRY_LOOP:
        mark(file, PACK_FILE_DANGLING, "is a link that leads round in a loop");
        break;
    default:
        if (file->link)
            mark(file, PACK_FILE_DANGLING, "is a link to a file that does not exist");
        else
            mark(file, PACK_FILE_MISSING, "does not exist");
    }
}

static struct path *add_path(struct pack_store *store, struct pack_file *parent, const char *text)
{
    struct path *path = PACK_NEW(store->arena, struct path);
    const char *slash = strrchr(text, '/');
    path->file = (struct pack_file){
        .store = store,
        .parent = parent,
        .path = text,
        .name = slash ? slash + 1 : text,
    };
    path->depth = parent ? ((struct path *)parent)->depth + 1 : 0;
    return path;
}

static const char *join(const struct pack_file *directory, struct pack_slice tail)
{
    size_t start = directory->parent ? strlen(directory->path) + 1 : 0;
    char *text = pack_alloc(directory->store->arena, start + tail.length + 1, 1);
    if (start) {
        memcpy(text, directory->path, start - 1);
        text[start - 1] = '/';
    }
    memcpy(text + start, tail.data, tail.length);
    return text;
}

/* A path that leads to no place in the pack, and so keeps its own spelling. */
static struct pack_file *refuse(struct pack_file *directory, const char *relative,
                                enum pack_file_kind kind, const char *detail)
{
    struct pack_store *store = directory->store;
    const char *text = relative[0] == '/'
                           ? pack_strdup(store->arena, relative)
                           : join(directory, (struct pack_slice){relative, strlen(relative)});
    struct path *path = pack_map_get(&store->refused, text);
    if (!path) {
        path = add_path(store, directory, text);
        pack_map_put(store->arena, &store->refused, text, path);
        mark(&path->file, kind, detail);
    }
    return &path->file;
}

static struct pack_file *child_of(struct pack_file *directory, struct pack_slice name)
{
    struct pack_store *store = directory->store;
    struct pack_map *index = &((struct path *)directory)->child_index;
    struct path *path = pack_map_get_bytes(index, name.data, name.length);
    if (path)
        return &path->file;
    path = add_path(store, directory, join(directory, name));
    pack_map_put(store->arena, index, path->file.name, path);
    if (directory->kind == PACK_FILE_DIRECTORY)
        describe(path, pack_entry_child(store, pack_file_entry(directory), name.data, name.length));
    else if (directory->kind == PACK_FILE_OUTSIDE)
        mark(&path->file, PACK_FILE_OUTSIDE, "lies behind a link that leads out of the pack");
    else if (directory->kind == PACK_FILE_UNREADABLE)
        mark(&path->file, PACK_FILE_UNREADABLE, directory->detail);
    else
        mark(&path->file, PACK_FILE_MISSING, "does not exist");
    return &path->file;
}

/* Where `..` leads, or NULL if out of the pack. After a link, that is beside the link's target. */
static struct pack_file *parent_of(struct pack_file *directory)
{
    struct pack_store *store = directory->store;
    struct pack_entry *entry = pack_file_entry(directory);
    if (!directory->parent || !entry || !pack_entry_is_under(entry->parent, store->base))
        return NULL;
    if (pack_file_entry(directory->parent) == entry->parent)
        return directory->parent;
    const char *rest = pack_entry_path(store->arena, entry->parent, store->base);
    struct pack_file *file = store->root;
    for (struct pack_slice part; pack_path_next(&rest, &part);)
        file = child_of(file, part);
    return file;
}

static bool climbs_out(const struct pack_file *directory, const char *relative)
{
    long depth = ((const struct path *)directory)->depth;
    for (struct pack_slice part; depth >= 0 && pack_path_next(&relative, &part);)
        depth += pack_path_is_parent(part) ? -1 : 1;
    return depth < 0;
}

struct pack_file *pack_file_find(struct pack_file *directory, const char *relative)
{
    static const char leads_out[] = "leads out of the pack";
    if (relative[0] == '/')
        return refuse(directory, relative, PACK_FILE_OUTSIDE, "is an absolute path");
    if (climbs_out(directory, relative))
        return refuse(directory, relative, PACK_FILE_OUTSIDE, leads_out);
    if (strlen(relative) > PACK_MAX_PATH_BYTES)
        return refuse(directory, relative, PACK_FILE_UNREADABLE,
                      "is longer than the limit of " LIMIT_TEXT(PACK_MAX_PATH_BYTES) " bytes");
    struct pack_file *file = directory;
    const char *rest = relative;
    for (struct pack_slice part; pack_path_next(&rest, &part);) {
        if (!pack_path_is_parent(part)) {
            if (((struct path *)file)->depth > PACK_MAX_PATH_DEPTH)
                return refuse(
                    directory, relative, PACK_FILE_UNREADABLE,
                    "lies deeper than the limit of " LIMIT_TEXT(PACK_MAX_PATH_DEPTH) " folders");
            /* In a flood of missing paths, each no longer gets a record for every folder in it. */
            if (file->kind != PACK_FILE_DIRECTORY &&
                ++file->store->paths_below_missing > PACK_MAX_ENTRIES)
                return refuse(directory, relative, child_of(file, part)->kind,
                              child_of(file, part)->detail);
            file = child_of(file, part);
        } else if (file->kind != PACK_FILE_DIRECTORY && file->kind != PACK_FILE_OUTSIDE) {
            return refuse(directory, relative, PACK_FILE_MISSING, "does not exist");
        } else {
            file = parent_of(file);
            if (!file)
                return refuse(directory, relative, PACK_FILE_OUTSIDE, leads_out);
        }
    }
    return file;
}

struct pack_file *pack_file_if_present(struct pack_file *directory, const char *name)
{
    /* Every folder is asked for several names, so the usual answer leaves no trace in memory. */
    const struct pack_entry *entry = pack_file_entry(directory);
    if (entry && (entry->complete || !directory->store->backend->inspect) && name[0] &&
        name[0] != '.' && !strchr(name, '/') && !pack_map_get(&entry->child_index, name))
        return NULL;
    struct pack_file *file = pack_file_find(directory, name);
    return file->kind == PACK_FILE_MISSING ? NULL : file;
}

bool pack_file_has_any(struct pack_file *directory, const char *names)
{
    const struct pack_strings list = pack_words(directory->store->arena, names);
    PACK_EACH (name, list) {
        if (pack_file_if_present(directory, *name))
            return true;
    }
    return false;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(struct pack_file *const *)left)->name,
                  (*(struct pack_file *const *)right)->name);
}

static bool may_list(struct path *path)
{
    struct pack_store *store = path->file.store;
    if (path->depth > PACK_MAX_PATH_DEPTH)
        return PACK_STORE_PROBLEM(store, PACK_PROBLEM_LIMIT, path->file.path,
                                  "folders are nested beyond the limit of %d", PACK_MAX_PATH_DEPTH);
    if (strlen(path->file.path) > PACK_MAX_PATH_BYTES)
        return PACK_STORE_PROBLEM(store, PACK_PROBLEM_LIMIT, path->file.path,
                                  "the path is longer than the limit of %d bytes",
                                  PACK_MAX_PATH_BYTES);
    return true;
}

struct pack_files pack_file_list(struct pack_file *directory)
{
    struct path *path = (struct path *)directory;
    struct pack_store *store = directory->store;
    if (path->listed || directory->kind != PACK_FILE_DIRECTORY)
        return path->children;
    path->listed = true;
    if (!may_list(path))
        return path->children;
    struct pack_entry *entry = path->entry;
    if (store->backend->list && !entry->listed)
        store->backend->list(store, entry);
    entry->listed = true;
    /* By index, since resolving a link may add names that are missing. */
    for (size_t i = 0; i < entry->children.count; i++) {
        const struct pack_entry *child = entry->children.items[i];
        if (child->type == PACK_ENTRY_MISSING || pack_name_is_clutter(child->name))
            continue;
        struct pack_slice name = {child->name, strlen(child->name)};
        PACK_APPEND(store->arena, path->children, child_of(directory, name));
    }
    PACK_SORT(path->children, compare_names);
    return path->children;
}

void **pack_file_memo(struct pack_file *file, const void *key)
{
    struct path *path = (struct path *)file;
    for (struct memo *memo = path->memos; memo; memo = memo->next) {
        if (memo->key == key)
            return &memo->value;
    }
    struct memo *memo = PACK_NEW(file->store->arena, struct memo);
    *memo = (struct memo){.key = key, .next = path->memos};
    path->memos = memo;
    return &memo->value;
}

static bool has_folder(struct pack_store *store, struct pack_entry *directory, const char *name)
{
    return pack_entry_child(store, directory, name, strlen(name))->type == PACK_ENTRY_DIRECTORY;
}

static struct pack_entry *enclosing_cache(struct pack_store *store)
{
    if (has_folder(store, store->base, "snapshots") && has_folder(store, store->base, "blobs"))
        return store->base;
    for (struct pack_entry *step = store->base; step->parent; step = step->parent) {
        if (pack_streq(step->name, "snapshots") && has_folder(store, step->parent, "blobs"))
            return step->parent;
    }
    return NULL;
}

void pack_store_set_base(struct pack_store *store, struct pack_entry *base, const char *name)
{
    store->base = base;
    store->cache = enclosing_cache(store);
    struct path *root = add_path(store, NULL, ".");
    root->file.name = name;
    describe(root, base);
    store->root = &root->file;
}

struct pack_blob pack_file_blob(struct pack_file *file)
{
    struct pack_store *store = file->store;
    struct pack_blob blob = {0};
    if (!file->link || !store->cache || !pack_file_entry(file))
        return blob;
    /* The first hop carries the name that matters, even when a second follows. */
    const char *slash = strrchr(file->link, '/');
    if (!slash || !is_hexadecimal(slash + 1))
        return blob;
    const char *folder = pack_strndup(store->arena, file->link, (size_t)(slash - file->link));
    const struct pack_entry *blobs = pack_entry_walk(store, pack_file_entry(file->parent), folder);
    if (blobs->parent == store->cache && pack_streq(blobs->name, "blobs"))
        blob = (struct pack_blob){slash + 1, is_shared_blob(store, pack_file_entry(file))};
    return blob;
}

const char *pack_file_relative(const struct pack_file *directory, const struct pack_file *file)
{
    struct pack_buffer text = {.arena = file->store->arena};
    for (; directory->parent; directory = directory->parent) {
        size_t length = strlen(directory->path);
        if (!strncmp(file->path, directory->path, length) && file->path[length] == '/') {
            pack_buffer_puts(&text, file->path + length + 1);
            return text.data;
        }
        if (file->path[0] != '/')
            pack_buffer_puts(&text, "../");
    }
    pack_buffer_puts(&text, file->path);
    return text.data;
}
