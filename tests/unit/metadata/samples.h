/* The documents of testdata/metadata, and defects planted in them. */
#ifndef PACK_TESTS_METADATA_SAMPLES_H
#define PACK_TESTS_METADATA_SAMPLES_H

#include "support/findings.h"

#define SAMPLES "testdata/metadata"
#define METADATA "inference_metadata.yaml"

extern const struct pack_validate_options metadata_only;

/* A fresh pack that holds only this document. */
const char *pack_of_sample(const char *sample);
const struct pack_sink *validate_text(const char *text);

#define TEST_MUTATIONS(table, sample)                                                              \
    TEST_EACH(planted_in_##table, PACK_COUNT_OF(table))                                            \
    {                                                                                              \
        expect_mutation(pack_of_sample(sample), METADATA, &(table)[_i], &metadata_only);           \
    }

#endif
