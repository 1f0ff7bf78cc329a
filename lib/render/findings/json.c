/* Findings for scripts. schemas/output/validate.schema.json describes it. */
#include "render/json.h"
#include "render/findings/formats.h"

static void set_position(struct pack_arena *arena, json_t *object, const char *key, uint32_t number)
{
    pack_json_set(arena, object, key, number ? json_integer(number) : json_null());
}

void pack_json_set_place(struct pack_arena *arena, json_t *object, struct pack_span span)
{
    pack_json_set_text(arena, object, "file", span.file ? span.file : ".");
    set_position(arena, object, "line", span.line);
    set_position(arena, object, "column", span.line && !span.column ? 1 : span.column);
}

static void add_finding(struct pack_arena *arena, json_t *list, const struct pack_finding *finding)
{
    json_t *object = pack_json_append(arena, list, json_object());
    pack_json_set_text(arena, object, "rule", finding->rule->id);
    pack_json_set_text(arena, object, "severity", pack_severity_name(finding->severity));
    pack_json_set_text(arena, object, "message", pack_finding_message(arena, finding));
    pack_json_set_place(arena, object, finding->place.span);
    pack_json_set_text(arena, object, "help", finding->help);
    json_t *places = pack_json_set(arena, object, "related", json_array());
    PACK_EACH (related, finding->related) {
        json_t *place = pack_json_append(arena, places, json_object());
        pack_json_set_text(arena, place, "message", related->label);
        pack_json_set_place(arena, place, related->span);
    }
    pack_json_set_count(arena, object, "count", 1 + finding->more);
    pack_json_set(arena, object, "fixable", json_boolean(finding->edits.count));
}

void pack_json_set_outcome(struct pack_arena *arena, json_t *object,
                           const struct pack_outcome *outcome)
{
    pack_json_set_text(arena, object, "path", outcome->path);
    if (outcome->revision)
        pack_json_set_text(arena, object, "revision", outcome->revision);
    pack_json_set_text(arena, object, "verdict", pack_outcome_verdict(outcome));
    if (outcome->failure)
        pack_json_set_text(arena, object, "error", outcome->failure);
    json_t *findings = pack_json_set(arena, object, "diagnostics", json_array());
    PACK_EACH (finding, outcome->findings)
        add_finding(arena, findings, finding);
    json_t *checked = pack_json_set(arena, object, "checked", json_object());
    PACK_EACH (tally, outcome->checked)
        pack_json_set_count(arena, checked, tally->what, tally->count);
    json_t *unchecked = pack_json_set(arena, object, "not_checked", json_array());
    PACK_EACH (entry, outcome->unchecked) {
        json_t *item = pack_json_append(arena, unchecked, json_object());
        pack_json_set_text(arena, item, "what", entry->what);
        pack_json_set_text(arena, item, "reason", entry->reason);
    }
    pack_json_set_count(arena, object, "hidden", outcome->hidden);
    pack_json_set_count(arena, object, "fixable", outcome->mendable);
}

void pack_render_json(const struct pack_rendering *rendering, struct pack_outcomes outcomes)
{
    struct pack_arena *arena = rendering->arena;
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", PACK_VALIDATE_SCHEMA);
    PACK_EACH (outcome, outcomes) {
        if (outcome->failure && !json_object_get(root, "error"))
            pack_json_set_text(arena, root, "error", outcome->failure);
    }
    json_t *packs = pack_json_set(arena, root, "packs", json_array());
    PACK_EACH (outcome, outcomes)
        pack_json_set_outcome(arena, pack_json_append(arena, packs, json_object()), outcome);
    pack_json_print(arena, rendering->out->file, root);
}
