/* What all the objects of pack.h share: an arena, a count of references, and one way in. */
#ifndef PACK_API_OBJECT_H
#define PACK_API_OBJECT_H

#include <stdatomic.h>

#include "base/str.h"

/* The first member of each. */
struct pack_api_object {
    struct pack_arena *arena; /* a root, which owns the object itself too */
    atomic_size_t references;
    PACK_VEC(struct pack_api_object *)
    parents;        /* work on this object may allocate in their arenas */
    bool exhausted; /* a job was abandoned, as when memory ran out, and left it half changed */
    struct pack_error cause; /* of that */
};

/* Zeroed, with one reference; NULL when memory is exhausted. */
void *pack_object_create(size_t size);

/* Both take an object, or the record that starts with one. Releasing accepts NULL. */
void pack_object_release(void *object);
void pack_object_hold(struct pack_arena *until, void *object);

/* Holds `parent` for as long as `object`, whose jobs then guard its arena too. */
void pack_object_depend(struct pack_api_object *object, struct pack_api_object *parent);

/* Runs `job` in the object's arena and the C locale, with every arena that it can reach guarded. */
enum pack_status pack_object_enter(struct pack_api_object *object, pack_job job, void *context,
                                   struct pack_error *error) PACK_MUST_USE;

/* Passes on an error to the host, which may not want it. Returns `status`. */
enum pack_status pack_error_export(enum pack_status status, const struct pack_error *error,
                                   const char *option_prefix, struct pack_error *out_error);

#endif
