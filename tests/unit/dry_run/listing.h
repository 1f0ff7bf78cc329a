/* Packs whose graphs are listings, as support/graph_text.h reads them. */
#ifndef PACK_TESTS_DRY_RUN_LISTING_H
#define PACK_TESTS_DRY_RUN_LISTING_H

#include "support/findings.h"

struct listed_pack {
    struct {
        const char *name, *text; /* in a JSON file, `'` stands for `"` */
    } files[5];
};

/* Up to two replacements, each of the first match in the pack's files, and the one finding that
 * they give; none if `rule` is NULL. */
struct edit {
    const struct listed_pack *pack;
    const char *old, *replacement;
    const char *rule, *text;
    const char *at; /* text on the finding's line of the first file, or NULL */
    const char *other_old, *other_replacement;
};

/* `edit` may be NULL. */
const char *listing_write(const struct listed_pack *pack, const struct edit *edit);

void expect_edit(const struct edit *edit);

#define TEST_EDITS(table)                                                                          \
    TEST_EACH(table, PACK_COUNT_OF(table##_edits))                                                 \
    {                                                                                              \
        expect_edit(&table##_edits[_i]);                                                           \
    }

/* GenAI decoders: one of GroupQueryAttention with a shared buffer, one of standard operators. */
extern const struct listed_pack fused_decoder, standard_decoder;

#endif
