/* What the components add up to: strays, variants, and those that no loader would find. */
#include "check/layout/layout.h"
#include "diag/rules/layout.def"
#include "format/onnx/graph.h"
#include "runtime/target.h"

enum {
    SHOWN = 6
};

static struct pack_span place_of(const struct pack_part *part)
{
    const struct pack_file *file = part->files.count ? part->files.items[0] : part->directory;
    return PACK_FILE_SPAN(file->parent ? file->path : NULL);
}

/* A file that a finding has offered as a correction, or has reported, is explained already. */
static bool is_explained(const struct pack_check *check, const struct pack_file *file)
{
    return pack_map_get(&check->meant, file->path) || pack_check_is_reported(check, file->path);
}

static void report_stray(struct pack_check *check, const struct pack_part *part)
{
    if (!part->stem || is_explained(check, part->directory) ||
        (part->files.count == 1 && is_explained(check, part->files.items[0])))
        return;
    const struct pack_file *directory = part->directory;
    pack_report(check->sink, &pack_rule_layout_not_a_component, place_of(part),
                "`%s` holds no component: %s",
                directory->parent ? directory->path : directory->name, part->reason);
}

static void report_unused(struct pack_check *check)
{
    PACK_EACH (file, check->inventory->unused) {
        /* Exporters leave an empty data file beside a graph that needs none. */
        if ((*file)->size && !is_explained(check, *file))
            pack_report(check->sink, &pack_rule_layout_unused_file, PACK_FILE_SPAN((*file)->path),
                        "`%s` (%s) belongs to no component, and was not checked", (*file)->path,
                        pack_format_size(check->arena, (*file)->size));
    }
}

static bool is_checkpoint(const struct pack_file *file)
{
    return (pack_starts_with(file->name, "pytorch_model") && pack_ends_with(file->name, ".bin")) ||
           pack_is_one_of(file->name, "tf_model.h5 flax_model.msgpack rust_model.ot "
                                      "diffusion_pytorch_model.bin");
}

static void report_source(struct pack_check *check, const struct pack_file *file, uint64_t bytes)
{
    pack_report(check->sink, &pack_rule_layout_source_weights, PACK_FILE_SPAN(file->path),
                "`%s` (%s) holds source weights, which no ONNX loader reads", file->path,
                pack_format_size(check->arena, bytes));
}

static void report_source_weights(struct pack_check *check)
{
    bool has_graph = false;
    PACK_EACH (part, check->inventory->parts)
        has_graph |= (*part)->graph != NULL;
    PACK_EACH (item, check->inventory->parts) {
        const struct pack_part *part = *item;
        if (has_graph && part->stem && part->files.count && pack_streq(part->form, "safetensors") &&
            !pack_streq(part->role, "adapter"))
            report_source(check, part->files.items[0], part->bytes);
    }
    PACK_EACH (file, check->inventory->unused) {
        if (has_graph && is_checkpoint(*file) && pack_check_first_report(check, (*file)->path))
            report_source(check, *file, (*file)->size);
    }
}

struct group {
    const struct pack_part *first;
    struct pack_strings names;
    bool unintended;
};

/* Folders with a manifest each, and precisions side by side, are meant to offer a choice. */
static bool is_offered_choice(const struct pack_part *one, const struct pack_part *other)
{
    const struct pack_unit *unit = one->unit;
    if (unit != other->unit || unit->package || !one->stem || !other->stem)
        return true;
    if (one->needs.count || other->needs.count)
        return false;
    struct pack_arena *arena = pack_store_arena(one->directory->store);
    return (unit->config && !unit->metadata && !unit->genai_config) ||
           (one->directory == other->directory &&
            pack_streq(pack_optimum_base(arena, one->stem), pack_optimum_base(arena, other->stem)));
}

static void report_variants(struct pack_check *check)
{
    PACK_VEC(struct group *) groups = {0};
    struct pack_map index = {0};
    PACK_EACH (item, check->inventory->parts) {
        const struct pack_part *part = *item;
        if (!part->variant_group)
            continue;
        struct group *group = pack_map_get(&index, part->variant_group);
        if (!group) {
            group = PACK_NEW(check->arena, struct group);
            group->first = part;
            pack_map_put(check->arena, &index, part->variant_group, group);
            PACK_APPEND(check->arena, groups, group);
        }
        group->unintended |= part != group->first && !is_offered_choice(group->first, part);
        PACK_APPEND(check->arena, group->names, part->name);
    }
    PACK_EACH (item, groups) {
        const struct group *group = *item;
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_layout_variants, PACK_NO_CLAIM,
                        "%zu variants have the role `%s`, and one must be chosen explicitly: %s",
                        group->names.count, group->first->variant_group,
                        pack_quote_list(check->arena, &group->names, SHOWN));
        diag->severity = group->unintended ? PACK_WARNING : PACK_NOTE;
    }
}

