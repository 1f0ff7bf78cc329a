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

/* The states are the cells that the decoder's results go to. */
static void commit_states(struct pack_machine *machine, const struct pack_loop *loop)
{
    PACK_EACH (carry, loop->carries) {
        struct pack_tensor *next = pack_machine_peek(machine, carry->next.value);
        if (next)
            pack_machine_bind(machine, carry->self.value, pack_tensor_retain(next));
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
    const struct pack_value *tokens = advance->invoke.inputs.items[0].ref.value;
    const struct pack_value *past = advance->invoke.inputs.items[1].ref.value;
    struct pack_tensor *prompt = pack_tensor_retain(pack_machine_peek(machine, tokens));
    for (int64_t done = 0;; done += PACK_PROMPT_PIECE) {
        int64_t left = (int64_t)prompt->count - done;
        struct pack_tensor *position =
            pack_tensor_create(machine->arena, PACK_INT64, 1, (int64_t[]){1});
        pack_tensor_set_int(position, 0, done);
        pack_machine_bind(machine, past, position);
        pack_machine_bind(machine, tokens,
                          pack_tensor_slice(machine->arena, prompt, 1, done,
                                            left < PACK_PROMPT_PIECE ? left : PACK_PROMPT_PIECE));
        if (left <= PACK_PROMPT_PIECE)
            break;
        PACK_TRY(pack_machine_steps(machine, &reading));
        commit_states(machine, loop);
    }
    pack_tensor_release(prompt);
    return PACK_OK;
}
