/* Whether a file that the pack relies on is there and can be opened. */
#include <inttypes.h>
#include <string.h>

#include "check/check.h"
#include "diag/rules/file.def"
#include "diag/suggest.h"

bool pack_check_first_report(const struct pack_check *check, const char *path)
{
    return pack_cause_explain(check->sink, pack_format(check->arena, "unusable %s", path));
}

bool pack_check_is_reported(const struct pack_check *check, const char *path)
{
    return path &&
           pack_cause_is_explained(check->sink, pack_format(check->arena, "unusable %s", path));
}

/* Compares without case, and takes `_` for `.`: exporters differ on `.onnx.data`. */
static bool is_respelling(const char *left, const char *right)
{
    for (; *left && *right; left++, right++) {
        bool separators = strchr("._", *left) && strchr("._", *right);
        if (!separators && strncasecmp(left, right, 1) != 0)
            return false;
    }
    return *left == *right;
}

static bool same_suffix(const char *left, const char *right)
{
    const char *left_dot = strrchr(left, '.'), *right_dot = strrchr(right, '.');
    return left_dot && right_dot && pack_streq(left_dot, right_dot);
}

/* The entry beside `absent` that was probably meant, or NULL. */
static struct pack_file *nearest_entry(struct pack_check *check, const struct pack_file *absent)
{
    struct pack_files entries = pack_file_list(absent->parent);
    struct pack_suggestion nearest = {.wanted = absent->name};
    check->sink->suggest_spent += entries.count;
    PACK_EACH (entry, entries) {
        if (is_respelling((*entry)->name, absent->name))
            return *entry;
        if (!pack_map_get(&check->inventory->declared, (*entry)->path) &&
            (same_suffix((*entry)->name, absent->name) || !strchr(absent->name, '.') ||
             strlen((*entry)->name) <= strlen(absent->name) + 1))
            pack_suggest_offer(&nearest, (*entry)->name);
    }
    return nearest.best ? pack_file_find(absent->parent, nearest.best) : NULL;
}

/* `absent` is the first step of the file's path that does not exist. */
static struct pack_file *probably_meant(struct pack_check *check, struct pack_file *file,
                                        struct pack_file *absent)
{
    if (!absent->parent || !pack_suggest_affordable(check->sink))
        return NULL;
    struct pack_file *meant = nearest_entry(check, absent);
    if (meant && absent != file)
        meant = pack_file_find(meant, pack_file_relative(absent, file));
    if (!meant && absent != file)
        meant = pack_file_find(absent->parent, file->name);
    if (!meant || meant->kind != PACK_FILE_REGULAR)
        return NULL;
    return pack_map_get(&check->inventory->declared, meant->path) ? NULL : meant;
}

static void report_missing(struct pack_check *check, struct pack_file *file, struct pack_span span,
                           const char *what)
{
    struct pack_file *absent = file;
    while (absent->parent && absent->parent->kind == PACK_FILE_MISSING)
        absent = absent->parent;
    struct pack_file *meant = probably_meant(check, file, absent);
    if (meant)
        pack_map_add(check->arena, &check->meant, meant->path);

    /* A folder that is gone is one cause, however many files were in it. */
    struct pack_diag *diag = pack_report_repeat(
        check->sink, pack_cause_in(check->sink, "missing", absent), &pack_rule_file_missing, span,
        "`%s`, %s, does not exist%s", file->path, what,
        absent == file ? "" : pack_format(check->arena, ", nor does `%s/`", absent->path));
    diag->subject.file = file->path;
    if (strchr(file->path, '\\'))
        pack_diag_help(check->sink, diag, "separate folders with `/`; only Windows accepts `\\`");
    else if (meant)
        pack_diag_help(check->sink, diag, "did you mean `%s`?", meant->path);
}

static void report_unusable(struct pack_check *check, struct pack_file *file, struct pack_span span,
                            const char *what)
{
    static const struct pack_rule *const rules[] = {
        [PACK_FILE_DIRECTORY] = &pack_rule_file_not_regular,
        [PACK_FILE_SPECIAL] = &pack_rule_file_not_regular,
        [PACK_FILE_DANGLING] = &pack_rule_file_dangling_link,
        [PACK_FILE_OUTSIDE] = &pack_rule_file_outside,
        [PACK_FILE_UNREADABLE] = &pack_rule_file_unreadable,
    };
    const char *detail = file->kind == PACK_FILE_DIRECTORY ? "is a directory" : file->detail;
    const char *tail = "";
    if (rules[file->kind] == &pack_rule_file_not_regular)
        tail = ", not a regular file";
    else if (file->link && file->kind != PACK_FILE_UNREADABLE)
        tail = pack_format(check->arena, " (`%s`)", file->link);
    struct pack_diag *diag = pack_report(check->sink, rules[file->kind], span, "`%s`, %s, %s%s",
                                         file->path, what, detail, tail);
    diag->subject.file = file->path;
    if (file->kind == PACK_FILE_OUTSIDE && file->link)
        pack_diag_help(check->sink, diag,
                       "put the file itself in the pack (`cp -L`); ONNX Runtime 1.24.1 and later "
                       "refuse external data behind such a link, though earlier releases load it");
}

static void report_pointer(struct pack_check *check, struct pack_file *file, struct pack_span span,
                           const char *what)
{
    uint64_t size = pack_file_lfs(file)->size;
    const char *rounded =
        size < 1024 ? "" : pack_format(check->arena, " (%s)", pack_format_size(check->arena, size));
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_file_lfs_pointer, span,
                    "`%s`, %s, is a Git LFS pointer; the real file has %" PRIu64 " bytes%s",
                    file->path, what, size, rounded);
    diag->subject.file = file->path;
    pack_diag_help(check->sink, diag,
                   "run `git lfs install && git lfs pull` in the checkout, or download the file "
                   "itself");
}

bool pack_require_file(struct pack_check *check, struct pack_file *file, struct pack_span claim,
                       const char *what)
{
    pack_check_stop_if_cancelled(check);
    if (pack_file_is_usable(file))
        return true;
    if (!pack_check_first_report(check, file->path))
        return false;
    struct pack_span span = claim.file ? claim : PACK_FILE_SPAN(file->path);
    if (file->kind == PACK_FILE_MISSING)
        report_missing(check, file, span, what);
    else if (file->kind == PACK_FILE_REGULAR)
        report_pointer(check, file, span, what);
    else
        report_unusable(check, file, span, what);
    return false;
}
