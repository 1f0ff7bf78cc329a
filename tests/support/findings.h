/* Validating packs in tests. Each rule that a test expects is logged, and `make test` fails if some
 * rule never is. */
#ifndef PACK_TESTS_FINDINGS_H
#define PACK_TESTS_FINDINGS_H

#include "check/validate.h"
#include "support/files.h"

/* `options` may be NULL. */
const struct pack_sink *test_validate(const char *path,
                                      const struct pack_validate_options *options);

/* No error and no warning. */
void expect_clean(const struct pack_sink *sink);

/* Some finding has this rule, this line (unless 0), and `text` (unless NULL) in its message or
 * help. */
const struct pack_diag *expect_finding(const struct pack_sink *sink, const char *rule,
                                       uint32_t line, const char *text);

/* The same, and there is no other error or warning. */
const struct pack_diag *expect_only(const struct pack_sink *sink, const char *rule, uint32_t line,
                                    const char *text);

/* One defect, planted by test_replace(), and the one finding it must give. */
struct mutation {
    const char *rule;
    const char *anchor, *old, *replacement;
    const char *text; /* in the finding, or NULL */
    const char *at;   /* text on the finding's line; NULL when that is the edited line */
};

/* Requires `file` of the pack in `directory` to pass, plants the defect, and requires the finding.
 */
void expect_mutation(const char *directory, const char *file, const struct mutation *mutation,
                     const struct pack_validate_options *options);

#endif
