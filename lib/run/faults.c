/* Sorting a validation's errors by the part of the pack that they concern. */
#include "run/faults.h"

#include <inttypes.h>
#include <string.h>

static const char *place_key(struct pack_arena *arena, struct pack_span span)
{
    return pack_format(arena, "%s:%" PRIu32 ":%" PRIu32, span.file, span.line, span.column);
}

void pack_territory_add_file(struct pack_territory *territory, const struct pack_file *file)
{
    if (file)
        pack_map_add(territory->arena, &territory->files, file->path);
}

void pack_territory_add_place(struct pack_territory *territory, struct pack_span span)
{
    if (span.file)
        pack_map_add(territory->arena, &territory->places, place_key(territory->arena, span));
}

/* The readers bound the depth and the size of a tree. */
void pack_territory_add_node(struct pack_territory *territory, const struct pack_node *node)
{
    if (!node)
        return;
    pack_territory_add_place(territory, node->span);
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == PACK_NODE_MAP)
            pack_territory_add_place(territory, node->keys[i]->span);
        pack_territory_add_node(territory, node->items[i]);
    }
}

static bool quotes_file(const struct pack_territory *territory, const char *message)
{
    for (const char *open = strchr(message, '`'), *close; open; open = close) {
        close = strchr(open + 1, '`');
        if (close && pack_map_get_bytes(&territory->files, open + 1, (size_t)(close - open - 1)))
            return true;
    }
    return false;
}

bool pack_territory_covers(const struct pack_territory *territory, const struct pack_diag *diag)
{
    if (pack_map_get(&territory->files, diag->span.file) || quotes_file(territory, diag->message))
        return true;
    return diag->span.file && territory->places.count > 0 &&
           pack_map_get(&territory->places, place_key(territory->arena, diag->span));
}

struct pack_faults pack_faults_filter(struct pack_faults faults,
                                      const struct pack_territory *territory, bool covered)
{
    struct pack_faults kept = {0};
    PACK_EACH (fault, faults) {
        if (pack_territory_covers(territory, *fault) == covered)
            PACK_APPEND(territory->arena, kept, *fault);
    }
    return kept;
}

enum pack_status pack_faults_refuse(struct pack_faults faults, const char *what,
                                    struct pack_faults *out_refusals, struct pack_error *error)
{
    if (faults.count == 0)
        return PACK_OK;
    *out_refusals = faults;
    const struct pack_diag *first = faults.items[0];
    pack_error_set(error, "%s [%s]", first->message, first->rule->id);
    if (first->span.file && first->span.line)
        pack_error_prefix(error, "%s:%" PRIu32, first->span.file, first->span.line);
    else if (first->span.file)
        pack_error_prefix(error, "%s", first->span.file);
    if (faults.count == 1)
        pack_error_prefix(error, "%s has an error", what);
    else
        pack_error_prefix(error, "%s has %zu errors, the first being", what, faults.count);
    return PACK_INVALID;
}
