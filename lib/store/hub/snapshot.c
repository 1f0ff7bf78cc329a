/* A repository's snapshot in the local Hugging Face cache, which is only read. */
#include <string.h>
#include <sys/stat.h>

#include "store/hub/repository.h"

static const char *cache_entry(const struct pack_hub *hub)
{
    const char *repository = hub->address.repository, *slash = strchr(repository, '/');
    return pack_format(hub->arena, "%s/models--%.*s--%s", hub->settings.cache,
                       (int)(slash - repository), repository, slash + 1);
}

static const char *cached_commit(const struct pack_hub *hub)
{
    const char *commit = hub->address.revision;
    if (!pack_hub_is_digest(commit, PACK_COMMIT_DIGITS))
        commit = pack_hub_read_line(
            hub->arena, pack_format(hub->arena, "%s/refs/%s", cache_entry(hub), commit));
    return pack_hub_is_digest(commit, PACK_COMMIT_DIGITS) ? commit : NULL;
}

/* The first listed file that the snapshot lacks, or NULL. No runtime reads a model card or a
 * hidden file. */
static const char *first_missing(const struct pack_store *listing, const struct pack_entry *folder,
                                 const char *snapshot)
{
    PACK_EACH (item, folder->children) {
        const struct pack_entry *entry = *item;
        const char *missing = NULL;
        if (entry->name[0] == '.' || pack_ends_with(entry->name, ".md"))
            continue;
        if (entry->type == PACK_ENTRY_DIRECTORY) {
            missing = first_missing(listing, entry, snapshot);
        } else if (entry->type == PACK_ENTRY_REGULAR) {
            const char *path = pack_entry_path(listing->arena, entry, listing->top);
            struct stat status;
            if (stat(pack_format(listing->arena, "%s%s", snapshot, path), &status) != 0 ||
                (uint64_t)status.st_size != entry->size)
                missing = path + 1;
        }
        if (missing)
            return missing;
    }
    return NULL;
}

/* In single quotes, for a shell. */
static const char *quote(struct pack_arena *arena, const char *text)
{
    struct pack_buffer quoted = {.arena = arena};
    for (; *text; text++)
        pack_buffer_printf(&quoted, *text == '\'' ? "'\\%c'" : "%c", *text);
    return pack_format(arena, "'%s'", pack_buffer_text(&quoted));
}

enum pack_status pack_hub_ask_for_download(const struct pack_hub *hub,
                                           const struct pack_store *listing, const char *cause,
                                           struct pack_error *error)
{
    struct pack_arena *arena = hub->arena;
    struct pack_buffer command = {.arena = arena};
    pack_buffer_printf(&command, "hf download %s", hub->address.repository);
    if (!pack_streq(hub->address.revision, "main"))
        pack_buffer_printf(&command, " --revision %s", quote(arena, hub->address.revision));
    if (listing && listing->base != listing->top) {
        const char *folder = pack_entry_path(arena, listing->base, listing->top) + 1;
        pack_buffer_printf(&command, " --include %s",
                           quote(arena, pack_format(arena, "%s/*", folder)));
    }
    return pack_fail(error, PACK_FAILED, "%s; download it with: %s", cause, command.data);
}

enum pack_status pack_hub_open_cached(struct pack_hub *hub, const struct pack_store *listing,
                                      struct pack_store **out_store, struct pack_error *error)
{
    const char *commit = hub->commit ? hub->commit : cached_commit(hub);
    const char *snapshot =
        pack_format(hub->arena, "%s/snapshots/%s", cache_entry(hub), commit ? commit : "");
    const char *missing = listing ? first_missing(listing, listing->base, snapshot) : NULL;
    if (missing)
        return pack_hub_ask_for_download(
            hub, listing,
            pack_format(hub->arena, "the local Hugging Face cache lacks `%s` of commit %.7s",
                        missing, commit),
            error);
    const char *path = pack_format(hub->arena, "%s/%s", snapshot, hub->address.folder);
    struct stat status;
    if (!commit || stat(path, &status) != 0)
        return pack_hub_ask_for_download(
            hub, listing,
            hub->settings.offline
                ? "HF_HUB_OFFLINE is set, and the local Hugging Face cache does not hold it"
                : "the local Hugging Face cache does not hold it",
            error);
    PACK_TRY(pack_store_open(hub->arena, path, NULL, out_store, error));
    if (!hub->address.folder[0])
        (*out_store)->root->name = strchr(hub->address.repository, '/') + 1;
    hub->commit = commit;
    hub->http = NULL;
    (*out_store)->hub = hub;
    return PACK_OK;
}
