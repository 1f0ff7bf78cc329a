/* Ports whose types do not suit what they are used for. */
#include "check/ports/checker.h"

void pack_report_port_type(struct pack_check *check, const struct pack_rule *rule,
                           struct pack_span span, const struct pack_graph *graph,
                           const struct pack_graph_port *port, const char *expected)
{
    struct pack_diag *diag =
        pack_report(check->sink, rule, span, "`%s` of `%s` is %s, but %s", port->name,
                    graph->file->path, pack_type_format(check->arena, &port->type), expected);
    pack_diag_about(check->sink, diag, graph->file->path, port->name);
    pack_fold_mistyped_port(check->sink, diag, graph);
}

void pack_check_port_contents(const struct pack_port_checker *checker)
{
    const struct pack_graph *graph = checker->claims->graph;
    PACK_EACH (claim, checker->claims->ports) {
        const struct pack_graph_port *port =
            claim->content ? pack_graph_port(graph, claim->direction, claim->name.text) : NULL;
        enum pack_dtype dtype = port ? port->type.dtype : PACK_DTYPE_UNKNOWN;
        bool wants_integers = claim->content == PACK_HOLDS_INTEGERS;
        if (!dtype || (wants_integers ? pack_dtype_is_integer(dtype)
                                      : pack_dtype_is_float(dtype) || dtype == PACK_FLOAT64))
            continue;
        pack_report_port_type(checker->check, checker->rules->type, claim->name.span, graph, port,
                              pack_format(checker->check->arena, "`%s` holds %s", claim->key,
                                          wants_integers ? "integers" : "floating-point numbers"));
    }
}

static bool dtypes_differ(const struct pack_type *left, const struct pack_type *right)
{
    return left->dtype && right->dtype && left->dtype != right->dtype;
}

static bool comes_back(const struct pack_state *state, const struct pack_type *out)
{
    const struct pack_type *in = &state->taken;
    return !dtypes_differ(in, out) &&
           pack_shapes_agree(in, out,
                             state->kind == PACK_STATE_CACHE ? state->sequence_axis : PACK_UNKNOWN);
}

bool pack_check_port_states(const struct pack_port_checker *checker)
{
    struct pack_check *check = checker->check;
    PACK_EACH (state, checker->program->geometry->states) {
        const struct pack_graph_port *output = pack_graph_output(state->graph, state->output.text);
        if (!output || state->kind == PACK_STATE_CROSS_CACHE || state->is_opaque ||
            comes_back(state, &output->type))
            continue;
        struct pack_graph_port made = {output->name,
                                       .type = pack_port_type(check, state->graph, output)};
        if (comes_back(state, &made.type))
            continue;
        pack_report_port_type(check, checker->rules->state, state->output.span, state->graph, &made,
                              pack_format(check->arena, "it comes back as `%s`, which is %s",
                                          state->input.text,
                                          pack_type_format(check->arena, &state->taken)));
        return false;
    }
    return true;
}

bool pack_check_link(struct pack_check *check, const struct pack_rule *rule, struct pack_span span,
                     const struct pack_graph *from, const char *output, const struct pack_graph *to,
                     const char *input)
{
    const struct pack_graph_port *source = pack_graph_port(from, PACK_OUTWARD, output);
    const struct pack_graph_port *target = pack_graph_port(to, PACK_INWARD, input);
    if (!source || !target)
        return true;
    struct pack_type given = pack_port_type(check, from, source);
    if (!dtypes_differ(&given, &target->type) &&
        !pack_sizes_differ(pack_type_extent(&given, -1), pack_type_extent(&target->type, -1)))
        return true;
    struct pack_diag *diag =
        pack_report(check->sink, rule, span, "`%s` gives `%s` as %s, but `%s` takes `%s` as %s",
                    from->file->path, output, pack_type_format(check->arena, &given),
                    to->file->path, input, pack_type_format(check->arena, &target->type));
    pack_diag_about(check->sink, diag, from->file->path, output);
    return false;
}
