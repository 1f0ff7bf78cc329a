/* Speculative decoding: whether everything that a rejected guess touches can be undone. */
#include <inttypes.h>

#include "check/declarations/declarations.h"

#include "diag/rules/speculative.def"

struct speculation {
    struct pack_check *check;
    const struct pack_node *node;
    const struct pack_stage *proposer, *target;
    int64_t width;
    struct pack_map seen_effects;
};

static void report_short(const struct speculation *speculation, const void *subject,
                         struct pack_span span, const char *what, const char *name, int64_t depth)
{
    struct pack_sink *sink = speculation->check->sink;
    struct pack_diag *diag = pack_report_repeat(
        sink, pack_cause_in(sink, "rollback", subject), &pack_rule_speculative_cannot_roll_back,
        span, "%s `%s` can undo %" PRId64 " position%s, but a proposal has up to %" PRId64, what,
        name, depth, pack_plural((uint64_t)depth), speculation->width);
    pack_diag_relate(sink, diag, pack_node_key_span(speculation->node, "max_proposal_width"),
                     "the width is set here");
}

static void check_rollback(const struct speculation *speculation)
{
    struct pack_check *check = speculation->check;
    const struct pack_node *cells = pack_node_get(speculation->node, "rollback_state");
    PACK_VEC(const struct pack_group *) reached = {0};
    struct pack_map seen = {0};
    PACK_EACH_ITEM (item, cells) {
        const struct pack_cell *cell =
            pack_program_require_cell(check->program, check->sink, pack_node_name(item));
        if (cell && cell->group && pack_map_add(check->arena, &seen, cell->group->name.text))
            PACK_APPEND(check->arena, reached, cell->group);
    }
    for (size_t next = 0; next < reached.count; next++) {
        const struct pack_group *group = reached.items[next];
        const struct pack_node *depth =
            pack_node_path(group->node, "capabilities.rollback_positions");
        PACK_EACH_ITEM (name, pack_node_path(group->node, "capabilities.cascade")) {
            const struct pack_group *other = pack_map_get(&check->program->group_index, name->text);
            if (other && pack_map_add(check->arena, &seen, other->name.text))
                PACK_APPEND(check->arena, reached, other);
        }
        /* A stated depth of 0 is a fault of the group itself. */
        if (PACK_IS_BLAMED(check->sink, group) ||
            (depth && (pack_node_int(depth, 0) == 0 || depth->integer >= speculation->width)))
            continue;
        report_short(speculation, cells, depth ? depth->span : group->name.span, "state group",
                     group->name.text, pack_node_int(depth, 0));
    }
}

static const struct pack_stage *invoked_by(const struct pack_step *step)
{
    return step->kind == PACK_STEP_INVOKE ? step->invoke.component : NULL;
}

/* `loop` points into `all_steps`. */
static bool invokes(struct pack_step *const *loop, const struct pack_stage *stage)
{
    for (size_t i = 1; i <= (*loop)->descendants; i++) {
        if (invoked_by(loop[i]) == stage)
            return true;
    }
    return false;
}

/* The innermost of the first loops that invoke both components, within `all_steps`; or NULL. */
static struct pack_step *const *guessing_loop(const struct speculation *speculation)
{
    struct pack_step *const *loop = NULL;
    PACK_EACH (step, speculation->check->program->all_steps) {
        if (loop && step > loop + (*loop)->descendants)
            break;
        if ((*step)->kind == PACK_STEP_LOOP && invokes(step, speculation->proposer) &&
            invokes(step, speculation->target))
            loop = step;
    }
    return loop;
}

