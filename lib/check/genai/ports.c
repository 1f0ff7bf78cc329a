/* The config's port names against its graphs, under the rules of this layout. */
#include "check/ports/ports.h"

#include "check/genai/genai.h"

static bool in_doubt(void *genai, const char *key)
{
    return pack_genai_in_doubt(genai, "model.%s", key);
}

/* Under any other type, the templates of keys and values would all miss. */
static void check_combined_cache(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    const struct pack_graph *graph = pack_genai_section_graph(genai, "decoder");
    const char *combined = pack_genai_input(config, "decoder", "past_names").text;
    if (!graph || config->kind == PACK_GENAI_COMBINED || !pack_template_is_valid(combined) ||
        !pack_graph_input(graph, pack_template_expand(genai->arena, combined, 0)))
        return;
    pack_report(genai->sink, &pack_rule_genai_cache_layout, config->type.span,
                "`%s` keeps keys and values in one tensor, `%s`, and only type `gpt2` feeds that",
                graph->file->path, combined);
    pack_map_add(genai->arena, &genai->doubts, "model.decoder.inputs.past_names");
}

void pack_genai_check_ports(struct pack_genai_check *genai)
{
    const struct pack_program *program = pack_check_program_of(genai->check, genai->config->file);
    const struct pack_port_rules rules = {
        .missing = &pack_rule_genai_port_missing,
        .unused = &pack_rule_genai_port_unused,
        .unfed = &pack_rule_genai_unfed_input,
        .state = &pack_rule_genai_state_type,
        .in_doubt = in_doubt,
        .context = genai,
    };
    check_combined_cache(genai);
    if (program && pack_check_ports(genai->check, program, &rules))
        pack_genai_check_geometry(genai, program->geometry);
}
