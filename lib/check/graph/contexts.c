/* EPContext nodes, and the compiled files that they stand for. */
#include <string.h>

#include "check/graph/review.h"

static void require_context(struct pack_review *review, const char *location, const char *role)
{
    struct pack_check *check = review->check;
    struct pack_file *file = pack_file_find(review->graph->file->parent, location);
    const char *what = pack_format(review->scratch, "%s of `%s`", role, review->graph->file->path);
    if (!pack_review_location(review, location, file, what))
        return;
    pack_count_checked(review->sink, "data_files", 1);
    if (file->size == 0 && pack_map_add(check->arena, &check->excused, file->path))
        PACK_REVIEW_REPORT(review, graph_context_invalid, "its context file `%s` is empty",
                           file->path);
}

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static void review_context_file(struct pack_review *review, const char *location)
{
    require_context(review, location, "the compiled context");
    const char *implied = pack_graph_implied_file(review->scratch, location);
    struct pack_file *graph = review->graph->file, *xml = pack_file_find(graph->parent, location);
    if (!implied || !pack_file_is_usable(xml))
        return;
    require_context(review, implied, "the weights of the OpenVINO context");
    size_t length = stem_length(graph->name);
    if (stem_length(xml->name) != length || strncmp(xml->name, graph->name, length) != 0)
        PACK_REVIEW_REPORT(review, graph_context_invalid,
                           "ONNX Runtime takes `%s` for an OpenVINO model only if it has the "
                           "graph's own stem, `%.*s`",
                           xml->path, (int)length, graph->name);
}

static void note_provider(struct pack_review *review, const struct pack_graph_node *node)
{
    const struct pack_graph_attribute *source = pack_graph_attribute(node, "source");
    if (!pack_batch_has(&review->batch, &pack_rule_graph_compiled))
        PACK_REVIEW_REPORT(review, graph_compiled,
                           "its EPContext nodes run only on the provider that compiled them (%s)",
                           source && !pack_is_blank(source->text) ? source->text : "unnamed");
}

static void review_body(struct pack_review *review, const struct pack_graph_body *body,
                        struct pack_map *seen)
{
    PACK_EACH (node, body->nodes) {
        if (!pack_graph_is_op(node, "com.microsoft", "EPContext"))
            continue;
        const char *location = pack_graph_context_file(node);
        note_provider(review, node);
        pack_not_checked(review->sink, "the contents of EPContext binaries",
                         "they record no size or digest, and only their provider can read them");
        if (location && !*location)
            PACK_REVIEW_REPORT(review, graph_context_invalid,
                               "%s has `embed_mode` 0, but no path in `ep_cache_context`",
                               pack_review_node(review, body, node));
        else if (location && pack_map_add(review->scratch, seen, location))
            review_context_file(review, location);
    }
}

void pack_review_contexts(struct pack_review *review)
{
    struct pack_map seen = {0};
    PACK_EACH (body, review->graph->bodies)
        review_body(review, *body, &seen);
}
