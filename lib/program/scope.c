/* Defines and looks up values, and explains the lookups that fail. */
#include "program/scope.h"

#include <string.h>

#include "diag/rules/ssa.def"
#include "diag/suggest.h"

enum {
    LONGEST_SLIP = 2, /* edits */
    LEAST_LOST = 4,   /* undefined values that point to a lost block */
};

static void report_redefinition(struct pack_scope *scope, const struct pack_value *first,
                                const struct pack_value *second)
{
    bool carried_twice = first->kind == PACK_VALUE_CELL && second->kind == PACK_VALUE_CELL;
    /* A step that was pasted twice repeats all of its results. */
    const void *source = second->kind == PACK_VALUE_RESULT ? (const void *)second->step : second;
    struct pack_diag *diag = pack_report_cause(
        scope->sink, pack_cause_in(scope->sink, "redefined", source),
        &pack_rule_ssa_redefined_value, second->name.span,
        carried_twice ? "cell `%s` is already carried" : "value `%s` is already defined",
        second->name.text);
    if (diag->is_folded)
        return;
    pack_diag_relate(scope->sink, diag, first->name.span, "first defined here");
    if (carried_twice) {
        pack_diag_help(scope->sink, diag, "carry each cell once, in one loop");
        scope->cells_in_doubt = true;
    } else if (first->kind == PACK_VALUE_RESULT || second->kind == PACK_VALUE_RESULT ||
               second->kind == PACK_VALUE_ITERATION) {
        scope->renamed = diag;
    }
}

void pack_scope_define(struct pack_scope *scope, struct pack_ref *ref, struct pack_value value)
{
    struct pack_program *program = scope->program;
    if (!ref->name.text)
        return;
    value.name = ref->name;
    value.slot = program->values.count;
    value.type = value.contract ? value.contract->type : PACK_TYPE_UNKNOWN;
    ref->value = PACK_NEW(program->arena, struct pack_value);
    *ref->value = value;
    PACK_APPEND(program->arena, program->values, ref->value);

    struct pack_value *earlier = pack_map_get(&program->final_scope, ref->name.text);
    if (earlier) {
        report_redefinition(scope, earlier, ref->value);
        earlier->broken = ref->value->broken = true;
        return;
    }
    pack_map_put(program->arena, &program->final_scope, ref->name.text, ref->value);
    PACK_APPEND(program->arena, scope->visible, ref->name.text);
}

void pack_scope_read(struct pack_scope *scope, struct pack_ref *ref)
{
    struct pack_value *value = pack_map_get(&scope->program->final_scope, ref->name.text);
    if (value) {
        value->reads++;
        ref->value = value->broken ? NULL : value;
    } else if (ref->name.text) {
        PACK_APPEND(scope->program->arena, scope->missing, ref->name);
    }
}

void pack_scope_leave(struct pack_scope *scope, size_t mark)
{
    while (scope->visible.count > mark)
        pack_map_put(scope->program->arena, &scope->program->final_scope,
                     scope->visible.items[--scope->visible.count], NULL);
}

/* A value that nothing reads is the likelier match, so those are offered first. */
static struct pack_suggestion nearest_value(const struct pack_scope *scope, const char *name)
{
    struct pack_suggestion nearest = {.wanted = name};
    for (int read = 0; read < 2 && pack_suggest_affordable(scope->sink); read++) {
        PACK_EACH (value, scope->program->values) {
            if (((*value)->reads > 0) == read)
                pack_suggest_offer(&nearest, (*value)->name.text);
        }
    }
    scope->sink->suggest_spent += nearest.offered;
    nearest.offered = 0;
    return nearest;
}

static struct pack_diag *report_missing(struct pack_scope *scope, const char *cause,
                                        struct pack_name name, const char *fault)
{
    struct pack_diag *diag = pack_report_cause(scope->sink, cause, &pack_rule_ssa_undefined_value,
                                               name.span, "value `%s` %s", name.text, fault);
    diag->subject.name = name.text;
    return diag;
}

/* A step in the wrong place hides all of its results at once. */
static void report_hidden(struct pack_scope *scope, struct pack_name name,
                          const struct pack_value *value)
{
    const char *cause = pack_cause_in(scope->sink, "hidden", value->step);
    struct pack_diag *diag = report_missing(scope, cause, name, "is not defined at this point");
    pack_diag_relate(scope->sink, diag, value->name.span, "defined here");
    diag->help = "a value is visible only after the step that defines it, and only until the loop "
                 "body or case around that step ends";
}

/* The results of a step that is gone tend to start alike. A typing slip stands alone, and so does a
 * name that starts as the inputs do. */
static void report_undefined(struct pack_scope *scope, struct pack_name name,
                             const struct pack_map *input_prefixes)
{
    struct pack_suggestion nearest = nearest_value(scope, name.text);
    bool is_slip = nearest.best && nearest.distance <= LONGEST_SLIP;
    size_t length = strcspn(name.text, ".");
    if (scope->lost_block)
        length = 0;
    else if (is_slip || pack_map_get_bytes(input_prefixes, name.text, length))
        length = strlen(name.text);
    const char *cause = pack_format(scope->sink->arena, "undefined %p %.*s", (void *)scope->program,
                                    (int)length, name.text);
    struct pack_diag *diag = report_missing(scope, cause, name, "is not defined");
    if (diag->is_folded)
        return;
    pack_diag_suggest(scope->sink, diag, &nearest);
    if (scope->lost_block)
        diag->help = scope->lost_block;
    if (!scope->program->undefined_name)
        scope->program->undefined_name = name.text;
}

static void report_uncarried(struct pack_scope *scope, struct pack_name name)
{
    struct pack_diag *diag = report_missing(
        scope, pack_cause_in(scope->sink, "uncarried", scope->program), name, "is not defined");
    pack_diag_help(scope->sink, diag,
                   "`%s` is a cell: list it under the loop's `carried` to read it", name.text);
}

void pack_scope_finish(struct pack_scope *scope)
{
    struct pack_program *program = scope->program;
    struct pack_map defined = {0};
    struct pack_names undefined = {0};
    for (size_t i = 0; scope->missing.count > 0 && i < program->values.count; i++)
        pack_map_put(program->arena, &defined, program->values.items[i]->name.text,
                     program->values.items[i]);

    PACK_EACH (name, scope->missing) {
        const struct pack_value *elsewhere = pack_map_get(&defined, name->text);
        if (!pack_program_blame(program, scope->sink, name->text))
            continue;
        if (elsewhere)
            report_hidden(scope, *name, elsewhere);
        else if (!pack_map_get(&program->cell_index, name->text))
            PACK_APPEND(program->arena, undefined, *name);
        else if (!scope->cells_in_doubt)
            report_uncarried(scope, *name);
    }
    /* A result that took another's name has given up its own. */
    if (scope->renamed && undefined.count == 1) {
        pack_diag_relate(scope->sink, scope->renamed, undefined.items[0].span,
                         "value `%s` is not defined, and may be the name that was meant",
                         undefined.items[0].text);
        return;
    }
    if (undefined.count == 0 || scope->results_in_doubt)
        return;
    if (undefined.count < LEAST_LOST)
        scope->lost_block = NULL;
    struct pack_map input_prefixes = {0};
    PACK_EACH (input, program->inputs) {
        const char *name = input->self.name.text;
        *pack_map_slot(program->arena, &input_prefixes, name, strcspn(name, ".")) = input;
    }
    PACK_EACH (name, undefined)
        report_undefined(scope, *name, &input_prefixes);
}
