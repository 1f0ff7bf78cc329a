/* The files that hold a graph's external tensors. */
#include <inttypes.h>
#include <string.h>

#include "check/graph/checker.h"
#include "format/onnx/data.h"

/* Beyond so many, absent files are one mishap: a graph that was copied without its data. */
enum {
    MOST_SEPARATE_ABSENCES = 3
};

struct data_file {
    struct pack_file *file;
    const char *location;
    struct pack_tensor_list tensors;
    uint64_t needed;
};

struct data_files {
    struct data_file **items;
    size_t count, capacity;
};

/* What the shape needs, so that a wrong `length` is not also taken for a short file. */
static uint64_t end_of(const struct pack_graph_tensor *tensor)
{
    uint64_t bytes;
    if (!pack_type_bytes(&tensor->type, &bytes) || bytes > tensor->extent.length)
        bytes = tensor->extent.length;
    return tensor->extent.offset + bytes;
}

static bool lies_beyond(const struct pack_graph_tensor *tensor, const struct pack_file *file)
{
    return end_of(tensor) > file->size && end_of(tensor) > tensor->extent.offset;
}

bool pack_graph_tensor_is_cut(const struct pack_graph *graph,
                              const struct pack_graph_tensor *tensor)
{
    struct pack_file *file =
        tensor->location ? pack_graph_data_file(graph, tensor->location) : NULL;
    return pack_file_is_usable(file) && lies_beyond(tensor, file);
}

static int compare_offsets(const void *left_item, const void *right_item)
{
    const struct pack_graph_tensor *left = *(const struct pack_graph_tensor *const *)left_item;
    const struct pack_graph_tensor *right = *(const struct pack_graph_tensor *const *)right_item;
    if (left->extent.offset != right->extent.offset)
        return left->extent.offset < right->extent.offset ? -1 : 1;
    return strcmp(left->name, right->name);
}

static struct data_files gather(struct pack_graph_checker *checker)
{
    struct pack_arena *arena = checker->scratch;
    struct data_files files = {0};
    struct pack_map by_location = {0}, by_path = {0};
    PACK_EACH (item, checker->graph->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        if (!tensor->location)
            continue;
        struct data_file *data = pack_map_get(&by_location, tensor->location);
        if (!data) {
            struct pack_file *file = pack_graph_data_file(checker->graph, tensor->location);
            data = pack_map_get(&by_path, file->path);
            if (!data) {
                data = PACK_NEW(arena, struct data_file);
                *data = (struct data_file){.file = file, .location = tensor->location};
                PACK_APPEND(arena, files, data);
                pack_map_put(arena, &by_path, file->path, data);
            }
            pack_map_put(arena, &by_location, tensor->location, data);
        }
        if (tensor->bad_key ||
            (tensor->is_unused && pack_graph_tensor_is_cut(checker->graph, tensor)))
            continue;
        PACK_APPEND(arena, data->tensors, tensor);
        if (end_of(tensor) > data->needed)
            data->needed = end_of(tensor);
    }
    return files;
}

static bool check_size(struct pack_graph_checker *checker, const struct data_file *data)
{
    uint64_t size = data->file->size;
    const struct pack_graph_tensor *first = NULL;
    size_t hit = 0;
    PACK_EACH (tensor, data->tensors)
        if (lies_beyond(*tensor, data->file) && !hit++)
            first = *tensor;
    struct pack_check *check = checker->check;
    if (!first)
        return true;
    if (!pack_check_first_report(check, data->file->path))
        return false;
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_external_short,
        "its data file `%s` is too short: it has %" PRIu64 " bytes and needs %" PRIu64
        "; the first tensor hit is `%s` (%zu of %zu lie beyond its end)",
        data->file->path, size, data->needed, first->name, hit, data->tensors.count);
    if (hit == 1 && first->extent.offset > size)
        pack_diag_help(checker->sink, diag,
                       "only this tensor is hit, and it starts at byte %" PRIu64
                       ": its `offset` may be wrong",
                       first->extent.offset);
    return false;
}

/* The branches of an If often each hold a copy of one initializer. */
static bool is_alias(const struct pack_graph_tensor *left, const struct pack_graph_tensor *right)
{
    return left->extent.offset == right->extent.offset && end_of(left) == end_of(right) &&
           pack_streq(left->name, right->name);
}

static void check_overlaps(struct pack_graph_checker *checker, const struct data_file *data)
{
    const struct pack_graph_tensor *furthest = NULL;
    PACK_EACH (item, data->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        if (end_of(tensor) == tensor->extent.offset)
            continue;
        if (furthest && tensor->extent.offset < end_of(furthest) && !is_alias(furthest, tensor)) {
            PACK_GRAPH_REPORT(checker, graph_external_overlap,
                              "tensors `%s` and `%s` overlap in `%s`, from byte %" PRIu64,
                              furthest->name, tensor->name, data->file->path,
                              tensor->extent.offset);
            return;
        }
        if (!furthest || end_of(tensor) > end_of(furthest))
            furthest = tensor;
    }
}

/* A file of just the needed size, which nothing names, is a better lead than a similar name. */
static void suggest_by_size(struct pack_graph_checker *checker, const struct data_file *data,
                            struct pack_diag *diag)
{
    struct pack_check *check = checker->check;
    struct pack_files siblings = pack_file_list(checker->graph->file->parent);
    PACK_EACH (item, siblings) {
        const struct pack_file *file = *item;
        if (file->kind == PACK_FILE_REGULAR && file->size == data->needed && data->needed &&
            !pack_map_get(&check->inventory->named, file->path)) {
            pack_diag_help(checker->sink, diag,
                           "did you mean `%s`? It has the right size, and nothing refers to it",
                           file->path);
            pack_map_add(check->arena, &check->meant, file->path);
            return;
        }
    }
}

static void check_data_file(struct pack_graph_checker *checker, struct data_file *data,
                            const char *what)
{
    struct pack_sink *sink = checker->sink;
    size_t earlier = sink->diags.count;
    PACK_SORT(data->tensors, compare_offsets);
    if (pack_check_graph_location(checker, data->location, data->file, what)) {
        pack_count_checked(sink, "data_files", 1);
        if (check_size(checker, data)) {
            check_overlaps(checker, data);
            pack_check_graph_payloads(checker, data->file, &data->tensors);
        }
    } else if (data->file->kind == PACK_FILE_MISSING && sink->diags.count > earlier &&
               !sink->diags.items[earlier]->help) {
        suggest_by_size(checker, data, sink->diags.items[earlier]);
    }
}

void pack_check_graph_data_files(struct pack_graph_checker *checker)
{
    struct pack_check *check = checker->check;
    const char *path = checker->graph->file->path;
    struct data_files files = gather(checker);
    size_t absent = 0;
    PACK_EACH (data, files)
        absent += (*data)->file->kind == PACK_FILE_MISSING;
    const char *what = pack_format(checker->scratch, "the external data of `%s`", path);
    bool told = false;
    PACK_EACH (data, files) {
        if ((*data)->file->kind != PACK_FILE_MISSING || absent <= MOST_SEPARATE_ABSENCES)
            check_data_file(checker, *data, what);
        else if (told)
            pack_check_first_report(check, (*data)->file->path);
        else
            told = !pack_require_file(check, (*data)->file, checker->span,
                                      pack_format(checker->scratch,
                                                  "the first of %zu absent data files of `%s`",
                                                  absent, path));
    }
}
