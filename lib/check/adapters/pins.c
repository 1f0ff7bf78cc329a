/* The `rank` and `alpha` that a target or its slice pins, against those of each binding. The side
 * of a disagreement that nothing else agrees with is the one to blame. */
#include <math.h>

#include "check/adapters/checker.h"

struct poll {
    struct pack_lora_checker *checker;
    const char *key;
    bool by_slice;
    struct votes {
        size_t agreeing, disagreeing;
    } * by_target, *by_lora;
};

static const struct pack_node *pin_of(const struct poll *poll,
                                      const struct pack_lora_binding *binding)
{
    const struct pack_node *node = binding->target ? binding->target->node : NULL;
    return pack_node_get(poll->by_slice ? pack_node_get(node, "output_slice") : node, poll->key);
}

static bool is_number(const struct pack_node *node)
{
    return node && !node->rejected && !isnan(pack_node_real(node, NAN));
}

static bool agree(const struct pack_node *pin, const struct pack_node *source)
{
    return pack_lora_same(pack_node_real(pin, NAN), pack_node_real(source, NAN));
}

static struct votes *target_votes(const struct poll *poll, const struct pack_lora_binding *binding)
{
    return &poll->by_target[binding->target - poll->checker->adapters->targets.items];
}

static void vote(const struct poll *poll, const struct pack_lora *lora, struct votes *own)
{
    PACK_EACH (binding, lora->bindings) {
        const struct pack_node *pin = pin_of(poll, binding);
        const struct pack_node *source = pin ? pack_lora_source(lora, binding, poll->key) : NULL;
        if (!is_number(pin) || !is_number(source))
            continue;
        bool agrees = agree(pin, source);
        target_votes(poll, binding)->agreeing += agrees;
        target_votes(poll, binding)->disagreeing += !agrees;
        own->agreeing += agrees;
        own->disagreeing += !agrees;
    }
}

static void check_votes(const struct poll *poll, const struct pack_lora *lora,
                        const struct votes *own, const struct pack_lora_binding *binding)
{
    struct pack_lora_checker *checker = poll->checker;
    const struct pack_node *pin = pin_of(poll, binding);
    const struct pack_node *source = pack_lora_source(lora, binding, poll->key);
    if (!is_number(pin) || !is_number(source) || agree(pin, source) ||
        pack_lora_is_blamed(checker, pin) || pack_lora_is_blamed(checker, source) ||
        pack_lora_is_blamed(checker, binding->node))
        return;
    const struct votes *votes = target_votes(poll, binding);
    bool inherited = !pack_node_get(binding->node, poll->key);
    bool pin_is_odd = !votes->agreeing && (votes->disagreeing > 1 || (inherited && own->agreeing));
    const struct pack_node *odd = pin_is_odd ? pin : source;
    pack_lora_blame(checker, odd);
    struct pack_diag *diag = pack_batch_add(
        &checker->batch,
        pack_streq(poll->key, "rank") ? &pack_rule_lora_rank_mismatch
                                      : &pack_rule_lora_alpha_mismatch,
        odd->span, "adapter `%s` has `%s` %s, but its target `%s` requires %s", lora->name.text,
        poll->key, source->text, binding->target_id.text, pin->text);
    pack_diag_relate(checker->sink, diag, (pin_is_odd ? source : pin)->span, "the %s's `%s`",
                     pin_is_odd ? "adapter" : "target", poll->key);
}

static void check_pin(struct pack_lora_checker *checker, const char *key, bool by_slice)
{
    const struct pack_adapters *adapters = checker->adapters;
    struct poll poll = {checker, key, by_slice,
                        PACK_NEW_ARRAY(checker->arena, struct votes, adapters->targets.count),
                        PACK_NEW_ARRAY(checker->arena, struct votes, adapters->loras.count)};
    for (size_t i = 0; i < adapters->loras.count; i++)
        vote(&poll, &adapters->loras.items[i], &poll.by_lora[i]);
    for (size_t i = 0; i < adapters->loras.count; i++)
        if (poll.by_lora[i].disagreeing)
            PACK_EACH (binding, adapters->loras.items[i].bindings)
                check_votes(&poll, &adapters->loras.items[i], &poll.by_lora[i], binding);
}

void pack_check_lora_pins(struct pack_lora_checker *checker)
{
    check_pin(checker, "rank", false);
    check_pin(checker, "alpha", false);
    check_pin(checker, "rank", true);
    check_pin(checker, "alpha", true);
}
