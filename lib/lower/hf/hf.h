/* What the lowerings of Optimum's, transformers.js's and diffusers' exports share. */
#ifndef PACK_LOWER_HF_HF_H
#define PACK_LOWER_HF_HF_H

#include "format/onnx/port_names.h"
#include "lower/generator.h"

/* The folder whose `config.json` describes the part: its own, the one above, or else its unit's. */
struct pack_file *pack_hf_directory(const struct pack_part *part);

/* Fills in the sizes of the geometry, and the context length, from that `config.json`. */
void pack_hf_describe(struct pack_program_builder *builder, struct pack_file *directory);

/* Describes the states of a decoder, which its ports' names pair up. */
void pack_hf_describe_states(struct pack_program_builder *builder, const struct pack_graph *graph);

/* Feeds tokens, masks and positions to the inputs of the usual names. */
void pack_hf_feed_text(struct pack_wiring *wiring);

/* The start token and the token rules of a decoder that follows an encoder. */
void pack_hf_start_decoder(struct pack_generator *generator, struct pack_file *directory);

#endif
