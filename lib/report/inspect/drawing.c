/* The parts of a drawing, and the drawing of components that no workflow ties together. */
#include "report/inspect/drawing.h"

#include "report/terminal.h"

enum {
    LONGEST_NAME = 48,
    MOST_ARROW_NAMES = 1,
    MOST_PORT_NAMES = 6,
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
                               enum pack_box_kind kind, const char *label)
{
    struct pack_box *box = PACK_NEW(drawing->arena, struct pack_box);
    *box = (struct pack_box){++drawing->box_count, kind, .label = label};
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
    label = pack_format(arena, "%s\n%s", label, pack_format_size(arena, facts->part->bytes));
    return pack_draw_box(drawing, frame, PACK_BOX_MODEL, label);
}

void pack_draw_arrow(struct pack_drawing *drawing, const struct pack_box *from,
                     const struct pack_box *to, bool carried, const char *name)
{
    struct pack_arena *arena = drawing->arena;
    const char *key = pack_format(arena, "%zu %zu %d", from->id, to->id, carried);
    struct pack_arrow *arrow = pack_map_get(&drawing->arrow_index, key);
    if (!arrow) {
        arrow = PACK_NEW(arena, struct pack_arrow);
        *arrow = (struct pack_arrow){from, to, carried, {.arena = arena}};
        pack_map_put(arena, &drawing->arrow_index, key, arrow);
        PACK_APPEND(arena, drawing->arrows, arrow);
    }
    if (name)
        pack_folds_add(&arrow->names, pack_draw_name(arena, name), "");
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

static void draw_loose_ports(const struct wiring *wiring, const struct pack_box *box,
                             enum pack_box_kind kind, const struct pack_folds *names)
{
    if (!names->count)
        return;
    const struct pack_box *ports = pack_draw_box(wiring->drawing, wiring->frame, kind,
                                                 pack_folds_join(names, MOST_PORT_NAMES, "\n"));
    bool in = kind == PACK_BOX_INPUT;
    pack_draw_arrow(wiring->drawing, in ? ports : box, in ? box : ports, false, NULL);
}

static void draw_ports(const struct wiring *wiring, const struct pack_box *box,
                       const struct pack_component_facts *component)
{
    struct pack_arena *arena = wiring->drawing->arena;
    struct pack_folds inputs = {.arena = arena}, outputs = {.arena = arena};
    PACK_EACH (port, component->inputs) {
        const struct pack_box *from = pack_map_get(&wiring->producers, port->name);
        if (from && from != box)
            pack_draw_arrow(wiring->drawing, from, box, false, port->name);
        else
            pack_folds_add(&inputs, pack_draw_name(arena, port->name), "");
    }
    PACK_EACH (port, component->outputs) {
        const struct pack_box *to = pack_map_get(&wiring->consumers, port->name);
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
    const struct pack_box **boxes =
        PACK_NEW_ARRAY(arena, const struct pack_box *, model->components.count);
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

struct pack_drawing *pack_draw(struct pack_arena *arena, const struct pack_facts *facts)
{
    struct pack_drawing *drawing = PACK_NEW(arena, struct pack_drawing);
    drawing->arena = arena;
    PACK_EACH (model, facts->models) {
        struct pack_box *frame = &drawing->page;
        if (facts->models.count > 1)
            frame = pack_draw_box(drawing, frame, PACK_BOX_FRAME,
                                  pack_draw_name(arena, model->unit->directory->path));
        if (model->program)
            pack_draw_program(drawing, frame, model);
        else
            draw_by_port_names(drawing, frame, model);
    }
    return drawing;
}
