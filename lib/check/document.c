#include "check/document.h"

bool pack_require_no_problem(struct pack_check *check, const struct pack_file *file,
                             const struct pack_problem *problem, struct pack_span claim,
                             const struct pack_rule *rule)
{
    if (problem->kind != PACK_PROBLEM_NONE && pack_check_first_report(check, file->path))
        pack_report_problem(check->sink, rule, problem, claim);
    return problem->kind == PACK_PROBLEM_NONE;
}

const struct pack_node *pack_require_document(struct pack_check *check, struct pack_file *file,
                                              struct pack_span claim, const char *what,
                                              const struct pack_rule *syntax_rule)
{
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_document *document = pack_document_read(file);
    pack_require_no_problem(check, file, &document->problem, claim, syntax_rule);
    return document->root;
}
