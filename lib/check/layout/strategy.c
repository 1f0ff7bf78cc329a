/* `vision_strategy.yaml`. Its nesting is not public, so what it holds is found by the keys' names.
 */
#include <string.h>

#include "check/layout/layout.h"
#include "diag/rules/compiled.def"

enum {
    SHOWN = 8
};

struct recipe {
    struct pack_arena *arena;
    struct pack_strings passes, buckets;
    const char *padding_mask;
};

/* A list item is a scalar, a map with a `name`, or a map that its first entry describes. */
static const char *label_of(struct pack_arena *arena, const struct pack_node *item)
{
    const char *name = pack_node_text_at(item, "name");
    if (item->text || name)
        return item->text ? item->text : name;
    if (pack_node_list_size(item))
        return item->items[0]->text;
    if (!pack_node_map_size(item))
        return NULL;
    const char *value = pack_node_text(item->items[0]);
    return value ? pack_format(arena, "%s: %s", item->keys[0]->text, value) : item->keys[0]->text;
}

static void add_labels(struct pack_arena *arena, struct pack_strings *labels,
                       const struct pack_node *list)
{
    PACK_EACH_ITEM (item, list) {
        const char *label = label_of(arena, item);
        if (label)
            PACK_APPEND(arena, *labels, label);
    }
}

/* The document's reader has bounded the depth and the size. */
static void gather(struct recipe *recipe, const struct pack_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        const struct pack_node *value = node->items[i];
        const char *key = node->kind == PACK_NODE_MAP ? node->keys[i]->text : NULL;
        bool list = key && value->kind == PACK_NODE_LIST;
        if (pack_streq(key, "vision_padding_mask"))
            recipe->padding_mask = pack_node_text(value);
        else if (list && strstr(key, "pass"))
            add_labels(recipe->arena, &recipe->passes, value);
        else if (list && strstr(key, "bucket"))
            add_labels(recipe->arena, &recipe->buckets, value);
        else if (value->kind == PACK_NODE_MAP || value->kind == PACK_NODE_LIST)
            gather(recipe, value);
    }
}

static const char *summarise(struct pack_arena *arena, const struct pack_node *root)
{
    struct recipe recipe = {.arena = arena};
    gather(&recipe, root);
    struct pack_buffer text = {.arena = arena};
    if (recipe.passes.count)
        pack_buffer_printf(&text, "; passes %s", pack_quote_list(arena, &recipe.passes, SHOWN));
    if (recipe.buckets.count)
        pack_buffer_printf(&text, "; buckets %s", pack_quote_list(arena, &recipe.buckets, SHOWN));
    if (recipe.padding_mask)
        pack_buffer_printf(&text, "; `vision_padding_mask` %s", recipe.padding_mask);
    if (text.length)
        return text.data + strlen("; ");
    struct pack_strings keys = {0};
    PACK_EACH_ENTRY (key, value, root)
        PACK_APPEND(arena, keys, key->text);
    return keys.count ? pack_format(arena, "keys %s", pack_quote_list(arena, &keys, SHOWN))
                      : "no keys";
}

void pack_check_strategy(struct pack_check *check, struct pack_file *file)
{
    const struct pack_rule *unreadable = &pack_rule_compiled_strategy_unreadable;
    const struct pack_node *root =
        pack_require_document(check, file, PACK_NO_CLAIM, "a recipe", unreadable);
    if (!root)
        return;
    if (root->kind != PACK_NODE_MAP) {
        pack_report(check->sink, unreadable, PACK_FILE_SPAN(file->path),
                    "`%s` holds %s; expected a map", file->path,
                    pack_node_describe(check->arena, root));
    } else {
        pack_report(check->sink, &pack_rule_compiled_strategy_found, PACK_FILE_SPAN(file->path),
                    "the vision graph's recipe has %s", summarise(check->arena, root));
        pack_count_checked(check->sink, "strategy_files", 1);
        pack_not_checked(check->sink, "the meaning of " PACK_STRATEGY_FILE,
                         "it has no public schema");
    }
}
