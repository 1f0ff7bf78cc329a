/* Reads and verifies the header of a safetensors file. */
#include "format/weights/safetensors.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "doc/json_scan.h"
#include "format/weights/limits.h"

static const struct stored_dtype {
    const char *name;
    unsigned bits;
    enum pack_dtype dtype;
} dtypes[] = {
    {"F32", 32, PACK_FLOAT32},
    {"F16", 16, PACK_FLOAT16},
    {"BF16", 16, PACK_BFLOAT16},
    {"F64", 64, PACK_FLOAT64},
    {"BOOL", 8, PACK_BOOL},
    {"U8", 8, PACK_UINT8},
    {"I8", 8, PACK_INT8},
    {"U16", 16, PACK_UINT16},
    {"I16", 16, PACK_INT16},
    {"U32", 32, PACK_UINT32},
    {"I32", 32, PACK_INT32},
    {"U64", 64, PACK_UINT64},
    {"I64", 64, PACK_INT64},
    {"C64", 64, PACK_COMPLEX64},
    {"F4", 4, PACK_FLOAT4_E2M1},
    {"F6_E2M3", 6, PACK_DTYPE_UNKNOWN},
    {"F6_E3M2", 6, PACK_DTYPE_UNKNOWN},
    {"F8_E5M2", 8, PACK_FLOAT8_E5M2},
    {"F8_E4M3", 8, PACK_FLOAT8_E4M3FN},
    {"F8_E8M0", 8, PACK_FLOAT8_E8M0},
    {"F8_E4M3FNUZ", 8, PACK_FLOAT8_E4M3FNUZ},
    {"F8_E5M2FNUZ", 8, PACK_FLOAT8_E5M2FNUZ},
};

/* In the order of an entry that is written as a list. */
enum field {
    DTYPE,
    SHAPE,
    OFFSETS,
    FIELD_COUNT
};
static const char *const field_names[FIELD_COUNT] = {"dtype", "shape", "data_offsets"};

struct reader {
    struct pack_arena *arena, *scratch;
    struct pack_safetensors *result;
    struct pack_json_scanner *json;
    uint64_t data_start;
    size_t entries, axes;
    PACK_VEC(int64_t) numbers; /* of the last list */
};

struct entry {
    struct pack_stored_tensor tensor;
    unsigned bits;
    bool seen[FIELD_COUNT];
};

#define REFUSE_AS(reader, kind, ...)                                                               \
    pack_problem_set((reader)->arena, &(reader)->result->problem, kind,                            \
                     PACK_FILE_SPAN((reader)->result->file->path), __VA_ARGS__)
#define REFUSE(reader, ...) REFUSE_AS(reader, PACK_PROBLEM_MALFORMED, __VA_ARGS__)

static void tolerate(struct reader *reader, const char *name, const char *what)
{
    if (!reader->result->irregularity)
        reader->result->irregularity = pack_format(reader->arena, "`%s` %s", name, what);
}

/* A fault in the JSON is recorded here, so that it outranks what the caller makes of the token. */
static void note_syntax(struct reader *reader)
{
    const struct pack_problem *problem = pack_json_problem(reader->json);
    REFUSE_AS(reader, problem->kind, "its header is not valid JSON: %s", problem->message);
}

static enum pack_json_token next(struct reader *reader)
{
    enum pack_json_token token = pack_json_next(reader->json);
    if (token == PACK_JSON_ERROR)
        note_syntax(reader);
    return token;
}

/* A NUL is kept as its escape, so that names that differ stay different. */
static const char *keep_text(struct reader *reader)
{
    struct pack_slice text = pack_json_text(reader->json);
    if (!text.length || !memchr(text.data, '\0', text.length))
        return pack_strndup(reader->arena, text.length ? text.data : "", text.length);
    struct pack_buffer escaped = {.arena = reader->arena};
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i])
            pack_buffer_putc(&escaped, text.data[i]);
        else
            pack_buffer_puts(&escaped, "\\u0000");
    }
    tolerate(reader, escaped.data, "holds a NUL character");
    return escaped.data;
}

static bool count_entry(struct reader *reader)
{
    return ++reader->entries <= PACK_MAX_STORED_TENSORS ||
           REFUSE_AS(reader, PACK_PROBLEM_LIMIT, "its header goes beyond the limit of %d entries",
                     PACK_MAX_STORED_TENSORS);
}

