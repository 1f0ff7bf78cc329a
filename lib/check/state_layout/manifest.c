/* `MANIFEST.json`: the size and SHA-256 of each file beside it. */
#include <inttypes.h>
#include <string.h>

#include "base/option.h"
#include "base/path.h"
#include "check/state_layout/state.h"
#include "store/digest.h"

static const struct pack_rule *const rule = &pack_rule_statelayout_manifest;

static void check_digest(struct pack_check *check, struct pack_file *file,
                         struct pack_name recorded)
{
    struct pack_problem problem = {0};
    const char *digest = pack_digest_file(file, PACK_SHA256, &problem);
    pack_report_problem(check->sink, rule, &problem, recorded.span);
    pack_count_checked(check->sink, "digests", digest != NULL);
    if (digest && !pack_streq(digest, recorded.text))
        pack_report(check->sink, rule, recorded.span,
                    "`%s` has the SHA-256 digest %s, which is not the recorded one", file->path,
                    digest);
}

/* A file that has been reported as damaged is not compared with its entry. */
static bool is_reported(const struct state_layout *layout, struct pack_file *file)
{
    for (int which = 0; which < STATE_FILES; which++) {
        if (pack_state_weights(layout->home, which).file == file && !layout->files[which] &&
            !pack_state_is_alone(layout->home))
            return true;
    }
    return pack_check_is_reported(layout->check, file->path);
}

static void check_entry(struct state_layout *layout, struct pack_name path,
                        const struct pack_node *entry)
{
    struct pack_check *check = layout->check;
    const struct pack_node *bytes = pack_node_get(entry, "bytes");
    struct pack_name digest = pack_node_name_at(entry, "sha256");
    int64_t size = pack_node_int(bytes, PACK_UNKNOWN);
    if (!pack_path_is_normal(path.text) || strchr(path.text, '\\')) {
        pack_report(check->sink, rule, path.span, "`%s` is not a plain relative path", path.text);
        return;
    }
    if (size < 0 || !digest.text || strspn(digest.text, "0123456789abcdef") != 64 ||
        digest.text[64]) {
        pack_report(check->sink, &pack_rule_statelayout_malformed, path.span,
                    "the entry of `%s` needs `bytes`, and a `sha256` of 64 lower-case digits",
                    path.text);
        return;
    }
    struct pack_file *file = pack_file_find(layout->home->directory, path.text);
    if (is_reported(layout, file) ||
        !pack_require_file(check, file, path.span, "which the manifest lists"))
        return;
    if (file->size != (uint64_t)size)
        pack_report(check->sink, rule, bytes->span,
                    "`%s` has %" PRIu64 " bytes, but the manifest records %" PRId64, file->path,
                    file->size, size);
    else if (check->options->deep)
        check_digest(check, file, digest);
}

void pack_state_check_manifest(struct state_layout *layout)
{
    if (!pack_file_if_present(layout->home->directory, "MANIFEST.json"))
        return;
    const struct pack_node *manifest =
        pack_state_document(layout, NULL, "MANIFEST.json", "the manifest");
    const struct pack_node *entries = pack_node_get(manifest, "files");
    if (manifest && pack_node_map_size(entries) == 0)
        pack_report(layout->check->sink, &pack_rule_statelayout_malformed, manifest->span,
                    "the manifest has no `files`");
    PACK_EACH_ENTRY (path, entry, entries)
        check_entry(layout, (struct pack_name){path->text, path->span}, entry);
    if (entries && !layout->check->options->deep)
        pack_not_checked(layout->check->sink, "the digests in the manifest",
                         "that needs " PACK_OPTION(deep));
}
