/* `token_packed` layouts: their levels, and the offsets and owners that describe them. */
#include <inttypes.h>

#include "check/declarations/batching.h"

#include "diag/rules/batch.def"

struct pairing {
    const struct pack_level *level;
    struct pack_contract_use offsets, owner;
};

static const char *extent_of(const struct pack_contract_use *companion)
{
    return pack_batching_symbol(companion->contract, 0);
}

static bool differ(const char *left, const char *right)
{
    return left && right && !pack_streq(left, right);
}

static bool check_companion(struct pack_check *check, const struct pack_contract_use *companion,
                            const char *field)
{
    const struct pack_contract *contract = companion->contract;
    if (!contract)
        return companion->name.text != NULL;
    if (contract->type.dtype == PACK_INT64 && contract->type.rank == 1 &&
        contract->layout == PACK_LAYOUT_SHARED && !contract->padding.count)
        return true;
    pack_report(check->sink, &pack_rule_batch_companion_invalid, companion->name.span,
                "`%s` is %s, but as a level's `%s` it must be int64 of rank 1, `shared` and "
                "without padding",
                companion->name.text, pack_type_format(check->arena, &contract->type), field);
    return false;
}

static bool check_extents(struct pack_check *check, const struct pack_contract_use *site,
                          const struct pairing *pairing)
{
    const struct pack_level *level = pairing->level;
    const char *owners = extent_of(&pairing->owner),
               *items = pack_batching_symbol(site->contract, 0);
    if (level == site->contract->levels.items && differ(owners, items))
        pack_report(check->sink, &pack_rule_batch_packing_invalid, level->owner.span,
                    "`%s` packs `%s` items, but its owner `%s` has `%s` entries", site->name.text,
                    items, level->owner.text, owners);
    else if (pack_streq(owners, extent_of(&pairing->offsets)))
        pack_report(check->sink, &pack_rule_batch_packing_invalid, level->offsets.span,
                    "offsets `%s` and owner `%s` both have `%s` entries, but one counts groups and "
                    "the other items",
                    level->offsets.text, level->owner.text, owners);
    else
        return true;
    return false;
}

static void check_same_everywhere(struct pack_batching *batching, const struct pairing *pairing)
{
    struct pack_check *check = batching->check;
    const struct pack_level *level = pairing->level;
    const struct pairing *first =
        pack_map_put_first(check->arena, &batching->pairings, level->offsets.text, pairing);
    if (!first)
        return;
    bool same_owner = pack_streq(first->level->owner.text, level->owner.text);
    if (same_owner && !differ(extent_of(&first->owner), extent_of(&pairing->owner)) &&
        !differ(extent_of(&first->offsets), extent_of(&pairing->offsets)))
        return;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_batch_packing_invalid, level->owner.span,
        "offsets `%s` go with owner `%s` here, but with %s elsewhere", level->offsets.text,
        level->owner.text,
        same_owner ? "other extents" : pack_format(check->arena, "`%s`", first->level->owner.text));
    pack_diag_relate(check->sink, diag, first->level->owner.span, "the other pairing");
}

static const char *extent_fault(const struct pack_batching *batching,
                                const struct pack_contract_use *site, const struct pairing *pairing)
{
    const struct pack_level *level = pairing->level;
    int made = pairing->offsets.is_output_port + pairing->owner.is_output_port;
    if (!site->is_output_port)
        return level->extent.text ? "is of an input port, so it cannot have an `extent`" : NULL;
    if (!level->extent.text)
        return "is of an output port, so it needs an `extent`";
    if (pack_streq(level->extent.text, "produced"))
        return made == 2 ? NULL : "is `produced`, so its offsets and owner must be output ports";
    const struct pack_level *kept = pack_map_get(&batching->input_levels, level->offsets.text);
    return made == 0 && kept && pack_streq(kept->owner.text, level->owner.text)
               ? NULL
               : "is `preserved`, so its offsets and owner must be those of an input port's level";
}

