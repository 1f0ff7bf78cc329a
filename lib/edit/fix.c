#include "edit/fix.h"

#include <string.h>

#include "base/text.h"
#include "doc/limits.h"
#include "store/overlay.h"

#define PACK_MAX_FIX_ROUNDS 32 /* rounds of edits and validation in mending a pack */

/* One run of rounds. It is repeated without the files that it made worse. */
struct attempt {
    struct pack_arena *arena;
    const struct pack_fix_options *options;
    struct pack_store *store; /* as it is on disk */
    bool migrates;
    struct pack_map frozen; /* paths that are not to be edited */
    struct pack_edit_obstacles refusals;
};

static struct pack_file *file_in(const struct pack_validation *validation, const char *path)
{
    return pack_file_find(pack_store_root(validation->inventory->store), path);
}

static struct pack_draft *find_draft(const struct pack_fix *fix, const char *path)
{
    PACK_EACH (draft, fix->drafts) {
        if (pack_streq(draft->path, path))
            return draft;
    }
    return NULL;
}

static void apply_to_draft(const struct attempt *attempt, struct pack_fix *fix,
                           struct pack_edits edits)
{
    const char *path = edits.items->span.file;
    struct pack_draft *draft = find_draft(fix, path);
    if (!draft) {
        struct pack_problem problem = {0};
        struct pack_slice text;
        if (!pack_file_read(attempt->arena, file_in(fix->validation, path), PACK_MAX_YAML_BYTES,
                            &text, &problem))
            return;
        draft = PACK_PUSH(attempt->arena, fix->drafts);
        *draft = pack_draft_begin(attempt->arena, path, text);
    }
    *draft = pack_draft_apply(attempt->arena, draft, edits);
}

static void apply_round(const struct attempt *attempt, struct pack_fix *fix,
                        struct pack_edits edits)
{
    for (size_t first = 0, end = 0; first < edits.count; first = end) {
        while (end < edits.count &&
               pack_streq(edits.items[end].span.file, edits.items[first].span.file))
            end++;
        apply_to_draft(attempt, fix,
                       (struct pack_edits){edits.items + first, .count = end - first});
    }
    struct pack_overlays overlays = {0};
    PACK_EACH (draft, fix->drafts)
        PACK_APPEND(attempt->arena, overlays, (struct pack_overlay){draft->path, draft->text});
    fix->validation = pack_validate_store(pack_store_overlay(attempt->store, overlays),
                                          fix->validation->path, attempt->options->validate);
}

/* The edits of several findings that can be applied together. One that collides with those taken
 * before it waits for the next round, in which its finding may be gone. */
struct round {
    const struct attempt *attempt;
    const struct pack_validation *validation;
    struct pack_edits edits; /* each names the file that a link leads to, not the link */
    struct pack_map claims;  /* for each path, which of its bytes are taken */
};

static const struct pack_file *target_of(const struct round *round, const struct pack_edit *edit)
{
    struct pack_file *file = file_in(round->validation, edit->span.file);
    return pack_file_own_target(file) ? pack_file_own_target(file) : file;
}

/* An edit claims its bytes and the one after them. So edits that touch collide, as do insertions at
 * one place. */
static char *claims_at(struct round *round, const struct pack_edit *edit)
{
    const struct pack_file *file = target_of(round, edit);
    struct pack_arena *arena = round->attempt->arena;
    void **claims = pack_map_slot(arena, &round->claims, file->path, strlen(file->path));
    if (!*claims)
        *claims = pack_alloc(arena, (size_t)file->size + 1, 1);
    return (char *)*claims + edit->span.offset;
}

/* Takes all of a finding's edits, or none. */
static bool take(struct round *round, struct pack_edits edits)
{
    PACK_EACH (edit, edits) {
        if (pack_map_get(&round->attempt->frozen, target_of(round, edit)->path) ||
            memchr(claims_at(round, edit), true, edit->span.size + 1))
            return false;
    }
    PACK_EACH (edit, edits) {
        memset(claims_at(round, edit), true, edit->span.size + 1);
        struct pack_edit taken = *edit;
        taken.span.file = target_of(round, edit)->path;
        PACK_APPEND(round->attempt->arena, round->edits, taken);
    }
    return edits.count > 0;
}

