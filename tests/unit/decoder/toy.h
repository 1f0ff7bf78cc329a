/* A toy decoder whose next token depends on everything that it is fed: with n tokens so far, it is
 * their sum, plus n from the mask, plus n - 1 from the positions, modulo the vocabulary. The sum
 * comes from its cache, where it has one. */
#ifndef PACK_TESTS_DECODER_TOY_H
#define PACK_TESTS_DECODER_TOY_H

#include "format/onnx/build.h"
#include "run/run.h"
#include "support/files.h"

enum {
    TOY_VOCABULARY = 32
};

enum toy_cache {
    TOY_NO_CACHE,
    TOY_SEPARATE, /* past_key_values.0.key and .value */
    TOY_SYMBOLIC, /* the same, with the number of heads left open */
    TOY_FIRST,    /* gives those, and takes none */
    TOY_MERGED,   /* reads them only if `use_cache_branch` */
    TOY_COMBINED, /* past_0 */
    TOY_HYBRID,   /* separate, with the sum in past_key_values.1.recurrent_state */
    TOY_STATIC,   /* eight slots in `keys` and `values`, written at `write_at` */
};

struct toy {
    enum toy_cache cache;
    bool narrow;         /* int32 inputs and float16 logits */
    bool embedded;       /* takes `inputs_embeds`, and three rows of positions */
    bool flat_positions; /* one row even so */
};

void toy_write(const char *directory, const char *name, struct toy toy);
void toy_write_embedding(const char *directory, const char *name);

/* Runs the pack on the ids 3, 1, 4. The status is in `status`, and any message in `test_error`. */
struct toy_run {
    enum pack_status status;
    struct pack_result result;
};
struct toy_run toy_run(const char *directory, struct pack_request request, const char *component);

/* Requires `count` tokens, each as the rule above says, from a budget of `budget`. */
struct pack_result expect_toy_tokens(const char *directory, const char *component, int64_t budget,
                                     size_t count);

/* A `genai_config.json` for the toy; `model` and `decoder` are further keys, each ending in a
 * comma, with `'` for `"`. */
void toy_write_config(const char *directory, const char *type, const char *model,
                      const char *decoder);

#endif
