#include "diag/problem.h"

#include "diag/rules/limit.def"

bool pack_problem_set(struct pack_arena *arena, struct pack_problem *problem,
                      enum pack_problem_kind kind, struct pack_span span, const char *format, ...)
{
    if (problem->kind != PACK_PROBLEM_NONE)
        return false;
    va_list args;
    va_start(args, format);
    *problem = (struct pack_problem){kind, span, pack_vformat(arena, format, args)};
    va_end(args);
    return false;
}

static const char *file_of(const struct pack_problem *problem)
{
    return problem->span.file ? problem->span.file : ".";
}

struct pack_diag *pack_report_problem(struct pack_sink *sink, const struct pack_rule *rule,
                                      const struct pack_problem *problem, struct pack_span claim)
{
    if (problem->kind == PACK_PROBLEM_NONE)
        return NULL;
    if (problem->kind == PACK_PROBLEM_UNSUPPORTED) {
        pack_not_checked(sink, file_of(problem), "%s", problem->message);
        return NULL;
    }
    if (problem->kind == PACK_PROBLEM_LIMIT)
        rule = &pack_rule_limit_exceeded;
    if (problem->span.line)
        return pack_report(sink, rule, problem->span, "%s", problem->message);
    struct pack_diag *diag = pack_report(sink, rule, claim.line ? claim : problem->span, "`%s`: %s",
                                         file_of(problem), problem->message);
    return pack_diag_about(sink, diag, problem->span.file, NULL);
}

enum pack_status pack_problem_status(const struct pack_problem *problem, struct pack_error *error)
{
    if (problem->kind == PACK_PROBLEM_NONE)
        return PACK_OK;
    if (problem->span.line)
        pack_error_set(error, "%s:%u:%u: %s", file_of(problem), problem->span.line,
                       problem->span.column, problem->message);
    else
        pack_error_set(error, "%s: %s", file_of(problem), problem->message);
    return problem->kind == PACK_PROBLEM_UNSUPPORTED ? PACK_UNSUPPORTED : PACK_INVALID;
}
