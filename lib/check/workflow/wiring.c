/* Follows each cache through the steps. All layers have the same type, so a key crossed with a
 * value runs without complaint and gives nonsense. The aliases say which cell belongs where. */
#include "check/workflow/checker.h"

#include "diag/rules/cache.def"

struct wiring {
    struct pack_workflow_checker *checker;
    const struct pack_cell **holds;     /* by slot: the cell whose contents a value is */
    const struct pack_carry **carrying; /* by cell: its carry, while in that loop's body */
    const struct pack_binding **update; /* by cell: a result that updates it in that body */
    const struct pack_value **fed;      /* by cell: what its input port was last fed */
    const char **crossed;               /* by cell: the cause of a crossing that it has a part in */
};

static void walk_step(struct wiring *wiring, const struct pack_step *step);

static size_t index_of(const struct wiring *wiring, const struct pack_cell *cell)
{
    return (size_t)(cell - wiring->checker->program->cells.items);
}

static const struct pack_alias *alias_at(const struct wiring *wiring,
                                         const struct pack_stage *stage, enum pack_direction side,
                                         const char *port)
{
    const struct pack_alias *alias =
        pack_map_get(&pack_workflow_side(wiring->checker, stage, side)->aliases, port);
    return alias && !PACK_IS_BLAMED(wiring->checker->sink, alias) ? alias : NULL;
}

static bool has_sound_aliases(const struct wiring *wiring, const struct pack_cell *cell)
{
    const struct pack_cell_notes *notes = pack_workflow_cell(wiring->checker, cell);
    return cell->group && notes->aliases.count > 0 &&
           !PACK_IS_BLAMED(wiring->checker->sink, notes->aliases.items[0]);
}

static bool is_fixed(const struct pack_cell *cell)
{
    return pack_is_one_of(cell->group->kind.text, "cross_attention encoder");
}

static const char *describe_cell(const struct wiring *wiring, const struct pack_cell *cell)
{
    const struct pack_alias *alias = pack_workflow_cell(wiring->checker, cell)->aliases.items[0];
    return pack_format(wiring->checker->arena, "cell `%s` (`%s`)", cell->name.text,
                       alias->input.text);
}

/* Reports `ref` if it holds another cell than `wanted`. A swap, or a shift of all the layers, shows
 * in several places of one kind, and two swapped aliases in places of all kinds. */
static bool check_crossing(struct wiring *wiring, const struct pack_ref *ref,
                           const struct pack_cell *held, const struct pack_cell *wanted,
                           const char *verb)
{
    struct pack_workflow_checker *checker = wiring->checker;
    if (!held || held == wanted || held->group != wanted->group ||
        !has_sound_aliases(wiring, held) || !has_sound_aliases(wiring, wanted))
        return true;
    const char **one = &wiring->crossed[index_of(wiring, held)];
    const char **other = &wiring->crossed[index_of(wiring, wanted)];
    if (!*one || *one != *other)
        *one = *other = pack_cause_in(checker->sink, verb, held->group);
    struct pack_diag *diag =
        pack_report_cause(checker->sink, *one, &pack_rule_cache_crossed_wiring, ref->name.span,
                          "`%s` belongs to %s, but %s %s", ref->name.text,
                          describe_cell(wiring, held), verb, describe_cell(wiring, wanted));
    pack_diag_relate(checker->sink, diag, ref->value->name.span, "`%s` is defined here",
                     ref->name.text);
    pack_ref_blame(checker->sink, ref);
    return false;
}

/* A graph that makes the empty caches names each output after the port that it is for. */
static const struct pack_cell *cell_meant_for(const struct wiring *wiring,
                                              const struct pack_value *value,
                                              const struct pack_alias *alias)
{
    const struct pack_stage *maker = value->binding ? value->step->invoke.component : NULL;
    if (wiring->holds[value->slot] || !maker)
        return wiring->holds[value->slot];
    const struct pack_alias *namesake =
        alias_at(wiring, alias->component, PACK_INWARD, value->binding->port.text);
    const struct pack_map *made = &pack_workflow_side(wiring->checker, maker, PACK_OUTWARD)->bound;
    return namesake && pack_map_get(made, alias->input.text) ? namesake->cell : NULL;
}

