/* `model.io` against itself, and the sizes that its document states against its graph. */
#include "lower/model_io.h"

#include <inttypes.h>

#include "check/ports/ports.h"
#include "diag/rules/io.def"

/* Each of these two gives false after a fault that leaves some input of the graph unnamed. */
static bool check_repeats(struct pack_check *check, const struct pack_node *io)
{
    struct pack_port_claims claims = pack_model_io_claims(check->arena, io);
    struct pack_map named[PACK_DIRECTIONS] = {0};
    bool distinct = true;
    PACK_EACH (claim, claims.ports) {
        const struct pack_port_claim *first =
            pack_map_get(&named[claim->direction], claim->name.text);
        if (!first) {
            pack_map_put(check->arena, &named[claim->direction], claim->name.text, claim);
            continue;
        }
        struct pack_diag *diag = pack_report(
            check->sink, &pack_rule_io_port_repeated, claim->name.span,
            "`%s` names `%s`, which `model.io` already uses", claim->key, claim->name.text);
        pack_diag_relate(check->sink, diag, first->name.span, "first named here");
        distinct = false;
    }
    return distinct;
}

static bool check_lengths(struct pack_check *check, const struct pack_node *io)
{
    bool paired = true;
    const struct pack_io_lists *lists;
    for (size_t index = 0; (lists = pack_io_lists_at(index)); index++) {
        const struct pack_node *inputs = pack_node_path(io, lists->inputs);
        const struct pack_node *outputs = pack_node_path(io, lists->outputs);
        size_t count = pack_node_list_size(inputs);
        if (count == pack_node_list_size(outputs))
            continue;
        pack_report(check->sink, &pack_rule_io_list_length, (outputs ? outputs : inputs)->span,
                    "`%s` names %zu port%s and `%s` %zu, but they are paired by position",
                    lists->inputs, count, pack_plural(count), lists->outputs,
                    pack_node_list_size(outputs));
        paired = false;
    }
    const struct pack_node *keys = pack_node_path(io, "static_cache.key_cache_inputs");
    const struct pack_node *values = pack_node_path(io, "static_cache.value_cache_inputs");
    if (!paired || !keys || !values || keys->count == values->count)
        return paired;
    pack_report(check->sink, &pack_rule_io_list_length, values->span,
                "`static_cache` has keys for %zu layer%s and values for %zu", keys->count,
                pack_plural(keys->count), values->count);
    return false;
}

/* The program feeds such an input by its name, which another runtime may not. */
static void check_guessed(struct pack_check *check, const struct pack_node *io,
                          const struct pack_port_claims *claims)
{
    struct pack_map named = {0};
    PACK_EACH (claim, claims->ports)
        pack_map_add(check->arena, &named, claim->name.text);
    PACK_EACH (port, claims->graph->main->inputs) {
        const char *field = pack_model_io_usual_field(port->name);
        if (!field || pack_node_key(io, field) || port->has_initializer ||
            pack_map_get(&named, port->name))
            continue;
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_io_unfed_input, claims->span,
                        "`model.io` does not name input `%s` of `%s`, so a runtime has to guess",
                        port->name, claims->graph->file->path);
        diag->severity = PACK_WARNING;
        pack_diag_help(check->sink, diag, "add `%s: %s`", field, port->name);
    }
}

/* The graph is believed, so a size that disagrees only misleads. */
static void check_cache_size(struct pack_check *check, const struct pack_geometry *geometry,
                             const struct pack_size *stated, enum pack_cache_measure measure)
{
    struct pack_cache_survey survey = pack_survey_caches(geometry, measure, stated->value);
    if (survey.odd && !survey.fits_some)
        pack_report(check->sink, &pack_rule_io_size_mismatch, stated->span,
                    "`%s` is %" PRId64 ", but %s", pack_size_name(stated), stated->value,
                    pack_state_describe(check->arena, survey.odd));
}

static void check_sizes(struct pack_check *check, const struct pack_node *io,
                        const struct pack_geometry *geometry, const struct pack_graph *graph)
{
    const struct pack_node *layout = pack_node_get(io, "kv_layout");
    if (!layout || layout->kind == PACK_NODE_STRING) {
        check_cache_size(check, geometry, &geometry->heads, PACK_CACHE_HEADS);
        check_cache_size(check, geometry, &geometry->head_size, PACK_CACHE_HEAD_SIZE);
    }
    const char *name = pack_node_text_at(io, "logits_output");
    const struct pack_graph_port *logits = pack_graph_output(graph, name ? name : "logits");
    int64_t width = logits ? pack_type_extent(&logits->type, -1) : PACK_UNKNOWN;
    if (width == PACK_UNKNOWN || !pack_dtype_is_float(logits->type.dtype))
        return;
    check->vocabulary.width = width;
    check->vocabulary.width_is_declared = false;
    check->vocabulary.width_from =
        pack_format(check->arena, "the logits of `%s`", graph->file->path);
    if (geometry->vocabulary.value > width)
        pack_report(check->sink, &pack_rule_io_size_mismatch, geometry->vocabulary.span,
                    "`vocab_size` is %" PRId64 ", but %s are %" PRId64 " wide",
                    geometry->vocabulary.value, check->vocabulary.width_from, width);
}

static void check_graph(struct pack_check *check, const struct pack_node *io,
                        const struct pack_program *program, bool is_complete)
{
    const struct pack_port_rules rules = {
        .missing = &pack_rule_io_port_missing,
        .unfed = &pack_rule_io_unfed_input,
        .type = &pack_rule_io_port_type,
        .state = &pack_rule_io_state_mismatch,
        .leaves_inputs_unnamed = !is_complete,
    };
    pack_check_ports(check, program, &rules);
    if (is_complete)
        check_guessed(check, io, program->claims.items);
    check_sizes(check, io, program->geometry, program->claims.items->graph);
}

void pack_check_model_io(struct pack_check *check)
{
    const struct pack_metadata *metadata = check->program->metadata;
    const struct pack_node *io = pack_model_io(metadata);
    if (!io || io->rejected || check->program->workflow)
        return;
    bool is_complete = check_repeats(check, io);
    is_complete = !io->has_rejected && check_lengths(check, io) && is_complete;
    if (check->options->metadata_only)
        return;
    struct pack_strings rivals = pack_model_io_rivals(check->inventory, check->unit);
    struct pack_span span = pack_node_key(pack_node_get(metadata->root, "model"), "io")->span;
    if (rivals.count)
        pack_not_checked(check->sink, "model.io against its graph",
                         "it names no file, and there is no `model.onnx` among %s",
                         pack_quote_list(check->arena, &rivals, 4));
    else if (pack_require_graph(check, pack_bare_decoder(check->unit), span,
                                "the graph of `model.io`"))
        check_graph(check, io, pack_check_program_of(check, metadata->file), is_complete);
}
