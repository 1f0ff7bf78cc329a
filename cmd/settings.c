#include "settings.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "doc/document.h"
#include "doc/schema.h"
#include "render/rules.h"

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

/* A lone string stands for a list of one. NULL past the end. */
static const struct pack_node *item_at(const struct pack_node *value, size_t index)
{
    return pack_node_text(value) && index == 0 ? value : pack_node_at(value, index);
}

static enum pack_status read_selectors(struct invocation *call, const struct pack_node *value,
                                       struct pack_strings *list)
{
    const struct pack_node *item;
    for (size_t i = 0; (item = item_at(value, i)); i++) {
        if (add_selectors(call, list, item->text) != PACK_OK) {
            pack_error_prefix(call->error, "%s:%u:%u", item->span.file, item->span.line,
                              item->span.column);
            return PACK_FAILED;
        }
    }
    return PACK_OK;
}

/* The file may come with a stranger's checkout, and reading a pipe or a terminal would never end.
 */
static enum pack_status read_targets(struct invocation *call, const struct pack_node *value,
                                     struct pack_strings *list)
{
    const struct pack_node *item;
    for (size_t i = 0; (item = item_at(value, i)); i++) {
        struct stat file;
        if (stat(item->text, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
            return pack_fail(call->error, PACK_FAILED,
                             "%s:%u:%u: target `%s` is not a regular file", item->span.file,
                             item->span.line, item->span.column, item->text);
        PACK_APPEND(call->arena, *list, item->text);
    }
    return PACK_OK;
}

static enum pack_status parse_file(struct invocation *call, struct pack_node **out_root)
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
    struct pack_node *root;
    if (lstat(SETTINGS_FILE, &link) != 0)
        return PACK_OK;
    PACK_TRY(parse_file(call, &root));
    PACK_TRY(pack_schema_require(call->arena, "settings.schema.json", root, call->error));
    settings->filter.strict = pack_node_bool(pack_node_get(root, "strict"), false);
    PACK_TRY(read_targets(call, pack_node_get(root, "target"), &settings->targets));
    PACK_TRY(read_selectors(call, pack_node_get(root, "select"), &settings->filter.select));
    return read_selectors(call, pack_node_get(root, "ignore"), &settings->filter.ignore);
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
