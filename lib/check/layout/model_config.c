/* `config.json`, whose text geometry is under `text_config` in a vision-language model. */
#include <inttypes.h>

#include "check/layout/layout.h"
#include "check/visit.h"
#include "diag/rules/layout.def"
#include "format/genai/config.h"
#include "format/hf/config.h"
#include "format/onnx/graph.h"

const struct pack_node *pack_model_config(struct pack_check *check, const struct pack_unit *unit)
{
    if (!unit->config || !pack_file_is_usable(unit->config))
        return NULL;
    const struct pack_document *document = pack_hf_read(unit->config);
    if (!document->root && pack_check_first_report(check, unit->config->path))
        pack_report_problem(check->sink, &pack_rule_layout_config_unreadable, &document->problem,
                            PACK_NO_CLAIM);
    return document->root;
}

static const struct pack_node *positive(const struct pack_node *node)
{
    return node && node->kind == PACK_NODE_INT && node->integer > 0 ? node : NULL;
}

static const struct pack_node *from_model_config(struct pack_check *check,
                                                 const struct pack_unit *unit, const char *key)
{
    const struct pack_node *root = pack_model_config(check, unit);
    const struct pack_node *nested = pack_node_get(root, "text_config");
    return positive(
        pack_node_get(nested ? nested : root, pack_streq(key, "head_size") ? "head_dim" : key));
}

static const struct pack_node *from_genai_config(const struct pack_unit *unit, const char *key)
{
    if (!pack_file_is_usable(unit->genai_config))
        return NULL;
    return positive(pack_node_get(pack_genai_read(unit->genai_config)->decoder, key));
}

const struct pack_node *pack_text_geometry(struct pack_check *check, const struct pack_unit *unit,
                                           const char *key)
{
    const struct pack_node *stated = from_genai_config(unit, key);
    return stated ? stated : from_model_config(check, unit, key);
}

static bool has_error_on(const struct pack_sink *sink, struct pack_span span)
{
    PACK_EACH (diag, sink->diags) {
        if ((*diag)->span.line == span.line && pack_streq((*diag)->span.file, span.file))
            return true;
    }
    return false;
}

static void compare_configs(struct pack_check *check, const struct pack_unit *unit)
{
    static const char *const keys[] = {"hidden_size", "num_hidden_layers", "num_key_value_heads",
                                       "head_size"};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++) {
        const struct pack_node *own = from_model_config(check, unit, keys[i]);
        const struct pack_node *other = from_genai_config(unit, keys[i]);
        if (own)
            pack_count_checked(check->sink, "model_config_fields", 1);
        /* A number that the graphs have already contradicted is not reported again. */
        if (!own || !other || own->integer == other->integer ||
            has_error_on(check->sink, other->span))
            continue;
        struct pack_diag *diag = pack_report(
            check->sink, &pack_rule_layout_config_mismatch, own->span,
            "the text model's `%s` is %" PRId64 " here, but %" PRId64 " in `genai_config.json`",
            keys[i], own->integer, other->integer);
        pack_diag_relate(check->sink, diag, other->span, "stated here");
        return;
    }
}

/* A graph that a manifest names is compared with its neighbours by that manifest's checks. */
static void compare_vision_width(struct pack_check *check, const struct pack_part *part)
{
    if (!part->stem || !pack_streq(part->role, "vision") || !pack_file_is_usable(part->graph))
        return;
    const struct pack_graph *graph = pack_graph_read(part->graph);
    if (graph->problem.kind != PACK_PROBLEM_NONE)
        return;
    const struct pack_graph_port *features = pack_graph_output(graph, "image_features");
    const struct pack_node *hidden = pack_text_geometry(check, part->unit, "hidden_size");
    int64_t width = features ? pack_type_extent(&features->type, -1) : PACK_UNKNOWN;
    if (!hidden || width == PACK_UNKNOWN || width == hidden->integer)
        return;
    struct pack_diag *diag = pack_report(check->sink, &pack_rule_layout_vision_width, hidden->span,
                                         "`%s` gives `image_features` %" PRId64
                                         " wide, but the text model's `hidden_size` is %" PRId64,
                                         part->graph->path, width, hidden->integer);
    if (!part->needs.count)
        diag->severity = PACK_WARNING;
}

void pack_check_model_config(struct pack_check *check, const struct pack_part *part)
{
    static const char key;
    const struct pack_unit *unit = part->unit;
    if (unit->config && pack_check_first_visit(check, unit->config, &key)) {
        /* Without a manifest, it is what loaders go by. */
        if (!unit->metadata && !unit->genai_config)
            pack_require_file(check, unit->config, PACK_NO_CLAIM, "the model's config");
        compare_configs(check, unit);
    }
    compare_vision_width(check, part);
}
