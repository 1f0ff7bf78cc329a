#include "render/outcome.h"

#include <string.h>

#include "base/option.h"
#include "base/path.h"
#include "edit/remedies.h"
#include "render/rules.h"
#include "store/hub/hub.h"

struct builder {
    struct pack_arena *arena;
    struct pack_store *store; /* NULL for a broken archive */
    const char *given;        /* the pack's path */
    const char *prefix;       /* what goes before a file's path inside the pack */
    const char *anchor;       /* the file on disk that stands for the whole pack */
    const char *option_prefix;
    struct pack_remedy_finder *remedies;
};

/* The length of the longest selector that covers the rule, or 0. */
static size_t best_match(const struct pack_strings *selectors, const struct pack_rule *rule)
{
    size_t best = 0;
    PACK_EACH (selector, *selectors) {
        if (pack_rule_matches(rule, *selector) && strlen(*selector) > best)
            best = strlen(*selector);
    }
    return best;
}

/* The more specific selector decides, and `ignore` wins a tie. */
bool pack_filter_shows(const struct pack_filter *filter, const struct pack_rule *rule)
{
    size_t ignored = best_match(&filter->ignore, rule);
    return filter->select.count ? best_match(&filter->select, rule) > ignored : !ignored;
}

static const char *prefix_of(const struct builder *builder)
{
    const char *path = builder->given;
    while (pack_starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    size_t length = strlen(path);
    const struct pack_file *named = builder->store ? pack_store_named_file(builder->store) : NULL;
    if (named && pack_ends_with(path, named->path))
        return pack_strndup(builder->arena, path, length - strlen(named->path));
    if (named) /* the pack is the folder above the working directory */
        return pack_format(builder->arena, "%.*s../", (int)(pack_path_name(path) - path), path);
    if (!length || pack_streq(path, "."))
        return "";
    while (length && path[length - 1] == '/')
        length--;
    return pack_format(builder->arena, "%.*s/", (int)length, path);
}

static const char *joined(const struct builder *builder, const char *file)
{
    return pack_format(builder->arena, "%s%s", builder->prefix, file);
}

static bool is_on_disk(const struct builder *builder, const struct pack_file *file)
{
    return file && file->kind == PACK_FILE_REGULAR && !pack_store_is_archive(builder->store);
}

/* Code review tools attach a finding to a file, and show none that names a folder. */
static const char *anchor_of(const struct builder *builder, const struct pack_inventory *inventory)
{
    if (!inventory)
        return builder->given;
    PACK_EACH (unit, inventory->units) {
        const struct pack_file *manifests[] = {(*unit)->metadata, (*unit)->genai_config,
                                               (*unit)->config};
        for (size_t i = 0; i < PACK_COUNT_OF(manifests); i++) {
            if (is_on_disk(builder, manifests[i]))
                return joined(builder, manifests[i]->path);
        }
    }
    return builder->given;
}

static const char *copied(const struct builder *builder, const char *text)
{
    return text ? pack_strdup(builder->arena, text) : NULL;
}

static const char *spelt(const struct builder *builder, const char *message)
{
    return pack_spell_options(builder->arena, message, builder->option_prefix);
}

static struct pack_place place_of(const struct builder *builder, struct pack_span span,
                                  const char *label)
{
    struct pack_place place = {.span = span, .path = builder->given, .on_disk = builder->anchor};
    place.span.file = copied(builder, span.file);
    place.label = spelt(builder, label);
    if (!span.file || pack_streq(span.file, ".") || !builder->store)
        return place;
    place.path = joined(builder, span.file);
    place.in_place =
        is_on_disk(builder, pack_file_find(pack_store_root(builder->store), span.file));
    place.on_disk = place.in_place ? place.path : builder->anchor;
    return place;
}

static struct pack_finding finding_of(const struct builder *builder, const struct pack_diag *diag)
{
    const struct pack_rule *rule =
        pack_rule_spell(builder->arena, diag->rule, builder->option_prefix);
    struct pack_finding finding = {
        .rule = rule,
        .severity = diag->severity,
        .message = spelt(builder, diag->message),
        .help = diag->help ? spelt(builder, diag->help) : rule->remedy,
        .place = place_of(builder, diag->span, NULL),
        .more = diag->more,
    };
    PACK_EACH (related, diag->related) {
        struct pack_place place = place_of(builder, related->span, related->message);
        PACK_APPEND(builder->arena, finding.related, place);
    }
    struct pack_edits edits = pack_find_remedy(builder->remedies, diag).edits;
    PACK_EACH (edit, edits) {
        struct pack_finding_edit copy = {place_of(builder, edit->span, NULL),
                                         copied(builder, edit->text)};
        PACK_APPEND(builder->arena, finding.edits, copy);
    }
    return finding;
}

static void request_excerpt(struct pack_arena *arena, struct pack_excerpt_requests *requests,
                            struct pack_place *place)
{
    if (place->span.file && place->span.line)
        PACK_APPEND(arena, *requests, (struct pack_excerpt_request){place->span, &place->excerpt});
}

static void add_excerpts(const struct builder *builder, struct pack_outcome *outcome)
{
    struct pack_excerpt_requests requests = {0};
    PACK_EACH (finding, outcome->findings) {
        request_excerpt(builder->arena, &requests, &finding->place);
        PACK_EACH (related, finding->related)
            request_excerpt(builder->arena, &requests, related);
    }
    pack_excerpts_read(builder->arena, builder->store, &requests);
}

static void add_findings(const struct builder *builder, struct pack_outcome *outcome,
                         const struct pack_sink *found, const struct pack_filter *filter)
{
    struct pack_sink shown = {0};
    PACK_EACH (diag, found->diags) {
        if (pack_filter_shows(filter, (*diag)->rule))
            PACK_APPEND(builder->arena, shown.diags, *diag);
        else
            outcome->hidden += 1 + (*diag)->more;
    }
    pack_sink_sort(&shown);
    PACK_EACH (diag, shown.diags) {
        struct pack_finding finding = finding_of(builder, *diag);
        finding.fails = finding.severity >= (filter->strict ? PACK_WARNING : PACK_ERROR);
        outcome->status = finding.fails ? PACK_INVALID : outcome->status;
        PACK_APPEND(builder->arena, outcome->findings, finding);
        outcome->counts[finding.severity] += 1 + finding.more;
        outcome->mendable += finding.edits.count > 0;
    }
    if (builder->store)
        add_excerpts(builder, outcome);
}

struct pack_outcome pack_outcome_of(struct pack_arena *arena,
                                    const struct pack_validation *validation,
                                    const struct pack_filter *filter, const char *option_prefix)
{
    const struct pack_inventory *inventory = validation->inventory;
    const struct pack_sink *sink = &validation->sink;
    struct builder builder = {.arena = arena, .store = inventory ? inventory->store : NULL};
    builder.option_prefix = option_prefix;
    builder.given = copied(&builder, validation->path);
    builder.prefix = prefix_of(&builder);
    builder.anchor = anchor_of(&builder, inventory);

    struct pack_outcome outcome = {.path = builder.given};
    outcome.revision = builder.store ? copied(&builder, pack_hub_commit(builder.store)) : NULL;
    struct pack_arena *scratch = pack_arena_child(arena);
    builder.remedies = pack_remedy_finder_create(scratch, validation);
    add_findings(&builder, &outcome, sink, filter);
    pack_arena_destroy(scratch);
    PACK_EACH (tally, sink->checked) {
        struct pack_tally copy = {copied(&builder, tally->what), tally->count};
        PACK_APPEND(arena, outcome.checked, copy);
    }
    PACK_EACH (entry, sink->unchecked) {
        struct pack_unchecked copy = {spelt(&builder, entry->what), spelt(&builder, entry->reason)};
        PACK_APPEND(arena, outcome.unchecked, copy);
    }
    if (outcome.status == PACK_OK && sink->undetermined)
        outcome.status = PACK_UNSUPPORTED;
    return outcome;
}

const char *pack_outcome_verdict(const struct pack_outcome *outcome)
{
    return outcome->status == PACK_OK        ? "valid"
           : outcome->status == PACK_INVALID ? "invalid"
                                             : "undetermined";
}

enum pack_status pack_outcomes_status(struct pack_outcomes outcomes)
{
    static const int rank[] = {[PACK_UNSUPPORTED] = 1, [PACK_INVALID] = 2, [PACK_FAILED] = 3};
    enum pack_status worst = PACK_OK;
    PACK_EACH (outcome, outcomes) {
        if (rank[outcome->status] > rank[worst])
            worst = outcome->status;
    }
    return worst;
}

const char *pack_finding_message(struct pack_arena *arena, const struct pack_finding *finding)
{
    if (!finding->more)
        return finding->message;
    return pack_format(arena, "%s (and %zu more like it)", finding->message, finding->more);
}

const char *pack_place_name(struct pack_arena *arena, const struct pack_place *place)
{
    if (!place->span.line)
        return place->path;
    return pack_format(arena, "%s:%u:%u", place->path, place->span.line,
                       place->span.column ? place->span.column : 1);
}