static bool read_numbers(struct reader *reader, const struct entry *entry, enum field field)
{
    reader->numbers.count = 0;
    enum pack_json_token token = next(reader);
    if (token == PACK_JSON_ARRAY) {
        int64_t number;
        while ((token = next(reader)) == PACK_JSON_NUMBER && pack_json_int(reader->json, &number) &&
               number >= 0) {
            if (++reader->axes > PACK_MAX_STORED_AXES)
                return REFUSE_AS(reader, PACK_PROBLEM_LIMIT,
                                 "its header goes beyond the limit of %d sizes and offsets",
                                 PACK_MAX_STORED_AXES);
            PACK_APPEND(reader->scratch, reader->numbers, number);
        }
        if (token == PACK_JSON_ARRAY_END)
            return true;
    }
    return REFUSE(reader, "`%s` of tensor `%s` is not a list of unsigned integers",
                  field_names[field], entry->tensor.name);
}

static bool read_dtype(struct reader *reader, struct entry *entry)
{
    if (next(reader) != PACK_JSON_STRING)
        return REFUSE(reader, "`dtype` of tensor `%s` is not a string", entry->tensor.name);
    for (size_t i = 0; i < PACK_COUNT_OF(dtypes); i++) {
        if (pack_json_text_is(reader->json, dtypes[i].name)) {
            entry->tensor.dtype_name = dtypes[i].name;
            entry->tensor.type.dtype = dtypes[i].dtype;
            entry->bits = dtypes[i].bits;
            return true;
        }
    }
    return REFUSE(reader, "tensor `%s` has the unknown dtype `%s`", entry->tensor.name,
                  keep_text(reader));
}

static bool read_shape(struct reader *reader, struct entry *entry)
{
    if (!read_numbers(reader, entry, SHAPE))
        return false;
    struct pack_stored_tensor *tensor = &entry->tensor;
    tensor->type.rank = (int)reader->numbers.count;
    tensor->type.dims = PACK_NEW_ARRAY(reader->arena, struct pack_dim, reader->numbers.count);
    tensor->elements = 1;
    for (size_t i = 0; i < reader->numbers.count; i++) {
        tensor->type.dims[i].size = reader->numbers.items[i];
        if (!pack_mul_fits(tensor->elements, reader->numbers.items[i], &tensor->elements))
            return REFUSE(reader, "the shape of tensor `%s` overflows", tensor->name);
    }
    return true;
}

static bool read_offsets(struct reader *reader, struct entry *entry)
{
    if (!read_numbers(reader, entry, OFFSETS))
        return false;
    const int64_t *offsets = reader->numbers.items;
    if (reader->numbers.count != 2 || offsets[0] > offsets[1])
        return REFUSE(reader, "`data_offsets` of tensor `%s` is not a start followed by an end",
                      entry->tensor.name);
    entry->tensor.offset = reader->data_start + (uint64_t)offsets[0];
    entry->tensor.length = (uint64_t)(offsets[1] - offsets[0]);
    return true;
}

static bool read_field(struct reader *reader, struct entry *entry, enum field field)
{
    if (entry->seen[field])
        return REFUSE(reader, "tensor `%s` has `%s` twice", entry->tensor.name, field_names[field]);
    entry->seen[field] = true;
    if (field == DTYPE)
        return read_dtype(reader, entry);
    return field == SHAPE ? read_shape(reader, entry) : read_offsets(reader, entry);
}

static bool read_keyed_field(struct reader *reader, struct entry *entry)
{
    for (enum field field = DTYPE; field < FIELD_COUNT; field++)
        if (pack_json_text_is(reader->json, field_names[field]))
            return read_field(reader, entry, field);
    tolerate(reader, entry->tensor.name, "has a field that the format does not define");
    if (pack_json_skip(reader->json, next(reader)))
        return true;
    note_syntax(reader);
    return false;
}

static bool read_fields(struct reader *reader, struct entry *entry)
{
    enum pack_json_token token = next(reader);
    if (token == PACK_JSON_ARRAY) {
        tolerate(reader, entry->tensor.name, "is described by a list, not an object");
        if (read_field(reader, entry, DTYPE) && read_field(reader, entry, SHAPE) &&
            read_field(reader, entry, OFFSETS) && next(reader) == PACK_JSON_ARRAY_END)
            return true;
    } else if (token == PACK_JSON_OBJECT) {
        while ((token = next(reader)) == PACK_JSON_KEY)
            if (!read_keyed_field(reader, entry))
                return false;
        return token == PACK_JSON_OBJECT_END;
    }
    return REFUSE(reader, "the entry of tensor `%s` is not an object", entry->tensor.name);
}

