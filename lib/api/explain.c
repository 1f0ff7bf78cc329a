/* The rule catalogue, a family of it, or one rule in full. */
#include "api/answer.h"
#include "config.h"
#include "render/rules.h"

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_rules *rules = content;
    if (rules->count == 1) {
        pack_rule_print(rendering->out, rules->items[0]);
        return;
    }
    pack_rules_print(rendering->arena, rendering->out, *rules);
    pack_print(rendering->out, PACK_STYLE_DIM,
               "\n%zu rules. `" PACK_PROGRAM_NAME " explain RULE` shows one in full.\n",
               rules->count);
}

static void write_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_rules *rules = content;
    pack_rules_print_json(rendering->arena, rendering->out->file, *rules);
}

static enum pack_status explain(struct pack_api_call *call)
{
    static const struct pack_answer_format formats[] = {
        {"text", write_text}, {"json", write_json}, {0}};
    const char *selector = call->argument;
    if (selector)
        PACK_TRY(pack_rules_check_selector(call->arena, selector, call->error));
    struct pack_rules *rules = PACK_NEW(call->arena, struct pack_rules);
    *rules = pack_rules_select(call->arena, selector);
    if (pack_rule_find(selector))
        rules->count = 1; /* an id sorts before the ids that it is a prefix of */
    PACK_EACH (rule, *rules)
        *rule = pack_rule_spell(call->arena, *rule, call->options->option_prefix);
    pack_call_answer(call, formats, rules);
    return PACK_OK;
}

enum pack_status pack_explain(const char *selector, struct pack_options *options,
                              struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {explain, options, .argument = selector};
    return pack_call(&call, out_answer, error);
}
