/* pack tokenize: the ids that `run` would feed for a prompt, or the text it would print for ids. */
#include "ask.h"

static enum pack_status tokenize(struct invocation *call)
{
    const char *format = option_given(call, "json")    ? "json"
                         : option_given(call, "table") ? "table"
                                                       : "text";
    PACK_TRY(ask_pack(call, pack_handle_tokenize));
    PACK_TRY(write_answer(call, "remarks", &call->err));
    return write_answer(call, format, &call->out);
}

static const struct option_spec options[] = {
    {"prompt", "TEXT", "encode this text; - reads standard input", NULL},
    {"tokens", "IDS", "decode these ids, such as 1,2,3", NULL},
    {"raw", NULL, "do not apply the chat template", NULL},
    {"instructions", "TEXT", "tell a speech pack how to say the prompt", NULL},
    {"special", NULL, "keep special tokens in the text of --tokens", NULL},
    {"table", NULL, "show each id beside its token", NULL},
    {"component", "NAME", "the variant to use, if the pack has several", NULL},
    {"json", NULL, "print the ids and their text as JSON", NULL},
    {0},
};

static const char *const examples[] = {
    "see the tokens of a question, framed by the chat template",
    "./model --prompt 'What is a pack?' --table",
    "count the tokens of a file",
    "./model --prompt - --raw --json < notes.txt | jq '.tokens | length'",
    "turn ids back into text",
    "./model --tokens 9707,1879",
    NULL,
};

const struct command tokenize_command = {
    .name = "tokenize",
    .operands = "PACK",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "turn a prompt into token ids, or ids into text",
    .description =
        "With --prompt, prints the ids that `run` would feed the model: the text as one user turn "
        "of the chat template, if the pack has one. With --tokens, prints the text that `run` "
        "would print for those ids, which leaves out special tokens.\n\n"
        "Only the metadata and the tokenizer's files are read, so the pack needs no weights.",
    .options = options,
    .examples = examples,
    .json_schema = "pack.tokenize/1",
    .run = tokenize,
};
