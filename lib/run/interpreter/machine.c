/* Values, controls, branches, and the order of steps. */
#include "run/interpreter/machine.h"

#include <inttypes.h>
#include <stdio.h>

struct pack_machine *pack_machine_create(struct pack_arena *arena,
                                         const struct pack_program *program,
                                         const struct pack_map *floating, struct pack_error *error)
{
    struct pack_machine *machine = PACK_NEW(arena, struct pack_machine);
    *machine = (struct pack_machine){
        .arena = arena,
        .error = error,
        .program = program,
        .slots = PACK_NEW_ARRAY(arena, struct pack_tensor *, program->values.count),
        .symbols = {.arena = arena, .floating = floating},
        .emitted = PACK_NEW_ARRAY(arena, struct pack_emitted, program->outputs.count),
        .capped = PACK_UNKNOWN,
    };
    return machine;
}

void pack_machine_bind(struct pack_machine *machine, const struct pack_value *value,
                       struct pack_tensor *tensor)
{
    if (!value) {
        pack_tensor_release(tensor);
        return;
    }
    pack_tensor_release(machine->slots[value->slot]);
    machine->slots[value->slot] = tensor;
}

struct pack_tensor *pack_machine_peek(const struct pack_machine *machine,
                                      const struct pack_value *value)
{
    return value ? machine->slots[value->slot] : NULL;
}

const char *pack_machine_describe(const struct pack_machine *machine,
                                  const struct pack_tensor *tensor)
{
    return pack_tensor_describe(machine->arena, tensor);
}

enum pack_status pack_machine_read(struct pack_machine *machine, const struct pack_ref *ref,
                                   struct pack_tensor **out_tensor)
{
    *out_tensor = pack_machine_peek(machine, ref->value);
    if (*out_tensor)
        return PACK_OK;
    const char *name = ref->name.text ? ref->name.text : "";
    if (ref->value && ref->value->kind == PACK_VALUE_INPUT)
        return pack_fail(machine->error, PACK_INVALID,
                         "it reads the optional input `%s`, which was given no value", name);
    return pack_fail(machine->error, PACK_INVALID, "value `%s` is not bound", name);
}

enum pack_status pack_machine_control(struct pack_machine *machine, const struct pack_ref *ref,
                                      enum pack_control kind, struct pack_tensor **out_tensor)
{
    static const char *const needed[] = {
        [PACK_CONTROL_PREDICATE] = "one bool, or one per row,",
        [PACK_CONTROL_COUNTS] = "one integer, or one per row,",
        [PACK_CONTROL_SINGLE_COUNT] = "one integer",
    };
    PACK_TRY(pack_machine_read(machine, ref, out_tensor));
    const struct pack_tensor *tensor = *out_tensor;
    bool typed = kind == PACK_CONTROL_PREDICATE ? tensor->dtype == PACK_BOOL
                                                : pack_dtype_is_integer(tensor->dtype);
    if (!typed || tensor->rank > 1 || tensor->count == 0 ||
        (kind == PACK_CONTROL_SINGLE_COUNT && tensor->count > 1))
        return pack_fail(machine->error, PACK_INVALID, "`%s` is %s, where %s is needed",
                         ref->name.text, pack_machine_describe(machine, tensor), needed[kind]);
    for (size_t i = 0; i < tensor->count; i++) {
        if (pack_tensor_int(tensor, i) < 0)
            return pack_fail(machine->error, PACK_INVALID, "the count `%s` is %" PRId64,
                             ref->name.text, pack_tensor_int(tensor, i));
    }
    return PACK_OK;
}

int64_t pack_control_at(const struct pack_tensor *control, size_t row)
{
    return pack_tensor_int(control, control->count == 1 ? 0 : row);
}

static enum pack_status choose_arm(struct pack_machine *machine, const struct pack_branch *branch,
                                   size_t *out_arm)
{
    struct pack_tensor *predicate;
    PACK_TRY(pack_machine_read(machine, &branch->predicate, &predicate));
    if (predicate->count != 1 ||
        (predicate->dtype != PACK_BOOL && !pack_dtype_is_integer(predicate->dtype)))
        return pack_fail(machine->error, PACK_INVALID,
                         "`%s` is %s, where one bool or integer is needed",
                         branch->predicate.name.text, pack_machine_describe(machine, predicate));
    char digits[24];
    int64_t number = pack_tensor_int(predicate, 0);
    snprintf(digits, sizeof digits, "%" PRId64, number);
    const char *key = predicate->dtype != PACK_BOOL ? digits : number ? "true" : "false";
    for (size_t arm = 0; arm < branch->arms.count; arm++) {
        const char *label = branch->arms.items[arm].key.text;
        if (!label || pack_streq(label, key)) {
            *out_arm = arm;
            return PACK_OK;
        }
    }
    return pack_fail(machine->error, PACK_INVALID, "it has no case `%s` and no default", key);
}

static enum pack_status run_branch(struct pack_machine *machine, const struct pack_branch *branch)
{
    size_t arm = 0;
    PACK_TRY(choose_arm(machine, branch, &arm));
    PACK_TRY(pack_machine_steps(machine, &(struct pack_steps){branch->arms.items[arm].step, 1, 1}));
    PACK_EACH (phi, branch->phis) {
        struct pack_tensor *tensor;
        PACK_TRY(pack_machine_read(machine, &phi->sources[arm], &tensor));
        pack_machine_bind(machine, phi->self.value, pack_tensor_retain(tensor));
    }
    return PACK_OK;
}

static enum pack_status run_step(struct pack_machine *machine, const struct pack_step *step)
{
    switch (step->kind) {
    case PACK_STEP_SEQUENCE:
        return pack_machine_steps(machine, &step->sequence);
    case PACK_STEP_INVOKE:
        return pack_machine_invoke(machine, step);
    case PACK_STEP_LOOP:
        return pack_machine_loop(machine, &step->loop);
    case PACK_STEP_BRANCH:
        return run_branch(machine, &step->branch);
    case PACK_STEP_EMIT:
        return pack_machine_emit(machine, &step->emit);
    case PACK_STEP_BROKEN:
        break;
    }
    return pack_fail(machine->error, PACK_INVALID, "it could not be read");
}

enum pack_status pack_machine_steps(struct pack_machine *machine, const struct pack_steps *steps)
{
    PACK_EACH (step, *steps) {
        enum pack_status status = run_step(machine, step);
        if (status != PACK_OK) {
            if (!machine->failed_step)
                machine->failed_step = step;
            return status;
        }
    }
    return PACK_OK;
}

enum pack_status pack_machine_run(struct pack_machine *machine)
{
    enum pack_status status = pack_machine_steps(machine, &machine->program->steps);
    if (status != PACK_OK) {
        /* A host step is no part of the pack, and its message stands alone. */
        const struct pack_step *step = machine->failed_step;
        if (machine->program->workflow || step->kind != PACK_STEP_INVOKE ||
            step->invoke.component->implementation != PACK_IMPL_BUILTIN)
            pack_step_blame(step, machine->error);
        return status;
    }
    PACK_EACH (value, machine->program->values) {
        if ((*value)->kind != PACK_VALUE_INPUT)
            pack_machine_bind(machine, *value, NULL);
    }
    return pack_machine_finish_outputs(machine);
}
