/* The pack as a whole, and whatever in it no manifest has named. */
#include "check/layout/layout.h"

#include "base/option.h"
#include "check/digests.h"
#include "diag/rules/archive.def"
#include "diag/rules/file.def"
#include "diag/rules/layout.def"
#include "diag/rules/limit.def"
#include "discover/state_layout.h"

static void report_store_problems(struct pack_check *check)
{
    struct pack_problems problems = pack_store_problems(check->inventory->store);
    PACK_EACH (problem, problems) {
        bool whole = pack_streq(problem->span.file, ".");
        if (!whole && !pack_check_first_report(check, problem->span.file))
            continue;
        const struct pack_rule *rule = &pack_rule_archive_entry_outside;
        if (problem->kind == PACK_PROBLEM_LIMIT)
            rule = &pack_rule_limit_exceeded;
        else if (problem->kind == PACK_PROBLEM_UNREADABLE)
            rule = &pack_rule_file_unreadable;
        if (whole) {
            pack_report(check->sink, rule, PACK_NO_CLAIM, "%s", problem->message);
            continue;
        }
        struct pack_diag *diag = pack_report_problem(check->sink, rule, problem, PACK_NO_CLAIM);
        if (problem->kind == PACK_PROBLEM_UNREADABLE) {
            diag->severity = PACK_WARNING; /* nothing is known to need what is in it */
            pack_not_checked(check->sink, problem->span.file, "%s", problem->message);
        }
    }
}

/* Links that nothing relies on do not stop the pack from loading, but a copy of it fails on them.
 */
static void check_entries(struct pack_check *check, const struct pack_folder *folder)
{
    struct pack_files entries = pack_file_list(folder->directory);
    PACK_EACH (item, entries) {
        struct pack_file *entry = *item;
        if (entry->kind == PACK_FILE_REGULAR)
            pack_check_blob(check, entry);
        if ((entry->kind != PACK_FILE_DANGLING && entry->kind != PACK_FILE_OUTSIDE) ||
            pack_is_named(check->inventory, entry))
            continue;
        size_t before = check->sink->diags.count;
        pack_require_file(check, entry, PACK_NO_CLAIM, "which nothing names");
        if (check->sink->diags.count > before) {
            check->sink->diags.items[before]->severity = PACK_WARNING;
            check->sink->diags.items[before]->help = NULL;
        }
    }
}

static bool any_entry(const struct pack_inventory *inventory, bool (*test)(struct pack_file *))
{
    PACK_EACH (folder, inventory->folders) {
        struct pack_files entries = pack_file_list((*folder)->directory);
        PACK_EACH (entry, entries) {
            if (test(*entry))
                return true;
        }
    }
    return false;
}

/* That document is checked even with no weights beside it. */
static bool is_state_layout(struct pack_file *file)
{
    return pack_streq(file->name, PACK_STATE_LAYOUT_FILE);
}

static bool is_model_file(struct pack_file *file)
{
    return pack_file_has_suffix(file, ".onnx") || pack_file_has_suffix(file, ".safetensors") ||
           pack_file_has_suffix(file, ".q4nx") || pack_file_has_suffix(file, ".fconst") ||
           pack_file_has_suffix(file, ".ort");
}

/* An empty pack is reported only if nothing else explains it. */
static bool may_be_empty(const struct pack_check *check)
{
    return check->sink->undetermined || pack_sink_count(check->sink, PACK_ERROR) ||
           any_entry(check->inventory, is_state_layout);
}

static void report_no_components(struct pack_check *check)
{
    pack_report(check->sink, &pack_rule_layout_no_components, PACK_NO_CLAIM,
                "no components were found; looked for " PACK_SOUGHT);
}

static void require_a_document(struct pack_check *check)
{
    const struct pack_inventory *inventory = check->inventory;
    PACK_EACH (unit, inventory->units) {
        if ((*unit)->metadata || (*unit)->genai_config)
            return;
    }
    if (inventory->packages.count || may_be_empty(check))
        return;
    if (!any_entry(inventory, is_model_file)) {
        report_no_components(check);
        return;
    }
    pack_report(check->sink, &pack_rule_layout_no_documents, PACK_NO_CLAIM,
                "there is no `inference_metadata.yaml` or `genai_config.json`, so " PACK_OPTION(
                    metadata_only) " "
                                   "checked nothing");
    check->sink->undetermined = true;
}

static void check_parts(struct pack_check *check)
{
    PACK_EACH (part, check->inventory->parts) {
        if ((*part)->status == PACK_PART_NOT_A_COMPONENT)
            continue;
        check->unit = (*part)->unit;
        pack_check_part(check, *part);
        pack_count_checked(check->sink, "components", 1);
    }
    check->unit = NULL;
}

void pack_check_layout(struct pack_check *check)
{
    const struct pack_inventory *inventory = check->inventory;
    PACK_EACH (manifest, inventory->packages)
        pack_check_package(check, *manifest);
    if (check->options->metadata_only) {
        report_store_problems(check);
        require_a_document(check);
        return;
    }
    PACK_EACH (folder, inventory->folders)
        pack_check_decision_folder(check, (*folder)->directory);
    check_parts(check);
    report_store_problems(check);
    if (pack_store_is_beyond_limit(inventory->store))
        return;
    PACK_EACH (entry, inventory->caches)
        pack_check_cache_entry(check, *entry);
    PACK_EACH (folder, inventory->folders) {
        check_entries(check, *folder);
        pack_check_overlooked(check, *folder);
    }
    pack_check_shared_data(check);
    if (!pack_component_count(inventory) && !may_be_empty(check))
        report_no_components(check);
    pack_check_arrangement(check);
    pack_check_digests(check);
}
