/* Ports whose purpose is known, fed a value that is known to serve another. */
#include "check/workflow/checker.h"

#include "diag/rules/abi.def"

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

/* Which of the two flags of a row a value is, where its name and `serving` agree; else NULL. */
static const char *flag_of(const struct pack_program *program, const struct pack_value *value)
{
    if (value == program->active.value && pack_streq(value->name.text, "active"))
        return "active";
    return value == program->done.value && pack_streq(value->name.text, "done") ? "done" : NULL;
}

/* What the value is, if that is not what the port is for. */
static const char *misplaced(const struct pack_program *program, const struct pack_value *value,
                             const char *port)
{
    const char *setting = setting_of(value);
    if (setting)
        return is_setting(port) && !pack_streq(port, setting) ? value->input->role.text : NULL;
    const char *flag = flag_of(program, value);
    if (flag)
        return pack_is_one_of(port, "active done") && !pack_streq(port, flag) ? flag : NULL;
    const char *given = sequence_named(pack_workflow_origin(value)), *wanted = sequence_named(port);
    return wanted && given != wanted ? given : NULL;
}

/* An input that is named after its port is in the right place, and has the wrong role. */
static void report_role(struct pack_workflow_checker *checker, const struct pack_invoke *invoke,
                        const struct pack_binding *binding)
{
    const struct pack_input *input =
        pack_map_get(&checker->program->input_index, binding->ref.name.text);
    struct pack_diag *diag = pack_report_cause(
        checker->sink, NULL, &pack_rule_abi_crossed_ports, input->role.span,
        "input `%s` has the role `%s`, but is fed to the port `%s` of `%s`", input->self.name.text,
        input->role.text, binding->port.text, invoke->component_name.text);
    pack_diag_relate(checker->sink, diag, binding->ref.name.span, "fed here");
    diag->help = "give it the role that belongs to the port";
    PACK_BLAME(checker->sink, input);
}

static void check_binding(struct pack_workflow_checker *checker, const struct pack_invoke *invoke,
                          const struct pack_binding *binding)
{
    const struct pack_value *value = binding->ref.value;
    const char *held = misplaced(checker->program, value, binding->port.text);
    if (!held)
        return;
    if (setting_of(value) && pack_streq(pack_workflow_origin(value), binding->port.text)) {
        report_role(checker, invoke, binding);
        return;
    }
    /* A swap shows at both of its ends. */
    struct pack_diag *diag = pack_report_cause(
        checker->sink, pack_cause_in(checker->sink, "purpose", invoke->component),
        &pack_rule_abi_crossed_ports, binding->ref.name.span,
        "input `%s` of `%s` is fed `%s`, whose purpose is `%s`", binding->port.text,
        invoke->component_name.text, binding->ref.name.text, held);
    pack_diag_relate(checker->sink, diag, value->name.span, "defined here");
    pack_ref_blame(checker->sink, &binding->ref);
}

void pack_check_workflow_purposes(struct pack_workflow_checker *checker)
{
    const struct pack_ref *active = &checker->program->active, *done = &checker->program->done;
    if (pack_streq(active->name.text, "done") && pack_streq(done->name.text, "active"))
        pack_report(checker->sink, &pack_rule_abi_crossed_ports, active->name.span,
                    "`serving.active` names `done`, and `serving.done` names `active`");
    PACK_EACH (step, checker->program->invokes) {
        if (!(*step)->invoke.component)
            continue;
        PACK_EACH (binding, (*step)->invoke.inputs) {
            if (pack_ref_trusted(checker->sink, &binding->ref) &&
                (binding->declared || binding->actual))
                check_binding(checker, &(*step)->invoke, binding);
        }
    }
}
