/* The parts of pack_check_layout(). */
#ifndef PACK_CHECK_LAYOUT_LAYOUT_H
#define PACK_CHECK_LAYOUT_LAYOUT_H

#include "check/check.h"
#include "discover/layouts.h"

#define PACK_NO_CLAIM ((struct pack_span){0})

/* The files of one component, beyond what its manifest's checks have seen. */
void pack_check_part(struct pack_check *check, const struct pack_part *part);
void pack_check_metastate(struct pack_check *check, const struct pack_part *part);
void pack_check_compile_cache(struct pack_check *check, const struct pack_part *part);
void pack_check_strategy(struct pack_check *check, struct pack_file *file);
void pack_check_data_chunks(struct pack_check *check, const struct pack_part *part);

/* `config.json` of the component's unit, against its other files. */
void pack_check_model_config(struct pack_check *check, const struct pack_part *part);

/* The tree of a unit's `config.json`, or NULL. */
const struct pack_node *pack_model_config(struct pack_check *check, const struct pack_unit *unit);

/* A number of the text model, under its name in `genai_config.json`: from there, else from
 * `config.json`. NULL if neither states it. */
const struct pack_node *pack_text_geometry(struct pack_check *check, const struct pack_unit *unit,
                                           const char *key);

/* What the components add up to: strays, variants, and those that no loader would find. */
void pack_check_arrangement(struct pack_check *check);

/* Names that nearly match one that a loader reads, and files that it reads and no check does. */
void pack_check_overlooked(struct pack_check *check, const struct pack_folder *folder);
void pack_check_source_weights(struct pack_check *check);
void pack_check_shared_data(struct pack_check *check);
void pack_check_decision_folder(struct pack_check *check, struct pack_file *directory);

void pack_check_package(struct pack_check *check, struct pack_file *manifest);
void pack_check_shared_assets(struct pack_check *check, struct pack_file *manifest);
void pack_check_cache_entry(struct pack_check *check, struct pack_file *entry);

/* A file of a snapshot against the name of its blob. */
void pack_check_blob(struct pack_check *check, struct pack_file *file);

#endif
