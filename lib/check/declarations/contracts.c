/* The contract of a component: its roles and parameters, against what its id stands for. */
#include <string.h>

#include "check/declarations/declarations.h"

#include "diag/rules/component.def"

static const char id_prefix[] = "onnx-genai.";

#define KNOWN_CONTRACTS                                                                            \
    "token-sampler termination-predicate state-update token-policy autoregressive-decode "         \
    "counter-rng solver-step diffusion-schedule guidance-combine masked-update "                   \
    "speculative-verifier adaptive-proposal-budget token-context"

/* The format fixes these. */
static const struct action {
    const char *contract, *name, *inputs, *outputs;
} actions[] = {
    {"grammar-guidance", "clone", "state", "next_state"},
    {"grammar-guidance", "lookahead", "state tokens valid_length transition_table",
     "next_state consumed_length logits_mask forced_tokens forced_length"},
    {"grammar-guidance", "commit", "state tokens valid_length transition_table",
     "next_state consumed_length"},
    {"telemetry", "start", "", "timestamp"},
    {"telemetry", "elapsed", "timestamp", "duration_ms"},
    {"parameter-overlay", "apply", "input", "output"},
};

static const struct role_type {
    const char *contract, *roles;
    enum pack_dtype dtype;
    int rank;
} role_types[] = {
    {"grammar-guidance", "state next_state valid_length consumed_length forced_length", PACK_INT64,
     1},
    {"grammar-guidance", "tokens transition_table forced_tokens", PACK_INT64, 2},
    {"grammar-guidance", "logits_mask", PACK_BOOL, 2},
    {"telemetry", "timestamp", PACK_INT64, 0},
    {"telemetry", "duration_ms", PACK_FLOAT32, 0},
};

/* These are only customary, so a departure is a warning. */
static const struct convention {
    const char *contract, *essential, *others;
} conventions[] = {
    {"token-sampler", "logits token",
     "temperature top_k top_p min_p seed counter next_counter active done offset next_offset"},
    {"termination-predicate", "tokens done",
     "active next_active continue eos_ids eos_lengths iteration max_iterations"},
    {"state-update", "current update next", "active done"},
    {"solver-step", "state estimate next_state", "schedule step"},
    {"guidance-combine", "conditional unconditional estimate", "scale"},
};

static bool check_bindings(struct pack_check *check, const struct pack_stage *stage)
{
    bool sound = true;
    PACK_EACH (binding, stage->contract_bindings) {
        if (pack_is_blank(binding->key.text))
            pack_report(check->sink, &pack_rule_component_blank_field, binding->key.span,
                        "the contract of component `%s` binds a blank role", stage->name.text);
        else if (pack_require_declared_port(
                     check, &pack_rule_component_binding_unknown_port, stage, PACK_DIRECTIONS,
                     binding->value,
                     pack_format(check->arena, "role `%s` names", binding->key.text)))
            continue;
        sound = false;
    }
    return sound;
}

static struct pack_diag *report_unbound(struct pack_check *check, const struct pack_stage *stage,
                                        const struct pack_strings *roles, const char *user)
{
    return pack_report(check->sink, &pack_rule_component_role_unbound,
                       pack_node_key_span(pack_node_get(stage->node, "contract"), "bindings"),
                       "component `%s` binds no port to the role%s %s, which %s needs",
                       stage->name.text, pack_plural(roles->count),
                       pack_quote_list(check->arena, roles, roles->count), user);
}

static void check_action_roles(struct pack_check *check, const struct pack_stage *stage,
                               const struct action *action)
{
    const struct pack_node *bindings = pack_node_path(stage->node, "contract.bindings");
    struct pack_strings unbound = {0};
    for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
        struct pack_strings roles =
            pack_words(check->arena, side == PACK_OUTWARD ? action->outputs : action->inputs);
        PACK_EACH (role, roles) {
            struct pack_name port = pack_node_name_at(bindings, *role);
            if (!port.text)
                PACK_APPEND(check->arena, unbound, *role);
            pack_declaration_require_port(check, &pack_rule_component_binding_unknown_port, stage,
                                          side, port,
                                          pack_format(check->arena, "role `%s`", *role));
        }
    }
    if (unbound.count)
        report_unbound(check, stage, &unbound,
                       pack_format(check->arena, "action `%s`", action->name));
}

static void check_role_type(struct pack_check *check, const struct pack_stage *stage,
                            const struct pack_pair *binding, const char *id)
{
    const struct role_type *wanted = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(role_types); i++) {
        if (pack_streq(role_types[i].contract, id) &&
            pack_is_one_of(binding->key.text, role_types[i].roles))
            wanted = &role_types[i];
    }
    const struct pack_port *port = pack_map_get(&stage->outputs.index, binding->value.text);
    if (!port)
        port = pack_map_get(&stage->inputs.index, binding->value.text);
    /* A wrong type that meets another has been reported there. */
    if (!wanted || !port || PACK_IS_BLAMED(check->sink, &port->contract) ||
        pack_declaration_has_errors(check))
        return;
    const struct pack_type *type = &port->contract.type;
    if (type->dtype == wanted->dtype && (type->rank == wanted->rank || type->rank == PACK_UNKNOWN))
        return;
    pack_report(check->sink, &pack_rule_component_role_type, port->name.span,
                "port `%s` of `%s` is declared %s, but the built-in's `%s` is %s of rank %d",
                port->name.text, stage->name.text, pack_type_format(check->arena, type),
                binding->key.text, pack_dtype_name(wanted->dtype), wanted->rank);
}

