/* Values of the right type in the wrong place, as far as their names and roles give them away. */
#include <string.h>

#include "check/workflow/audit.h"

#include "diag/rules/abi.def"
#include "diag/rules/loop.def"

/* The ports of policy graphs that take a request's setting as it is. */
static const struct {
    const char *input_role, *port;
} settings[] = {
    {"sampling_temperature", "temperature"},
    {"sampling_top_k", "top_k"},
    {"sampling_top_p", "top_p"},
    {"sampling_min_p", "min_p"},
    {"seed", "seed"},
    {"eos_token_ids", "eos_ids"},
    {"eos_token_lengths", "eos_lengths"},
};

/* What a value is called where it comes from: its port, its cell or the end of its name. */
static const char *origin_name(const struct pack_value *value)
{
    if (!value)
        return NULL;
    if (value->binding)
        return value->binding->port.text;
    const char *dot = strrchr(value->name.text, '.');
    return dot ? dot + 1 : value->name.text;
}

/* `by_origin` maps an origin's name to the binding that is fed from it. */
static bool check_swap(struct pack_audit *audit, const struct pack_step *step,
                       const struct pack_binding *binding, const struct pack_map *by_origin)
{
    const struct pack_binding *other = pack_map_get(by_origin, binding->port.text);
    if (!other || other == binding ||
        !pack_streq(other->port.text, origin_name(binding->ref.value)))
        return true;
    if (binding < other)
        pack_audit_report(audit, pack_audit_cause(audit, "swap", step->invoke.component),
                          &pack_rule_abi_crossed_inputs, binding->ref.name.span,
                          "input `%s` of `%s` is fed `%s`, and input `%s` is fed `%s`",
                          binding->port.text, step->invoke.component_name.text,
                          binding->ref.name.text, other->port.text, other->ref.name.text);
    return false;
}

static const char *setting_of(const struct pack_value *value)
{
    const char *role = value->kind == PACK_VALUE_INPUT ? value->input->role.text : NULL;
    for (size_t i = 0; role && i < PACK_COUNT_OF(settings); i++) {
        if (pack_streq(role, settings[i].input_role))
            return settings[i].port;
    }
    return NULL;
}

static bool is_setting(const char *port)
{
    for (size_t i = 0; i < PACK_COUNT_OF(settings); i++) {
        if (pack_streq(port, settings[i].port))
            return true;
    }
    return false;
}

static void check_purpose(struct pack_audit *audit, const struct pack_step *step,
                          const struct pack_binding *binding)
{
    const struct pack_value *value = binding->ref.value;
    const char *port = binding->port.text, *setting = setting_of(value),
               *origin = origin_name(value);
    const char *held = NULL;
    if (setting && is_setting(port) && !pack_streq(port, setting) && !value->input->broken)
        held = value->input->role.text;
    else if (pack_streq(port, "attention_mask") && pack_ends_with(origin, "position_ids"))
        held = "position_ids";
    else if (pack_streq(port, "position_ids") && pack_ends_with(origin, "attention_mask"))
        held = "attention_mask";
    if (!held)
        return;
    struct pack_diag *diag = pack_audit_report(
        audit, pack_audit_cause(audit, "purpose", value), &pack_rule_abi_crossed_inputs,
        binding->ref.name.span, "input `%s` of `%s` is fed `%s`, which is the %s", port,
        step->invoke.component_name.text, binding->ref.name.text, held);
    pack_diag_relate(audit->sink, diag, value->name.span, "defined here");
}

static void check_inputs(struct pack_audit *audit, const struct pack_step *step)
{
    struct pack_arena *scratch = pack_arena_child(audit->arena);
    struct pack_map by_origin = {0};
    PACK_EACH (binding, step->invoke.inputs) {
        if (binding->ref.value)
            pack_map_put(scratch, &by_origin, origin_name(binding->ref.value), binding);
    }
    PACK_EACH (binding, step->invoke.inputs) {
        if (binding->ref.value && check_swap(audit, step, binding, &by_origin))
            check_purpose(audit, step, binding);
    }
    pack_arena_destroy(scratch);
}

/* The cell of this loop that a result is named after, as `next.done` and `next_done` are. */
static const struct pack_carry *named_carry(struct pack_audit *audit, const struct pack_step *loop,
                                            const struct pack_value *value)
{
    if (!value || value->kind != PACK_VALUE_RESULT)
        return NULL;
    const struct pack_carry *found = NULL;
    for (const char *part = value->name.text; *part; part += *part == '.') {
        if (pack_starts_with(part, "next_") || pack_starts_with(part, "body_"))
            part += strlen("next_");
        size_t length = strcspn(part, ".");
        const struct pack_cell *cell =
            pack_map_get_bytes(&audit->program->cell_index, part, length);
        const struct pack_carry *carry = cell ? pack_audit_cell(audit, cell)->carry : NULL;
        if (carry && carry->self.value->step == loop)
            found = carry;
        part += length;
    }
    return found;
}

/* `result` is named after a cell that is given something else. That is suspect if the result is
 * then dropped, or goes to the very cell that the other value is named after. */
static void check_result(struct pack_audit *audit, const struct pack_step *loop,
                         const struct pack_value *result)
{
    const struct pack_carry *carry = named_carry(audit, loop, result);
    if (!carry || !carry->next.value || carry->next.value == result || carry->cell->group)
        return;
    const struct pack_carry *other = named_carry(audit, loop, carry->next.value);
    bool is_swapped = other && other != carry && other->next.value == result;
    bool is_dropped =
        result->reads == 0 && ((other && other != carry) || pack_audit_carry_is_constant(carry));
    if (!is_swapped && !is_dropped)
        return;
    struct pack_diag *diag = pack_audit_report(
        audit, pack_audit_cause(audit, "carry", is_swapped && other < carry ? other : carry),
        &pack_rule_loop_crossed_carry, carry->next.name.span,
        "cell `%s` is set to `%s` after every trip, although the body computes `%s`",
        carry->self.name.text, carry->next.name.text, result->name.text);
    pack_diag_relate(audit->sink, diag, result->name.span, "computed here");
}

static void check_carries(struct pack_audit *audit, const struct pack_step *loop)
{
    PACK_EACH (step, loop->loop.body) {
        if (step->kind != PACK_STEP_INVOKE)
            continue;
        PACK_EACH (binding, step->invoke.outputs)
            check_result(audit, loop, binding->ref.value);
    }
}

void pack_audit_crossings(struct pack_audit *audit)
{
    PACK_EACH (step, audit->program->all_steps) {
        if ((*step)->kind == PACK_STEP_INVOKE)
            check_inputs(audit, *step);
        else if ((*step)->kind == PACK_STEP_LOOP)
            check_carries(audit, *step);
    }
}
