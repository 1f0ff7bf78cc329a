/* The rule catalogue, a family of it, or one rule in full. */
#include "api/answer.h"
#include "render/rules.h"

static enum pack_status explain(struct pack_api_call *call)
{
    const char *selector = call->argument;
    if (selector)
        PACK_TRY(pack_rules_check_selector(call->arena, selector, call->error));
    struct pack_rules *rules = PACK_NEW(call->arena, struct pack_rules);
    *rules = pack_rules_select(call->arena, selector);
    if (pack_rule_find(selector))
        rules->count = 1; /* an id sorts before the ids that it is a prefix of */
    PACK_EACH (rule, *rules)
        *rule = pack_rule_spell(call->arena, *rule, call->options->option_prefix);
    pack_call_answer(call, pack_rules_formats, rules);
    return PACK_OK;
}

enum pack_status pack_explain(const char *selector, struct pack_options *options,
                              struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {explain, options, .argument = selector};
    return pack_call(&call, out_answer, error);
}
