/* The rule catalogue: one table, kept as one file per family under diag/rules/. It feeds findings,
 * `explain`, SARIF and the manual. Include a family's file to declare its rules. */
#ifndef PACK_DIAG_RULE_H
#define PACK_DIAG_RULE_H

#include <stdbool.h>
#include <stddef.h>

enum pack_severity {
    PACK_NOTE,
    PACK_WARNING,
    PACK_ERROR,
};

struct pack_rule {
    const char *id;              /* `family-name`; never changes once released */
    enum pack_severity severity; /* usual; a finding may be milder where its context says so */
    const char *summary;         /* the defect, in lower case, on one line */
    const char *reason;          /* sentences: what goes wrong for the user */
    const char *example;         /* lines that fail, shown verbatim */
    const char *remedy;          /* sentences */
};

/* A row of the table: PACK_RULE(symbol, id, severity, summary, reason, example, remedy). */
#define PACK_RULE(symbol, ...) extern const struct pack_rule pack_rule_##symbol;

size_t pack_rule_count(void);
const struct pack_rule *pack_rule_at(size_t index); /* grouped by family */
const struct pack_rule *pack_rule_find(const char *id);

/* Whether `selector` is the rule's id, or a prefix of it that ends at a hyphen. */
bool pack_rule_matches(const struct pack_rule *rule, const char *selector);

const char *pack_severity_name(enum pack_severity severity);

#endif
