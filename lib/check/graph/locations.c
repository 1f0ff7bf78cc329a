/* Where the files that a graph names may lie: ONNX Runtime confines them to the graph's folder. */
#include "check/graph/checker.h"
#include "format/onnx/data.h"
#include "runtime/target.h"

enum {
    MOST_LINK_HOPS = 8
};

static bool is_below(const struct pack_file *directory, const struct pack_file *file)
{
    for (file = file->parent; file; file = file->parent)
        if (pack_file_identity(file) == pack_file_identity(directory))
            return true;
    return false;
}

/* Where a link leads within the pack, as far as relative links tell. */
static struct pack_file *destination(struct pack_file *file)
{
    for (int hop = 0; file->link && hop < MOST_LINK_HOPS; hop++) {
        struct pack_file *next = pack_file_find(file->parent, file->link);
        if (next->kind != PACK_FILE_REGULAR)
            break;
        file = next;
    }
    return file;
}

/* ONNX Runtime began to refuse some links with this release, and took some back with the next. */
#define FIRST_TO_REFUSE PACK_RELEASE(1, 24, 1)

static void report_link(struct pack_graph_checker *checker, const struct pack_file *file,
                        const char *where, bool is_lasting)
{
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_external_link,
        "its data file `%s` is a link (`%s`) %s, which ONNX Runtime 1.24.1 %s", file->path,
        file->link, where,
        is_lasting ? "and later refuse; earlier releases load it" : "alone refuses");
    const struct pack_target *target = checker->check->options->target;
    int32_t release = target ? target->ort : 0;
    if (is_lasting ? release >= pack_release_series(FIRST_TO_REFUSE) : release == FIRST_TO_REFUSE)
        diag->severity = PACK_ERROR;
    else if (!is_lasting || release)
        diag->severity = PACK_NOTE;
}

static void check_link(struct pack_graph_checker *checker, struct pack_file *file)
{
    struct pack_file *graph = checker->graph->file;
    struct pack_blob blob = pack_file_blob(file), graph_blob = pack_file_blob(graph);
    if (blob.name && !graph_blob.name) {
        report_link(checker, file, "into the cache's blobs", true);
    } else if (blob.name && (blob.shared || graph_blob.shared)) {
        report_link(checker, file,
                    "to another folder than the graph's, by the cache's shared store", true);
    } else if (blob.name) {
        report_link(checker, file, "into the cache's blobs", false);
    } else if (!is_below(graph->parent, destination(file)) &&
               !is_below(destination(graph)->parent, destination(file))) {
        report_link(checker, file, "out of the graph's folder", true);
    } else {
        PACK_GRAPH_REPORT(checker, graph_external_link,
                          "its data file `%s` is a link (`%s`), which ONNX Runtime follows but the "
                          "`onnx` library refuses",
                          file->path, file->link)
            ->severity = PACK_NOTE;
    }
}

bool pack_check_graph_location(struct pack_graph_checker *checker, const char *location,
                               struct pack_file *file, const char *what)
{
    struct pack_check *check = checker->check;
    if (!pack_require_file(check, file, checker->span, what))
        return false;
    if (location[0] == '/' || (!is_below(checker->graph->file->parent, file) &&
                               !is_below(pack_graph_data_folder(checker->graph), file))) {
        PACK_GRAPH_REPORT(checker, graph_external_outside,
                          "the location `%s` leads outside the graph's folder", location);
        return false;
    }
    if (file->link)
        check_link(checker, file);
    return true;
}
