/* The order of the checks on a document's declarations. */
#include "check/declarations/vetting.h"

#include "diag/rules/doc.def"

static void cite(struct pack_vetting *vetting, const struct pack_span *span)
{
    if (span->line && pack_streq(span->file, vetting->metadata->file->path))
        pack_map_add(vetting->arena, &vetting->cited, pack_vet_place(vetting, *span));
}

static void index_findings(struct pack_vetting *vetting)
{
    PACK_EACH (diag, vetting->sink->diags) {
        if ((*diag)->rule == &pack_rule_doc_ignored_key)
            pack_map_put(vetting->arena, &vetting->ignored, pack_vet_place(vetting, (*diag)->span),
                         *diag);
        if ((*diag)->severity != PACK_ERROR || pack_rule_matches((*diag)->rule, "doc"))
            continue;
        cite(vetting, &(*diag)->span);
        PACK_EACH (related, (*diag)->related)
            cite(vetting, &related->span);
    }
}

static bool binds_undeclared_port(const struct pack_bindings *bindings)
{
    PACK_EACH (binding, *bindings) {
        if (!binding->declared)
            return true;
    }
    return false;
}

/* A renamed port has been reported where a step binds it. */
static void find_faulty_components(struct pack_vetting *vetting)
{
    PACK_EACH (step, vetting->program->all_steps) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        if ((*step)->kind != PACK_STEP_INVOKE)
            continue;
        /* By name: an invoke that gets most ports wrong has been cut off from its component. */
        const struct pack_stage *stage =
            pack_map_get(&vetting->program->component_index, invoke->component_name.text);
        if (stage && !pack_stage_infers_ports(stage) &&
            (binds_undeclared_port(&invoke->inputs) || binds_undeclared_port(&invoke->outputs)))
            pack_vet_fault(vetting, stage);
    }
}

void pack_check_declarations(struct pack_check *check)
{
    struct pack_vetting vetting = {
        .check = check,
        .arena = check->arena,
        .sink = check->sink,
        .program = check->program,
        .metadata = check->program->metadata,
        .root = check->program->metadata->root,
    };
    index_findings(&vetting);
    find_faulty_components(&vetting);
    pack_vet_inputs(&vetting);
    pack_vet_presence(&vetting);
    pack_vet_outputs(&vetting);
    /* These two come before the families that rely on what a component claims to be. */
    pack_vet_tokens(&vetting);
    pack_vet_components(&vetting);
    pack_vet_token_context(&vetting);
    pack_vet_batching(&vetting);
    pack_vet_capabilities(&vetting);
    pack_vet_generation(&vetting);
    pack_vet_profiles(&vetting);
    pack_vet_preprocessing(&vetting);
    pack_vet_speculative(&vetting);
    pack_vet_descriptions(&vetting);
    pack_vet_files(&vetting);
}
