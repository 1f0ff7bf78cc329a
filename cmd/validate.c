/* pack validate: whether packs are sound. */
#include "ask.h"

static enum pack_status validate(struct invocation *call)
{
    const char *format;
    PACK_TRY(option_format(call, &format));
    PACK_TRY(hand_over_options(call));
    PACK_TRY(load_settings(call));
    enum pack_status status = pack_validate_paths(call->operands.items, call->operands.count,
                                                  call->options, &call->answer, call->error);
    PACK_TRY(write_answer(call, "remarks", &call->err));
    PACK_TRY(write_answer(call, format, &call->out));
    return status;
}

static const struct option_spec options[] = {
    {"format", "FORMAT", "how to print the findings", "text json sarif github junit"},
    {"json", NULL, "the same as --format json", NULL},
    {"component", "NAME", "judge only this variant, with the files that it shares", NULL},
    {"strict", NULL, "fail on warnings too", NULL},
    {"select", "RULES", "report only these rules or families, separated by commas", NULL},
    {"ignore", "RULES", "hide these rules or families, separated by commas", NULL},
    {"target", "TARGET",
     "check against ort=V, genai=V, onnx-genai=V, provider=P, pack-run or a file", NULL},
    {"metadata-only", NULL, "check the documents, and open nothing that they name", NULL},
    {"deep", NULL, "read payloads too: digests, non-finite weights, large JSON adapters", NULL},
    {"containing", NULL, "take any files, and validate the packs that they lie in", NULL},
    {"jobs", "N", "validate this many packs at a time; by default one per core, up to 8", NULL},
    {"no-config", NULL, "do not read " PACK_SETTINGS_FILE, NULL},
    {"verbose", NULL, "show like findings one by one, and notes in full", NULL},
    {0},
};

static const char *const examples[] = {
    "check one pack",
    "./model",
    "check every pack of a repository, for GitHub code scanning",
    "models/* --format sarif > pack.sarif",
    "fail on warnings too, except those about the tokenizer",
    "./model --strict --ignore tokenizer",
    "ask whether ONNX Runtime 1.20 can load it",
    "./model --target ort=1.20",
    NULL,
};

const struct command validate_command = {
    .name = "validate",
    .operands = "PACK...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "check whether packs are sound",
    .description =
        "Checks each pack's manifests, graphs, weights, adapters and tokenizer against their "
        "formats and against each other, without reading the weights themselves. A pack with "
        "an error is sure to fail or be refused; one with a warning might be. Whatever could not "
        "be "
        "examined is listed with the reason.\n\n"
        "--select, --ignore, --strict and --target are also read from " PACK_SETTINGS_FILE
        " in the working directory. With several packs, exit status 2 outranks 1, and 1 "
        "outranks 3.",
    .options = options,
    .examples = examples,
    .json_schema = "pack.validate/1",
    .run = validate,
};
