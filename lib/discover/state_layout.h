/* Where the files of a pack with a `STATE_LAYOUT.json` lie. */
#ifndef PACK_DISCOVER_STATE_LAYOUT_H
#define PACK_DISCOVER_STATE_LAYOUT_H

#include "discover/layouts.h"

#define PACK_STATE_LAYOUT_FILE "STATE_LAYOUT.json"

enum {
    PACK_STATE_WEIGHT_FILES = 4 /* the encoder, the choice and score stacks, and the heads */
};

struct pack_state_home {
    struct pack_file *directory;        /* of the layout, usually `native/`; it may be missing */
    struct pack_file *descriptor_file;  /* the `config.json` that names the files, or NULL */
    const struct pack_node *descriptor; /* its tree */
};

/* A file of the pack, with the place where the descriptor names it, if it does. */
struct pack_state_file {
    struct pack_file *file;
    struct pack_span claim;
};

/* The layout that a folder holds, or that its descriptor names. NULL if there is none, or if
 * another folder has been found to name it. */
const struct pack_state_home *pack_state_home_of(struct pack_file *folder);

/* The file that the descriptor names under the dotted `key` (or NULL), else the usual one. */
struct pack_state_file pack_state_file(const struct pack_state_home *home, const char *key,
                                       const char *usual);

struct pack_state_file pack_state_weights(const struct pack_state_home *home, int which);

/* Whether the layout file has been taken out of its pack, to be read by itself. */
bool pack_state_is_alone(const struct pack_state_home *home);

#endif
