/* The parts of a drawing, and the drawing of components that no workflow ties together. */
#include "render/inspect/drawing.h"

#include "base/terminal.h"

enum {
    LONGEST_NAME = 48,
    MOST_ARROW_NAMES = 1,
    MOST_STATE_NAMES = 2,
    MOST_PORT_NAMES = 5,
};

const char *const pack_box_colors[][2] = {
    [PACK_BOX_INPUT] = {"#e6f4ea", "#3c8d52"},  [PACK_BOX_OUTPUT] = {"#fef0d5", "#c2830f"},
    [PACK_BOX_MODEL] = {"#cfe2fb", "#2563b0"},  [PACK_BOX_STEP] = {"#ffffff", "#6b7280"},
    [PACK_BOX_CHOICE] = {"#f1e7fb", "#7c4dad"}, [PACK_BOX_FRAME] = {"#f7f8fa", "#b6bcc6"},
};

const char *pack_draw_name(struct pack_arena *arena, const char *name)
{
    return pack_abridged(arena, name ? name : "?", LONGEST_NAME);
}

struct pack_box *pack_draw_box(struct pack_drawing *drawing, struct pack_box *frame,
                               enum pack_box_kind kind, const char *title)
{
    struct pack_box *box = PACK_NEW(drawing->arena, struct pack_box);
    *box = (struct pack_box){
        ++drawing->box_count, kind, title, {.arena = drawing->arena}, .frame = frame};
    PACK_APPEND(drawing->arena, frame->children, box);
    return box;
}

struct pack_box *pack_draw_component(struct pack_drawing *drawing, struct pack_box *frame,
                                     const char *name, const struct pack_component_facts *facts)
{
    struct pack_arena *arena = drawing->arena;
    const char *label = pack_draw_name(arena, name);
    if (!facts || !pack_component_is_model(facts))
        return pack_draw_box(drawing, frame, PACK_BOX_STEP, label);
    if (facts->part->bytes)
        label = pack_format(arena, "%s\n%s", label, pack_format_size(arena, facts->part->bytes));
    return pack_draw_box(drawing, frame, PACK_BOX_MODEL, label);
}

void pack_draw_arrow(struct pack_drawing *drawing, struct pack_box *from, struct pack_box *to,
                     enum pack_arrow_kind kind, const char *name)
{
    struct pack_arena *arena = drawing->arena;
    const char *key = pack_format(arena, "%zu %zu %d", from->id, to->id, kind);
    struct pack_arrow *arrow = pack_map_get(&drawing->arrow_index, key);
    if (!arrow) {
        arrow = PACK_NEW(arena, struct pack_arrow);
        *arrow = (struct pack_arrow){from, to, kind, {.arena = arena}};
        pack_map_put(arena, &drawing->arrow_index, key, arrow);
        PACK_APPEND(arena, drawing->arrows, arrow);
    }
    if (from->frame == to->frame)
        from->placed = to->placed = true;
    if (name)
        pack_folds_add(&arrow->names, pack_draw_name(arena, name), "");
}

const char *pack_box_label(const struct pack_box *box)
{
    if (!box->names.count)
        return box->title;
    if (box->kind == PACK_BOX_INPUT || box->kind == PACK_BOX_OUTPUT)
        return pack_folds_join(&box->names, MOST_PORT_NAMES, "\n");
    bool is_loop = box->kind == PACK_BOX_FRAME;
    return pack_format(box->names.arena, is_loop ? "%s; many steps read %s" : "%s\nupdates %s",
                       box->title,
                       pack_folds_join(&box->names, MOST_STATE_NAMES, is_loop ? ", " : ",\n"));
}

const char *pack_arrow_label(const struct pack_arrow *arrow)
{
    return pack_folds_join(&arrow->names, MOST_ARROW_NAMES, "\n");
}

struct wiring {
    struct pack_drawing *drawing;
    struct pack_box *frame;
    struct pack_map producers, consumers; /* port name to box */
};

