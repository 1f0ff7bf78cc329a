#include "doc/suggest.h"

void pack_diag_suggest_key(struct pack_sink *sink, struct pack_diag *diag, const char *wanted,
                           const struct pack_node *map)
{
    struct pack_suggestion nearest = {.wanted = wanted};
    for (size_t i = 0; i < pack_node_map_size(map) && pack_suggest_affordable(sink); i++)
        pack_suggest_offer(&nearest, map->keys[i]->text);
    pack_diag_suggest(sink, diag, &nearest);
}
