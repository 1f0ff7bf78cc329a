/* Mending and migrating a metadata document. */
#include "edit/fix.h"
#include "entry.h"
#include "runtime/target.h"

static bool every_rule(const void *context, const struct pack_rule *rule)
{
    (void)context;
    (void)rule;
    return true;
}

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_target target = {0};
    PACK_TRY(pack_target_add(arena, &target, "onnx-genai=0.1.0.dev6", error));
    const struct pack_validate_options options = {.metadata_only = true, .target = &target};
    struct pack_store *store = pack_store_in_memory(arena);
    pack_store_add(store, "inference_metadata.yaml", input);
    struct pack_fix fix = pack_plan_fix(pack_validate_store(store, "", &options),
                                        &(struct pack_fix_options){&options, every_rule, NULL});
    struct pack_buffer patch = {.arena = arena};
    PACK_EACH (draft, fix.drafts)
        pack_draft_diff(&patch, draft);
    return PACK_OK;
}
