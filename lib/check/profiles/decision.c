/* The decision task: probabilities over the options of a question. */
#include <inttypes.h>

#include "check/profiles/profile.h"

static bool fits_payload(const struct pack_node *value, const char *payload)
{
    bool is_text = value->kind == PACK_NODE_STRING;
    bool is_payload = is_text || value->kind == PACK_NODE_LIST || value->kind == PACK_NODE_MAP;
    if (pack_streq(payload, "any"))
        return true;
    if (value->kind == PACK_NODE_NULL)
        return pack_streq(payload, "payload_or_null");
    if (pack_streq(payload, "text"))
        return is_text;
    if (pack_streq(payload, "nonempty_payload"))
        return is_text ? *value->text : value->count > 0;
    return is_payload || pack_streq(payload, "any_non_null");
}

static void check_default(const struct pack_profile *profile, const struct pack_node *instructions)
{
    const char *payload = pack_node_text_at(instructions, "payload");
    PACK_EACH_ENTRY (key, value, instructions) {
        if (pack_streq(key->text, "default") && !fits_payload(value, payload))
            pack_profile_refuse(profile, value->span,
                                "has %s as its default instructions, which `%s` does not allow",
                                pack_node_describe(profile->check->arena, value), payload);
    }
}

static void check_at_most(const struct pack_profile *profile, const struct pack_node *policy,
                          const char *path, const struct pack_node *most, const char *limit)
{
    const struct pack_node *least = pack_node_path(policy, path);
    if (least && pack_node_real(least, 0) > pack_node_real(most, 0))
        pack_profile_refuse(profile, least->span, "has `%s` %s, which is above its `%s` of %s",
                            path, least->text, limit, most->text);
}

static void check_fixed_options(const struct pack_profile *profile, const struct pack_node *options,
                                const struct pack_node *most)
{
    struct pack_map keys = {0};
    PACK_EACH_ITEM (option, options) {
        struct pack_name key = pack_node_name_at(option, "key");
        if (key.text && !pack_map_add(profile->check->arena, &keys, key.text))
            pack_profile_refuse(profile, key.span, "has two options with the key `%s`", key.text);
    }
    if ((double)pack_node_list_size(options) > pack_node_real(most, 0))
        pack_profile_refuse(profile, options->span,
                            "has %zu fixed options, but `max_options` is %s", options->count,
                            most->text);
}

static void check_policy(const struct pack_profile *profile, const struct pack_node *policy,
                         const struct pack_node *most)
{
    struct pack_name usual = pack_node_name_at(policy, "default_type");
    if (!pack_node_get(policy, "choice") && !pack_node_get(policy, "score") &&
        !pack_node_get(policy, "noul"))
        pack_profile_refuse(profile, policy->span,
                            "allows no question: give `choice`, `score` or `noul`");
    else if (usual.text && !pack_node_get(policy, usual.text))
        pack_profile_refuse(profile, usual.span,
                            "has the `default_type` `%s`, but allows no such question", usual.text);
    check_default(profile, pack_node_get(policy, "instructions"));
    check_at_most(profile, policy, "choice.minimum", most, "max_options");
    check_at_most(profile, policy, "score.minimum", most, "max_options");
    check_at_most(profile, policy, "score.minimum", pack_node_path(policy, "score.maximum"),
                  "score.maximum");
    check_fixed_options(profile, pack_node_path(policy, "choice.options"), most);
    if (pack_node_get(policy, "noul") && pack_node_real(most, 0) < 2)
        pack_profile_refuse(profile, most->span,
                            "allows `noul` questions, so `max_options` must be at least 2");
}

static void check_probabilities(const struct pack_profile *profile, const struct pack_node *most)
{
    const struct pack_output *output = pack_profile_require_output(profile, "probabilities");
    if (!output)
        return;
    const struct pack_type *type = &output->contract.type;
    int64_t rows = type->rank == 2 ? pack_type_extent(type, 0) : 1,
            options = pack_type_extent(type, -1);
    if (!pack_dtype_is_float(type->dtype) || type->rank < 1 || type->rank > 2 ||
        (rows != PACK_UNKNOWN && rows != 1))
        pack_profile_refuse(
            profile, output->contract.span,
            "needs floats of shape [n] or [1, n] as its probabilities, but `%s` is %s",
            output->name.text, pack_type_format(profile->check->arena, type));
    else if (options == 0 || (double)options > pack_node_real(most, 0))
        pack_profile_refuse(profile, output->contract.span,
                            "gives %" PRId64 " probabilities, but has from 1 to %s options",
                            options, most->text);
}

static void check_option_count(const struct pack_profile *profile)
{
    PACK_EACH (input, profile->check->program->inputs) {
        const struct pack_type *type = &input->contract.type;
        bool is_single = type->rank == 0 || (type->rank == 1 && pack_type_extent(type, 0) == 1);
        if (input->source == PACK_SOURCE_APPLICATION &&
            pack_streq(input->source_name.text, "option_count") &&
            !PACK_IS_BLAMED(profile->check->sink, &input->contract) &&
            (type->dtype != PACK_INT64 || !is_single))
            pack_profile_refuse(profile, input->contract.span,
                                "puts the number of options in `%s`, so that must be one int64",
                                input->self.name.text);
    }
}

static void check_first_version(const struct pack_profile *profile,
                                const struct pack_node *decision)
{
    pack_profile_allow_roles(profile, "probabilities");
    pack_profile_require_text_inputs(profile, "option_count");
    check_option_count(profile);
    PACK_EACH_ENTRY (key, value, decision) {
        if (pack_is_one_of(key->text, "images media spoken_instructions") &&
            (value->count || pack_node_text(value)))
            pack_profile_refuse(profile, key->span, "has `%s`, which version 1 does not know",
                                key->text);
    }
}

static void check_later_version(const struct pack_profile *profile,
                                const struct pack_node *decision)
{

    pack_profile_allow_roles(profile, "probabilities prompt_tokens");
    PACK_EACH_ITEM (image, pack_node_get(decision, "images"))
        pack_profile_input(profile, image, "decision.images");
    PACK_EACH_ITEM (medium, pack_node_get(decision, "media"))
        pack_profile_input(profile, pack_node_get(medium, "input"), "decision.media");
    pack_profile_input(profile, pack_node_get(decision, "spoken_instructions"),
                       "decision.spoken_instructions");
    pack_not_checked(profile->check->sink,
                     pack_format(profile->check->arena, "the types of the inputs of profile `%s`",
                                 profile->name),
                     "those of version %s of `decision` are not known", profile->version);
}

void pack_check_decision(const struct pack_profile *profile)
{
    const struct pack_node *decision = pack_node_get(profile->node, "decision");
    const struct pack_node *most = pack_node_get(decision, "max_options");
    pack_profile_require_template(profile, pack_node_get(decision, "prompt_template"));
    pack_profile_forbid_keys(profile, "pooling decoding");
    pack_profile_forbid_text_outputs(profile);
    check_probabilities(profile, most);
    if (pack_node_get(decision, "input_policy"))
        check_policy(profile, pack_node_get(decision, "input_policy"), most);
    if (pack_streq(profile->version, "1"))
        check_first_version(profile, decision);
    else
        check_later_version(profile, decision);
}
