/* pack fix: the edits that findings leave no doubt about. */
#include "ask.h"

static enum pack_status fix(struct invocation *call)
{
    struct pack_handle *pack;
    PACK_TRY(hand_over_options(call));
    PACK_TRY(load_settings(call));
    PACK_TRY(open_operand(call, 0, &pack));
    return print_answer(call, option_given(call, "json") ? "json" : "text",
                        pack_handle_fix(pack, call->options, &call->answer, call->error));
}

static const struct option_spec options[] = {
    {"write", NULL, "apply the patch to the pack's files", NULL},
    {"target", "TARGET", "as for validate; onnx-genai=0.1.0.dev6 migrates the metadata", NULL},
    {"json", NULL, "print the patch, what it mends and what remains as JSON", NULL},
    {"strict", NULL, "fail if warnings remain", NULL},
    {"select", "RULES", "mend only these rules or families, separated by commas", NULL},
    {"ignore", "RULES", "leave these rules or families alone, separated by commas", NULL},
    {"metadata-only", NULL, "read the documents, and open nothing that they name", NULL},
    {"no-config", NULL, "do not read " PACK_SETTINGS_FILE, NULL},
    {0},
};

static const char *const examples[] = {
    "see what can be mended",
    "./model",
    "mend it",
    "./model --write",
    "migrate the metadata to the dialect that onnx-genai reads",
    "./model --target onnx-genai=0.1.0.dev6 --write",
    NULL,
};

const struct command fix_command = {
    .name = "fix",
    .operands = "PACK",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "mend the findings whose remedy is beyond doubt, or migrate the metadata",
    .description =
        "Prints a unified diff that `patch -p1` applies inside the pack: for a size that the graph "
        "settles, a misspelt key with one candidate, a missing capability, or a renamed key. "
        "Comments, order, anchors and line ends survive, and no graph or weights are touched. What "
        "cannot be migrated without a guess is named, and that document keeps its dialect.\n\n"
        "The result is validated first, and the exit status is that of validating it. --write "
        "replaces each file atomically. It refuses archives, hub repositories, and links into a "
        "Hugging Face cache.",
    .options = options,
    .examples = examples,
    .json_schema = "pack.fix/1",
    .run = fix,
};
