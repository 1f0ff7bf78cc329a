/* Why a reader could not make sense of a file. Readers only describe; whoever needs the file
 * decides whether that is a finding, a failure or nothing. */
#ifndef PACK_DIAG_PROBLEM_H
#define PACK_DIAG_PROBLEM_H

#include "diag/sink.h"

enum pack_problem_kind {
    PACK_PROBLEM_NONE,
    PACK_PROBLEM_UNREADABLE,  /* the bytes could not be had */
    PACK_PROBLEM_MALFORMED,   /* they break the format */
    PACK_PROBLEM_LIMIT,       /* they go beyond a stated limit, which the message names */
    PACK_PROBLEM_UNSUPPORTED, /* they may be sound, but use something that is not implemented */
};

struct pack_problem {
    enum pack_problem_kind kind;
    struct pack_span span;
    const char *message; /* the cause, without the file's name */
};

/* Keeps the first problem only. Returns false, so that a reader can return it. */
bool pack_problem_set(struct pack_arena *arena, struct pack_problem *problem,
                      enum pack_problem_kind kind, struct pack_span span, const char *format, ...)
    PACK_PRINTF(5, 6);

/* Reports a problem under `rule` (a limit under `limit-exceeded`), or lists the file as not checked
 * if it is unsupported. One with no line of its own points at `claim`, if that has one. Returns the
 * finding, if any. */
struct pack_diag *pack_report_problem(struct pack_sink *sink, const struct pack_rule *rule,
                                      const struct pack_problem *problem, struct pack_span claim);

/* The same as a failure: PACK_UNSUPPORTED or PACK_INVALID; PACK_OK if there is no problem. */
enum pack_status pack_problem_status(const struct pack_problem *problem,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
