/* Whether each cell is given the result that was computed for it. wiring.c follows the caches. */
#include <string.h>

#include "check/workflow/checker.h"

#include "diag/rules/loop.def"

/* What ties a result to a cell, weakest first. */
enum tie {
    TIE_VALUE_NAME, /* the result is called `next.done` */
    TIE_PORT_NAME,  /* its port is called `done` */
    TIE_FLOW,       /* it is computed from the cell, or as the cell's first value was */
};

struct owner {
    const struct pack_carry *carry; /* or NULL */
    enum tie tie;
};

struct carries {
    struct pack_workflow_checker *checker;
    const struct pack_step *loop;
    struct pack_map by_name, by_first_port;
    struct pack_map unread; /* a result from before the loop, to the unread cell that it starts */
    size_t *takers;         /* by slot: how many cells take the value as their `next` */
};

static const struct pack_carry *carry_of(const struct carries *carries,
                                         const struct pack_value *value)
{
    bool is_own = value && value->kind == PACK_VALUE_CELL && value->step == carries->loop;
    return is_own ? pack_map_get(&carries->by_name, value->name.text) : NULL;
}

static const char *after_next(const char *name)
{
    return pack_starts_with(name, "next_") ? name + strlen("next_") : name;
}

/* The cell that a part of the name stands for, as in `next.done` and `next_done`. */
static const struct pack_carry *named_after(const struct carries *carries, const char *name)
{
    const struct pack_carry *found = NULL;
    for (const char *part = name; *part; part += *part == '.') {
        part = pack_starts_with(part, "body_") ? part + strlen("body_") : after_next(part);
        size_t length = strcspn(part, ".");
        const struct pack_carry *carry = pack_map_get_bytes(&carries->by_name, part, length);
        found = carry ? carry : found;
        part += length;
    }
    return found;
}

static bool are_alike(const struct pack_contract *left, const struct pack_contract *right)
{
    return left && right && left->type.dtype == right->type.dtype &&
           left->type.rank == right->type.rank;
}

/* The one cell of its own type that an invoke's only result is computed from. */
static const struct pack_carry *sole_source(const struct carries *carries,
                                            const struct pack_value *result)
{
    const struct pack_carry *found = NULL;
    PACK_EACH (input, result->step->invoke.inputs) {
        const struct pack_carry *carry = carry_of(carries, input->ref.value);
        if (!carry || !are_alike(input->ref.value->contract, result->contract))
            continue;
        if (found)
            return NULL;
        found = carry;
    }
    return found;
}

static const char *port_key(const struct carries *carries, const struct pack_value *result)
{
    return pack_format(carries->checker->arena, "%s\n%s", result->step->invoke.component_name.text,
                       result->binding->port.text);
}

/* `fed` maps the input ports of the result's invoke to the cells that they are fed. */
static struct owner owner_of(const struct carries *carries, const struct pack_value *result,
                             const struct pack_map *fed)
{
    const char *port = result->binding->port.text, *subject = after_next(port);
    const struct pack_carry *carry = subject != port ? pack_map_get(fed, subject) : NULL;
    if (!carry && result->step->invoke.outputs.count == 1) {
        carry = sole_source(carries, result);
        if (!carry)
            carry = pack_map_get(&carries->by_first_port, port_key(carries, result));
    }
    if (carry)
        return (struct owner){carry, TIE_FLOW};
    carry = pack_map_get(&carries->by_name, subject);
    if (carry)
        return (struct owner){carry, TIE_PORT_NAME};
    return (struct owner){named_after(carries, result->name.text), TIE_VALUE_NAME};
}

static void find_owners(const struct carries *carries, const struct pack_invoke *invoke,
                        struct owner *owners)
{
    struct pack_map fed = {0};
    PACK_EACH (input, invoke->inputs) {
        const struct pack_carry *carry = carry_of(carries, input->ref.value);
        if (carry)
            pack_map_put(carries->checker->arena, &fed, input->port.text, carry);
    }
    PACK_EACH (output, invoke->outputs) {
        if (output->ref.value && !output->ref.value->broken)
            owners[output->ref.value->slot] = owner_of(carries, output->ref.value, &fed);
    }
}

/* A cell that is given something else than its result is suspect only if that other value never
 * changes, or belongs to another cell. */