static void check_action(struct pack_check *check, const struct pack_stage *stage, const char *id)
{
    struct pack_name chosen =
        pack_node_name_at(pack_node_path(stage->node, "contract.parameters"), "action");
    struct pack_strings offered = {0};
    for (const struct action *action = actions; action < actions + PACK_COUNT_OF(actions);
         action++) {
        if (!pack_streq(action->contract, id))
            continue;
        if (pack_streq(action->name, chosen.text)) {
            check_action_roles(check, stage, action);
            PACK_EACH (binding, stage->contract_bindings)
                check_role_type(check, stage, binding, id);
            return;
        }
        PACK_APPEND(check->arena, offered, action->name);
    }
    if (offered.count)
        pack_report(
            check->sink, &pack_rule_component_action_invalid,
            chosen.text ? chosen.span : stage->contract_id.span,
            "component `%s` has %s, but `%s` needs `parameters.action` to be one of %s",
            stage->name.text,
            chosen.text ? pack_format(check->arena, "the action `%s`", chosen.text) : "no action",
            stage->contract_id.text, pack_quote_list(check->arena, &offered, offered.count));
}

/* Reports the keys of `map` that are a slip away from one of the `known` that it lacks. */
static bool report_misspelt(struct pack_check *check, const struct pack_stage *stage,
                            const struct pack_node *map, const char *what, const char *known)
{
    bool found = false;
    struct pack_map offered = {0};
    PACK_EACH_ENTRY (key, value, map) {
        const char *meant = pack_declaration_nearest(check, key->text, known);
        if (!meant || !pack_map_add(check->arena, &offered, meant) || pack_node_key(map, meant))
            continue;
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_component_contract_doubtful, key->span,
                        "`%s` is not a known %s of `%s`", key->text, what, stage->contract_id.text);
        pack_diag_help(check->sink, diag, "did you mean `%s`?", meant);
        found = true;
    }
    return found;
}

static void check_convention(struct pack_check *check, const struct pack_stage *stage,
                             const struct convention *convention)
{
    const struct pack_node *bindings = pack_node_path(stage->node, "contract.bindings");
    report_misspelt(check, stage, pack_node_path(stage->node, "contract.parameters"), "parameter",
                    "batching inactive_rows mode");
    if (!pack_node_map_size(bindings) ||
        report_misspelt(
            check, stage, bindings, "role",
            pack_format(check->arena, "%s %s", convention->essential, convention->others)))
        return;
    struct pack_strings essential = pack_words(check->arena, convention->essential), unbound = {0};
    PACK_EACH (role, essential) {
        if (!pack_node_key(bindings, *role))
            PACK_APPEND(check->arena, unbound, *role);
    }
    /* For an overridable component, the unbound port is an error of its own. */
    if (unbound.count && !stage->overridable)
        report_unbound(check, stage, &unbound,
                       pack_format(check->arena, "`%s`", stage->contract_id.text))
            ->severity = PACK_WARNING;
}

static void check_known_id(struct pack_check *check, const struct pack_stage *stage, const char *id)
{
    for (size_t i = 0; i < PACK_COUNT_OF(conventions); i++) {
        if (pack_streq(conventions[i].contract, id))
            check_convention(check, stage, &conventions[i]);
    }
    const char *meant = pack_declaration_nearest(check, id, KNOWN_CONTRACTS);
    if (!meant)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_component_contract_doubtful, stage->contract_id.span,
                    "`%s` is not a known contract", stage->contract_id.text);
    pack_diag_help(check->sink, diag, "did you mean `%s%s`?", id_prefix, meant);
}

void pack_check_declared_contract(struct pack_check *check, const struct pack_stage *stage)
{
    bool blank_id = pack_is_blank(stage->contract_id.text);
    if (blank_id || pack_is_blank(stage->contract_version.text)) {
        pack_report(check->sink, &pack_rule_component_blank_field,
                    (blank_id ? stage->contract_id : stage->contract_version).span,
                    "the contract of component `%s` has a blank `%s`", stage->name.text,
                    blank_id ? "id" : "version");
        pack_declaration_fault(check, stage);
        return;
    }
    if ((stage->inputs.count || stage->outputs.count) && !check_bindings(check, stage))
        return;
    if (!pack_starts_with(stage->contract_id.text, id_prefix))
        return;
    const char *id = stage->contract_id.text + strlen(id_prefix);
    if (stage->implementation != PACK_IMPL_BUILTIN)
        check_known_id(check, stage, id);
    else if (pack_streq(stage->contract_version.text, "1"))
        check_action(check, stage, id);
}
