/* The inside of the schema checker: a compiled schema, and the state of one walk over a tree. */
#ifndef PACK_DOC_SCHEMA_WALK_H
#define PACK_DOC_SCHEMA_WALK_H

#include "doc/schema.h"

#define PACK_KIND_BIT(kind) (1U << (kind))
#define PACK_ANY_KIND (PACK_KIND_BIT(PACK_NODE_MAP + 1) - 1)

enum {
    PACK_SCHEMA_MOST_PROPERTIES = 128,
    PACK_SCHEMA_SLIP = 2, /* the most edits that make a word a slip of the pen */
};

struct pack_schemas {
    const struct pack_schema **items;
    size_t count, capacity;
};

struct pack_schema_property {
    const char *name;
    const struct pack_schema *schema;
    bool required;
};

struct pack_schema {
    const char *description;
    const struct pack_node *annotations; /* of one that is `marked` */
    unsigned kinds;                      /* a bit for each kind of node that `type` allows */
    bool forbidden, lax, advisory, grows, marked, has_default;
    bool has_bounds, has_logic; /* spare most nodes those passes */

    const struct pack_node *choices, *constant, *minimum, *maximum, *above;
    const struct pack_node *min_length, *min_items, *max_items, *min_properties, *pattern;
    const void *compiled_pattern;

    struct pack_schema_property *properties;
    size_t property_count;
    const struct pack_schema *additional, *items;

    const struct pack_schema *reference, *negation, *condition, *then, *otherwise;
    struct pack_schemas all, any;
};

/* Where a node sits, back to the root. */
struct pack_schema_place {
    const struct pack_schema_place *parent;
    const struct pack_node *key; /* NULL for an item */
    size_t index;
};

struct pack_schema_walk {
    struct pack_sink *sink;
    const struct pack_schema_options *options;
    bool exact;             /* inside a branch chosen by a `const` property */
    bool trial;             /* only adding up `cost`: nothing is reported or changed */
    bool strict;            /* a trial in which warnings cost too, and marks are gathered */
    size_t cost;            /* of the departures so far */
    size_t reports;         /* so far, repeats included */
    struct pack_map placed; /* what has been reported, since aliases lead to one node many times */
};

/* A walk that is no trial runs on a copy of the tree, and may mark and repair any node of it. */
static inline struct pack_node *pack_schema_own(const struct pack_node *node)
{
    return (struct pack_node *)node;
}

void pack_schema_visit(struct pack_schema_walk *walk, const struct pack_schema *schema,
                       const struct pack_node *node, const struct pack_schema_place *place);
void pack_schema_visit_map(struct pack_schema_walk *walk, const struct pack_schema *schema,
                           const struct pack_node *map, const struct pack_schema_place *place);
void pack_schema_visit_bounds(struct pack_schema_walk *walk, const struct pack_schema *schema,
                              const struct pack_node *node, const struct pack_schema_place *place);

/* How far the node is from the schema; 0 if it conforms. */
size_t pack_schema_try(const struct pack_schema_walk *walk, const struct pack_schema *schema,
                       const struct pack_node *node);

/* Adds up a departure, and tells whether it is worth wording: not in a trial, not twice. */
bool pack_schema_depart(struct pack_schema_walk *walk, const struct pack_node *at, size_t cost);
void pack_schema_reject(const struct pack_schema_walk *walk, const struct pack_node *node);

const struct pack_rule *pack_schema_rule(const struct pack_schema_walk *walk,
                                         const struct pack_rule *specific);

/* "`pipeline.workflow.steps[2]`", or "the document". */
const char *pack_schema_where(const struct pack_schema_walk *walk,
                              const struct pack_schema_place *place);

/* The key that a node is the value of, or else the node: where to report on it as a whole. */
const struct pack_node *pack_schema_head(const struct pack_node *node,
                                         const struct pack_schema_place *place);

/* Lists a key or a value that an incomplete schema lacks as not checked. */
void pack_schema_unknown_here(const struct pack_schema_walk *walk, const struct pack_node *word,
                              const struct pack_schema_place *place);

/* Reports that `node` is none of `allowed`. */
void pack_schema_report_choice(struct pack_schema_walk *walk, const struct pack_node *node,
                               const struct pack_schema_place *place,
                               const struct pack_strings *allowed);

#endif
