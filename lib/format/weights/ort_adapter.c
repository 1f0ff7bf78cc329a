/* Reads an `.onnx_adapter`. A FlatBuffer points every which way, but a stream only goes forward.
 * So each attempt notes the pages that it lacks, and one pass fetches them all. The attempts are as
 * few as the structure is deep, however many parameters there are.
 */
#include "format/weights/ort_adapter.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "format/weights/limits.h"

enum {
    PAGE = 1024,
    WORD = 4,
    FORMAT_VERSION = 1
};
enum root_slot {
    ROOT_FORMAT_VERSION,
    ROOT_ADAPTER_VERSION,
    ROOT_MODEL_VERSION,
    ROOT_PARAMETERS
};
enum parameter_slot {
    PARAMETER_NAME,
    PARAMETER_DIMS,
    PARAMETER_DTYPE,
    PARAMETER_DATA
};

struct page {
    uint64_t number;
    bool loaded;
    unsigned char bytes[PAGE];
};

struct reader {
    struct pack_arena *arena, *scratch;
    struct pack_ort_adapter *adapter;
    struct pack_map pages;
    PACK_VEC(struct page *) wanted;
    bool lacks_page; /* the current item needs a page that is not loaded yet */
};

struct vector {
    uint64_t start, count;
};

#define REFUSE_AS(reader, kind, ...)                                                               \
    pack_problem_set((reader)->arena, &(reader)->adapter->problem, kind,                           \
                     PACK_FILE_SPAN((reader)->adapter->file->path), __VA_ARGS__)
#define REFUSE(reader, ...) REFUSE_AS(reader, PACK_PROBLEM_MALFORMED, __VA_ARGS__)

static bool can_go_on(const struct reader *reader)
{
    return !reader->lacks_page && reader->adapter->problem.kind == PACK_PROBLEM_NONE;
}

static bool within(struct reader *reader, uint64_t offset, uint64_t length)
{
    uint64_t size = reader->adapter->file->size;
    if (!can_go_on(reader))
        return false;
    return (offset <= size && length <= size - offset) ||
           REFUSE(reader,
                  "it is cut short or damaged: it has %" PRIu64
                  " bytes, and refers to some beyond them",
                  size);
}

static const struct page *page_at(struct reader *reader, uint64_t offset)
{
    uint64_t number = offset / PAGE;
    struct page *page = pack_map_get_bytes(&reader->pages, &number, sizeof number);
    if (!page) {
        page = PACK_NEW(reader->scratch, struct page);
        page->number = number;
        *pack_map_slot(reader->scratch, &reader->pages, &page->number, sizeof number) = page;
        PACK_APPEND(reader->scratch, reader->wanted, page);
    }
    reader->lacks_page |= !page->loaded;
    return page;
}

static void copy_out(struct reader *reader, uint64_t offset, void *out, size_t length)
{
    memset(out, 0, length);
    if (!within(reader, offset, length))
        return;
    for (size_t done = 0, count; done < length; done += count) {
        size_t start = (offset + done) % PAGE;
        count = length - done < PAGE - start ? length - done : PAGE - start;
        memcpy((char *)out + done, page_at(reader, offset + done)->bytes + start, count);
    }
}

/* 0 when it cannot be had. */
static uint64_t number_at(struct reader *reader, uint64_t offset, size_t width)
{
    uint64_t number = 0;
    copy_out(reader, offset, &number, width);
    return le64toh(number);
}

/* Where a table's field is; 0 when it is absent. */
static uint64_t field_of(struct reader *reader, uint64_t table, unsigned slot)
{
    uint64_t layout = table - (uint64_t)(int64_t)(int32_t)number_at(reader, table, WORD);
    uint64_t entry = WORD + (uint64_t)slot * 2;
    if (entry + 2 > number_at(reader, layout, 2))
        return 0;
    uint64_t offset = number_at(reader, layout + entry, 2);
    return offset ? table + offset : 0;
}

static int32_t int_field(struct reader *reader, uint64_t table, unsigned slot)
{
    uint64_t field = field_of(reader, table, slot);
    return field ? (int32_t)number_at(reader, field, WORD) : 0;
}

static struct vector vector_field(struct reader *reader, uint64_t table, unsigned slot,
                                  size_t width)
{
    uint64_t field = field_of(reader, table, slot);
    if (!field)
        return (struct vector){0};
    uint64_t head = field + number_at(reader, field, WORD);
    struct vector vector = {head + WORD, number_at(reader, head, WORD)};
    return within(reader, vector.start, vector.count * width) ? vector : (struct vector){0};
}

static void verify_size(struct reader *reader, struct pack_stored_tensor *tensor)
{
    uint64_t bytes;
    if (!pack_type_elements(&tensor->type, &tensor->elements) ||
        !pack_type_bytes(&tensor->type, &bytes))
        REFUSE(reader, "parameter `%s` has an impossible element type or shape", tensor->name);
    else if (bytes != tensor->length)
        REFUSE(reader, "parameter `%s` has %" PRIu64 " bytes, but %s needs %" PRIu64, tensor->name,
               tensor->length, pack_type_format(reader->arena, &tensor->type), bytes);
}

