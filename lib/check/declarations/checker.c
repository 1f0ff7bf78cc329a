#include "check/declarations/checker.h"

#include <string.h>

#include "doc/suggest.h"

struct pack_span pack_declaration_key(const struct pack_node *map, const char *key)
{
    const struct pack_node *found = pack_node_key(map, key);
    return pack_node_name(found ? found : map).span;
}

bool pack_declaration_is_intact(const struct pack_node *node)
{
    return node && !node->has_rejected && !node->rejected;
}

bool pack_declaration_has_ignored_key(const struct pack_node *map)
{
    for (size_t i = 0; i < pack_node_map_size(map); i++) {
        if (map->keys[i]->rejected)
            return true;
    }
    return false;
}

bool pack_declaration_blame_misspelling(struct pack_declaration_checker *checker,
                                        const struct pack_node *map, const char *key)
{
    for (size_t i = 0; i < pack_node_map_size(map); i++) {
        const struct pack_node *written = map->keys[i];
        struct pack_diag *diag =
            written->rejected && pack_declaration_nearest(checker, written->text, key)
                ? pack_map_get(&checker->ignored, pack_declaration_place(checker, written->span))
                : NULL;
        if (diag) {
            diag->severity = PACK_ERROR;
            return true;
        }
    }
    return false;
}

const char *pack_declaration_place(const struct pack_declaration_checker *checker,
                                   struct pack_span span)
{
    return pack_format(checker->arena, "%u:%u", span.line, span.column);
}

bool pack_declaration_is_cited(const struct pack_declaration_checker *checker,
                               struct pack_span span)
{
    return checker->cited.count &&
           pack_map_get(&checker->cited, pack_declaration_place(checker, span));
}

bool pack_declaration_is_faulty(const struct pack_declaration_checker *checker,
                                const struct pack_stage *stage)
{
    return !stage || PACK_IS_BLAMED(checker->sink, stage) ||
           pack_cause_is_explained_at(checker->sink, &stage->name);
}

void pack_declaration_fault(struct pack_declaration_checker *checker,
                            const struct pack_stage *stage)
{
    pack_cause_explain_at(checker->sink, &stage->name);
}

struct pack_diag *pack_declaration_unknown(struct pack_declaration_checker *checker,
                                           const struct pack_rule *rule, struct pack_name name,
                                           const char *user, const char *kind,
                                           const struct pack_node *declared)
{
    bool is_unreadable =
        declared ? declared->rejected : !checker->program->workflow && checker->root->has_rejected;
    if (!pack_program_blame(checker->program, checker->sink, name.text) || is_unreadable)
        return NULL;
    struct pack_diag *diag = pack_report(checker->sink, rule, name.span,
                                         "%s names `%s`, which is not %s", user, name.text, kind);
    pack_diag_suggest_key(checker->sink, diag, name.text, declared);
    return diag;
}

const struct pack_port *pack_declaration_require_port(struct pack_declaration_checker *checker,
                                                      const struct pack_rule *rule,
                                                      const struct pack_stage *stage,
                                                      bool is_output, struct pack_name name,
                                                      const char *user)
{
    if (!name.text || pack_declaration_is_faulty(checker, stage))
        return NULL;
    const struct pack_port *port =
        pack_map_get(is_output ? &stage->outputs.index : &stage->inputs.index, name.text);
    if (port || !pack_program_blame(checker->program, checker->sink, name.text))
        return port;
    struct pack_diag *diag = pack_report(
        checker->sink, rule, name.span, "%s names `%s`, which is not a declared %s port of `%s`",
        user, name.text, is_output ? "output" : "input", stage->name.text);
    pack_diag_suggest_key(
        checker->sink, diag, name.text,
        pack_node_path(stage->node, is_output ? "ports.outputs" : "ports.inputs"));
    if (pack_stage_infers_ports(stage)) {
        diag->help = "declare the component's ports: those of its graph do not count here";
        pack_declaration_fault(checker, stage);
    }
    return NULL;
}

const char *pack_declaration_nearest(struct pack_declaration_checker *checker, const char *wanted,
                                     const char *words)
{
    if (!pack_suggest_affordable(checker->sink))
        return NULL;
    struct pack_suggestion nearest = {.wanted = wanted};
    struct pack_strings candidates = pack_words(checker->arena, words);
    PACK_EACH (word, candidates)
        pack_suggest_offer(&nearest, *word);
    checker->sink->suggest_spent += nearest.offered;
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
