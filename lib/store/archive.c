/* The first pass over an archive, which builds its tree. */
#include "store/archive.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/path.h"
#include "store/limits.h"

struct listing {
    struct pack_store *store;
    struct pack_unpacker *unpacker;
    const struct pack_store_options *options;
    PACK_VEC(struct pack_entry *) links;
};

size_t pack_archive_stem_length(const char *name)
{
    static const char *const endings[] = {".tar.gz", ".tar.xz", ".tar.zst", ".tar.bz2", ".tar",
                                          ".tgz",    ".txz",    ".tzst",    ".zip"};
    size_t length = strlen(name);
    for (size_t i = 0; i < PACK_COUNT_OF(endings); i++) {
        size_t tail = strlen(endings[i]);
        if (length > tail && !strcasecmp(name + length - tail, endings[i]))
            return length - tail;
    }
    return length;
}

static void refuse_entry(struct pack_store *store, const char *name, const char *why)
{
    PACK_STORE_PROBLEM(store, PACK_PROBLEM_MALFORMED, ".", "the archive's entry `%.*s` %s",
                       PACK_MAX_PATH_BYTES, name, why);
}

static void copy_hard_link(struct pack_store *store, struct pack_entry *entry, const char *target)
{
    const struct pack_entry *original = store->top;
    const char *rest = target;
    for (struct pack_slice part; original && pack_path_next(&rest, &part);)
        original = pack_map_get_bytes(&original->child_index, part.data, part.length);
    if (!original || original->type == PACK_ENTRY_DIRECTORY) {
        entry->type = PACK_ENTRY_UNREADABLE;
        entry->detail = "is a hard link to no file of the archive";
        return;
    }
    entry->type = original->type;
    entry->size = original->size;
    entry->link = original->link;
    entry->detail = original->detail;
    entry->content = original->content;
}

static void fill_entry(struct listing *listing, struct pack_entry *entry,
                       const struct pack_member *member)
{
    struct pack_store *store = listing->store;
    if (member->hard_link) {
        copy_hard_link(store, entry, member->hard_link);
    } else if (S_ISDIR(member->mode)) {
        entry->type = PACK_ENTRY_DIRECTORY;
    } else if (S_ISLNK(member->mode)) {
        entry->type = PACK_ENTRY_LINK;
        entry->link = pack_strdup(store->arena, member->symbolic_link ? member->symbolic_link : "");
    } else if (!S_ISREG(member->mode)) {
        entry->type = PACK_ENTRY_SPECIAL;
        entry->detail = pack_special_detail(member->mode);
    } else {
        struct pack_content *content = PACK_NEW(store->arena, struct pack_content);
        *content = (struct pack_content){member->index, member->size,
                                         .plain_offset = member->plain_offset};
        PACK_APPEND(store->arena, store->archive->contents, content);
        entry->type = PACK_ENTRY_REGULAR;
        entry->size = member->size;
        entry->content = content;
        pack_content_keep(store, content, listing->unpacker, member->name, listing->options);
    }
    if (entry->type == PACK_ENTRY_LINK)
        PACK_APPEND(store->arena, listing->links, entry);
}

/* A few huge entries are refused at a header. Very many smaller ones would each have to be
 * decompressed first, so those get a smaller allowance. */
static bool within_allowance(struct listing *listing, const struct pack_member *member)
{
    struct pack_store *store = listing->store;
    struct pack_archive *archive = store->archive;
    bool has_many = member->index >= PACK_MAX_FEW_ENTRIES;
    int gib = has_many ? PACK_MAX_MANY_ENTRIES_GIB : PACK_MAX_EXPANSION_GIB;
    archive->allowance = gib * PACK_GIB + archive->size * PACK_MAX_EXPANSION_RATIO;
    if (pack_add_fits(archive->expanded, member->stored_size, &archive->expanded) &&
        archive->expanded <= archive->allowance &&
        pack_unpacker_progress(listing->unpacker) <= archive->allowance)
        return true;
    const char *reason =
        has_many ? pack_format(store->arena, "more than %d entries", PACK_MAX_FEW_ENTRIES)
                 : pack_format(store->arena, "`%.200s`", member->name);
    return PACK_STORE_PROBLEM(
        store, PACK_PROBLEM_LIMIT, ".",
        "with %s the archive expands beyond the limit of %d GiB plus %d times its own size", reason,
        gib, PACK_MAX_EXPANSION_RATIO);
}

