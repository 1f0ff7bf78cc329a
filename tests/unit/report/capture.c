#include "capture.h"

#include <stdlib.h>

#include "support/test.h"

static void release(void *resource)
{
    struct capture *capture = resource;
    fclose(capture->terminal.file);
    free(capture->text);
}

struct capture *capture_begin(void)
{
    struct capture *capture = PACK_NEW(test_arena, struct capture);
    capture->terminal.file = open_memstream(&capture->text, &capture->length);
    ck_assert_ptr_nonnull(capture->terminal.file);
    pack_arena_defer(test_arena, release, capture);
    return capture;
}

const char *capture_text(struct capture *capture)
{
    ck_assert_int_eq(fflush(capture->terminal.file), 0);
    return capture->text;
}
