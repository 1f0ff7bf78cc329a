/* Self-test: a sound pack passes, and each planted defect gives its one finding, on its line. */
#include "check/validate.h"
#include "selftest.h"

static const char *findings(struct fixture *pack)
{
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

static void sound(struct fixture *pack)
{
    fixture_alphabet(pack, NULL, NULL);
}

static void wrong_dtype(struct fixture *pack)
{
    fixture_alphabet(pack, "scores: {dtype: float32", "scores: {dtype: float16");
}

static void undefined_value(struct fixture *pack)
{
    fixture_alphabet(pack, "{scores: logits}", "{scores: logist}");
}

static void missing_capability(struct fixture *pack)
{
    fixture_alphabet(pack, "typed_emit, ", "");
}

static void wide_end_id(struct fixture *pack)
{
    fixture_alphabet(pack, "[5]", "[6]");
}

static void cut_weights(struct fixture *pack)
{
    sound(pack);
    fixture_text(pack, "model.onnx.data", "cut");
}

const struct selftest_group selftest_validation = {
    "validate",
    (const struct selftest[]){
        {"a sound workflow pack has no finding", sound, findings, "no finding", false},
        {"a port whose dtype is not its graph's is found", wrong_dtype, findings,
         "abi-dtype-mismatch:25", true},
        {"an undefined value is found", undefined_value, findings, "ssa-undefined-value:40", true},
        {"a missing capability is found", missing_capability, findings, "capability-missing:42",
         true},
        {"an end id beyond the logits is found", wide_end_id, findings,
         "tokenizer-end-id-out-of-range:2", true},
        {"a weights file cut short is found", cut_weights, findings, "graph-external-short:20",
         true},
        {0},
    },
    false,
};
