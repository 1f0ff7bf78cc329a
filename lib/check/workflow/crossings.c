/* Values of the right type in the wrong place, as far as their names and roles give them away. */
#include <string.h>

#include "check/workflow/audit.h"

#include "diag/rules/abi.def"
#include "diag/rules/loop.def"

/* One swap shows at both of its ends and again downstream, so all are one finding. */
#define SWAP "swapped values"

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

static const char *last_part(const char *name)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot ? dot + 1 : name;
}

/* What a value is called where it comes from: its port, its cell or the end of its name. */
static const char *origin_name(const struct pack_value *value)
{
    return value->binding ? value->binding->port.text : last_part(value->name.text);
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
        pack_audit_report(audit, SWAP, &pack_rule_abi_crossed_ports, binding->ref.name.span,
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

/* Which of a decoder's three integer inputs a port's name says it is, or NULL. */
static const char *sequence_named(const char *name)
{
    static const char *const kinds[] = {"input_ids", "attention_mask", "position_ids"};
    for (size_t i = 0; i < PACK_COUNT_OF(kinds); i++) {
        if (pack_ends_with(name, kinds[i]))
            return kinds[i];
    }
    return NULL;
}

/* What the value is, if that is not what the port is for. */
static const char *misplaced(struct pack_audit *audit, const struct pack_stage *stage,
                             const struct pack_binding *binding)
{
    const struct pack_value *value = binding->ref.value;
    const char *port = binding->port.text, *setting = setting_of(value);
    if (setting) {
        const struct pack_binding *proper =
            pack_map_get(&pack_audit_side(audit, stage, PACK_INWARD)->bound, setting);
        bool has_other_place = is_setting(port) || (proper && proper->ref.value != value);
        return has_other_place && !pack_streq(port, setting) ? value->input->role.text : NULL;
    }
    const char *given = sequence_named(origin_name(value)), *wanted = sequence_named(port);
    return wanted && given != wanted ? given : NULL;
}

static void check_purpose(struct pack_audit *audit, const struct pack_step *step,
                          const struct pack_binding *binding)
{
    const struct pack_value *value = binding->ref.value;
    const char *held = misplaced(audit, step->invoke.component, binding);
    if (!held)
        return;
    struct pack_diag *diag =
        pack_audit_report(audit, SWAP, &pack_rule_abi_crossed_ports, binding->ref.name.span,
                          "input `%s` of `%s` is fed `%s`, which is the %s", binding->port.text,
                          step->invoke.component_name.text, binding->ref.name.text, held);
    pack_diag_relate(audit->sink, diag, value->name.span, "defined here");
}

/* A result that bears the name of another output of its invoke, whose own result does not. */
static void check_outputs(struct pack_audit *audit, const struct pack_step *step,
                          struct pack_arena *scratch)
{
    struct pack_map by_port = {0};
    PACK_EACH (binding, step->invoke.outputs)
        pack_map_put(scratch, &by_port, binding->port.text, binding);
    PACK_EACH (binding, step->invoke.outputs) {
        const struct pack_binding *other =
            pack_map_get(&by_port, last_part(binding->ref.name.text));
        if (!other || pack_streq(other->port.text, last_part(other->ref.name.text)))
            continue;
        pack_audit_report(audit, SWAP, &pack_rule_abi_crossed_ports, binding->ref.name.span,
                          "output `%s` of `%s` is named `%s`, and output `%s` is named `%s`",
                          binding->port.text, step->invoke.component_name.text,
                          binding->ref.name.text, other->port.text, other->ref.name.text);
    }
}

static void check_invoke(struct pack_audit *audit, const struct pack_step *step)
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
    check_outputs(audit, step, scratch);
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
        audit, SWAP, &pack_rule_loop_crossed_carry, carry->next.name.span,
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

static void check_contract(struct pack_audit *audit, const struct pack_stage *stage)
{
    struct pack_map ports = {0};
    PACK_EACH (pair, stage->contract_bindings) {
        const char *role = pair->key.text, *port = pair->value.text;
        if (pack_streq(pack_map_get(&ports, port), role))
            pack_audit_report(audit, SWAP, &pack_rule_abi_crossed_ports, pair->value.span,
                              "the contract of `%s` gives the role `%s` to the port `%s`, and the "
                              "role `%s` to the port `%s`",
                              stage->name.text, role, port, port, role);
        pack_map_put(audit->arena, &ports, role, port);
    }
}

void pack_audit_crossings(struct pack_audit *audit)
{
    PACK_EACH (stage, audit->program->components)
        check_contract(audit, stage);
    PACK_EACH (step, audit->program->all_steps) {
        if ((*step)->kind == PACK_STEP_INVOKE && (*step)->invoke.component)
            check_invoke(audit, *step);
        else if ((*step)->kind == PACK_STEP_LOOP)
            check_carries(audit, *step);
    }
}
