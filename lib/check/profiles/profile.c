#include "check/profiles/profile.h"

#include "text/template/template.h"

void pack_profile_refuse(const struct pack_profile *profile, struct pack_span span,
                         const char *format, ...)
{
    struct pack_sink *sink = profile->check->sink;
    va_list args;
    va_start(args, format);
    pack_report_cause(sink, pack_cause_in(sink, "task", profile->node),
                      &pack_rule_profile_task_invalid, span, "profile `%s` %s", profile->name,
                      pack_vformat(sink->arena, format, args));
    va_end(args);
}

const struct pack_output *pack_profile_output(const struct pack_profile *profile, const char *role)
{
    const struct pack_output *output = pack_map_get(&profile->check->program->output_index,
                                                    pack_node_text_at(profile->outputs, role));
    return output && !PACK_IS_BLAMED(profile->check->sink, &output->contract) ? output : NULL;
}

const struct pack_output *pack_profile_require_output(const struct pack_profile *profile,
                                                      const char *role)
{
    const struct pack_output *output = pack_profile_output(profile, role);
    if (!pack_node_get(profile->outputs, role))
        pack_profile_refuse(profile, pack_node_key_span(profile->node, "outputs"),
                            "has no output in the role `%s`", role);
    else if (output && output->role.text && !pack_streq(output->role.text, "tensor"))
        pack_profile_refuse(profile, output->role.span,
                            "reads the output `%s`, so that must have the role `tensor`",
                            output->name.text);
    return output;
}

const struct pack_input *pack_profile_input(const struct pack_profile *profile,
                                            const struct pack_node *name, const char *field)
{
    struct pack_check *check = profile->check;
    const struct pack_input *input =
        pack_declaration_require(check, &pack_rule_profile_unknown_name, PACK_DECLARED_INPUT, name,
                                 pack_format(check->arena, "`%s`", field));
    return input && !PACK_IS_BLAMED(check->sink, input) &&
                   !PACK_IS_BLAMED(check->sink, &input->contract)
               ? input
               : NULL;
}

void pack_profile_allow_roles(const struct pack_profile *profile, const char *roles)
{
    PACK_EACH_ENTRY (role, output, profile->outputs) {
        if (!pack_is_one_of(role->text, roles))
            pack_profile_refuse(profile, role->span,
                                "has the output role `%s`, but its task has only: %s", role->text,
                                roles);
    }
}

void pack_profile_forbid_keys(const struct pack_profile *profile, const char *keys)
{
    PACK_EACH_ENTRY (key, value, profile->node) {
        if (pack_is_one_of(key->text, keys) && value->kind != PACK_NODE_NULL)
            pack_profile_refuse(profile, key->span, "has `%s`, which does not belong to its task",
                                key->text);
    }
}

void pack_profile_forbid_text_outputs(const struct pack_profile *profile)
{
    PACK_EACH (output, profile->check->program->outputs) {
        if (pack_is_one_of(output->role.text, "tokens text"))
            pack_profile_refuse(profile, output->role.span,
                                "generates nothing, so the output `%s` cannot have the role `%s`",
                                output->name.text, output->role.text);
    }
}

void pack_profile_require_default(const struct pack_profile *profile,
                                  const struct pack_input *input)
{
    if (!input->fallback && input->source != PACK_SOURCE_ARTIFACT && !input->presence.name.text)
        pack_profile_refuse(profile, input->self.name.span,
                            "cannot fill the input `%s`, which has no default",
                            input->self.name.text);
}

static bool is_known_as(const struct pack_input *input, const char *names)
{
    return input->source == PACK_SOURCE_APPLICATION &&
           pack_is_one_of(input->source_name.text, names);
}

/* `length` is the fixed length of the inputs so far, or PACK_UNKNOWN. */
static void check_text_input(const struct pack_profile *profile, const struct pack_input *input,
                             int64_t *length)
{
    const struct pack_type *type = &input->contract.type;
    int64_t rows = pack_type_extent(type, 0), own = pack_type_extent(type, 1);
    if (type->dtype != PACK_INT64 || type->rank != 2 || (rows != PACK_UNKNOWN && rows != 1))
        pack_profile_refuse(
            profile, input->contract.span,
            "fills `%s` from the tokenizer, so that must be int64[1, length], not %s",
            input->self.name.text, pack_type_format(profile->check->arena, type));
    else if (own != PACK_UNKNOWN && *length != PACK_UNKNOWN && own != *length)
        pack_profile_refuse(
            profile, input->contract.span,
            "fills `%s` from the tokenizer, but its other such inputs have another length",
            input->self.name.text);
    else if (own != PACK_UNKNOWN)
        *length = own;
}

void pack_profile_require_text_inputs(const struct pack_profile *profile, const char *extra)
{
    struct pack_sink *sink = profile->check->sink;
    bool has_prompt = false;
    int64_t length = PACK_UNKNOWN;
    PACK_EACH (input, profile->check->program->inputs) {
        bool is_prompt =
            pack_streq(input->role.text, "prompt_tokens") && input->source == PACK_SOURCE_REQUEST;
        bool is_blamed = PACK_IS_BLAMED(sink, input) || PACK_IS_BLAMED(sink, &input->contract);
        has_prompt = has_prompt || is_prompt || is_blamed;
        if (is_blamed)
            continue;
        if (is_prompt || is_known_as(input, "attention_mask token_type_ids"))
            check_text_input(profile, input, &length);
        else if (extra && !is_known_as(input, extra))
            pack_profile_require_default(profile, input);
    }
    if (!has_prompt)
        pack_profile_refuse(profile, pack_node_span(profile->node, "kind"),
                            "needs an input from the request with the role `prompt_tokens`");
}

void pack_profile_require_template(const struct pack_profile *profile,
                                   const struct pack_node *source)
{
    struct pack_arena *scratch = pack_arena_child(profile->check->arena);
    struct pack_problem problem = {0};
    pack_template_parse(scratch, source->span.file, pack_text_of(source->text), NULL, &problem);
    if (pack_is_blank(source->text))
        pack_profile_refuse(profile, source->span, "has a blank `prompt_template`");
    else if (problem.kind == PACK_PROBLEM_MALFORMED)
        pack_profile_refuse(profile, source->span, "has a `prompt_template` that is not Jinja: %s",
                            problem.message);
    pack_arena_destroy(scratch);
}
