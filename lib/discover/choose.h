/* Which of a pack's variants a command is about. None is ever picked by guessing. */
#ifndef PACK_DISCOVER_CHOOSE_H
#define PACK_DISCOVER_CHOOSE_H

#include "discover/inventory.h"

/* `component` is a component's name, a variant's directory, or NULL if the pack has one unit. The
 * parts are discovered only if they are needed. A refusal lists the choices. */
enum pack_status pack_choose_unit(struct pack_inventory *inventory, const char *component,
                                  const struct pack_unit **out_unit,
                                  struct pack_error *error) PACK_MUST_USE;

#endif
