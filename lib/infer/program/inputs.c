/* The inputs of a request: one row, a prompt of the request's length, and the pack's literals. Any
 * other size is the caller's to choose, and stays unknown. */
#include "infer/program/machine.h"

/* The symbol on the prompt's last axis, unless a cell that grows has it too: it then stands for no
 * one size. */
static const char *prompt_symbol(const struct pack_program *program)
{
    const struct pack_input *prompt = pack_dry_prompt(program);
    const struct pack_type *type = prompt ? &prompt->contract.type : NULL;
    const char *symbol = type ? pack_type_symbol(type, type->rank - 1) : NULL;
    PACK_EACH (cell, program->cells) {
        if (cell->recurrence != PACK_RECUR_INVARIANT &&
            pack_streq(symbol, pack_type_symbol(&cell->contract.type, cell->axis)))
            return NULL;
    }
    return symbol;
}

const struct pack_input *pack_dry_prompt(const struct pack_program *program)
{
    PACK_EACH (input, program->inputs) {
        const struct pack_type *type = &input->contract.type;
        if (pack_streq(input->role.text, "prompt_tokens") && type->rank > 0 &&
            pack_type_extent(type, -1) == PACK_UNKNOWN &&
            pack_contract_row_axis(&input->contract) != type->rank - 1)
            return input;
    }
    return NULL;
}

struct pack_num pack_dry_literal(const struct pack_input *input)
{
    const struct pack_literal *literal =
        input && input->source == PACK_SOURCE_LITERAL ? &input->literal : NULL;
    bool is_integer = literal && (literal->dtype == PACK_INT64 || literal->dtype == PACK_BOOL);
    return is_integer && literal->count == 1 ? PACK_NUM(literal->elements[0].integer)
                                             : PACK_NUM_UNKNOWN;
}

static struct pack_dry_tensor make_input(struct pack_dry_machine *machine,
                                         const struct pack_input *input, bool is_prompt,
                                         const char *symbol)
{
    const struct pack_contract *contract = &input->contract;
    struct pack_num *dims;
    struct pack_dry_tensor tensor = pack_dry_of_type(machine, &contract->type, &dims);
    for (int axis = 0; axis < tensor.rank; axis++) {
        struct pack_num size = PACK_NUM_UNKNOWN;
        if (axis == pack_contract_row_axis(contract) && contract->layout != PACK_LAYOUT_PACKED)
            size = PACK_NUM(contract->factor > 1 ? contract->factor : 1);
        else if ((is_prompt && axis == tensor.rank - 1) ||
                 (symbol && pack_streq(symbol, pack_type_symbol(&contract->type, axis))))
            size = PACK_NUM(machine->result.request.prompt);
        machine->result.is_refused |= pack_num_differ(dims[axis], size);
        dims[axis] = pack_num_or(dims[axis], size);
    }
    return pack_dry_ranging(machine, tensor, pack_dry_literal(input), pack_dry_literal(input));
}

void pack_dry_bind_inputs(struct pack_dry_machine *machine)
{
    const struct pack_input *prompt = pack_dry_prompt(machine->program);
    const char *symbol = prompt_symbol(machine->program);
    PACK_EACH (input, machine->program->inputs) {
        bool is_given = input->required || input->fallback || input == prompt ||
                        machine->result.request.has_optional;
        struct pack_dry_tensor flag = {.dtype = PACK_BOOL};
        pack_dry_bind(machine, &input->presence,
                      pack_dry_ranging(machine, flag, PACK_NUM(is_given), PACK_NUM(is_given)));
        if (is_given)
            pack_dry_bind(machine, &input->self,
                          make_input(machine, input, input == prompt, symbol));
    }
}
