/* Workflow inputs: who supplies them, and their roles. */
#include "check/declarations/declarations.h"

#include "diag/rules/input.def"

#define INTEGER_ROLES                                                                              \
    "prompt_tokens negative_prompt_tokens max_iterations max_output_tokens seed width height "     \
    "sampling_top_k row_selection adapter_segments adapter_counts eos_token_ids eos_token_lengths"
#define FLOAT_ROLES                                                                                \
    "guidance_scale denoising_strength sampling_temperature sampling_top_p sampling_min_p "        \
    "adapter_scales"

static void check_supply(struct pack_check *check, const struct pack_input *input)
{
    const char *name = input->self.name.text;
    if (input->source == PACK_SOURCE_REQUEST && !input->role.text)
        pack_report(check->sink, &pack_rule_input_request_without_role,
                    pack_node_key_span(input->node, "role"),
                    "input `%s` comes from the request, but its role is `opaque`, not `runtime`",
                    name);
    if (input->fallback || input->presence.name.text)
        return;
    if (!input->required) {
        pack_report(check->sink, &pack_rule_input_optional_without_default,
                    pack_node_key_span(input->node, "required"),
                    "input `%s` is not required, but has neither `default` nor `present_as`", name);
    } else if (input->source == PACK_SOURCE_LITERAL) {
        struct pack_diag *diag = pack_report(
            check->sink, &pack_rule_input_literal_without_default, input->self.name.span,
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
static bool check_role(struct pack_check *check, const struct pack_input *input)
{
    const char *name = input->self.name.text, *role = input->role.text;
    if (!pack_is_one_of(input->role_version.text, "1.0 v1"))
        pack_report(check->sink, &pack_rule_input_role_version, input->role_version.span,
                    "the role of input `%s` has version `%s`; the only known one is `1.0`", name,
                    input->role_version.text);
    const char *wanted = input->contract.type.dtype ? wanted_dtype(input) : NULL;
    if (!wanted || PACK_IS_BLAMED(check->sink, &input->contract))
        return false;
    bool blames_role = pack_map_get(&check->confirmed_inputs, input->self.name.text);
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_input_role_dtype,
                    blames_role ? input->role.span : input->contract.dtype.span,
                    "input `%s` is %s, but its role `%s` needs %s", name,
                    input->contract.dtype.text, role, wanted);
    pack_diag_relate(check->sink, diag, blames_role ? input->contract.dtype.span : input->role.span,
                     blames_role ? "the dtype is declared here" : "the role is given here");
    if (input->source != PACK_SOURCE_REQUEST)
        diag->severity = PACK_WARNING;
    return true;
}

static void check_role_is_unique(struct pack_check *check, struct pack_map *holders,
                                 const struct pack_input *input)
{
    if (input->source != PACK_SOURCE_REQUEST || pack_streq(input->role.text, "media"))
        return;
    const struct pack_input *first =
        pack_map_put_first(check->arena, holders, input->role.text, input);
    if (!first)
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_input_role_repeated, input->role.span,
                    "inputs `%s` and `%s` both have the role `%s`, so both get the same value",
                    first->self.name.text, input->self.name.text, input->role.text);
    pack_diag_relate(check->sink, diag, first->role.span, "also given here");
}

void pack_check_declared_inputs(struct pack_check *check)
{
    struct pack_map holders = {0};
    PACK_EACH (input, check->program->inputs) {
        if (PACK_IS_BLAMED(check->sink, input))
            continue;
        check_supply(check, input);
        /* The inputs that select adapters are held to more than this with the adapters. */
        if (input->role.text &&
            !(check->program->adapters && pack_starts_with(input->role.text, "adapter_"))) {
            if (check_role(check, input))
                continue;
            check_role_is_unique(check, &holders, input);
        }
        if (input->fallback)
            pack_check_declared_default(check, input);
    }
    if (check->program->inputs.count)
        pack_count_checked(check->sink, "inputs", check->program->inputs.count);
}
