/* Programs that call one graph once: on the request's tensors, or on the tokens of its prompt. */
#include "lower/generator.h"
#include "lower/hf/hf.h"
#include "lower/lowerings.h"

static struct pack_wiring begin(enum pack_program_kind kind, const struct pack_part *part)
{
    struct pack_name name = {part->name, PACK_FILE_SPAN(part->graph->path)};
    return pack_wiring_open(pack_build_begin(kind, part->unit->directory, name.span), name,
                            part->graph);
}

static struct pack_program *finish(struct pack_wiring *wiring, struct pack_sequence sequence)
{
    struct pack_program_builder *builder = wiring->builder;
    pack_wiring_call_all(wiring, sequence);
    if (!wiring->graph)
        return pack_build_finish(builder);
    PACK_EACH (port, wiring->graph->main->outputs) {
        struct pack_type type = {port->type.dtype, PACK_UNKNOWN, NULL};
        if (port == pack_graph_output(wiring->graph, port->name))
            pack_build_output(builder, port->name, pack_wiring_result(wiring, port->name), type,
                              sequence.tokens && port->type.rank != 0);
    }
    return pack_build_finish(builder);
}

struct pack_program *pack_lower_graph(const struct pack_part *part)
{
    struct pack_wiring wiring = begin(PACK_PROGRAM_GRAPH, part);
    pack_hf_describe(wiring.builder, pack_hf_directory(part));
    if (wiring.graph)
        pack_hf_describe_states(wiring.builder, wiring.graph);
    pack_wiring_ask(&wiring, "");
    return finish(&wiring, (struct pack_sequence){0});
}

static bool reads_only_text(const struct pack_graph *graph)
{
    PACK_EACH (port, graph->main->inputs) {
        bool is_text =
            pack_is_one_of(port->name, "input_ids attention_mask token_type_ids position_ids");
        if (is_text ? pack_type_extent(&port->type, -1) != PACK_UNKNOWN : !port->has_initializer)
            return false;
    }
    return pack_graph_input(graph, "input_ids") != NULL;
}

struct pack_program *pack_lower_encoder(const struct pack_part *part)
{
    if (!reads_only_text(pack_graph_read(part->graph)))
        return NULL;
    struct pack_wiring wiring = begin(PACK_PROGRAM_ENCODER, part);
    pack_hf_describe(wiring.builder, pack_hf_directory(part));
    pack_hf_feed_text(&wiring);
    pack_wiring_require_any_length(&wiring, false);
    return finish(&wiring, pack_lower_source(wiring.builder, PACK_HOST_SOURCE));
}
