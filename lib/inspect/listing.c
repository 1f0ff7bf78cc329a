/* A workflow as a short indented listing: one line for each step. */
#include <string.h>

#include "inspect/facts.h"
#include "inspect/fold.h"
#include "inspect/steps.h"

enum {
    LINE_WIDTH = 92 /* which a line passes only to show one name of each list */
};

struct lister {
    struct pack_arena *arena;
    const struct pack_program *program;
    struct pack_listing *listing;
};

static void list_steps(const struct lister *lister, const struct pack_steps *steps, int depth);

static const char *title(const struct lister *lister, struct pack_ref ref)
{
    return pack_value_title(lister->program, ref);
}

static void add_line(const struct lister *lister, int depth, const char *head, const char *rest)
{
    PACK_APPEND(lister->arena, *lister->listing, (struct pack_listing_line){depth, head, rest});
}

static const char *fitted(const struct pack_folds *names, int width)
{
    const char *text = pack_folds_join(names, 1, ", ");
    for (size_t shown = 2; shown < names->count; shown++) {
        const char *longer = pack_folds_join(names, shown, ", ");
        if (width < 0 || strlen(longer) > (size_t)width)
            break;
        text = longer;
    }
    return text;
}

static int room_after(int depth, const char *text)
{
    return LINE_WIDTH - 2 * depth - (int)strnlen(text, LINE_WIDTH);
}

static void list_invokes(const struct lister *lister, const struct pack_step *steps, size_t count,
                         int depth)
{
    struct pack_folds inputs = {.arena = lister->arena}, outputs = {.arena = lister->arena};
    for (size_t i = 0; i < count; i++) {
        PACK_EACH (binding, steps[i].invoke.inputs)
            pack_folds_add(&inputs, title(lister, binding->ref), "");
        PACK_EACH (binding, steps[i].invoke.outputs)
            pack_folds_add(&outputs, title(lister, binding->ref), "");
    }
    const char *name = pack_invoke_title(lister->program, &steps->invoke);
    int room = room_after(depth, name);
    const char *results = fitted(&outputs, room / 2);
    const char *arguments = fitted(&inputs, room - (int)strnlen(results, LINE_WIDTH));
    add_line(lister, depth, name,
             pack_format(lister->arena, "(%s)%s%s", arguments, *results ? " -> " : "", results));
}

static void list_loop(const struct lister *lister, const struct pack_loop *loop, int depth)
{
    if (loop->setup.count)
        add_line(lister, depth, "setup", "");
    list_steps(lister, &loop->setup, depth + 1);
    add_line(lister, depth, "loop",
             pack_format(lister->arena, " while %s, at most %s times",
                         title(lister, loop->continue_when), title(lister, loop->max_iterations)));
    list_steps(lister, &loop->body, depth + 1);
    struct pack_folds cells = {.arena = lister->arena};
    PACK_EACH (carry, loop->carries)
        pack_folds_add(&cells, title(lister, carry->self), "");
    if (cells.count)
        add_line(lister, depth + 1, "carry",
                 pack_format(lister->arena, " %s", fitted(&cells, room_after(depth, "carry"))));
}

static void list_branch(const struct lister *lister, const struct pack_branch *branch, int depth)
{
    PACK_EACH (arm, branch->arms) {
        if (arm->key.text)
            add_line(lister, depth, "if",
                     pack_format(lister->arena, " %s is %s", title(lister, branch->predicate),
                                 arm->key.text));
        else
            add_line(lister, depth, "otherwise", "");
        list_steps(lister, &(struct pack_steps){arm->step, .count = arm->step != NULL}, depth + 1);
    }
}

static void list_emit(const struct lister *lister, const struct pack_emit *emit, int depth)
{
    static const char *const modes[] = {
        [PACK_EMIT_REPLACE] = "replace",   [PACK_EMIT_APPEND] = "append",
        [PACK_EMIT_EVENT] = "event",       [PACK_EMIT_RETRACT] = "retract",
        [PACK_EMIT_FINALIZE] = "finalize",
    };
    const char *value = emit->value.name.text ? title(lister, emit->value) : "";
    add_line(lister, depth, "emit",
             pack_format(lister->arena, " %s%s-> %s (%s)", value, *value ? " " : "",
                         emit->output_name.text ? emit->output_name.text : "?", modes[emit->mode]));
}

static void list_steps(const struct lister *lister, const struct pack_steps *steps, int depth)
{
    for (size_t at = 0, count; at < steps->count; at += count) {
        const struct pack_step *step = &steps->items[at];
        count = pack_steps_alike(lister->program, steps, at);
        if (step->kind == PACK_STEP_SEQUENCE)
            list_steps(lister, &step->sequence, depth);
        else if (step->kind == PACK_STEP_LOOP)
            list_loop(lister, &step->loop, depth);
        else if (step->kind == PACK_STEP_BRANCH)
            list_branch(lister, &step->branch, depth);
        else if (step->kind == PACK_STEP_INVOKE)
            list_invokes(lister, step, count, depth);
        else if (step->kind == PACK_STEP_EMIT)
            list_emit(lister, &step->emit, depth);
        else
            add_line(lister, depth, "?", " a step that could not be read");
    }
}

struct pack_listing pack_list_workflow(struct pack_arena *arena, const struct pack_program *program)
{
    struct pack_listing listing = {0};
    list_steps(&(struct lister){arena, program, &listing}, &program->steps, 0);
    return listing;
}
