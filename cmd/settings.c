#include "settings.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "doc/document.h"
#include "report/rules.h"

typedef enum pack_status (*adder)(struct invocation *call, struct pack_strings *list,
                                  const char *text);

static enum pack_status add_selectors(struct invocation *call, struct pack_strings *list,
                                      const char *text)
{
    do {
        text += strspn(text, ", ");
        const char *selector = pack_strndup(call->arena, text, strcspn(text, ", "));
        PACK_TRY(pack_rules_check_selector(call->arena, selector, call->error));
        PACK_APPEND(call->arena, *list, selector);
        text += strlen(selector);
    } while (text[strspn(text, ", ")]);
    return PACK_OK;
}

static enum pack_status add_target(struct invocation *call, struct pack_strings *list,
                                   const char *text)
{
    PACK_APPEND(call->arena, *list, text);
    return PACK_OK;
}

static enum pack_status refuse_at(struct invocation *call, struct pack_span span)
{
    if (span.line)
        pack_error_prefix(call->error, SETTINGS_FILE ":%u:%u", span.line, span.column);
    else
        pack_error_prefix(call->error, SETTINGS_FILE);
    return PACK_FAILED;
}

static enum pack_status refuse_value(struct invocation *call, const struct pack_node *value,
                                     const char *expected)
{
    pack_error_set(call->error, "expected %s, found %s", expected,
                   pack_node_describe(call->arena, value));
    return refuse_at(call, value->span);
}

static enum pack_status read_strings(struct invocation *call, const struct pack_node *value,
                                     adder add, struct pack_strings *list)
{
    bool is_list = value->kind == PACK_NODE_LIST;
    for (size_t i = 0; i < (is_list ? value->count : 1); i++) {
        const struct pack_node *item = is_list ? value->items[i] : value;
        if (item->kind != PACK_NODE_STRING)
            return refuse_value(call, item, is_list ? "a string" : "a string or a list of strings");
        if (add(call, list, item->text) != PACK_OK)
            return refuse_at(call, item->span);
    }
    return PACK_OK;
}

static enum pack_status read_entry(struct invocation *call, const struct pack_node *key,
                                   const struct pack_node *value, struct settings *settings)
{
    static const char *const keys[] = {"select", "ignore", "strict", "target"};
    struct pack_suggestion nearest = {.wanted = key->text};
    bool known = false;
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        known |= pack_streq(key->text, keys[i]);
        pack_suggest_offer(&nearest, keys[i]);
    }
    if (!known) {
        enum pack_status status = refuse_unknown(call->error, "key", &nearest);
        refuse_at(call, key->span);
        return status;
    }
    if (value->kind == PACK_NODE_NULL)
        return PACK_OK;
    if (pack_streq(key->text, "select"))
        return read_strings(call, value, add_selectors, &settings->filter.select);
    if (pack_streq(key->text, "ignore"))
        return read_strings(call, value, add_selectors, &settings->filter.ignore);
    if (pack_streq(key->text, "target"))
        return read_strings(call, value, add_target, &settings->targets);
    if (value->kind != PACK_NODE_BOOL)
        return refuse_value(call, value, "`true` or `false`");
    settings->filter.strict = value->boolean;
    return PACK_OK;
}

static enum pack_status parse_file(struct invocation *call, const struct pack_node **out_root)
{
    char path[PATH_MAX]; /* the user's own link may lead anywhere, unlike a pack's */
    if (!realpath(SETTINGS_FILE, path))
        return pack_fail(call->error, PACK_FAILED, SETTINGS_FILE ": %s", strerror(errno));
    char *name = strrchr(path, '/') + 1;
    struct pack_store *store;
    PACK_TRY(pack_store_open(call->arena, pack_strndup(call->arena, path, (size_t)(name - path)),
                             NULL, &store, call->error));
    const struct pack_document *document =
        pack_document_read(pack_file_find(pack_store_root(store), name));
    *out_root = document->root;
    return pack_problem_status(&document->problem, call->error) == PACK_OK ? PACK_OK : PACK_FAILED;
}

static enum pack_status read_file(struct invocation *call, struct settings *settings)
{
    struct stat link;
    const struct pack_node *root;
    if (lstat(SETTINGS_FILE, &link) != 0)
        return PACK_OK;
    PACK_TRY(parse_file(call, &root));
    if (root->kind != PACK_NODE_MAP && root->kind != PACK_NODE_NULL)
        return refuse_value(call, root, "a map of settings");
    for (size_t i = 0; i < pack_node_map_size(root); i++)
        PACK_TRY(read_entry(call, root->keys[i], root->items[i], settings));
    return PACK_OK;
}

static enum pack_status add_option(struct invocation *call, const char *name,
                                   struct pack_strings *list)
{
    PACK_EACH (text, *option_all(call, name)) {
        if (add_selectors(call, list, *text) != PACK_OK) {
            pack_error_prefix(call->error, "--%s", name);
            return PACK_FAILED;
        }
    }
    return PACK_OK;
}

enum pack_status settings_gather(struct invocation *call, struct settings *out)
{
    *out = (struct settings){0};
    if (!option_given(call, "no-config"))
        PACK_TRY(read_file(call, out));
    /* Whoever asks for a rule by name wants to see it, whatever the file hides. */
    if (option_given(call, "select"))
        out->filter.select.count = out->filter.ignore.count = 0;
    if (option_given(call, "target"))
        out->targets = *option_all(call, "target");
    out->filter.strict |= option_given(call, "strict");
    PACK_TRY(add_option(call, "select", &out->filter.select));
    return add_option(call, "ignore", &out->filter.ignore);
}
