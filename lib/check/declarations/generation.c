/* Generation settings: their defaults, and what a request may override. */
#include <math.h>

#include "check/declarations/checker.h"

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

static bool is_number(const struct pack_node *node)
{
    return node && !node->rejected && (node->kind == PACK_NODE_INT || node->kind == PACK_NODE_REAL);
}

static void check_at_most(struct pack_declaration_checker *checker,
                          const struct pack_node *defaults, const char *key,
                          const struct pack_node *limit, const char *limit_name)
{
    const struct pack_node *value = pack_node_get(defaults, key);
    if (pack_node_real(limit, 0) < 1 || pack_node_real(value, 0) <= pack_node_real(limit, 0))
        return;
    struct pack_diag *diag = pack_report(
        checker->sink, &pack_rule_generation_default_out_of_range, value->span,
        "the default `%s` is %s, above the `%s` of %s", key, value->text, limit_name, limit->text);
    pack_diag_relate(checker->sink, diag, limit->span, "set here");
}

static void check_defaults(struct pack_declaration_checker *checker,
                           const struct pack_node *defaults, struct pack_map *reported)
{
    for (const struct range *range = ranges; range < ranges + PACK_COUNT_OF(ranges); range++) {
        const struct pack_node *value = pack_node_get(defaults, range->key);
        double number = pack_node_real(value, range->least);
        if (number >= range->least && number <= range->most)
            continue;
        pack_report(checker->sink, &pack_rule_generation_default_out_of_range, value->span,
                    "the default `%s` is %s, but should be %s", range->key, value->text,
                    range->demand);
        pack_map_add(checker->arena, reported, range->key);
    }
    check_at_most(checker, defaults, "min_length", pack_node_get(defaults, "max_length"),
                  "max_length");
    check_at_most(checker, defaults, "max_length",
                  pack_node_path(checker->root, "model.max_sequence_length"),
                  "model.max_sequence_length");
    if (!pack_node_bool(pack_node_get(defaults, "do_sample"), false))
        check_at_most(checker, defaults, "num_return_sequences",
                      pack_node_get(defaults, "num_beams"), "num_beams");
}

static bool check_within(struct pack_declaration_checker *checker, const char *name,
                         const struct pack_node *constraint, const struct pack_node *value)
{
    const struct pack_node *least = pack_node_get(constraint, "minimum");
    const struct pack_node *most = pack_node_get(constraint, "maximum");
    double number = pack_node_real(value, 0);
    bool is_low = number < pack_node_real(least, -INFINITY);
    if (!is_number(value) || !(is_low || number > pack_node_real(most, INFINITY)))
        return true;
    const struct pack_node *bound = is_low ? least : most;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_generation_default_out_of_range, value->span,
                    "the default of `%s` is %s, but its override has a %s of %s", name, value->text,
                    is_low ? "minimum" : "maximum", bound->text);
    pack_diag_relate(checker->sink, diag, bound->span, "the constraint is here");
    return false;
}

static const struct pack_input *check_target(struct pack_declaration_checker *checker,
                                             const char *name, struct pack_name target)
{
    const struct pack_input *input = pack_map_get(&checker->program->input_index, target.text);
    if (!input)
        pack_declaration_unknown(checker, &pack_rule_generation_override_input, target,
                                 pack_format(checker->arena, "override `%s`", name),
                                 "a workflow input",
                                 pack_node_get(checker->program->workflow, "inputs"));
    else if (!PACK_IS_BLAMED(checker->sink, input) && input->source != PACK_SOURCE_REQUEST)
        pack_report(checker->sink, &pack_rule_generation_override_input, target.span,
                    "override `%s` names input `%s`, whose source is not `request`", name,
                    target.text);
    return input;
}

static void check_override(struct pack_declaration_checker *checker, const struct pack_node *key,
                           const struct pack_node *override, const struct pack_node *stated_default)
{
    const struct pack_node *constraint = pack_node_get(override, "constraint");
    const struct pack_node *least = pack_node_get(constraint, "minimum");
    const struct pack_node *most = pack_node_get(constraint, "maximum");
    if (pack_is_blank(key->text))
        pack_report(checker->sink, &pack_rule_generation_override_invalid, key->span,
                    "an override has a blank name");
    const struct pack_input *input =
        check_target(checker, key->text, pack_node_name_at(override, "input"));
    if (pack_node_real(least, -INFINITY) > pack_node_real(most, INFINITY))
        pack_report(checker->sink, &pack_rule_generation_override_invalid, least->span,
                    "override `%s` has a minimum of %s, above its maximum of %s", key->text,
                    least->text, most->text);
    else if (check_within(checker, key->text, constraint, stated_default) && input)
        check_within(checker, key->text, constraint, input->fallback);
}

void pack_check_declared_generation(struct pack_declaration_checker *checker)
{
    const struct pack_node *defaults = pack_node_path(checker->root, "generation.defaults");
    const struct pack_node *overrides = pack_node_path(checker->root, "generation.overrides");
    struct pack_map reported = {0}, stated = {0};
    check_defaults(checker, defaults, &reported);
    for (size_t i = 0; i < pack_node_map_size(defaults); i++) {
        if (!pack_map_get(&reported, defaults->keys[i]->text))
            pack_map_put(checker->arena, &stated, defaults->keys[i]->text, defaults->items[i]);
    }
    for (size_t i = 0; i < pack_node_map_size(overrides); i++)
        check_override(checker, overrides->keys[i], overrides->items[i],
                       pack_map_get(&stated, overrides->keys[i]->text));
}
