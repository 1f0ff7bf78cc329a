/* Workflow inputs: who supplies them, and their roles. */
#include "check/declarations/checker.h"

#include "diag/rules/input.def"

#define INTEGER_ROLES                                                                              \
    "prompt_tokens negative_prompt_tokens max_iterations max_output_tokens seed width height "     \
    "sampling_top_k row_selection adapter_segments adapter_counts eos_token_ids eos_token_lengths"
#define FLOAT_ROLES                                                                                \
    "guidance_scale denoising_strength sampling_temperature sampling_top_p sampling_min_p "        \
    "adapter_scales"

static void check_supply(struct pack_declaration_checker *checker, const struct pack_input *input)
{
    const char *name = input->self.name.text;
    if (input->source == PACK_SOURCE_REQUEST && !input->role.text)
        pack_report(checker->sink, &pack_rule_input_request_without_role,
                    pack_declaration_key(input->node, "role"),
                    "input `%s` comes from the request, but its role is `opaque`, not `runtime`",
                    name);
    if (input->fallback || input->presence.name.text)
        return;
    if (!input->required) {
        pack_report(checker->sink, &pack_rule_input_optional_without_default,
                    pack_declaration_key(input->node, "required"),
                    "input `%s` is not required, but has neither `default` nor `present_as`", name);
    } else if (input->source == PACK_SOURCE_LITERAL) {
        struct pack_diag *diag = pack_report(
            checker->sink, &pack_rule_input_literal_without_default, input->self.name.span,
            "input `%s` is a literal, but has no `default` to give its value", name);
        if (input->externally_suppliable)
            diag->severity = PACK_WARNING;
    }
}

static const char *wanted_dtype(const struct pack_input *input)
{
    enum pack_dtype dtype = input->contract.type.dtype;
    if (pack_is_one_of(input->role.text, INTEGER_ROLES) && !pack_dtype_is_integer(dtype))
        return "an integer type";
    if (pack_is_one_of(input->role.text, FLOAT_ROLES) && !pack_dtype_is_float(dtype))
        return "a float type";
    return pack_streq(input->role.text, "adapter_active") && dtype != PACK_BOOL ? "bool" : NULL;
}

/* Whether its dtype is at fault. */
static bool check_role(struct pack_declaration_checker *checker, const struct pack_input *input)
{
    const char *name = input->self.name.text, *role = input->role.text;
    /* The inputs that select adapters are held to more than this with the adapters. */
    if (!role || (checker->program->adapters && pack_starts_with(role, "adapter_")))
        return false;
    if (!pack_is_one_of(input->role_version.text, "1.0 v1"))
        pack_report(checker->sink, &pack_rule_input_role_version, input->role_version.span,
                    "the role of input `%s` has version `%s`; the only known one is `1.0`", name,
                    input->role_version.text);
    const char *wanted = input->contract.type.dtype ? wanted_dtype(input) : NULL;
    if (!wanted || PACK_IS_BLAMED(checker->sink, &input->contract))
        return false;
    bool blames_role = pack_map_get(&checker->check->confirmed_inputs, input->self.name.text);
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_input_role_dtype,
                    blames_role ? input->role.span : input->contract.dtype.span,
                    "input `%s` is %s, but its role `%s` needs %s", name,
                    input->contract.dtype.text, role, wanted);
    pack_diag_relate(checker->sink, diag,
                     blames_role ? input->contract.dtype.span : input->role.span,
                     blames_role ? "the dtype is declared here" : "the role is given here");
    if (input->source != PACK_SOURCE_REQUEST)
        diag->severity = PACK_WARNING;
    return true;
}

static void check_role_is_unique(struct pack_declaration_checker *checker, struct pack_map *holders,
                                 const struct pack_input *input)
{
    if (!input->role.text || input->source != PACK_SOURCE_REQUEST ||
        pack_streq(input->role.text, "media") ||
        (checker->program->adapters && pack_starts_with(input->role.text, "adapter_")))
        return;
    const struct pack_input *first = pack_map_get(holders, input->role.text);
    if (!first) {
        pack_map_put(checker->arena, holders, input->role.text, input);
        return;
    }
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_input_role_repeated, input->role.span,
                    "inputs `%s` and `%s` both have the role `%s`, so both get the same value",
                    first->self.name.text, input->self.name.text, input->role.text);
    pack_diag_relate(checker->sink, diag, first->role.span, "also given here");
}

void pack_check_declared_inputs(struct pack_declaration_checker *checker)
{
    struct pack_map holders = {0};
    PACK_EACH (input, checker->program->inputs) {
        if (PACK_IS_BLAMED(checker->sink, input))
            continue;
        check_supply(checker, input);
        if (check_role(checker, input))
            continue;
        check_role_is_unique(checker, &holders, input);
        if (input->fallback)
            pack_check_declared_default(checker, input);
    }
    if (checker->program->inputs.count)
        pack_count_checked(checker->sink, "inputs", checker->program->inputs.count);
}
