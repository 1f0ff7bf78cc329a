/* Inputs that may be absent: `present_as`, and the branches that guard their reads. */
#include "check/declarations/declarations.h"

#include "diag/rules/input.def"

struct guards {
    struct pack_check *check;
    size_t *depth; /* per input: how many enclosing cases show it present, or could not be read */
};

static const char *misuse_of(const struct pack_input *input)
{
    if (pack_is_blank(input->presence.name.text))
        return "it is blank";
    if (input->required)
        return "the input is required, so it is always present; add `required: false`";
    if (input->fallback)
        return "the input has a `default`, so it is always present";
    if (input->source != PACK_SOURCE_REQUEST && input->source != PACK_SOURCE_APPLICATION)
        return "only a `request` or `application` source can be absent";
    if (input->source == PACK_SOURCE_REQUEST && input->role.text &&
        !pack_is_one_of(input->role.text, "media constraint session_id"))
        return "a request can only leave out the roles `media`, `constraint` and `session_id`";
    return NULL;
}

static size_t *depth_of(const struct guards *guards, const struct pack_input *input)
{
    return &guards->depth[input - guards->check->program->inputs.items];
}

static void check_read(const struct guards *guards, const struct pack_ref *ref)
{
    const struct pack_input *input = ref->value ? ref->value->input : NULL;
    if (!input || ref->value->kind != PACK_VALUE_INPUT || *depth_of(guards, input))
        return;
    ++*depth_of(guards, input); /* one finding for each input */
    struct pack_sink *sink = guards->check->sink;
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_input_unguarded_read, ref->name.span,
                    "input `%s` may be absent, but is read outside the `true` case of a branch on "
                    "`%s`",
                    ref->name.text, input->presence.name.text);
    pack_diag_relate(sink, diag, input->presence.name.span, "declared optional here");
}

static void check_step(const struct guards *guards, const struct pack_step *step);

static void check_steps(const struct guards *guards, const struct pack_steps *steps)
{
    PACK_EACH (step, *steps)
        check_step(guards, step);
}

static void check_branch(const struct guards *guards, const struct pack_branch *branch)
{
    const struct pack_value *predicate = branch->predicate.value;
    if (!predicate)
        return;
    check_read(guards, &branch->predicate);
    for (size_t arm = 0; arm < branch->arms.count; arm++) {
        bool guarded = predicate->kind == PACK_VALUE_PRESENCE &&
                       pack_streq(branch->arms.items[arm].key.text, "true");
        if (guarded)
            ++*depth_of(guards, predicate->input);
        check_step(guards, branch->arms.items[arm].step);
        PACK_EACH (phi, branch->phis)
            check_read(guards, &phi->sources[arm]);
        if (guarded)
            --*depth_of(guards, predicate->input);
    }
}

static void check_step(const struct guards *guards, const struct pack_step *step)
{
    if (step->kind == PACK_STEP_SEQUENCE) {
        check_steps(guards, &step->sequence);
    } else if (step->kind == PACK_STEP_INVOKE) {
        PACK_EACH (binding, step->invoke.inputs)
            check_read(guards, &binding->ref);
    } else if (step->kind == PACK_STEP_LOOP) {
        check_steps(guards, &step->loop.setup);
        check_read(guards, &step->loop.max_iterations);
        check_read(guards, &step->loop.continue_when);
        PACK_EACH (carry, step->loop.carries) {
            check_read(guards, &carry->initial);
            check_read(guards, &carry->next);
        }
        check_steps(guards, &step->loop.body);
    } else if (step->kind == PACK_STEP_BRANCH) {
        check_branch(guards, &step->branch);
    } else if (step->kind == PACK_STEP_EMIT) {
        check_read(guards, &step->emit.value);
        check_read(guards, &step->emit.when);
        check_read(guards, &step->emit.valid_length);
    }
}

void pack_check_declared_presence(struct pack_check *check)
{
    const struct pack_program *program = check->program;
    struct guards guards = {check, PACK_NEW_ARRAY(check->arena, size_t, program->inputs.count)};
    bool any_optional = false;
    PACK_EACH (input, program->inputs) {
        bool declared = input->presence.name.text && !PACK_IS_BLAMED(check->sink, input);
        const char *misuse = declared ? misuse_of(input) : NULL;
        if (misuse)
            pack_report(check->sink, &pack_rule_input_presence_misused, input->presence.name.span,
                        "input `%s` cannot have this `present_as`: %s", input->self.name.text,
                        misuse);
        bool optional =
            declared && !misuse && !pack_declaration_has_error_at(check, input->presence.name.span);
        *depth_of(&guards, input) = !optional;
        any_optional = any_optional || optional;
    }
    if (any_optional)
        check_steps(&guards, &program->steps);
}
