#include "api/object.h"

#include <locale.h>

#include "base/option.h"

void *pack_object_create(size_t size)
{
    struct pack_arena *arena = pack_arena_create();
    struct pack_api_object *object = arena ? pack_try_alloc(arena, 1, size) : NULL;
    if (!object) {
        pack_arena_destroy(arena);
        return NULL;
    }
    object->arena = arena;
    atomic_init(&object->references, 1);
    return object;
}

void pack_object_release(void *object)
{
    struct pack_api_object *self = object;
    if (self && atomic_fetch_sub(&self->references, 1) == 1)
        pack_arena_destroy(self->arena);
}

void pack_object_hold(struct pack_arena *until, void *object)
{
    atomic_fetch_add(&((struct pack_api_object *)object)->references, 1);
    pack_arena_defer(until, pack_object_release, object);
}

void pack_object_depend(struct pack_api_object *object, struct pack_api_object *parent)
{
    pack_object_hold(object->arena, parent);
    PACK_APPEND(object->arena, object->parents, parent);
}

enum {
    MOST_REACHED = 4 /* an answer, with a session and its pack, or with two packs */
};

struct entry {
    struct pack_api_object *reached[MOST_REACHED];
    size_t count, guarded;
    pack_job job;
    void *context;
    bool returned;
};

static void reach(struct entry *entry, struct pack_api_object *object)
{
    entry->reached[entry->count++] = object;
    PACK_EACH (parent, object->parents)
        reach(entry, *parent);
}

static enum pack_status guard_next(struct pack_arena *arena, void *context,
                                   struct pack_error *error)
{
    (void)arena;
    struct entry *entry = context;
    if (entry->guarded == entry->count) {
        enum pack_status status = entry->job(entry->reached[0]->arena, entry->context, error);
        entry->returned = true;
        return status;
    }
    struct pack_api_object *object = entry->reached[entry->guarded++];
    if (object->exhausted)
        return pack_fail(error, PACK_FAILED, "%s", object->cause.message);
    enum pack_status status = pack_arena_guard(object->arena, guard_next, entry, error);
    object->exhausted = !entry->returned;
    if (object->exhausted)
        object->cause = *error;
    return status;
}

enum pack_status pack_object_enter(struct pack_api_object *object, pack_job job, void *context,
                                   struct pack_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return pack_fail(error, PACK_FAILED, "out of memory");
    locale_t outer = uselocale(plain);
    struct entry entry = {.job = job, .context = context};
    reach(&entry, object);
    enum pack_status status = guard_next(NULL, &entry, error);
    uselocale(outer);
    freelocale(plain);
    return status;
}

struct spelling {
    const char *message, *prefix;
};

static enum pack_status spell(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct spelling *spelling = context;
    return pack_fail(error, PACK_FAILED, "%s",
                     pack_spell_options(arena, spelling->message, spelling->prefix));
}

enum pack_status pack_error_export(enum pack_status status, const struct pack_error *error,
                                   const char *option_prefix, struct pack_error *out_error)
{
    if (out_error && status == PACK_OK)
        *out_error->message = '\0';
    else if (out_error)
        (void)!pack_arena_run(spell, &(struct spelling){error->message, option_prefix}, out_error);
    return status;
}
