/* Defines and looks up values, and explains the lookups that fail. */
#include "workflow/scope.h"

#include "diag/rules/ssa.def"
#include "diag/suggest.h"

static void report_redefinition(struct pack_scope *scope, const struct pack_value *first,
                                const struct pack_value *second)
{
    bool carried_twice = first->kind == PACK_VALUE_CELL && second->kind == PACK_VALUE_CELL;
    struct pack_diag *diag = pack_report(
        scope->sink, &pack_rule_ssa_redefined_value, second->name.span,
        carried_twice ? "cell `%s` is already carried" : "value `%s` is already defined",
        second->name.text);
    pack_diag_relate(scope->sink, diag, first->name.span, "first defined here");
    if (carried_twice) {
        pack_diag_help(scope->sink, diag, "carry each cell once, in one loop");
        scope->cells_in_doubt = true;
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
static void suggest_value(struct pack_scope *scope, struct pack_diag *diag, const char *name)
{
    const struct pack_program *program = scope->program;
    struct pack_suggestion nearest = {.wanted = name};
    for (int read = 0; read < 2 && pack_suggest_affordable(scope->sink); read++) {
        PACK_EACH (value, program->values) {
            if (((*value)->reads > 0) == read)
                pack_suggest_offer(&nearest, (*value)->name.text);
        }
    }
    pack_diag_suggest(scope->sink, diag, &nearest);
}

static struct pack_diag *report_missing(struct pack_scope *scope, struct pack_name name,
                                        const struct pack_value *elsewhere)
{
    struct pack_sink *sink = scope->sink;
    struct pack_diag *diag = pack_report(sink, &pack_rule_ssa_undefined_value, name.span,
                                         elsewhere ? "value `%s` is not defined at this point"
                                                   : "value `%s` is not defined",
                                         name.text);
    if (elsewhere) {
        pack_diag_relate(sink, diag, elsewhere->name.span, "defined here");
        pack_diag_help(sink, diag,
                       "a value is visible only after the step that defines it, and only until the "
                       "loop body or case around that step ends");
    } else if (pack_map_get(&scope->program->cell_index, name.text)) {
        pack_diag_help(sink, diag, "`%s` is a cell: list it under the loop's `carried` to read it",
                       name.text);
    } else {
        suggest_value(scope, diag, name.text);
    }
    return diag;
}

void pack_scope_finish(struct pack_scope *scope)
{
    struct pack_program *program = scope->program;
    if (scope->missing.count == 0)
        return;
    struct pack_map defined = {0}, by_name = {0}, by_step = {0};
    PACK_EACH (value, program->values)
        pack_map_put(program->arena, &defined, (*value)->name.text, *value);

    PACK_EACH (name, scope->missing) {
        const struct pack_value *elsewhere = pack_map_get(&defined, name->text);
        /* A step in the wrong place hides all of its results at once. */
        void **of_step =
            elsewhere && elsewhere->kind == PACK_VALUE_RESULT
                ? pack_map_slot(program->arena, &by_step, &elsewhere->step, sizeof elsewhere->step)
                : NULL;
        struct pack_diag *diag = pack_map_get(&by_name, name->text);
        diag = !diag && of_step ? *of_step : diag;
        bool blamed = pack_program_blame(program, name->text);
        if (diag) {
            diag->more++;
        } else if (blamed &&
                   !(scope->cells_in_doubt && pack_map_get(&program->cell_index, name->text))) {
            diag = report_missing(scope, *name, elsewhere);
            pack_map_put(program->arena, &by_name, name->text, diag);
            if (of_step)
                *of_step = diag;
        }
    }
}
