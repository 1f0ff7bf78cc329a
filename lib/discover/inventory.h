/* What a pack is made of: its components, and the directories that a runtime would be pointed at.
 */
#ifndef PACK_DISCOVER_INVENTORY_H
#define PACK_DISCOVER_INVENTORY_H

#include "store/store.h"

/* What makes a directory a component, for messages. */
#define PACK_SOUGHT                                                                                \
    "inference_metadata.yaml, genai_config.json, an ONNX graph (*.onnx), a compiled set "          \
    "(dd_metastate_*.fconst), a *.q4nx container, or weights in *.safetensors"

/* A directory that is validated and run as one model. A multi-variant repository has several. */
struct pack_unit {
    struct pack_file *directory;
    /* Each is NULL when absent, and may be of any kind otherwise. */
    struct pack_file *metadata;     /* inference_metadata.yaml, .yml or .json, or the file named */
    struct pack_file *genai_config; /* genai_config.json */
    struct pack_file *config;       /* config.json */
    struct pack_file *tokenizer;    /* the one a manifest names, else tokenizer.json */
    struct pack_file *tokenizer_directory; /* never NULL: where that is, or would be */
    struct pack_file *package;             /* the manifest of the ORT model package around it */
    bool is_top;     /* it is the pack itself, or a cache entry's only snapshot */
    bool unreadable; /* a manifest is, so what it names is not known */
};

enum pack_part_status {
    PACK_PART_COMPLETE,
    PACK_PART_INCOMPLETE,
    PACK_PART_NOT_A_COMPONENT,
};

/* A component as `pack components` lists it. */
struct pack_part {
    const char *name, *role;
    const char *form;     /* compiled, onnx, q4nx, safetensors or builtin; NULL if no component */
    const char *found_by; /* workflow, genai_config or scan */
    struct pack_file *directory;
    struct pack_unit *unit;  /* never NULL, but not among the units if no manifest is above it */
    struct pack_file *graph; /* or NULL */
    struct pack_strings forms, needs;
    struct pack_files files, support_files;
    struct pack_files missing; /* what it needs, but is no regular file */
    uint64_t bytes, total_bytes;
    uint64_t shared_bytes; /* of the total, those that an earlier part has too */
    enum pack_part_status status;
    const char *reason, *variant_group; /* or NULL */
    const char *provider;               /* as its GenAI config names it; or NULL */

    const char *stem;         /* of its main file, if the scan found it */
    struct pack_files states; /* the `.state` of each of its metastate sets, present or not */
};

struct pack_parts {
    struct pack_part **items;
    size_t count, capacity;
};

/* A directory that the scan looks into. */
struct pack_folder {
    struct pack_file *directory;
    struct pack_unit *unit;
    struct pack_parts parts;
    size_t position;
};

struct pack_inventory {
    struct pack_store *store;
    struct pack_arena *arena;               /* the store's */
    PACK_VEC(struct pack_unit *) units;     /* at least one, once discovery has run */
    struct pack_parts parts;                /* the root's component first */
    PACK_VEC(struct pack_folder *) folders; /* the root first, and each before its own */
    struct pack_files caches;               /* Hugging Face cache entries */
    struct pack_files packages;             /* manifests of ORT model packages */
    struct pack_files unused;     /* model-like files beside a component that does not use them */
    struct pack_map folder_index; /* by path */
    struct pack_map named;        /* the paths that a part or a manifest accounts for */
    struct pack_map declared; /* of those, the ones that were not just come across by the scan */
};

/* pack_store_open(), skimming an archive for every reader of headers and signatures. */
enum pack_status pack_open(struct pack_arena *arena, const char *path,
                           struct pack_store **out_store, struct pack_error *error) PACK_MUST_USE;

/* Finds the units, opening nothing that a document names. */
struct pack_inventory *pack_discover_units(struct pack_store *store);

/* Adds the parts: what the manifests name, then what the scan finds. */
void pack_discover_parts(struct pack_inventory *inventory);

/* Leaves out what is not a component. */
size_t pack_component_count(const struct pack_inventory *inventory);

#endif
