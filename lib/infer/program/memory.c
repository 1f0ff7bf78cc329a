/* What the values of a request take in memory. */
#include "infer/program/machine.h"
#include "program/prefill.h"

static double bytes_of(const struct pack_dry_machine *machine, const struct pack_ref *ref)
{
    return (double)pack_dry_bytes(pack_dry_read(machine, ref));
}

static bool is_written_in_place(const struct pack_value *value)
{
    const struct pack_cell *cell = value && value->carry ? value->carry->cell : NULL;
    return cell && cell->group && pack_streq(cell->group->aliasing.text, "required");
}

/* Those that a loop carries are counted with its other cells. */
static double cross_bytes(const struct pack_dry_machine *machine, const struct pack_invoke *invoke)
{
    const struct pack_geometry *geometry = machine->program->geometry;
    struct pack_map ports = {0};
    double bytes = 0;
    for (size_t i = 0; i < geometry->states.count; i++) {
        if (geometry->states.items[i].kind == PACK_STATE_CROSS_CACHE)
            pack_map_add(machine->arena, &ports, geometry->states.items[i].input.text);
    }
    PACK_EACH (binding, invoke->inputs) {
        const struct pack_value *value = binding->ref.value;
        if (value && value->kind != PACK_VALUE_CELL && pack_map_get(&ports, binding->port.text))
            bytes += bytes_of(machine, &binding->ref);
    }
    return bytes;
}

void pack_dry_measure_call(struct pack_dry_machine *machine, const struct pack_invoke *invoke,
                           uint64_t inner_bytes)
{
    struct pack_dry_memory *memory = &machine->result.memory;
    const char *cut = pack_prefill_head_input(machine->program, invoke->component)
                          ? pack_stage_port_with_role(invoke->component, "logits")
                          : NULL;
    double held = (double)inner_bytes, cross = cross_bytes(machine, invoke);
    PACK_EACH (binding, invoke->inputs)
        held += is_written_in_place(binding->ref.value) ? 0 : bytes_of(machine, &binding->ref);
    PACK_EACH (binding, invoke->outputs) {
        bool is_cut = pack_streq(binding->port.text, cut) && machine->fresh.value > 0;
        held += bytes_of(machine, &binding->ref) / (is_cut ? (double)machine->fresh.value : 1);
    }
    memory->cross = cross > memory->cross ? cross : memory->cross;
    memory->peak = held > memory->peak ? held : memory->peak;
}

void pack_dry_measure_cells(struct pack_dry_machine *machine, const struct pack_loop *loop)
{
    struct pack_dry_memory *memory = &machine->result.memory;
    double carried = 0;
    PACK_EACH (carry, loop->carries) {
        /* Tokens, masks and counters have fewer axes. */
        if (pack_dry_read(machine, &carry->next)->rank > 2)
            carried += bytes_of(machine, &carry->next);
    }
    memory->carried = carried > memory->carried ? carried : memory->carried;
}
