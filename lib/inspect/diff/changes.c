#include "inspect/diff/changes.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "inspect/fold.h"

struct difference {
    const struct pack_trait *old, *new; /* either may be NULL */
};

struct comparison {
    struct pack_arena *arena;
    const struct pack_outline *old, *new;
    PACK_VEC(struct difference) differences;
    struct pack_map changed_owners; /* keys of the traits of which something has changed */
};

const char *pack_trait_kind_name(enum pack_trait_kind kind)
{
    static const char *const names[PACK_TRAIT_KIND_COUNT] = {
        "component",  "input",         "output",      "adapter", "context",
        "runtime",    "requirement",   "precision",   "size",    "tokenizer",
        "vocabulary", "special-token", "chat-prompt", "config",  "workflow",
        "opset",      "operator",      "attribute",   "wiring",  "tensor",
    };
    return names[kind];
}

/* The names of symbolic sizes are no part of a type. */
static bool is_same_type(const struct pack_type *old, const struct pack_type *new)
{
    bool same = old->dtype == new->dtype && old->rank == new->rank;
    for (int axis = 0; same && axis < old->rank; axis++)
        same = pack_type_extent(old, axis) == pack_type_extent(new, axis);
    return same;
}

static bool is_same(const struct pack_trait *old, const struct pack_trait *new)
{
    if (old->only_owns && new->only_owns)
        return true;
    if (old->type && new->type)
        return is_same_type(old->type, new->type) && old->is_needed == new->is_needed;
    return pack_streq(old->value.text, new->value.text) && old->digest == new->digest;
}

/* A size that was free and is now fixed refuses some of what an input took. */
static bool port_breaks(const struct pack_trait *old, const struct pack_trait *new)
{
    const struct pack_type *before = old->type, *after = new->type;
    if (!before || !after || before->dtype != after->dtype ||
        !pack_shapes_agree(before, after, PACK_UNKNOWN))
        return true;
    bool narrows = new->is_needed && !old->is_needed;
    for (int axis = 0; axis < after->rank; axis++)
        narrows |= pack_type_extent(after, axis) != PACK_UNKNOWN &&
                   (before->rank != after->rank || pack_type_extent(before, axis) == PACK_UNKNOWN);
    return narrows && new->kind == PACK_TRAIT_INPUT;
}

static bool breaks(enum pack_trait_kind kind, const struct pack_trait *old,
                   const struct pack_trait *new)
{
    switch (kind) {
    case PACK_TRAIT_COMPONENT:
        return old && (!new || old->is_needed);
    case PACK_TRAIT_INPUT:
    case PACK_TRAIT_OUTPUT:
        return old ? !new || port_breaks(old, new) : kind == PACK_TRAIT_INPUT &&new->is_needed;
    case PACK_TRAIT_ADAPTER:
        return !new;
    case PACK_TRAIT_TOKENIZER:
        return !new && old->is_needed;
    case PACK_TRAIT_CONTEXT:
        return old && new &&new->number < old->number;
    case PACK_TRAIT_RUNTIME:
        return old && new &&new->number > old->number;
    case PACK_TRAIT_REQUIREMENT:
        return !old;
    default:
        return false;
    }
}

static const struct pack_trait *counterpart(const struct pack_outline *other,
                                            const struct pack_trait *trait)
{
    return pack_map_get(&other->index, trait->key);
}

static void add_difference(struct comparison *comparison, const struct pack_trait *old,
                           const struct pack_trait *new)
{
    const struct pack_trait *trait = old ? old : new;
    PACK_APPEND(comparison->arena, comparison->differences, (struct difference){old, new});
    if (trait->is_minor)
        return;
    pack_map_add(comparison->arena, &comparison->changed_owners, trait->key);
    if (trait->owner)
        pack_map_add(comparison->arena, &comparison->changed_owners, trait->owner->key);
}

static const char *contents_of(struct pack_arena *arena, const struct pack_trait *trait)
{
    return pack_format(arena, "%" PRIx64 " %s %s", trait->digest, trait->value.text, trait->scope);
}

/* Exporters number the tensors that have no name of their own, and differently each time. So a
 * tensor is new only if its values are: not those of one that the other pack alone has. */
static void add_unmatched(struct comparison *comparison, const struct pack_outline *own,
                          const struct pack_outline *other)
{
    struct pack_arena *arena = comparison->arena;
    struct pack_map renamed = {0};
    PACK_EACH (trait, other->traits) {
        if ((*trait)->kind == PACK_TRAIT_TENSOR && !counterpart(own, *trait))
            pack_map_add(arena, &renamed, contents_of(arena, *trait));
    }
    PACK_EACH (item, own->traits) {
        const struct pack_trait *trait = *item;
        if (counterpart(other, trait) || (trait->owner && !counterpart(other, trait->owner)) ||
            (trait->kind == PACK_TRAIT_TENSOR && pack_map_get(&renamed, contents_of(arena, trait))))
            continue;
        bool is_old = own == comparison->old;
        add_difference(comparison, is_old ? trait : NULL, is_old ? NULL : trait);
    }
}

