/* Draws a workflow: a box for each invocation, and an arrow wherever one reads what another wrote.
 * To fit a page, constants are left out, and state that many steps read is named on its loop. */
#include "report/inspect/drawing.h"

enum {
    MOST_INPUT_NAMES = 3,
    MOST_READERS_DRAWN = 3, /* of one cell; with more, its arrows would cross everything */
};

struct reading {
    const struct pack_box *box;
    const struct pack_value *value;
    const struct loop *loop; /* whose body holds the reader, or NULL */
};

struct loop {
    const struct loop *outer;
    struct pack_box *frame;
    const struct pack_step *step;
};

/* What is known of one value. */
struct origin {
    struct pack_box *box;
    struct loop *loop; /* that carries it, for a cell */
    size_t readers;
    const struct pack_box *last_reader;
};

struct input_box {
    struct pack_box *box;
    const struct pack_box *reader;
    struct pack_folds names;
};

struct painter {
    struct pack_drawing *drawing;
    struct pack_box *outermost;
    const struct pack_model_facts *model;
    struct origin *origins; /* by slot */
    PACK_VEC(struct reading) readings;
    PACK_VEC(struct loop *) loops;
    struct pack_map outputs;
    PACK_VEC(struct input_box) inputs;
};

static void draw_step(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                      const struct pack_step *step);

static void note_reading(struct painter *painter, const struct pack_box *box,
                         const struct loop *loop, struct pack_ref ref)
{
    if (!ref.value)
        return;
    struct origin *origin = &painter->origins[ref.value->slot];
    origin->readers += origin->last_reader != box;
    origin->last_reader = box;
    PACK_APPEND(painter->drawing->arena, painter->readings, (struct reading){box, ref.value, loop});
}

static void draw_steps(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                       const struct pack_steps *steps)
{
    PACK_EACH (step, *steps)
        draw_step(painter, frame, loop, step);
}

static void draw_invoke(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                        const struct pack_invoke *invoke)
{
    const char *name = invoke->component_name.text;
    struct pack_box *box = pack_draw_component(painter->drawing, frame, name,
                                               pack_map_get(&painter->model->by_stage, name));
    PACK_EACH (input, invoke->inputs)
        note_reading(painter, box, loop, input->ref);
    PACK_EACH (output, invoke->outputs) {
        if (output->ref.value)
            painter->origins[output->ref.value->slot].box = box;
    }
}

static void draw_loop(struct painter *painter, struct pack_box *frame, const struct loop *outer,
                      const struct pack_step *step)
{
    struct pack_drawing *drawing = painter->drawing;
    if (step->loop.setup.count)
        draw_steps(painter, pack_draw_box(drawing, frame, PACK_BOX_FRAME, "setup"), outer,
                   &step->loop.setup);
    const char *title =
        pack_format(drawing->arena, "loop while %s",
                    pack_draw_name(drawing->arena, step->loop.continue_when.name.text));
    struct loop *loop = PACK_NEW(drawing->arena, struct loop);
    *loop = (struct loop){outer, pack_draw_box(drawing, frame, PACK_BOX_FRAME, title), step};
    PACK_APPEND(drawing->arena, painter->loops, loop);
    PACK_EACH (carry, step->loop.carries) {
        if (carry->self.value)
            painter->origins[carry->self.value->slot].loop = loop;
    }
    draw_steps(painter, loop->frame, loop, &step->loop.body);
}

static void draw_branch(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                        const struct pack_branch *branch)
{
    struct pack_drawing *drawing = painter->drawing;
    const char *predicate = pack_draw_name(drawing->arena, branch->predicate.name.text);
    PACK_EACH (arm, branch->arms) {
        const char *title = !arm->key.text
                                ? "otherwise"
                                : pack_format(drawing->arena, "if %s is %s", predicate,
                                              pack_draw_name(drawing->arena, arm->key.text));
        if (arm->step)
            draw_step(painter, pack_draw_box(drawing, frame, PACK_BOX_FRAME, title), loop,
                      arm->step);
    }
    struct pack_box *choice = pack_draw_box(drawing, frame, PACK_BOX_CHOICE,
                                            pack_format(drawing->arena, "by %s", predicate));
    note_reading(painter, choice, loop, branch->predicate);
    PACK_EACH (phi, branch->phis) {
        for (size_t i = 0; i < branch->arms.count && phi->sources; i++)
            note_reading(painter, choice, loop, phi->sources[i]);
        if (phi->self.value)
            painter->origins[phi->self.value->slot].box = choice;
    }
}

static void draw_emit(struct painter *painter, const struct loop *loop,
                      const struct pack_emit *emit)
{
    struct pack_arena *arena = painter->drawing->arena;
    const char *name = pack_draw_name(arena, emit->output_name.text);
    struct pack_box *box = pack_map_get(&painter->outputs, name);
    if (!box) {
        box = pack_draw_box(painter->drawing, painter->outermost, PACK_BOX_OUTPUT, name);
        pack_map_put(arena, &painter->outputs, name, box);
    }
    note_reading(painter, box, loop, emit->value);
    note_reading(painter, box, loop, emit->when);
    note_reading(painter, box, loop, emit->valid_length);
}

