/* Workflow outputs: what each role needs, and how they are published. */
#include "check/declarations/checker.h"

#include "diag/rules/output.def"

static void check_value_range(struct pack_declaration_checker *checker,
                              const struct pack_output *output)
{
    bool is_image = pack_streq(output->role.text, "image");
    if (is_image && !output->value_range.text)
        pack_report(checker->sink, &pack_rule_output_value_range, output->role.span,
                    "output `%s` is an image, but has no `value_range`", output->name.text);
    if (!is_image && output->value_range.text)
        pack_report(checker->sink, &pack_rule_output_value_range, output->value_range.span,
                    "output `%s` has the role `%s`, but only an `image` has a `value_range`",
                    output->name.text, output->role.text);
}

static void check_rate(struct pack_declaration_checker *checker, const struct pack_output *output,
                       const char *key, bool required)
{
    const struct pack_node *rate = pack_node_get(pack_node_get(output->node, "media"), key);
    if (rate ? pack_node_int(rate, 1) == 0 : required)
        pack_report(checker->sink, &pack_rule_output_media_invalid,
                    rate ? rate->span : pack_declaration_key(output->node, "media"),
                    "the `media` of output `%s` needs a `%s` above 0", output->name.text, key);
}

static void check_media(struct pack_declaration_checker *checker, const struct pack_output *output)
{
    if (!pack_streq(output->role.text, "audio")) {
        pack_report(checker->sink, &pack_rule_output_media_invalid,
                    pack_declaration_key(output->node, "media"),
                    "output `%s` has the role `%s`, but only `audio` has `media`",
                    output->name.text, output->role.text);
        return;
    }
    check_rate(checker, output, "sample_rate_hz", true);
    check_rate(checker, output, "channels", true);
    check_rate(checker, output, "source_sample_rate_hz", false);
    enum pack_dtype dtype = output->contract.type.dtype;
    bool is_encoded = pack_streq(output->stage.text, "post_adapter");
    if (pack_streq(output->media.container.text, "wav") && dtype &&
        (is_encoded ? dtype != PACK_UINT8 : !pack_dtype_is_float(dtype)) &&
        !PACK_IS_BLAMED(checker->sink, &output->contract))
        pack_report(checker->sink, &pack_rule_output_wav_dtype, output->contract.dtype.span,
                    "output `%s` is %s, but a `%s` WAV output holds %s", output->name.text,
                    output->contract.dtype.text, output->stage.text,
                    is_encoded ? "the file's bytes, as uint8" : "samples of a float type");
}

static void check_family(struct pack_declaration_checker *checker, const struct pack_output *output)
{
    struct pack_name mode = pack_node_name_at(checker->program->workflow, "publication_mode");
    struct pack_name version = pack_node_name_at(pack_node_get(output->node, "family"), "version");
    if (pack_streq(output->family.text, "revisions")) {
        if (!pack_streq(version.text, "1"))
            pack_report(checker->sink, &pack_rule_output_family_invalid, version.span,
                        "output `%s` has revisions of version `%s`; the only one is `1`",
                        output->name.text, version.text);
    } else if (output->family.text && pack_streq(mode.text, "provisional_revisions")) {
        struct pack_diag *diag =
            pack_report(checker->sink, &pack_rule_output_family_invalid, output->family.span,
                        "output `%s` has the family `%s`, but `provisional_revisions` needs "
                        "`revisions`",
                        output->name.text, output->family.text);
        pack_diag_relate(checker->sink, diag, mode.span, "the mode is set here");
    }
}

void pack_check_declared_outputs(struct pack_declaration_checker *checker)
{
    PACK_EACH (output, checker->program->outputs) {
        if (PACK_IS_BLAMED(checker->sink, output))
            continue;
        check_value_range(checker, output);
        if (output->media.container.text)
            check_media(checker, output);
        check_family(checker, output);
    }
}
