/* Types, taken apart into claims so that a conflict can be traced to its cause.
 *
 * Each declaration and graph port is a site, which claims a dtype, a rank and the size of some
 * axes. A value's type is a set of such claims, not all from one site, since a graph can pass a
 * size from an input to an output. Wherever a value flows, claims meet and agree or conflict.
 * Nothing is reported until all have met: a claim that conflicts with everything it meets is the
 * one at fault, and where each side agrees with some other claim, it is the wiring between them. */
#ifndef PACK_CHECK_WORKFLOW_CLAIMS_H
#define PACK_CHECK_WORKFLOW_CLAIMS_H

#include "check/workflow/checker.h"

enum pack_facet {
    PACK_FACET_DTYPE,
    PACK_FACET_RANK,
    PACK_FACET_SIZE,
    PACK_FACET_ROW_AXIS,
};

struct pack_claim {
    struct pack_site *site;
    enum pack_facet facet;
    int axis; /* of a size */
    int64_t value;
    bool from_graph;
    size_t agreements, conflicts;
    int64_t rival;     /* the value of the last claim that it conflicted with */
    const char *cause; /* once it has been found at fault */
};

/* Each is NULL where nothing is claimed. */
struct pack_claims {
    struct pack_claim *dtype, *rank, *row_axis;
    struct pack_claim **sizes; /* as many as the rank */
};

struct pack_site {
    const struct pack_stage *stage;       /* of a port */
    const void *identity;                 /* with `stage`, its key among the sites */
    const char *kind, *name;              /* "cell", "key_0" */
    const struct pack_contract *contract; /* or NULL */
    const struct pack_graph_port *actual; /* or NULL */
    struct pack_claims claims;
};

/* A place where a value flows into something that has a type. */
struct pack_meeting {
    struct pack_name value; /* as named there */
    struct pack_claims given, wanted;
    const struct pack_site *target; /* NULL when the value meets another case of a branch */
    uint64_t free_axes;             /* a bit for each axis whose sizes may differ */
};

struct pack_conflict {
    struct pack_meeting meeting;
    struct pack_claim *given, *wanted;
    const char *swap; /* the cause, if another conflict mirrors this one */
};

struct pack_typing {
    struct pack_map sites;
    struct pack_claims *values; /* by slot */
    PACK_VEC(struct pack_conflict) conflicts;
};

/* Sites are made on first use. A port's is NULL if it is neither declared nor in a graph. */
struct pack_site *pack_site_of(struct pack_workflow_checker *checker,
                               const struct pack_contract *contract, const char *kind,
                               const char *name);
struct pack_site *pack_site_of_port(struct pack_workflow_checker *checker,
                                    const struct pack_stage *stage, enum pack_direction side,
                                    const char *name);

/* "cell `key_0`", or "input `mask` of `model`" with the name of its graph, if that has the port. */
const char *pack_site_describe(struct pack_workflow_checker *checker, const struct pack_site *site);

/* Where the document makes the claim; zeroed if only a graph does. */
struct pack_span pack_claim_span(const struct pack_claim *claim);

/* The claim's value, or PACK_UNKNOWN if it is NULL or in any conflict. */
int64_t pack_claim_settled(const struct pack_claim *claim);

int pack_claims_rank(const struct pack_claims *claims); /* 0 when unknown */

/* The bit of `free_axes` for an axis; none if it is unknown or out of range. */
uint64_t pack_axis_bit(int64_t axis);

/* Records agreements and the first conflict. Returns whether the types are compatible. */
bool pack_claims_meet(struct pack_workflow_checker *checker, const struct pack_meeting *meeting);

/* The type that the claims add up to. Its other dimensions take their symbols from the site. */
struct pack_type pack_claims_type(struct pack_workflow_checker *checker,
                                  const struct pack_claims *claims);

/* Reports the conflicts in dtype, rank and size, one finding for each cause. */
void pack_report_conflicts(struct pack_workflow_checker *checker);

/* What a value that steers a step must be. */
enum pack_control_use {
    PACK_CONTROL_COUNT,      /* one integer */
    PACK_CONTROL_ROW_COUNTS, /* an integer, or one for each row */
    PACK_CONTROL_ROW_FLAGS,  /* a bool, or one for each row */
    PACK_CONTROL_SELECTOR,   /* one bool or integer */
};

/* Whether the claims fit; true as far as they are unknown or disputed. `use` is where the value is
 * named, and `purpose` a phrase such as "`max_iterations`". */
bool pack_check_workflow_control(struct pack_workflow_checker *checker,
                                 const struct pack_claims *claims, struct pack_name use,
                                 enum pack_control_use control, const struct pack_rule *rule,
                                 const char *purpose);

/* The same for a reference, which may be unresolved. */
bool pack_check_workflow_control_ref(struct pack_workflow_checker *checker,
                                     const struct pack_ref *ref, enum pack_control_use control,
                                     const struct pack_rule *rule, const char *purpose);

/* Whether a value can have more than one element, as far as that is known. */
bool pack_claims_allow_many(const struct pack_sink *sink, const struct pack_claims *claims);

#endif
