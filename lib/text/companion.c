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

struct pack_companion_ids pack_companion_ids(struct pack_file *directory, const char *key)
{
    const struct pack_node *value =
        pack_node_get(pack_hf_tree(directory, PACK_GENERATION_CONFIG), key);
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

struct pack_chat_source pack_chat_source_in(struct pack_arena *arena, struct pack_file *directory,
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
        struct pack_chat_source source = pack_chat_source_in(arena, directory, *name);
        if (source.text.data || source.problem.kind != PACK_PROBLEM_NONE)
            return source;
    }
    return (struct pack_chat_source){0};
}

const char *pack_own_template_files(struct pack_file *directory)
{
    static const char *const workflows[] = {"inference_metadata.yaml", "inference_metadata.yml",
                                            "inference_metadata.json"};
    for (; directory; directory = directory->parent) {
        for (size_t i = 0; i < PACK_COUNT_OF(workflows); i++) {
            if (pack_file_if_present(directory, workflows[i]))
                return PACK_TRANSFORMERS_TEMPLATES;
        }
        if (pack_file_if_present(directory, "genai_config.json"))
            return PACK_GENAI_TEMPLATES;
    }
    return PACK_TRANSFORMERS_TEMPLATES;
}
