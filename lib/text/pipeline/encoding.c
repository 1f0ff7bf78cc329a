/* What the stages share while they encode one text. */
#include "text/pipeline/pipeline.h"

struct pack_encoding pack_encoding_begin(struct pack_arena *arena, struct pack_tokenizer *tokenizer,
                                         size_t length, struct pack_error *error)
{
    enum {
        PASSES_ALLOWED = 32
    };
    struct pack_arena *scratch = pack_arena_child(arena);
    return (struct pack_encoding){
        .tokenizer = tokenizer,
        .arena = arena,
        .error = error,
        .work_left =
            PACK_MAX_ENCODING_WORK + (uint64_t)length * PASSES_ALLOWED * PACK_WORK_PER_BYTE,
        .scratch = scratch,
        .word = {.arena = scratch},
    };
}

enum pack_status pack_encoding_spend(struct pack_encoding *encoding, uint64_t work)
{
    if (work > encoding->work_left)
        return pack_fail(encoding->error, PACK_INVALID,
                         "%s: encoding the text goes beyond the limit of %d steps",
                         encoding->tokenizer->path, PACK_MAX_ENCODING_WORK);
    encoding->work_left -= work;
    return PACK_OK;
}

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
                     "%s: matching a pattern goes beyond the limit of %d steps",
                     encoding->tokenizer->path, PACK_MAX_PATTERN_WORK);
}
