/* The workflow inputs through which a request selects adapters. */
#include <inttypes.h>

#include "check/adapters/checker.h"
#include "diag/suggest.h"

static const struct selector {
    const char *key, *dtype, *role;
    bool has_slots; /* a second axis, of `max_adapters` */
} selectors[] = {
    {"segments", "int64", "adapter_segments", true},
    {"adapter_counts", "int64", "adapter_counts", false},
    {"scales", "float32", "adapter_scales", true},
    {"active", "bool", "adapter_active", false},
};

static bool has_shape(const struct pack_type *type, const struct selector *selector, int64_t slots)
{
    return type->dims && type->rank == 1 + selector->has_slots &&
           pack_streq(type->dims[0].symbol, "batch") &&
           (!selector->has_slots || slots < 1 || type->dims[1].size == slots);
}

/* What the input must be and is not, as a phrase, with its place; or no text. */
static struct pack_name first_breach(struct pack_arena *arena, const struct pack_input *input,
                                     const struct selector *selector, int64_t slots)
{
    const struct pack_contract *contract = &input->contract;
    if (!pack_streq(input->role.text, selector->role))
        return (struct pack_name){pack_format(arena, "have the runtime role `%s`", selector->role),
                                  input->role.text ? input->role.span : input->self.name.span};
    if (!pack_streq(input->role_version.text, "1.0"))
        return (struct pack_name){
            "have a role of version `1.0`",
            (input->role_version.text ? input->role_version : input->role).span};
    if (input->source != PACK_SOURCE_REQUEST && input->source != PACK_SOURCE_APPLICATION)
        return (struct pack_name){"come from the request or the application",
                                  pack_node_span(input->node, "source")};
    /* Without a default it has been reported as an input. */
    if (!input->required && (input->fallback || input->presence.name.text))
        return (struct pack_name){"be required", pack_node_span(input->node, "required")};
    if (!pack_streq(contract->dtype.text, selector->dtype))
        return (struct pack_name){pack_format(arena, "have the dtype `%s`, not `%s`",
                                              selector->dtype, contract->dtype.text),
                                  contract->dtype.span};
    if (!has_shape(&contract->type, selector, slots))
        return (struct pack_name){
            pack_format(arena, "have the shape [batch%s], but it is %s",
                        selector->has_slots ? pack_format(arena, ", %" PRId64, slots) : "",
                        pack_type_format(arena, &contract->type)),
            pack_node_span(contract->node, "shape")};
    if (contract->layout != PACK_LAYOUT_ALIGNED || contract->axis != 0)
        return (struct pack_name){"be `request_aligned` on axis 0",
                                  pack_node_span(contract->node, "batch_layout")};
    return (struct pack_name){0};
}

static void report_unknown(struct pack_lora_checker *checker, const struct selector *selector,
                           struct pack_name name)
{
    bool lost_all = checker->program->inputs.count == 0 && checker->program->undefined_name;
    if (lost_all || !pack_program_blame(checker->program, checker->sink, name.text))
        return;
    struct pack_diag *diag = PACK_LORA_REPORT(
        checker, lora_selection_unknown, name.span,
        "`selection.%s` names `%s`, which is no workflow input", selector->key, name.text);
    struct pack_suggestion nearest = {.wanted = name.text};
    PACK_EACH (input, checker->program->inputs) {
        if (pack_streq(input->role.text, selector->role)) {
            nearest.best = input->self.name.text;
            break;
        }
        pack_suggest_offer(&nearest, input->self.name.text);
    }
    pack_diag_suggest(checker->sink, diag, &nearest);
}

static void check_selector(struct pack_lora_checker *checker, const struct selector *selector,
                           struct pack_name name, int64_t slots)
{
    const struct pack_input *input = pack_map_get(&checker->program->input_index, name.text);
    if (!input) {
        report_unknown(checker, selector, name);
        return;
    }
    if (PACK_IS_BLAMED(checker->sink, input) || PACK_IS_BLAMED(checker->sink, &input->contract) ||
        input->node->has_rejected || !input->contract.node)
        return;
    struct pack_name breach = first_breach(checker->arena, input, selector, slots);
    if (!breach.text)
        return;
    /* With another role it is more likely the wrong input than a wrong declaration. */
    bool misnamed = input->role.text && !pack_streq(input->role.text, selector->role);
    if (misnamed && !pack_lora_blame(checker, pack_node_get(checker->adapters->node, "selection")))
        return; /* the other end of a swap */
    struct pack_diag *diag = PACK_LORA_REPORT(
        checker, lora_selection_mismatch, misnamed ? name.span : breach.span,
        "input `%s` is `selection.%s`, so it must %s", name.text, selector->key, breach.text);
    pack_diag_relate(checker->sink, diag, misnamed ? breach.span : name.span,
                     misnamed ? "its role" : "selected here");
}

static int64_t slots_of(const struct pack_lora_checker *checker, struct pack_name name)
{
    const struct pack_input *input = pack_map_get(&checker->program->input_index, name.text);
    return input && input->contract.type.rank == 2 ? pack_type_extent(&input->contract.type, 1)
                                                   : PACK_UNKNOWN;
}

/* Where both inputs agree with each other, it is `max_adapters` that is wrong. */
static int64_t check_slots(struct pack_lora_checker *checker, const struct pack_node *selection)
{
    const struct pack_adapters *adapters = checker->adapters;
    int64_t slots = slots_of(checker, adapters->segments);
    if (!pack_lora_require_positive(checker, selection, "max_adapters") ||
        adapters->max_adapters < 1 || slots < 1 || slots == adapters->max_adapters ||
        slots != slots_of(checker, adapters->scales))
        return adapters->max_adapters;
    PACK_LORA_REPORT(checker, lora_selection_mismatch, pack_node_span(selection, "max_adapters"),
                     "`max_adapters` is %" PRId64 ", but `%s` and `%s` have %" PRId64 " slots",
                     adapters->max_adapters, adapters->segments.text, adapters->scales.text, slots);
    return slots;
}

void pack_check_lora_selection(struct pack_lora_checker *checker)
{
    const struct pack_node *selection = pack_node_get(checker->adapters->node, "selection");
    int64_t slots = check_slots(checker, selection);
    for (size_t i = 0; i < PACK_COUNT_OF(selectors); i++) {
        struct pack_name name = pack_node_name_at(selection, selectors[i].key);
        if (name.text && pack_lora_require_text(checker, selection, selectors[i].key) &&
            checker->program->workflow)
            check_selector(checker, &selectors[i], name, slots);
    }
}
