/* Recording faults, and reading the fields of a step. */
#include <inttypes.h>

#include "text/pipeline/pipeline.h"

bool pack_tokenizer_fault(struct pack_tokenizer *tokenizer, enum pack_tokenizer_fault fault,
                          struct pack_span span, const char *format, ...)
{
    if (tokenizer->faults[fault].kind != PACK_PROBLEM_NONE)
        return false;
    enum pack_problem_kind kind = PACK_PROBLEM_MALFORMED;
    if (fault == PACK_FAULT_LIMIT)
        kind = PACK_PROBLEM_LIMIT;
    else if (fault == PACK_FAULT_UNSUPPORTED || fault == PACK_FAULT_UNKNOWN_TYPE)
        kind = PACK_PROBLEM_UNSUPPORTED;
    va_list args;
    va_start(args, format);
    tokenizer->faults[fault] =
        (struct pack_problem){kind, span, pack_vformat(tokenizer->arena, format, args)};
    va_end(args);
    return false;
}

bool pack_tokenizer_exceed(struct pack_tokenizer *tokenizer, struct pack_span span,
                           const char *what, uint64_t limit)
{
    return pack_tokenizer_fault(tokenizer, PACK_FAULT_LIMIT, span,
                                "the tokenizer goes beyond the limit of %" PRIu64 " %s", limit,
                                what);
}

bool pack_step_is(const struct pack_node *step, const char *type)
{
    return pack_streq(pack_node_text_at(step, "type"), type);
}

/* The depth is bounded by that of JSON documents. */
static void add_steps(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                      const char *children, struct pack_nodes *steps)
{
    if (step->kind != PACK_NODE_MAP) {
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, step->span,
                             "a step of the tokenizer must be an object with a `type`");
    } else if (pack_step_is(step, "Sequence")) {
        PACK_EACH_ITEM (child, pack_step_field(tokenizer, step, children, PACK_NODE_LIST))
            add_steps(tokenizer, child, children, steps);
    } else if (steps->count == PACK_MAX_TOKENIZER_STEPS) {
        pack_tokenizer_exceed(tokenizer, step->span, "steps in a stage", PACK_MAX_TOKENIZER_STEPS);
    } else {
        PACK_APPEND(tokenizer->arena, *steps, step);
    }
}

struct pack_nodes pack_step_list(struct pack_tokenizer *tokenizer, const struct pack_node *stage,
                                 const char *children)
{
    struct pack_nodes steps = {0};
    if (stage)
        add_steps(tokenizer, stage, children, &steps);
    return steps;
}

void pack_step_refuse(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                      const char *stage, const char *known)
{
    struct pack_name type = pack_node_name_at(step, "type");
    if (!type.text)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNKNOWN_TYPE, step->span,
                             "the %s states no `type`", stage);
    else if (pack_is_one_of(type.text, known))
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNSUPPORTED, type.span,
                             "the %s `%s` is not implemented", stage, type.text);
    else
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNKNOWN_TYPE, type.span,
                             "`%s` is not a known kind of %s", type.text, stage);
}

const struct pack_node *pack_step_field(struct pack_tokenizer *tokenizer,
                                        const struct pack_node *step, const char *key,
                                        enum pack_node_kind kind)
{
    static const char *const kinds[] = {
        [PACK_NODE_BOOL] = "true or false", [PACK_NODE_INT] = "an integer",
        [PACK_NODE_STRING] = "a string",    [PACK_NODE_LIST] = "a list",
        [PACK_NODE_MAP] = "an object",
    };
    const struct pack_node *field = pack_node_get(step, key);
    if (field && field->kind == kind)
        return field;
    if (field)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, field->span, "`%s` must be %s", key,
                             kinds[kind]);
    else if (step)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, step->span,
                             "`%s` is missing; expected %s", key, kinds[kind]);
    return NULL;
}

struct pack_slice pack_step_text(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                                 const char *key)
{
    const struct pack_node *field = pack_step_field(tokenizer, step, key, PACK_NODE_STRING);
    return pack_text_of(field ? field->text : "");
}

struct pack_slice pack_step_text_or(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                                    const char *key, const char *fallback)
{
    return pack_node_get(step, key) ? pack_step_text(tokenizer, step, key) : pack_text_of(fallback);
}

bool pack_step_flag(struct pack_tokenizer *tokenizer, const struct pack_node *step, const char *key,
                    bool fallback)
{
    if (!pack_node_get(step, key))
        return fallback;
    return pack_node_bool(pack_step_field(tokenizer, step, key, PACK_NODE_BOOL), fallback);
}

int pack_step_choice(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                     const char *key, const char *const *choices)
{
    const char *text = pack_step_text_or(tokenizer, step, key, choices[0]).data;
    struct pack_strings names = {0};
    for (int i = 0; choices[i]; i++) {
        if (pack_streq(text, choices[i]))
            return i;
        PACK_APPEND(tokenizer->arena, names, choices[i]);
    }
    pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, pack_node_get(step, key)->span,
                         "`%s` is `%s`; expected one of %s", key, text,
                         pack_quote_list(tokenizer->arena, &names, names.count));
    return 0;
}
