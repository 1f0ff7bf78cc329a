/* Reading prompts and token ids from the command line. */
#include "input.h"

#include <errno.h>
#include <string.h>

#include "text/limits.h"
#include "text/unicode.h"

#define SPACE " \t\r\n"

static enum pack_status read_standard_input(struct invocation *call, struct pack_slice *out_text)
{
    if (feof(stdin))
        return pack_fail(call->error, PACK_FAILED, "--prompt - can be given only once");
    struct pack_buffer text = {.arena = call->arena};
    char chunk[16384];
    while (text.length <= PACK_MAX_PROMPT_BYTES && !feof(stdin) && !ferror(stdin))
        pack_buffer_add(&text, chunk, fread(chunk, 1, sizeof chunk, stdin));
    if (ferror(stdin))
        return pack_fail(call->error, PACK_FAILED, "standard input: %s", strerror(errno));
    *out_text = pack_text_in(&text);
    return PACK_OK;
}

enum pack_status input_prompt(struct invocation *call, const char *value,
                              struct pack_slice *out_text)
{
    *out_text = pack_text_of(value);
    if (pack_streq(value, "-"))
        PACK_TRY(read_standard_input(call, out_text));
    if (out_text->length > PACK_MAX_PROMPT_BYTES)
        return pack_fail(call->error, PACK_FAILED, "the prompt is longer than the limit of %s",
                         pack_format_size(call->arena, PACK_MAX_PROMPT_BYTES));
    return pack_tokenizer_check_text(*out_text, call->error);
}

enum pack_status input_ids(struct invocation *call, const char *value, struct pack_ids *ids)
{
    const char *at = value;
    for (bool more = true; more; at += *at == ',') {
        at += strspn(at, SPACE);
        size_t length = strcspn(at, "," SPACE);
        const char *word = pack_strndup(call->arena, at, length);
        int64_t id;
        if (!pack_parse_int(word, &id) || id < 0)
            return pack_fail(call->error, PACK_FAILED,
                             "--tokens takes ids such as 1,2,3, found `%s`", length ? word : value);
        PACK_APPEND(call->arena, *ids, id);
        at += length + strspn(at + length, SPACE);
        more = *at != '\0';
    }
    return PACK_OK;
}