static bool read_tensor(struct reader *reader)
{
    struct entry entry = {.tensor.name = keep_text(reader)};
    const struct pack_stored_tensor *tensor = &entry.tensor;
    if (!*tensor->name)
        tolerate(reader, "\"\"", "is the name of a tensor");
    if (!read_fields(reader, &entry))
        return false;
    for (enum field field = DTYPE; field < FIELD_COUNT; field++)
        if (!entry.seen[field])
            return REFUSE(reader, "tensor `%s` has no `%s`", tensor->name, field_names[field]);
    uint64_t bits;
    if (!pack_mul_fits(tensor->elements, entry.bits, &bits) || bits % 8)
        return REFUSE(reader, "the shape of tensor `%s` gives no whole number of bytes",
                      tensor->name);
    if (bits / 8 != tensor->length)
        return REFUSE(reader, "tensor `%s` has %" PRIu64 " bytes, but %s needs %" PRIu64,
                      tensor->name, tensor->length, pack_type_format(reader->arena, &tensor->type),
                      bits / 8);
    PACK_APPEND(reader->arena, reader->result->tensors, *tensor);
    return true;
}

static bool read_metadata(struct reader *reader)
{
    enum pack_json_token token = next(reader);
    if (token == PACK_JSON_NULL) {
        tolerate(reader, "__metadata__", "is null");
        return true;
    }
    if (token != PACK_JSON_OBJECT)
        return REFUSE(reader, "`__metadata__` is not an object");
    while ((token = next(reader)) == PACK_JSON_KEY && count_entry(reader)) {
        const char *key = keep_text(reader);
        if (next(reader) != PACK_JSON_STRING)
            return REFUSE(reader, "`%s` in `__metadata__` is not a string", key);
        keep_text(reader); /* for a NUL in it */
    }
    return token == PACK_JSON_OBJECT_END;
}

static bool read_header(struct reader *reader, struct pack_slice header)
{
    reader->json = pack_json_scan_text(reader->scratch, reader->result->file->path, header);
    if (next(reader) != PACK_JSON_OBJECT || pack_text_byte_order_mark(header))
        return REFUSE(reader, "its header does not start as a JSON object");
    if (header.data[0] != '{')
        tolerate(reader, "{", "is not the first byte of the header");
    enum pack_json_token token;
    while ((token = next(reader)) == PACK_JSON_KEY && count_entry(reader))
        if (!(pack_json_text_is(reader->json, "__metadata__") ? read_metadata(reader)
                                                              : read_tensor(reader)))
            return false;
    return token == PACK_JSON_OBJECT_END && next(reader) == PACK_JSON_END;
}

static bool index_tensors(struct reader *reader)
{
    struct pack_safetensors *result = reader->result;
    pack_map_reserve(reader->arena, &result->index, result->tensors.count);
    PACK_EACH (tensor, result->tensors) {
        if (pack_map_put_first(reader->arena, &result->index, tensor->name, tensor))
            return REFUSE(reader, "tensor `%s` is listed twice", tensor->name);
    }
    return true;
}

static int compare_places(const void *left_item, const void *right_item)
{
    const struct pack_stored_tensor *left = *(const struct pack_stored_tensor *const *)left_item;
    const struct pack_stored_tensor *right = *(const struct pack_stored_tensor *const *)right_item;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    if (left->length != right->length)
        return left->length < right->length ? -1 : 1;
    return (left > right) - (left < right);
}

/* The tensors must cover the data exactly, without gap or overlap. The `.q4nx` container has
 * no such rule, and its converters may pad. */
