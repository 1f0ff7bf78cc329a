/* The contract of a component: its roles and parameters, against what its id stands for. */
#include <string.h>

#include "check/declarations/checker.h"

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
static const struct custom {
    const char *contract, *essential, *others;
} customs[] = {
    {"token-sampler", "logits token",
     "temperature top_k top_p min_p seed counter next_counter active done offset next_offset"},
    {"termination-predicate", "tokens done",
     "active next_active continue eos_ids eos_lengths iteration max_iterations"},
    {"state-update", "current update next", "active done"},
    {"solver-step", "state estimate next_state", "schedule step"},
    {"guidance-combine", "conditional unconditional estimate", "scale"},
};

static bool check_bindings(struct pack_declaration_checker *checker, const struct pack_stage *stage)
{
    bool sound = true;
    PACK_EACH (binding, stage->contract_bindings) {
        const char *port = binding->value.text;
        if (pack_is_blank(binding->key.text))
            pack_report(checker->sink, &pack_rule_component_blank_field, binding->key.span,
                        "the contract of component `%s` binds a blank role", stage->name.text);
        else if (pack_map_get(&stage->inputs.index, port) ||
                 pack_map_get(&stage->outputs.index, port))
            continue;
        sound = false;
        if (pack_is_blank(binding->key.text) ||
            !pack_program_blame(checker->program, checker->sink, port))
            continue;
        struct pack_diag *diag = pack_report(
            checker->sink, &pack_rule_component_binding_unknown_port, binding->value.span,
            "role `%s` is bound to `%s`, which is not a declared port of `%s`", binding->key.text,
            port, stage->name.text);
        struct pack_suggestion nearest = {.wanted = port};
        for (size_t i = 0; i < stage->inputs.count && pack_suggest_affordable(checker->sink); i++)
            pack_suggest_offer(&nearest, stage->inputs.items[i].name.text);
        for (size_t i = 0; i < stage->outputs.count && pack_suggest_affordable(checker->sink); i++)
            pack_suggest_offer(&nearest, stage->outputs.items[i].name.text);
        pack_diag_suggest(checker->sink, diag, &nearest);
    }
    return sound;
}

static struct pack_diag *report_unbound(struct pack_declaration_checker *checker,
                                        const struct pack_stage *stage,
                                        const struct pack_strings *roles, const char *user)
{
    return pack_report(checker->sink, &pack_rule_component_role_unbound,
                       pack_declaration_key(pack_node_get(stage->node, "contract"), "bindings"),
                       "component `%s` binds no port to the role%s %s, which %s needs",
                       stage->name.text, pack_plural(roles->count),
                       pack_quote_list(checker->arena, roles, roles->count), user);
}

static void check_action_roles(struct pack_declaration_checker *checker,
                               const struct pack_stage *stage, const struct action *action)
{
    const struct pack_node *bindings = pack_node_path(stage->node, "contract.bindings");
    struct pack_strings unbound = {0};
    for (int is_output = 0; is_output < 2; is_output++) {
        struct pack_strings roles =
            pack_words(checker->arena, is_output ? action->outputs : action->inputs);
        PACK_EACH (role, roles) {
            struct pack_name port = pack_node_name_at(bindings, *role);
            if (!port.text)
                PACK_APPEND(checker->arena, unbound, *role);
            pack_declaration_require_port(checker, &pack_rule_component_binding_unknown_port, stage,
                                          is_output, port,
                                          pack_format(checker->arena, "role `%s`", *role));
        }
    }
    if (unbound.count)
        report_unbound(checker, stage, &unbound,
                       pack_format(checker->arena, "action `%s`", action->name));
}

static void check_role_type(struct pack_declaration_checker *checker,
                            const struct pack_stage *stage, const struct pack_pair *binding,
                            const struct role_type *wanted)
{
    const struct pack_port *port = pack_map_get(&stage->outputs.index, binding->value.text);
    if (!port)
        port = pack_map_get(&stage->inputs.index, binding->value.text);
    if (!port || PACK_IS_BLAMED(checker->sink, &port->contract))
        return;
    const struct pack_type *type = &port->contract.type;
    if (type->dtype == wanted->dtype && (type->rank == wanted->rank || type->rank == PACK_UNKNOWN))
        return;
    pack_report(checker->sink, &pack_rule_component_role_type, port->name.span,
                "port `%s` of `%s` is declared %s, but the built-in's `%s` is %s of rank %d",
                port->name.text, stage->name.text, pack_type_format(checker->arena, type),
                binding->key.text, pack_dtype_name(wanted->dtype), wanted->rank);
}

/* A wrong type that meets another has been reported there. */
static void check_role_types(struct pack_declaration_checker *checker,
                             const struct pack_stage *stage, const char *id)
{
    if (checker->cited.count)
        return;
    PACK_EACH (binding, stage->contract_bindings) {
        for (size_t i = 0; i < PACK_COUNT_OF(role_types); i++) {
            if (pack_streq(role_types[i].contract, id) &&
                pack_is_one_of(binding->key.text, role_types[i].roles))
                check_role_type(checker, stage, binding, &role_types[i]);
        }
    }
}

