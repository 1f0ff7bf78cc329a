/* Gathers the token ids that a document states, for the tokenizer family to check. */
#include "check/workflow/checker.h"

static void add_id(struct pack_workflow_checker *checker, const char *what,
                   const struct pack_node *node, bool ends)
{
    int64_t id = node && !node->rejected ? pack_node_int(node, PACK_UNKNOWN) : PACK_UNKNOWN;
    if (id >= 0)
        PACK_APPEND(checker->arena, checker->check->vocabulary.claims,
                    (struct pack_token_claim){what, id, ends, node->span});
}

/* `node` is one id or a list of them. */
static void add_ids(struct pack_workflow_checker *checker, const char *what,
                    const struct pack_node *node, bool ends)
{
    add_id(checker, what, node, ends);
    PACK_EACH_ITEM (item, node)
        add_id(checker, what, item, ends);
}

/* Before end ids had a place of their own, they were the default of an input. */
static bool holds_end_ids(const struct pack_input *input)
{
    const char *name = input->self.name.text;
    return !input->role.text &&
           (pack_ends_with(name, "eos_ids") || pack_ends_with(name, "eos_token_ids") ||
            pack_is_one_of(input->source_name.text, "eos_ids eos_token_ids"));
}

void pack_check_workflow_token_ids(struct pack_workflow_checker *checker)
{
    PACK_EACH (input, checker->program->inputs) {
        if (holds_end_ids(input))
            add_ids(checker, input->self.name.text, input->fallback, true);
    }
    const struct pack_node *tokens =
        pack_node_path(checker->program->metadata->root, "package.tokenizer.special_tokens");
    PACK_EACH_ENTRY (name, value, tokens) {
        const char *key = pack_node_text(name);
        const struct pack_node *old_form = pack_node_get(value, "id");
        if (key)
            add_ids(checker, key, old_form ? old_form : value,
                    pack_is_one_of(key, "eos eos_token_id"));
    }
}
