/* Opening a pack. An archive goes by once, so each large entry is shown to its reader in passing.
 * Its first bytes decide which reader: the blobs of a download cache have no telling names. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "discover/inventory.h"
#include "format/onnx/graph.h"
#include "format/weights/lora.h"
#include "format/weights/metastate.h"
#include "format/weights/safetensors.h"

#define LARGEST_KEPT_TEXT (48 * PACK_MIB)

enum {
    ONNX_FIRST_BYTE = 0x08, /* the tag of `ir_version` */
    LENGTH_BYTES = 8,       /* before the header of a safetensors file */
};

static bool is_text(const char *name, struct pack_slice head)
{
    const char *dot = strrchr(name, '.');
    if (dot)
        return pack_is_one_of(dot + 1, "json yaml yml jinja txt");
    return head.data[0] == '{' || head.data[0] == '#' || memchr(head.data, ':', head.length);
}

static bool is_adapter(const char *path, struct pack_slice head)
{
    static const char key[] = "\"targets\"";
    return memmem(head.data, head.length, key, strlen(key)) ||
           (pack_ends_with(path, ".json") && strstr(path, "adapter") && !strstr(path, "tokenizer"));
}

static void skim(struct pack_arena *scratch, const char *path, struct pack_stream *stream)
{
    const char *name = pack_path_name(path);
    struct pack_slice head = pack_stream_peek(stream, LENGTH_BYTES + 1);
    if (head.length <= LENGTH_BYTES)
        return;
    if (pack_starts_with(name, "dd_metastate_")) {
        if (pack_ends_with(name, ".state"))
            pack_metastate_skim(scratch, stream);
    } else if (head.data[LENGTH_BYTES - 1] == '\0' && head.data[LENGTH_BYTES] == '{') {
        pack_safetensors_skim(scratch, stream);
    } else if (head.data[0] == ONNX_FIRST_BYTE || pack_ends_with(name, ".onnx")) {
        pack_graph_skim(scratch, stream);
    } else if (pack_stream_size(stream) > PACK_JSON_ADAPTER_ALWAYS_READ && is_adapter(path, head)) {
        (void)pack_factors_look_whole(stream);
    } else if (is_text(name, head) && !memchr(head.data, '\0', head.length) &&
               pack_stream_size(stream) <= LARGEST_KEPT_TEXT) {
        pack_stream_skim_whole(stream);
    } else if (strstr(name, ".onnx")) {
        /* External data, whose small tensors of shapes and indexes most writers put first. */
        pack_stream_peek(stream, PACK_KEPT_WHOLE);
    }
}

enum pack_status pack_open(struct pack_arena *arena, const char *path,
                           struct pack_store **out_store, struct pack_error *error)
{
    static const struct pack_store_options options = {.skim = skim};
    return pack_store_open(arena, path, &options, out_store, error);
}
