/* The source line that a span points at, made fit to print. */
#ifndef PACK_RENDER_EXCERPT_H
#define PACK_RENDER_EXCERPT_H

#include "store/store.h"

struct pack_excerpt {
    const char *text;   /* inert, and cut to the span's surroundings; NULL if there is no line */
    size_t lead, width; /* the span within it, in terminal columns */
};

struct pack_excerpt_request {
    struct pack_span span;
    struct pack_excerpt *out;
};

struct pack_excerpt_requests {
    struct pack_excerpt_request *items;
    size_t count, capacity;
};

/* Answers the requests, reordering them so as to pass over each file once. */
void pack_excerpts_read(struct pack_arena *arena, struct pack_store *store,
                        struct pack_excerpt_requests *requests);

#endif