/* Gathers the edits of the findings as they now stand. */
static struct pack_edits plan_round(const struct attempt *attempt, struct pack_fix *fix)
{
    struct pack_remedy_finder *finder = pack_remedy_finder_create(attempt->arena, fix->validation);
    struct round round = {attempt, .validation = fix->validation};
    fix->obstacles = (struct pack_edit_obstacles){0};
    PACK_EACH (diag, fix->validation->sink.diags) {
        if (!attempt->options->is_wanted(attempt->options->context, (*diag)->rule))
            continue;
        struct pack_remedy remedy = pack_find_remedy(finder, *diag);
        PACK_EACH (obstacle, remedy.obstacles)
            PACK_APPEND(attempt->arena, fix->obstacles, *obstacle);
        if ((attempt->migrates || !remedy.migrates) && take(&round, remedy.edits))
            PACK_APPEND(attempt->arena, fix->mended, *diag);
    }
    pack_edits_sort(attempt->arena, &round.edits);
    return round.edits;
}

static void freeze(struct attempt *attempt, const char *path, const char *why)
{
    if (pack_map_add(attempt->arena, &attempt->frozen, path))
        PACK_APPEND(attempt->arena, attempt->refusals,
                    (struct pack_edit_obstacle){PACK_FILE_SPAN(path), why});
}

/* The errors that point into a file: all of them, or those of one rule. */
static size_t count_errors(const struct pack_validation *validation, const char *path,
                           const struct pack_rule *rule, const struct pack_diag **out_first)
{
    const void *identity = pack_file_identity(file_in(validation, path));
    size_t count = 0;
    PACK_EACH (item, validation->sink.diags) {
        const struct pack_diag *diag = *item;
        if (diag->severity == PACK_ERROR && diag->span.file && (!rule || diag->rule == rule) &&
            pack_file_identity(file_in(validation, diag->span.file)) == identity && !count++)
            *out_first = diag;
    }
    return count;
}

/* An error that the edits brought about, or NULL. Mending one error may uncover another, so that
 * alone is no harm; but a document that has changed its dialect must have gained none. */
static const struct pack_diag *find_harm(const struct attempt *attempt, const char *path,
                                         const struct pack_validation *before,
                                         const struct pack_validation *after)
{
    const struct pack_diag *old = NULL, *new = NULL;
    bool has_more = count_errors(after, path, NULL, &new) > count_errors(before, path, NULL, &old);
    if (pack_document_read(file_in(before, path))->root &&
        !pack_document_read(file_in(after, path))->root)
        return new;
    struct pack_map compared = {0};
    PACK_EACH (diag, after->sink.diags) {
        const struct pack_rule *rule = (*diag)->rule;
        if ((has_more || attempt->migrates) && pack_map_add(attempt->arena, &compared, rule->id) &&
            count_errors(after, path, rule, &new) > count_errors(before, path, rule, &old))
            return new;
    }
    return NULL;
}

static struct pack_fix copy_of(struct pack_arena *arena, const struct pack_fix *fix)
{
    struct pack_fix copy = {.validation = fix->validation};
    PACK_EACH (draft, fix->drafts)
        PACK_APPEND(arena, copy.drafts, *draft);
    PACK_EACH (diag, fix->mended)
        PACK_APPEND(arena, copy.mended, *diag);
    return copy;
}

static void freeze_harmed(struct attempt *attempt, const struct pack_fix *before,
                          const struct pack_fix *after)
{
    PACK_EACH (draft, after->drafts) {
        const struct pack_diag *harm =
            find_harm(attempt, draft->path, before->validation, after->validation);
        if (harm)
            freeze(attempt, draft->path,
                   pack_format(attempt->arena, "%s would bring the error %s: %s",
                               attempt->migrates ? "migrating it" : "mending it", harm->rule->id,
                               harm->message));
    }
}

static struct pack_fix settle(struct attempt *attempt, const struct pack_fix *start)
{
    for (;;) {
        size_t frozen = attempt->frozen.count;
        struct pack_fix fix = copy_of(attempt->arena, start);
        struct pack_edits edits = plan_round(attempt, &fix);
        for (int round = 0; edits.count && round < PACK_MAX_FIX_ROUNDS; round++) {
            apply_round(attempt, &fix, edits);
            edits = plan_round(attempt, &fix);
        }
        PACK_EACH (edit, edits)
            freeze(attempt, edit->span.file, "its findings call for edits that undo each other");
        freeze_harmed(attempt, start, &fix);
        if (attempt->frozen.count == frozen)
            return fix;
    }
}

struct pack_fix pack_plan_fix(const struct pack_validation *validation,
                              const struct pack_fix_options *options)
{
    struct pack_fix fix = {.validation = validation};
    if (!validation->inventory)
        return fix;
    struct attempt attempt = {validation->sink.arena, options,
                              .store = validation->inventory->store};
    fix = settle(&attempt, &fix);
    /* Second, so that a document that cannot be migrated is still mended. */
    attempt.migrates = true;
    fix = settle(&attempt, &fix);
    PACK_EACH (refusal, attempt.refusals)
        PACK_APPEND(attempt.arena, fix.obstacles, *refusal);
    return fix;
}
