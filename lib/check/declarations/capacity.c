/* `batch_capacity`: the symbols that requests must agree on, and the budgets of one call. */
#include "check/declarations/batching.h"

#include "diag/rules/batch.def"

/* Sets of symbols, but for `companions`, which are ports. */
struct capacity {
    struct pack_batching *batching;
    struct pack_check *check;
    const struct pack_stage *stage;
    struct pack_map known, counting, ragged, companions, uniform, budgeted;
    struct pack_strings symbols, input_owners;
    bool has_rows, failed;
};

#define REPORT(capacity, span, format, ...)                                                        \
    ((capacity)->failed = true,                                                                    \
     pack_report((capacity)->check->sink, &pack_rule_batch_capacity_invalid, span,                 \
                 "in the `batch_capacity` of `%s`, " format, (capacity)->stage->name.text,         \
                 __VA_ARGS__))

static void add(struct capacity *capacity, struct pack_map *set, const char *name)
{
    if (name)
        pack_map_add(capacity->check->arena, set, name);
}

static void index_port(struct capacity *capacity, const struct pack_port *port, bool is_output)
{
    const struct pack_contract *contract = &port->contract;
    const struct pack_contract_use site = {port->name, contract, capacity->stage, is_output, NULL};
    struct pack_arena *arena = capacity->check->arena;

    for (int axis = 0; axis < contract->type.rank; axis++) {
        const char *symbol = pack_batching_symbol(contract, axis);
        if (symbol && pack_map_add(arena, &capacity->known, symbol))
            PACK_APPEND(arena, capacity->symbols, symbol);
    }
    add(capacity, &capacity->counting, pack_batching_symbol(contract, contract->axis));
    if (contract->layout == PACK_LAYOUT_PACKED)
        add(capacity, &capacity->ragged, pack_batching_symbol(contract, contract->axis));
    capacity->has_rows |= pack_contract_row_axis(contract) != PACK_UNKNOWN;
    PACK_EACH (padding, contract->padding)
        add(capacity, &capacity->companions, padding->value.text);
    PACK_EACH (level, contract->levels) {
        struct pack_contract_use owner =
            pack_batching_find(capacity->batching, &site, level->owner.text);
        struct pack_contract_use offsets =
            pack_batching_find(capacity->batching, &site, level->offsets.text);
        const char *extent = pack_batching_symbol(owner.contract, 0);
        add(capacity, &capacity->companions, level->owner.text);
        add(capacity, &capacity->companions, level->offsets.text);
        add(capacity, &capacity->counting, extent);
        add(capacity, &capacity->ragged, extent);
        add(capacity, &capacity->ragged, pack_batching_symbol(offsets.contract, 0));
        if (extent && !is_output)
            PACK_APPEND(arena, capacity->input_owners, extent);
    }
}

/* Whether the symbol is new to its list, and some port has it. */
static bool check_symbol(struct capacity *capacity, struct pack_map *list,
                         const struct pack_node *symbol)
{
    struct pack_sink *sink = capacity->check->sink;
    if (!pack_map_add(sink->arena, list, symbol->text)) {
        REPORT(capacity, symbol->span, "`%s` is listed twice", symbol->text);
        return false;
    }
    if (pack_map_get(&capacity->known, symbol->text))
        return true;
    struct pack_diag *diag =
        REPORT(capacity, symbol->span, "`%s` is in the shape of no port", symbol->text);
    pack_diag_suggest_among(sink, diag, symbol->text, capacity->symbols);
    return false;
}

