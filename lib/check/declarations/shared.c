/* What the checks of a document's declarations share. */
#include "check/declarations/declarations.h"

#include "doc/suggest.h"

const struct pack_node *pack_declared(const struct pack_check *check, const char *path)
{
    return pack_node_path(check->program->metadata->root, path);
}

bool pack_declaration_is_intact(const struct pack_node *node)
{
    return node && !node->has_rejected && !node->rejected;
}

bool pack_declaration_has_ignored_key(const struct pack_node *map)
{
    PACK_EACH_ENTRY (key, value, map) {
        if (key->rejected)
            return true;
    }
    return false;
}

static const char *error_at(const struct pack_check *check, struct pack_span span)
{
    return pack_format(check->arena, "error at %p %u:%u", (const void *)check->program, span.line,
                       span.column);
}

static void note_error(struct pack_check *check, struct pack_span span)
{
    if (!span.line || !pack_streq(span.file, check->program->metadata->file->path))
        return;
    pack_cause_explain(check->sink, error_at(check, span));
    pack_cause_explain_at(check->sink, check->program->metadata);
}

void pack_declaration_note_errors(struct pack_check *check)
{
    PACK_EACH (diag, check->sink->diags) {
        if ((*diag)->severity != PACK_ERROR || pack_rule_matches((*diag)->rule, "doc"))
            continue;
        note_error(check, (*diag)->span);
        PACK_EACH (related, (*diag)->related)
            note_error(check, related->span);
    }
}

bool pack_declaration_has_errors(const struct pack_check *check)
{
    return pack_cause_is_explained_at(check->sink, check->program->metadata);
}

bool pack_declaration_has_error_at(const struct pack_check *check, struct pack_span span)
{
    return pack_declaration_has_errors(check) &&
           pack_cause_is_explained(check->sink, error_at(check, span));
}

bool pack_declaration_is_faulty(const struct pack_check *check, const struct pack_stage *stage)
{
    return !stage || PACK_IS_BLAMED(check->sink, stage) ||
           pack_cause_is_explained_at(check->sink, &stage->name);
}

void pack_declaration_fault(struct pack_check *check, const struct pack_stage *stage)
{
    pack_cause_explain_at(check->sink, &stage->name);
}

struct pack_diag *pack_declaration_unknown(struct pack_check *check, const struct pack_rule *rule,
                                           struct pack_name name, const char *user,
                                           const char *kind, const struct pack_node *declared)
{
    bool is_unreadable =
        declared ? declared->rejected
                 : !check->program->workflow && check->program->metadata->root->has_rejected;
    if (!pack_program_blame(check->program, check->sink, name.text) || is_unreadable)
        return NULL;
    struct pack_diag *diag = pack_report(check->sink, rule, name.span,
                                         "%s names `%s`, which is not %s", user, name.text, kind);
    pack_diag_suggest_key(check->sink, diag, name.text, declared);
    return diag;
}

const void *pack_declaration_require(struct pack_check *check, const struct pack_rule *rule,
                                     enum pack_declared_kind kind, const struct pack_node *name,
                                     const char *user)
{
    const struct pack_program *program = check->program;
    const struct {
        const struct pack_map *index;
        const char *phrase, *path;
    } kinds[] = {
        {&program->input_index, "a workflow input", "inputs"},
        {&program->output_index, "a workflow output", "outputs"},
        {&program->component_index, "a component", "components"},
        {&program->group_index, "a state group", "serving.state_service.groups"},
    };
    const void *found = pack_map_get(kinds[kind].index, pack_node_text(name));
    if (!found)
        pack_declaration_unknown(check, rule, pack_node_name(name), user, kinds[kind].phrase,
                                 pack_node_path(program->workflow, kinds[kind].path));
    return found;
}

const struct pack_port *pack_declaration_require_port(struct pack_check *check,
                                                      const struct pack_rule *rule,
                                                      const struct pack_stage *stage,
                                                      enum pack_direction side,
                                                      struct pack_name name, const char *user)
{
    if (!name.text || pack_declaration_is_faulty(check, stage))
        return NULL;
    const struct pack_port *port = pack_require_declared_port(
        check, rule, stage, side, name, pack_format(check->arena, "%s names", user));
    if (!port && pack_stage_infers_ports(stage))
        pack_declaration_fault(check, stage);
    return port;
}

const char *pack_declaration_nearest(struct pack_check *check, const char *wanted,
                                     const char *words)
{
    if (pack_is_one_of(wanted, words) || !pack_suggest_affordable(check->sink))
        return NULL;
    struct pack_suggestion nearest = {.wanted = wanted};
    struct pack_strings candidates = pack_words(check->arena, words);
    PACK_EACH (word, candidates)
        pack_suggest_offer(&nearest, *word);
    check->sink->suggest_spent += nearest.offered;
    return nearest.best;
}

bool pack_declaration_same_axes(const struct pack_type *left, const struct pack_type *right,
                                int count)
{
    for (int axis = 0; left->dims && right->dims && axis < count; axis++) {
        struct pack_dim ours = left->dims[axis], theirs = right->dims[axis];
        bool is_any = (ours.size == PACK_UNKNOWN && !ours.symbol) ||
                      (theirs.size == PACK_UNKNOWN && !theirs.symbol);
        if (!is_any &&
            (ours.size != theirs.size || (ours.symbol && !pack_streq(ours.symbol, theirs.symbol))))
            return false;
    }
    return true;
}

bool pack_declaration_same_layout(const struct pack_contract *left,
                                  const struct pack_contract *right)
{
    return left->layout == right->layout && left->axis == right->axis &&
           left->factor == right->factor && left->levels.count == right->levels.count;
}