static void check_action(struct pack_declaration_checker *checker, const struct pack_stage *stage,
                         const char *id)
{
    struct pack_name chosen =
        pack_node_name_at(pack_node_path(stage->node, "contract.parameters"), "action");
    struct pack_strings offered = {0};
    for (const struct action *action = actions; action < actions + PACK_COUNT_OF(actions);
         action++) {
        if (!pack_streq(action->contract, id))
            continue;
        if (pack_streq(action->name, chosen.text)) {
            check_action_roles(checker, stage, action);
            check_role_types(checker, stage, id);
            return;
        }
        PACK_APPEND(checker->arena, offered, action->name);
    }
    if (offered.count)
        pack_report(
            checker->sink, &pack_rule_component_action_invalid,
            chosen.text ? chosen.span : stage->contract_id.span,
            "component `%s` has %s, but `%s` needs `parameters.action` to be one of %s",
            stage->name.text,
            chosen.text ? pack_format(checker->arena, "the action `%s`", chosen.text) : "no action",
            stage->contract_id.text, pack_quote_list(checker->arena, &offered, offered.count));
}

/* Reports the keys of `map` that are a slip away from one of the `known` that it lacks. */
static bool report_misspelt(struct pack_declaration_checker *checker,
                            const struct pack_stage *stage, const struct pack_node *map,
                            const char *what, const char *known)
{
    bool found = false;
    struct pack_map offered = {0};
    for (size_t i = 0; i < pack_node_map_size(map); i++) {
        const struct pack_node *key = map->keys[i];
        const char *meant = pack_is_one_of(key->text, known)
                                ? NULL
                                : pack_declaration_nearest(checker, key->text, known);
        if (!meant || !pack_map_add(checker->arena, &offered, meant) || pack_node_key(map, meant))
            continue;
        struct pack_diag *diag =
            pack_report(checker->sink, &pack_rule_component_contract_doubtful, key->span,
                        "`%s` is not a known %s of `%s`", key->text, what, stage->contract_id.text);
        pack_diag_help(checker->sink, diag, "did you mean `%s`?", meant);
        found = true;
    }
    return found;
}

static void check_custom(struct pack_declaration_checker *checker, const struct pack_stage *stage,
                         const struct custom *custom)
{
    const struct pack_node *bindings = pack_node_path(stage->node, "contract.bindings");
    report_misspelt(checker, stage, pack_node_path(stage->node, "contract.parameters"), "parameter",
                    "batching inactive_rows mode");
    if (!pack_node_map_size(bindings) ||
        report_misspelt(checker, stage, bindings, "role",
                        pack_format(checker->arena, "%s %s", custom->essential, custom->others)))
        return;
    struct pack_strings essential = pack_words(checker->arena, custom->essential), unbound = {0};
    PACK_EACH (role, essential) {
        if (!pack_node_key(bindings, *role))
            PACK_APPEND(checker->arena, unbound, *role);
    }
    /* For an overridable component, the unbound port is an error of its own. */
    if (unbound.count && !stage->overridable)
        report_unbound(checker, stage, &unbound,
                       pack_format(checker->arena, "`%s`", stage->contract_id.text))
            ->severity = PACK_WARNING;
}

static void check_known_id(struct pack_declaration_checker *checker, const struct pack_stage *stage,
                           const char *id)
{
    for (size_t i = 0; i < PACK_COUNT_OF(customs); i++) {
        if (pack_streq(customs[i].contract, id))
            check_custom(checker, stage, &customs[i]);
    }
    const char *meant = pack_is_one_of(id, KNOWN_CONTRACTS)
                            ? NULL
                            : pack_declaration_nearest(checker, id, KNOWN_CONTRACTS);
    if (!meant)
        return;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_component_contract_doubtful, stage->contract_id.span,
                    "`%s` is not a known contract", stage->contract_id.text);
    pack_diag_help(checker->sink, diag, "did you mean `%s%s`?", id_prefix, meant);
}

void pack_check_declared_contract(struct pack_declaration_checker *checker,
                                  const struct pack_stage *stage)
{
    bool blank_id = pack_is_blank(stage->contract_id.text);
    if (blank_id || pack_is_blank(stage->contract_version.text)) {
        pack_report(checker->sink, &pack_rule_component_blank_field,
                    (blank_id ? stage->contract_id : stage->contract_version).span,
                    "the contract of component `%s` has a blank `%s`", stage->name.text,
                    blank_id ? "id" : "version");
        pack_declaration_fault(checker, stage);
        return;
    }
    if ((stage->inputs.count || stage->outputs.count) && !check_bindings(checker, stage))
        return;
    if (!pack_starts_with(stage->contract_id.text, id_prefix))
        return;
    const char *id = stage->contract_id.text + strlen(id_prefix);
    if (stage->implementation != PACK_IMPL_BUILTIN)
        check_known_id(checker, stage, id);
    else if (pack_streq(stage->contract_version.text, "1"))
        check_action(checker, stage, id);
}
