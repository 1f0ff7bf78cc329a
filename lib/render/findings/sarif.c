/* Findings as SARIF 2.1.0, in the shape that GitHub code scanning takes. */
#include <string.h>

#include "base/text.h"
#include "render/findings/annotation.h"
#include "render/findings/formats.h"
#include "store/digest.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

struct log {
    struct pack_arena *arena;
    struct pack_json *json;
    struct pack_map rule_index; /* id to its place among the rules that have results */
    struct pack_map seen;       /* how many results each identity has had */
};

static void write_object_of(struct pack_json *json, const char *name, const char *key,
                            const char *text)
{
    pack_write_object(json, name);
    pack_write_text(json, key, text);
    pack_write_end(json);
}

/* In a message, `{0}` is a placeholder and `[text](target)` a link. */
static void write_message(const struct log *log, const char *text)
{
    struct pack_buffer literal = {.arena = log->arena};
    for (; *text; text++) {
        pack_buffer_putc(&literal, *text);
        if (*text == '{' || *text == '}')
            pack_buffer_putc(&literal, *text);
        else if (pack_starts_with(text, "]("))
            pack_buffer_putc(&literal, ' ');
    }
    write_object_of(log->json, "message", "text", pack_buffer_text(&literal));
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

static void write_location(const struct log *log, const struct pack_place *place)
{
    struct pack_json *json = log->json;
    struct pack_annotation_place at = pack_annotation_place_of(log->arena, place);
    pack_write_object(json, "physicalLocation");
    write_object_of(json, "artifactLocation", "uri", uri_of(log->arena, at.path));
    pack_write_object(json, "region");
    pack_write_count(json, "startLine", at.line);
    pack_write_count(json, "startColumn", at.column);
    pack_write_count(json, "endLine", at.line);
    pack_write_count(json, "endColumn", at.end_column);
    pack_write_end(json);
    pack_write_end(json);
}

static void write_rule_once(struct log *log, const struct pack_rule *rule)
{
    struct pack_arena *arena = log->arena;
    struct pack_json *json = log->json;
    if (pack_map_get(&log->rule_index, rule->id))
        return;
    size_t *index = PACK_NEW(arena, size_t);
    *index = log->rule_index.count;
    pack_map_put(arena, &log->rule_index, rule->id, index);
    pack_write_object(json, NULL);
    pack_write_text(json, "id", rule->id);
    write_object_of(json, "shortDescription", "text", rule->summary);
    write_object_of(json, "fullDescription", "text", rule->reason);
    pack_write_object(json, "help");
    pack_write_text(
        json, "text",
        pack_format(arena, "%s\n\nExample:\n%s\n\n%s", rule->reason, rule->example, rule->remedy));
    pack_write_text(
        json, "markdown",
        pack_format(arena, "%s\n\n```\n%s\n```\n\n%s", rule->reason, rule->example, rule->remedy));
    pack_write_end(json);
    write_object_of(json, "defaultConfiguration", "level", pack_severity_name(rule->severity));
    pack_write_end(json);
}

static void write_tool(struct log *log, const struct pack_outcomes *outcomes)
{
    struct pack_json *json = log->json;
    int outside = json->depth;
    pack_write_object(json, "tool");
    pack_write_object(json, "driver");
    pack_write_text(json, "name", "pack");
    pack_write_text(json, "semanticVersion", PACK_VERSION);
    pack_write_array(json, "rules");
    PACK_EACH (outcome, *outcomes)
        PACK_EACH (finding, outcome->findings)
            write_rule_once(log, finding->rule);
    pack_write_end_to(json, outside);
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

/* The edits of one file follow each other. */
static void write_fix(const struct log *log, const struct pack_finding *finding)
{
    struct pack_json *json = log->json;
    int outside = json->depth;
    pack_write_array(json, "fixes");
    pack_write_object(json, NULL);
    write_object_of(json, "description", "text", "the edit of `pack fix`");
    pack_write_array(json, "artifactChanges");
    int changes = json->depth;
    PACK_EACH (edit, finding->edits) {
        if (edit == finding->edits.items || !pack_streq(edit->place.path, edit[-1].place.path)) {
            const char *path = pack_annotation_place_of(log->arena, &edit->place).path;
            pack_write_end_to(json, changes);
            pack_write_object(json, NULL);
            write_object_of(json, "artifactLocation", "uri", uri_of(log->arena, path));
            pack_write_array(json, "replacements");
        }
        pack_write_object(json, NULL);
        pack_write_object(json, "deletedRegion");
        pack_write_count(json, "byteOffset", edit->place.span.offset);
        pack_write_count(json, "byteLength", edit->place.span.size);
        pack_write_end(json);
        write_object_of(json, "insertedContent", "text", edit->text);
        pack_write_end(json);
    }
    pack_write_end_to(json, outside);
}

static void write_result(struct log *log, const struct pack_finding *finding)
{
    struct pack_arena *arena = log->arena;
    struct pack_json *json = log->json;
    int outside = json->depth;
    const size_t *rule_index = pack_map_get(&log->rule_index, finding->rule->id);
    pack_write_object(json, NULL);
    pack_write_text(json, "ruleId", finding->rule->id);
    pack_write_count(json, "ruleIndex", *rule_index);
    pack_write_text(json, "level", pack_severity_name(finding->severity));
    const char *text =
        pack_annotation_text(arena, &finding->place, pack_finding_message(arena, finding));
    if (finding->help != finding->rule->remedy)
        text = pack_format(arena, "%s; help: %s", text, pack_inert(arena, finding->help));
    write_message(log, text);
    pack_write_array(json, "locations");
    pack_write_object(json, NULL);
    write_location(log, &finding->place);
    pack_write_end_to(json, outside + 1);
    write_object_of(json, "partialFingerprints", "packFinding/v1", fingerprint_of(log, finding));
    if (finding->edits.count && finding->edits.items->place.in_place)
        write_fix(log, finding);
    if (finding->related.count)
        pack_write_array(json, "relatedLocations");
    PACK_EACH (related, finding->related) {
        pack_write_object(json, NULL);
        write_location(log, related);
        pack_write_int(json, "id", related - finding->related.items + 1);
        write_message(log, pack_annotation_text(arena, related, related->label));
        pack_write_end(json);
    }
    pack_write_end_to(json, outside);
}

static void notify(const struct log *log, const char *level, const char *text)
{
    pack_write_object(log->json, NULL);
    pack_write_text(log->json, "level", level);
    write_message(log, pack_inert(log->arena, text));
    pack_write_end(log->json);
}

void pack_render_sarif(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    struct pack_json *json = &(struct pack_json){.out = rendering->out->file};
    struct log log = {rendering->arena, .json = json};
    pack_write_object(json, NULL);
    pack_write_text(json, "$schema", SARIF_SCHEMA);
    pack_write_text(json, "version", "2.1.0");
    pack_write_array(json, "runs");
    pack_write_object(json, NULL);
    write_tool(&log, outcomes);
    pack_write_text(json, "columnKind", "unicodeCodePoints");
    pack_write_array(json, "results");
    PACK_EACH (outcome, *outcomes)
        PACK_EACH (finding, outcome->findings)
            write_result(&log, finding);
    pack_write_end(json);

    pack_write_array(json, "invocations");
    pack_write_object(json, NULL);
    pack_write_bool(json, "executionSuccessful", pack_outcomes_status(*outcomes) != PACK_FAILED);
    pack_write_array(json, "toolExecutionNotifications");
    PACK_EACH (outcome, *outcomes) {
        if (outcome->failure)
            notify(&log, "error", outcome->failure);
        PACK_EACH (entry, outcome->unchecked)
            notify(&log, outcome->status == PACK_UNSUPPORTED ? "warning" : "note",
                   pack_format(log.arena, "%s: not checked: %s (%s)", outcome->path, entry->what,
                               entry->reason));
    }
    pack_write_end_to(json, 0);
}
