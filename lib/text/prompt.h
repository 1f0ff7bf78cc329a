/* What the files around a tokenizer say: how a prompt is framed, and which tokens end an answer. */
#ifndef PACK_TEXT_PROMPT_H
#define PACK_TEXT_PROMPT_H

#include "text/tokenizer.h"

/* Makes valid UTF-8 one user turn of the chat template in `directory`, if there is one. */
enum pack_status pack_prompt_frame(struct pack_arena *arena, struct pack_file *directory,
                                   struct pack_slice *text, bool *out_framed,
                                   struct pack_error *error) PACK_MUST_USE;

/* Appends the ids of `text` as one user turn of the chat template in `directory`; as it stands if
 * there is no template, or if `raw`. */
enum pack_status pack_prompt_encode(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                    struct pack_file *directory, struct pack_slice text, bool raw,
                                    struct pack_ids *ids, struct pack_error *error) PACK_MUST_USE;

/* The end ids of a pack whose manifest states none: those of `generation_config.json` and
 * `tokenizer_config.json`, else of the usual end tokens. `tokenizer` may be NULL. */
struct pack_ids pack_prompt_end_ids(struct pack_arena *arena,
                                    const struct pack_tokenizer *tokenizer,
                                    struct pack_file *directory);

#endif
