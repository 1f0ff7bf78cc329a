/* The parts of pack_check_layout(). */
#ifndef PACK_CHECK_LAYOUT_LAYOUT_H
#define PACK_CHECK_LAYOUT_LAYOUT_H

#include "check/document.h"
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

/* The text model's sizes: each from `genai_config.json`, or else from `config.json`. */
struct pack_geometry pack_text_geometry(const struct pack_check *check,
                                        const struct pack_unit *unit);

/* What the components add up to: strays, variants, and those that no loader would find. */
void pack_check_arrangement(struct pack_check *check);

/* Names that nearly match one that a loader reads, and files that it reads and no check does. */
void pack_check_overlooked(struct pack_check *check, const struct pack_folder *folder);
void pack_check_shared_data(struct pack_check *check);
void pack_check_decision_folder(struct pack_check *check, struct pack_file *directory);

void pack_check_package(struct pack_check *check, struct pack_file *manifest);
void pack_check_shared_assets(struct pack_check *check, struct pack_file *manifest);
void pack_check_cache_entry(struct pack_check *check, struct pack_file *entry);

/* A file of a snapshot against the name of its blob. */
void pack_check_blob(struct pack_check *check, struct pack_file *file);

#endif
