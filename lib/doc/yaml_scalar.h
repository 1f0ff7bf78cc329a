/* The types of unquoted YAML scalars, by the core schema of YAML 1.2: `yes` and `on` are text. */
#ifndef PACK_DOC_YAML_SCALAR_H
#define PACK_DOC_YAML_SCALAR_H

#include "doc/node.h"

/* Gives a string node the kind and value that its text spells. */
void pack_yaml_resolve(struct pack_node *node);

#endif
