/* One variant of a pack. The inventory of a store that has a focus holds only that variant, with
 * the files that it shares. A store that was opened through a graph has that graph as its focus. */
#ifndef PACK_DISCOVER_FOCUS_H
#define PACK_DISCOVER_FOCUS_H

#include "discover/inventory.h"

/* `component` is a component's name, or a variant's directory. */
enum pack_status pack_focus_on(struct pack_store *store, const char *component,
                               struct pack_error *error) PACK_MUST_USE;

/* A graph, or the directory of a unit; NULL for the whole pack. */
struct pack_file *pack_store_focus(struct pack_store *store);

/* The last step of discovery. */
void pack_narrow_to_focus(struct pack_inventory *inventory);

#endif
