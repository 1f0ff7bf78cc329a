/* Listing components. */
#include <stdlib.h>

#include "api/handle.h"
#include "render/components.h"

struct pack_components {
    struct pack_answer *answer; /* or NULL */
    struct pack_error error;
};

static const char *const *terminated(struct pack_arena *arena, const struct pack_strings *texts)
{
    const char **array = PACK_NEW_ARRAY(arena, const char *, texts->count + 1);
    for (size_t i = 0; i < texts->count; i++)
        array[i] = texts->items[i];
    return array;
}

static const char *const *relative_paths(struct pack_arena *arena, const struct pack_part *part,
                                         const struct pack_files *files)
{
    const char **array = PACK_NEW_ARRAY(arena, const char *, files->count + 1);
    for (size_t i = 0; i < files->count; i++)
        array[i] = pack_file_relative(part->directory, files->items[i]);
    return array;
}

static struct pack_component record_of(struct pack_arena *arena, const struct pack_part *part)
{
    static const char *const statuses[] = {
        [PACK_PART_COMPLETE] = "complete",
        [PACK_PART_INCOMPLETE] = "incomplete",
        [PACK_PART_NOT_A_COMPONENT] = "not-a-component",
    };
    return (struct pack_component){
        .name = part->name,
        .dir = part->directory->name,
        .path = part->directory->path,
        .form = part->form ? part->form : "unknown",
        .role = part->role,
        .found_by = part->found_by,
        .status = statuses[part->status],
        .reason = part->reason,
        .variant_group = part->variant_group,
        .forms = terminated(arena, &part->forms),
        .needs = terminated(arena, &part->needs),
        .files = relative_paths(arena, part, &part->files),
        .support_files = relative_paths(arena, part, &part->support_files),
        .missing_files = relative_paths(arena, part, &part->missing),
        .bytes = part->bytes,
        .total_bytes = part->total_bytes,
        .shared_bytes = part->shared_bytes,
        .provider = part->provider,
    };
}

static enum pack_status discover(struct pack_handle *pack, struct pack_error *error)
{
    struct pack_store *store;
    PACK_TRY(pack_handle_store(pack, &store, error));
    struct pack_inventory *inventory = pack_discover_units(store);
    PACK_TRY(pack_store_require_whole(store, error));
    pack_discover_parts(inventory);
    PACK_TRY(pack_store_require_whole(store, error));
    pack->inventory = inventory;
    return PACK_OK;
}

static enum pack_status list_components(struct pack_api_call *call)
{
    if (!call->pack->inventory)
        PACK_TRY(discover(call->pack, call->error));
    const struct pack_inventory *inventory = call->pack->inventory;
    struct pack_component_records *records = PACK_NEW(call->arena, struct pack_component_records);
    records->all = call->options->all;
    PACK_EACH (part, inventory->parts) {
        struct pack_component record = record_of(call->arena, *part);
        PACK_APPEND(call->arena, *records, record);
        if (records->all || (*part)->status != PACK_PART_NOT_A_COMPONENT)
            PACK_APPEND(call->arena, call->answer->components, record);
    }
    pack_call_answer(call, pack_components_formats, records);
    if (!pack_component_count(inventory))
        return pack_fail(call->error, PACK_INVALID, "no components in %s; looked for " PACK_SOUGHT,
                         call->pack->path);
    return PACK_OK;
}

enum pack_status pack_handle_components(struct pack_handle *pack, struct pack_options *options,
                                        struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {list_components, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}

enum pack_status pack_components_open(const char *path, unsigned flags,
                                      struct pack_components **out_list)
{
    struct pack_components *list = *out_list = calloc(1, sizeof *list);
    if (!list)
        return PACK_FAILED;
    if (flags & ~PACK_COMPONENTS_ALL)
        return pack_fail(&list->error, PACK_FAILED, "unknown flags %#x", flags);
    struct pack_handle *pack;
    PACK_TRY(pack_handle_open(path, &pack, &list->error));
    struct pack_options *options = pack_options_create();
    enum pack_status status = pack_fail(&list->error, PACK_FAILED, "out of memory");
    if (options) {
        options->all = flags & PACK_COMPONENTS_ALL;
        status = pack_handle_components(pack, options, &list->answer, &list->error);
    }
    pack_options_free(options);
    pack_handle_free(pack);
    return status;
}

size_t pack_components_count(const struct pack_components *list)
{
    return list && list->answer ? list->answer->components.count : 0;
}

const struct pack_component *pack_components_at(const struct pack_components *list, size_t index)
{
    return list ? pack_answer_component(list->answer, index) : NULL;
}

const char *pack_components_error(const struct pack_components *list)
{
    return list ? list->error.message : "out of memory";
}

void pack_components_free(struct pack_components *list)
{
    if (list)
        pack_answer_free(list->answer);
    free(list);
}
