/* The sizes and tensors that the rest of the document ascribes to the graphs. */
#include <inttypes.h>

#include "check/workflow/claims.h"

#include "diag/rules/abi.def"

static const char *const vocabulary_keys[] = {"model.vocab_size", "package.tokenizer.vocab_size"};

static int64_t declared_size(const struct pack_node *node)
{
    int64_t size = node && !node->rejected ? pack_node_int(node, 0) : 0;
    return size > 0 ? size : PACK_UNKNOWN;
}

/* The output that tokens are chosen from: the decoder's, else the target's in speculation. */
static const struct pack_site *find_logits(struct pack_workflow_checker *checker)
{
    const struct pack_program *program = checker->program;
    const struct pack_stage *stage = pack_program_decoder(program);
    if (!stage)
        stage = pack_map_get(
            &program->component_index,
            pack_node_text(pack_node_path(program->metadata->root, "speculative.target")));
    if (!stage || PACK_IS_BLAMED(checker->sink, stage))
        return NULL;
    const char *port = pack_stage_port_with_role(stage, "logits");
    return pack_site_of_port(checker, stage, PACK_OUTWARD, port ? port : "logits");
}

static void measure_vocabulary(struct pack_workflow_checker *checker)
{
    struct pack_vocabulary *vocabulary = &checker->check->vocabulary;
    const struct pack_site *logits = find_logits(checker);
    int rank = logits ? pack_claims_rank(&logits->claims) : 0;
    const struct pack_claim *width = rank > 0 ? logits->claims.sizes[rank - 1] : NULL;
    if (!width)
        return;
    /* While the width is in dispute, only what fits neither side is a second defect. */
    vocabulary->width =
        width->conflicts > 0 && width->rival > width->value ? width->rival : width->value;
    vocabulary->width_is_declared = !width->from_graph;
    vocabulary->width_from =
        pack_format(checker->arena, "the logits of `%s`",
                    width->from_graph ? logits->stage->artifact.text : logits->stage->name.text);
    if (width->conflicts > 0)
        return;

    const struct pack_node *root = checker->program->metadata->root;
    for (size_t i = 0; i < PACK_COUNT_OF(vocabulary_keys); i++) {
        const struct pack_node *node = pack_node_path(root, vocabulary_keys[i]);
        int64_t size = declared_size(node);
        /* Logits are often padded beyond the tokenizer. */
        if (size <= width->value && (i > 0 || size == PACK_UNKNOWN || size == width->value))
            continue;
        struct pack_diag *diag =
            pack_report_cause(checker->sink, "vocabulary", &pack_rule_abi_vocab_size_mismatch,
                              node->span, "`%s` is %" PRId64 ", but %s are %" PRId64 " wide",
                              vocabulary_keys[i], size, vocabulary->width_from, width->value);
        if (i == 0 && width->from_graph)
            pack_diag_edit(checker->sink, diag, node->span, "%" PRId64, width->value);
    }
}

static void assume_vocabulary(struct pack_workflow_checker *checker)
{
    struct pack_vocabulary *vocabulary = &checker->check->vocabulary;
    for (size_t i = 0; i < PACK_COUNT_OF(vocabulary_keys) && vocabulary->width == PACK_UNKNOWN;
         i++) {
        vocabulary->width =
            declared_size(pack_node_path(checker->program->metadata->root, vocabulary_keys[i]));
        if (vocabulary->width == PACK_UNKNOWN)
            continue;
        vocabulary->width_is_declared = true;
        vocabulary->width_from = pack_format(checker->arena, "`%s`", vocabulary_keys[i]);
    }
}

static void check_attention(struct pack_workflow_checker *checker, const struct pack_size *stated,
                            enum pack_cache_measure measure)
{
    const struct pack_geometry *geometry = checker->program->geometry;
    struct pack_cache_survey survey = pack_survey_caches(geometry, measure, stated->value);
    if (!survey.odd || survey.fits_some || checker->typing->conflicts.count > 0)
        return;
    PACK_EACH (state, geometry->states) {
        if (PACK_IS_BLAMED(checker->sink, state->alias) ||
            PACK_IS_BLAMED(checker->sink, state->group))
            return;
    }
    struct pack_diag *diag = pack_report(
        checker->sink, &pack_rule_abi_attention_mismatch, stated->span,
        "`%s` is %" PRId64 ", but the cache %s, which has %" PRId64 " on axis %d", stated->key,
        stated->value, pack_state_describe(checker->arena, survey.odd), survey.size, survey.axis);
    if (survey.is_certain && survey.odd->graph)
        pack_diag_edit(checker->sink, diag, stated->span, "%" PRId64, survey.size);
}

static void check_layouts(struct pack_workflow_checker *checker)
{
    PACK_EACH (group, checker->program->groups) {
        int axis = pack_group_axis(group, 's');
        if (axis != PACK_UNKNOWN && group->sequence_axis != PACK_UNKNOWN &&
            axis != group->sequence_axis)
            pack_report(checker->sink, &pack_rule_abi_attention_mismatch, group->layout.span,
                        "the layout `%s` has the sequence on axis %d, but group `%s` has "
                        "`sequence_axis: %" PRId64 "`",
                        group->layout.text, axis, group->name.text, group->sequence_axis);
    }
}

static void check_embedding_table(struct pack_workflow_checker *checker)
{
    const struct pack_node *embedding = pack_node_path(
        checker->program->metadata->root, "speculative.proposal_execution.token_embedding");
    const struct pack_stage *stage =
        pack_map_get(&checker->program->component_index, pack_node_text_at(embedding, "component"));
    struct pack_name table = pack_node_name_at(embedding, "table");
    if (stage && stage->graph && !pack_is_blank(table.text) &&
        !pack_graph_initializer(stage->graph, table.text))
        pack_report(checker->sink, &pack_rule_abi_unknown_initializer, table.span,
                    "the embedding table `%s` is no initializer of the graph `%s`", table.text,
                    stage->artifact.text);
}

void pack_check_workflow_sizes(struct pack_workflow_checker *checker)
{
    measure_vocabulary(checker);
    assume_vocabulary(checker);
    check_attention(checker, &checker->program->geometry->heads, PACK_CACHE_HEADS);
    check_attention(checker, &checker->program->geometry->head_size, PACK_CACHE_HEAD_SIZE);
    check_embedding_table(checker);
    if (pack_workflow_is_sound(checker))
        check_layouts(checker);
}
