/* The LoRA adapters of a model: those that it declares, or else those that lie beside it. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "format/weights/peft.h"
#include "format/weights/safetensors.h"
#include "inspect/facts.h"

/* The factors of one target are [rank, inputs] and [width, rank]. */
static int64_t add_factors(int64_t sum, const struct pack_lora_binding *binding)
{
    const struct pack_lora_target *target = binding->target;
    int64_t count;
    bool known = sum >= 0 && target && binding->rank >= 0 && target->input_features >= 0 &&
                 target->slice_width >= 0 &&
                 pack_add_fits(target->input_features, target->slice_width, &count) &&
                 pack_mul_fits(count, binding->rank, &count) && pack_add_fits(sum, count, &sum);
    return known ? sum : PACK_UNKNOWN;
}

static struct pack_adapter_facts from_declaration(struct pack_arena *arena,
                                                  const struct pack_lora *lora)
{
    struct pack_adapter_facts adapter = {lora->name.text ? lora->name.text : "?", lora->rank, 0,
                                         .alpha = lora->alpha};
    PACK_EACH (encoding, lora->encodings) {
        if (encoding->format)
            PACK_APPEND(arena, adapter.formats, encoding->format);
    }
    PACK_EACH (binding, lora->bindings) {
        if (binding->target_id.text)
            PACK_APPEND(arena, adapter.targets, binding->target_id.text);
        adapter.parameters = add_factors(adapter.parameters, binding);
    }
    return adapter;
}

static void add_stored_targets(struct pack_arena *arena, struct pack_adapter_facts *adapter,
                               struct pack_file *file)
{
    if (!pack_ends_with(file->name, ".safetensors") || !pack_file_is_usable(file))
        return;
    PACK_EACH (tensor, pack_safetensors_read(file)->tensors) {
        const char *module = pack_peft_module(tensor->name), *end = strstr(module, ".lora_A");
        if (end) {
            const char *target = pack_strndup(arena, module, (size_t)(end - module));
            PACK_APPEND(arena, adapter->targets, target);
        }
    }
}

static struct pack_adapter_facts from_files(struct pack_arena *arena,
                                            const struct pack_component_facts *component)
{
    const struct pack_part *part = component->part;
    struct pack_adapter_facts adapter = {part->name, PACK_UNKNOWN, PACK_UNKNOWN, .alpha = NAN};
    if (component->total.elements && component->total.elements <= INT64_MAX)
        adapter.parameters = (int64_t)component->total.elements;
    struct pack_file *config = pack_file_find(part->directory, "adapter_config.json");
    bool is_peft = pack_file_is_usable(config);
    if (is_peft) {
        const struct pack_node *root = pack_peft_read(config)->root;
        adapter.rank = pack_node_int(pack_node_get(root, "r"), PACK_UNKNOWN);
        adapter.alpha = pack_node_real(pack_node_get(root, "lora_alpha"), NAN);
    }
    PACK_APPEND(arena, adapter.formats, is_peft ? "hf_peft" : part->form);
    PACK_EACH (file, part->files)
        add_stored_targets(arena, &adapter, *file);
    return adapter;
}

void pack_gather_adapters(struct pack_arena *arena, struct pack_model_facts *model,
                          const struct pack_program *declared)
{
    if (declared && declared->adapters) {
        PACK_EACH (lora, declared->adapters->loras)
            PACK_APPEND(arena, model->adapters, from_declaration(arena, lora));
        return;
    }
    PACK_EACH (component, model->components) {
        if (pack_streq((*component)->part->role, "adapter"))
            PACK_APPEND(arena, model->adapters, from_files(arena, *component));
    }
}
