/* Workflow outputs: what each role needs, and how they are published. */
#include "check/declarations/declarations.h"

#include "diag/rules/output.def"

static void check_value_range(struct pack_check *check, const struct pack_output *output)
{
    bool is_image = pack_streq(output->role.text, "image");
    if (is_image && !output->value_range.text)
        pack_report(check->sink, &pack_rule_output_value_range, output->role.span,
                    "output `%s` is an image, but has no `value_range`", output->name.text);
    if (!is_image && output->value_range.text)
        pack_report(check->sink, &pack_rule_output_value_range, output->value_range.span,
                    "output `%s` has the role `%s`, but only an `image` has a `value_range`",
                    output->name.text, output->role.text);
}

static void check_rate(struct pack_check *check, const struct pack_output *output, const char *key,
                       bool required)
{
    const struct pack_node *rate = pack_node_get(pack_node_get(output->node, "media"), key);
    if (rate ? pack_node_int(rate, 1) == 0 : required)
        pack_report(check->sink, &pack_rule_output_media_invalid,
                    rate ? rate->span : pack_node_key_span(output->node, "media"),
                    "the `media` of output `%s` needs a `%s` above 0", output->name.text, key);
}

static void check_media(struct pack_check *check, const struct pack_output *output)
{
    if (!pack_streq(output->role.text, "audio")) {
        pack_report(check->sink, &pack_rule_output_media_invalid,
                    pack_node_key_span(output->node, "media"),
                    "output `%s` has the role `%s`, but only `audio` has `media`",
                    output->name.text, output->role.text);
        return;
    }
    check_rate(check, output, "sample_rate_hz", true);
    check_rate(check, output, "channels", true);
    check_rate(check, output, "source_sample_rate_hz", false);
    enum pack_dtype dtype = output->contract.type.dtype;
    bool is_encoded = pack_streq(output->stage.text, "post_adapter");
    if (pack_streq(output->media.container.text, "wav") && dtype &&
        (is_encoded ? dtype != PACK_UINT8 : !pack_dtype_is_float(dtype)) &&
        !PACK_IS_BLAMED(check->sink, &output->contract))
        pack_report(check->sink, &pack_rule_output_wav_dtype, output->contract.dtype.span,
                    "output `%s` is %s, but a `%s` WAV output holds %s", output->name.text,
                    output->contract.dtype.text, output->stage.text,
                    is_encoded ? "the file's bytes, as uint8" : "samples of a float type");
}

static void check_family(struct pack_check *check, const struct pack_output *output)
{
    struct pack_name mode = pack_node_name_at(check->program->workflow, "publication_mode");
    struct pack_name version = pack_node_name_at(pack_node_get(output->node, "family"), "version");
    if (pack_streq(output->family.text, "revisions")) {
        if (!pack_streq(version.text, "1"))
            pack_report(check->sink, &pack_rule_output_family_invalid, version.span,
                        "output `%s` has revisions of version `%s`; the only one is `1`",
                        output->name.text, version.text);
    } else if (output->family.text && pack_streq(mode.text, "provisional_revisions")) {
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_output_family_invalid, output->family.span,
                        "output `%s` has the family `%s`, but `provisional_revisions` needs "
                        "`revisions`",
                        output->name.text, output->family.text);
        pack_diag_relate(check->sink, diag, mode.span, "the mode is set here");
    }
}

void pack_check_declared_outputs(struct pack_check *check)
{
    PACK_EACH (output, check->program->outputs) {
        if (PACK_IS_BLAMED(check->sink, output))
            continue;
        check_value_range(check, output);
        if (output->media.container.text)
            check_media(check, output);
        check_family(check, output);
    }
}
