/* Gathers the token ids that a document states, for the tokenizer family to judge. */
#include "check/workflow/audit.h"

static void add_id(struct pack_audit *audit, const char *what, const struct pack_node *node,
                   bool ends)
{
    int64_t id = node && !node->rejected ? pack_node_int(node, PACK_UNKNOWN) : PACK_UNKNOWN;
    if (id >= 0)
        PACK_APPEND(audit->arena, audit->check->vocabulary.claims,
                    (struct pack_token_claim){what, id, ends, node->span});
}

/* `node` is one id or a list of them. */
static void add_ids(struct pack_audit *audit, const char *what, const struct pack_node *node,
                    bool ends)
{
    add_id(audit, what, node, ends);
    for (size_t i = 0; i < pack_node_list_size(node); i++)
        add_id(audit, what, node->items[i], ends);
}

/* Before end ids had a place of their own, they were the default of an input. */
static bool holds_end_ids(const struct pack_input *input)
{
    const char *name = input->self.name.text;
    return !input->role.text &&
           (pack_ends_with(name, "eos_ids") || pack_ends_with(name, "eos_token_ids") ||
            pack_is_one_of(input->source_name.text, "eos_ids eos_token_ids"));
}

void pack_audit_token_ids(struct pack_audit *audit)
{
    PACK_EACH (input, audit->program->inputs) {
        if (holds_end_ids(input))
            add_ids(audit, input->self.name.text, input->fallback, true);
    }
    const struct pack_node *tokens =
        pack_node_path(audit->program->metadata->root, "package.tokenizer.special_tokens");
    for (size_t i = 0; i < pack_node_map_size(tokens); i++) {
        const char *key = pack_node_text(tokens->keys[i]);
        const struct pack_node *old_form = pack_node_get(tokens->items[i], "id");
        if (key)
            add_ids(audit, key, old_form ? old_form : tokens->items[i],
                    pack_is_one_of(key, "eos eos_token_id"));
    }
}
