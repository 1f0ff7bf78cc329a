/* The order of the checks on a document's declarations. */
#include "check/declarations/checker.h"

#include "diag/rules/doc.def"

static void cite(struct pack_declaration_checker *checker, const struct pack_span *span)
{
    if (span->line && pack_streq(span->file, checker->metadata->file->path))
        pack_map_add(checker->arena, &checker->cited, pack_declaration_place(checker, *span));
}

static void index_findings(struct pack_declaration_checker *checker)
{
    PACK_EACH (diag, checker->sink->diags) {
        if ((*diag)->rule == &pack_rule_doc_ignored_key)
            pack_map_put(checker->arena, &checker->ignored,
                         pack_declaration_place(checker, (*diag)->span), *diag);
        if ((*diag)->severity != PACK_ERROR || pack_rule_matches((*diag)->rule, "doc"))
            continue;
        cite(checker, &(*diag)->span);
        PACK_EACH (related, (*diag)->related)
            cite(checker, &related->span);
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
static void find_faulty_components(struct pack_declaration_checker *checker)
{
    PACK_EACH (step, checker->program->all_steps) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        if ((*step)->kind != PACK_STEP_INVOKE)
            continue;
        /* By name: an invoke that gets most ports wrong has been cut off from its component. */
        const struct pack_stage *stage =
            pack_map_get(&checker->program->component_index, invoke->component_name.text);
        if (stage && !pack_stage_infers_ports(stage) &&
            (binds_undeclared_port(&invoke->inputs) || binds_undeclared_port(&invoke->outputs)))
            pack_declaration_fault(checker, stage);
    }
}

void pack_check_declarations(struct pack_check *check)
{
    struct pack_declaration_checker checker = {
        .check = check,
        .arena = check->arena,
        .sink = check->sink,
        .program = check->program,
        .metadata = check->program->metadata,
        .root = check->program->metadata->root,
    };
    index_findings(&checker);
    find_faulty_components(&checker);
    pack_check_declared_inputs(&checker);
    pack_check_declared_presence(&checker);
    pack_check_declared_outputs(&checker);
    /* These two come before the families that rely on what a component claims to be. */
    pack_check_declared_tokens(&checker);
    pack_check_declared_components(&checker);
    pack_check_declared_token_context(&checker);
    pack_check_declared_batching(&checker);
    pack_check_declared_capabilities(&checker);
    pack_check_declared_generation(&checker);
    pack_check_declared_profiles(&checker);
    pack_check_declared_preprocessing(&checker);
    pack_check_declared_speculative(&checker);
    pack_check_declared_descriptions(&checker);
    pack_check_declared_readers(&checker);
    pack_check_declared_files(&checker);
}
