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
    PACK_EACH (step, program->all_steps) {
        struct pack_loop *loop = &(*step)->loop;
        if ((*step)->kind == PACK_STEP_LOOP && loop->iteration.name.text)
            PACK_APPEND(program->arena, list,
                        (struct pack_named_contract){&loop->iteration_contract, "iteration",
                                                     loop->iteration.name});
    }
    return list;
}
