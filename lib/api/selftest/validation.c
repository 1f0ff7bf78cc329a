/* Self-test: a sound pack passes, and each planted defect gives its one finding, on its line. */
#include "check/validate.h"
#include "selftest.h"

static const char *findings(struct fixture *pack, const struct selftest *test)
{
    (void)test;
    struct pack_validation *validation;
    struct pack_error error;
    if (pack_validate(pack->arena, pack->directory, &(struct pack_validate_options){0}, &validation,
                      &error) != PACK_OK)
        return pack_strdup(pack->arena, error.message);
    struct pack_buffer text = {.arena = pack->arena};
    PACK_EACH (item, validation->sink.diags) {
        const struct pack_diag *diag = *item;
        if (diag->severity != PACK_NOTE)
            pack_buffer_printf(&text, "%s%s:%u", text.length ? " " : "", diag->rule->id,
                               diag->span.line);
    }
    return text.length ? text.data : "no finding";
}

static void cut_weights(struct fixture *pack)
{
    fixture_alphabet(pack, NULL, NULL);
    fixture_text(pack, "model.onnx.data", "cut");
}

const struct selftest_group selftest_validation = {
    "validate",
    findings,
    (const struct selftest[]){
        {"a sound workflow pack has no finding", "no finding", .control = false},
        {"a port whose dtype is not its graph's is found", "abi-dtype-mismatch:25", true,
         .old = "scores: {dtype: float32", "scores: {dtype: float16"},
        {"an undefined value is found", "ssa-undefined-value:40", true, .old = "{scores: logits}",
         "{scores: logist}"},
        {"a missing capability is found", "capability-missing:42", true, .old = "typed_emit, ", ""},
        {"an end id beyond the logits is found", "tokenizer-end-id-out-of-range:2", true,
         .old = "[5]", "[6]"},
        {"a weights file cut short is found", "graph-external-short:20", true,
         .build = cut_weights},
        {0},
    },
    false,
};
