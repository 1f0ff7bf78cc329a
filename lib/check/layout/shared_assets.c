/* The shared assets of an ORT model package: folders that are named after their contents. */
#include <string.h>

#include "base/option.h"
#include "base/text.h"
#include "check/layout/layout.h"
#include "diag/rules/file.def"
#include "diag/rules/ortpackage.def"
#include "store/digest.h"

/* False if a file is unusable, which has then been reported. The store bounds the depth. */
static bool gather(struct pack_check *check, struct pack_file *directory, struct pack_files *files)
{
    bool whole = true;
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (item, entries) {
        struct pack_file *entry = *item;
        if (entry->link && !pack_file_blob(entry).name) {
            if (pack_check_first_report(check, entry->path))
                pack_report(check->sink, &pack_rule_ortpackage_not_portable,
                            PACK_FILE_SPAN(entry->path),
                            "`%s` is a link, which a shared asset may not hold", entry->path);
            whole = false;
        } else if (entry->kind == PACK_FILE_DIRECTORY) {
            whole = !entry->link && gather(check, entry, files) && whole;
        } else if (pack_require_file(check, entry, PACK_NO_CLAIM, "a file of a shared asset")) {
            PACK_APPEND(check->arena, *files, entry);
        } else {
            whole = false;
        }
    }
    return whole;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp((*(struct pack_file *const *)left)->path,
                  (*(struct pack_file *const *)right)->path);
}

/* The digest is that of a `sha256sum` listing of the files, sorted by path. */
static void check_asset(struct pack_check *check, struct pack_file *directory, const char *expected)
{
    struct pack_files files = {0};
    if (directory->kind != PACK_FILE_DIRECTORY || !gather(check, directory, &files))
        return;
    if (!check->options->deep) {
        pack_not_checked(check->sink, "the digests of shared assets",
                         "they are computed only with " PACK_OPTION(deep));
        return;
    }
    PACK_SORT(files, compare_paths);
    struct pack_buffer listing = {.arena = check->arena};
    PACK_EACH (file, files) {
        struct pack_problem problem = {0};
        const char *digest = pack_digest_file(*file, PACK_SHA256, &problem);
        if (!digest) {
            pack_report_problem(check->sink, &pack_rule_file_unreadable, &problem, PACK_NO_CLAIM);
            return;
        }
        pack_buffer_printf(&listing, "%s  %s\n", digest, pack_file_relative(directory, *file));
    }
    const char *digest = pack_digest_bytes(check->arena, PACK_SHA256, pack_text_in(&listing));
    if (!pack_streq(digest, expected))
        pack_report(check->sink, &pack_rule_ortpackage_digest_mismatch,
                    PACK_FILE_SPAN(directory->path), "the files of `%s` have the digest `%s`",
                    directory->path, digest);
    pack_count_checked(check->sink, "digests", 1);
}

void pack_check_shared_assets(struct pack_check *check, struct pack_file *manifest)
{
    const size_t prefix = strlen("sha256-");
    struct pack_files usual = pack_file_list(pack_file_find(manifest->parent, "shared_assets"));
    PACK_EACH (directory, usual) {
        if (pack_starts_with((*directory)->name, "sha256-"))
            check_asset(check, *directory, (*directory)->name + prefix);
    }
    PACK_EACH_ENTRY (key, value, pack_node_get(pack_file_tree(manifest), "shared_assets")) {
        const char *name = key->text, *path = pack_node_text(value);
        if (path && pack_starts_with(name, "sha256:"))
            check_asset(check, pack_file_find(manifest->parent, path), name + prefix);
    }
}
