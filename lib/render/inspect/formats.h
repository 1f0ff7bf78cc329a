/* What `inspect` knows of a pack, for people and for scripts. */
#ifndef PACK_RENDER_INSPECT_FORMATS_H
#define PACK_RENDER_INSPECT_FORMATS_H

#include "base/terminal.h"
#include "inspect/facts.h"

#define PACK_INSPECT_SCHEMA "pack.inspect/1"

void pack_facts_print(struct pack_arena *arena, const struct pack_terminal *out,
                      const struct pack_facts *facts);
void pack_facts_print_json(struct pack_arena *arena, FILE *out, const struct pack_facts *facts);

#endif
