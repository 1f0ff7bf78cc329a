/* Packs sketched as text: a manifest, and graphs that are only a signature. */
#ifndef PACK_TESTS_GENAI_SKETCH_H
#define PACK_TESTS_GENAI_SKETCH_H

#include "support/findings.h"

/* A graph is written "name:type name:type -> name:type", with types such as `int64[b,s]`. In a JSON
 * file, `'` stands for `"`. */
struct sketch {
    struct {
        const char *name, *text;
    } files[6];
};

/* One edit of one file of a sound sketch, and the one finding that it gives; none if `rule` is
 * NULL. A NULL `replacement` leaves the file out. */
struct defect {
    const char *rule;
    const struct sketch *sketch;
    const char *file; /* NULL for the first */
    const char *old, *replacement;
    const char *text;   /* in the finding */
    const char *at;     /* text on the finding's line of the first file, or NULL */
    const char *target; /* for --target, or NULL */
    enum {
        USUAL,
        WARNS,
        FAILS
    } severity;
};

/* `defect` may be NULL. */
const char *sketch_write(const struct sketch *sketch, const struct defect *defect);

void expect_defect(const struct defect *defect);

#define TEST_DEFECTS(table)                                                                        \
    TEST_EACH(table##_give_one_finding_each, PACK_COUNT_OF(table))                                 \
    {                                                                                              \
        expect_defect(&(table)[_i]);                                                               \
    }

extern const struct sketch text_pack, draft_pack, combined_pack, convolution_pack, hybrid_pack,
    vision_pack, pipeline_pack, whisper_pack, ryzen_pack;

#endif
