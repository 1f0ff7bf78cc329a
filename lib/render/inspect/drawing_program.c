/* Draws a workflow: a box for each invocation, and an arrow wherever one reads what another wrote.
 * To fit a page, constants are left out, state that a step hands back to itself is named in its
 * box, state that many steps read is named on its loop, and one arrow stands for all the state that
 * a loop's setup prepares. */
#include "inspect/steps.h"
#include "render/inspect/drawing.h"

enum {
    MOST_READERS_DRAWN = 3 /* of one cell; with more, its arrows would cross everything */
};

struct loop {
    const struct loop *outer;
    struct pack_box *setup, *body; /* `setup` may be NULL */
};

struct reading {
    struct pack_box *box;
    struct pack_ref ref;
    const char *port;        /* or NULL */
    const struct loop *loop; /* whose body holds the reader, or NULL */
};

/* What is known of one value. */
struct origin {
    struct pack_box *box;
    const struct loop *loop; /* that carries it, for a cell */
    size_t readers;
    const struct pack_box *first_reader, *last_reader;
};

struct painter {
    struct pack_drawing *drawing;
    struct pack_box *outermost;
    const struct pack_model_facts *model;
    struct origin *origins; /* by slot */
    PACK_VEC(struct reading) readings;
    struct pack_map outputs;
    struct pack_box *inputs, *inputs_reader; /* the newest box of inputs, and whom it feeds */
};

static void draw_steps(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                       const struct pack_steps *steps);

static const char *title(const struct painter *painter, struct pack_ref ref)
{
    return pack_draw_name(painter->drawing->arena, pack_value_title(painter->model->program, ref));
}

static struct pack_box *source_of(const struct painter *painter, struct pack_ref ref)
{
    return ref.value ? painter->origins[ref.value->slot].box : NULL;
}

static void note_reading(struct painter *painter, struct reading reading)
{
    if (!reading.ref.value)
        return;
    struct origin *origin = &painter->origins[reading.ref.value->slot];
    origin->first_reader = origin->readers ? origin->first_reader : reading.box;
    origin->readers += origin->last_reader != reading.box;
    origin->last_reader = reading.box;
    PACK_APPEND(painter->drawing->arena, painter->readings, reading);
}

static void note_writing(struct painter *painter, struct pack_box *box, struct pack_ref ref)
{
    if (ref.value)
        painter->origins[ref.value->slot].box = box;
}

static void draw_invokes(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                         const struct pack_step *steps, size_t count)
{
    const char *name = pack_invoke_title(painter->model->program, &steps->invoke);
    struct pack_box *box = pack_draw_component(painter->drawing, frame, name,
                                               pack_map_get(&painter->model->by_stage, name));
    for (size_t i = 0; i < count; i++) {
        PACK_EACH (input, steps[i].invoke.inputs)
            note_reading(painter, (struct reading){box, input->ref, input->port.text, loop});
        PACK_EACH (output, steps[i].invoke.outputs)
            note_writing(painter, box, output->ref);
    }
}

static void draw_loop(struct painter *painter, struct pack_box *frame, const struct loop *outer,
                      const struct pack_loop *source)
{
    struct pack_drawing *drawing = painter->drawing;
    struct loop *loop = PACK_NEW(drawing->arena, struct loop);
    loop->outer = outer;
    if (source->setup.count) {
        loop->setup = pack_draw_box(drawing, frame, PACK_BOX_FRAME, "setup");
        draw_steps(painter, loop->setup, outer, &source->setup);
    }
    loop->body = pack_draw_box(
        drawing, frame, PACK_BOX_FRAME,
        pack_format(drawing->arena, "loop while %s", title(painter, source->continue_when)));
    PACK_EACH (carry, source->carries) {
        if (carry->self.value)
            painter->origins[carry->self.value->slot].loop = loop;
    }
    draw_steps(painter, loop->body, loop, &source->body);
    PACK_EACH (carry, source->carries) {
        struct pack_box *writer = source_of(painter, carry->next);
        size_t readers = carry->self.value ? painter->origins[carry->self.value->slot].readers : 0;
        if (writer && (!readers || readers > MOST_READERS_DRAWN))
            pack_folds_add(&writer->names, title(painter, carry->self), "");
    }
}

