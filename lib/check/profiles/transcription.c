/* The transcription task: scores for each frame of a sound. decoding.c has how they become text. */
#include <inttypes.h>

#include "check/profiles/profile.h"

/* The number of classes that the vocabulary states, or PACK_UNKNOWN. */
static int64_t check_vocabulary(const struct pack_profile *profile)
{
    const struct pack_node *vocabulary = pack_node_get(profile->decoding, "vocabulary");
    const struct pack_node *tokens = pack_node_get(vocabulary, "tokens");
    size_t count = pack_node_list_size(tokens);
    if (!vocabulary)
        pack_profile_refuse(profile, pack_node_key_span(profile->node, "decoding"),
                            "has no `decoding.vocabulary`");
    else if (count && pack_streq(pack_node_text_at(vocabulary, "source"), "tokenizer"))
        pack_profile_refuse(profile, tokens->span,
                            "takes its vocabulary from the tokenizer, so it lists no `tokens`");
    return count ? (int64_t)count : pack_node_int(pack_node_get(vocabulary, "size"), PACK_UNKNOWN);
}

static void check_logits(const struct pack_profile *profile)
{
    int64_t classes = check_vocabulary(profile);
    const struct pack_output *logits = pack_profile_require_output(profile, "logits");
    if (!logits)
        return;
    const struct pack_type *type = &logits->contract.type;
    const char *written = pack_type_format(profile->check->arena, type);
    int64_t time_axis = pack_node_int(pack_node_get(profile->decoding, "time_axis"), INT64_MAX);
    int64_t class_axis = pack_node_int(pack_node_get(profile->decoding, "class_axis"), INT64_MAX);
    if (!pack_dtype_is_float(type->dtype) || time_axis >= type->rank || class_axis >= type->rank) {
        pack_profile_refuse(profile, logits->contract.span,
                            "needs float scores with both of its axes, but `%s` is %s",
                            logits->name.text, written);
        return;
    }
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t size = pack_type_extent(type, axis), wanted = axis == class_axis ? classes : 1;
        if (axis != time_axis && size != PACK_UNKNOWN && wanted != PACK_UNKNOWN && size != wanted)
            pack_profile_refuse(profile, logits->contract.span,
                                "needs the size %" PRId64
                                " on axis %d of its scores, but `%s` is %s",
                                wanted, axis, logits->name.text, written);
    }
    if (classes == PACK_UNKNOWN && pack_type_extent(type, (int)class_axis) == PACK_UNKNOWN)
        pack_profile_refuse(profile, pack_node_key_span(profile->decoding, "vocabulary"),
                            "needs the `size` of its vocabulary, since `%s` does not fix it",
                            logits->name.text);
}

static void check_inputs(const struct pack_profile *profile)
{
    size_t sounds = 0;
    PACK_EACH (input, profile->check->program->inputs) {
        if (PACK_IS_BLAMED(profile->check->sink, input))
            return;
        if (pack_streq(input->role.text, "media") && input->source == PACK_SOURCE_REQUEST)
            sounds++;
        else
            pack_profile_require_default(profile, input);
    }
    if (sounds != 1)
        pack_profile_refuse(
            profile, pack_node_span(profile->node, "kind"),
            "needs one input from the request with the role `media`, but there are %zu", sounds);
}

void pack_check_transcription(const struct pack_profile *profile)
{
    const char *role = pack_node_text_at(profile->decoding, "lengths");
    const struct pack_output *lengths = pack_profile_output(profile, role);
    check_logits(profile);
    if (lengths && lengths->contract.type.dtype != PACK_INT64)
        pack_profile_refuse(profile, lengths->contract.span,
                            "counts frames by `%s`, so that must be int64", lengths->name.text);
    pack_profile_allow_roles(profile, role ? pack_format(profile->check->arena, "logits %s", role)
                                           : "logits");
    pack_profile_forbid_text_outputs(profile);
    check_inputs(profile);
}
