#include "check/digests.h"

#include "base/option.h"
#include "diag/rules/digest.def"
#include "diag/rules/file.def"
#include "format/sums/sums.h"
#include "store/digest.h"

static void check_sum(struct pack_check *check, struct pack_file *file, const struct pack_sum *sum)
{
    if (!pack_require_file(check, file, sum->span, "which `" PACK_SUMS_FILE "` lists"))
        return;
    struct pack_problem problem = {0};
    const char *actual = pack_digest_file(file, PACK_SHA256, &problem);
    pack_report_problem(check->sink, &pack_rule_file_unreadable, &problem, sum->span);
    pack_count_checked(check->sink, "digests", 1);
    if (actual && !pack_streq(actual, sum->sha256))
        pack_diag_about(check->sink,
                        pack_report(check->sink, &pack_rule_digest_mismatch, sum->span,
                                    "`%s` has the SHA-256 %s, but the list records %s", file->path,
                                    actual, sum->sha256),
                        file->path, NULL);
}

/* Adds the paths in the list to `listed`. False if some of them cannot be read. */
static bool check_list(struct pack_check *check, struct pack_file *list, struct pack_map *listed)
{
    if (!pack_require_file(check, list, (struct pack_span){0}, "the list of digests"))
        return false;
    struct pack_sums sums = pack_sums_read(check->arena, list);
    pack_report_problem(check->sink, &pack_rule_digest_list_malformed, &sums.problem,
                        (struct pack_span){0});
    PACK_EACH (sum, sums.lines) {
        struct pack_file *file = pack_file_find(list->parent, sum->path);
        pack_map_add(check->arena, listed, file->path);
        if (file != list) /* `sha256sum * > SHA256SUMS` lists the list, before it is written */
            check_sum(check, file, sum);
    }
    return sums.problem.kind == PACK_PROBLEM_NONE;
}

/* The list, its signatures, and what a hub or a downloader adds come after the list is written. */
static bool comes_later(const struct pack_file *file)
{
    return pack_starts_with(file->name, PACK_SUMS_FILE) ||
           pack_is_one_of(file->name, ".gitattributes .cache");
}

static void report_unlisted(struct pack_check *check, const struct pack_file *list,
                            struct pack_file *folder, struct pack_map *listed)
{
    struct pack_files entries = pack_file_list(folder);
    PACK_EACH (item, entries) {
        struct pack_file *file = *item;
        if (comes_later(file) || !pack_map_add(check->arena, listed, file->path))
            continue;
        if (file->kind == PACK_FILE_DIRECTORY && !file->link)
            report_unlisted(check, list, file, listed);
        else if (file->kind == PACK_FILE_REGULAR)
            pack_report(check->sink, &pack_rule_digest_unlisted, PACK_FILE_SPAN(file->path),
                        "`%s` has no digest in `%s`", file->path, list->path);
    }
}

void pack_check_digests(struct pack_check *check)
{
    struct pack_files lists = {0};
    struct pack_map listed = {0};
    bool all_read = true;
    PACK_EACH (folder, check->inventory->folders) {
        struct pack_file *list = pack_file_if_present((*folder)->directory, PACK_SUMS_FILE);
        if (!list)
            continue;
        if (!check->options->deep) {
            pack_not_checked(check->sink, "the digests in " PACK_SUMS_FILE,
                             "they are compared only with " PACK_OPTION(deep));
            return;
        }
        all_read &= check_list(check, list, &listed);
        PACK_APPEND(check->arena, lists, list);
    }
    for (size_t i = 0; all_read && i < lists.count; i++)
        report_unlisted(check, lists.items[i], lists.items[i]->parent, &listed);
}
