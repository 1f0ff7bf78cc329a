/* The JSON scanner: text and streams must agree, whether they build a tree or skip it. */
#include <stdlib.h>

#include "doc/document.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum pack_status scan(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct pack_slice *text = context;
    struct pack_file *file = pack_store_add(pack_store_in_memory(arena), "a.json", *text);
    for (unsigned tolerances = 0; tolerances < 4; tolerances += 3) {
        struct pack_json_scanner *builder = pack_json_scan_text(arena, file->path, *text);
        struct pack_json_scanner *skipper =
            pack_json_scan_stream(arena, file->path, pack_stream_open(arena, file));
        pack_json_tolerate(builder, tolerances);
        pack_json_tolerate(skipper, tolerances);
        bool skipped = pack_json_skip(skipper, pack_json_next(skipper)) &&
                       pack_json_next(skipper) == PACK_JSON_END;
        if (skipped != (pack_json_document(arena, builder).root != NULL) ||
            pack_json_problem(builder)->span.column != pack_json_problem(skipper)->span.column)
            abort();
    }
    (void)error;
    return PACK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pack_error error;
    return pack_arena_run(scan, &(struct pack_slice){(const char *)data, size}, &error) == PACK_OK
               ? 0
               : -1;
}
