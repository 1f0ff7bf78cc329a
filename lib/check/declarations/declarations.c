/* The order of the checks on a document's declarations. */
#include "check/declarations/review.h"

static void cite(struct pack_review *review, const struct pack_span *span)
{
    if (span->line && pack_streq(span->file, review->metadata->file->path))
        pack_map_add(review->arena, &review->cited,
                     pack_format(review->arena, "%u:%u", span->line, span->column));
}

bool pack_review_is_cited(const struct pack_review *review, struct pack_span span)
{
    return review->cited.count && pack_map_get(&review->cited, pack_format(review->arena, "%u:%u",
                                                                           span.line, span.column));
}

static void cite_errors(struct pack_review *review)
{
    PACK_EACH (diag, review->sink->diags) {
        if ((*diag)->severity != PACK_ERROR || pack_rule_matches((*diag)->rule, "doc"))
            continue;
        cite(review, &(*diag)->span);
        PACK_EACH (related, (*diag)->related)
            cite(review, &related->span);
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
static void find_faulty_components(struct pack_review *review)
{
    PACK_EACH (step, review->program->all_steps) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        if ((*step)->kind == PACK_STEP_INVOKE && invoke->component &&
            !pack_stage_infers_ports(invoke->component) &&
            (binds_undeclared_port(&invoke->inputs) || binds_undeclared_port(&invoke->outputs)))
            pack_review_fault(review, invoke->component);
    }
}

void pack_check_declarations(struct pack_check *check)
{
    struct pack_review review = {
        .check = check,
        .arena = check->arena,
        .sink = check->sink,
        .program = check->program,
        .metadata = check->program->metadata,
        .root = check->program->metadata->root,
    };
    cite_errors(&review);
    find_faulty_components(&review);
    pack_review_inputs(&review);
    pack_review_presence(&review);
    pack_review_outputs(&review);
    /* These two come before the families that rely on what a component claims to be. */
    pack_review_tokens(&review);
    pack_review_components(&review);
    pack_review_token_context(&review);
    pack_review_batching(&review);
    pack_review_capabilities(&review);
    pack_review_generation(&review);
    pack_review_profiles(&review);
    pack_review_preprocessing(&review);
    pack_review_speculative(&review);
    pack_review_descriptions(&review);
    pack_review_files(&review);
}