static const char *role_key(struct pack_arena *arena, const struct pack_part *part)
{
    return pack_format(arena, "%s %s", part->role, part->unit->directory->path);
}

static void report_unnamed(struct pack_check *check, const struct pack_part *part,
                           const struct pack_map *named_roles, bool has_errors)
{
    const struct pack_unit *unit = part->unit;
    const struct pack_file *manifest = unit->metadata ? unit->metadata : unit->genai_config;
    bool lost_tower = pack_is_one_of(part->role, "vision audio") &&
                      !pack_map_get(named_roles, role_key(check->arena, part));
    /* A broken manifest may well have meant to name it. */
    if (unit->unreadable || (has_errors && !lost_tower) || part->variant_group ||
        (part->graph ? is_explained(check, part->graph) : !lost_tower))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_layout_unnamed_component, place_of(part),
                    "`%s` does not name component `%s` (role `%s`), so a loader that reads only "
                    "the manifest never sees it",
                    manifest->path, part->name, part->role);
    if (!lost_tower)
        diag->severity = PACK_NOTE;
}

static bool is_from_genai_builder(const struct pack_part *part)
{
    return pack_file_is_usable(part->graph) &&
           pack_streq(pack_graph_read(part->graph)->producer, "onnxruntime-genai");
}

static void report_no_manifest(struct pack_check *check, const struct pack_part *part)
{
    const struct pack_target *target = check->options->target;
    bool wanted = target && target->genai, other_consumers = true;
    const char *layout = "safetensors weights";
    if (part->states.count) {
        layout = "a Ryzen AI compiled pack";
    } else if (pack_streq(part->form, "q4nx")) {
        layout = "a FastFlowLM container";
    } else if (part->graph && part->unit->config && !is_from_genai_builder(part)) {
        layout = "an Optimum or transformers.js export";
    } else if (part->graph) {
        layout = "a bare ONNX graph";
        other_consumers = part->variant_group != NULL;
    }
    if (!wanted && !(part->graph && pack_streq(part->role, "text")))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_layout_no_genai_config, place_of(part),
                    "this is %s with no `genai_config.json` or `inference_metadata.yaml`, so ONNX "
                    "Runtime GenAI cannot load it",
                    layout);
    diag->severity = wanted ? PACK_ERROR : other_consumers ? PACK_NOTE : PACK_WARNING;
}

static bool has_manifest(const struct pack_unit *unit)
{
    return unit->metadata || unit->genai_config;
}

static void check_against_manifests(struct pack_check *check)
{
    const struct pack_inventory *inventory = check->inventory;
    bool has_errors = pack_sink_count(check->sink, PACK_ERROR) || check->sink->undetermined;
    bool any_manifest = inventory->packages.count > 0;
    const struct pack_part *lead = NULL;
    struct pack_map named_roles = {0};
    PACK_EACH (unit, inventory->units)
        any_manifest = any_manifest || has_manifest(*unit);
    PACK_EACH (part, inventory->parts) {
        if (!(*part)->stem)
            pack_map_add(check->arena, &named_roles, role_key(check->arena, *part));
    }
    PACK_EACH (item, inventory->parts) {
        const struct pack_part *part = *item;
        if (!part->stem || part->status == PACK_PART_NOT_A_COMPONENT)
            continue;
        if (has_manifest(part->unit))
            report_unnamed(check, part, &named_roles, has_errors);
        if (!lead || (!(lead->graph && pack_streq(lead->role, "text")) && part->graph))
            lead = part;
    }
    /* The unit of a graph that is judged alone leaves out a manifest that describes others. */
    if (lead && !any_manifest && !pack_holds_manifest(lead->unit->directory))
        report_no_manifest(check, lead);
}

void pack_check_arrangement(struct pack_check *check)
{
    report_source_weights(check);
    PACK_EACH (part, check->inventory->parts) {
        if ((*part)->status == PACK_PART_NOT_A_COMPONENT && !(*part)->unit->unreadable)
            report_stray(check, *part);
    }
    if (!pack_sink_count(check->sink, PACK_ERROR))
        report_unused(check);
    report_variants(check);
    check_against_manifests(check);
}
