/* Loads the input as a tokenizer.json, and encodes and decodes with it. Bytes after a NUL are the
 * text. */
#include <stdlib.h>
#include <string.h>

#include "text/tokenizer.h"
#include "text/unicode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum pack_status job(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct pack_slice json = *(struct pack_slice *)context;
    struct pack_slice text = pack_text_of("<s> ab  a\n\u00C9e\u0301 12's \u6F22\U0001F999</s>");
    const char *cut = memchr(json.data, '\0', json.length);
    if (cut) {
        text = pack_text_part(json, (size_t)(cut - json.data) + 1, json.length);
        json.length = (size_t)(cut - json.data);
    }
    struct pack_file *file = pack_store_add(pack_store_in_memory(arena), "tokenizer.json", json);
    struct pack_tokenizer *tokenizer;
    struct pack_ids ids = {0};
    (void)pack_tokenizer_text(pack_tokenizer_read(file), 1);
    PACK_TRY(pack_tokenizer_load(file, &tokenizer, error));
    PACK_TRY(pack_tokenizer_encode(arena, tokenizer, text, true, &ids, error));
    for (int64_t id = 0; id < 16; id++)
        PACK_APPEND(arena, ids, id);
    text = pack_tokenizer_decode(arena, tokenizer, &ids, json.length % 2);
    if (pack_text_valid_length(text) != text.length)
        abort();
    return PACK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_slice input = {(const char *)data, size};
    struct pack_error error;
    if (pack_arena_run(job, &input, &error) == PACK_FAILED && strstr(error.message, "memory"))
        abort();
    return 0;
}