static void draw_branch(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                        const struct pack_branch *branch)
{
    struct pack_drawing *drawing = painter->drawing;
    const char *predicate = title(painter, branch->predicate);
    PACK_EACH (arm, branch->arms) {
        const char *label = !arm->key.text
                                ? "otherwise"
                                : pack_format(drawing->arena, "if %s is %s", predicate,
                                              pack_draw_name(drawing->arena, arm->key.text));
        draw_steps(painter, pack_draw_box(drawing, frame, PACK_BOX_FRAME, label), loop,
                   &(struct pack_steps){arm->step, .count = arm->step != NULL});
    }
    if (!branch->phis.count)
        return;
    struct pack_box *choice = pack_draw_box(drawing, frame, PACK_BOX_CHOICE,
                                            pack_format(drawing->arena, "by %s", predicate));
    note_reading(painter, (struct reading){choice, branch->predicate, NULL, loop});
    PACK_EACH (phi, branch->phis) {
        for (size_t i = 0; i < branch->arms.count && phi->sources; i++)
            note_reading(painter,
                         (struct reading){choice, phi->sources[i], phi->self.name.text, loop});
        note_writing(painter, choice, phi->self);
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
    note_reading(painter, (struct reading){box, emit->value, NULL, loop});
    note_reading(painter, (struct reading){box, emit->when, "when", loop});
    note_reading(painter, (struct reading){box, emit->valid_length, "length", loop});
}

static void draw_steps(struct painter *painter, struct pack_box *frame, const struct loop *loop,
                       const struct pack_steps *steps)
{
    for (size_t at = 0, count; at < steps->count; at += count) {
        const struct pack_step *step = &steps->items[at];
        count = pack_steps_alike(painter->model->program, steps, at);
        if (step->kind == PACK_STEP_SEQUENCE)
            draw_steps(painter, frame, loop, &step->sequence);
        else if (step->kind == PACK_STEP_INVOKE)
            draw_invokes(painter, frame, loop, step, count);
        else if (step->kind == PACK_STEP_LOOP)
            draw_loop(painter, frame, loop, &step->loop);
        else if (step->kind == PACK_STEP_BRANCH)
            draw_branch(painter, frame, loop, &step->branch);
        else if (step->kind == PACK_STEP_EMIT)
            draw_emit(painter, loop, &step->emit);
    }
}

/* The inputs that a step is the first to read share a box beside it. */
static void connect_input(struct painter *painter, struct pack_ref ref, struct pack_box *reader)
{
    if (!source_of(painter, ref)) {
        if (painter->inputs_reader != reader)
            painter->inputs =
                pack_draw_box(painter->drawing, painter->outermost, PACK_BOX_INPUT, "");
        painter->inputs_reader = reader;
        pack_folds_add(&painter->inputs->names, title(painter, ref), "");
        note_writing(painter, painter->inputs, ref);
    }
    pack_draw_arrow(painter->drawing, source_of(painter, ref), reader, PACK_ARROW_VALUE, NULL);
}

static void connect(struct painter *painter, struct pack_ref ref, struct pack_box *reader,
                    enum pack_arrow_kind kind, const char *name)
{
    if (ref.value && ref.value->kind == PACK_VALUE_INPUT) {
        if (ref.value->input && ref.value->input->source != PACK_SOURCE_LITERAL)
            connect_input(painter, ref, reader);
    } else if (source_of(painter, ref)) {
        pack_draw_arrow(painter->drawing, source_of(painter, ref), reader, kind, name);
    }
}

static bool is_within(const struct loop *loop, const struct loop *other)
{
    while (loop && loop != other)
        loop = loop->outer;
    return loop != NULL;
}

/* Returns the value that the cell starts from, if that is still to be connected. */
static struct pack_ref connect_cell(struct painter *painter, const struct reading *reading,
                                    struct pack_ref cell)
{
    const struct origin *origin = &painter->origins[cell.value->slot];
    const struct pack_carry *carry = cell.value->carry;
    const struct loop *loop = origin->loop;
    const char *name = title(painter, cell);
    if (!is_within(reading->loop, loop)) {
        connect(painter, carry->next, reading->box, PACK_ARROW_VALUE, name);
        return (struct pack_ref){0};
    }
    if (origin->readers > MOST_READERS_DRAWN) {
        pack_folds_add(&loop->body->names, name, "");
        if (reading->box != origin->first_reader)
            return (struct pack_ref){0};
    } else if (source_of(painter, carry->next) == reading->box) {
        pack_folds_add(&reading->box->names, name, "");
    } else {
        connect(painter, carry->next, reading->box, PACK_ARROW_CARRY, name);
    }
    const struct pack_box *first = source_of(painter, carry->initial);
    if (!first || first->frame != loop->setup)
        return carry->initial;
    pack_draw_arrow(painter->drawing, loop->setup, loop->body, PACK_ARROW_VALUE, "initial state");
    return (struct pack_ref){0};
}

/* The cell of an inner loop may start from that of an outer one, which is defined before it. */
static void connect_reading(struct painter *painter, const struct reading *reading)
{
    struct pack_ref ref = reading->ref;
    size_t before = SIZE_MAX;
    while (ref.value && ref.value->carry && ref.value->slot < before) {
        before = ref.value->slot;
        ref = connect_cell(painter, reading, ref);
    }
    connect(painter, ref, reading->box, PACK_ARROW_VALUE, reading->port);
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
    PACK_EACH (item, model->components) {
        const struct pack_component_facts *component = *item;
        if (pack_component_is_model(component) &&
            !(component->stage && component->stage->invocations))
            pack_draw_component(drawing, frame, component->part->name, component);
    }
}
