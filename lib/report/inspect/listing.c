/* A workflow as a short indented listing: one line for each step. */
#include <string.h>

#include "report/inspect/facts.h"
#include "report/inspect/fold.h"

enum {
    LIST_WIDTH = 44
}; /* that one list of names may take on a line */

struct lister {
    struct pack_arena *arena;
    struct pack_listing *listing;
};

static void list_step(const struct lister *lister, const struct pack_step *step, int depth);

static const char *text_of(struct pack_name name)
{
    return name.text ? name.text : "?";
}

static void add_line(const struct lister *lister, int depth, const char *head, const char *rest)
{
    PACK_APPEND(lister->arena, *lister->listing, (struct pack_listing_line){depth, head, rest});
}

/* As many of the names as fit, and at least one. */
static const char *fitted(const struct pack_folds *names)
{
    size_t shown = 0, width = 0;
    while (shown < names->count && (width += strlen(names->items[shown]->name) + 2) <= LIST_WIDTH)
        shown++;
    return pack_folds_join(names, shown ? shown : 1, ", ");
}

static const char *bound_values(const struct lister *lister, const struct pack_bindings *bindings)
{
    struct pack_folds names = {.arena = lister->arena};
    PACK_EACH (binding, *bindings)
        pack_folds_add(&names, text_of(binding->ref.name), "");
    return fitted(&names);
}

static void list_steps(const struct lister *lister, const struct pack_steps *steps, int depth)
{
    PACK_EACH (step, *steps)
        list_step(lister, step, depth);
}

static void list_loop(const struct lister *lister, const struct pack_loop *loop, int depth)
{
    if (loop->setup.count)
        add_line(lister, depth, "setup", "");
    list_steps(lister, &loop->setup, depth + 1);
    add_line(lister, depth, "loop",
             pack_format(lister->arena, " while %s, at most %s times",
                         text_of(loop->continue_when.name), text_of(loop->max_iterations.name)));
    list_steps(lister, &loop->body, depth + 1);
    struct pack_folds cells = {.arena = lister->arena};
    PACK_EACH (carry, loop->carries)
        pack_folds_add(&cells, text_of(carry->self.name), "");
    if (cells.count)
        add_line(lister, depth + 1, "carry",
                 pack_format(lister->arena, " %s", pack_folds_join(&cells, 10, ", ")));
}

static void list_branch(const struct lister *lister, const struct pack_branch *branch, int depth)
{
    PACK_EACH (arm, branch->arms) {
        if (arm->key.text)
            add_line(lister, depth, "if",
                     pack_format(lister->arena, " %s is %s", text_of(branch->predicate.name),
                                 arm->key.text));
        else
            add_line(lister, depth, "otherwise", "");
        if (arm->step)
            list_step(lister, arm->step, depth + 1);
    }
}

static void list_step(const struct lister *lister, const struct pack_step *step, int depth)
{
    static const char *const modes[] = {"replace", "append", "event", "retract", "finalize"};
    if (step->kind == PACK_STEP_SEQUENCE)
        list_steps(lister, &step->sequence, depth);
    else if (step->kind == PACK_STEP_LOOP)
        list_loop(lister, &step->loop, depth);
    else if (step->kind == PACK_STEP_BRANCH)
        list_branch(lister, &step->branch, depth);
    else if (step->kind == PACK_STEP_INVOKE)
        add_line(lister, depth, text_of(step->invoke.component_name),
                 pack_format(lister->arena, "(%s)%s%s", bound_values(lister, &step->invoke.inputs),
                             step->invoke.outputs.count ? " -> " : "",
                             bound_values(lister, &step->invoke.outputs)));
    else if (step->kind == PACK_STEP_EMIT)
        add_line(lister, depth, "emit",
                 pack_format(lister->arena, " %s -> %s (%s)", text_of(step->emit.value.name),
                             text_of(step->emit.output_name), modes[step->emit.mode]));
    else
        add_line(lister, depth, "?", " a step that could not be read");
}

struct pack_listing pack_list_workflow(struct pack_arena *arena, const struct pack_program *program)
{
    struct pack_listing listing = {0};
    list_steps(&(struct lister){arena, &listing}, &program->steps, 0);
    return listing;
}
