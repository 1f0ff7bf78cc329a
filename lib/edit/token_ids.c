/* The old places of a pack's token ids. They now stand in `special_tokens`, as numbers. */
#include <inttypes.h>

#include "edit/emit.h"
#include "edit/migration.h"

#define TOKEN_ROLES "bos eos pad sep decoder_start image video audio vision_start"

void pack_renew_special_tokens(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_arena *arena = migration->editor.arena;
    const struct pack_node *tokens = pack_node_get(form->map, form->key->text);
    PACK_EACH_ENTRY (key, token, tokens) {
        const char *role = key->text;
        int64_t id = pack_node_int(pack_node_get(token, "id"), PACK_UNKNOWN);
        if (token->kind != PACK_NODE_MAP)
            continue;
        if (id < 0 || !pack_is_one_of(role, TOKEN_ROLES)) {
            pack_migration_refuse(migration, key,
                                  id < 0 ? "the special token `%s` has no id"
                                         : "there is no key for the special token `%s` any more; "
                                           "leave it to the tokenizer's files",
                                  role);
            continue;
        }
        pack_editor_replace(
            &migration->editor, tokens, role, pack_format(arena, "%s_token_id", role),
            pack_format(arena, pack_streq(role, "eos") ? "[%" PRId64 "]" : "%" PRId64, id));
        pack_migration_require(migration, PACK_TOKEN_IDS_MINOR);
    }
}

void pack_renew_top_tokens(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_editor *editor = &migration->editor;
    const struct pack_node *tokens = pack_node_get(form->map, form->key->text);
    if (tokens && pack_node_path(migration->root, PACK_TOKEN_IDS_PATH)) {
        pack_migration_refuse(migration, form->key,
                              "both `tokens` and `" PACK_TOKEN_IDS_PATH "` state token ids");
        return;
    }
    pack_editor_remove(editor, NULL, form->map, form->key->text);
    if (!tokens)
        return;
    pack_editor_set(editor, migration->root, PACK_TOKEN_IDS_PATH,
                    pack_emit_flow(editor->arena, tokens));
    pack_migration_require(migration, PACK_TOKEN_IDS_MINOR);
}

static bool is_named_within(const struct pack_node *node, const char *name)
{
    for (size_t i = 0; node && i < node->count; i++) {
        if (is_named_within(node->items[i], name))
            return true;
    }
    return node && pack_streq(node->text, name);
}

void pack_renew_end_input(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_editor *editor = &migration->editor;
    const char *name = form->key->text;
    if (is_named_within(migration->root, name)) {
        pack_migration_refuse(migration, form->key,
                              "the workflow reads `%s`; give it an input with the role "
                              "`eos_token_ids` instead",
                              name);
        return;
    }
    pack_editor_remove(editor, form->owner, form->map, name);
    const struct pack_node *ids = pack_node_get(pack_node_get(form->map, name), "default");
    if (!ids || pack_node_path(migration->root, PACK_TOKEN_IDS_PATH) ||
        pack_node_get(migration->root, "tokens"))
        return;
    const char *text = pack_emit_flow(editor->arena, ids);
    pack_editor_set(editor, migration->root, PACK_TOKEN_IDS_PATH ".eos_token_id",
                    ids->kind == PACK_NODE_LIST ? text : pack_format(editor->arena, "[%s]", text));
    pack_migration_require(migration, PACK_TOKEN_IDS_MINOR);
}
