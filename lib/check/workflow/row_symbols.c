/* Symbols that count the requests in one contract and something else in another. A symbol has one
 * value among the workflow's inputs, cells and outputs, and one among a component's ports. */
#include "check/workflow/checker.h"

#include "diag/rules/type.def"

struct use {
    const char *name;
    const struct pack_contract *contract;
    int axis;
};

struct scope {
    struct pack_workflow_checker *checker;
    struct pack_arena *arena;
    struct pack_map as_rows, as_other; /* a symbol to its first use */
    struct pack_strings symbols;       /* those of `as_rows` */
};

/* A contract without a request axis may still be as long as the batch, so it shows nothing. */
static void note_uses(struct scope *scope, const char *name, const struct pack_contract *contract)
{
    if (PACK_IS_BLAMED(scope->checker->sink, contract) || !contract->type.dims ||
        contract->layout != PACK_LAYOUT_ALIGNED)
        return;
    for (int axis = 0; axis < contract->type.rank; axis++) {
        const char *symbol = contract->type.dims[axis].symbol;
        struct pack_map *uses = axis == contract->axis ? &scope->as_rows : &scope->as_other;
        if (!symbol || pack_map_get(uses, symbol))
            continue;
        struct use *use = PACK_NEW(scope->arena, struct use);
        *use = (struct use){name, contract, axis};
        pack_map_put(scope->arena, uses, symbol, use);
        if (axis == contract->axis)
            PACK_APPEND(scope->arena, scope->symbols, symbol);
    }
}

static void check_scope(struct scope *scope)
{
    struct pack_sink *sink = scope->checker->sink;
    PACK_EACH (symbol, scope->symbols) {
        const struct use *rows = pack_map_get(&scope->as_rows, *symbol);
        const struct use *other = pack_map_get(&scope->as_other, *symbol);
        if (!other)
            continue;
        /* If the other contract counts its own requests by this symbol, the symbol is theirs. */
        const struct pack_contract *contract = other->contract;
        bool is_for_rows = pack_streq(pack_type_symbol(&contract->type, contract->axis), *symbol);
        const struct use *odd = is_for_rows ? other : rows, *usual = is_for_rows ? rows : other;
        struct pack_diag *diag = pack_report(
            sink, &pack_rule_type_row_symbol, pack_contract_axis_span(odd->contract, odd->axis),
            "`%s` is the number of requests in `%s`, and also the size of axis %d of `%s`", *symbol,
            rows->name, other->axis, other->name);
        pack_diag_relate(sink, diag, pack_contract_axis_span(usual->contract, usual->axis),
                         "its other use");
    }
    pack_arena_destroy(scope->arena);
}

void pack_check_workflow_row_symbols(struct pack_workflow_checker *checker)
{
    if (pack_workflow_find(checker, &pack_rule_type_layout_mismatch))
        return;
    const struct pack_program *program = checker->program;
    struct scope scope = {.checker = checker, .arena = pack_arena_child(checker->arena)};
    PACK_EACH (input, program->inputs)
        note_uses(&scope, input->self.name.text, &input->contract);
    PACK_EACH (cell, program->cells)
        note_uses(&scope, cell->name.text, &cell->contract);
    PACK_EACH (output, program->outputs)
        note_uses(&scope, output->name.text, &output->contract);
    check_scope(&scope);

    PACK_EACH (stage, program->components) {
        scope = (struct scope){.checker = checker, .arena = pack_arena_child(checker->arena)};
        for (enum pack_direction side = 0; side < PACK_DIRECTIONS; side++) {
            PACK_EACH (port, *pack_stage_ports(stage, side))
                note_uses(&scope, port->name.text, &port->contract);
        }
        check_scope(&scope);
    }
}
