/* The components and LoRA adapters that `inference_metadata` names. The document is taken as far as
 * it makes sense; judging it is for validation. */
#include "discover/layouts.h"
#include "discover/role.h"
#include "doc/document.h"

static const char found_by[] = "workflow";

static bool declares_role(const struct pack_node *component, const char *roles)
{
    PACK_EACH_ENTRY (key, role, pack_node_path(component, "ports.roles")) {
        if (pack_is_one_of(pack_node_text(role), roles))
            return true;
    }
    return false;
}

static const char *role_of_graph(const struct pack_node *component, const struct pack_part *part)
{
    if (declares_role(component, "logits") && declares_role(component, "token_ids inputs_embeds"))
        return "text";
    if (!pack_streq(part->role, PACK_ROLE_UNKNOWN))
        return part->role;
    if (pack_node_get(component, "contract") || pack_streq(part->directory->name, "policies"))
        return "policy";
    return pack_role_from_names(part->name, part->directory);
}

static struct pack_file *file_at(struct pack_unit *unit, const struct pack_node *map,
                                 const char *key)
{
    const char *text = pack_node_text_at(map, key);
    return text ? pack_file_find(unit->directory, text) : NULL;
}

static void add_component(struct pack_inventory *inventory, struct pack_unit *unit,
                          const char *name, const struct pack_node *component)
{
    const struct pack_node *implementation = pack_node_get(component, "implementation");
    const char *kind = pack_node_text_at(implementation, "kind");
    struct pack_file *file = file_at(unit, implementation, "artifact");
    if (pack_streq(kind, "onnx") && file) {
        struct pack_part *part = pack_part_from_graph(inventory, unit, file, found_by);
        part->name = name;
        part->role = role_of_graph(component, part);
    } else if (pack_streq(kind, "adapter") || pack_streq(kind, "binding")) {
        const char *abi = pack_node_text_at(implementation, "abi");
        struct pack_part *part =
            pack_part_add(inventory, unit, unit->directory, "builtin", found_by);
        part->name = name;
        part->role = pack_ends_with(abi, "-preprocess") ? "preprocessor" : "policy";
        if (file)
            pack_part_hold(inventory, part, file);
    } else {
        struct pack_part *part = pack_part_add(inventory, unit, unit->directory, "onnx", found_by);
        part->name = name;
        pack_part_mark_incomplete(part, unit->metadata, "names no graph for it");
    }
}

/* JSON and GGUF factors are in no form that another tool loads: the runtime itself applies them. */
static const char *form_of_encoding(const struct pack_node *encoding)
{
    const char *format = pack_node_text_at(encoding, "format");
    if (pack_streq(format, "ort_genai"))
        return "onnx";
    return pack_is_one_of(format, "hf_peft safetensors") ? "safetensors" : "builtin";
}

/* Its payload is one encoding, safetensors by choice. The others hold the same numbers again. */
static void add_lora(struct pack_inventory *inventory, struct pack_unit *unit, const char *name,
                     const struct pack_node *lora)
{
    const struct pack_node *encodings = pack_node_get(lora, "weights"), *main = NULL;
    for (size_t i = pack_node_list_size(encodings); i-- > 0;) {
        if (!main || pack_streq(form_of_encoding(main), "builtin") ||
            pack_streq(form_of_encoding(encodings->items[i]), "safetensors"))
            main = encodings->items[i];
    }
    struct pack_file *payload = file_at(unit, main, "location");
    bool placed = payload && payload->parent && payload->kind != PACK_FILE_OUTSIDE;
    struct pack_part *part =
        pack_part_add(inventory, unit, placed ? payload->parent : unit->directory,
                      form_of_encoding(main), found_by);
    part->name = name;
    part->role = "adapter";
    if (!payload)
        pack_part_mark_incomplete(part, unit->metadata, "names no weights for it");
    else if (pack_streq(part->form, "safetensors"))
        pack_part_hold_tensors(inventory, part, payload);
    else
        pack_part_hold(inventory, part, payload);
    PACK_EACH_ITEM (encoding, encodings) {
        struct pack_file *files[] = {file_at(unit, encoding, "location"),
                                     file_at(unit, encoding, "config_location")};
        for (size_t j = 0; j < PACK_COUNT_OF(files); j++) {
            if (files[j])
                pack_part_need(inventory, part, files[j]);
        }
        if (!pack_streq(form_of_encoding(encoding), "builtin"))
            pack_strings_include(inventory->arena, &part->forms, form_of_encoding(encoding));
    }
}

/* Constants, tokenizer files and separate weights belong to no component, yet are no strays. The
 * document's reader has bounded the depth and the size. */
static void account_for_artifacts(struct pack_inventory *inventory, struct pack_unit *unit,
                                  const struct pack_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        const struct pack_node *item = node->items[i];
        if (item->kind == PACK_NODE_MAP || item->kind == PACK_NODE_LIST) {
            account_for_artifacts(inventory, unit, item);
        } else if (node->kind == PACK_NODE_MAP && item->kind == PACK_NODE_STRING &&

                   pack_is_one_of(node->keys[i]->text, "artifact location path")) {
            pack_map_add(inventory->arena, &inventory->named,
                         pack_file_find(unit->directory, item->text)->path);
        }
    }
}

typedef void (*entry_reader)(struct pack_inventory *inventory, struct pack_unit *unit,
                             const char *name, const struct pack_node *value);

static void add_each(struct pack_inventory *inventory, struct pack_unit *unit,
                     const struct pack_node *map, entry_reader add)
{
    PACK_EACH_ENTRY (key, value, map) {
        if (pack_node_key(map, key->text) == key) /* the last of a repeated key counts */
            add(inventory, unit, key->text, value);
    }
}

void pack_discover_workflow(struct pack_inventory *inventory, struct pack_unit *unit)
{
    if (!unit->metadata)
        return;
    const struct pack_node *root = pack_file_tree(unit->metadata);
    if (!root) {
        bool usable = pack_file_is_usable(unit->metadata);
        pack_unit_unreadable(inventory, unit, unit->metadata,
                             usable ? &pack_document_read(unit->metadata)->problem : NULL);
        return;
    }
    add_each(inventory, unit, pack_node_path(root, "pipeline.workflow.components"), add_component);
    if (pack_node_path(root, "model.io") && !pack_node_get(root, "pipeline") &&
        !unit->genai_config) {
        struct pack_part *part =
            pack_part_from_graph(inventory, unit, pack_bare_decoder(unit), found_by);
        part->name = part->role = "text";
    }
    add_each(inventory, unit, pack_node_path(root, "adapters.artifacts"), add_lora);
    account_for_artifacts(inventory, unit, root);
}

struct pack_file *pack_bare_decoder(const struct pack_unit *unit)
{
    struct pack_file *usual = pack_file_find(unit->directory, "model.onnx"), *only = NULL;
    if (usual->kind != PACK_FILE_MISSING)
        return usual;
    struct pack_files entries = pack_file_list(unit->directory);
    PACK_EACH (entry, entries) {
        if (!pack_file_has_suffix(*entry, ".onnx"))
            continue;
        if (only)
            return usual;
        only = *entry;
    }
    return only ? only : usual;
}
