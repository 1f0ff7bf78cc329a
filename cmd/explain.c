/* pack explain: the rule catalogue, a family of it, or one rule in full. */
#include "ask.h"

static enum pack_status explain(struct invocation *call)
{
    const char *selector = call->operands.count ? call->operands.items[0] : NULL;
    return print_answer(call, option_given(call, "json") ? "json" : "text",
                        pack_explain(selector, call->options, &call->answer, call->error));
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
    .json_schema = "pack.explain/1",
    .run = explain,
};
