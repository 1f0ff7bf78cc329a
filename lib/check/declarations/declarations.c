/* The order of the checks on a document's declarations. */
#include "check/declarations/declarations.h"

static bool binds_undeclared_port(const struct pack_bindings *bindings)
{
    PACK_EACH (binding, *bindings) {
        if (!binding->declared)
            return true;
    }
    return false;
}

/* A renamed port has been reported where a step binds it. */
static void find_faulty_components(struct pack_check *check)
{
    PACK_EACH (step, check->program->invokes) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        /* By name: an invoke that gets most ports wrong has been cut off from its component. */
        const struct pack_stage *stage =
            pack_map_get(&check->program->component_index, invoke->component_name.text);
        if (stage && !pack_stage_infers_ports(stage) &&
            (binds_undeclared_port(&invoke->inputs) || binds_undeclared_port(&invoke->outputs)))
            pack_declaration_fault(check, stage);
    }
}

void pack_check_declarations(struct pack_check *check)
{
    pack_declaration_note_errors(check);
    find_faulty_components(check);
    pack_check_declared_inputs(check);
    pack_check_declared_presence(check);
    pack_check_declared_outputs(check);
    /* These two come before the families that rely on what a component claims to be. */
    pack_check_declared_tokens(check);
    pack_check_declared_components(check);
    pack_check_declared_token_context(check);
    pack_check_declared_batching(check);
    pack_check_declared_capabilities(check);
    pack_check_declared_generation(check);
    pack_check_declared_profiles(check);
    pack_check_declared_preprocessing(check);
    pack_check_declared_speculative(check);
    pack_check_declared_descriptions(check);
    pack_check_declared_readers(check);
    pack_check_declared_files(check);
}
