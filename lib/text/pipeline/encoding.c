/* What the stages share while they encode one text. */
#include "text/pipeline/pipeline.h"

void pack_encoding_emit(struct pack_encoding *encoding, uint32_t id)
{
    PACK_APPEND(encoding->arena, *encoding->ids, id);
}

/* Growing keeps the contents. */
void *pack_encoding_workspace(struct pack_encoding *encoding, size_t size)
{
    if (size > encoding->workspace_size) {
        encoding->workspace_size = size + size / 4 + 4096;
        encoding->workspace =
            pack_block_resize(encoding->scratch, encoding->workspace, encoding->workspace_size);
    }
    return encoding->workspace;
}

enum pack_status pack_encoding_lacks_unknown(struct pack_encoding *encoding)
{
    return pack_fail(encoding->error, PACK_INVALID,
                     "%s: the text needs the unknown token, which the vocabulary lacks",
                     encoding->tokenizer->path);
}

/* The limit on length, if `length` is beyond it; else that on a pattern's work. */
enum pack_status pack_encoding_exceeded(struct pack_encoding *encoding, size_t length)
{
    if (length > PACK_MAX_TEXT_BYTES)
        return pack_fail(encoding->error, PACK_INVALID, "%s: the text grows beyond the limit of %s",
                         encoding->tokenizer->path,
                         pack_format_size(encoding->scratch, PACK_MAX_TEXT_BYTES));
    return pack_fail(encoding->error, PACK_INVALID,
                     "%s: a pattern backtracks beyond the limit of %d steps",
                     encoding->tokenizer->path, PACK_MAX_PATTERN_WORK);
}
