/* The loop that every model that generates tokens ends in. A lowering adds any steps that come
 * before it, wires its graphs, and describes the decoder's states in the geometry. */
#ifndef PACK_LOWER_GENERATOR_H
#define PACK_LOWER_GENERATOR_H

#include "format/processor/audio.h"
#include "lower/wiring.h"

struct pack_generator {
    struct pack_program_builder *builder;
    struct pack_wiring decoder;
    struct pack_wiring prefill;   /* takes the first trip in the decoder's place, without a cache */
    struct pack_wiring embedding; /* is called before either, on every trip */
    struct pack_wirings before_prefill, before_decoder; /* the earlier stages of a pipeline */
    const char *logits;                                 /* the decoder's output */
    const char *prompt;        /* the value that holds the tokens of the first trip */
    enum pack_status if_unfed; /* what an input that nothing feeds makes of the program */
};

struct pack_generator pack_generator_begin(struct pack_file *directory, struct pack_span span);

/* Adds the input that holds the request's prompt, and gives its name. */
const char *pack_lower_prompt(struct pack_program_builder *builder);

/* Adds the steps that ready the request's prompt for an encoder. `step` is one of the two kinds of
 * PACK_HOST_SOURCE. */
struct pack_sequence pack_lower_source(struct pack_program_builder *builder,
                                       enum pack_builtin_kind step);

/* Feeds a decoder the mask of what its encoder read. */
void pack_lower_source_mask(struct pack_wiring *decoder, const char *port,
                            struct pack_sequence source);

/* Feeds an encoder the log-mel features of the request's audio, as `read` finds them in
 * `processor`; if that is missing, as the encoder takes them. */
void pack_lower_audio(struct pack_wiring *encoder, const char *port, struct pack_file *processor,
                      pack_audio_reader *read);

/* Has the first trip read the one token `id`. */
void pack_generator_start_from(struct pack_generator *generator, int64_t id);

/* Adds a rule without ids. */
struct pack_token_rule *pack_generator_rule(struct pack_generator *generator, int64_t step,
                                            bool forces);

/* Adds the loop, if there is a decoder, and finishes the program. */
struct pack_program *pack_generator_finish(struct pack_generator *generator);

#endif
