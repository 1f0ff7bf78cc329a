/* Findings for scripts. schemas/output/validate.schema.json describes it. */
#include "render/findings/formats.h"

void pack_write_place(struct pack_json *json, struct pack_span span)
{
    pack_write_text(json, "file", span.file ? span.file : ".");
    if (span.line) {
        pack_write_count(json, "line", span.line);
        pack_write_count(json, "column", span.column ? span.column : 1);
    } else {
        pack_write_null(json, "line");
        pack_write_null(json, "column");
    }
}

static void write_finding(struct pack_arena *arena, struct pack_json *json,
                          const struct pack_finding *finding)
{
    pack_write_object(json, NULL);
    pack_write_text(json, "rule", finding->rule->id);
    pack_write_text(json, "severity", pack_severity_name(finding->severity));
    pack_write_text(json, "message", pack_finding_message(arena, finding));
    pack_write_place(json, finding->place.span);
    pack_write_text(json, "help", finding->help);
    pack_write_array(json, "related");
    PACK_EACH (related, finding->related) {
        pack_write_object(json, NULL);
        pack_write_text(json, "message", related->label);
        pack_write_place(json, related->span);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_count(json, "count", 1 + finding->more);
    pack_write_bool(json, "fixable", finding->edits.count);
    pack_write_end(json);
}

void pack_write_outcome(struct pack_arena *arena, struct pack_json *json,
                        const struct pack_outcome *outcome)
{
    pack_write_text(json, "path", outcome->path);
    if (outcome->revision)
        pack_write_text(json, "revision", outcome->revision);
    pack_write_text(json, "verdict", pack_outcome_verdict(outcome));
    if (outcome->failure)
        pack_write_text(json, "error", outcome->failure);
    pack_write_array(json, "diagnostics");
    PACK_EACH (finding, outcome->findings)
        write_finding(arena, json, finding);
    pack_write_end(json);
    pack_write_object(json, "checked");
    PACK_EACH (tally, outcome->checked)
        pack_write_count(json, tally->what, tally->count);
    pack_write_end(json);
    pack_write_array(json, "not_checked");
    PACK_EACH (entry, outcome->unchecked) {
        pack_write_object(json, NULL);
        pack_write_text(json, "what", entry->what);
        pack_write_text(json, "reason", entry->reason);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_count(json, "hidden", outcome->hidden);
    pack_write_count(json, "fixable", outcome->mendable);
}

void pack_render_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    struct pack_json *json = pack_render_document(rendering, "pack.validate/1");
    PACK_EACH (outcome, *outcomes) {
        if (outcome->failure) {
            pack_write_text(json, "error", outcome->failure);
            break;
        }
    }
    pack_write_array(json, "packs");
    PACK_EACH (outcome, *outcomes) {
        pack_write_object(json, NULL);
        pack_write_outcome(rendering->arena, json, outcome);
        pack_write_end(json);
    }
    pack_write_end(json);
    pack_write_end(json);
}
