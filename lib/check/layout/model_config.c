/* `config.json`, whose text geometry is under `text_config` in a vision-language model. */
#include <inttypes.h>

#include "check/layout/layout.h"
#include "check/visit.h"
#include "diag/rules/layout.def"
#include "format/hf/config.h"

/* NULL unless the unit has a `genai_config.json`. */
static const struct pack_geometry *genai_geometry(const struct pack_check *check,
                                                  const struct pack_unit *unit)
{
    const struct pack_program *genai = pack_loaded_unit(check->loaded, unit)->genai;
    return genai ? genai->geometry : NULL;
}

static void prefer(struct pack_size *size, struct pack_size stated)
{
    if (stated.value > 0)
        *size = stated;
}

struct pack_geometry pack_text_geometry(const struct pack_check *check,
                                        const struct pack_unit *unit)
{
    struct pack_geometry geometry = *pack_loaded_unit(check->loaded, unit)->config_geometry;
    const struct pack_geometry *genai = genai_geometry(check, unit);
    if (genai) {
        prefer(&geometry.hidden_size, genai->hidden_size);
        prefer(&geometry.layers, genai->layers);
        prefer(&geometry.heads, genai->heads);
        prefer(&geometry.head_size, genai->head_size);
    }
    return geometry;
}

static bool has_finding_on(const struct pack_sink *sink, struct pack_span span)
{
    PACK_EACH (diag, sink->diags) {
        if ((*diag)->span.line == span.line && pack_streq((*diag)->span.file, span.file))
            return true;
    }
    return false;
}

/* False after a finding. */
static bool compare_key(struct pack_check *check, const struct pack_node *section, const char *key,
                        const struct pack_size *size)
{
    const struct pack_node *own = pack_node_get(section, key);
    if (pack_node_int(own, 0) <= 0)
        return true;
    pack_count_checked(check->sink, "model_config_fields", 1);
    /* A number that the graphs have already contradicted is not reported again. */
    if (size->value <= 0 || size->value == own->integer || has_finding_on(check->sink, size->span))
        return true;
    struct pack_diag *diag = pack_report(check->sink, &pack_rule_layout_config_mismatch, own->span,
                                         "the text model's `%s` is %" PRId64 " here, but %" PRId64
                                         " in `genai_config.json`",
                                         pack_size_name(size), own->integer, size->value);
    pack_diag_relate(check->sink, diag, size->span, "stated here");
    return false;
}

static void check_config(struct pack_check *check, const struct pack_unit *unit)
{
    /* Without a manifest, it is what loaders go by. */
    if (!unit->metadata && !unit->genai_config)
        pack_require_file(check, unit->config, PACK_NO_CLAIM, "the model's config");
    if (!pack_file_is_usable(unit->config))
        return;
    const struct pack_document *document = pack_hf_read(unit->config);
    pack_require_no_problem(check, unit->config, &document->problem, PACK_NO_CLAIM,
                            &pack_rule_layout_config_unreadable);
    const struct pack_node *text = pack_node_get(document->root, "text_config");
    const struct pack_geometry *genai = genai_geometry(check, unit);
    if (!genai)
        genai = pack_geometry_create(check->arena);
    const struct {
        const char *key;
        const struct pack_size *size;
    } pairs[] = {
        {"hidden_size", &genai->hidden_size},
        {"num_hidden_layers", &genai->layers},
        {"num_key_value_heads", &genai->heads},
        {"head_dim", &genai->head_size},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(pairs); i++) {
        if (!compare_key(check, text ? text : document->root, pairs[i].key, pairs[i].size))
            return;
    }
}

/* A graph that a manifest names is compared with its neighbours by that manifest's checks. */
static void compare_vision_width(struct pack_check *check, const struct pack_part *part)
{
    const struct pack_graph *graph = pack_readable_graph(part->graph);
    if (!graph || !part->stem || !pack_streq(part->role, "vision"))
        return;
    const struct pack_graph_port *features = pack_graph_output(graph, "image_features");
    struct pack_size hidden = pack_text_geometry(check, part->unit).hidden_size;
    int64_t width = features ? pack_type_extent(&features->type, -1) : PACK_UNKNOWN;
    if (hidden.value <= 0 || width == PACK_UNKNOWN || width == hidden.value)
        return;
    struct pack_diag *diag = pack_report(check->sink, &pack_rule_layout_vision_width, hidden.span,
                                         "`%s` gives `image_features` %" PRId64
                                         " wide, but the text model's `hidden_size` is %" PRId64,
                                         part->graph->path, width, hidden.value);
    if (!part->needs.count)
        diag->severity = PACK_WARNING;
}

void pack_check_model_config(struct pack_check *check, const struct pack_part *part)
{
    static const char key;
    if (part->unit->config && pack_check_first_visit(check, part->unit->config, &key))
        check_config(check, part->unit);
    compare_vision_width(check, part);
}
