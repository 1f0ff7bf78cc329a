/* What is to be said of one validated pack. Every format of `validate` renders this. */
#ifndef PACK_RENDER_OUTCOME_H
#define PACK_RENDER_OUTCOME_H

#include "check/validate.h"
#include "render/excerpt.h"

/* Rule ids and families. It decides what is shown and counted, never what is analysed. */
struct pack_filter {
    struct pack_strings select, ignore;
    bool strict; /* a warning makes the pack invalid */
};

bool pack_filter_shows(const struct pack_filter *filter, const struct pack_rule *rule);

struct pack_place {
    struct pack_span span;
    const char *path;    /* as the user would name it from the working directory */
    const char *on_disk; /* the nearest file or folder that exists: for an entry, its archive */
    bool in_place;       /* `on_disk` is the span's own file, so its lines apply */
    struct pack_excerpt excerpt;
    const char *label; /* of a related place */
};

/* Replaces the bytes of its place. */
struct pack_finding_edit {
    struct pack_place place;
    const char *text;
};

struct pack_finding {
    const struct pack_rule *rule;
    enum pack_severity severity;
    const char *message, *help;
    struct pack_place place;
    PACK_VEC(struct pack_place) related;
    PACK_VEC(struct pack_finding_edit) edits; /* that `fix` would make, by file and offset */
    bool fails;                               /* it makes the pack invalid */
    size_t more;                              /* like findings that it stands for, besides itself */
};

struct pack_outcome {
    const char *path;
    const char *revision;                   /* the commit of a hub repository, or NULL */
    const char *failure;                    /* why the pack could not be examined at all, or NULL */
    enum pack_status status;                /* its exit code */
    PACK_VEC(struct pack_finding) findings; /* by file and place */
    size_t counts[PACK_ERROR + 1];          /* by severity */
    size_t mendable;                        /* findings with edits */
    size_t hidden;                          /* by the filter */
    PACK_VEC(struct pack_tally) checked;
    PACK_VEC(struct pack_unchecked) unchecked;
};

struct pack_outcomes {
    struct pack_outcome *items;
    size_t count;
};

/* Copies all that it needs into `arena`, so that the validation and its files can be let go. */
struct pack_outcome pack_outcome_of(struct pack_arena *arena,
                                    const struct pack_validation *validation,
                                    const struct pack_filter *filter, const char *option_prefix);

/* "valid", "invalid" or "undetermined". */
const char *pack_outcome_verdict(const struct pack_outcome *outcome);

/* The exit code of a call that covers them all. */
enum pack_status pack_outcomes_status(struct pack_outcomes outcomes);

/* The message, with the number of like findings that it stands for. */
const char *pack_finding_message(struct pack_arena *arena, const struct pack_finding *finding);

/* "path:line:column", or the path alone. */
const char *pack_place_name(struct pack_arena *arena, const struct pack_place *place);

#endif
