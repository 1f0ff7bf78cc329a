/* What a pack is made of: its components, and the directories that a runtime would be pointed at.
 */
#ifndef PACK_DISCOVER_INVENTORY_H
#define PACK_DISCOVER_INVENTORY_H

#include "store/store.h"

/* A directory that is validated and run as one model. A multi-variant repository has several. */
struct pack_unit {
    struct pack_file *directory;
    /* Each is NULL when absent, and may be of any kind otherwise. */
    struct pack_file *metadata;     /* inference_metadata.yaml, .yml or .json, or the file named */
    struct pack_file *genai_config; /* genai_config.json */
    struct pack_file *config;       /* config.json */
    struct pack_file *tokenizer;    /* the one a manifest names, else tokenizer.json */
};

enum pack_part_status {
    PACK_PART_COMPLETE,
    PACK_PART_INCOMPLETE,
    PACK_PART_NOT_A_COMPONENT,
};

/* A component as `pack components` lists it. */
struct pack_part {
    const char *name, *role;
    const char *form;     /* compiled, onnx, q4nx, safetensors or builtin */
    const char *found_by; /* workflow, genai_config or scan */
    struct pack_file *directory;
    struct pack_unit *unit;
    struct pack_file *graph; /* or NULL */
    struct pack_strings forms, needs;
    struct pack_files files, support_files;
    uint64_t bytes, total_bytes;
    enum pack_part_status status;
    const char *reason, *variant_group; /* or NULL */
};

struct pack_inventory {
    struct pack_store *store;
    PACK_VEC(struct pack_unit *) units; /* at least one, once discovery has run */
    PACK_VEC(struct pack_part *) parts; /* the root's component first */
    struct pack_map named;              /* the paths that a manifest or a graph refers to */
};

/* pack_store_open(), skimming an archive for every reader of headers and signatures. */
enum pack_status pack_open(struct pack_arena *arena, const char *path,
                           struct pack_store **out_store, struct pack_error *error) PACK_MUST_USE;

/* Finds the units, opening nothing that a document names. */
struct pack_inventory *pack_discover_units(struct pack_store *store);

/* Adds the parts: what the manifests name, then what the scan finds. */
void pack_discover_parts(struct pack_inventory *inventory);

#endif
