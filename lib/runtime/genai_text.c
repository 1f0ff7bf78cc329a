#include "runtime/genai_text.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Woverlength-strings"

static const struct {
    struct pack_lifetime lifetime;
    const char *lines;
} groups[] = {
#include "runtime/genai_text_facts.def"
};

const struct pack_genai_text *pack_genai_text_facts(struct pack_arena *arena, int32_t release)
{
    struct pack_genai_text *facts = PACK_NEW(arena, struct pack_genai_text);
    for (size_t i = 0; i < PACK_COUNT_OF(groups); i++) {
        if (!pack_lifetime_has(groups[i].lifetime, release))
            continue;
        for (char *rest = pack_strdup(arena, groups[i].lines); *rest;)
            PACK_APPEND(arena, facts->list, strsep(&rest, "\n"));
    }
    pack_map_reserve(arena, &facts->set, facts->list.count);
    PACK_EACH (fact, facts->list)
        pack_map_add(arena, &facts->set, *fact);
    return facts;
}
