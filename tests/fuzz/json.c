/* The JSON scanner: text and streams must agree, whether they build a tree or skip it. */
#include "doc/document.h"
#include "entry.h"

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct pack_file *file = pack_store_add(pack_store_in_memory(arena), "a.json", input);
    for (unsigned tolerances = 0; tolerances < 4; tolerances += 3) {
        struct pack_json_scanner *builder = pack_json_scan_text(arena, file->path, input);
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
    struct pack_json_scanner *commented = pack_json_scan_text(arena, file->path, input);
    pack_json_tolerate(commented, PACK_JSON_COMMENTS);
    pack_json_document(arena, commented);
    (void)error;
    return PACK_OK;
}
