/* Reading the numbers of a selected adapter. */
#include "run/lora/factors.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "run/lora/listed.h"

struct loader {
    struct pack_arena *arena;
    const struct pack_program *program;
    struct pack_adapter *adapter;
    struct pack_error *error;
};

static struct pack_file *file_at(const struct pack_program *program, struct pack_name location)
{
    return location.text ? pack_file_find(program->directory, location.text) : NULL;
}

static void add_encoding(struct pack_region *region, const struct pack_program *program,
                         const struct pack_lora_encoding *encoding)
{
    pack_region_add_node(region, encoding->node);
    pack_region_add_file(region, file_at(program, encoding->location));
    pack_region_add_file(region, file_at(program, encoding->config_location));
}

void pack_lora_region(struct pack_region *region, const struct pack_program *program,
                      const struct pack_lora *lora)
{
    pack_region_add_place(region, lora->name.span);
    pack_region_add_node(region, lora->node);
    PACK_EACH (encoding, lora->encodings)
        add_encoding(region, program, encoding);
    PACK_EACH (binding, lora->bindings)
        pack_region_add_node(region, binding->target ? binding->target->node : NULL);
}

enum pack_status pack_peft_require_plain(const struct pack_peft *config, const char *but,
                                         struct pack_error *error)
{
    if (config->variant.text && !pack_streq(config->variant.text, but))
        return pack_fail(error, PACK_UNSUPPORTED,
                         "%s sets `%s`, and only plain LoRA is implemented", config->file->path,
                         config->variant.text);
    if (config->altered_base.text)
        return pack_fail(error, PACK_UNSUPPORTED,
                         "%s says that it was trained from weights altered by `%s`",
                         config->file->path, config->altered_base.text);
    return PACK_OK;
}

/* A variant such as DoRA changes what the factors mean, in whichever encoding they are read. */
static enum pack_status check_method(const struct loader *loader)
{
    PACK_EACH (encoding, loader->adapter->lora->encodings) {
        struct pack_file *file = file_at(loader->program, encoding->config_location);
        if (pack_file_is_usable(file))
            PACK_TRY(pack_peft_require_plain(pack_peft_read(file), NULL, loader->error));
    }
    return PACK_OK;
}

enum pack_status pack_factors_require_finite(const struct pack_factor_pair *pair, const char *key,
                                             struct pack_error *error)
{
    for (int side = 0; side < PACK_FACTOR_SIDES; side++) {
        for (size_t i = 0; i < pair->sides[side].count; i++) {
            if (!isfinite(pair->sides[side].values[i]))
                return pack_fail(error, PACK_INVALID,
                                 "factor %c of `%s` holds a number that is not finite", "AB"[side],
                                 key);
        }
    }
    return PACK_OK;
}

static enum pack_status check_factor(const struct loader *loader, const struct pack_factor *factor,
                                     const char *side, const struct pack_lora_binding *binding,
                                     int64_t features)
{
    uint64_t expected;
    if (!factor->present || features <= 0 || !pack_mul_fits(binding->rank, features, &expected) ||
        factor->count != expected)
        return pack_fail(loader->error, PACK_INVALID,
                         "factor %s of `%s` has %" PRIu64 " numbers, not %" PRId64 " by %" PRId64,
                         side, binding->weight_key.text, factor->count, binding->rank, features);
    return PACK_OK;
}

static enum pack_status add_delta(const struct loader *loader, const struct pack_factors *factors,
                                  const struct pack_lora_binding *binding, bool baked)
{
    const struct pack_lora_target *target = binding->target;
    if (!target || !binding->weight_key.text || binding->rank <= 0 ||
        (!baked && !isfinite(binding->alpha)) || target->slice_offset < 0 ||
        target->slice_width <= 0 || target->output_features < target->slice_width ||
        target->slice_offset > target->output_features - target->slice_width)
        return pack_fail(loader->error, PACK_INVALID,
                         "the binding on line %" PRIu32 " lacks a sound target, rank or alpha",
                         binding->node->span.line);
    const struct pack_factor_pair *pair = pack_factors_find(factors, binding->weight_key.text);
    if (!pair)
        return pack_fail(loader->error, PACK_INVALID, "it has no factors for `%s`",
                         binding->weight_key.text);
    const struct pack_factor *a = &pair->sides[PACK_FACTOR_A], *b = &pair->sides[PACK_FACTOR_B];
    PACK_TRY(check_factor(loader, a, "A", binding, target->input_features));
    PACK_TRY(check_factor(loader, b, "B", binding, target->slice_width));
    PACK_TRY(pack_factors_require_finite(pair, binding->weight_key.text, loader->error));
    struct pack_delta delta = {.target = target,
                               .rank = (size_t)binding->rank,
                               .factor = baked ? 1 : binding->alpha / (double)binding->rank,
                               .a = a->values,
                               .b = b->values};
    PACK_APPEND(loader->arena, loader->adapter->deltas, delta);
    return PACK_OK;
}