static void check_budget(struct capacity *capacity, const struct pack_node *budget,
                         struct pack_map *lists)
{
    const struct pack_node *dimensions = pack_node_get(budget, "dimensions");
    const struct pack_node *total = pack_node_get(budget, "max_total");
    struct pack_buffer list = {.arena = capacity->check->arena};
    struct pack_map seen = {0};
    if (pack_node_int(total, 1) == 0)
        REPORT(capacity, total->span, "a budget's `max_total` is %s", total->text);
    for (size_t i = 0; i < pack_node_list_size(dimensions); i++) {
        const struct pack_node *symbol = dimensions->items[i];
        pack_buffer_printf(&list, "%s%s", i ? ", " : "", symbol->text);
        add(capacity, &capacity->budgeted, symbol->text);
        if (check_symbol(capacity, &seen, symbol) && i == 0 &&
            !pack_map_get(&capacity->counting, symbol->text))
            REPORT(capacity, symbol->span,
                   "a budget starts with `%s`, which is not a request axis, a packed axis or the "
                   "extent of an owner",
                   symbol->text);
    }
    if (!pack_node_list_size(dimensions))
        REPORT(capacity, budget->span, "a budget has no %s", "`dimensions`");
    else if (!pack_map_add(capacity->check->arena, lists, list.data))
        REPORT(capacity, dimensions->span, "two budgets bound [%s]", list.data);
}

static void check_port_can_share(struct capacity *capacity, const struct pack_port *port)
{
    const struct pack_contract *contract = &port->contract;
    if (pack_map_get(&capacity->companions, port->name.text))
        return;
    if (contract->layout == PACK_LAYOUT_PACKED && contract->type.dims &&
        !pack_batching_symbol(contract, contract->axis))
        REPORT(capacity, port->name.span, "the packed axis of port `%s` must be a symbol",
               port->name.text);
    for (int axis = 0; axis < contract->type.rank; axis++) {
        const char *symbol = pack_batching_symbol(contract, axis);
        if (symbol && axis != contract->axis && !pack_pairs_get(&contract->padding, symbol) &&
            pack_map_add(capacity->check->arena, &capacity->uniform, symbol))
            REPORT(capacity, port->name.span,
                   "`%s` of port `%s` is neither in `uniform_dimensions` nor padded, so requests "
                   "that differ in it could not share a call",
                   symbol, port->name.text);
    }
}

static void check_coverage(struct capacity *capacity)
{
    const struct pack_stage *stage = capacity->stage;
    PACK_EACH (extent, capacity->input_owners) {
        if (pack_map_add(capacity->check->arena, &capacity->budgeted, *extent))
            REPORT(capacity, pack_node_key_span(stage->node, "batch_capacity"),
                   "no budget bounds `%s`, the extent of an owner", *extent);
    }
    PACK_EACH (port, stage->inputs)
        check_port_can_share(capacity, port);
    /* Any request axis will do here: one that differs from the scope is reported with the scope. */
    if (!capacity->has_rows && stage->inputs.count &&
        pack_node_int(pack_node_path(stage->node, "row_scope.axis"), -1) >= 0)
        REPORT(capacity, pack_node_key_span(stage->node, "row_scope"),
               "%s is the request axis of no port", "`row_scope.axis`");
}

void pack_batching_check_capacity(struct pack_batching *batching, const struct pack_stage *stage)
{
    struct capacity capacity = {.batching = batching, .check = batching->check, .stage = stage};
    struct pack_map lists = {0};
    PACK_EACH (port, stage->inputs)
        index_port(&capacity, port, false);
    PACK_EACH (port, stage->outputs)
        index_port(&capacity, port, true);
    PACK_EACH_ITEM (symbol, pack_node_path(stage->node, "batch_capacity.uniform_dimensions")) {
        if (check_symbol(&capacity, &capacity.uniform, symbol) &&
            pack_map_get(&capacity.ragged, symbol->text))
            REPORT(&capacity, symbol->span, "`%s` counts packed items, so it cannot be uniform",
                   symbol->text);
    }
    PACK_EACH_ITEM (budget, pack_node_path(stage->node, "batch_capacity.budgets"))
        check_budget(&capacity, budget, &lists);
    if (!capacity.failed)
        check_coverage(&capacity);
}
