/* A faster way through the long, regular parts of a file, such as a tokenizer's vocabulary.
 *
 * Between two entries of a list or object, each function offers `take` the entries that follow, for
 * as long as they are plainly written and it returns true. The first one that is not taken stays
 * for pack_json_next(), which therefore reports every error and place. */
#ifndef PACK_DOC_JSON_ROWS_H
#define PACK_DOC_JSON_ROWS_H

#include "doc/json_scan.h"

enum {
    PACK_JSON_PAIRS = 16
};

/* Items such as `["a", "b"]`, up to PACK_JSON_PAIRS at a time, with two texts for each. This `take`
 * returns how many pairs it took. */
void pack_json_take_pairs(struct pack_json_scanner *scanner,
                          size_t (*take)(void *context, const struct pack_slice *texts,
                                         size_t pairs),
                          void *context);

/* Members such as `"a": 7`, with numbers of up to seven digits. */
void pack_json_take_counts(struct pack_json_scanner *scanner,
                           bool (*take)(void *context, struct pack_slice key, uint32_t count),
                           void *context);

#endif
