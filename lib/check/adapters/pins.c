/* The `rank` and `alpha` that a target or its slice pins, against those of each binding. The side
 * of a disagreement that nothing else agrees with is the one to blame. */
#include <math.h>

#include "check/adapters/checker.h"

struct votes {
    size_t agreeing, disagreeing;
};

/* A binding whose number differs from the pin, with the votes of its target and of its adapter. */
struct dispute {
    const struct pack_lora *lora;
    const struct pack_lora_binding *binding;
    const struct pack_node *pin, *source;
    const struct votes *of_target, *of_lora;
};

static void report(struct pack_lora_checker *checker, const struct dispute *dispute,
                   const char *key)
{
    const struct pack_node *pin = dispute->pin, *source = dispute->source;
    if (pack_lora_is_blamed(checker, pin) || pack_lora_is_blamed(checker, source) ||
        pack_lora_is_blamed(checker, dispute->binding->node))
        return;
    bool inherited = !pack_node_get(dispute->binding->node, key);
    bool pin_is_odd = !dispute->of_target->agreeing && (dispute->of_target->disagreeing > 1 ||
                                                        (inherited && dispute->of_lora->agreeing));
    const struct pack_node *odd = pin_is_odd ? pin : source;
    pack_lora_blame(checker, odd);
    struct pack_diag *diag = pack_batch_add(
        &checker->batch,
        pack_streq(key, "rank") ? &pack_rule_lora_rank_mismatch : &pack_rule_lora_alpha_mismatch,
        odd->span, "adapter `%s` has `%s` %s, but its target `%s` requires %s",
        dispute->lora->name.text, key, source->text, dispute->binding->target_id.text, pin->text);
    pack_diag_relate(checker->sink, diag, (pin_is_odd ? source : pin)->span, "the %s's `%s`",
                     pin_is_odd ? "adapter" : "target", key);
}

/* `path` leads from a target to the pin, and ends in `key`. */
static void check_pin(struct pack_lora_checker *checker, const char *path, const char *key)
{
    const struct pack_adapters *adapters = checker->adapters;
    struct votes *by_target = PACK_NEW_ARRAY(checker->arena, struct votes, adapters->targets.count);
    PACK_VEC(struct dispute) disputes = {0};
    PACK_EACH (lora, adapters->loras) {
        struct votes *of_lora = PACK_NEW(checker->arena, struct votes);
        PACK_EACH (binding, lora->bindings) {
            const struct pack_node *pin =
                binding->target ? pack_node_path(binding->target->node, path) : NULL;
            const struct pack_node *source = pin ? pack_lora_source(lora, binding, key) : NULL;
            double pinned = pack_node_real(pin, NAN), stated = pack_node_real(source, NAN);
            if (isnan(pinned) || isnan(stated))
                continue;
            struct votes *of_target = &by_target[binding->target - adapters->targets.items];
            if (pack_lora_same(pinned, stated)) {
                of_target->agreeing++;
                of_lora->agreeing++;
            } else {
                of_target->disagreeing++;
                PACK_APPEND(checker->arena, disputes,
                            (struct dispute){lora, binding, pin, source, of_target, of_lora});
            }
        }
    }
    PACK_EACH (dispute, disputes)
        report(checker, dispute, key);
}

void pack_check_lora_pins(struct pack_lora_checker *checker)
{
    check_pin(checker, "rank", "rank");
    check_pin(checker, "alpha", "alpha");
    check_pin(checker, "output_slice.rank", "rank");
    check_pin(checker, "output_slice.alpha", "alpha");
}
