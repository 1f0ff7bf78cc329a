/* Components: their names, and the built-ins that they stand for. */
#include <string.h>

#include "check/declarations/declarations.h"
#include "runtime/target.h"

#include "diag/rules/component.def"

#define KNOWN_BUILTINS                                                                             \
    "onnx-genai.image-preprocess onnx-genai.audio-preprocess onnx-genai.video-preprocess "         \
    "onnx-genai.grammar-guidance onnx-genai.telemetry onnx-genai.parameter-overlay "               \
    "onnx-genai.text-assembly"

static void check_names(struct pack_check *check, const struct pack_stage *stage)
{
    const char *name = stage->name.text;
    if (pack_is_blank(name) || strchr(name, '.'))
        pack_report(check->sink, &pack_rule_component_name_invalid, stage->name.span,
                    "the component name `%s` %s", name,
                    pack_is_blank(name) ? "is blank" : "has a `.`");
    if (stage->implementation == PACK_IMPL_ONNX && stage->artifact.text &&
        pack_is_blank(stage->artifact.text))
        pack_report(check->sink, &pack_rule_component_blank_field, stage->artifact.span,
                    "component `%s` has a blank `artifact`", name);
}

static bool check_pin(struct pack_check *check, const struct pack_stage *stage)
{
    const struct pack_node *manifest = pack_node_get(check->program->workflow, "manifest");
    const struct pack_node *pin =
        pack_node_get(pack_node_get(manifest, "adapter_abis"), stage->abi.text);
    const char *abi = stage->abi.text, *version = stage->abi_version.text;
    if (!pack_declaration_is_intact(manifest) || pack_streq(pack_node_text(pin), version))
        return true;
    if (!pack_program_blame(check->program, check->sink, abi))
        return false;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_component_abi_not_pinned,
        (pin ? stage->abi_version : stage->abi).span,
        "component `%s` uses `%s` version `%s`, but `manifest.adapter_abis` %s", stage->name.text,
        abi, version, pin ? pack_format(check->arena, "pins `%s`", pin->text) : "does not list it");
    const char *known = pack_declaration_nearest(check, abi, KNOWN_BUILTINS);
    if (pin)
        pack_diag_relate(check->sink, diag, pin->span, "pinned here");
    else if (known)
        pack_diag_help(check->sink, diag, "did you mean `%s`?", known);
    else
        pack_diag_help(check->sink, diag, "add `%s: '%s'` to it", abi, version);
    return false;
}

static void check_is_offered(struct pack_check *check, const struct pack_stage *stage)
{
    const struct pack_target *target = check->options->target;
    const char *abi = stage->abi.text, *version = stage->abi_version.text;
    if (target && target->builtins) {
        const char *versioned = pack_format(check->arena, "%s@%s", abi, version);
        PACK_EACH (offered, *target->builtins) {
            if (pack_streq(*offered, abi) || pack_streq(*offered, versioned))
                return;
        }
        pack_report(check->sink, &pack_rule_component_builtin_not_offered, stage->abi.span,
                    "component `%s` is the built-in `%s`, which target `%s` does not offer",
                    stage->name.text, versioned, target->name);
        return;
    }
    bool is_known = pack_is_one_of(abi, KNOWN_BUILTINS);
    bool has_second =
        pack_is_one_of(abi, "onnx-genai.image-preprocess onnx-genai.audio-preprocess");
    if (is_known && pack_is_one_of(version, has_second ? "1 2" : "1"))
        return;
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_component_unknown_builtin,
                    (is_known ? stage->abi_version : stage->abi).span,
                    "component `%s` is the built-in `%s` version `%s`, which no known runtime has",
                    stage->name.text, abi, version);
    if (!is_known)
        pack_diag_suggest_among(check->sink, diag, abi, pack_words(check->arena, KNOWN_BUILTINS));
}

static bool check_own_contract(struct pack_check *check, const struct pack_stage *stage)
{
    bool same_id = pack_streq(stage->contract_id.text, stage->abi.text);
    if (!stage->contract_id.text ||
        (same_id && pack_streq(stage->contract_version.text, stage->abi_version.text)))
        return true;
    pack_report(
        check->sink, &pack_rule_component_contract_differs,
        (same_id ? stage->contract_version : stage->contract_id).span,
        "component `%s` has the contract `%s` version `%s`, but is the built-in `%s` version "
        "`%s`",
        stage->name.text, stage->contract_id.text, stage->contract_version.text, stage->abi.text,
        stage->abi_version.text);
    return false;
}

static void check_overridable(struct pack_check *check, const struct pack_stage *stage)
{
    const char *lack = stage->implementation != PACK_IMPL_ONNX ? "is not an `onnx` component"
                       : !stage->contract_id.text              ? "has no `contract`"
                                                               : NULL;
    if (stage->overridable && lack)
        pack_report(check->sink, &pack_rule_component_not_overridable,
                    pack_node_key_span(stage->node, "application_overridable"),
                    "component `%s` is `application_overridable`, but %s", stage->name.text, lack);
}

void pack_check_declared_components(struct pack_check *check)
{
    PACK_EACH (stage, check->program->components) {
        check_names(check, stage);
        if (PACK_IS_BLAMED(check->sink, stage))
            continue;
        check_overridable(check, stage);
        if (stage->implementation == PACK_IMPL_BUILTIN) {
            if (check_pin(check, stage) && check_own_contract(check, stage))
                check_is_offered(check, stage);
            else
                pack_declaration_fault(check, stage);
        }
        if (stage->contract_id.text && !pack_declaration_is_faulty(check, stage))
            pack_check_declared_contract(check, stage);
    }
}
