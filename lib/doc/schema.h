/* Checking a tree against one of the JSON Schemas in schemas/.
 *
 * Evaluated: type, enum, const, minimum, maximum, exclusiveMinimum, minLength, pattern, items,
 * minItems, maxItems, properties, required, additionalProperties, minProperties, allOf, anyOf,
 * oneOf (as anyOf: keep its branches disjoint), not, if, then, else, and $ref within the file. Any
 * other assertion keeps the schema from loading, so that nothing is stated and left unchecked.
 *
 * Branches that all begin with the same `const` property are chosen by it. `"not": {}` on a
 * property retires it, and its description is the help. Three keywords of our own mean nothing to
 * an editor: `x-lax` marks an object whose unknown keys are doubtful, `x-advisory` bounds that are,
 * and `x-grows` an enum that an `incomplete` schema may not list in full. */
#ifndef PACK_DOC_SCHEMA_H
#define PACK_DOC_SCHEMA_H

#include "diag/sink.h"
#include "doc/node.h"

struct pack_schema;

/* A value that met a subschema with some other `x-` keyword, for the caller to check. */
struct pack_schema_mark {
    const struct pack_node *schema;      /* its `x-` keywords and `examples` */
    const struct pack_node *key, *value; /* `key` is NULL for the root and for items */
};

struct pack_schema_marks {
    struct pack_schema_mark *items;
    size_t count, capacity;
};

struct pack_schema_options {
    const struct pack_rule *rule; /* for each kind of finding below that is left NULL */
    const struct pack_rule *unknown_key, *retired_key, *repeated_key, *missing_key;
    const struct pack_rule *wrong_type, *bad_value;
    const struct pack_rule *ignored_key, *doubtful_value; /* for `x-lax` and `x-advisory` */

    bool null_is_absent; /* for an optional property that has no `default` */
    bool plain_integers; /* 4.0 is not an integer */
    /* An unquoted scalar may stand for a string, and a blank for an empty list or map, except
     * inside a branch chosen by a `const` property. */
    bool yaml;
    /* The schema may lack keys that the format has: they are listed as not checked. */
    bool incomplete;
    /* After reporting them, respells misspelt keys and keeps only the last of a repeated key, so
     * that later checks see what was meant. */
    bool repair;
    struct pack_schema_marks *marks; /* or NULL */
};

/* `name` is relative to schemas/. */
enum pack_status pack_schema_load(struct pack_arena *arena, const char *name,
                                  const struct pack_schema **out_schema,
                                  struct pack_error *error) PACK_MUST_USE;

/* The same for a schema that the program names and a test has loaded. */
const struct pack_schema *pack_schema_builtin(struct pack_arena *arena, const char *name);

/* Reports each departure once. Gives `root` itself if there is none, and else a copy whose nodes
 * are marked `rejected` and `has_rejected`. */
const struct pack_node *pack_schema_check(struct pack_sink *sink, const struct pack_schema *schema,
                                          const struct pack_node *root,
                                          const struct pack_schema_options *options);

/* For a finding that a map lacks a key: if the map has `<<`, says in the help that it is not read.
 */
void pack_schema_mention_merge_key(struct pack_diag *diag, const struct pack_node *map);

/* For the user's own files: fails with PACK_FAILED and the first departure, as "file:line: ...". */
enum pack_status pack_schema_require(struct pack_arena *arena, const char *name,
                                     const struct pack_node *root,
                                     struct pack_error *error) PACK_MUST_USE;

#endif
