/* `onnx-genai.text-assembly`: builds the prompt of a speech pack before the run. */
#ifndef PACK_MEDIA_SPEECH_PROMPT_H
#define PACK_MEDIA_SPEECH_PROMPT_H

#include "text/tokenizer.h"

struct pack_speech_prompt {
    struct pack_ids ids; /* `rows` rows of equal length */
    size_t rows;         /* 2 with a guidance row */
    int64_t iterations;
};

/* `file` is the component's artifact, and `instructions` may be NULL. `units` is the requested
 * length, or PACK_UNKNOWN for the longest. */
enum pack_status pack_speech_prompt_build(struct pack_arena *arena, struct pack_file *file,
                                          struct pack_tokenizer *tokenizer, const char *input,
                                          const char *instructions, int64_t units,
                                          struct pack_speech_prompt *out_prompt,
                                          struct pack_error *error) PACK_MUST_USE;

#endif
