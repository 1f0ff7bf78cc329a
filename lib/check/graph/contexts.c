/* EPContext nodes, and the compiled files that they stand for. */
#include <string.h>

#include "check/graph/checker.h"

static void require_context(struct pack_graph_checker *checker, const char *location,
                            const char *role)
{
    struct pack_check *check = checker->check;
    struct pack_file *file = pack_file_find(checker->graph->file->parent, location);
    const char *what =
        pack_format(checker->scratch, "%s of `%s`", role, checker->graph->file->path);
    if (!pack_check_graph_location(checker, location, file, what))
        return;
    pack_count_checked(checker->sink, "data_files", 1);
    if (file->size == 0 && pack_check_first_report(check, file->path))
        PACK_GRAPH_REPORT(checker, graph_context_invalid, "its context file `%s` is empty",
                          file->path);
}

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static void check_context_file(struct pack_graph_checker *checker, const char *location)
{
    require_context(checker, location, "the compiled context");
    const char *implied = pack_graph_implied_file(checker->scratch, location);
    struct pack_file *graph = checker->graph->file, *xml = pack_file_find(graph->parent, location);
    if (!implied || !pack_file_is_usable(xml))
        return;
    require_context(checker, implied, "the weights of the OpenVINO context");
    size_t length = stem_length(graph->name);
    if (stem_length(xml->name) != length || strncmp(xml->name, graph->name, length) != 0)
        PACK_GRAPH_REPORT(checker, graph_context_invalid,
                          "ONNX Runtime takes `%s` for an OpenVINO model only if it has the "
                          "graph's own stem, `%.*s`",
                          xml->path, (int)length, graph->name);
}

static void note_provider(struct pack_graph_checker *checker, const struct pack_graph_node *node)
{
    const struct pack_graph_attribute *source = pack_graph_attribute(node, "source");
    if (!pack_batch_has(&checker->batch, &pack_rule_graph_compiled))
        PACK_GRAPH_REPORT(checker, graph_compiled,
                          "its EPContext nodes run only on the provider that compiled them (%s)",
                          source && !pack_is_blank(source->text) ? source->text : "unnamed");
}

static void check_body(struct pack_graph_checker *checker, const struct pack_graph_body *body,
                       struct pack_map *seen)
{
    PACK_EACH (node, body->nodes) {
        if (!pack_graph_is_op(node, "com.microsoft", "EPContext"))
            continue;
        const char *location = pack_graph_context_file(node);
        note_provider(checker, node);
        pack_not_checked(checker->sink, "the contents of EPContext binaries",
                         "they record no size or digest, and only their provider can read them");
        if (location && !*location)
            PACK_GRAPH_REPORT(checker, graph_context_invalid,
                              "%s has `embed_mode` 0, but no path in `ep_cache_context`",
                              pack_node_format(checker->scratch, body, node));
        else if (location && pack_map_add(checker->scratch, seen, location))
            check_context_file(checker, location);
    }
}

void pack_check_graph_contexts(struct pack_graph_checker *checker)
{
    struct pack_map seen = {0};
    PACK_EACH (body, checker->graph->bodies)
        check_body(checker, *body, &seen);
}
