/* What a reader could not make of a file, as a finding. Each file is reported once. */
#ifndef PACK_CHECK_DOCUMENT_H
#define PACK_CHECK_DOCUMENT_H

#include "check/check.h"

/* True if there is no problem. */
bool pack_require_no_problem(struct pack_check *check, const struct pack_file *file,
                             const struct pack_problem *problem, struct pack_span claim,
                             const struct pack_rule *rule);

/* As pack_require_file(), for the tree of a YAML or JSON file. */
const struct pack_node *pack_require_document(struct pack_check *check, struct pack_file *file,
                                              struct pack_span claim, const char *what,
                                              const struct pack_rule *syntax_rule);

#endif