static void check_result(const struct carries *carries, const struct pack_value *result,
                         const struct owner *owners)
{
    struct pack_workflow_checker *checker = carries->checker;
    struct owner owner = owners[result->slot];
    const struct pack_carry *carry = owner.carry;
    const struct pack_value *next = carry ? pack_ref_trusted(checker->sink, &carry->next) : NULL;
    if (!next || next == result)
        return;
    const struct pack_carry *other = owners[next->slot].carry;
    bool is_swapped =
        other && other != carry && pack_ref_trusted(checker->sink, &other->next) == result;
    bool is_foreign = other != carry && carries->takers[next->slot] > 1 &&
                      carries->takers[result->slot] == 0 &&
                      (result->reads == 0 || owner.tie == TIE_FLOW);
    bool is_stale = result->reads == 0 && pack_workflow_carry_is_constant(checker->sink, carry);
    if (!is_swapped && !is_foreign && !is_stale)
        return;
    /* Where the names of the values agree with the carry, the invoke has them the wrong way. */
    bool is_misnamed = is_swapped && named_after(carries, next->name.text) == carry;
    struct pack_diag *diag = pack_report_cause(
        checker->sink,
        pack_cause_in(checker->sink, "carry", is_swapped && other < carry ? other : carry),
        &pack_rule_loop_crossed_carry, is_misnamed ? next->name.span : carry->next.name.span,
        "cell `%s` is set to `%s` after every trip, although the body computes `%s` for it",
        carry->self.name.text, carry->next.name.text, result->name.text);
    pack_diag_relate(checker->sink, diag, result->name.span, "this is the output `%s` of `%s`",
                     result->binding->port.text, result->step->invoke.component_name.text);
    if (owner.tie == TIE_VALUE_NAME || (!is_swapped && result->reads > 0) ||
        (is_stale && owner.tie != TIE_FLOW)) {
        diag->severity = PACK_WARNING; /* the program may run, so it stays whole */
        return;
    }
    if (diag->is_folded) /* the other end of this swap was only suspected */
        return;
    pack_ref_blame(checker->sink, &carry->next);
    if (is_swapped)
        pack_ref_blame(checker->sink, &other->next);
}

static void check_inputs(const struct carries *carries, const struct pack_invoke *invoke)
{
    struct pack_workflow_checker *checker = carries->checker;
    PACK_EACH (input, invoke->inputs) {
        const struct pack_carry *carry = pack_map_get(&carries->unread, input->ref.name.text);
        if (!carry || !pack_ref_trusted(checker->sink, &input->ref))
            continue;
        struct pack_diag *diag = pack_report_cause(
            checker->sink, pack_cause_in(checker->sink, "carry", carry),
            &pack_rule_loop_crossed_carry, input->ref.name.span,
            "input `%s` is fed `%s` on every trip, and never the cell `%s` that the loop updates",
            input->port.text, input->ref.name.text, carry->self.name.text);
        pack_diag_help(checker->sink, diag, "feed it `%s`", carry->self.name.text);
    }
}

/* The body computes the cell anew, from the port that gave its first value, and nothing looks. */
static bool is_updated_in_vain(const struct carries *carries, const struct pack_carry *carry,
                               const char *first_port)
{
    const struct pack_value *next = pack_ref_trusted(carries->checker->sink, &carry->next);
    return carry->self.value->reads == 0 && !carry->cell->session && next && next->reads == 1 &&
           next->binding && !pack_workflow_carry_is_constant(carries->checker->sink, carry) &&
           pack_streq(port_key(carries, next), first_port);
}

static void index_carries(struct carries *carries, const struct pack_loop *loop)
{
    struct pack_arena *arena = carries->checker->arena;
    struct pack_map seen = {0};
    PACK_EACH (carry, loop->carries) {
        if (pack_ref_trusted(carries->checker->sink, &carry->next))
            carries->takers[carry->next.value->slot]++;
        if (!carry->cell || carry->cell->group || carry->self.value->broken)
            continue;
        pack_map_put(arena, &carries->by_name, carry->self.name.text, carry);
        if (carry->initial.value && carry->initial.value->binding) {
            const char *key = port_key(carries, carry->initial.value);
            pack_map_put(arena, &carries->by_first_port, key,
                         pack_map_add(arena, &seen, key) ? carry : NULL);
            if (is_updated_in_vain(carries, carry, key))
                pack_map_put(arena, &carries->unread, carry->initial.name.text, carry);
        }
    }
}

static void check_body(const struct carries *carries, struct owner *owners)
{
    const struct pack_steps *body = &carries->loop->loop.body;
    PACK_EACH (step, *body) {
        if (step->kind == PACK_STEP_INVOKE)
            find_owners(carries, &step->invoke, owners);
    }
    PACK_EACH (step, *body) {
        if (step->kind != PACK_STEP_INVOKE)
            continue;
        check_inputs(carries, &step->invoke);
        PACK_EACH (output, step->invoke.outputs) {
            if (output->ref.value)
                check_result(carries, output->ref.value, owners);
        }
    }
}

void pack_check_workflow_carries(struct pack_workflow_checker *checker)
{
    size_t count = checker->program->values.count;
    struct owner *owners = PACK_NEW_ARRAY(checker->arena, struct owner, count);
    size_t *takers = PACK_NEW_ARRAY(checker->arena, size_t, count);
    PACK_EACH (step, checker->program->loops) {
        struct carries carries = {.checker = checker, .loop = *step, .takers = takers};
        index_carries(&carries, &(*step)->loop);
        check_body(&carries, owners);
    }
}
