/* Preprocessing programs, against the built-in that runs each and the values that it defines. */
#include "check/declarations/declarations.h"

#include "diag/rules/doc.def"
#include "diag/rules/preprocess.def"

struct media {
    struct pack_check *check;
    const char *kind, *abi;
    const struct pack_node *program, *results;
    const struct pack_preprocessing *lowered; /* whose results are parallel to those */
    const struct pack_stage *adapter;
    PACK_VEC(const struct pack_step *) calls;
    struct pack_map ports;    /* by the name that a result gives */
    struct pack_map contents; /* what a companion must hold, by name */
};

/* If `key` is missing only because it is misspelt, makes that warning the error. */
static bool blame_misspelling(struct pack_check *check, const struct pack_node *map,
                              const char *key)
{
    PACK_EACH_ENTRY (written, value, map) {
        if (!written->rejected || !pack_declaration_nearest(check, written->text, key))
            continue;
        PACK_EACH (diag, check->sink->diags) {
            if ((*diag)->rule == &pack_rule_doc_ignored_key &&
                (*diag)->span.offset == written->span.offset &&
                pack_streq((*diag)->span.file, written->span.file)) {
                (*diag)->severity = PACK_ERROR;
                return true;
            }
        }
    }
    return false;
}

static void report_result(const struct media *media, const struct pack_node *result,
                          const char *key, const char *fault)
{
    pack_report(media->check->sink, &pack_rule_preprocess_output_mismatch,
                pack_node_key_span(result, key), "output `%s` of `preprocessing.%s` %s",
                pack_node_text_at(result, "name"), media->kind, fault);
}

static void compare_contract(const struct media *media, size_t index, struct pack_name name,
                             const struct pack_contract *declared)
{
    struct pack_check *check = media->check;
    const struct pack_node *result = media->results->items[index];
    const struct pack_contract *given = media->lowered->results.items[index].contract;
    bool same_type = given->type.dtype == declared->type.dtype &&
                     given->type.rank == declared->type.rank &&
                     pack_declaration_same_axes(&given->type, &declared->type, given->type.rank);
    if ((same_type && pack_declaration_same_layout(given, declared)) ||
        PACK_IS_BLAMED(check->sink, declared))
        return;
    report_result(media, result, "contract",
                  same_type
                      ? pack_format(check->arena, "has another `batch_layout` than `%s`", name.text)
                      : pack_format(check->arena, "is %s, but `%s` is declared %s",
                                    pack_type_format(check->arena, &given->type), name.text,
                                    pack_type_format(check->arena, &declared->type)));
}

static bool check_result_form(const struct media *media, const struct pack_node *result)
{
    const char *dtype = pack_node_text_at(result, "dtype");
    const struct pack_node *contract = pack_node_get(result, "contract");
    const char *contract_dtype = pack_node_text_at(contract, "dtype");
    if (!contract && blame_misspelling(media->check, result, "contract"))
        return false;
    if (pack_node_bool(pack_node_get(result, "optional"), false))
        report_result(media, result, "optional",
                      "is `optional`, but a workflow value is always there");
    else if (!contract)
        report_result(media, result, "name", "has no `contract`");
    else if (!pack_streq(dtype, contract_dtype))
        report_result(media, result, "dtype",
                      pack_format(media->check->arena,
                                  "has the `dtype` %s, but its contract says %s", dtype,
                                  contract_dtype));
    else
        return true;
    return false;
}

static void check_result(const struct media *media, size_t index)
{
    const struct pack_node *result = media->results->items[index];
    struct pack_check *check = media->check;
    struct pack_name name = pack_node_name_at(result, "name");
    const struct pack_port *port = pack_map_get(&media->ports, name.text);
    const char *content = pack_map_get(&media->contents, name.text);
    if (content && !pack_streq(content, pack_node_text_at(result, "content")))
        report_result(media, result, "content",
                      pack_format(check->arena,
                                  "describes a packed level, so its `content` must be `%s`",
                                  content));
    if (!check_result_form(media, result))
        return;
    if (port)
        compare_contract(media, index, port->name, &port->contract);
    else if (pack_program_blame(check->program, check->sink, name.text))
        report_result(media, result, "name",
                      pack_format(check->arena,
                                  pack_streq(media->adapter->abi_version.text, "1")
                                      ? "is not a value that the step invoking `%s` defines"
                                      : "is not an output port of `%s`",
                                  media->adapter->name.text));
}

