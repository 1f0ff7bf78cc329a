/* Feeding a generator all but the last piece of its prompt, before its first trip. Each piece takes
 * the part of a trip that comes before the choice of a token. */
#include "program/prefill.h"

#include "run/interpreter/machine.h"

static const struct pack_step *host_step(const struct pack_steps *steps,
                                         enum pack_builtin_kind kind)
{
    PACK_EACH (step, *steps) {
        if (step->kind == PACK_STEP_INVOKE && step->invoke.component->builtin == kind)
            return step;
    }
    return NULL;
}

/* Sets the two cells that `advance` reads: the new tokens, and how many came before them. */
static void offer_piece(struct pack_machine *machine, const struct pack_invoke *advance,
                        const struct pack_tensor *prompt, int64_t start)
{
    int64_t left = (int64_t)prompt->count - start;
    pack_machine_bind(machine, advance->inputs.items[0].ref.value,
                      pack_tensor_slice(machine->arena, prompt, 1, start,
                                        left < PACK_PROMPT_PIECE ? left : PACK_PROMPT_PIECE));
    pack_machine_bind(machine, advance->inputs.items[1].ref.value,
                      pack_tensor_of_int(machine->arena, PACK_INT64, 1, start));
}

/* Gives each cell its first value again, or else its next one if it has one yet. */
static void set_cells(struct pack_machine *machine, const struct pack_loop *loop, bool restart)
{
    PACK_EACH (carry, loop->carries) {
        struct pack_tensor *tensor =
            pack_machine_peek(machine, (restart ? carry->initial : carry->next).value);
        if (tensor)
            pack_machine_bind(machine, carry->self.value, pack_tensor_retain(tensor));
    }
}

enum pack_status pack_machine_prefill(struct pack_machine *machine, const struct pack_loop *loop)
{
    const struct pack_step *sample = host_step(&loop->body, PACK_HOST_SAMPLE);
    const struct pack_step *advance = host_step(&loop->body, PACK_HOST_ADVANCE);
    if (!sample || !advance)
        return PACK_OK;
    const struct pack_steps reading = {loop->body.items,
                                       .count = (size_t)(sample - loop->body.items)};
    /* The cell's initializer keeps it alive. */
    const struct pack_tensor *prompt =
        pack_machine_peek(machine, advance->invoke.inputs.items[0].ref.value);
    if (prompt->count <= PACK_WHOLE_PROMPT)
        return PACK_OK;
    int64_t start = 0;
    for (; start + PACK_PROMPT_PIECE < (int64_t)prompt->count; start += PACK_PROMPT_PIECE) {
        offer_piece(machine, &advance->invoke, prompt, start);
        enum pack_status status = pack_machine_steps(machine, &reading);
        /* Some graphs build a mask that fits only a whole prompt or a single token. */
        bool takes_no_pieces = status == PACK_INVALID && start == PACK_PROMPT_PIECE;
        set_cells(machine, loop, takes_no_pieces);
        if (takes_no_pieces) {
            machine->failed_step = NULL;
            return PACK_OK;
        }
        PACK_TRY(status);
    }
    offer_piece(machine, &advance->invoke, prompt, start);
    return PACK_OK;
}
