/* Hugging Face cache entries, and the digests that their blobs are named after. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/option.h"
#include "check/layout/layout.h"
#include "diag/rules/file.def"
#include "diag/rules/hub.def"
#include "store/digest.h"

#define LARGEST_GIT_BLOB (64 * PACK_MIB) /* larger files are kept in LFS */

enum {
    SHA256_DIGITS = 64,
    SHA1_DIGITS = 40,
    LONGEST_REFERENCE = 256,
};

static void check_reference(struct pack_check *check, struct pack_file *entry,
                            struct pack_file *reference)
{
    struct pack_problem problem = {0};
    struct pack_slice text;
    if (reference->kind != PACK_FILE_REGULAR ||
        !pack_file_read(check->arena, reference, LONGEST_REFERENCE, &text, &problem))
        return;
    const char *commit = pack_strndup(check->arena, text.data, strcspn(text.data, " \r\n"));
    struct pack_file *snapshot = pack_file_find(pack_file_find(entry, "snapshots"), commit);
    if (!commit[0] || snapshot->kind != PACK_FILE_DIRECTORY)
        pack_report(check->sink, &pack_rule_hub_snapshot_missing, PACK_FILE_SPAN(reference->path),
                    "`%s` names the commit `%s`, which has no snapshot", reference->path, commit);
}

void pack_check_cache_entry(struct pack_check *check, struct pack_file *entry)
{
    struct pack_files blobs = pack_file_list(pack_file_find(entry, "blobs"));
    PACK_EACH (blob, blobs) {
        if (pack_file_has_suffix(*blob, ".incomplete"))
            pack_report(check->sink, &pack_rule_hub_download_unfinished,
                        PACK_FILE_SPAN((*blob)->path),
                        "`%s` is a download that stopped after %s, so a file may be missing",
                        (*blob)->path, pack_format_size(check->arena, (*blob)->size));
    }
    struct pack_files references = pack_file_list(pack_file_find(entry, "refs"));
    PACK_EACH (reference, references)
        check_reference(check, entry, *reference);
}

/* Git names a small file after the SHA-1 of a header and the content. */
static const char *git_digest(struct pack_check *check, struct pack_file *file,
                              struct pack_problem *problem)
{
    struct pack_arena *scratch = pack_arena_child(check->arena);
    const char *digest = NULL;
    struct pack_slice content;
    if (pack_file_read(scratch, file, LARGEST_GIT_BLOB, &content, problem)) {
        struct pack_buffer object = {.arena = scratch};
        pack_buffer_printf(&object, "blob %" PRIu64, file->size);
        pack_buffer_putc(&object, '\0');
        pack_buffer_add(&object, content.data, content.length);
        digest = pack_digest_bytes(check->arena, PACK_SHA1,
                                   (struct pack_slice){object.data, object.length});
    }
    pack_arena_destroy(scratch);
    return digest;
}

void pack_check_blob(struct pack_check *check, struct pack_file *file)
{
    const char *name = pack_file_blob(file).name;
    size_t digits = name ? strlen(name) : 0;
    if ((digits != SHA256_DIGITS && (digits != SHA1_DIGITS || file->size > LARGEST_GIT_BLOB)) ||
        pack_check_is_reported(check, file->path))
        return;
    if (!check->options->deep) {
        pack_not_checked(check->sink, "the digests of cached files",
                         "they are computed only with " PACK_OPTION(deep));
        return;
    }
    struct pack_problem problem = {0};
    const char *digest = digits == SHA256_DIGITS ? pack_digest_file(file, PACK_SHA256, &problem)
                                                 : git_digest(check, file, &problem);
    pack_report_problem(check->sink, &pack_rule_file_unreadable, &problem, PACK_NO_CLAIM);
    if (digest && !pack_streq(digest, name))
        pack_report(check->sink, &pack_rule_hub_digest_mismatch, PACK_FILE_SPAN(file->path),
                    "`%s` has the digest `%s`, but its blob is named `%s`", file->path, digest,
                    name);
    pack_count_checked(check->sink, "digests", 1);
}
