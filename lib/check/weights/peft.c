/* A PEFT adapter in itself: its config, its pairs of factors, and the two against each other. */
#include <inttypes.h>

#include "check/visit.h"
#include "check/weights/weights.h"
#include "diag/rules/lora.def"
#include "diag/rules/weights.def"

static const char visit_key;

const struct pack_peft *pack_require_peft(struct pack_check *check, struct pack_file *file,
                                          struct pack_span claim, const char *what)
{
    pack_check_first_visit(check, file, &visit_key);
    if (!pack_require_file(check, file, claim, what))
        return NULL;
    const struct pack_peft *config = pack_peft_read(file);
    if (!pack_require_no_problem(check, file, &config->problem, claim,
                                 &pack_rule_lora_config_invalid))
        return NULL;
    if (config->altered_base.text)
        pack_report(
            check->sink, &pack_rule_lora_altered_base, config->altered_base.span,
            "with `init_lora_weights` `%s`, the adapter was trained on altered base weights",
            config->altered_base.text);
    return config;
}

static bool is_float_matrix(struct pack_batch *batch, const struct pack_factors *factors,
                            const struct pack_stored_tensor *tensor, struct pack_span span)
{
    if (!pack_dtype_is_float(tensor->type.dtype) && tensor->type.dtype != PACK_FLOAT64) {
        pack_batch_add(batch, &pack_rule_lora_factor_not_float, span,
                       "`%s`: factor `%s` is %s, where a float type is expected",
                       factors->file->path, tensor->name, tensor->dtype_name);
        return false;
    }
    if (tensor->type.rank < 2)
        pack_batch_add(batch, &pack_rule_lora_factor_shape, span,
                       "`%s`: factor `%s` is %s, where a matrix is expected", factors->file->path,
                       tensor->name, pack_type_format(batch->sink->arena, &tensor->type));
    return tensor->type.rank >= 2;
}

bool pack_check_factor_pair(struct pack_batch *batch, const struct pack_factors *factors,
                            const struct pack_factor_pair *pair, struct pack_span span)
{
    const struct pack_factor *down = &pair->sides[PACK_FACTOR_A], *up = &pair->sides[PACK_FACTOR_B];
    if (!down->present || !up->present) {
        pack_batch_add(batch, &pack_rule_lora_factor_missing, span, "`%s`: `%s` has no factor %s",
                       factors->file->path, pair->key, down->present ? "B" : "A");
        return false;
    }
    if (!down->tensor || !up->tensor)
        return true;
    if (!is_float_matrix(batch, factors, down->tensor, span) ||
        !is_float_matrix(batch, factors, up->tensor, span))
        return false;
    if (pack_type_extent(&down->tensor->type, 0) == pack_type_extent(&up->tensor->type, 1))
        return true;
    struct pack_arena *arena = batch->sink->arena;
    pack_batch_add(batch, &pack_rule_lora_factor_shape, span,
                   "`%s`: the factors of `%s` have different ranks: A is %s and B is %s, where "
                   "[rank, in] and [out, rank] are expected",
                   factors->file->path, pair->key, pack_type_format(arena, &down->tensor->type),
                   pack_type_format(arena, &up->tensor->type));
    return false;
}

void pack_check_peft_covers(struct pack_batch *batch, const struct pack_peft *config,
                            const char *module)
{
    const struct pack_node *key = pack_node_key(config->root, "target_modules");
    if (!key || pack_batch_has(batch, &pack_rule_lora_module_untargeted) ||
        pack_peft_targets(config, module) || pack_peft_gave_up(config))
        return;
    pack_batch_add(batch, &pack_rule_lora_module_untargeted, key->span,
                   "the adapter has factors for `%s`, which this config does not target", module);
}

static void check_pairs(struct pack_check *check, const struct pack_peft *config,
                        const struct pack_factors *factors)
{
    struct pack_batch batch = {.sink = check->sink};
    struct pack_span file_span = PACK_FILE_SPAN(factors->file->path);
    pack_report_problem(check->sink, &pack_rule_weights_malformed, &factors->problem, file_span);
    PACK_EACH (item, factors->pairs) {
        const struct pack_factor_pair *pair = *item;
        if (!pack_check_factor_pair(&batch, factors, pair, file_span))
            continue;
        const char *module = pack_peft_module(pair->key);
        struct pack_peft_setting rank = pack_peft_rank(config, module);
        int64_t stored = pack_type_extent(&pair->sides[PACK_FACTOR_A].tensor->type, 0);
        if (rank.value != (double)stored && !pack_peft_gave_up(config) &&
            !pack_batch_has(&batch, &pack_rule_lora_rank_mismatch))
            pack_batch_add(
                &batch, &pack_rule_lora_rank_mismatch,
                rank.node ? rank.node->span : PACK_FILE_SPAN(config->file->path),
                "the config gives `%s` rank %g, but its factors in `%s` have rank %" PRId64, module,
                rank.value, factors->file->path, stored);
        pack_check_peft_covers(&batch, config, module);
    }
    pack_count_checked(check->sink, "lora_factors", 2 * factors->pairs.count);
    if (pack_peft_gave_up(config))
        pack_not_checked(check->sink, config->file->path, "its patterns are too costly to match");
}

void pack_check_peft_directory(struct pack_check *check, struct pack_file *directory)
{
    struct pack_file *file = pack_file_find(directory, "adapter_config.json");
    if (!pack_check_first_visit(check, file, &visit_key))
        return;
    const struct pack_span nowhere = {0};
    const struct pack_peft *config =
        pack_require_peft(check, file, nowhere, "the adapter's config");
    struct pack_file *weights = pack_file_find(directory, "adapter_model.safetensors");
    struct pack_file *pickle = pack_file_find(directory, "adapter_model.bin");
    if (weights->kind == PACK_FILE_MISSING && pickle->kind != PACK_FILE_MISSING) {
        if (pack_require_file(check, pickle, nowhere, "the adapter's weights"))
            pack_report(check->sink, &pack_rule_lora_pickle, PACK_FILE_SPAN(pickle->path),
                        "`%s` is a Python pickle, which is not read", pickle->path);
        pack_not_checked(check->sink, pickle->path, "loading a pickle can run code");
        return;
    }
    if (!pack_require_safetensors(check, weights, nowhere, "the adapter's weights") || !config)
        return;
    if (config->variant.text && !pack_is_one_of(config->variant.text, "use_rslora use_dora"))
        pack_not_checked(check->sink, weights->path, "its config sets `%s`, so it is no plain LoRA",
                         config->variant.text);
    else
        check_pairs(check, config,
                    pack_factors_from_safetensors(check->arena, weights, PACK_FACTOR_SHAPES));
    pack_count_checked(check->sink, "adapters", 1);
}
