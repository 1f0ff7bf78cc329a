/* Generation settings: their defaults, and what a request may override. */
#include <math.h>

#include "check/declarations/declarations.h"

#include "diag/rules/generation.def"

static const struct range {
    const char *key;
    double least, most;
    const char *demand;
} ranges[] = {
    {"temperature", 0, INFINITY, "at least 0"},
    {"top_p", 0, 1, "between 0 and 1"},
    {"repetition_penalty", 0x1p-149, INFINITY, "above 0"},
    {"diversity_penalty", 0, INFINITY, "at least 0"},
    {"max_length", 1, INFINITY, "at least 1"},
    {"num_beams", 1, INFINITY, "at least 1"},
    {"num_return_sequences", 1, INFINITY, "at least 1"},
};

static void check_at_most(struct pack_check *check, const struct pack_node *defaults,
                          const char *key, const struct pack_node *limit, const char *limit_name)
{
    const struct pack_node *value = pack_node_get(defaults, key);
    if (pack_node_real(limit, 0) < 1 || pack_node_real(value, 0) <= pack_node_real(limit, 0))
        return;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_generation_default_out_of_range, value->span,
        "the default `%s` is %s, above the `%s` of %s", key, value->text, limit_name, limit->text);
    pack_diag_relate(check->sink, diag, limit->span, "set here");
}

static void check_defaults(struct pack_check *check, const struct pack_node *defaults)
{
    for (const struct range *range = ranges; range < ranges + PACK_COUNT_OF(ranges); range++) {
        const struct pack_node *value = pack_node_get(defaults, range->key);
        double number = pack_node_real(value, range->least);
        if (number >= range->least && number <= range->most)
            continue;
        pack_report(check->sink, &pack_rule_generation_default_out_of_range, value->span,
                    "the default `%s` is %s, but should be %s", range->key, value->text,
                    range->demand);
        pack_cause_explain_at(check->sink, value);
    }
    check_at_most(check, defaults, "min_length", pack_node_get(defaults, "max_length"),
                  "max_length");
    check_at_most(check, defaults, "max_length", pack_declared(check, "model.max_sequence_length"),
                  "model.max_sequence_length");
    if (!pack_node_bool(pack_node_get(defaults, "do_sample"), false))
        check_at_most(check, defaults, "num_return_sequences", pack_node_get(defaults, "num_beams"),
                      "num_beams");
}

static bool check_within(struct pack_check *check, const char *name,
                         const struct pack_node *constraint, const struct pack_node *value)
{
    const struct pack_node *least = pack_node_get(constraint, "minimum");
    const struct pack_node *most = pack_node_get(constraint, "maximum");
    double number = pack_node_real(value, NAN);
    bool is_low = number < pack_node_real(least, -INFINITY);
    if (!(is_low || number > pack_node_real(most, INFINITY)) ||
        pack_cause_is_explained_at(check->sink, value))
        return true;
    const struct pack_node *bound = is_low ? least : most;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_generation_default_out_of_range, value->span,
                    "the default of `%s` is %s, but its override has a %s of %s", name, value->text,
                    is_low ? "minimum" : "maximum", bound->text);
    pack_diag_relate(check->sink, diag, bound->span, "the constraint is here");
    return false;
}

static void check_override(struct pack_check *check, const struct pack_node *key,
                           const struct pack_node *override, const struct pack_node *stated_default)
{
    const struct pack_node *constraint = pack_node_get(override, "constraint");
    const struct pack_node *least = pack_node_get(constraint, "minimum");
    const struct pack_node *most = pack_node_get(constraint, "maximum");
    if (pack_is_blank(key->text))
        pack_report(check->sink, &pack_rule_generation_override_invalid, key->span,
                    "an override has a blank name");
    const struct pack_node *target = pack_node_get(override, "input");
    const struct pack_input *input =
        pack_declaration_require(check, &pack_rule_generation_override_input, PACK_DECLARED_INPUT,
                                 target, pack_format(check->arena, "override `%s`", key->text));
    if (input && !PACK_IS_BLAMED(check->sink, input) && input->source != PACK_SOURCE_REQUEST)
        pack_report(check->sink, &pack_rule_generation_override_input, target->span,
                    "override `%s` names input `%s`, whose source is not `request`", key->text,
                    target->text);
    if (pack_node_real(least, -INFINITY) > pack_node_real(most, INFINITY))
        pack_report(check->sink, &pack_rule_generation_override_invalid, least->span,
                    "override `%s` has a minimum of %s, above its maximum of %s", key->text,
                    least->text, most->text);
    else if (check_within(check, key->text, constraint, stated_default) && input)
        check_within(check, key->text, constraint, input->fallback);
}

void pack_check_declared_generation(struct pack_check *check)
{
    const struct pack_node *defaults = pack_declared(check, "generation.defaults");
    check_defaults(check, defaults);
    PACK_EACH_ENTRY (key, override, pack_declared(check, "generation.overrides"))
        check_override(check, key, override, pack_node_get(defaults, key->text));
}
