/* Loads the input as a tokenizer.json, and encodes and decodes with it. Bytes after a NUL are the
 * text. */
#include <string.h>

#include "entry.h"
#include "text/tokenizer.h"
#include "text/unicode.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_slice json = input;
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