/* Version 1 names the values of its one call; later versions name ports, and are called freely. */
static bool check_calls(struct media *media)
{
    struct pack_check *check = media->check;
    const struct pack_stage *adapter = media->adapter;
    if (!pack_streq(adapter->abi_version.text, "1")) {
        media->ports = adapter->outputs.index;
        PACK_EACH (call, media->calls) {
            size_t unbound = adapter->outputs.count - (*call)->invoke.outputs.count;
            if (unbound && !pack_declaration_has_error_at(check, (*call)->span) &&
                !pack_declaration_has_error_at(check, (*call)->invoke.component_name.span))
                pack_report(check->sink, &pack_rule_preprocess_adapter_invalid, (*call)->span,
                            "this step leaves %zu output%s of `%s` unbound", unbound,
                            pack_plural(unbound), adapter->name.text);
        }
        return true;
    }
    if (media->calls.count != 1) {
        pack_report(check->sink, &pack_rule_preprocess_adapter_invalid,
                    media->calls.count ? media->calls.items[1]->span : adapter->name.span,
                    "`%s` is invoked %zu times, but a preprocessing program runs exactly once",
                    adapter->name.text, media->calls.count);
        return false;
    }
    PACK_EACH (binding, media->calls.items[0]->invoke.outputs) {
        if (binding->ref.name.text)
            pack_map_put(check->arena, &media->ports, binding->ref.name.text, binding->declared);
    }
    return true;
}

static void check_all_given(const struct media *media, const struct pack_invoke *call)
{
    struct pack_check *check = media->check;
    if (!pack_streq(media->adapter->abi_version.text, "1") || pack_declaration_has_errors(check))
        return;
    struct pack_map given = {0};
    PACK_EACH_ITEM (result, media->results)
        pack_map_add(check->arena, &given, pack_node_text_at(result, "name"));
    PACK_EACH (binding, call->outputs) {
        struct pack_name name = binding->ref.name;
        if (name.text && !pack_map_get(&given, name.text))
            pack_report(check->sink, &pack_rule_preprocess_output_mismatch, name.span,
                        "this step defines `%s`, but no output of `preprocessing.%s` has that name",
                        name.text, media->kind);
    }
}

static void check_adapter(struct media *media)
{
    struct pack_check *check = media->check;
    const struct pack_port *encoded = pack_map_get(&media->adapter->inputs.index, "encoded");
    if (!encoded ||
        ((encoded->contract.type.dtype != PACK_UINT8 || encoded->contract.type.rank != 1) &&
         !PACK_IS_BLAMED(check->sink, &encoded->contract)))
        pack_report(check->sink, &pack_rule_preprocess_adapter_invalid,
                    (encoded ? encoded->name : media->adapter->name).span,
                    "`%s` needs an input port `encoded` that is uint8 of rank 1",
                    media->adapter->name.text);
    PACK_EACH (step, check->program->all_steps) {
        bool is_invoke = (*step)->kind == PACK_STEP_INVOKE;
        if ((*step)->kind == PACK_STEP_BROKEN || (is_invoke && !(*step)->invoke.component))
            return;
        if (is_invoke && (*step)->invoke.component == media->adapter)
            PACK_APPEND(check->arena, media->calls, *step);
    }
    if ((!media->calls.count && check->program->workflow->has_rejected) || !check_calls(media))
        return;
    PACK_EACH_ITEM (result, media->results) {
        PACK_EACH_ITEM (level, pack_node_path(result, "contract.batch_layout.levels")) {
            pack_map_put(check->arena, &media->contents, pack_node_text_at(level, "offsets"),
                         "pack_offsets");
            pack_map_put(check->arena, &media->contents, pack_node_text_at(level, "owner"),
                         "pack_owner");
        }
    }
    size_t findings = check->sink->diags.count;
    for (size_t i = 0; i < media->lowered->results.count; i++)
        check_result(media, i);
    /* An output with the wrong name leaves a value without one, too. */
    if (check->sink->diags.count == findings && media->calls.count)
        check_all_given(media, &media->calls.items[0]->invoke);
}

