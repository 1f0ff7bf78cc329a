/* The four weight files against their prefixes and `INVENTORY.json`, as their loader checks them.
 */
#include <string.h>

#include "check/state_layout/state.h"

static const struct {
    const char *group, *state_prefix, *modules;
} files[STATE_FILES] = {
    {"encoder_shapes", "encoder.", "embeddings layers final_norm"},
    {"choice_suffix_shapes", "", "choice_blocks choice_final_norm"},
    {"score_suffix_shapes", "", "score_blocks score_final_norm"},
    {"head_shapes", "", "type_embedding heads scorers"},
};

/* The files' prefixes are disjoint, so this also keeps a name from being in two of them. */
static bool check_names(struct state_layout *layout, int which)
{
    struct pack_check *check = layout->check;
    const struct pack_safetensors *weights = layout->files[which];
    const char *cause = pack_cause_in(check->sink, "tensor names", weights);
    PACK_EACH (tensor, weights->tensors) {
        const char *module = pack_strndup(check->arena, tensor->name, strcspn(tensor->name, "."));
        bool stranger = !pack_is_one_of(module, files[which].modules);
        if (!stranger && tensor->type.dtype == PACK_FLOAT32) {
            const char *name =
                pack_format(check->arena, "%s%s", files[which].state_prefix, tensor->name);
            pack_map_put(check->arena, &layout->tensors, name, tensor);
        } else {
            pack_report_repeat(
                check->sink, cause, &pack_rule_statelayout_tensor,
                PACK_FILE_SPAN(weights->file->path), "tensor `%s` is %s, expected %s", tensor->name,
                stranger ? "of another file" : tensor->dtype_name,
                stranger ? pack_format(check->arena, "one under: %s", files[which].modules)
                         : "F32");
        }
    }
    pack_count_checked(check->sink, "state_tensors", weights->tensors.count);
    return !pack_cause_is_explained(check->sink, cause);
}

static bool has_shape(const struct pack_stored_tensor *tensor, const struct pack_node *shape)
{
    if (shape->kind != PACK_NODE_LIST || shape->count != (size_t)tensor->type.rank)
        return false;
    for (size_t axis = 0; axis < shape->count; axis++) {
        if (pack_node_int(shape->items[axis], PACK_UNKNOWN) != tensor->type.dims[axis].size)
            return false;
    }
    return true;
}

static const char *format_shape(struct pack_arena *arena, const struct pack_node *shape)
{
    struct pack_buffer text = {.arena = arena};
    PACK_EACH_ITEM (size, shape)
        pack_buffer_printf(&text, "%s%s", text.length ? ", " : "", size->text ? size->text : "?");
    return pack_format(arena, "[%s]", pack_buffer_text(&text));
}

static bool check_inventory(struct state_layout *layout, int which)
{
    struct pack_check *check = layout->check;
    const struct pack_safetensors *weights = layout->files[which];
    const struct pack_node *group = pack_node_get(layout->inventory, files[which].group);
    const struct pack_rule *rule = &pack_rule_statelayout_tensor;
    const char *path = weights->file->path;
    if (pack_node_map_size(group) == 0) {
        pack_report(check->sink, &pack_rule_statelayout_malformed, layout->inventory->span,
                    "the inventory has no `%s` that maps names to shapes", files[which].group);
        return true;
    }
    const char *cause = pack_cause_in(check->sink, "inventory", weights);
    bool all_found = true;
    PACK_EACH_ENTRY (name, shape, group) {
        const struct pack_stored_tensor *tensor = pack_map_get(&weights->index, name->text);
        all_found = all_found && tensor;
        if (tensor && has_shape(tensor, shape))
            continue;
        if (tensor)
            pack_report_repeat(check->sink, cause, rule, name->span,
                               "`%s` is %s in `%s`, but the inventory gives the shape %s",
                               name->text, pack_type_format(check->arena, &tensor->type), path,
                               format_shape(check->arena, shape));
        else
            pack_report_repeat(check->sink, cause, rule, name->span, "`%s` has no tensor `%s`",
                               path, name->text);
    }
    PACK_EACH (tensor, weights->tensors) {
        if (all_found && !pack_node_key(group, tensor->name)) { /* else it was renamed */
            pack_report(check->sink, rule,
                        pack_node_key(layout->inventory, files[which].group)->span,
                        "`%s` holds `%s`, which the inventory does not list", path, tensor->name);
            return false;
        }
    }
    return !pack_cause_is_explained(check->sink, cause);
}

bool pack_state_check_weights(struct state_layout *layout)
{
    struct pack_check *check = layout->check;
    if (pack_state_is_alone(layout->home)) {
        pack_not_checked(check->sink, "the state layout against its weights",
                         "none of its weight files is beside it");
        return false;
    }
    layout->inventory = pack_state_document(layout, NULL, "INVENTORY.json", "the tensor inventory");
    bool sound = true;
    for (int i = 0; i < STATE_FILES; i++) {
        struct pack_state_file named = pack_state_weights(layout->home, i);
        layout->files[i] =
            pack_require_safetensors(check, named.file, named.claim, "a weight file");
        if (!layout->files[i] || !check_names(layout, i) ||
            (layout->inventory && !check_inventory(layout, i)))
            sound = false;
    }
    if (sound && pack_state_check_shapes(layout))
        return true;
    pack_not_checked(check->sink, "the counts of the state layout against its weights",
                     "the weight files have errors");
    return false;
}
