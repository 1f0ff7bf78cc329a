/* Findings as SARIF 2.1.0, in the shape that GitHub code scanning takes. */
#include <string.h>

#include "base/text.h"
#include "render/findings/annotation.h"
#include "render/findings/formats.h"
#include "render/json.h"
#include "store/digest.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

struct log {
    struct pack_arena *arena;
    json_t *rules, *results, *notifications;
    struct pack_map rule_index; /* id to its place in `rules`, once it has a result */
    struct pack_map seen;       /* how many results each identity has had */
};

static json_t *add_object(const struct log *log, json_t *parent, const char *key)
{
    return pack_json_set(log->arena, parent, key, json_object());
}

static json_t *push_object(const struct log *log, json_t *array)
{
    return pack_json_append(log->arena, array, json_object());
}

/* In a message, `{0}` is a placeholder and `[text](target)` a link. */
static void set_message(const struct log *log, json_t *parent, const char *text)
{
    struct pack_buffer literal = {.arena = log->arena};
    for (; *text; text++) {
        pack_buffer_putc(&literal, *text);
        if (*text == '{' || *text == '}')
            pack_buffer_putc(&literal, *text);
        else if (pack_starts_with(text, "]("))
            pack_buffer_putc(&literal, ' ');
    }
    pack_json_set_text(log->arena, add_object(log, parent, "message"), "text",
                       pack_buffer_text(&literal));
}

