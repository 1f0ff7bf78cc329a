/* Padded axes, and the lengths that travel with them. */
#include "check/declarations/batching.h"

#include "diag/rules/batch.def"

static void check_lengths_type(struct pack_check *check, const struct pack_contract_use *site,
                               int axis, const struct pack_contract_use *lengths)
{
    const struct pack_contract *padded = site->contract, *found = lengths->contract;
    if (!found)
        return;
    const struct pack_type wanted = {PACK_INT64, axis, padded->type.dims};
    int64_t row_axis = pack_contract_row_axis(padded);
    bool has_rows = row_axis != PACK_UNKNOWN && row_axis < axis;
    bool is_shared = found->layout == PACK_LAYOUT_SHARED;
    /* The first readers of this feature wanted `shared` whatever the rows. */
    bool layout_fits = has_rows
                           ? pack_declaration_same_layout(found, padded) ||
                                 (is_shared && check->program->metadata->dialect == PACK_DIALECT_A)
                           : is_shared;
    struct pack_diag *diag;
    if (found->type.dtype != PACK_INT64 || found->type.rank != axis ||
        !pack_declaration_same_axes(&found->type, &wanted, axis))
        diag = pack_report(check->sink, &pack_rule_batch_companion_invalid, lengths->name.span,
                           "`%s` is %s, but as the valid lengths of `%s` it must be %s",
                           lengths->name.text, pack_type_format(check->arena, &found->type),
                           site->name.text, pack_type_format(check->arena, &wanted));
    else if (!layout_fits)
        diag = pack_report(check->sink, &pack_rule_batch_companion_invalid, lengths->name.span,
                           "`%s` holds the valid lengths of `%s`, so its `batch_layout` must be %s",
                           lengths->name.text, site->name.text, has_rows ? "the same" : "`shared`");
    else
        return;
    pack_diag_relate(check->sink, diag, pack_node_key_span(padded->node, "padding"), "padded here");
}

/* The axis that has this symbol, or PACK_UNKNOWN. */
static int axis_named(const struct pack_contract *contract, const char *symbol)
{
    for (int axis = 0; axis < contract->type.rank; axis++) {
        if (pack_streq(pack_type_symbol(&contract->type, axis), symbol))
            return axis;
    }
    return PACK_UNKNOWN;
}

static const char *axis_fault(const struct pack_contract *contract, int axis, bool is_repeat)
{
    if (axis == PACK_UNKNOWN)
        return "is not a symbol of its shape";
    if (is_repeat)
        return "is listed twice";
    if (axis != contract->axis)
        return NULL;
    return contract->layout == PACK_LAYOUT_PACKED ? "is its packed axis" : "is its request axis";
}

void pack_batching_check_padded(struct pack_batching *batching,
                                const struct pack_contract_use *site)
{
    struct pack_check *check = batching->check;
    struct pack_map seen = {0};
    if (site->contract->type.rank == PACK_UNKNOWN)
        return;
    PACK_EACH (padding, site->contract->padding) {
        int axis = axis_named(site->contract, padding->key.text);
        const char *fault =
            axis_fault(site->contract, axis, !pack_map_add(check->arena, &seen, padding->key.text));
        if (fault) {
            pack_report(check->sink, &pack_rule_batch_padding_invalid, padding->key.span,
                        "`%s` pads `%s`, which %s", site->name.text, padding->key.text, fault);
            continue;
        }
        struct pack_contract_use lengths =
            pack_batching_require(batching, site, padding->value, "valid_lengths");
        check_lengths_type(check, site, axis, &lengths);
    }
}

static const struct pack_binding *
find_binding(struct pack_tracer *tracer, const struct pack_bindings *bindings, const char *port)
{
    tracer->steps += bindings->count;
    PACK_EACH (binding, *bindings) {
        if (pack_streq(binding->port.text, port))
            return binding;
    }
    return NULL;
}

/* The value that holds the lengths along an axis, as declared where `origin` was made; or NULL. */
static const char *declared_lengths(struct pack_tracer *tracer, const struct pack_value *origin,
                                    int axis)
{
    const char *symbol = pack_batching_symbol(origin->contract, axis);
    tracer->steps += symbol ? origin->contract->padding.count : 0;
    const char *name = symbol && tracer->steps <= PACK_MAX_TRACE_STEPS
                           ? pack_pairs_get(&origin->contract->padding, symbol)
                           : NULL;
    if (!name || origin->kind != PACK_VALUE_RESULT)
        return name;
    const struct pack_invoke *maker = &origin->step->invoke;
    const struct pack_binding *binding = find_binding(tracer, &maker->outputs, name);
    if (!binding)
        binding = find_binding(tracer, &maker->inputs, name);
    return binding ? binding->ref.name.text : NULL;
}

static void check_pair(struct pack_tracer *tracer, const struct pack_binding *tensor,
                       const struct pack_binding *lengths, int axis)
{
    struct pack_origins origins = pack_trace_origins(tracer, tensor->ref.value);
    struct pack_origins counts = pack_trace_origins(tracer, lengths->ref.value);
    PACK_EACH (origin, origins) {
        const char *wanted = counts.count ? declared_lengths(tracer, *origin, axis) : NULL;
        if (!wanted || pack_streq(wanted, lengths->ref.name.text) ||
            (counts.count == 1 && pack_streq(wanted, counts.items[0]->name.text)))
            continue;
        struct pack_diag *diag = pack_report(
            tracer->check->sink, &pack_rule_batch_lengths_mismatch, lengths->ref.name.span,
            "port `%s` is given `%s`, but the valid lengths of `%s` are `%s`", lengths->port.text,
            lengths->ref.name.text, (*origin)->name.text, wanted);
        pack_diag_relate(tracer->check->sink, diag, (*origin)->name.span, "`%s` is made here",
                         (*origin)->name.text);
        return;
    }
}

void pack_batching_check_lengths(struct pack_tracer *tracer, const struct pack_invoke *invoke)
{
    PACK_EACH (tensor, invoke->inputs) {
        const struct pack_contract *contract =
            tensor->declared ? &tensor->declared->contract : NULL;
        for (size_t i = 0; contract && i < contract->padding.count; i++) {
            const struct pack_pair *padding = &contract->padding.items[i];
            const struct pack_port *port =
                pack_map_get(&invoke->component->inputs.index, padding->value.text);
            if (!port || tracer->steps > PACK_MAX_TRACE_STEPS)
                continue;
            const struct pack_binding *lengths =
                find_binding(tracer, &invoke->inputs, port->name.text);
            if (lengths)
                check_pair(tracer, tensor, lengths, axis_named(contract, padding->key.text));
            else if (port->contract.optional)
                pack_report(tracer->check->sink, &pack_rule_batch_lengths_mismatch,
                            tensor->port.span,
                            "the padded port `%s` is bound, but its valid lengths `%s` are not",
                            tensor->port.text, port->name.text);
        }
    }
}
