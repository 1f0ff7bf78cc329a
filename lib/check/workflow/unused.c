/* Declarations that nothing uses. Sound packs have these, so they are only mentioned. */
#include "check/workflow/checker.h"

#include "diag/rules/unused.def"

static void note(struct pack_workflow_checker *checker, const char *kind, struct pack_name name,
                 const char *why)
{
    pack_report_cause(checker->sink, pack_cause_in(checker->sink, kind, NULL),
                      &pack_rule_unused_declaration, name.span, "%s `%s` is declared, but %s", kind,
                      name.text, why);
}

static void mention(struct pack_workflow_checker *checker, struct pack_map *named,
                    struct pack_name name)
{
    if (name.text)
        pack_map_add(checker->arena, named, name.text);
}

/* The names that cells and groups use without any step reading them. */
static struct pack_map named_by_state(struct pack_workflow_checker *checker)
{
    struct pack_map named = {0};
    PACK_EACH (cell, checker->program->cells) {
        mention(checker, &named, cell->initializer);
        mention(checker, &named, cell->increment);
        mention(checker, &named, cell->max);
    }
    PACK_EACH (group, checker->program->groups) {
        mention(checker, &named, group->capacity);
        mention(checker, &named, group->write_indices);
        mention(checker, &named, group->logical_lengths);
        mention(checker, &named, group->total_length);
    }
    return named;
}

/* The runtime itself reads the inputs that select adapters, rows and sessions. */
static bool is_for_runtime(const struct pack_input *input)
{
    return pack_is_one_of(input->role.text, "adapter_segments adapter_counts adapter_scales "
                                            "adapter_active row_selection session_id");
}

static void note_inputs_and_cells(struct pack_workflow_checker *checker)
{
    struct pack_map named = named_by_state(checker);
    PACK_EACH (input, checker->program->inputs) {
        if (input->self.value->reads == 0 && !is_for_runtime(input) &&
            !(input->presence.value && input->presence.value->reads > 0) &&
            !pack_map_get(&named, input->self.name.text))
            note(checker, "input", input->self.name, "no step reads it");
    }
    PACK_EACH (cell, checker->program->cells) {
        if (!pack_workflow_cell(checker, cell)->carry && !cell->group && !cell->session &&
            !pack_map_get(&named, cell->name.text))
            note(checker, "cell", cell->name, "no loop carries it and no group holds it");
    }
}

static void note_components_and_effects(struct pack_workflow_checker *checker)
{
    struct pack_map listed = {0};
    PACK_EACH (stage, checker->program->components) {
        /* The prompt is assembled before the first step. */
        if (stage->invocations == 0 && !pack_streq(stage->abi.text, "onnx-genai.text-assembly"))
            note(checker, "component", stage->name, "no step invokes it");
        PACK_EACH (effect, stage->effects)
            mention(checker, &listed, *effect);
    }
    PACK_EACH_ENTRY (key, value, pack_node_get(checker->program->workflow, "effects")) {
        if (!pack_map_get(&listed, key->text))
            note(checker, "effect", pack_node_name(key), "no component has it");
    }
}

static void note_outputs(struct pack_workflow_checker *checker)
{
    struct pack_map emitted = {0};
    PACK_EACH (step, checker->program->emits)
        mention(checker, &emitted, (*step)->emit.output_name);
    PACK_EACH (output, checker->program->outputs) {
        if (emitted.count == 0)
            pack_report_cause(
                checker->sink, "no emit", &pack_rule_unused_all_outputs, output->name.span,
                "no step emits `%s` or anything else, so a run gives no result", output->name.text);
        else if (!pack_map_get(&emitted, output->name.text))
            note(checker, "output", output->name, "no step emits it");
    }
}

void pack_check_workflow_unused(struct pack_workflow_checker *checker)
{
    note_inputs_and_cells(checker);
    note_components_and_effects(checker);
    note_outputs(checker);
}
