/* The traits of a pack's models. */
#include "inspect/diff/outline.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "discover/layouts.h"
#include "format/hf/config.h"
#include "runtime/release.h"

static const char *describe_adapter(struct pack_arena *arena,
                                    const struct pack_adapter_facts *adapter)
{
    struct pack_buffer text = {.arena = arena};
    if (adapter->rank != PACK_UNKNOWN)
        pack_buffer_printf(&text, "rank %" PRId64 ", ", adapter->rank);
    if (!isnan(adapter->alpha))
        pack_buffer_printf(&text, "alpha %g, ", adapter->alpha);
    pack_buffer_printf(&text, "%zu target%s", adapter->targets.count,
                       pack_plural(adapter->targets.count));
    return text.data;
}

static void add_adapters(struct pack_outline *outline, const struct pack_trait *owner,
                         const struct pack_model_facts *model)
{
    PACK_EACH (adapter, model->adapters) {
        struct pack_trait trait = {PACK_TRAIT_ADAPTER, adapter->name, .owner = owner,
                                   .value = {describe_adapter(outline->arena, adapter)}};
        PACK_EACH (target, adapter->targets)
            trait.digest += pack_hash(*target, strlen(*target));
        pack_outline_add(outline, trait);
    }
}

static int64_t context_of(const struct pack_model_facts *model)
{
    int64_t context = model->program ? model->program->context_length : PACK_UNKNOWN;
    PACK_EACH (cache, model->caches) {
        if (context <= 0)
            context = cache->context_length;
    }
    return context;
}

static void add_limits(struct pack_outline *outline, const struct pack_trait *owner,
                       const struct pack_model_facts *model)
{
    int64_t context = context_of(model);
    if (context > 0)
        pack_outline_number(outline, owner, PACK_TRAIT_CONTEXT, "context length", context);
    const char *release = model->floor.release;
    if (model->floor.because)
        pack_outline_text(outline, owner, PACK_TRAIT_RUNTIME, "minimum onnxruntime",
                          release ? release : "newer than any known")
            ->number = release ? pack_release_parse(release) : INT64_MAX;
    PACK_EACH (need, model->needs)
        pack_outline_text(outline, owner, PACK_TRAIT_REQUIREMENT, *need, "needed");
    PACK_EACH (capability, model->capabilities) {
        if (capability->needed)
            pack_outline_text(outline, owner, PACK_TRAIT_REQUIREMENT, capability->name, "needed");
    }
}

/* A model's scope is what goes before the path of one of its files. */
static const struct pack_trait *add_model(struct pack_outline *outline,
                                          const struct pack_model_facts *model, bool deep)
{
    const struct pack_unit *unit = model->unit;
    bool is_top = unit->is_top || !unit->directory->parent;
    const struct pack_trait *owner = pack_outline_add(
        outline,
        (struct pack_trait){PACK_TRAIT_COMPONENT,
                            is_top ? "" : pack_format(outline->arena, "%s/", unit->directory->path),
                            "", .value = {"model"}, .is_needed = true});
    add_limits(outline, owner, model);
    add_adapters(outline, owner, model);
    PACK_EACH (component, model->components)
        pack_outline_component(outline, owner, *component, deep);
    if (model->program && model->program->workflow)
        pack_outline_workflow_ports(outline, owner, model->program);
    if (unit->tokenizer)
        pack_outline_tokenizer(outline, owner, unit->tokenizer);
    if (unit->metadata)
        pack_outline_document(outline, owner,
                              pack_format(outline->arena, "%smetadata", owner->scope),
                              pack_file_tree(unit->metadata));
    return owner;
}

static bool is_config(const struct pack_file *file)
{
    return file->kind == PACK_FILE_REGULAR &&
           (pack_ends_with(file->name, "config.json") || pack_ends_with(file->name, ".onnx.json") ||
            pack_is_one_of(file->name, "model_index.json STATE_LAYOUT.json"));
}

static void add_configs(struct pack_outline *outline, const struct pack_inventory *inventory,
                        const struct pack_map *models)
{
    PACK_EACH (folder, inventory->folders) {
        const struct pack_file *home = (*folder)->unit->directory;
        const struct pack_trait *owner = pack_map_get(models, home->path);
        struct pack_files files = pack_file_list((*folder)->directory);
        PACK_EACH (file, files) {
            if (!owner || !is_config(*file))
                continue;
            const char *name =
                pack_format(outline->arena, "%s%s", owner->scope, pack_file_relative(home, *file));
            pack_outline_document(outline, owner, name, pack_hf_read(*file)->root);
        }
    }
}

enum pack_status pack_outline_gather(struct pack_arena *arena,
                                     const struct pack_validation *validation, bool deep,
                                     struct pack_outline *out, struct pack_error *error)
{
    *out = (struct pack_outline){.arena = arena};
    struct pack_facts *facts = PACK_NEW(arena, struct pack_facts);
    PACK_TRY(pack_facts_gather(arena, validation, NULL, facts, error));
    struct pack_map models = {0};
    PACK_EACH (model, facts->models)
        pack_map_put(arena, &models, model->unit->directory->path, add_model(out, model, deep));
    add_configs(out, validation->inventory, &models);
    if (!facts->models.count)
        return pack_fail(error, validation->sink.undetermined ? PACK_UNSUPPORTED : PACK_INVALID,
                         "%s has no components to compare", validation->path);
    if (pack_outline_is_full(out))
        return pack_fail(error, PACK_UNSUPPORTED, "%s takes more than %s to describe",
                         validation->path, pack_format_size(arena, PACK_MAX_OUTLINE_BYTES));
    return PACK_OK;
}
