#include "base/pcre.h"

static void release(void *code)
{
    pcre2_code_free(code);
}

pcre2_code *pack_pcre_compile(struct pack_arena *arena, const char *source, uint32_t options,
                              int *out_error)
{
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, out_error, &offset, NULL);
    if (code)
        pack_arena_defer(arena, release, code);
    else if (*out_error == PCRE2_ERROR_HEAP_FAILED)
        pack_arena_exhausted(arena);
    return code;
}