static void read_parameter(struct reader *reader, uint64_t table, struct pack_stored_tensor *out)
{
    struct vector name = vector_field(reader, table, PARAMETER_NAME, 1);
    struct vector dims = vector_field(reader, table, PARAMETER_DIMS, sizeof(int64_t));
    struct vector data = vector_field(reader, table, PARAMETER_DATA, 1);
    enum pack_dtype dtype = pack_dtype_from_onnx(int_field(reader, table, PARAMETER_DTYPE));
    if (can_go_on(reader) &&
        (name.count > PACK_MAX_WEIGHT_KEY || dims.count > PACK_MAX_PARAMETER_RANK))
        REFUSE_AS(reader, PACK_PROBLEM_LIMIT,
                  "a parameter goes beyond the limit of %d bytes in its name, or of %d axes",
                  PACK_MAX_WEIGHT_KEY, PACK_MAX_PARAMETER_RANK);
    if (!can_go_on(reader))
        return;
    char text[PACK_MAX_WEIGHT_KEY];
    uint64_t sizes[PACK_MAX_PARAMETER_RANK];
    copy_out(reader, name.start, text, name.count);
    copy_out(reader, dims.start, sizes, dims.count * sizeof *sizes);
    if (!can_go_on(reader))
        return;
    *out = (struct pack_stored_tensor){
        .name = pack_strndup(reader->arena, text, name.count),
        .dtype_name = pack_dtype_name(dtype),
        .type = {dtype, (int)dims.count,
                 PACK_NEW_ARRAY(reader->arena, struct pack_dim, dims.count)},
        .offset = data.start,
        .length = data.count,
    };
    for (size_t i = 0; i < dims.count; i++)
        out->type.dims[i].size = (int64_t)le64toh(sizes[i]);
    verify_size(reader, out);
}

static struct vector read_root(struct reader *reader)
{
    char magic[WORD] = {0};
    if (reader->adapter->file->size >= WORD + sizeof magic)
        copy_out(reader, WORD, magic, sizeof magic);
    if (can_go_on(reader) && memcmp(magic, "TORT", sizeof magic) != 0)
        REFUSE(reader, "it is not an ONNX Runtime adapter: bytes 4 to 7 are not `TORT`");
    uint64_t root = number_at(reader, 0, WORD);
    int32_t version = int_field(reader, root, ROOT_FORMAT_VERSION);
    if (can_go_on(reader) && version != FORMAT_VERSION)
        REFUSE(reader, "its format version is %" PRId32 ", and ONNX Runtime reads only %d", version,
               FORMAT_VERSION);
    struct vector list = vector_field(reader, root, ROOT_PARAMETERS, WORD);
    if (list.count > PACK_MAX_ADAPTER_PARAMETERS)
        REFUSE_AS(reader, PACK_PROBLEM_LIMIT, "it goes beyond the limit of %d parameters",
                  PACK_MAX_ADAPTER_PARAMETERS);
    return can_go_on(reader) ? list : (struct vector){0};
}

/* Reads what the loaded pages allow, and asks for those that come next. */
static void attempt(struct reader *reader)
{
    struct pack_ort_adapter *adapter = reader->adapter;
    reader->lacks_page = false;
    struct vector list = read_root(reader);
    PACK_RESERVE(reader->arena, adapter->parameters, list.count - adapter->parameters.count);
    adapter->parameters.count = list.count;
    for (size_t i = 0; i < list.count && adapter->problem.kind == PACK_PROBLEM_NONE; i++) {
        uint64_t entry = list.start + i * WORD;
        reader->lacks_page = false;
        if (!adapter->parameters.items[i].name)
            read_parameter(reader, entry + number_at(reader, entry, WORD),
                           &adapter->parameters.items[i]);
    }
}

static int compare_pages(const void *left_item, const void *right_item)
{
    const struct page *left = *(struct page *const *)left_item;
    const struct page *right = *(struct page *const *)right_item;
    return (left->number > right->number) - (left->number < right->number);
}

/* Whether there is cause for another attempt. */
static bool load_wanted(struct reader *reader)
{
    if (!reader->wanted.count || reader->adapter->problem.kind != PACK_PROBLEM_NONE)
        return false;
    struct pack_file *file = reader->adapter->file;
    struct pack_stream *stream = pack_stream_open(reader->scratch, file);
    PACK_SORT(reader->wanted, compare_pages);
    PACK_EACH (item, reader->wanted) {
        struct page *page = *item;
        uint64_t start = page->number * PAGE;
        page->loaded = pack_stream_skip(stream, start - pack_stream_position(stream)) &&
                       pack_stream_read(stream, page->bytes,
                                        file->size - start < PAGE ? file->size - start : PAGE);
        if (!page->loaded)
            REFUSE_AS(reader, PACK_PROBLEM_UNREADABLE, "%s",
                      pack_stream_failure(stream) ? pack_stream_failure(stream) : "it ends early");
    }
    reader->wanted.count = 0;
    pack_stream_close(stream);
    return reader->adapter->problem.kind == PACK_PROBLEM_NONE;
}

static void index_parameters(struct reader *reader)
{
    struct pack_ort_adapter *adapter = reader->adapter;
    PACK_EACH (parameter, adapter->parameters) {
        if (!*parameter->name ||
            pack_map_put_first(reader->arena, &adapter->index, parameter->name, parameter))
            REFUSE(reader, "the parameter name `%s` is empty or repeated", parameter->name);
    }
}

const struct pack_ort_adapter *pack_ort_adapter_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (*memo)
        return *memo;
    struct pack_arena *arena = pack_store_arena(file->store);
    struct pack_ort_adapter *adapter = PACK_NEW(arena, struct pack_ort_adapter);
    struct reader reader = {.arena = arena, .scratch = pack_arena_child(arena), .adapter = adapter};
    adapter->file = file;
    do {
        attempt(&reader);
    } while (load_wanted(&reader));
    if (adapter->problem.kind == PACK_PROBLEM_NONE)
        index_parameters(&reader);
    pack_arena_destroy(reader.scratch);
    return *memo = adapter;
}
