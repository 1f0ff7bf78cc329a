/* Whether the output of each state can come back as its input. */
#include "check/ports/checker.h"

static bool comes_back(const struct pack_state *state, const struct pack_type *out)
{
    const struct pack_type *in = &state->port->type;
    if (in->dtype && out->dtype && in->dtype != out->dtype)
        return false;
    return pack_shapes_agree(in, out,
                             state->kind == PACK_STATE_CACHE ? state->sequence_axis : PACK_UNKNOWN);
}

bool pack_check_port_states(struct pack_check *check, const struct pack_geometry *geometry,
                            const struct pack_rule *rule)
{
    PACK_EACH (state, geometry->states) {
        const char *path = state->graph->file->path;
        const struct pack_graph_port *output = pack_graph_output(state->graph, state->output.text);
        if (!output || state->kind == PACK_STATE_CROSS_CACHE || state->is_opaque ||
            comes_back(state, &output->type))
            continue;
        struct pack_type type = pack_output_type(check, state->graph, output);
        if (comes_back(state, &type))
            continue;
        struct pack_diag *diag =
            pack_report(check->sink, rule, state->output.span,
                        "`%s` of `%s` is %s, but it comes back as `%s`, which is %s", output->name,
                        path, pack_type_format(check->arena, &type), state->port->name,
                        pack_type_format(check->arena, &state->port->type));
        pack_fold_mistyped_port(check->sink,
                                pack_diag_about(check->sink, diag, path, output->name));
        return false;
    }
    return true;
}
