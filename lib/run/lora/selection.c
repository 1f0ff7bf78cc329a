/* Which adapters a request uses: by name, or from the tensors of the selection. */
#include "run/lora/selection.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHOWN_ADAPTERS = 12
};

struct pack_adapter_set pack_adapter_set_create(struct pack_arena *arena,
                                                const struct pack_adapters *adapters,
                                                const struct pack_parts *parts)
{
    size_t count = adapters ? adapters->loras.count : 0;
    struct pack_adapter_set set = {PACK_NEW_ARRAY(arena, struct pack_adapter, count + parts->count),
                                   count};
    for (size_t i = 0; i < count; i++)
        set.items[i].lora = &adapters->loras.items[i];
    PACK_EACH (part, *parts) {
        if (!pack_streq((*part)->role, "adapter") || pack_streq((*part)->found_by, "workflow"))
            continue;
        struct pack_lora *lora = PACK_NEW(arena, struct pack_lora);
        *lora = (struct pack_lora){.name.text = (*part)->name, .index = PACK_UNKNOWN};
        set.items[set.count++] = (struct pack_adapter){lora, .part = *part};
    }
    return set;
}

static enum pack_status select_adapter(struct pack_arena *arena, struct pack_adapter *adapter,
                                       double scale, struct pack_selection *selection,
                                       struct pack_error *error)
{
    const char *name = adapter->lora->name.text;
    PACK_EACH (earlier, *selection) {
        if (earlier->adapter == adapter)
            return pack_fail(error, PACK_FAILED, "adapter `%s` is selected twice", name);
    }
    if (!isfinite((float)scale))
        return pack_fail(error, PACK_FAILED, "the scale of adapter `%s` is not finite", name);
    PACK_APPEND(arena, *selection, (struct pack_selected){adapter, scale});
    return PACK_OK;
}

enum pack_status pack_selection_add(struct pack_arena *arena, struct pack_adapter_set set,
                                    const char *name, double scale,
                                    struct pack_selection *selection, struct pack_error *error)
{
    struct pack_strings names = {0};
    PACK_EACH (adapter, set) {
        if (pack_streq(adapter->lora->name.text, name))
            return select_adapter(arena, adapter, scale, selection, error);
        PACK_APPEND(arena, names, adapter->lora->name.text);
    }
    return pack_fail(error, PACK_FAILED, "the pack has no adapter `%s`; it has %s", name,
                     names.count ? pack_quote_list(arena, &names, SHOWN_ADAPTERS) : "none");
}

static enum pack_status select_index(struct pack_arena *arena, struct pack_adapter_set set,
                                     int64_t index, double scale, struct pack_selection *selection,
                                     struct pack_error *error)
{
    PACK_EACH (adapter, set) {
        if (index >= 0 && adapter->lora->index == index)
            return select_adapter(arena, adapter, scale, selection, error);
    }
    return pack_fail(error, PACK_FAILED,
                     "the request selects the adapter of index %" PRId64 ", and there is none",
                     index);
}

/* A request may fill several rows, as for guidance, but they cannot differ. */
static bool is_one_request(const struct pack_tensor *tensor, size_t rows)
{
    size_t width = tensor->count / rows;
    for (size_t i = width; i < tensor->count; i++) {
        if (pack_tensor_real(tensor, i) != pack_tensor_real(tensor, i - width))
            return false;
    }
    return true;
}

static enum pack_status check_shapes(struct pack_arena *arena, struct pack_selection_inputs inputs,
                                     struct pack_error *error)
{
    size_t rows = inputs.counts->count;
    if (rows == 0 || inputs.segments->count % rows != 0 ||
        inputs.scales->count != inputs.segments->count ||
        (inputs.active && inputs.active->count != rows))
        return pack_fail(error, PACK_FAILED,
                         "the adapter selection does not agree on its shapes: %s ids, %s counts "
                         "and %s scales",
                         pack_tensor_describe(arena, inputs.segments),
                         pack_tensor_describe(arena, inputs.counts),
                         pack_tensor_describe(arena, inputs.scales));
    if (!is_one_request(inputs.segments, rows) || !is_one_request(inputs.counts, rows) ||
        !is_one_request(inputs.scales, rows) ||
        (inputs.active && !is_one_request(inputs.active, rows)))
        return pack_fail(error, PACK_UNSUPPORTED,
                         "the rows of one request select different adapters");
    return PACK_OK;
}

enum pack_status pack_selection_read(struct pack_arena *arena, struct pack_adapter_set set,
                                     struct pack_selection_inputs inputs,
                                     struct pack_selection *out_selection, struct pack_error *error)
{
    *out_selection = (struct pack_selection){0};
    PACK_TRY(check_shapes(arena, inputs, error));
    size_t slots = inputs.segments->count / inputs.counts->count;
    int64_t count = pack_tensor_int(inputs.counts, 0);
    if (count < 0 || (uint64_t)count > slots)
        return pack_fail(error, PACK_FAILED,
                         "the request counts %" PRId64 " adapters, and there is room for %zu",
                         count, slots);
    bool active = !inputs.active || pack_tensor_int(inputs.active, 0);
    for (size_t slot = 0; slot < slots; slot++) {
        int64_t index = pack_tensor_int(inputs.segments, slot);
        double scale = pack_tensor_real(inputs.scales, slot);
        if (slot >= (size_t)count && (index != -1 || scale != 0))
            return pack_fail(error, PACK_FAILED,
                             "adapter slot %zu is past the count of %" PRId64 ", so it must hold "
                             "the id -1 and the scale 0, not %" PRId64 " and %g",
                             slot, count, index, scale);
        if (slot < (size_t)count && active)
            PACK_TRY(select_index(arena, set, index, scale, out_selection, error));
    }
    return PACK_OK;
}

double pack_selection_scale(const struct pack_selection *selection, const struct pack_lora *lora)
{
    PACK_EACH (selected, *selection) {
        if (selected->adapter->lora == lora)
            return selected->scale;
    }
    return 0;
}
