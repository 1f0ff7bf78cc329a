/* The capability lists, against what the structure needs and what the target offers. */
#include "program/capabilities.h"

#include "check/declarations/declarations.h"
#include "runtime/target.h"

#include "diag/rules/capability.def"
#include "doc/suggest.h"

struct lists {
    struct pack_check *check;
    const struct pack_node *catalogue;
    struct pack_needs needs;
    struct pack_map needed, listed, offered;
    struct pack_map handled; /* listed names that a finding has dealt with */
};

/* From 1.5 on, an output's `family` says the same, and readers refuse the capability. */
static bool is_superseded(const struct lists *lists, const char *name)
{
    return lists->check->program->metadata->minor >= 5 && pack_streq(name, "streaming_emit");
}

static void report_missing(struct lists *lists, const struct pack_need *need)
{
    struct pack_check *check = lists->check;
    const struct pack_node *manifest = pack_node_get(check->program->workflow, "manifest");
    struct pack_diag *diag =
        pack_report(check->sink, &pack_rule_capability_missing, need->span,
                    "%s needs the capability `%s`, which `manifest.capabilities` does not list",
                    need->reason, need->name);
    pack_diag_help(check->sink, diag, "add `%s` to the list", need->name);
    PACK_EACH (listed, check->program->capabilities) {
        struct pack_suggestion nearest = {.wanted = listed->text};
        pack_suggest_offer(&nearest, need->name);
        if (!nearest.best || pack_node_key(lists->catalogue, listed->text))
            continue;
        pack_map_add(check->arena, &lists->handled, listed->text);
        pack_diag_relate(check->sink, diag, listed->span, "the list has `%s`", listed->text);
        pack_diag_help(check->sink, diag, "did you mean `%s` there?", need->name);
        if (pack_suggestion_is_sure(&nearest))
            pack_diag_edit(check->sink, diag, listed->span, "%s", need->name);
        return;
    }
    diag->subject.name = need->name;
    pack_diag_relate(check->sink, diag, pack_node_key_span(manifest, "capabilities"),
                     "the list is here");
}

static void check_complete(struct lists *lists)
{
    struct pack_check *check = lists->check;
    const struct pack_node *workflow = check->program->workflow;
    struct pack_strings names = {0};
    if (!pack_declaration_is_intact(pack_node_get(workflow, "manifest")))
        return;
    PACK_EACH (need, lists->needs) {
        if (pack_map_get(&lists->listed, need->name) || is_superseded(lists, need->name))
            continue;
        if (lists->listed.count)
            report_missing(lists, need);
        PACK_APPEND(check->arena, names, need->name);
    }
    if (lists->listed.count || !names.count)
        return;
    struct pack_buffer subject = {.arena = check->arena};
    PACK_EACH (name, names)
        pack_buffer_printf(&subject, "%s%s", subject.length ? " " : "", *name);
    pack_report(check->sink, &pack_rule_capability_missing,
                pack_node_key_span(workflow, "manifest"),
                "`manifest.capabilities` lists nothing, but the workflow needs %s",
                pack_quote_list(check->arena, &names, names.count))
        ->subject.name = subject.data;
}

static void report_not_offered(const struct lists *lists, const char *name, struct pack_span span,
                               const char *reason)
{
    pack_report(lists->check->sink, &pack_rule_capability_not_offered, span,
                "%s needs the capability `%s`, which target `%s` does not offer", reason, name,
                lists->check->options->target->name);
}

static bool has_offer(const struct lists *lists)
{
    const struct pack_target *target = lists->check->options->target;
    return target && target->capabilities;
}

/* A listed capability that the structure does not need. */
static void check_extra(struct lists *lists, struct pack_name name, bool is_required)
{
    struct pack_check *check = lists->check;
    if (!name.text || pack_map_get(&lists->needed, name.text) ||
        !pack_map_add(check->arena, &lists->handled, name.text))
        return;
    const struct pack_node *entry = pack_node_get(lists->catalogue, name.text);
    bool is_derived = pack_node_get(entry, "derived") != NULL;
    bool is_offered = pack_map_get(&lists->offered, name.text) != NULL;
    if (has_offer(lists) && !is_offered && (is_required || !is_derived))
        report_not_offered(lists, name.text, name.span, "the pack says that it");
    else if (!entry && !is_offered)
        pack_diag_suggest_key(check->sink,
                              pack_report(check->sink, &pack_rule_capability_unknown, name.span,
                                          "`%s` is not a capability that the format defines",
                                          name.text),
                              name.text, lists->catalogue);
    else if (!pack_declared(check, "pipeline") && !is_offered &&
             !pack_node_get(entry, "bare_decoder"))
        pack_report(check->sink, &pack_rule_capability_needs_workflow, name.span,
                    "the loader of packs without a workflow does not have the capability `%s`",
                    name.text);
    else if (is_derived && pack_declaration_is_intact(check->program->workflow))
        pack_report(check->sink, &pack_rule_capability_unneeded, name.span,
                    "nothing in the workflow needs the capability `%s`", name.text);
}

void pack_check_declared_capabilities(struct pack_check *check)
{
    struct lists lists = {.check = check,
                          .catalogue = pack_capability_catalogue(check->arena),
                          .needs = pack_program_needs(check->program)};
    PACK_EACH (listed, check->program->capabilities)
        pack_map_add(check->arena, &lists.listed, listed->text);
    if (has_offer(&lists)) {
        PACK_EACH (offered, *check->options->target->capabilities)
            pack_map_add(check->arena, &lists.offered, *offered);
    }
    PACK_EACH (need, lists.needs) {
        pack_map_add(check->arena, &lists.needed, need->name);
        if (has_offer(&lists) && !pack_map_get(&lists.offered, need->name))
            report_not_offered(&lists, need->name, need->span, need->reason);
    }
    if (lists.needs.count)
        pack_count_checked(check->sink, "capabilities", lists.needs.count);
    if (check->program->metadata->dialect == PACK_DIALECT_C)
        return;
    check_complete(&lists);
    PACK_EACH_ITEM (name, pack_declared(check, "required_capabilities"))
        check_extra(&lists, pack_node_name(name), true);
    PACK_EACH (listed, check->program->capabilities)
        check_extra(&lists, *listed, false);
}