static bool check_level(struct pack_batching *batching, const struct pack_contract_use *site,
                        const struct pack_level *level, bool has_levels)
{
    struct pack_check *check = batching->check;
    struct pairing *pairing = PACK_NEW(check->arena, struct pairing);
    *pairing =
        (struct pairing){level, pack_batching_require(batching, site, level->offsets, "offsets"),
                         pack_batching_require(batching, site, level->owner, "owner")};
    bool sound = check_companion(check, &pairing->offsets, "offsets");
    if (!check_companion(check, &pairing->owner, "owner") || !sound)
        return false;
    if (!has_levels)
        return true;
    if (!check_extents(check, site, pairing))
        return false;
    check_same_everywhere(batching, pairing);
    const struct pack_input *supplier = pairing->owner.input;
    if (supplier && supplier->externally_suppliable)
        pack_report(check->sink, &pack_rule_batch_companion_invalid,
                    pack_node_key_span(supplier->node, "externally_suppliable"),
                    "input `%s` is an `owner`, which only the runtime can compute, so it cannot be "
                    "`externally_suppliable`",
                    level->owner.text);
    const char *fault = site->stage ? extent_fault(batching, site, pairing) : NULL;
    if (fault)
        pack_report(check->sink, &pack_rule_batch_extent_invalid,
                    (level->extent.text ? level->extent : level->offsets).span,
                    "this level of `%s` %s", site->name.text, fault);
    return true;
}

static const struct pack_name *repeated_companion(const struct pack_contract *contract)
{
    const struct pack_name *names[4];
    size_t count = 0;
    PACK_EACH (level, contract->levels) {
        names[count++] = &level->offsets;
        names[count++] = &level->owner;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (pack_streq(names[i]->text, names[j]->text))
                return names[i];
        }
    }
    return NULL;
}

static bool check_form(struct pack_check *check, const struct pack_contract_use *site,
                       const struct pack_node *layout, bool has_levels)
{
    const struct pack_contract *contract = site->contract;
    const struct pack_name *repeated = NULL;
    if (has_levels && (contract->axis != 0 || contract->type.rank == 0))
        pack_report(
            check->sink, &pack_rule_batch_packing_invalid, pack_node_key_span(layout, "axis"),
            "`%s` is packed on axis %" PRId64 ", but only the first axis of a tensor can be",
            site->name.text, contract->axis);
    else if (contract->levels.count < 1 || contract->levels.count > 2)
        pack_report(check->sink, &pack_rule_batch_packing_invalid,
                    pack_node_key_span(layout, "levels"),
                    "`%s` has %zu levels, but must have one or two", site->name.text,
                    contract->levels.count);
    else if ((repeated = repeated_companion(contract)))
        pack_report(check->sink, &pack_rule_batch_packing_invalid, repeated->span,
                    "the levels of `%s` name `%s` twice", site->name.text, repeated->text);
    else
        return true;
    return false;
}

void pack_batching_check_packed(struct pack_batching *batching,
                                const struct pack_contract_use *site)
{
    struct pack_check *check = batching->check;
    const struct pack_node *layout = pack_node_get(site->contract->node, "batch_layout");
    bool has_levels = pack_node_get(layout, "levels") != NULL;
    size_t first_finding = check->sink->diags.count;
    PACK_EACH (level, site->contract->levels) {
        if (!site->is_output_port && site->stage && level->offsets.text)
            pack_map_put(check->arena, &batching->input_levels, level->offsets.text, level);
    }
    if (check_form(check, site, layout, has_levels)) {
        PACK_EACH (level, site->contract->levels) {
            if (!check_level(batching, site, level, has_levels))
                break;
        }
    }
    /* The readers of the form without `levels` checked none of this. */
    for (size_t i = first_finding; !has_levels && i < check->sink->diags.count; i++)
        check->sink->diags.items[i]->severity = PACK_WARNING;
}
