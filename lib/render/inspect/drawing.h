/* A pack's data flow as boxes and arrows, for Graphviz and Mermaid to lay out. Labels are inert,
 * except that a newline separates their lines. */
#ifndef PACK_RENDER_INSPECT_DRAWING_H
#define PACK_RENDER_INSPECT_DRAWING_H

#include "inspect/fold.h"
#include "render/inspect/formats.h"

enum pack_box_kind {
    PACK_BOX_INPUT,
    PACK_BOX_OUTPUT,
    PACK_BOX_MODEL, /* a component that holds weights */
    PACK_BOX_STEP,  /* a policy graph, or a step of the host */
    PACK_BOX_CHOICE,
    PACK_BOX_FRAME, /* around other boxes */
};

struct pack_box {
    size_t id; /* in the order of the steps */
    enum pack_box_kind kind;
    const char *title;
    struct pack_folds names; /* its ports; the state a step updates, or a loop's steps share */
    const struct pack_box *frame;
    PACK_VEC(struct pack_box *) children; /* of a frame */
    bool placed;                          /* an arrow ties it to a neighbour in its frame */
};

enum pack_arrow_kind {
    PACK_ARROW_VALUE,
    PACK_ARROW_CARRY,  /* into the next turn of a loop */
    PACK_ARROW_UNSEEN, /* only stacks two boxes */
};

struct pack_arrow {
    const struct pack_box *from, *to;
    enum pack_arrow_kind kind;
    struct pack_folds names;
};

struct pack_drawing {
    struct pack_arena *arena;
    struct pack_box page; /* the outermost frame */
    size_t box_count;
    PACK_VEC(struct pack_arrow *) arrows;
    struct pack_map arrow_index;
};

/* The fill and outline colours of each kind of box. */
extern const char *const pack_box_colors[PACK_BOX_FRAME + 1][2];

struct pack_drawing *pack_draw(struct pack_arena *arena, const struct pack_facts *facts);

/* For those who fill a drawing. */
struct pack_box *pack_draw_box(struct pack_drawing *drawing, struct pack_box *frame,
                               enum pack_box_kind kind, const char *title);
struct pack_box *pack_draw_component(struct pack_drawing *drawing, struct pack_box *frame,
                                     const char *name, const struct pack_component_facts *facts);
void pack_draw_program(struct pack_drawing *drawing, struct pack_box *frame,
                       const struct pack_model_facts *model);

/* Arrows between the same two boxes become one. `name` may be NULL. */
void pack_draw_arrow(struct pack_drawing *drawing, struct pack_box *from, struct pack_box *to,
                     enum pack_arrow_kind kind, const char *name);

const char *pack_draw_name(struct pack_arena *arena, const char *name); /* short and inert */
const char *pack_box_label(const struct pack_box *box);
const char *pack_arrow_label(const struct pack_arrow *arrow);

/* An arrow of a frame runs from its last box, or to its first. */
const struct pack_box *pack_box_end(const struct pack_box *box, bool last);

#endif
