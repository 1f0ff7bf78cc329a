/* The lowering of each layout. lower/load.c fixes their order. */
#ifndef PACK_LOWER_LOWERINGS_H
#define PACK_LOWER_LOWERINGS_H

#include "lower/load.h"

/* A checked metadata document. One without a workflow gives a program without steps. */
struct pack_program *pack_lower_metadata(struct pack_sink *sink,
                                         const struct pack_metadata *metadata, bool read_graphs);

/* The decoder of the unit's `model.io`, whose graph is `file`. */
struct pack_program *pack_lower_model_io(const struct pack_loaded_unit *loaded,
                                         struct pack_file *file);

struct pack_program *pack_lower_genai(const struct pack_loaded_unit *loaded);

/* The same model for a request with an image; NULL if the config has no vision graph. */
struct pack_program *pack_lower_genai_image(const struct pack_loaded_unit *loaded);

/* Its draft model as a decoder by itself, or NULL. No run means this program. */
struct pack_program *pack_lower_genai_draft(const struct pack_loaded_unit *loaded);

/* Records what that config says of the ports of every graph that its runtime loads. */
void pack_genai_claim_ports(struct pack_program *program, struct pack_file *config_file);

/* NULL unless the unit is a diffusers pipeline. */
struct pack_program *pack_lower_diffusers(const struct pack_loaded_unit *loaded);

/* The model around a decoder that is named and wired as Optimum's exports are. NULL if the graph is
 * no decoder, or is the half of one that continues from a cache. */
struct pack_program *pack_lower_optimum(const struct pack_loaded_unit *loaded,
                                        const struct pack_part *part);

/* Records what its loader expects of that model's graphs, if there is a `config.json` to show that
 * it has one. */
void pack_hf_claim_ports(struct pack_program *program, const struct pack_part *decoder);

/* NULL unless the graph needs nothing but the tokens of a text. */
struct pack_program *pack_lower_encoder(const struct pack_part *part);

/* The unit's `config_geometry`. */
const struct pack_geometry *pack_lower_config(const struct pack_loaded_unit *loaded);

#endif
