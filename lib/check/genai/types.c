/* The element types and ranks of a decoder's ports, against what the runtime gives and takes. */
#include "check/genai/genai.h"

struct subject {
    struct pack_genai_check *genai;
    const struct pack_graph *graph;
    const char *section;
};

static void report_port(const struct subject *subject, struct pack_name name,
                        const struct pack_graph_port *port, const char *expected)
{
    pack_report_port_type(subject->genai->check, &pack_rule_genai_port_type, name.span,
                          subject->graph, port,
                          pack_format(subject->genai->arena, "the runtime needs %s", expected));
}

static bool has_rank(const struct pack_graph_port *port, int rank)
{
    return rank == PACK_UNKNOWN || port->type.rank == PACK_UNKNOWN || port->type.rank == rank;
}

/* The port, if it is there and sound. */
static const struct pack_graph_port *check_integers(const struct subject *subject, const char *key,
                                                    bool allows_int64, int rank)
{
    struct pack_name name = pack_genai_input(subject->genai->config, subject->section, key);
    const struct pack_graph_port *port = pack_graph_input(subject->graph, name.text);
    if (!port || port->type.dtype == PACK_DTYPE_UNKNOWN)
        return NULL;
    if (port->type.dtype != PACK_INT32 && !(allows_int64 && port->type.dtype == PACK_INT64))
        report_port(subject, name, port, allows_int64 ? "int32 or int64" : "int32");
    else if (!has_rank(port, rank))
        report_port(subject, name, port, pack_format(subject->genai->arena, "rank %d", rank));
    else
        return port;
    return NULL;
}

static void check_positions(const struct subject *subject, const struct pack_graph_port *mask)
{
    const struct pack_genai_config *config = subject->genai->config;
    bool either = pack_genai_allows_3d_positions(config) || pack_genai_is_paged(config);
    const struct pack_graph_port *port =
        check_integers(subject, "position_ids", true, either ? PACK_UNKNOWN : 2);
    if (!port)
        return;
    struct pack_name name = pack_genai_input(config, subject->section, "position_ids");
    int64_t first = pack_type_extent(&port->type, 0);
    bool rows_fit = first == PACK_UNKNOWN ? pack_type_extent(&port->type, -1) != 3 : first == 3;
    if (pack_genai_has_3d_positions(config) && !(has_rank(port, 3) && rows_fit))
        report_port(subject, name, port, "[3, batch, sequence] for this model type");
    else if (mask && mask->type.dtype != port->type.dtype)
        report_port(subject, name, port,
                    pack_format(subject->genai->arena, "the type of `%s`, which is %s", mask->name,
                                pack_dtype_name(mask->type.dtype)));
}

/* A length input is fed only together with its partner. */
static void check_lengths(const struct subject *subject)
{
    const struct pack_genai_config *config = subject->genai->config;
    const char *keys[] = {"past_sequence_length", "current_sequence_length"};
    if (pack_node_get(config->decoder, "sliding_window") ||
        pack_graph_input(subject->graph,
                         pack_genai_input(config, subject->section, "total_sequence_length").text))
        keys[1] = "total_sequence_length";
    for (size_t i = 0; i < 2; i++) {
        const struct pack_graph_port *port = check_integers(subject, keys[i], false, PACK_UNKNOWN);
        const char *partner = pack_genai_input(config, subject->section, keys[1 - i]).text;
        if (port && !port->has_initializer && config->kind != PACK_GENAI_PIPELINE &&
            !pack_graph_input(subject->graph, partner))
            pack_report(
                subject->genai->sink, &pack_rule_genai_unfed_input,
                pack_genai_input(config, subject->section, keys[i]).span,
                "nothing feeds input `%s` of `%s`, because the graph has no `%s` to go with it",
                port->name, subject->graph->file->path, keys[1 - i]);
    }
}

static void check_logits(const struct subject *subject)
{
    const struct pack_genai_config *config = subject->genai->config;
    struct pack_name name = pack_genai_output(config, subject->section, "logits");
    const struct pack_graph_port *port = pack_graph_output(subject->graph, name.text);
    if (!port)
        return;
    if (port->type.dtype != PACK_DTYPE_UNKNOWN && !pack_dtype_is_float(port->type.dtype))
        report_port(subject, name, port, "float32, float16 or bfloat16");
    else if (!pack_genai_is_paged(config) && !has_rank(port, 3) &&
             pack_port_type(subject->genai->check, subject->graph, port).rank != 3)
        report_port(subject, name, port, "[batch, sequence, vocabulary]");
}

void pack_genai_check_types(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    int rank = pack_genai_is_paged(config) ? PACK_UNKNOWN : 2;
    PACK_EACH (entry, config->graphs) {
        struct subject subject = {genai, pack_genai_loaded(genai, entry), entry->section};
        if (!subject.graph || !pack_genai_is_causal(config) ||
            !pack_is_one_of(entry->section, "decoder draft embedding"))
            continue;
        check_integers(&subject, "input_ids", true, rank);
        if (pack_streq(entry->section, "embedding"))
            continue;
        check_positions(&subject, check_integers(&subject, "attention_mask", true, rank));
        check_lengths(&subject);
        check_logits(&subject);
    }
}
