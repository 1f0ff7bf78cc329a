/* The ports that Optimum and transformers.js expect of a decoder, which no manifest names. */
#include "format/hf/config.h"
#include "lower/hf/hf.h"
#include "lower/lowerings.h"

/* Models of other classes may have inputs that only their own loader knows. */
static bool is_plain_text_model(const struct pack_program *program, const struct pack_node *config)
{
    const char *class = pack_node_text(pack_node_at(pack_node_get(config, "architectures"), 0));
    bool has_prompt = pack_map_get(&program->input_index, "request.input_ids");
    return class && has_prompt &&
           (pack_ends_with(class, "ForCausalLM") || pack_ends_with(class, "LMHeadModel") ||
            program->start_id >= 0);
}

static void add_claim(struct pack_arena *arena, struct pack_port_claims *claims, const char *port,
                      enum pack_direction side)
{
    PACK_APPEND(arena, claims->ports,
                (struct pack_port_claim){{port, claims->span}, side, .user = "its loader reads"});
}

/* The outputs that the program takes, and one for each cache that the graph takes and keeps. */
static void claim_call(struct pack_arena *arena, struct pack_port_claims *claims,
                       const struct pack_invoke *invoke)
{
    PACK_EACH (binding, invoke->outputs)
        add_claim(arena, claims, binding->port.text, PACK_OUTWARD);
    PACK_EACH (port, claims->graph->main->inputs) {
        if (pack_past_kind(port->name) != PACK_PAST_SELF)
            continue;
        add_claim(arena, claims, port->name, PACK_INWARD);
        add_claim(arena, claims, pack_present_name(arena, port->name), PACK_OUTWARD);
    }
}

void pack_hf_claim_ports(struct pack_program *program, const struct pack_part *decoder)
{
    const struct pack_node *config = pack_hf_tree(pack_hf_directory(decoder), PACK_MODEL_CONFIG);
    const struct pack_graph *previous = NULL; /* a merged decoder is called in two places */
    PACK_EACH (step, program->invokes) {
        const struct pack_stage *stage = (*step)->invoke.component;
        if (!config || !stage || !stage->graph || stage->graph == previous ||
            !pack_stage_port_with_role(stage, "token_ids inputs_embeds"))
            continue;
        struct pack_port_claims *claims = PACK_PUSH(program->arena, program->claims);
        claims->graph = previous = stage->graph;
        claims->span = PACK_FILE_SPAN(stage->graph->file->path);
        if (!is_plain_text_model(program, config))
            claims->feeding = PACK_FED_IN_UNKNOWN_WAYS;
        claim_call(program->arena, claims, &(*step)->invoke);
    }
}
