/* A safetensors file: its header, its numbers, and the factors of a PEFT adapter in it. */
#include "checked.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    struct pack_file *file = pack_store_add(store, "adapter_model.safetensors", input);
    pack_store_add(store, "adapter_config.json", (struct pack_slice){"{}", 2});
    pack_check_peft_directory(check, pack_store_root(store));
    pack_factors_from_safetensors(check->arena, file, PACK_FACTOR_SUMS);
    pack_factors_find(pack_factors_from_safetensors(check->arena, file, PACK_FACTOR_VALUES), "q");
}
