/* Each binding against a PEFT config. */
#include <math.h>

#include "check/adapters/checker.h"
#include "format/onnx/flow.h"

static void check_setting(struct pack_lora_checker *checker, const struct pack_lora *lora,
                          const struct pack_lora_binding *binding, const struct pack_peft *config,
                          const char *module, bool is_rank)
{
    const char *key = is_rank ? "rank" : "alpha";
    const struct pack_node *source = pack_lora_source(lora, binding, key);
    struct pack_peft_setting setting = (is_rank ? pack_peft_rank : pack_peft_alpha)(config, module);
    double stated = pack_node_real(source, NAN);
    if (isnan(stated) || source->rejected || pack_lora_same(stated, setting.value) ||
        pack_peft_gave_up(config) || !pack_lora_blame(checker, source))
        return;
    const char *config_key = is_rank ? "r" : "lora_alpha";
    if (setting.from_pattern)
        config_key = is_rank ? "rank_pattern" : "alpha_pattern";
    /* The factors confirm the document's rank, and a target may confirm its alpha. */
    bool config_is_odd =
        setting.node && (is_rank || pack_lora_same(binding->target->alpha, stated));
    struct pack_diag *diag = pack_batch_add(
        &checker->batch, is_rank ? &pack_rule_lora_rank_mismatch : &pack_rule_lora_alpha_mismatch,
        (config_is_odd ? setting.node : source)->span,
        "adapter `%s` has `%s` %s, but `%s` in `%s` is %g%s", lora->name.text, key, source->text,
        config_key, config->file->path, setting.value, setting.node ? "" : " by default");
    if (setting.node)
        pack_diag_relate(checker->sink, diag, (config_is_odd ? source : setting.node)->span,
                         config_is_odd ? "the adapter's value" : "the config's value");
}

/* Exporters transpose a linear layer's weight freely, so only a claim of [in, out] can be wrong. */
static void check_layout(struct pack_lora_checker *checker, const struct pack_lora_target *target,
                         const struct pack_peft *config)
{
    const struct pack_node *claim = pack_node_get(config->root, "fan_in_fan_out");
    if (!pack_node_bool(claim, false) || pack_lora_is_blamed(checker, target->node))
        return;
    const struct pack_graph *graph = pack_lora_graph(checker, target);
    if (!graph)
        return;
    struct pack_weight_use use = pack_graph_follow_weight(
        graph, target->initializer.text, target->node_name.text, target->output_name.text);
    if (use.out_by_in && !use.quantized && pack_lora_blame(checker, claim))
        PACK_LORA_REPORT(checker, lora_fan_in_fan_out, claim->span,
                         "`fan_in_fan_out` says that the base weights are [in, out], but `%s` "
                         "stores `%s` as [out, in]",
                         graph->file->path, target->initializer.text);
}

void pack_check_lora_config(struct pack_lora_checker *checker, const struct pack_lora *lora,
                            const struct pack_peft *config, const struct pack_factors *factors)
{
    PACK_EACH (binding, lora->bindings) {
        if (!pack_lora_is_usable(checker, binding))
            continue;
        const char *key = binding->weight_key.text;
        const struct pack_factor_pair *pair = factors ? pack_factors_find(factors, key) : NULL;
        const char *module = pack_peft_module(pair ? pair->key : key);
        check_setting(checker, lora, binding, config, module, true);
        check_setting(checker, lora, binding, config, module, false);
        check_layout(checker, binding->target, config);
        if (pair)
            pack_check_peft_covers(&checker->batch, config, module);
    }
    if (pack_peft_gave_up(config))
        pack_not_checked(checker->sink, config->file->path, "its patterns are too costly to match");
}