/* False when a limit ends the pass. Of entries with one name the last counts, as when unpacking. */
static bool add_member(struct listing *listing, const struct pack_member *member)
{
    struct pack_store *store = listing->store;
    if (!pack_store_count_entry(store) || !within_allowance(listing, member) ||
        !pack_store_admits_path(store, member->name) ||
        (member->symbolic_link && !pack_store_admits_path(store, member->symbolic_link)))
        return false;
    /* tar refuses `..` even where it would stay inside, and so does this. */
    if (pack_path_is_indirect(member->name)) {
        refuse_entry(store, member->name, "leads outside the folder that it is unpacked in");
    } else if (member->hard_link && pack_path_is_indirect(member->hard_link)) {
        refuse_entry(store, member->name,
                     pack_format(store->arena, "is a hard link that leads outside, to `%.200s`",
                                 member->hard_link));
    } else {
        struct pack_entry *entry = pack_entry_place(store, member->name);
        if (!entry)
            refuse_entry(store, member->name, "would be written through a link or a file");
        else if (entry != store->top && !entry->children.count)
            fill_entry(listing, entry, member);
    }
    return true;
}

static void choose_base(struct pack_store *store, const char *path)
{
    struct pack_entry *only = NULL;
    size_t count = 0;
    PACK_EACH (child, store->top->children) {
        if (!pack_name_is_clutter((*child)->name)) {
            only = *child;
            count++;
        }
    }
    if (count == 1 && only->type == PACK_ENTRY_DIRECTORY) {
        pack_store_set_base(store, only, only->name);
        return;
    }
    const char *name = pack_path_name(path);
    pack_store_set_base(store, store->top,
                        pack_strndup(store->arena, name, pack_archive_stem_length(name)));
}

static void refuse_escaping_links(struct listing *listing)
{
    struct pack_store *store = listing->store;
    PACK_EACH (item, listing->links) {
        struct pack_entry *link = *item;
        if (!pack_entry_is_under(link, store->base) ||
            pack_entry_is_under(pack_entry_follow(store, link), store->base))
            continue;
        const char *path = pack_entry_path(store->arena, link, store->base) + 1;
        PACK_STORE_PROBLEM(store, PACK_PROBLEM_MALFORMED, path,
                           "the archive holds it as a link that leads outside, to `%s`",
                           link->link);
    }
}

static enum pack_status list_members(struct listing *listing, struct pack_error *error)
{
    struct pack_store *store = listing->store;
    struct pack_arena *pass = pack_arena_child(store->arena);
    PACK_TRY(pack_unpacker_open(pass, store->archive->path, &listing->unpacker, error));
    for (const struct pack_member *member;
         (member = pack_unpacker_next(listing->unpacker)) && add_member(listing, member);)
        continue;
    PACK_TRY(pack_unpacker_status(listing->unpacker, error));
    pack_arena_destroy(pass);
    return PACK_OK;
}

static void forget_passes(void *archive)
{
    ((struct pack_archive *)archive)->pass_arena = NULL;
}

static struct pack_archive *create_archive(struct pack_arena *arena, const char *path)
{
    struct pack_archive *archive = PACK_NEW(arena, struct pack_archive);
    archive->path = pack_strdup(arena, path);
    archive->allowance = PACK_MAX_EXPANSION_GIB * PACK_GIB;
    archive->descriptor = *pack_disk_descriptor(arena, path, O_RDONLY);
    struct stat status;
    if (fstat(archive->descriptor, &status) == 0)
        archive->size = (uint64_t)status.st_size;
    archive->spool.arena = arena;
    archive->pass_arena = pack_arena_child(arena);
    pack_arena_defer(archive->pass_arena, forget_passes, archive);
    archive->extraction = pack_extraction_create(arena);
    return archive;
}

enum pack_status pack_archive_open(struct pack_arena *arena, const char *path,
                                   const struct pack_store_options *options,
                                   struct pack_store **out_store, struct pack_error *error)
{
    static const struct pack_store_kind backend = {.open = pack_content_open,
                                                   .real_path = pack_extraction_path};
    struct pack_store *store = pack_store_create(arena, &backend);
    store->archive = create_archive(arena, path);
    struct listing listing = {.store = store, .options = options};
    enum pack_status result = list_members(&listing, error);
    if (result != PACK_OK) {
        pack_error_prefix(error, "cannot read the archive %s", path);
        return result;
    }
    if (pack_store_is_beyond_limit(store)) {
        pack_store_forget_entries(store);
        listing.links.count = 0;
    }
    choose_base(store, path);
    refuse_escaping_links(&listing);
    *out_store = store;
    return PACK_OK;
}
