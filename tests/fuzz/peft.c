/* A PEFT config, and the matching of its patterns. */
#include "checked.h"

static void examine(struct pack_check *check, struct pack_store *store, struct pack_slice input)
{
    static const char module[] = "model.layers.0.q";
    const struct pack_peft *config =
        pack_require_peft(check, pack_store_add(store, "adapter_config.json", input),
                          (struct pack_span){0}, "the config");
    if (!config)
        return;
    pack_peft_rank(config, module);
    pack_peft_alpha(config, module);
    pack_peft_targets(config, module);
}
