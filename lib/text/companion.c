/* Reads the configuration files beside a tokenizer, and finds its chat template. */
#include "text/companion.h"

#include "text/limits.h"
#include "text/unicode.h"

static bool read_bytes(struct pack_arena *arena, struct pack_file *file, uint64_t limit,
                       struct pack_slice *bytes, struct pack_problem *problem)
{
    if (pack_file_lfs(file))
        return pack_problem_set(arena, problem, PACK_PROBLEM_UNREADABLE, PACK_FILE_SPAN(file->path),
                                "is a Git LFS pointer; run `git lfs pull`");
    return pack_file_read(arena, file, limit, bytes, problem);
}

const struct pack_document *pack_companion_read(struct pack_file *directory, const char *name)
{
    return pack_hf_read(pack_file_find(directory, name));
}

struct pack_name pack_companion_token(struct pack_file *directory, const char *key)
{
    const struct pack_node *token =
        pack_node_get(pack_companion_read(directory, PACK_TOKENIZER_CONFIG)->root, key);
    if (!token)
        token = pack_node_get(pack_companion_read(directory, PACK_SPECIAL_TOKENS_MAP)->root, key);
    if (token && token->kind == PACK_NODE_MAP)
        token = pack_node_get(token, "content");
    return pack_node_name(token && token->kind == PACK_NODE_STRING ? token : NULL);
}

struct pack_companion_ids pack_companion_ids(struct pack_file *directory, const char *key)
{
    const struct pack_node *value =
        pack_node_get(pack_companion_read(directory, PACK_GENERATION_CONFIG)->root, key);
    if (!value)
        return (struct pack_companion_ids){0};
    if (value->kind == PACK_NODE_LIST)
        return (struct pack_companion_ids){(const struct pack_node *const *)value->items,
                                           value->count};
    const struct pack_node **single =
        PACK_NEW(pack_store_arena(directory->store), const struct pack_node *);
    *single = value;
    return (struct pack_companion_ids){single, 1};
}

/* Of several named templates, a plain conversation uses the one called `default`. */
static const struct pack_node *default_template(const struct pack_node *templates)
{
    for (size_t i = 0; i < pack_node_list_size(templates); i++) {
        if (pack_streq(pack_node_text(pack_node_get(templates->items[i], "name")), "default"))
            return pack_node_get(templates->items[i], "template");
    }
    return pack_node_get(templates, "default");
}

static struct pack_chat_source source_in_json(struct pack_arena *arena, struct pack_file *directory,
                                              const char *name)
{
    const struct pack_document *document = pack_companion_read(directory, name);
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
    else if (*chosen->text)
        source.text = pack_text_of(chosen->text);
    return source;
}

struct pack_chat_source pack_companion_chat_source(struct pack_arena *arena,
                                                   struct pack_file *directory)
{
    struct pack_file *file = pack_file_find(directory, PACK_CHAT_TEMPLATE_JINJA);
    struct pack_chat_source source = {.span = PACK_FILE_SPAN(file->path)};
    if (file->kind != PACK_FILE_MISSING) {
        if (!read_bytes(arena, file, PACK_MAX_TEMPLATE_BYTES, &source.text, &source.problem))
            source.text = (struct pack_slice){0};
        return source;
    }
    source = source_in_json(arena, directory, PACK_TOKENIZER_CONFIG);
    if (!source.text.data && source.problem.kind == PACK_PROBLEM_NONE)
        source = source_in_json(arena, directory, PACK_CHAT_TEMPLATE_JSON);
    return source;
}
