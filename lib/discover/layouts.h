/* What the layouts share, and the entry point of each. discover/parts.c fixes their order. */
#ifndef PACK_DISCOVER_LAYOUTS_H
#define PACK_DISCOVER_LAYOUTS_H

#include "discover/inventory.h"
#include "doc/node.h"
#include "format/hf/export.h"
#include "format/package/manifest.h"

#define PACK_ROLE_UNKNOWN "unknown"
#define PACK_STRATEGY_FILE "vision_strategy.yaml"
#define PACK_SHARD_INDEX_SUFFIX ".safetensors.index.json"

/* Whether it is anything but a directory, and its name has that ending in any letter case. */
bool pack_file_has_suffix(const struct pack_file *file, const char *suffix);

/* The name up to its last dot. */
const char *pack_file_stem(const struct pack_file *file);

/* Of a file such as `model-00001-of-00004.safetensors`. */
struct pack_shard_name {
    const char *model; /* `model`; of any other file, the whole stem */
    uint64_t count;    /* 4; but 0 unless it has the usual five digits */
};

struct pack_shard_name pack_shard_name(const struct pack_file *file);

/* Whether the directory has a `genai_config.json` or an `inference_metadata` document. */
bool pack_holds_manifest(struct pack_file *directory);

/* Lists every folder once, and gives each its unit. Does nothing a second time. */
void pack_discover_folders(struct pack_inventory *inventory);

/* Building a part. One that a manifest does not name gets its name last, from its stem. */
struct pack_part *pack_part_add(struct pack_inventory *inventory, struct pack_unit *unit,
                                struct pack_file *directory, const char *form,
                                const char *found_by);
struct pack_part *pack_part_found(struct pack_inventory *inventory, struct pack_folder *folder,
                                  const char *form, const char *stem);

/* Payload, and support that it cannot do without: either makes it incomplete if unusable. */
void pack_part_hold(struct pack_inventory *inventory, struct pack_part *part,
                    struct pack_file *file);
void pack_part_need(struct pack_inventory *inventory, struct pack_part *part,
                    struct pack_file *file);

/* Support, if it is a regular file that nothing else accounts for. */
void pack_part_adopt(struct pack_inventory *inventory, struct pack_part *part,
                     struct pack_file *file);

/* Makes the part incomplete. The first reason stays. */
void pack_part_mark_incomplete(struct pack_part *part, const struct pack_file *file,
                               const char *format, ...) PACK_PRINTF(3, 4);

bool pack_is_named(const struct pack_inventory *inventory, const struct pack_file *file);

/* A graph with the data files it names. Its role is what its ports say, which may be unknown. */
struct pack_part *pack_part_from_graph(struct pack_inventory *inventory, struct pack_unit *unit,
                                       struct pack_file *file, const char *found_by);

/* Holds a safetensors or q4nx file, and makes the part incomplete if its header does not fit it. */
void pack_part_hold_tensors(struct pack_inventory *inventory, struct pack_part *part,
                            struct pack_file *file);

/* Lists a manifest that cannot be read, as no component. `problem` is NULL if it is unusable. */
void pack_unit_unreadable(struct pack_inventory *inventory, struct pack_unit *unit,
                          struct pack_file *manifest, const struct pack_problem *problem);

/* The graph that `model.io` describes: `model.onnx`, unless another is the only one. */
struct pack_file *pack_bare_decoder(const struct pack_unit *unit);

/* Manifests. */
void pack_discover_workflow(struct pack_inventory *inventory, struct pack_unit *unit);
void pack_discover_genai(struct pack_inventory *inventory, struct pack_unit *unit);

/* The scan. */
void pack_discover_graphs(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_metastate(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_q4nx(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_state_layout(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_safetensors(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_ort_models(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_leftovers(struct pack_inventory *inventory, struct pack_folder *folder);
void pack_discover_unlisted(struct pack_inventory *inventory); /* folders that cannot be read */

void pack_discover_names(struct pack_inventory *inventory);
void pack_discover_variants(struct pack_inventory *inventory);

/* The container that `config.json` names for a role, `vision` or `audio`; its text may be NULL. */
struct pack_name pack_q4nx_tower(struct pack_file *directory, const char *role);

#endif
