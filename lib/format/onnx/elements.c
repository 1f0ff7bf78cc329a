#include "format/onnx/elements.h"

#include "base/number.h"
#include "format/onnx/data.h"
#include "format/onnx/limits.h"

enum {
    MOST_REALS = 8
};

bool pack_elements_are_kept(const struct pack_type *type, size_t *out_count)
{
    bool is_real = pack_dtype_is_float(type->dtype) || type->dtype == PACK_FLOAT64;
    uint64_t count;
    if ((!is_real && !pack_dtype_is_integer(type->dtype) && type->dtype != PACK_BOOL) ||
        !pack_type_elements(type, &count))
        return false;
    *out_count = (size_t)count;
    return count <= (is_real ? MOST_REALS : PACK_MAX_FOLDED_ELEMENTS);
}

static union pack_graph_element element_from_bits(enum pack_dtype dtype, uint64_t bits)
{
    switch (dtype) {
    case PACK_FLOAT32:
        return (union pack_graph_element){.real = pack_float_from_bits((uint32_t)bits)};
    case PACK_FLOAT16:
        return (union pack_graph_element){.real = pack_float_from_half((uint16_t)bits)};
    case PACK_BFLOAT16:
        return (union pack_graph_element){.real = pack_float_from_bfloat((uint16_t)bits)};
    case PACK_BOOL:
        return (union pack_graph_element){bits != 0};
    case PACK_INT8:
        return (union pack_graph_element){(int8_t)bits};
    case PACK_INT16:
        return (union pack_graph_element){(int16_t)bits};
    case PACK_INT32:
        return (union pack_graph_element){(int32_t)bits};
    default: /* the bits of a float64 are in place, too */
        return (union pack_graph_element){(int64_t)bits};
    }
}

const union pack_graph_element *pack_elements_from_list(struct pack_arena *arena,
                                                        const struct pack_graph_tensor *tensor,
                                                        const uint64_t *list)
{
    size_t count = 0;
    pack_elements_are_kept(&tensor->type, &count);
    union pack_graph_element *elements = PACK_NEW_ARRAY(arena, union pack_graph_element, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = element_from_bits(tensor->type.dtype, list[i]);
    return elements;
}

const union pack_graph_element *pack_elements_from_bytes(struct pack_arena *arena,
                                                         const struct pack_graph_tensor *tensor,
                                                         const char *bytes)
{
    size_t count, width = pack_dtype_bits(tensor->type.dtype) / 8;
    if (!pack_elements_are_kept(&tensor->type, &count) || tensor->extent.length != count * width)
        return NULL;
    uint64_t list[PACK_MAX_FOLDED_ELEMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        list[i] = pack_little_endian(bytes + i * width, width);
    return pack_elements_from_list(arena, tensor, list);
}

static bool is_external_index(const struct pack_graph_tensor *tensor)
{
    enum pack_dtype dtype = tensor->type.dtype;
    size_t count;
    return tensor->location && !tensor->elements && !tensor->bad_key &&
           (dtype == PACK_INT64 || dtype == PACK_INT32 || dtype == PACK_BOOL) &&
           pack_elements_are_kept(&tensor->type, &count) &&
           tensor->extent.length <= count * sizeof(int64_t);
}

struct wanted {
    struct pack_file *file;
    struct pack_graph_tensor *tensor;
};

static int compare_places(const void *left, const void *right)
{
    const struct wanted *one = left, *other = right;
    int order = strcmp(one->file->path, other->file->path);
    return order ? order
                 : pack_uint64_compare(&one->tensor->extent.offset, &other->tensor->extent.offset);
}

static void load(struct pack_arena *arena, struct pack_stream *stream,
                 struct pack_graph_tensor *tensor)
{
    if (!pack_stream_skip(stream, tensor->extent.offset - pack_stream_position(stream)))
        return;
    struct pack_slice bytes = pack_stream_peek(stream, (size_t)tensor->extent.length);
    if (bytes.length >= tensor->extent.length)
        tensor->elements = pack_elements_from_bytes(arena, tensor, bytes.data);
}

void pack_graph_load_elements(const struct pack_graph *graph)
{
    struct pack_arena *arena = pack_store_arena(graph->file->store);
    PACK_VEC(struct wanted) all = {0};
    PACK_EACH (tensor, graph->tensors) {
        if (!is_external_index(*tensor))
            continue;
        struct pack_file *file = pack_graph_data_file(graph, (*tensor)->location);
        if (pack_file_is_usable(file))
            PACK_APPEND(arena, all, (struct wanted){file, *tensor});
    }
    PACK_SORT(all, compare_places);
    struct pack_stream *stream = NULL;
    PACK_EACH (wanted, all) {
        if (wanted == all.items || wanted->file != wanted[-1].file) {
            pack_stream_close(stream);
            stream = pack_stream_open(arena, wanted->file);
        }
        load(arena, stream, wanted->tensor);
    }
    pack_stream_close(stream);
}
