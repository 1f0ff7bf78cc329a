/* `STATE_LAYOUT.json`: one encoder with a choice and a score copy of its layers, and three heads,
 * in four safetensors files. */
#ifndef PACK_CHECK_STATE_LAYOUT_STATE_H
#define PACK_CHECK_STATE_LAYOUT_STATE_H

#include "check/document.h"
#include "discover/state_layout.h"
#include "format/weights/safetensors.h"

#include "diag/rules/statelayout.def"

/* The first four count the tensors of the weight files, and also number those files. */
enum state_count {
    STATE_ENCODER,
    STATE_CHOICE,
    STATE_SCORE,
    STATE_HEADS,
    STATE_FILES,
    STATE_TENSORS = STATE_FILES,
    STATE_PARAMETERS,
    STATE_SCORE_PARAMETERS,
    STATE_TRAINABLE_TENSORS,
    STATE_TRAINABLE_PARAMETERS,
    STATE_FROZEN_TENSORS,
    STATE_FROZEN_PARAMETERS,
    STATE_COUNTS
};

struct state_claim {
    const char *key;
    struct pack_span span;
    int64_t value; /* PACK_UNKNOWN if unreadable, or once it has been blamed */
};

struct state_layout {
    struct pack_check *check;
    const struct pack_state_home *home;
    const struct pack_node *root, *inventory; /* each may be NULL */
    struct state_claim counts[STATE_COUNTS];
    int64_t shared_layers;
    bool known_policy; /* the score stack and its head, and only they, were trained */

    const struct pack_node *copies; /* the copy map; NULL if absent, or once it has been blamed */
    int64_t copied_layers;

    const struct pack_safetensors *files[STATE_FILES];
    struct pack_map tensors; /* by state name: the loader puts `encoder.` before the first file's */
};

/* A JSON object that the loader needs, or NULL after a finding. It is found as by
 * pack_state_file(). */
const struct pack_node *pack_state_document(const struct state_layout *layout, const char *key,
                                            const char *usual, const char *what);

struct state_claim pack_state_claim(const struct pack_node *map, const char *key);

/* Splits `<prefix><layer>.<tail>`. Returns the tail, or NULL. */
const char *pack_state_layer(const char *name, const char *prefix, int64_t *out_layer);

void pack_state_check_copies(struct state_layout *layout);
void pack_state_check_sums(struct state_layout *layout);
void pack_state_check_architecture(struct state_layout *layout);
void pack_state_check_manifest(struct state_layout *layout);

/* Reads the headers. True if they are sound enough to be the truth for the two checks below. */
bool pack_state_check_weights(struct state_layout *layout);
void pack_state_check_counts(struct state_layout *layout);
void pack_state_check_labels(struct state_layout *layout);

/* The tensors against each other and the encoder's configuration. True if all agree. */
bool pack_state_check_shapes(struct state_layout *layout);

#endif
