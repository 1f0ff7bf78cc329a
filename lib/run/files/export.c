/* The outputs of a run as the contents of files. */
#include "run/files/export.h"

#include <ctype.h>
#include <inttypes.h>

#include "run/media/encode.h"

enum {
    LONGEST_STEM = 100,
    NPY_PREAMBLE = 10, /* the magic, the version and the header's length */
    NPY_ALIGNMENT = 64,
};

struct exporter {
    struct pack_arena *arena;
    struct pack_output_files *exports;
    struct pack_map taken; /* names in lower case */
};

static char npy_kind(enum pack_dtype dtype)
{
    if (dtype == PACK_BOOL)
        return 'b';
    if (!pack_dtype_is_integer(dtype))
        return 'f';
    return *pack_dtype_name(dtype) == 'u' ? 'u' : 'i';
}

static struct pack_slice encode_npy(struct pack_arena *arena, const struct pack_tensor *tensor)
{
    if (tensor->dtype == PACK_BFLOAT16) /* NumPy has none, and float32 holds all of its values */
        tensor = pack_tensor_convert(arena, tensor, PACK_FLOAT32);
    struct pack_buffer file = {.arena = arena};
    pack_buffer_add(&file, "\x93NUMPY\1\0\0", NPY_PREAMBLE);
    unsigned size = pack_dtype_bits(tensor->dtype) / 8;
    int order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
    pack_buffer_printf(&file, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
                       size == 1 ? '|' : order, npy_kind(tensor->dtype), size);
    for (int axis = 0; axis < tensor->rank; axis++)
        pack_buffer_printf(&file, "%s%" PRId64, axis ? ", " : "", tensor->dims[axis]);
    pack_buffer_puts(&file, tensor->rank == 1 ? ",), }" : "), }");
    while ((file.length + 1) % NPY_ALIGNMENT != 0)
        pack_buffer_putc(&file, ' ');
    pack_buffer_putc(&file, '\n');
    file.data[NPY_PREAMBLE - 2] = (char)((file.length - NPY_PREAMBLE) & 0xff);
    file.data[NPY_PREAMBLE - 1] = (char)((file.length - NPY_PREAMBLE) >> 8);
    pack_buffer_add(&file, tensor->data, pack_tensor_bytes(tensor));
    return (struct pack_slice){file.data, file.length};
}

/* The name comes from the pack, so only harmless characters are kept. */
static const char *stem_of(struct pack_arena *arena, const char *name)
{
    char *stem = pack_format(arena, "%.*s", LONGEST_STEM, *name ? name : "output");
    for (char *at = stem; *at; at++) {
        if (!isalnum((unsigned char)*at) && (at == stem || (*at != '.' && *at != '-')))
            *at = '_';
    }
    return stem;
}

static bool claim(struct exporter *exporter, const char *name)
{
    char *folded = pack_strdup(exporter->arena, name);
    for (char *at = folded; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return pack_map_add(exporter->arena, &exporter->taken, folded);
}

static void add_file(struct exporter *exporter, const char *stem, const char *extension,
                     struct pack_slice bytes)
{
    const char *name = pack_format(exporter->arena, "%s.%s", stem, extension);
    for (size_t number = exporter->exports->count + 1; !claim(exporter, name); number++)
        name = pack_format(exporter->arena, "%s-%zu.%s", stem, number, extension);
    PACK_APPEND(exporter->arena, *exporter->exports, (struct pack_output_file){name, bytes});
}

static enum pack_status export_output(struct exporter *exporter,
                                      const struct pack_result_output *output,
                                      struct pack_error *error)
{
    struct pack_arena *arena = exporter->arena;
    const char *name = output->output->name.text, *stem = stem_of(arena, name);
    enum pack_status status = PACK_OK;
    bool as_tensor = false;
    for (size_t row = 0; row < output->rows.count; row++) {
        const struct pack_tensor *tensor = output->rows.items[row];
        const char *own = output->rows.count > 1 ? pack_format(arena, "%s.%zu", stem, row) : stem;
        const char *extension = NULL;
        struct pack_slice bytes = {0};
        if (status == PACK_OK)
            status = pack_encode_media(arena, output->output, tensor, &bytes, &extension, error);
        if (status == PACK_OK && extension)
            add_file(exporter, own, extension, bytes);
        else if (!output->whole)
            add_file(exporter, own, "npy", encode_npy(arena, tensor));
        else
            as_tensor = true;
    }
    if (as_tensor)
        add_file(exporter, stem, "npy", encode_npy(arena, output->whole));
    if (status != PACK_OK)
        pack_error_prefix(error, "output `%s` was saved only as a tensor", name);
    return status;
}

enum pack_status pack_export_outputs(struct pack_arena *arena, const struct pack_result *result,
                                     struct pack_output_files *out_exports,
                                     struct pack_error *error)
{
    struct exporter exporter = {.arena = arena, .exports = out_exports};
    enum pack_status first = PACK_OK;
    struct pack_error later;
    *out_exports = (struct pack_output_files){0};
    PACK_EACH (output, result->outputs) {
        enum pack_status status =
            export_output(&exporter, output, first == PACK_OK ? error : &later);
        first = first == PACK_OK ? status : first;
    }
    return first;
}
