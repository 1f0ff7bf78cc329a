/* Components: their names, and the built-ins that they stand for. */
#include <string.h>

#include "check/declarations/checker.h"
#include "runtime/target.h"

#include "diag/rules/component.def"

#define KNOWN_BUILTINS                                                                             \
    "onnx-genai.image-preprocess onnx-genai.audio-preprocess onnx-genai.video-preprocess "         \
    "onnx-genai.grammar-guidance onnx-genai.telemetry onnx-genai.parameter-overlay "               \
    "onnx-genai.text-assembly"

static void check_names(struct pack_declaration_checker *checker, const struct pack_stage *stage)
{
    const char *name = stage->name.text;
    if (pack_is_blank(name) || strchr(name, '.'))
        pack_report(checker->sink, &pack_rule_component_name_invalid, stage->name.span,
                    "the component name `%s` %s", name,
                    pack_is_blank(name) ? "is blank" : "has a `.`");
    if (stage->implementation == PACK_IMPL_ONNX && stage->artifact.text &&
        pack_is_blank(stage->artifact.text))
        pack_report(checker->sink, &pack_rule_component_blank_field, stage->artifact.span,
                    "component `%s` has a blank `artifact`", name);
}

static bool check_pin(struct pack_declaration_checker *checker, const struct pack_stage *stage,
                      const struct pack_map *pins)
{
    const struct pack_node *manifest = pack_node_get(checker->program->workflow, "manifest");
    const struct pack_node *pin = pack_map_get(pins, stage->abi.text);
    const char *abi = stage->abi.text, *version = stage->abi_version.text;
    if (!pack_declaration_is_intact(manifest) || pack_streq(pack_node_text(pin), version))
        return true;
    if (!pack_program_blame(checker->program, checker->sink, abi))
        return false;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_component_abi_not_pinned,
                    (pin ? stage->abi_version : stage->abi).span,
                    "component `%s` uses `%s` version `%s`, but `manifest.adapter_abis` %s",
                    stage->name.text, abi, version,
                    pin ? pack_format(checker->arena, "pins `%s`", pin->text) : "does not list it");
    const char *known = pack_is_one_of(abi, KNOWN_BUILTINS)
                            ? NULL
                            : pack_declaration_nearest(checker, abi, KNOWN_BUILTINS);
    if (pin)
        pack_diag_relate(checker->sink, diag, pin->span, "pinned here");
    else if (known)
        pack_diag_help(checker->sink, diag, "did you mean `%s`?", known);
    else
        pack_diag_help(checker->sink, diag, "add `%s: '%s'` to it", abi, version);
    return false;
}

static void check_is_offered(struct pack_declaration_checker *checker,
                             const struct pack_stage *stage)
{
    const struct pack_target *target = checker->check->options->target;
    const char *abi = stage->abi.text, *version = stage->abi_version.text;
    if (target && target->builtins) {
        const char *versioned = pack_format(checker->arena, "%s@%s", abi, version);
        PACK_EACH (offered, *target->builtins) {
            if (pack_streq(*offered, abi) || pack_streq(*offered, versioned))
                return;
        }
        pack_report(checker->sink, &pack_rule_component_builtin_not_offered, stage->abi.span,
                    "component `%s` is the built-in `%s`, which target `%s` does not offer",
                    stage->name.text, versioned, target->name);
        return;
    }
    bool is_known = pack_is_one_of(abi, KNOWN_BUILTINS);
    if (is_known &&
        pack_is_one_of(
            version, pack_is_one_of(abi, "onnx-genai.image-preprocess onnx-genai.audio-preprocess")
                         ? "1 2"
                         : "1"))
        return;
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_component_unknown_builtin,
                    (is_known ? stage->abi_version : stage->abi).span,
                    "component `%s` is the built-in `%s` version `%s`, which no known runtime has",
                    stage->name.text, abi, version);
    const char *nearest = is_known ? NULL : pack_declaration_nearest(checker, abi, KNOWN_BUILTINS);
    if (nearest)
        pack_diag_help(checker->sink, diag, "did you mean `%s`?", nearest);
}

static bool check_own_contract(struct pack_declaration_checker *checker,
                               const struct pack_stage *stage)
{
    bool same_id = pack_streq(stage->contract_id.text, stage->abi.text);
    if (!stage->contract_id.text ||
        (same_id && pack_streq(stage->contract_version.text, stage->abi_version.text)))
        return true;
    pack_report(
        checker->sink, &pack_rule_component_contract_differs,
        (same_id ? stage->contract_version : stage->contract_id).span,
        "component `%s` has the contract `%s` version `%s`, but is the built-in `%s` version "
        "`%s`",
        stage->name.text, stage->contract_id.text, stage->contract_version.text, stage->abi.text,
        stage->abi_version.text);
    return false;
}

static void check_overridable(struct pack_declaration_checker *checker,
                              const struct pack_stage *stage)
{
    const char *lack = stage->implementation != PACK_IMPL_ONNX ? "is not an `onnx` component"
                       : !stage->contract_id.text              ? "has no `contract`"
                                                               : NULL;
    if (stage->overridable && lack)
        pack_report(checker->sink, &pack_rule_component_not_overridable,
                    pack_declaration_key(stage->node, "application_overridable"),
                    "component `%s` is `application_overridable`, but %s", stage->name.text, lack);
}

void pack_check_declared_components(struct pack_declaration_checker *checker)
{
    const struct pack_node *listed =
        pack_node_path(checker->program->workflow, "manifest.adapter_abis");
    struct pack_map pins = {0};
    for (size_t i = 0; i < pack_node_map_size(listed); i++)
        pack_map_put(checker->arena, &pins, listed->keys[i]->text, listed->items[i]);
    PACK_EACH (stage, checker->program->components) {
        check_names(checker, stage);
        if (PACK_IS_BLAMED(checker->sink, stage))
            continue;
        check_overridable(checker, stage);
        if (stage->implementation == PACK_IMPL_BUILTIN) {
            if (check_pin(checker, stage, &pins) && check_own_contract(checker, stage))
                check_is_offered(checker, stage);
            else
                pack_declaration_fault(checker, stage);
        }
        if (stage->contract_id.text && !pack_declaration_is_faulty(checker, stage))
            pack_check_declared_contract(checker, stage);
    }
}