static void check_input(struct wiring *wiring, const struct pack_binding *binding,
                        const struct pack_alias *alias)
{
    struct pack_workflow_checker *checker = wiring->checker;
    const struct pack_value *value = binding->ref.value;
    if (!check_crossing(wiring, &binding->ref, cell_meant_for(wiring, value, alias), alias->cell,
                        "is fed to the port of"))
        return;
    const struct pack_carry *carry = wiring->carrying[index_of(wiring, alias->cell)];
    wiring->fed[index_of(wiring, alias->cell)] = value;
    if (!carry || alias->read_only || is_fixed(alias->cell) || carry->self.value->reads > 0 ||
        !pack_workflow_precedes_loop(value, carry))
        return;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "stale input", alias->cell->group),
        &pack_rule_cache_stale, binding->ref.name.span,
        "input `%s` is fed `%s` on every trip, and never the cell `%s` that the loop updates",
        binding->port.text, value->name.text, alias->cell->name.text);
    pack_diag_help(checker->sink, diag, "feed it `%s`", alias->cell->name.text);
    pack_ref_blame(checker->sink, &binding->ref);
}

static void walk_invoke(struct wiring *wiring, const struct pack_invoke *invoke)
{
    const struct pack_stage *stage = invoke->component;
    if (!stage)
        return;
    PACK_EACH (binding, invoke->inputs) {
        const struct pack_alias *alias = alias_at(wiring, stage, PACK_INWARD, binding->port.text);
        if (alias && binding->ref.value)
            check_input(wiring, binding, alias);
    }
    PACK_EACH (binding, invoke->outputs) {
        const struct pack_alias *alias = alias_at(wiring, stage, PACK_OUTWARD, binding->port.text);
        if (!alias || !binding->ref.value)
            continue;
        wiring->holds[binding->ref.value->slot] = alias->cell;
        if (!alias->read_only)
            wiring->update[index_of(wiring, alias->cell)] = binding;
    }
}

static void check_carried(struct wiring *wiring, const struct pack_ref *ref,
                          const struct pack_cell *cell, const char *verb)
{
    if (ref->value)
        check_crossing(wiring, ref, wiring->holds[ref->value->slot], cell, verb);
}

/* A cell changes in place where input and output must share a buffer, and what an encoder gave does
 * not change at all. */
static bool needs_update(const struct pack_cell *cell)
{
    return !pack_streq(cell->group->aliasing.text, "required") && !is_fixed(cell);
}

static void start_carry(struct wiring *wiring, const struct pack_carry *carry)
{
    struct pack_workflow_checker *checker = wiring->checker;
    const struct pack_cell *cell = carry->cell;
    const struct pack_binding *update = wiring->update[index_of(wiring, cell)];
    check_carried(wiring, &carry->initial, cell, "initialises");
    wiring->holds[carry->self.value->slot] = cell;
    wiring->carrying[index_of(wiring, cell)] = carry;
    wiring->update[index_of(wiring, cell)] = NULL;
    if (!update || update->ref.value->reads > 0 ||
        !pack_ref_trusted(checker->sink, &carry->initial) || !needs_update(cell) ||
        carry->initial.value != wiring->fed[index_of(wiring, cell)])
        return;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "stale start", cell->group),
        &pack_rule_cache_stale, carry->initial.name.span,
        "cell `%s` starts as `%s`, so what the output `%s` has added before the loop is lost",
        cell->name.text, carry->initial.name.text, update->port.text);
    pack_diag_help(checker->sink, diag, "start it as `%s`", update->ref.name.text);
}

