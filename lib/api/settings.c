/* The settings of validation that a project may keep in a file. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/options.h"
#include "doc/document.h"
#include "doc/schema.h"

struct loading {
    struct pack_options *options;
    const char *path;
};

/* A lone string stands for a list of one. NULL past the end. */
static const struct pack_node *item_at(const struct pack_node *value, size_t index)
{
    return pack_node_text(value) && index == 0 ? value : pack_node_at(value, index);
}

static enum pack_status read_selectors(struct pack_arena *arena, const struct pack_node *value,
                                       struct pack_strings *list, struct pack_error *error)
{
    const struct pack_node *item;
    for (size_t i = 0; (item = item_at(value, i)); i++)
        PACK_TRY_IN(pack_add_selectors(arena, list, item->text, error), error, "%s:%u:%u",
                    item->span.file, item->span.line, item->span.column);
    return PACK_OK;
}

/* The file may come with a stranger's checkout, and reading a pipe or a terminal would never end.
 */
static enum pack_status read_targets(struct pack_arena *arena, const struct pack_node *value,
                                     struct pack_strings *list, struct pack_error *error)
{
    const struct pack_node *item;
    for (size_t i = 0; (item = item_at(value, i)); i++) {
        struct stat file;
        if (stat(item->text, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
            return pack_fail(error, PACK_FAILED, "%s:%u:%u: target `%s` is not a regular file",
                             item->span.file, item->span.line, item->span.column, item->text);
        PACK_APPEND(arena, *list, item->text);
    }
    return PACK_OK;
}

static enum pack_status parse_file(struct pack_arena *arena, const char *given,
                                   const struct pack_node **out_root, struct pack_error *error)
{
    char path[PATH_MAX]; /* the user's own link may lead anywhere, unlike a pack's */
    if (!realpath(given, path))
        return pack_fail(error, PACK_FAILED, "%s: %s", given, strerror(errno));
    char *name = strrchr(path, '/') + 1;
    struct pack_store *store;
    PACK_TRY(pack_store_open(arena, pack_strndup(arena, path, (size_t)(name - path)), NULL, &store,
                             error));
    const struct pack_document *document =
        pack_document_read(pack_file_find(pack_store_root(store), name));
    *out_root = document->root;
    if (pack_problem_status(&document->problem, error) != PACK_OK)
        return PACK_FAILED;
    return pack_schema_require(arena, "settings.schema.json", document->root, error);
}

static enum pack_status load(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct loading *loading = context;
    struct pack_options *options = loading->options;
    struct stat link;
    if (!loading->path || lstat(loading->path, &link) != 0)
        return PACK_OK;
    const struct pack_node *root;
    struct pack_strings targets = {0}, select = {0}, ignore = {0};
    PACK_TRY(parse_file(arena, loading->path, &root, error));
    PACK_TRY(read_targets(arena, pack_node_get(root, "target"), &targets, error));
    PACK_TRY(read_selectors(arena, pack_node_get(root, "select"), &select, error));
    PACK_TRY(read_selectors(arena, pack_node_get(root, "ignore"), &ignore, error));

    options->filter.strict |= pack_node_bool(pack_node_get(root, "strict"), false);
    if (!options->targets.count)
        options->targets = targets;
    /* Whoever asks for a rule by name wants to see it, whatever the file hides. */
    if (options->filter.select.count)
        return PACK_OK;
    options->filter.select = select;
    PACK_EACH (selector, ignore)
        PACK_APPEND(arena, options->filter.ignore, *selector);
    return PACK_OK;
}

enum pack_status pack_options_load(struct pack_options *options, const char *path,
                                   struct pack_error *error)
{
    return pack_options_change(options, load, &(struct loading){options, path}, error);
}
