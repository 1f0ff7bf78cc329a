/* Each data file, against all the graphs of the pack that keep tensors in it. */
#include <inttypes.h>

#include "base/number.h"
#include "check/layout/layout.h"
#include "diag/rules/graph.def"
#include "diag/rules/layout.def"
#include "discover/focus.h"
#include "format/onnx/data.h"

/* Writers align tensors, and may pad the last. */
enum {
    MOST_PADDING = 4096,
    MOST_GAPS = 1 << 20,
};

struct claim {
    uint64_t start, end;
    const char *tensor;
    const struct pack_graph *graph;
};

struct data_file {
    struct pack_file *file;
    PACK_VEC(struct claim) claims;
};

struct survey {
    struct pack_arena *arena;
    PACK_VEC(struct data_file *) files;
    struct pack_map by_path, graphs;
    bool is_whole; /* no graph that might use more of a file is out of sight */
};

static struct data_file *data_file_of(struct survey *survey, struct pack_file *file)
{
    struct data_file *data = pack_map_get(&survey->by_path, file->path);
    if (!data) {
        data = PACK_NEW(survey->arena, struct data_file);
        data->file = file;
        pack_map_put(survey->arena, &survey->by_path, file->path, data);
        PACK_APPEND(survey->arena, survey->files, data);
    }
    return data;
}

static void add_claims(struct survey *survey, const struct pack_graph *graph)
{
    const char *location = NULL;
    struct data_file *data = NULL;
    PACK_EACH (item, graph->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        uint64_t end;
        if (!tensor->location || !tensor->extent.length ||
            !pack_add_fits(tensor->extent.offset, tensor->extent.length, &end))
            continue;
        if (!data || !pack_streq(location, tensor->location))
            data = data_file_of(survey, pack_graph_data_file(graph, tensor->location));
        location = tensor->location;
        PACK_APPEND(survey->arena, data->claims,
                    (struct claim){tensor->extent.offset, end, tensor->name, graph});
    }
}

static int by_start(const void *left, const void *right)
{
    const struct claim *one = left, *other = right;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return pack_strings_compare(&one->graph->file->path, &other->graph->file->path);
}

/* An overlap within one graph is a finding about that graph. */
static bool clash(const struct claim *earlier, const struct claim *later)
{
    return earlier->graph != later->graph && later->start < earlier->end &&
           !(earlier->start == later->start && earlier->end == later->end &&
             pack_streq(earlier->tensor, later->tensor));
}

static void check_length(struct pack_check *check, const struct data_file *data,
                         const struct claim *last, uint64_t used)
{
    const uint64_t size = data->file->size, tail = size - last->end;
    if ((tail > MOST_PADDING && tail > last->end / 8) ||
        (size - used > MOST_GAPS && size - used > size / 5 * 2))
        pack_report(check->sink, &pack_rule_layout_data_oversized, PACK_FILE_SPAN(data->file->path),
                    "`%s` has %" PRIu64 " bytes, but the tensors of `%s` take only %" PRIu64,
                    data->file->path, size, last->graph->file->path, used);
}

static void check_data_file(struct pack_check *check, struct data_file *data, bool is_whole)
{
    if (!pack_file_is_usable(data->file) || pack_check_is_reported(check, data->file->path))
        return;
    PACK_SORT(data->claims, by_start);
    const struct claim *furthest = data->claims.items;
    uint64_t used = furthest->end - furthest->start;
    PACK_EACH (claim, data->claims) {
        if (clash(furthest, claim)) {
            pack_report(
                check->sink, &pack_rule_graph_external_overlap, PACK_FILE_SPAN(data->file->path),
                "`%s` keeps `%s` and `%s` keeps `%s` in the same bytes of `%s`, from byte %" PRIu64,
                furthest->graph->file->path, furthest->tensor, claim->graph->file->path,
                claim->tensor, data->file->path, claim->start)
                ->severity = PACK_WARNING;
            return;
        }
        if (claim->end > furthest->end) {
            used += claim->end - (claim->start > furthest->end ? claim->start : furthest->end);
            furthest = claim;
        }
    }
    if (is_whole && furthest->end <= data->file->size)
        check_length(check, data, furthest, used);
}

void pack_check_shared_data(struct pack_check *check)
{
    struct survey survey = {pack_arena_child(check->arena),
                            .is_whole = !pack_store_focus(check->inventory->store)};
    PACK_EACH (part, check->inventory->parts) {
        struct pack_file *file = (*part)->graph;
        if (!file || !pack_map_add(survey.arena, &survey.graphs, file->path))
            continue;
        if (pack_readable_graph(file))
            add_claims(&survey, pack_graph_read(file));
        else
            survey.is_whole = false;
    }
    PACK_EACH (data, survey.files)
        check_data_file(check, *data, survey.is_whole);
    pack_arena_destroy(survey.arena);
}