static const char *uri_of(struct pack_arena *arena, const char *path)
{
    struct pack_buffer uri = {.arena = arena};
    pack_buffer_puts(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        if (strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/", *path))
            pack_buffer_putc(&uri, *path);
        else
            pack_buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return pack_buffer_text(&uri);
}

static json_t *add_location(const struct log *log, json_t *list, const struct pack_place *place)
{
    struct pack_annotation_place at = pack_annotation_place_of(log->arena, place);
    json_t *location = push_object(log, list);
    json_t *physical = add_object(log, location, "physicalLocation");
    pack_json_set_text(log->arena, add_object(log, physical, "artifactLocation"), "uri",
                       uri_of(log->arena, at.path));
    json_t *region = add_object(log, physical, "region");
    pack_json_set_count(log->arena, region, "startLine", at.line);
    pack_json_set_count(log->arena, region, "startColumn", at.column);
    pack_json_set_count(log->arena, region, "endLine", at.line);
    pack_json_set_count(log->arena, region, "endColumn", at.end_column);
    return location;
}

static void describe_rule(const struct log *log, const struct pack_rule *rule)
{
    struct pack_arena *arena = log->arena;
    json_t *object = push_object(log, log->rules);
    pack_json_set_text(arena, object, "id", rule->id);
    pack_json_set_text(arena, add_object(log, object, "shortDescription"), "text", rule->summary);
    pack_json_set_text(arena, add_object(log, object, "fullDescription"), "text", rule->reason);
    json_t *help = add_object(log, object, "help");
    pack_json_set_text(
        arena, help, "text",
        pack_format(arena, "%s\n\nExample:\n%s\n\n%s", rule->reason, rule->example, rule->remedy));
    pack_json_set_text(
        arena, help, "markdown",
        pack_format(arena, "%s\n\n```\n%s\n```\n\n%s", rule->reason, rule->example, rule->remedy));
    pack_json_set_text(arena, add_object(log, object, "defaultConfiguration"), "level",
                       pack_severity_name(rule->severity));
}

static size_t index_of_rule(struct log *log, const struct pack_rule *rule)
{
    size_t *index = pack_map_get(&log->rule_index, rule->id);
    if (!index) {
        index = PACK_NEW(log->arena, size_t);
        *index = json_array_size(log->rules);
        pack_map_put(log->arena, &log->rule_index, rule->id, index);
        describe_rule(log, rule);
    }
    return *index;
}

/* Code scanning follows a finding from commit to commit by this. It rests on the rule, the file and
 * the message without its numbers, so it outlasts moved lines and changed sizes. Findings that
 * differ in nothing else are numbered in order. */
static const char *fingerprint_of(struct log *log, const struct pack_finding *finding)
{
    struct pack_arena *arena = log->arena;
    const struct pack_place *place = &finding->place;
    struct pack_buffer identity = {.arena = arena};
    pack_buffer_printf(&identity, "%s\n%s\n%s\n", finding->rule->id,
                       pack_annotation_place_of(arena, place).path,
                       place->span.file ? place->span.file : "");
    bool in_name = false;
    for (const char *at = finding->message; *at; at++) {
        in_name ^= *at == '`';
        if (in_name || !strchr(PACK_DIGITS, *at))
            pack_buffer_putc(&identity, *at);
    }
    const char *digest = pack_digest_bytes(arena, PACK_SHA256, pack_text_in(&identity));
    size_t *count = pack_map_get(&log->seen, digest);
    if (!count)
        pack_map_put(arena, &log->seen, digest, count = PACK_NEW(arena, size_t));
    return pack_format(arena, "%.32s:%zu", digest, ++*count);
}

static void add_replacement(const struct log *log, json_t *list,
                            const struct pack_finding_edit *edit)
{
    json_t *replacement = push_object(log, list);
    json_t *region = add_object(log, replacement, "deletedRegion");
    pack_json_set_count(log->arena, region, "byteOffset", edit->place.span.offset);
    pack_json_set_count(log->arena, region, "byteLength", edit->place.span.size);
    pack_json_set_text(log->arena, add_object(log, replacement, "insertedContent"), "text",
                       edit->text);
}

static void add_fix(const struct log *log, json_t *result, const struct pack_finding *finding)
{
    struct pack_arena *arena = log->arena;
    if (!finding->edits.count || !finding->edits.items->place.in_place)
        return;
    json_t *fix = push_object(log, pack_json_set(arena, result, "fixes", json_array()));
    pack_json_set_text(arena, add_object(log, fix, "description"), "text",
                       "the edit of `pack fix`");
    json_t *changes = pack_json_set(arena, fix, "artifactChanges", json_array()), *list = NULL;
    PACK_EACH (edit, finding->edits) {
        if (!list || !pack_streq(edit->place.path, edit[-1].place.path)) {
            json_t *change = push_object(log, changes);
            pack_json_set_text(arena, add_object(log, change, "artifactLocation"), "uri",
                               uri_of(arena, pack_annotation_place_of(arena, &edit->place).path));
            list = pack_json_set(arena, change, "replacements", json_array());
        }
        add_replacement(log, list, edit);
    }
}

static void add_result(struct log *log, const struct pack_finding *finding)
{
    struct pack_arena *arena = log->arena;
    json_t *result = push_object(log, log->results);
    pack_json_set_text(arena, result, "ruleId", finding->rule->id);
    pack_json_set_count(arena, result, "ruleIndex", index_of_rule(log, finding->rule));
    pack_json_set_text(arena, result, "level", pack_severity_name(finding->severity));
    const char *text =
        pack_annotation_text(arena, &finding->place, pack_finding_message(arena, finding));
    if (finding->help != finding->rule->remedy)
        text = pack_format(arena, "%s; help: %s", text, pack_inert(arena, finding->help));
    set_message(log, result, text);
    add_location(log, pack_json_set(arena, result, "locations", json_array()), &finding->place);
    pack_json_set_text(arena, add_object(log, result, "partialFingerprints"), "packFinding/v1",
                       fingerprint_of(log, finding));
    add_fix(log, result, finding);
    if (!finding->related.count)
        return;
    json_t *others = pack_json_set(arena, result, "relatedLocations", json_array());
    PACK_EACH (related, finding->related) {
        json_t *location = add_location(log, others, related);
        pack_json_set_count(arena, location, "id", json_array_size(others));
        set_message(log, location, pack_annotation_text(arena, related, related->label));
    }
}

static void notify(const struct log *log, const char *level, const char *text)
{
    json_t *notification = push_object(log, log->notifications);
    pack_json_set_text(log->arena, notification, "level", level);
    set_message(log, notification, pack_inert(log->arena, text));
}

static void add_pack(struct log *log, const struct pack_outcome *outcome)
{
    PACK_EACH (finding, outcome->findings)
        add_result(log, finding);
    if (outcome->failure)
        notify(log, "error", outcome->failure);
    PACK_EACH (entry, outcome->unchecked)
        notify(log, outcome->status == PACK_UNSUPPORTED ? "warning" : "note",
               pack_format(log->arena, "%s: not checked: %s (%s)", outcome->path, entry->what,
                           entry->reason));
}

void pack_render_sarif(const struct pack_rendering *rendering, struct pack_outcomes outcomes)
{
    struct pack_arena *arena = rendering->arena;
    struct log log = {.arena = arena};
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "$schema", SARIF_SCHEMA);
    pack_json_set_text(arena, root, "version", "2.1.0");
    json_t *run = push_object(&log, pack_json_set(arena, root, "runs", json_array()));
    json_t *driver = add_object(&log, add_object(&log, run, "tool"), "driver");
    pack_json_set_text(arena, driver, "name", "pack");
    pack_json_set_text(arena, driver, "semanticVersion", PACK_VERSION);
    log.rules = pack_json_set(arena, driver, "rules", json_array());
    pack_json_set_text(arena, run, "columnKind", "unicodeCodePoints");
    log.results = pack_json_set(arena, run, "results", json_array());

    json_t *invocation = push_object(&log, pack_json_set(arena, run, "invocations", json_array()));
    pack_json_set(arena, invocation, "executionSuccessful",
                  json_boolean(pack_outcomes_status(outcomes) != PACK_FAILED));
    log.notifications =
        pack_json_set(arena, invocation, "toolExecutionNotifications", json_array());
    PACK_EACH (outcome, outcomes)
        add_pack(&log, outcome);
    pack_json_print(arena, rendering->out->file, root);
}
