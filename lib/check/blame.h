/* A part of a program that has an error proves nothing about the rest, so later checks pass over
 * it. The lowering marks what it could not read as `broken`. Checks do not change the program, and
 * record what they blame in the sink. */
#ifndef PACK_CHECK_BLAME_H
#define PACK_CHECK_BLAME_H

#include "program/program.h"

/* `thing` points to anything with a `broken` field. */
#define PACK_BLAME(sink, thing) pack_cause_explain_at(sink, &(thing)->broken)
#define PACK_IS_BLAMED(sink, thing)                                                                \
    ((thing)->broken || pack_cause_is_explained_at(sink, &(thing)->broken))

/* For a reference that names the wrong value. */
static inline void pack_ref_blame(struct pack_sink *sink, const struct pack_ref *ref)
{
    pack_cause_explain_at(sink, &ref->value);
}

/* The value, or NULL if the reference is unresolved or has been blamed. */
static inline const struct pack_value *pack_ref_trusted(const struct pack_sink *sink,
                                                        const struct pack_ref *ref)
{
    return pack_cause_is_explained_at(sink, &ref->value) ? NULL : ref->value;
}

#endif
