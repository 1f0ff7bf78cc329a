/* The numbers of the dry run: sizes of axes and elements of small tensors. Each is unknown, or is
 * known together with where it came from. */
#ifndef PACK_INFER_NUM_H
#define PACK_INFER_NUM_H

#include "format/onnx/graph.h"

enum pack_origin_kind {
    PACK_ORIGIN_LITERAL,   /* a constant of an operator's definition, which nobody can edit */
    PACK_ORIGIN_GIVEN,     /* from the caller, with its `tag` */
    PACK_ORIGIN_FED,       /* entered the graph at the input `name`; `from[0]` says from where */
    PACK_ORIGIN_DECLARED,  /* the fixed size that the input `name` declares */
    PACK_ORIGIN_STORED,    /* of the initializer or constant `name` */
    PACK_ORIGIN_ATTRIBUTE, /* the attribute `name` of `node`, or its default */
    PACK_ORIGIN_DERIVED,   /* computed from both of `from` */
};

struct pack_origin {
    enum pack_origin_kind kind;
    int axis; /* whose size it is; PACK_UNKNOWN for the value of an element or attribute */
    const struct pack_graph *graph; /* that has `name` */
    const char *name;
    union {
        const void *tag;
        const struct pack_origin *from[2];
        struct {
            const struct pack_graph_body *body;
            const struct pack_graph_node *node;
        };
    };
};

/* Known exactly if it has an origin, so a zeroed one is unknown. */
struct pack_num {
    union {
        int64_t value;
        double real; /* in a tensor of floats */
    };
    const struct pack_origin *origin;
};

extern const struct pack_origin pack_origin_literal;

#define PACK_NUM_UNKNOWN ((struct pack_num){.origin = NULL})
#define PACK_NUM(literal) ((struct pack_num){.value = (literal), .origin = &pack_origin_literal})

struct pack_num pack_num_given(struct pack_arena *arena, int64_t value, const void *tag);

/* Each is false if a number is unknown, so that an unknown fails no condition. */
static inline bool pack_num_is(struct pack_num num, int64_t value)
{
    return num.origin && num.value == value;
}

static inline bool pack_num_differ(struct pack_num left, struct pack_num right)
{
    return left.origin && right.origin && left.value != right.value;
}

static inline bool pack_num_less(struct pack_num left, struct pack_num right)
{
    return left.origin && right.origin && left.value < right.value;
}

bool pack_num_leaves_remainder(struct pack_num dividend, struct pack_num divisor); /* or by 0 */

/* The first that is known. */
static inline struct pack_num pack_num_or(struct pack_num first, struct pack_num second)
{
    return first.origin ? first : second;
}

/* A value computed from two numbers; unknown if either is. */
struct pack_num pack_num_derive(struct pack_arena *arena, int64_t value, struct pack_num left,
                                struct pack_num right);

/* Unknown on overflow and on division by 0. Division rounds towards 0; `ceil_div`, upwards. */
struct pack_num pack_num_add(struct pack_arena *arena, struct pack_num left, struct pack_num right);
struct pack_num pack_num_sub(struct pack_arena *arena, struct pack_num left, struct pack_num right);
struct pack_num pack_num_mul(struct pack_arena *arena, struct pack_num left, struct pack_num right);
struct pack_num pack_num_div(struct pack_arena *arena, struct pack_num left, struct pack_num right);
struct pack_num pack_num_ceil_div(struct pack_arena *arena, struct pack_num left,
                                  struct pack_num right);
struct pack_num pack_num_min(struct pack_num left, struct pack_num right);
struct pack_num pack_num_max(struct pack_num left, struct pack_num right);

/* The first few distinct origins of a number that are neither literal nor derived. One that was
 * fed is followed by those that it had before. */
struct pack_origin_list {
    const struct pack_origin *items[16];
    size_t count;
};
struct pack_origin_list pack_num_origins(struct pack_num num);

/* "axis 1 of the initializer `w`"; NULL unless it is fed, declared, stored or an attribute. */
const char *pack_origin_format(struct pack_arena *arena, const struct pack_origin *origin);

#endif
