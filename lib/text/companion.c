/* Reads the configuration files beside a tokenizer, and finds its chat template. */
#include "text/companion.h"

#include "text/limits.h"
#include "text/unicode.h"

struct pack_name pack_companion_token(struct pack_file *directory, const char *key)
{
    const struct pack_node *token =
        pack_node_get(pack_hf_tree(directory, PACK_TOKENIZER_CONFIG), key);
    if (!token)
        token = pack_node_get(pack_hf_tree(directory, PACK_SPECIAL_TOKENS_MAP), key);
    if (token && token->kind == PACK_NODE_MAP)
        token = pack_node_get(token, "content");
    return pack_node_name(token && token->kind == PACK_NODE_STRING ? token : NULL);
}

struct pack_nodes pack_companion_end_ids(struct pack_arena *arena, struct pack_file *directory)
{
    const struct pack_node *value =
        pack_node_get(pack_hf_tree(directory, PACK_GENERATION_CONFIG), "eos_token_id");
    struct pack_nodes ids = {0};
    if (value && value->kind != PACK_NODE_LIST)
        PACK_APPEND(arena, ids, value);
    PACK_EACH_ITEM (id, value)
        PACK_APPEND(arena, ids, id);
    return ids;
}

/* Of several named templates, a plain conversation uses the one called `default`. */
static const struct pack_node *default_template(const struct pack_node *templates)
{
    PACK_EACH_ITEM (named, templates) {
        if (pack_streq(pack_node_text_at(named, "name"), "default"))
            return pack_node_get(named, "template");
    }
    return pack_node_get(templates, "default");
}

static struct pack_chat_source source_in_json(struct pack_arena *arena, struct pack_file *file)
{
    const struct pack_document *document = pack_hf_read(file);
    struct pack_chat_source source = {.problem = document->problem};
    const struct pack_node *stated = pack_node_get(document->root, "chat_template");
    if (!stated)
        return source;
    bool several = stated->kind == PACK_NODE_LIST || stated->kind == PACK_NODE_MAP;
    const struct pack_node *chosen = several ? default_template(stated) : stated;
    source.span = (chosen ? chosen : stated)->span;
    if (!chosen)
        pack_problem_set(arena, &source.problem, PACK_PROBLEM_UNSUPPORTED, source.span,
                         "none of the chat templates is named `default`");
    else if (chosen->kind != PACK_NODE_STRING)
        pack_problem_set(arena, &source.problem, PACK_PROBLEM_MALFORMED, source.span,
                         "a chat template must be a string, found %s",
                         pack_node_describe(arena, chosen));
    else
        source.text = pack_text_of(chosen->text);
    return source;
}

static struct pack_chat_source source_in(struct pack_arena *arena, struct pack_file *directory,
                                         const char *name)
{
    struct pack_file *file = pack_file_find(directory, name);
    if (pack_ends_with(name, ".json"))
        return source_in_json(arena, file);
    struct pack_chat_source source = {.span = PACK_FILE_SPAN(file->path)};
    if (pack_file_lfs(file))
        pack_problem_set(arena, &source.problem, PACK_PROBLEM_UNREADABLE, source.span,
                         "is a Git LFS pointer; run `git lfs pull`");
    else if (file->kind != PACK_FILE_MISSING &&
             !pack_file_read(arena, file, PACK_MAX_TEMPLATE_BYTES, &source.text, &source.problem))
        source.text = (struct pack_slice){0};
    return source;
}

struct pack_chat_source pack_chat_source_among(struct pack_arena *arena,
                                               struct pack_file *directory, const char *names)
{
    const struct pack_strings files = pack_words(arena, names);
    PACK_EACH (name, files) {
        struct pack_chat_source source = source_in(arena, directory, *name);
        if (source.text.data || source.problem.kind != PACK_PROBLEM_NONE)
            return source;
    }
    return (struct pack_chat_source){0};
}