static enum pack_status read_encoding(const struct loader *loader,
                                      const struct pack_lora_encoding *encoding)
{
    struct pack_file *file = file_at(loader->program, encoding->location);
    if (!file || !pack_is_one_of(encoding->format, "json hf_peft safetensors"))
        return pack_fail(loader->error, PACK_UNSUPPORTED,
                         "its weights are in the format `%s`; `hf_peft` or `json` is needed",
                         encoding->format ? encoding->format : "");
    const struct pack_factors *factors =
        pack_streq(encoding->format, "json")
            ? pack_factors_from_json(loader->arena, file, PACK_FACTOR_VALUES)
            : pack_factors_from_safetensors(loader->arena, file, PACK_FACTOR_VALUES);
    PACK_TRY(pack_problem_status(&factors->problem, loader->error));
    loader->adapter->deltas.count = 0;
    PACK_EACH (binding, loader->adapter->lora->bindings)
        PACK_TRY_IN(add_delta(loader, factors, binding, encoding->baked), loader->error, "%s",
                    file->path);
    return PACK_OK;
}

static struct pack_faults faults_of(const struct loader *loader, struct pack_faults faults,
                                    const struct pack_lora_encoding *encoding, bool covered)
{
    struct pack_region region = {.arena = loader->arena};
    add_encoding(&region, loader->program, encoding);
    return pack_faults_filter(faults, &region, covered);
}

/* Tries the binary encodings first: they are far quicker to read. A fault of the pack outranks a
 * format that is not read. */
static enum pack_status read_any(const struct loader *loader, struct pack_faults faults)
{
    enum pack_status status = pack_fail(loader->error, PACK_UNSUPPORTED, "it has no weights");
    struct pack_error invalid = {0};
    for (int json = 0; json < 2; json++) {
        PACK_EACH (encoding, loader->adapter->lora->encodings) {
            if (pack_streq(encoding->format, "json") != json ||
                faults_of(loader, faults, encoding, true).count > 0)
                continue;
            status = read_encoding(loader, encoding);
            if (status == PACK_OK)
                return PACK_OK;
            if (status == PACK_INVALID)
                invalid = *loader->error;
        }
    }
    return *invalid.message ? pack_fail(loader->error, PACK_INVALID, "%s", invalid.message)
                            : status;
}

enum pack_status pack_adapter_load(struct pack_arena *arena, const struct pack_program *program,
                                   struct pack_adapter *adapter, struct pack_faults faults,
                                   struct pack_faults *out_refusals, struct pack_error *error)
{
    if (adapter->part)
        return pack_listed_adapter_load(arena, program, adapter, error);
    const struct loader loader = {arena, program, adapter, error};
    const char *what = pack_format(arena, "adapter `%s`", adapter->lora->name.text);
    struct pack_region own = {.arena = arena};
    if (faults.count > 0)
        pack_lora_region(&own, program, adapter->lora);
    faults = pack_faults_filter(faults, &own, true);
    struct pack_faults common = faults;
    PACK_EACH (encoding, adapter->lora->encodings)
        common = faults_of(&loader, common, encoding, false);
    PACK_TRY(pack_faults_refuse(common, what, out_refusals, error));

    enum pack_status status = check_method(&loader);
    if (status == PACK_OK)
        status = read_any(&loader, faults);
    if (status == PACK_OK)
        return PACK_OK;
    PACK_TRY(pack_faults_refuse(faults, what, out_refusals, error));
    pack_error_prefix(error, "%s cannot be applied", what);
    return status;
}
