/* Where the files that a graph names may lie: ONNX Runtime confines them to the graph's folder. */
#include "check/graph/checker.h"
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

/* `last` is NULL when every release from `first` on refuses the link. */
static void report_link(struct pack_graph_checker *checker, const struct pack_file *file,
                        const char *where, const char *first, const char *last)
{
    struct pack_diag *diag = PACK_GRAPH_REPORT(
        checker, graph_external_link,
        "its data file `%s` is a link (`%s`) %s, which ONNX Runtime %s%s", file->path, file->link,
        where, first, last ? " alone refuses" : " and later refuse; earlier releases load it");
    const struct pack_target *target = checker->check->options->target;
    const char *version = target ? target->ort_version : NULL;
    /* The series 1.24 begins with the first release that refuses, and goes on past the last. */
    if (pack_streq(version, "1.24"))
        version = "1.24.2";
    if (version && pack_release_compare(version, first) >= 0 &&
        (!last || pack_release_compare(version, last) <= 0))
        diag->severity = PACK_ERROR;
    else if (last || version)
        diag->severity = PACK_NOTE;
}

static void check_link(struct pack_graph_checker *checker, struct pack_file *file)
{
    struct pack_file *graph = checker->graph->file;
    struct pack_blob blob = pack_file_blob(file), graph_blob = pack_file_blob(graph);
    if (blob.name && !graph_blob.name) {
        report_link(checker, file, "into the cache's blobs", "1.24.1", NULL);
    } else if (blob.name && (blob.shared || graph_blob.shared)) {
        report_link(checker, file,
                    "to another folder than the graph's, by the cache's shared store", "1.24.1",
                    NULL);
    } else if (blob.name) {
        report_link(checker, file, "into the cache's blobs", "1.24.1", "1.24.1");
    } else if (!is_below(graph->parent, destination(file)) &&
               !is_below(destination(graph)->parent, destination(file))) {
        report_link(checker, file, "out of the graph's folder", "1.24.1", NULL);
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
    if (location[0] == '/' || !is_below(checker->graph->file->parent, file)) {
        PACK_GRAPH_REPORT(checker, graph_external_outside,
                          "the location `%s` leads outside the graph's folder", location);
        return false;
    }
    if (file->link)
        check_link(checker, file);
    return true;
}
