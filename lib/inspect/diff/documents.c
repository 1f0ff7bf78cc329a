/* The traits of a config or a metadata document: one for each value, named by its path. */
#include <math.h>
#include <string.h>

#include "inspect/diff/outline.h"

/* They say how the file was written, or repeat what other traits hold. */
#define NO_MEANING                                                                                 \
    "_name_or_path transformers_version _diffusers_version added_tokens_decoder chat_template"

/* Lists whose order is that of execution. */
#define SEQUENCES "steps setup body transforms"

static void add_node(struct pack_outline *outline, const struct pack_trait *owner, const char *path,
                     const char *key, const struct pack_node *node);

/* One text for all the spellings of a value: 1, 1.0 and 1e0. */
static struct pack_trait_value scalar_value(struct pack_arena *arena, const struct pack_node *node)
{
    if (node->kind == PACK_NODE_INT)
        return pack_trait_integer(arena, node->integer);
    if (node->kind == PACK_NODE_BOOL)
        return (struct pack_trait_value){node->boolean ? "true" : "false", true};
    if (node->kind == PACK_NODE_REAL)
        return (struct pack_trait_value){pack_format(arena, "%.15g", node->real),
                                         isfinite(node->real)};
    return (struct pack_trait_value){node->kind == PACK_NODE_NULL ? "null" : node->text, false};
}

static bool is_container(const struct pack_node *node)
{
    return node->kind == PACK_NODE_LIST || node->kind == PACK_NODE_MAP;
}

static const char *join(struct pack_arena *arena, const struct pack_strings *texts)
{
    struct pack_buffer joined = {.arena = arena};
    PACK_EACH (text, *texts)
        pack_buffer_printf(&joined, "%s%s", text == texts->items ? "" : ", ", *text);
    return pack_format(arena, "[%s]", pack_buffer_text(&joined));
}

static struct pack_trait *add_value(struct pack_outline *outline, const struct pack_trait *owner,
                                    const char *path, struct pack_trait_value value)
{
    enum pack_trait_kind kind =
        pack_starts_with(path, "pipeline.workflow") ? PACK_TRAIT_WORKFLOW : PACK_TRAIT_CONFIG;
    return pack_outline_add(outline, (struct pack_trait){kind, NULL, path, value, .owner = owner});
}

static const struct pack_trait *add_container(struct pack_outline *outline,
                                              const struct pack_trait *owner, const char *path)
{
    struct pack_trait *trait =
        add_value(outline, owner, path, (struct pack_trait_value){"...", false});
    trait->only_owns = true;
    return trait;
}

/* What an item is known by, so that one insertion does not change all that follow it. */
static const char *label_of(const struct pack_node *item)
{
    static const char *const keys[] = {"id", "name", "target", "cell", "component", "kind"};
    const char *label = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(keys) && !label; i++)
        label = pack_node_text(pack_node_get(item, keys[i]));
    return label;
}

static void add_items(struct pack_outline *outline, const struct pack_trait *owner,
                      const char *path, const char *key, const struct pack_node *list)
{
    struct pack_arena *arena = outline->arena;
    struct pack_strings labels = {0};
    struct pack_map repeats = {0};
    owner = add_container(outline, owner, path);
    for (size_t i = 0; i < list->count && !pack_outline_is_full(outline); i++) {
        const char *label = label_of(list->items[i]);
        size_t repeat = label ? pack_count_repeat(arena, &repeats, label) : 0;
        if (repeat != 1)
            label =
                label ? pack_format(arena, "%s#%zu", label, repeat) : pack_format(arena, "%zu", i);
        PACK_APPEND(arena, labels, label);
        add_node(outline, owner, pack_format(arena, "%s[%s]", path, label), "", list->items[i]);
    }
    if (pack_is_one_of(key, SEQUENCES)) {
        struct pack_trait_value order = {join(arena, &labels), false};
        add_value(outline, owner, pack_format(arena, "%s (order)", path), order)->is_minor = true;
    }
}

static void add_list(struct pack_outline *outline, const struct pack_trait *owner, const char *path,
                     const char *key, const struct pack_node *list)
{
    struct pack_strings texts = {0};
    for (size_t i = 0; i < list->count && !is_container(list->items[i]); i++)
        PACK_APPEND(outline->arena, texts, scalar_value(outline->arena, list->items[i]).text);
    if (texts.count < list->count) {
        add_items(outline, owner, path, key, list);
        return;
    }
    if (pack_is_one_of(key,
                       "target_modules eos_token_id additional_special_tokens suppress_tokens"))
        PACK_SORT(texts, pack_strings_compare);
    add_value(outline, owner, path, (struct pack_trait_value){join(outline->arena, &texts), false});
}

/* Ports and capabilities have traits of their own, and a shape implies its rank. */
static bool is_redundant(const char *path, const char *key, const struct pack_node *map)
{
    if (pack_streq(key, "rank"))
        return pack_node_get(map, "shape");
    if (pack_starts_with(path, "pipeline.workflow.manifest"))
        return pack_streq(key, "capabilities");
    bool is_port =
        pack_starts_with(path, "pipeline.workflow.inputs.") ||
        pack_starts_with(path, "pipeline.workflow.outputs.") ||
        (pack_starts_with(path, "pipeline.workflow.components.") && strstr(path, ".ports."));
    return pack_is_one_of(key, is_port ? "dtype shape" : NO_MEANING);
}

static void add_entries(struct pack_outline *outline, const struct pack_trait *owner,
                        const char *path, const struct pack_node *map)
{
    if (*path)
        owner = add_container(outline, owner, path);
    for (size_t i = 0; i < map->count && !pack_outline_is_full(outline); i++) {
        const char *key = map->keys[i]->text;
        if (key && pack_node_get(map, key) == map->items[i] && !is_redundant(path, key, map))
            add_node(outline, owner,
                     pack_format(outline->arena, "%s%s%s", path, *path ? "." : "", key), key,
                     map->items[i]);
    }
}

static void add_node(struct pack_outline *outline, const struct pack_trait *owner, const char *path,
                     const char *key, const struct pack_node *node)
{
    if (node->kind == PACK_NODE_MAP)
        add_entries(outline, owner, path, node);
    else if (node->kind == PACK_NODE_LIST)
        add_list(outline, owner, path, key, node);
    else
        add_value(outline, owner, path, scalar_value(outline->arena, node));
}

void pack_outline_document(struct pack_outline *outline, const struct pack_trait *owner,
                           const char *name, const struct pack_node *root)
{
    struct pack_trait file = {PACK_TRAIT_CONFIG, name, "",
                              .value = {root ? "a file" : "a file that cannot be read"},
                              .owner = owner};
    owner = pack_outline_add(outline, file);
    if (root)
        add_node(outline, owner, "", "", root);
}