static void draw_step(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                      const struct pack_step *step)
{
    if (step->kind == PACK_STEP_SEQUENCE)
        draw_steps(painter, frame, loop, &step->sequence);
    else if (step->kind == PACK_STEP_INVOKE)
        draw_invoke(painter, frame, loop, &step->invoke);
    else if (step->kind == PACK_STEP_LOOP)
        draw_loop(painter, frame, loop, step);
    else if (step->kind == PACK_STEP_BRANCH)
        draw_branch(painter, frame, loop, &step->branch);
    else if (step->kind == PACK_STEP_EMIT)
        draw_emit(painter, loop, &step->emit);
}

/* The inputs that a step is the first to read share a box beside it. */
static void draw_input(struct painter *painter, const struct pack_value *value,
                       const struct pack_box *reader)
{
    struct pack_drawing *drawing = painter->drawing;
    size_t count = painter->inputs.count;
    if (!count || painter->inputs.items[count - 1].reader != reader) {
        struct pack_box *box = pack_draw_box(drawing, painter->outermost, PACK_BOX_INPUT, "");
        PACK_APPEND(drawing->arena, painter->inputs,
                    (struct input_box){box, reader, {.arena = drawing->arena}});
    }
    struct input_box *input = &painter->inputs.items[painter->inputs.count - 1];
    const char *name = value->name.text;
    name += pack_starts_with(name, "request.") ? sizeof "request." - 1 : 0;
    pack_folds_add(&input->names, pack_draw_name(drawing->arena, name), "");
    painter->origins[value->slot].box = input->box;
}

static void connect(struct painter *painter, const struct pack_value *value,
                    const struct pack_box *reader, bool carried, const char *name)
{
    if (!value)
        return;
    bool is_input = value->kind == PACK_VALUE_INPUT && value->input;
    if (is_input && value->input->source == PACK_SOURCE_LITERAL)
        return;
    if (is_input && !painter->origins[value->slot].box)
        draw_input(painter, value, reader);
    const struct pack_box *from = painter->origins[value->slot].box;
    if (from)
        pack_draw_arrow(painter->drawing, from, reader, carried, is_input ? NULL : name);
}

static bool is_within(const struct loop *loop, const struct loop *other)
{
    while (loop && loop != other)
        loop = loop->outer;
    return loop != NULL;
}

static bool is_widely_read(const struct painter *painter, const struct pack_value *cell)
{
    return cell && painter->origins[cell->slot].readers > MOST_READERS_DRAWN;
}

/* A cell of an inner loop may start from, or feed, a cell of an outer one. */
static void connect_reading(struct painter *painter, const struct reading *reading)
{
    const struct pack_value *value = reading->value;
    const char *name = value->binding ? value->binding->port.text : value->name.text;
    while (value && value->kind == PACK_VALUE_CELL && value->carry) {
        const struct pack_carry *carry = value->carry;
        bool inside = is_within(reading->loop, painter->origins[value->slot].loop);
        if (inside && is_widely_read(painter, value))
            return;
        connect(painter, carry->next.value, reading->box, inside, value->name.text);
        if (!inside)
            return;
        const struct pack_value *initial = carry->initial.value;
        value = initial && initial->slot < value->slot ? initial : NULL;
    }
    connect(painter, value, reading->box, false, name);
}

static void name_shared_state(const struct painter *painter, const struct loop *loop)
{
    struct pack_arena *arena = painter->drawing->arena;
    struct pack_folds names = {.arena = arena};
    PACK_EACH (carry, loop->step->loop.carries) {
        if (is_widely_read(painter, carry->self.value))
            pack_folds_add(&names, pack_draw_name(arena, carry->self.name.text), "");
    }
    if (names.count)
        loop->frame->label = pack_format(arena, "%s\n(many steps read %s)", loop->frame->label,
                                         pack_folds_join(&names, MOST_INPUT_NAMES, ", "));
}

void pack_draw_program(struct pack_drawing *drawing, struct pack_box *frame,
                       const struct pack_model_facts *model)
{
    const struct pack_program *program = model->program;
    struct painter painter = {drawing, frame, .model = model};
    painter.origins = PACK_NEW_ARRAY(drawing->arena, struct origin, program->values.count);
    draw_steps(&painter, frame, NULL, &program->steps);
    PACK_EACH (reading, painter.readings)
        connect_reading(&painter, reading);
    PACK_EACH (input, painter.inputs)
        input->box->label = pack_folds_join(&input->names, MOST_INPUT_NAMES, "\n");
    PACK_EACH (loop, painter.loops)
        name_shared_state(&painter, *loop);
    PACK_EACH (item, model->components) {
        const struct pack_component_facts *component = *item;
        if (pack_component_is_model(component) &&
            !(component->stage && component->stage->invocations))
            pack_draw_component(drawing, frame, component->part->name, component);
    }
}