static void check_effects_of(struct speculation *speculation, const struct pack_stage *stage)
{
    struct pack_check *check = speculation->check;
    PACK_EACH (name, stage->effects) {
        const struct pack_node *effect =
            pack_node_get(pack_node_get(check->program->workflow, "effects"), name->text);
        const struct pack_node *depth = pack_node_path(effect, "speculation_safety.max_depth");
        const char *safety = pack_node_text(pack_node_path(effect, "speculation_safety.kind"));
        if (!pack_declaration_is_intact(effect) || pack_streq(safety, "clonable") ||
            !pack_map_add(check->arena, &speculation->seen_effects, name->text))
            continue;
        if (!pack_streq(safety, "rewindable"))
            pack_report(check->sink, &pack_rule_speculative_cannot_roll_back,
                        pack_node_key_span(effect, "speculation_safety"),
                        "effect `%s` is neither `clonable` nor `rewindable`, but `%s` has it while "
                        "guessing",
                        name->text, stage->name.text);
        else if (pack_node_int(depth, 0) > 0 && depth->integer < speculation->width)
            report_short(speculation, depth, depth->span, "effect", name->text, depth->integer);
    }
}

static void check_effects(struct speculation *speculation)
{
    struct pack_step *const *loop = guessing_loop(speculation);
    struct pack_map checked = {0};
    check_effects_of(speculation, speculation->proposer);
    check_effects_of(speculation, speculation->target);
    for (size_t i = 1; loop && i <= (*loop)->descendants; i++) {
        const struct pack_stage *stage = invoked_by(loop[i]);
        if (stage && pack_map_add(speculation->check->arena, &checked, stage->name.text))
            check_effects_of(speculation, stage);
    }
}

static void check_constant(struct pack_check *check, const struct pack_node *node, const char *key,
                           const char *wanted)
{
    struct pack_name found = pack_node_name_at(node, key);
    if (found.text && !pack_streq(found.text, wanted))
        pack_report(check->sink, &pack_rule_speculative_invalid, found.span,
                    "`speculative.%s` is `%s`, but must be `%s`", key, found.text, wanted);
}

static void check_shared_state(struct pack_check *check, const struct pack_node *names)
{
    PACK_EACH_ITEM (name, names) {
        /* Working packs list cells here as well as groups. */
        if (!pack_map_get(&check->program->cell_index, name->text))
            pack_declaration_require(check, &pack_rule_speculative_unknown_name,
                                     PACK_DECLARED_GROUP, name, "`shared_state`");
    }
}

static void check_subset(struct pack_check *check, const struct pack_node *size)
{
    int64_t width = check->vocabulary.width, subset = pack_node_int(size, 1);
    if (subset == 0 || (width != PACK_UNKNOWN && subset > width))
        pack_report(
            check->sink, &pack_rule_speculative_invalid, size->span,
            "`proposer_vocab_size` is %s, but a subset has from 1 to as many tokens as the target",
            size->text)
            ->severity = PACK_WARNING;
}

void pack_check_declared_speculative(struct pack_check *check)
{
    const struct pack_node *node = pack_declared(check, "speculative");
    const struct pack_program *program = check->program;
    if (!pack_declaration_is_intact(node))
        return;
    if (!program->workflow) {
        if (!check->program->metadata->root->has_rejected)
            pack_report(check->sink, &pack_rule_speculative_invalid,
                        pack_node_key_span(check->program->metadata->root, "speculative"),
                        "`speculative` names components, but the document has no workflow");
        return;
    }
    struct speculation speculation = {
        .check = check,
        .node = node,
        .proposer = pack_program_require_component(program, check->sink,
                                                   pack_node_name_at(node, "proposer")),
        .target =
            pack_program_require_component(program, check->sink, pack_node_name_at(node, "target")),
        .width = pack_node_int(pack_node_get(node, "max_proposal_width"), 1),
    };
    check_constant(check, node, "identity", "onnx-genai.speculative");
    check_constant(check, node, "version", "1");
    check_rollback(&speculation);
    check_shared_state(check, pack_node_get(node, "shared_state"));
    check_subset(check, pack_node_path(node, "vocabulary.proposer_vocab_size"));
    if (!speculation.proposer || !speculation.target)
        return;
    check_effects(&speculation);
    pack_check_declared_proposal(check, speculation.proposer, speculation.target);
}