static struct pack_trait *describe_token(struct pack_arena *arena, const struct pack_trait *size,
                                         const char *name, struct pack_slice token)
{
    struct pack_trait *trait = PACK_NEW(arena, struct pack_trait);
    *trait = *size;
    trait->name = name;
    trait->value = (struct pack_trait_value){
        token.data ? pack_strndup(arena, token.data, token.length) : NULL, false};
    return trait;
}

/* One change stands for all the ids of the old vocabulary that now mean something else. */
static void compare_tokens(struct comparison *comparison, const struct pack_vocabulary_source *old,
                           const struct pack_vocabulary_source *new)
{
    struct pack_arena *arena = comparison->arena;
    int64_t first = 0, count = 0;
    for (int64_t id = 0;
         id < pack_tokenizer_width(old->tokenizer) && id < pack_tokenizer_width(new->tokenizer);
         id++) {
        if (!pack_text_equal(pack_tokenizer_text(old->tokenizer, id),
                             pack_tokenizer_text(new->tokenizer, id)) &&
            !count++)
            first = id;
    }
    if (!count)
        return;
    const char *name = pack_format(arena, "token %" PRId64, first);
    if (count > 1)
        name = pack_format(arena, "%s, and %" PRId64 " more", name, count - 1);
    add_difference(
        comparison,
        describe_token(arena, old->trait, name, pack_tokenizer_text(old->tokenizer, first)),
        describe_token(arena, new->trait, name, pack_tokenizer_text(new->tokenizer, first)));
}

static void find_differences(struct comparison *comparison)
{
    PACK_EACH (old, comparison->old->traits) {
        const struct pack_trait *new = counterpart(comparison->new, *old);
        if (new && !is_same(*old, new))
            add_difference(comparison, *old, new);
    }
    add_unmatched(comparison, comparison->old, comparison->new);
    add_unmatched(comparison, comparison->new, comparison->old);
    struct pack_map vocabularies = {0};
    PACK_EACH (new, comparison->new->vocabularies)
        pack_map_put(comparison->arena, &vocabularies, new->trait->key, new);
    PACK_EACH (old, comparison->old->vocabularies) {
        const struct pack_vocabulary_source *new = pack_map_get(&vocabularies, old->trait->key);
        if (new)
            compare_tokens(comparison, old, new);
    }
}

static struct pack_change change_of(struct pack_arena *arena, struct difference difference)
{
    const struct pack_trait *old = difference.old, *new = difference.new, *trait = old ? old : new;
    struct pack_change change = {trait->kind, .breaking = breaks(trait->kind, old, new)};
    if (old)
        change.old = old->value;
    if (new)
        change.new = new->value;
    if (old && new &&pack_streq(old->value.text, new->value.text))
        change.new.text = pack_format(arena, "%s, %s", new->value.text,
                                      trait->kind != PACK_TRAIT_INPUT ? "changed"
                                      : new->is_needed                ? "required"
                                                                      : "optional");
    return change;
}

static int compare_changes(const void *left, const void *right)
{
    const struct pack_change *a = left, *b = right;
    if (a->breaking != b->breaking)
        return a->breaking ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strverscmp(a->subject, b->subject);
}

/* Changes fold if all but a number in their names is the same. */
struct group {
    struct pack_change change;
    const char *scope;
    struct pack_folds names;
};

static void add_group(struct pack_arena *arena, const struct group *group,
                      struct pack_changes *changes)
{
    PACK_EACH (fold, group->names) {
        struct pack_change change = group->change;
        const char *name = pack_fold_name(arena, *fold);
        change.count = (*fold)->numbers.count ? (*fold)->numbers.count : 1;
        change.subject =
            pack_format(arena, "%s%s%s", group->scope, *group->scope && *name ? ": " : "", name);
        if (!*change.subject)
            change.subject = ".";
        PACK_APPEND(arena, *changes, change);
    }
}

struct pack_changes pack_outlines_compare(struct pack_arena *arena, const struct pack_outline *old,
                                          const struct pack_outline *new)
{
    struct comparison comparison = {arena, old, .new = new};
    find_differences(&comparison);
    PACK_VEC(struct group *) groups = {0};
    struct pack_map index = {0};
    PACK_EACH (difference, comparison.differences) {
        const struct pack_trait *trait = difference->old ? difference->old : difference->new;
        if (trait->is_minor && pack_map_get(&comparison.changed_owners, trait->owner->key))
            continue;
        struct pack_change change = change_of(arena, *difference);
        const char *key = pack_format(arena, "%d %d %s\n%s\n%s", change.kind, change.breaking,
                                      trait->scope, change.old.text ? change.old.text : "\n",
                                      change.new.text ? change.new.text : "\n");
        struct group *group = pack_map_get(&index, key);
        if (!group) {
            group = PACK_NEW(arena, struct group);
            *group = (struct group){change, trait->scope, {.arena = arena}};
            pack_map_put(arena, &index, key, group);
            PACK_APPEND(arena, groups, group);
        }
        pack_folds_add(&group->names, trait->name, "");
    }
    struct pack_changes changes = {0};
    PACK_EACH (group, groups)
        add_group(arena, *group, &changes);
    PACK_SORT(changes, compare_changes);
    return changes;
}
