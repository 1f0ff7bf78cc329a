/* pack explain: the rule catalogue, a family of it, or one rule in full. */
#include "command.h"
#include "config.h"
#include "render/rules.h"

static enum pack_status explain(struct invocation *call)
{
    const char *selector = call->operands.count ? call->operands.items[0] : NULL;
    if (selector)
        PACK_TRY(pack_rules_check_selector(call->arena, selector, call->error));
    struct pack_rules rules = pack_rules_select(call->arena, selector);
    if (pack_rule_find(selector))
        rules.count = 1; /* an id sorts before the ids that it is a prefix of */

    if (option_given(call, "json")) {
        pack_rules_print_json(call->arena, call->out.file, rules);
    } else if (rules.count == 1) {
        pack_rule_print(&call->out, rules.items[0]);
    } else {
        pack_rules_print(call->arena, &call->out, rules);
        pack_print(&call->out, PACK_STYLE_DIM,
                   "\n%zu rules. `" PACK_PROGRAM_NAME " explain RULE` shows one in full.\n",
                   rules.count);
    }
    return PACK_OK;
}

static const struct option_spec options[] = {
    {"json", NULL, "print the rules in full, as JSON", NULL},
    {0},
};

static const char *const examples[] = {
    "list every rule",
    "",
    "list the rules that compare declarations with graphs",
    "abi",
    "read why one rule exists, and what to do about it",
    "abi-dtype-mismatch",
    NULL,
};

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .most_operands = 1,
    .summary = "list the rules, or explain one",
    .description = "Lists the rules that `validate` applies: all of them, or those of one family. "
                   "For a single rule, gives its reason, a failing example and the remedy.\n\n"
                   "A rule's id is its family and a name, and does not change between releases.",
    .options = options,
    .examples = examples,
    .json_schema = PACK_EXPLAIN_SCHEMA,
    .run = explain,
};