static void end_carry(struct wiring *wiring, const struct pack_carry *carry)
{
    struct pack_workflow_checker *checker = wiring->checker;
    const struct pack_cell *cell = carry->cell;
    const struct pack_binding *update = wiring->update[index_of(wiring, cell)];
    wiring->carrying[index_of(wiring, cell)] = NULL;
    check_carried(wiring, &carry->next, cell, "is carried into");
    if (!update || !pack_workflow_carry_is_constant(checker->sink, carry) || !needs_update(cell))
        return;
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "stale carry", cell->group),
        &pack_rule_cache_stale, carry->next.name.span,
        "cell `%s` is set to `%s` after every trip, so the output `%s` never reaches it",
        cell->name.text, carry->next.name.text, update->port.text);
    pack_diag_help(checker->sink, diag, "carry `%s`", update->ref.name.text);
    pack_ref_blame(checker->sink, &carry->next);
}

static void walk_steps(struct wiring *wiring, const struct pack_steps *steps)
{
    PACK_EACH (step, *steps)
        walk_step(wiring, step);
}

static bool carries_cache(const struct pack_carry *carry)
{
    return carry->cell && carry->cell->group && !carry->self.value->broken;
}

static void walk_loop(struct wiring *wiring, const struct pack_loop *loop)
{
    walk_steps(wiring, &loop->setup);
    PACK_EACH (carry, loop->carries) {
        if (carries_cache(carry))
            start_carry(wiring, carry);
    }
    walk_steps(wiring, &loop->body);
    PACK_EACH (carry, loop->carries) {
        if (carries_cache(carry))
            end_carry(wiring, carry);
    }
}

static void walk_branch(struct wiring *wiring, const struct pack_branch *branch)
{
    PACK_EACH (arm, branch->arms)
        walk_step(wiring, arm->step);
    PACK_EACH (phi, branch->phis) {
        const struct pack_cell *held = NULL;
        for (size_t arm = 0; arm < branch->arms.count; arm++) {
            const struct pack_ref *source = &phi->sources[arm];
            if (held)
                check_carried(wiring, source, held, "is joined with");
            else if (source->value)
                held = wiring->holds[source->value->slot];
        }
        wiring->holds[phi->self.value->slot] = held;
    }
}

static void walk_step(struct wiring *wiring, const struct pack_step *step)
{
    if (step->kind == PACK_STEP_SEQUENCE)
        walk_steps(wiring, &step->sequence);
    else if (step->kind == PACK_STEP_INVOKE)
        walk_invoke(wiring, &step->invoke);
    else if (step->kind == PACK_STEP_LOOP)
        walk_loop(wiring, &step->loop);
    else if (step->kind == PACK_STEP_BRANCH)
        walk_branch(wiring, &step->branch);
}

/* An input that the caller supplies for one cell alone holds that cell. */
static void mark_supplied_caches(struct wiring *wiring)
{
    const struct pack_program *program = wiring->checker->program;
    struct pack_map seen = {0};
    PACK_EACH (cell, program->cells) {
        const struct pack_input *input =
            pack_map_get(&program->input_index, cell->initializer.text);
        if (input && input->source != PACK_SOURCE_LITERAL)
            wiring->holds[input->self.value->slot] =
                pack_map_add(wiring->checker->arena, &seen, cell->initializer.text) ? cell : NULL;
    }
}

void pack_check_workflow_wiring(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    struct wiring wiring = {
        .checker = checker,
        .holds = PACK_NEW_ARRAY(checker->arena, const struct pack_cell *, program->values.count),
        .carrying = PACK_NEW_ARRAY(checker->arena, const struct pack_carry *, program->cells.count),
        .update = PACK_NEW_ARRAY(checker->arena, const struct pack_binding *, program->cells.count),
        .fed = PACK_NEW_ARRAY(checker->arena, const struct pack_value *, program->cells.count),
        .crossed = PACK_NEW_ARRAY(checker->arena, const char *, program->cells.count),
    };
    mark_supplied_caches(&wiring);
    walk_steps(&wiring, &program->steps);
}
