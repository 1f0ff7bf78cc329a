/* Picks the source of a decoder's plan, and resolves the program that it gives. */
#include "lower/decoder/plan.h"
#include "lower/model_io.h"

/* Whether the user has asked for a graph other than the one that the GenAI config would run. */
static bool bypasses_config(const struct pack_part *chosen)
{
    return chosen &&
           !(pack_streq(chosen->found_by, "genai_config") && pack_streq(chosen->role, "text"));
}

static enum pack_status make_plan(struct pack_decoding *plan, const struct pack_metadata *metadata)
{
    if (metadata)
        pack_decoding_limit(
            plan, pack_node_int(pack_node_path(metadata->root, "model.max_sequence_length"), 0));
    if (pack_model_io(metadata))
        PACK_TRY(pack_decoding_from_model_io(plan, metadata));
    else if (plan->unit->genai_config && !bypasses_config(plan->chosen))
        PACK_TRY(pack_decoding_from_genai(plan));
    else
        PACK_TRY(pack_decoding_from_optimum(plan));
    return pack_decoding_verify(plan);
}

/* What a pack that is not run asks of a backend is the more useful half of the refusal. */
static void mention_needs(struct pack_decoding *plan)
{
    struct pack_strings needs = {0};
    struct pack_map seen = {0};
    PACK_EACH (part, plan->inventory->parts) {
        PACK_EACH (need, (*part)->needs) {
            if ((*part)->unit == plan->unit && pack_map_add(plan->arena, &seen, *need))
                PACK_APPEND(plan->arena, needs, *need);
        }
    }
    if (needs.count)
        pack_error_set(plan->error, "%s; it needs %s", plan->error->message,
                       pack_quote_list(plan->arena, &needs, 4));
}

/* Gives the graph the name under which `pack components` lists it. */
static void take_listed_name(struct pack_decoding_graph *graph,
                             const struct pack_inventory *inventory)
{
    PACK_EACH (part, inventory->parts) {
        if (graph->graph && (*part)->graph == graph->graph->file) {
            graph->name = (*part)->name;
            return;
        }
    }
}

enum pack_status pack_decoder_lower(const struct pack_inventory *inventory,
                                    const struct pack_unit *unit,
                                    const struct pack_program *declared,
                                    const struct pack_part *chosen,
                                    struct pack_program **out_program, struct pack_error *error)
{
    struct pack_arena *arena = pack_store_arena(inventory->store);
    struct pack_program *program = PACK_NEW(arena, struct pack_program);
    program->arena = arena;
    program->directory = unit->directory;
    program->context_length = PACK_UNKNOWN;

    struct pack_decoding plan = {
        .arena = arena,
        .error = error,
        .inventory = inventory,
        .unit = unit,
        .chosen = chosen,
        .program = program,
    };
    enum pack_status status = make_plan(&plan, declared ? declared->metadata : NULL);
    if (status == PACK_UNSUPPORTED)
        mention_needs(&plan);
    PACK_TRY(status);
    if (declared && declared->end_ids.count)
        program->end_ids = declared->end_ids;
    take_listed_name(&plan.decoder, inventory);
    take_listed_name(&plan.prefill, inventory);
    take_listed_name(&plan.embedding, inventory);
    pack_decoding_build_loop(&plan);

    struct pack_sink sink = {.arena = arena};
    pack_program_resolve(program, &sink);
    PACK_EACH (diag, sink.diags) {
        if ((*diag)->severity == PACK_ERROR)
            return pack_fail(error, PACK_INVALID, "the decoder's ports make no loop: %s",
                             (*diag)->message);
    }
    *out_program = program;
    return PACK_OK;
}
