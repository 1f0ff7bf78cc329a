/* pack validate: whether packs are sound. */
#include "command.h"
#include "report/findings/formats.h"

static enum pack_status validate(struct invocation *call)
{
    const char *format;
    PACK_TRY(option_format(call, &format));
    struct pack_validate_options options = {.metadata_only = option_given(call, "metadata-only"),
                                            .deep = option_given(call, "deep")};
    struct pack_filter filter = {*option_all(call, "select"), *option_all(call, "ignore"),
                                 option_given(call, "strict")};
    struct pack_outcomes outcomes = {.count = call->operands.count};
    outcomes.items = PACK_NEW_ARRAY(call->arena, struct pack_outcome, outcomes.count);
    for (size_t i = 0; i < outcomes.count; i++) {
        struct pack_validation *validation;
        PACK_TRY(pack_validate(call->arena, call->operands.items[i], &options, &validation,
                               call->error));
        outcomes.items[i] = pack_outcome_of(call->arena, validation, &filter);
    }
    *call->error->message = '\0';
    struct pack_rendering rendering = {call->arena, &call->out,
                                       .verbose = option_given(call, "verbose")};
    (pack_streq(format, "json") ? pack_render_json : pack_render_text)(&rendering, outcomes);
    return pack_outcomes_status(outcomes);
}

static const struct option_spec options[] = {
    {"json", NULL, "the same as --format json", NULL},
    {"format", "FORMAT", "how to print the findings", "text json"},
    {"strict", NULL, "fail on warnings too", NULL},
    {"metadata-only", NULL, "check the documents, and open nothing that they name", NULL},
    {"deep", NULL, "read payloads too: digests, non-finite weights, large JSON adapters", NULL},
    {"select", "RULES", "report only these rules or families", NULL},
    {"ignore", "RULES", "hide these rules or families", NULL},
    {"verbose", NULL, "fold nothing, and show notes in full", NULL},
    {0},
};

const struct command validate_command = {
    .name = "validate",
    .operands = "PACK...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "check whether packs are sound",
    .description = "Checks the metadata, graphs, weights, adapters and tokenizer of each pack.",
    .options = options,
    .json_schema = PACK_VALIDATE_SCHEMA,
    .run = validate,
};