static void draw_loose_ports(const struct wiring *wiring, struct pack_box *box,
                             enum pack_box_kind kind, const struct pack_folds *names)
{
    if (!names->count)
        return;
    struct pack_box *ports = pack_draw_box(wiring->drawing, wiring->frame, kind, "");
    ports->names = *names;
    bool in = kind == PACK_BOX_INPUT;
    pack_draw_arrow(wiring->drawing, in ? ports : box, in ? box : ports, PACK_ARROW_VALUE, NULL);
}

static void draw_ports(const struct wiring *wiring, struct pack_box *box,
                       const struct pack_component_facts *component)
{
    struct pack_arena *arena = wiring->drawing->arena;
    struct pack_folds inputs = {.arena = arena}, outputs = {.arena = arena};
    PACK_EACH (port, component->inputs) {
        struct pack_box *from = pack_map_get(&wiring->producers, port->name);
        if (from && from != box)
            pack_draw_arrow(wiring->drawing, from, box, PACK_ARROW_VALUE, port->name);
        else
            pack_folds_add(&inputs, pack_draw_name(arena, port->name), "");
    }
    PACK_EACH (port, component->outputs) {
        struct pack_box *to = pack_map_get(&wiring->consumers, port->name);
        if (!to || to == box)
            pack_folds_add(&outputs, pack_draw_name(arena, port->name), "");
    }
    draw_loose_ports(wiring, box, PACK_BOX_INPUT, &inputs);
    draw_loose_ports(wiring, box, PACK_BOX_OUTPUT, &outputs);
}

/* The runtimes of these layouts join an output to the input of the same name. */
static void draw_by_port_names(struct pack_drawing *drawing, struct pack_box *frame,
                               const struct pack_model_facts *model)
{
    struct pack_arena *arena = drawing->arena;
    struct wiring wiring = {drawing, .frame = frame};
    struct pack_box **boxes = PACK_NEW_ARRAY(arena, struct pack_box *, model->components.count);
    for (size_t i = 0; i < model->components.count; i++) {
        const struct pack_component_facts *component = model->components.items[i];
        boxes[i] = pack_draw_component(drawing, frame, component->part->name, component);
        PACK_EACH (port, component->inputs)
            pack_map_put(arena, &wiring.consumers, port->name, boxes[i]);
        PACK_EACH (port, component->outputs)
            pack_map_put(arena, &wiring.producers, port->name, boxes[i]);
    }
    for (size_t i = 0; i < model->components.count; i++)
        draw_ports(&wiring, boxes[i], model->components.items[i]);
}

/* Left alone, the steps of a frame that no arrow ties together would all stand side by side. */
static void stack_loose_boxes(struct pack_drawing *drawing, const struct pack_box *frame)
{
    struct pack_box *above = NULL;
    PACK_EACH (child, frame->children) {
        struct pack_box *box = *child;
        stack_loose_boxes(drawing, box);
        if (box->placed || box->kind != PACK_BOX_STEP)
            continue;
        if (above)
            pack_draw_arrow(drawing, above, box, PACK_ARROW_UNSEEN, NULL);
        above = box;
    }
}

/* The loop that `run` makes for a decoder says nothing of a vision tower beside it. */
static bool program_tells_all(const struct pack_model_facts *model)
{
    size_t networks = 0;
    PACK_EACH (component, model->components)
        networks += pack_component_is_model(*component);
    return model->program && (model->program->workflow || networks == 1);
}

struct pack_drawing *pack_draw(struct pack_arena *arena, const struct pack_facts *facts)
{
    struct pack_drawing *drawing = PACK_NEW(arena, struct pack_drawing);
    drawing->arena = arena;
    PACK_EACH (model, facts->models) {
        struct pack_box *frame = &drawing->page;
        if (facts->models.count > 1)
            frame = pack_draw_box(drawing, frame, PACK_BOX_FRAME,
                                  pack_draw_name(arena, model->unit->directory->path));
        if (program_tells_all(model))
            pack_draw_program(drawing, frame, model);
        else
            draw_by_port_names(drawing, frame, model);
    }
    stack_loose_boxes(drawing, &drawing->page);
    return drawing;
}

const struct pack_box *pack_box_end(const struct pack_box *box, bool last)
{
    while (box->children.count)
        box = box->children.items[last ? box->children.count - 1 : 0];
    return box;
}
