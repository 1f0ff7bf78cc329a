/* Packed and padded tensors, and what may share a call. */
#include "samples.h"

static const struct mutation padded[] = {
    {"batch-companion-unknown", NULL, "valid_lengths: audio_lengths", "valid_lengths: audio_length",
     "did you mean `audio_lengths`?", NULL},
    {"batch-companion-invalid", NULL, "valid_lengths: audio_lengths", "valid_lengths: audio",
     "itself", NULL},
    {"batch-companion-invalid", NULL, "valid_lengths: audio_lengths", "valid_lengths: prompt",
     "must be int64[batch]", "  prompt:"},
    {"batch-padding-invalid", NULL, "dimension: frames", "dimension: time", "not a symbol", NULL},
    {"batch-padding-invalid", NULL, "dimension: frames", "dimension: batch", "request axis", NULL},
    {"batch-padding-invalid", NULL, "audio_lengths}]",
     "audio_lengths}, {dimension: frames, valid_lengths: audio_lengths}]", "twice", NULL},
    {"batch-lengths-mismatch", NULL, "valid: audio_lengths", "valid: other_lengths",
     "are `audio_lengths`", NULL},
};
TEST_MUTATIONS(padded, "current.yaml")

static const struct mutation packed[] = {
    {"batch-packing-invalid", "wet:\n", "axis: 0", "axis: 1", "axis 1", NULL},
    {"batch-packing-invalid", "wet:\n", "[{offsets: starts, owner: owners, extent: preserved}]",
     "[]", "0 levels", NULL},
    {"batch-packing-invalid", "wet:\n", "offsets: starts", "offsets: owners", "twice", NULL},
    {"batch-packing-invalid", "wet:\n", "[clips, 4]", "[items, 4]", "packs `items`",
     "extent: preserved"},
    {"batch-packing-invalid", NULL, "shape: [bounds]", "shape: [clips]", "both have", "levels:"},
    {"batch-companion-invalid", NULL, "offsets: starts", "offsets: hints", "rank 1", "  hints:"},
    {"batch-companion-invalid", NULL, "name: owners}",
     "name: owners}\n        externally_suppliable: true", "`owner`", "externally_suppliable"},
    {"batch-extent-invalid", NULL, ", extent: preserved", "", "needs an `extent`", NULL},
    {"batch-extent-invalid", NULL, "preserved", "produced", "output ports", NULL},
    {"batch-extent-invalid", "dry:\n", "owners}]", "owners, extent: preserved}]", "input port",
     NULL},
};
TEST_MUTATIONS(packed, "current.yaml")

static const struct mutation capacity[] = {
    {"batch-capacity-invalid", NULL, "[bins]", "[bin]", "did you mean `bins`?", NULL},
    {"batch-capacity-invalid", NULL, "[bins]", "[bins, bins]", "twice", NULL},
    {"batch-capacity-invalid", NULL, "[bins]", "[]", "neither", "  mel:"},
    {"batch-capacity-invalid", NULL, "[batch, frames],", "[frames, batch],", "starts with `frames`",
     NULL},
    {"batch-capacity-invalid", NULL, "[batch, frames],", "[],", "no `dimensions`", NULL},
    {"batch-capacity-invalid", NULL, "4096", "0", "`max_total`", NULL},
    {"batch-capacity-invalid", NULL, "64}", "64}\n          - {dimensions: [clips], max_total: 9}",
     "two budgets", "max_total: 9"},
    {"batch-capacity-invalid", NULL, "64}", "64}\n          uniform_dimensions: [clips]",
     "cannot be uniform", "uniform_dimensions: [clips]"},
    {"batch-capacity-invalid", "mixer:\n",
     "batch_capacity:\n          budgets:\n          - {dimensions: [clips], max_total: 64}",
     "batch_capacity: {}", "no budget bounds `clips`", NULL},
};
TEST_MUTATIONS(capacity, "current.yaml")
