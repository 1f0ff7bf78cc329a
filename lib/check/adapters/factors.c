/* Each binding against the factors that an encoding stores for it. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "check/adapters/checker.h"
#include "diag/rules/weights.def"
#include "diag/suggest.h"

struct encoded {
    struct pack_lora_checker *checker;
    const struct pack_lora *lora;
    const struct pack_factors *factors;
    struct pack_map bound; /* keys of the pairs that bindings lead to */
};

static void report_missing(struct encoded *encoded, const struct pack_lora_binding *binding)
{
    struct pack_lora_checker *checker = encoded->checker;
    struct pack_diag *diag =
        PACK_LORA_REPORT(checker, lora_factor_missing, binding->weight_key.span,
                         "`%s` has no factors for the weight key `%s`",
                         encoded->factors->file->path, binding->weight_key.text);
    struct pack_suggestion nearest = {.wanted = binding->weight_key.text};
    if (!diag->is_folded)
        PACK_EACH (pair, encoded->factors->pairs)
            if (!pack_map_get(&encoded->bound, (*pair)->key))
                pack_suggest_offer(&nearest, (*pair)->key);
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static bool fills(const struct pack_factor *factor, int64_t rows, int64_t columns)
{
    uint64_t count;
    if (!factor->tensor)
        return pack_mul_fits(rows, columns, &count) && count == factor->count;
    const struct pack_type *type = &factor->tensor->type;
    return type->rank == 2 && type->dims[0].size == rows && type->dims[1].size == columns;
}

static bool has_rank(const struct pack_factor_pair *pair, const struct pack_lora_target *target,
                     int64_t rank)
{
    return fills(&pair->sides[PACK_FACTOR_A], rank, target->input_features) &&
           fills(&pair->sides[PACK_FACTOR_B], target->slice_width, rank);
}

static void report_shape(struct encoded *encoded, const struct pack_lora_binding *binding,
                         const struct pack_factor_pair *pair)
{
    struct pack_lora_checker *checker = encoded->checker;
    const struct pack_lora_target *target = binding->target;
    bool is_up = fills(&pair->sides[PACK_FACTOR_A], binding->rank, target->input_features);
    const struct pack_factor *factor = &pair->sides[is_up ? PACK_FACTOR_B : PACK_FACTOR_A];
    const char *found = factor->tensor
                            ? pack_format(checker->arena, "is %s",
                                          pack_type_format(checker->arena, &factor->tensor->type))
                            : pack_format(checker->arena, "has %" PRIu64 " numbers", factor->count);
    struct pack_diag *diag = PACK_LORA_REPORT(
        checker, lora_factor_shape, binding->weight_key.span,
        "`%s`: factor %s of `%s` %s, but target `%s` at rank %" PRId64 " needs [%" PRId64
        ", %" PRId64 "]",
        encoded->factors->file->path, is_up ? "B" : "A", pair->key, found, target->id.text,
        binding->rank, is_up ? target->slice_width : binding->rank,
        is_up ? binding->rank : target->input_features);
    pack_diag_relate(checker->sink, diag,
                     pack_node_span(target->node, is_up ? "output_features" : "input_features"),
                     "the target's features");
}

static bool check_shapes(struct encoded *encoded, const struct pack_lora_binding *binding,
                         const struct pack_factor_pair *pair)
{
    struct pack_lora_checker *checker = encoded->checker;
    const struct pack_lora_target *target = binding->target;
    if (pack_lora_is_blamed(checker, target->node) || binding->rank < 1 ||
        has_rank(pair, target, binding->rank))
        return true;
    const struct pack_node *source = pack_lora_source(encoded->lora, binding, "rank");
    int64_t stored = (int64_t)(pair->sides[PACK_FACTOR_A].count / (uint64_t)target->input_features);
    if (!has_rank(pair, target, stored)) {
        report_shape(encoded, binding, pair);
        /* With no graph to confirm them, the target's features may be what is wrong. */
        if (!pack_lora_graph(checker, target))
            pack_lora_blame(checker, target->node);
    } else if (pack_lora_blame(checker, source)) {
        PACK_LORA_REPORT(checker, lora_rank_mismatch, source->span,
                         "adapter `%s` has `rank` %" PRId64
                         ", but the factors of `%s` in `%s` have "
                         "rank %" PRId64,
                         encoded->lora->name.text, binding->rank, pair->key,
                         encoded->factors->file->path, stored);
    }
    return false;
}

static void check_numbers(struct encoded *encoded, const struct pack_factor_pair *pair,
                          const struct pack_factor *factor)
{
    struct pack_lora_checker *checker = encoded->checker;
    struct pack_name stated = encoded->lora->dtype;
    if (!factor->tensor) {
        if (!isfinite(factor->magnitude))
            PACK_LORA_REPORT(checker, weights_not_finite, factor->span,
                             "a factor of `%s` holds a number that is not finite in float32",
                             pair->key);
        return;
    }
    enum pack_dtype dtype = pack_dtype_from_name(stated.text);
    if (pack_dtype_is_float(dtype) && dtype != factor->tensor->type.dtype &&
        pack_lora_blame(checker, pack_node_get(encoded->lora->node, "dtype")))
        PACK_LORA_REPORT(checker, lora_factor_dtype, stated.span,
                         "adapter `%s` has `dtype` %s, but `%s` stores `%s` as %s",
                         encoded->lora->name.text, stated.text, encoded->factors->file->path,
                         factor->tensor->name, pack_dtype_name(factor->tensor->type.dtype));
}

static bool check_binding(struct encoded *encoded, const struct pack_lora_binding *binding)
{
    const struct pack_factor_pair *pair =
        pack_factors_find(encoded->factors, binding->weight_key.text);
    if (!pair) {
        report_missing(encoded, binding);
        return false;
    }
    if (!pack_check_factor_pair(&encoded->checker->batch, encoded->factors, pair,
                                binding->weight_key.span) ||
        !check_shapes(encoded, binding, pair))
        return false;
    check_numbers(encoded, pair, &pair->sides[PACK_FACTOR_A]);
    check_numbers(encoded, pair, &pair->sides[PACK_FACTOR_B]);
    return true;
}

static void check_unbound(struct encoded *encoded, const struct pack_lora_encoding *encoding)
{
    struct pack_lora_checker *checker = encoded->checker;
    struct pack_strings unbound = {0};
    PACK_EACH (pair, encoded->factors->pairs)
        if (!pack_map_get(&encoded->bound, (*pair)->key))
            PACK_APPEND(checker->arena, unbound, (*pair)->key);
    PACK_EACH (name, encoded->factors->others)
        PACK_APPEND(checker->arena, unbound, *name);
    if (unbound.count && pack_lora_blame(checker, pack_node_get(encoded->lora->node, "bindings")))
        PACK_LORA_REPORT(checker, lora_factors_unbound, encoding->location.span,
                         "no binding of adapter `%s` applies %s of `%s`", encoded->lora->name.text,
                         pack_quote_list(checker->arena, &unbound, 2),
                         encoded->factors->file->path);
}

void pack_check_lora_factors(struct pack_lora_checker *checker, const struct pack_lora *lora,
                             const struct pack_lora_encoding *encoding,
                             const struct pack_factors *factors)
{
    struct encoded encoded = {checker, lora, factors, {0}};
    PACK_EACH (binding, lora->bindings) {
        const struct pack_factor_pair *pair = pack_factors_find(factors, binding->weight_key.text);
        if (pair)
            pack_map_add(checker->arena, &encoded.bound, pair->key);
    }
    bool all_sound = lora->bindings.count > 0;
    PACK_EACH (binding, lora->bindings) {
        if (pack_lora_is_usable(checker, binding) && check_binding(&encoded, binding))
            continue;
        pack_lora_blame(checker, binding->node);
        all_sound = false;
    }
    if (all_sound && !pack_lora_is_blamed(checker, encoding->node))
        check_unbound(&encoded, encoding);
    pack_count_checked(checker->sink, "lora_factors", 2 * encoded.bound.count);
}
