/* A decoder in stages. Each pass calls its stages in order, and a stage takes what an earlier one
 * of that pass gave, or else what the runtime feeds any decoder. */
#include "lower/genai/genai.h"

/* A value that a stage has given. */
struct origin {
    struct pack_wiring stage;
    const char *output;
};

struct pass {
    const char *switch_key;
    struct pack_wirings *stages;
    struct pack_wiring *last;
    struct pack_map given; /* origins, by the name under which later stages take them */
};

static void note_outputs(struct pack_arena *arena, struct pass *pass, const struct pack_node *node,
                         struct pack_wiring stage)
{
    const struct pack_node *outputs = pack_node_get(node, "outputs");
    const struct pack_node *forwarder = pack_node_get(node, "output_names_forwarder");
    PACK_EACH_ITEM (output, outputs) {
        struct origin *origin = PACK_NEW(arena, struct origin);
        *origin = (struct origin){stage, pack_node_text(output)};
        if (!origin->output)
            continue;
        const char *renamed = pack_node_text(pack_node_get(forwarder, origin->output));
        pack_map_put(arena, &pass->given, renamed ? renamed : origin->output, origin);
    }
}

/* `stage` has no feeds yet. Gives whether the pass calls it. */
static bool add_stage(struct pack_genai_lowering *lowering, struct pass *pass,
                      const struct pack_node *node, struct pack_wiring stage)
{
    struct pack_arena *arena = lowering->builder->arena;
    if (!pack_node_bool(pack_node_get(node, pass->switch_key), true))
        return false;
    pack_genai_feed_decoder(lowering, &stage);
    PACK_EACH (port, stage.graph->main->inputs) {
        const struct origin *origin = pack_map_get(&pass->given, port->name);
        if (origin)
            pack_wiring_connect(&stage, port->name, &origin->stage, origin->output);
    }
    note_outputs(arena, pass, node, stage);
    if (pass->last->graph)
        PACK_APPEND(arena, *pass->stages, *pass->last);
    *pass->last = stage;
    return true;
}

void pack_genai_lower_pipeline(struct pack_genai_lowering *lowering)
{
    struct pack_generator *generator = &lowering->generator;
    struct pass prompt = {"run_on_prompt", &generator->before_prefill, .last = &generator->prefill};
    struct pass token = {"run_on_token_gen", &generator->before_decoder,
                         .last = &generator->decoder};
    PACK_EACH (entry, lowering->config->graphs) {
        if (!entry->stage || !pack_streq(entry->section, "decoder"))
            continue;
        struct pack_wiring stage = pack_genai_open_entry(lowering, entry);
        if (!stage.graph)
            continue;
        pack_genai_describe_states(lowering, stage.graph);
        stage.added = add_stage(lowering, &prompt, entry->node, stage);
        if (!add_stage(lowering, &token, entry->node, stage))
            pack_wiring_add(&stage);
    }
    if (!generator->prefill.graph || !generator->decoder.graph)
        pack_build_obstacle(lowering->builder, PACK_INVALID, "a pass of the pipeline has no stage");
}