static const struct pack_input *media_input_of(const struct media *media,
                                               const struct pack_node *result)
{
    const struct pack_input *input =
        pack_map_get(&media->check->program->input_index, pack_node_text_at(result, "name"));
    return input && (PACK_IS_BLAMED(media->check->sink, input) ||
                     pack_streq(input->role.text, "media"))
               ? input
               : NULL;
}

/* An audio program without a built-in: the runtime runs it to fill a `media` input. */
static void check_direct_result(const struct media *media, size_t index)
{
    const struct pack_node *result = media->results->items[index];
    const struct pack_input *input = media_input_of(media, result);
    if (!input)
        report_result(
            media, result, "name",
            "has no built-in to run it, so it must name a workflow input with the role `media`");
    else if (!pack_is_one_of(pack_node_text_at(result, "content"), "features audio_features"))
        report_result(media, result, "content",
                      "fills a `media` input, so it must hold `audio_features`");
    else if (check_result_form(media, result))
        compare_contract(media, index, input->self.name, &input->contract);
}

static void check_without_adapter(const struct media *media)
{
    struct pack_check *check = media->check;
    struct pack_span span = pack_node_key_span(pack_declared(check, "preprocessing"), media->kind);
    bool is_audio = pack_streq(media->kind, "audio");
    /* Below that version, this use has been reported as too new. */
    if (is_audio && (check->program->metadata->minor >= PACK_DIRECT_AUDIO_MINOR ||
                     media_input_of(media, pack_node_at(media->results, 0)))) {
        for (size_t i = 0; i < media->lowered->results.count; i++)
            check_direct_result(media, i);
    } else {
        pack_report(
            check->sink, &pack_rule_preprocess_unpaired, span,
            "no component runs `preprocessing.%s`: that takes an `adapter` with the ABI `%s`",
            media->kind, media->abi);
    }
}

/* False if that cannot be told, or has been reported. */
static bool find_adapter(struct media *media)
{
    struct pack_check *check = media->check;
    bool in_doubt = !check->program->components.count;
    PACK_EACH (stage, check->program->components) {
        in_doubt = in_doubt || PACK_IS_BLAMED(check->sink, stage) ||
                   (stage->implementation == PACK_IMPL_BUILTIN &&
                    pack_declaration_is_faulty(check, stage));
        if (!pack_streq(stage->abi.text, media->abi))
            continue;
        if (media->adapter && media->program) {
            pack_report(check->sink, &pack_rule_preprocess_unpaired, stage->abi.span,
                        "both `%s` and `%s` run `preprocessing.%s`; only one may",
                        media->adapter->name.text, stage->name.text, media->kind);
            return false;
        }
        media->adapter = stage;
    }
    return media->adapter ? !pack_declaration_is_faulty(check, media->adapter) : !in_doubt;
}

static void check_kind(struct pack_check *check, const char *kind,
                       const struct pack_preprocessing *lowered)
{
    const struct pack_node *section = pack_declared(check, "preprocessing");
    const struct pack_node *program = pack_node_get(section, kind);
    struct media media = {check,
                          kind,
                          pack_format(check->arena, "onnx-genai.%s-preprocess", kind),
                          program,
                          .results = pack_node_get(program, "outputs"),
                          lowered};
    if (section ? section->has_rejected : check->program->metadata->root->has_rejected)
        return;
    if (program)
        pack_check_declared_transforms(check, program, pack_streq(kind, "audio"));
    if (!check->program->workflow || !find_adapter(&media))
        return;
    if (program && media.adapter) {
        check_adapter(&media);
    } else if (program) {
        check_without_adapter(&media);
    } else if (media.adapter && !blame_misspelling(check, section, kind)) {
        pack_report(check->sink, &pack_rule_preprocess_unpaired, media.adapter->abi.span,
                    "component `%s` runs `preprocessing.%s`, which the document lacks",
                    media.adapter->name.text, kind);
    }
}

void pack_check_declared_preprocessing(struct pack_check *check)
{
    check_kind(check, "image", check->program->image);
    check_kind(check, "audio", check->program->audio);
    check_kind(check, "video", check->program->video);
}