static bool verify_tiling(struct reader *reader)
{
    PACK_VEC(const struct pack_stored_tensor *) placed = {0};
    PACK_EACH (tensor, reader->result->tensors)
        PACK_APPEND(reader->scratch, placed, tensor);
    PACK_SORT(placed, compare_places);
    bool may_pad = pack_ends_with(reader->result->file->name, ".q4nx");
    uint64_t end = reader->data_start, size = reader->result->file->size;
    const char *previous = "", *first_cut = NULL;
    PACK_EACH (item, placed) {
        const struct pack_stored_tensor *tensor = *item;
        if (tensor->offset < end)
            return REFUSE(reader, "tensor `%s` overlaps `%s`", tensor->name, previous);
        if (tensor->offset > end && !may_pad)
            return REFUSE(reader, "a gap of %" PRIu64 " bytes lies before tensor `%s`",
                          tensor->offset - end, tensor->name);
        end = tensor->offset + tensor->length;
        previous = tensor->name;
        if (end > size && !first_cut)
            first_cut = tensor->name;
    }
    reader->result->is_cut = first_cut != NULL;
    if (first_cut)
        return REFUSE(reader,
                      "it is cut short: it has %" PRIu64 " bytes and needs %" PRIu64
                      "; the first tensor hit is `%s`",
                      size, end, first_cut);
    return end == size || may_pad ||
           REFUSE(reader, "%" PRIu64 " bytes follow its last tensor", size - end);
}

/* The header's stated size; false if the file is too short to state one. */
static bool read_header_size(struct pack_stream *stream, uint64_t *out_size)
{
    if (pack_stream_size(stream) < sizeof *out_size ||
        !pack_stream_read(stream, out_size, sizeof *out_size))
        return false;
    *out_size = le64toh(*out_size);
    return true;
}

static bool header_fits(const struct pack_stream *stream, uint64_t size)
{
    return size <= PACK_MAX_SAFETENSORS_HEADER && size + sizeof size <= pack_stream_size(stream);
}

/* NULL if the stream fails. */
static const char *read_header_text(struct pack_arena *arena, struct pack_stream *stream,
                                    size_t size)
{
    char *text = pack_block_resize(arena, NULL, size + 1);
    text[size] = '\0';
    return pack_stream_read(stream, text, size) ? text : NULL;
}

static void refuse_header_size(struct reader *reader, struct pack_stream *stream, uint64_t size)
{
    uint64_t file_size = pack_stream_size(stream);
    struct pack_slice start = pack_stream_peek(stream, 1);
    if (start.length && start.data[0] != '{') {
        REFUSE(reader, "it is not a safetensors file: it does not start with a header");
    } else if (size > PACK_MAX_SAFETENSORS_HEADER) {
        REFUSE_AS(reader, size > file_size ? PACK_PROBLEM_MALFORMED : PACK_PROBLEM_LIMIT,
                  "its header claims %" PRIu64 " bytes, beyond the limit of %d", size,
                  PACK_MAX_SAFETENSORS_HEADER);
    } else {
        reader->result->is_cut = true;
        REFUSE(reader,
               "it is cut short: it has %" PRIu64 " bytes, and its header alone needs %" PRIu64,
               file_size, size + sizeof size);
    }
}

static void read_file(struct reader *reader, struct pack_stream *stream)
{
    uint64_t size;
    if (!read_header_size(stream, &size)) {
        if (!pack_stream_failure(stream))
            REFUSE(reader, "it is %s, where a safetensors header is expected",
                   pack_stream_size(stream) ? "shorter than 8 bytes" : "empty");
        return;
    }
    if (!header_fits(stream, size)) {
        refuse_header_size(reader, stream, size);
        return;
    }
    const char *header = read_header_text(reader->scratch, stream, size);
    reader->data_start = sizeof size + size;
    if (header && read_header(reader, (struct pack_slice){header, size}) && index_tensors(reader))
        verify_tiling(reader);
}

const struct pack_safetensors *pack_safetensors_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (*memo)
        return *memo;
    struct pack_arena *arena = pack_store_arena(file->store);
    struct reader reader = {.arena = arena,
                            .scratch = pack_arena_child(arena),
                            .result = PACK_NEW(arena, struct pack_safetensors)};
    reader.result->file = file;
    struct pack_stream *stream = pack_stream_open(reader.scratch, file);
    read_file(&reader, stream);
    if (pack_stream_failure(stream))
        REFUSE_AS(&reader, PACK_PROBLEM_UNREADABLE, "%s", pack_stream_failure(stream));
    pack_arena_destroy(reader.scratch);
    return *memo = reader.result;
}

void pack_safetensors_skim(struct pack_arena *scratch, struct pack_stream *stream)
{
    uint64_t size;
    if (!read_header_size(stream, &size))
        return;
    if (header_fits(stream, size))
        read_header_text(scratch, stream, size);
    else
        pack_stream_peek(stream, 1);
}
