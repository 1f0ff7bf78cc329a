#include "program/contracts.h"

struct pack_contract_list pack_program_contracts(const struct pack_program *program)
{
    struct pack_contract_list list = {0};
    PACK_EACH (input, program->inputs)
        PACK_APPEND(program->arena, list,
                    (struct pack_named_contract){&input->contract, "input", input->self.name});
    PACK_EACH (output, program->outputs)
        PACK_APPEND(program->arena, list,
                    (struct pack_named_contract){&output->contract, "output", output->name});
    PACK_EACH (cell, program->cells)
        PACK_APPEND(program->arena, list,
                    (struct pack_named_contract){&cell->contract, "cell", cell->name});
    PACK_EACH (stage, program->components) {
        PACK_EACH (port, stage->inputs)
            PACK_APPEND(program->arena, list,
                        (struct pack_named_contract){&port->contract, "port", port->name});
        PACK_EACH (port, stage->outputs)
            PACK_APPEND(program->arena, list,
                        (struct pack_named_contract){&port->contract, "port", port->name});
    }
    PACK_EACH (step, program->loops) {
        struct pack_loop *loop = &(*step)->loop;
        if (loop->iteration.name.text)
            PACK_APPEND(program->arena, list,
                        (struct pack_named_contract){&loop->iteration_contract, "iteration",
                                                     loop->iteration.name});
    }
    return list;
}

struct pack_span pack_contract_rank_span(const struct pack_contract *contract)
{
    return pack_node_span(contract->node, pack_node_get(contract->node, "rank") ? "rank" : "shape");
}

struct pack_span pack_contract_axis_span(const struct pack_contract *contract, int axis)
{
    const struct pack_node *size =
        pack_node_at(pack_node_get(contract->node, "shape"), (size_t)axis);
    return size ? size->span : contract->span;
}
