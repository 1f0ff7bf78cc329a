/* The capability lists, against what the structure needs and what the target offers. */
#include "program/capabilities.h"

#include "check/declarations/checker.h"
#include "runtime/target.h"

#include "diag/rules/capability.def"
#include "doc/suggest.h"

struct lists {
    struct pack_declaration_checker *checker;
    const struct pack_node *catalogue;
    struct pack_needs needs;
    struct pack_map needed, listed, offered;
    struct pack_map settled; /* listed names that a finding has dealt with */
};

/* From 1.5 on, an output's `family` says the same, and readers refuse the capability. */
static bool is_superseded(const struct lists *lists, const char *name)
{
    return lists->checker->metadata->minor >= 5 && pack_streq(name, "streaming_emit");
}

static void report_missing(struct lists *lists, const struct pack_need *need)
{
    struct pack_declaration_checker *checker = lists->checker;
    const struct pack_node *manifest = pack_node_get(checker->program->workflow, "manifest");
    struct pack_diag *diag =
        pack_report(checker->sink, &pack_rule_capability_missing, need->span,
                    "%s needs the capability `%s`, which `manifest.capabilities` does not list",
                    need->reason, need->name);
    pack_diag_help(checker->sink, diag, "add `%s` to the list", need->name);
    PACK_EACH (listed, checker->program->capabilities) {
        struct pack_suggestion nearest = {.wanted = listed->text};
        pack_suggest_offer(&nearest, need->name);
        if (!nearest.best || pack_node_key(lists->catalogue, listed->text))
            continue;
        pack_map_add(checker->arena, &lists->settled, listed->text);
        pack_diag_relate(checker->sink, diag, listed->span, "the list has `%s`", listed->text);
        pack_diag_help(checker->sink, diag, "did you mean `%s` there?", need->name);
        if (pack_suggestion_is_sure(&nearest))
            pack_diag_edit(checker->sink, diag, listed->span, "%s", need->name);
        return;
    }
    diag->subject.name = need->name;
    pack_diag_relate(checker->sink, diag, pack_declaration_key(manifest, "capabilities"),
                     "the list is here");
}

static void check_complete(struct lists *lists)
{
    struct pack_declaration_checker *checker = lists->checker;
    const struct pack_node *workflow = checker->program->workflow;
    struct pack_strings names = {0};
    if (!pack_declaration_is_intact(pack_node_get(workflow, "manifest")))
        return;
    PACK_EACH (need, lists->needs) {
        if (pack_map_get(&lists->listed, need->name) || is_superseded(lists, need->name))
            continue;
        if (lists->listed.count)
            report_missing(lists, need);
        PACK_APPEND(checker->arena, names, need->name);
    }
    if (lists->listed.count || !names.count)
        return;
    struct pack_buffer subject = {.arena = checker->arena};
    PACK_EACH (name, names)
        pack_buffer_printf(&subject, "%s%s", subject.length ? " " : "", *name);
    pack_report(checker->sink, &pack_rule_capability_missing,
                pack_declaration_key(workflow, "manifest"),
                "`manifest.capabilities` lists nothing, but the workflow needs %s",
                pack_quote_list(checker->arena, &names, names.count))
        ->subject.name = subject.data;
}

static void report_unknown(struct lists *lists, struct pack_name name)
{
    struct pack_sink *sink = lists->checker->sink;
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_capability_unknown, name.span,
                    "`%s` is not a capability that the format defines", name.text);
    pack_diag_suggest_key(sink, diag, name.text, lists->catalogue);
}

static struct pack_diag *report_not_offered(const struct lists *lists, const char *name,
                                            struct pack_span span, const char *reason)
{
    return pack_report(lists->checker->sink, &pack_rule_capability_not_offered, span,
                       "%s needs the capability `%s`, which target `%s` does not offer", reason,
                       name, lists->checker->check->options->target->name);
}

static bool has_offer(const struct lists *lists)
{
    const struct pack_target *target = lists->checker->check->options->target;
    return target && target->capabilities;
}

/* A listed capability that the structure does not need. */
static void check_extra(struct lists *lists, struct pack_name name, bool is_required)
{
    struct pack_declaration_checker *checker = lists->checker;
    if (!name.text || pack_map_get(&lists->needed, name.text) ||
        !pack_map_add(checker->arena, &lists->settled, name.text))
        return;
    const struct pack_node *entry = pack_node_get(lists->catalogue, name.text);
    bool is_derived = pack_node_get(entry, "derived") != NULL;
    bool is_offered = pack_map_get(&lists->offered, name.text) != NULL;
    if (has_offer(lists) && !is_offered && (is_required || !is_derived))
        report_not_offered(lists, name.text, name.span, "the pack says that it");
    else if (!entry && !is_offered)
        report_unknown(lists, name);
    else if (!pack_node_get(checker->root, "pipeline") && !is_offered &&
             !pack_node_get(entry, "bare_decoder"))
        pack_report(checker->sink, &pack_rule_capability_needs_workflow, name.span,
                    "the loader of packs without a workflow does not have the capability `%s`",
                    name.text);
    else if (is_derived && pack_declaration_is_intact(checker->program->workflow))
        pack_report(checker->sink, &pack_rule_capability_unneeded, name.span,
                    "nothing in the workflow needs the capability `%s`", name.text);
}

void pack_check_declared_capabilities(struct pack_declaration_checker *checker)
{
    const struct pack_node *required = pack_node_get(checker->root, "required_capabilities");
    enum pack_dialect dialect = checker->metadata->dialect;
    struct lists lists = {.checker = checker,
                          .catalogue = pack_capability_catalogue(checker->arena),
                          .needs = pack_program_needs(checker->program)};
    PACK_EACH (listed, checker->program->capabilities)
        pack_map_add(checker->arena, &lists.listed, listed->text);
    if (has_offer(&lists)) {
        PACK_EACH (offered, *checker->check->options->target->capabilities)
            pack_map_add(checker->arena, &lists.offered, *offered);
    }
    PACK_EACH (need, lists.needs) {
        pack_map_add(checker->arena, &lists.needed, need->name);
        if (has_offer(&lists) && !pack_map_get(&lists.offered, need->name))
            report_not_offered(&lists, need->name, need->span, need->reason);
    }
    if (lists.needs.count)
        pack_count_checked(checker->sink, "capabilities", lists.needs.count);
    if (dialect == PACK_DIALECT_C)
        return;
    check_complete(&lists);
    for (size_t i = 0; i < pack_node_list_size(required); i++)
        check_extra(&lists, pack_node_name(required->items[i]), true);
    PACK_EACH (listed, checker->program->capabilities)
        check_extra(&lists, *listed, false);
}
