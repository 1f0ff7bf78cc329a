/* The tensors on one side of a call of a graph, by port. */
#ifndef PACK_RUN_FEED_H
#define PACK_RUN_FEED_H

#include "run/tensor.h"

struct pack_feed {
    const char **names;
    struct pack_tensor **tensors;
    size_t count;
};

/* Empty, with room for that many. */
struct pack_feed pack_feed_create(struct pack_arena *arena, size_t room);
void pack_feed_add(struct pack_feed *feed, const char *name, struct pack_tensor *tensor);

/* Adds to the backend's error the shapes that it was given. */
void pack_feed_explain(struct pack_arena *scratch, struct pack_feed inputs,
                       struct pack_error *error);

#endif
