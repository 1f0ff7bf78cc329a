/* The realtime task: a session that takes sound and text a frame at a time. */
#include "check/profiles/profile.h"

struct tensor_role {
    const char *role;
    enum pack_dtype dtype;
    int rank;
};

static const struct tensor_role input_roles[] = {
    {"operation", PACK_INT64, 0}, {"output_token_budget", PACK_INT64, 0},
    {"audio", PACK_FLOAT32, 1},   {"tokens", PACK_INT64, 1},
    {"token_mask", PACK_BOOL, 1},
};

static const struct tensor_role output_roles[] = {
    {"tokens", PACK_INT64, 1},        {"done", PACK_BOOL, 0},
    {"needs_input", PACK_BOOL, 0},    {"prompt_tokens", PACK_INT64, 0},
    {"output_tokens", PACK_INT64, 0}, {"audio", PACK_FLOAT32, 1},
};

/* Gives the entries of a list, as a set. */
static struct pack_map require_distinct(const struct pack_profile *profile,
                                        const struct pack_node *realtime, const char *path)
{
    struct pack_map seen = {0};
    PACK_EACH_ITEM (item, pack_node_path(realtime, path)) {
        if (!pack_map_add(profile->check->arena, &seen, item->text))
            pack_profile_refuse(profile, item->span, "has `%s` twice in `%s`", item->text, path);
    }
    return seen;
}

static void check_type(const struct pack_profile *profile, const struct tensor_role *wanted,
                       struct pack_name name, const struct pack_contract *contract)
{
    if (contract->type.dtype != wanted->dtype || contract->type.rank != wanted->rank)
        pack_profile_refuse(profile, contract->span, "needs %s of rank %d as `%s`, but `%s` is %s",
                            pack_dtype_name(wanted->dtype), wanted->rank, wanted->role, name.text,
                            pack_type_format(profile->check->arena, &contract->type));
}

static void check_inputs(const struct pack_profile *profile, const struct pack_node *names)
{
    struct pack_map named = {0};
    for (size_t i = 0; i < PACK_COUNT_OF(input_roles); i++) {
        const struct pack_node *name = pack_node_get(names, input_roles[i].role);
        const struct pack_input *input = pack_profile_input(profile, name, "realtime.inputs");
        if (!input)
            continue;
        if (!pack_map_add(profile->check->arena, &named, name->text))
            pack_profile_refuse(profile, name->span, "uses the input `%s` twice", name->text);
        else if (!input->required || input->source != PACK_SOURCE_APPLICATION)
            pack_profile_refuse(profile, name->span,
                                "fills `%s`, so that must be required, and from the application",
                                name->text);
        else if (input_roles[i].rank == 1 &&
                 pack_type_extent(&input->contract.type, 0) != PACK_UNKNOWN)
            pack_profile_refuse(profile, input->contract.span,
                                "fills `%s` with any length, but its size is fixed", name->text);
        else
            check_type(profile, &input_roles[i], input->self.name, &input->contract);
    }
    PACK_EACH (input, profile->check->program->inputs) {
        if (!PACK_IS_BLAMED(profile->check->sink, input) &&
            (input->role.text || input->source == PACK_SOURCE_REQUEST))
            pack_profile_refuse(
                profile, input->self.name.span,
                "has no request, so `%s` can have neither a runtime role nor that source",
                input->self.name.text);
    }
}

static void check_outputs(const struct pack_profile *profile, bool speaks)
{
    struct pack_map named = {0};
    pack_profile_allow_roles(profile, "tokens done needs_input prompt_tokens output_tokens audio");
    if (!speaks && pack_node_get(profile->outputs, "audio"))
        pack_profile_refuse(profile, pack_node_key_span(profile->outputs, "audio"),
                            "gives `audio`, so it needs `output_sample_rate_hz`");
    for (size_t i = 0; i < PACK_COUNT_OF(output_roles); i++) {
        const char *role = output_roles[i].role;
        const struct pack_output *output = speaks || !pack_streq(role, "audio")
                                               ? pack_profile_require_output(profile, role)
                                               : NULL;
        if (!output)
            continue;
        if (!pack_map_add(profile->check->arena, &named, output->name.text))
            pack_profile_refuse(profile, pack_node_span(profile->outputs, role),
                                "uses the output `%s` twice", output->name.text);
        else if (output->family.text && !pack_streq(output->family.text, "materialized"))
            pack_profile_refuse(profile, output->family.span,
                                "reads the output `%s`, so that must be `materialized`",
                                output->name.text);
        else
            check_type(profile, &output_roles[i], output->name, &output->contract);
    }
}

static void check_session(const struct pack_profile *profile)
{
    const struct pack_program *program = profile->check->program;
    struct pack_name mode = pack_node_name_at(program->workflow, "publication_mode");
    if (mode.text && !pack_streq(mode.text, "commit_only"))
        pack_profile_refuse(profile, mode.span, "needs `publication_mode: commit_only`");
    PACK_EACH (cell, program->cells) {
        if (cell->session || cell->broken)
            return;
    }
    pack_profile_refuse(profile, pack_node_span(profile->node, "kind"),
                        "keeps a session, so it needs a cell with `scope: session`");
}

void pack_check_realtime(const struct pack_profile *profile)
{
    const struct pack_node *realtime = pack_node_get(profile->node, "realtime");
    struct pack_name usual = pack_node_name_at(realtime, "default_mode");
    struct pack_map modes = require_distinct(profile, realtime, "modes");
    if (!pack_map_get(&modes, usual.text))
        pack_profile_refuse(profile, usual.span,
                            "has the `default_mode` `%s`, which is not among its `modes`",
                            usual.text);
    require_distinct(profile, realtime, "voices.values");
    require_distinct(profile, realtime, "languages.values");
    pack_profile_require_template(profile, pack_node_get(realtime, "prompt_template"));
    pack_profile_forbid_keys(profile, "pooling decoding");
    check_session(profile);
    check_inputs(profile, pack_node_get(realtime, "inputs"));
    check_outputs(profile, pack_node_get(realtime, "output_sample_rate_hz") != NULL);
}
