/* Version floors, and the fields that a version makes mandatory. */
#include "format/metadata/history.h"

#include <stdlib.h>

#include "diag/rules/doc.def"

enum {
    MOST_RELATED = 4
};

struct feature {
    const char *name;
    struct pack_span span;
    unsigned minor;
};

struct floors {
    struct pack_sink *sink;
    const struct pack_metadata *metadata;
    PACK_VEC(struct feature) newer; /* the first use of each feature that the version lacks */
    struct pack_map named;
};

unsigned pack_metadata_minor_of(const struct pack_node *version)
{
    const char *text = pack_node_text(version);
    return text ? (unsigned)strtoul(text + 2, NULL, 10) : 0;
}

const char *pack_mark_name(const struct pack_schema_mark *mark)
{
    return mark->key ? mark->key->text : mark->value->text ? mark->value->text : "this entry";
}

struct pack_span pack_mark_span(const struct pack_schema_mark *mark)
{
    return (mark->key ? mark->key : mark->value)->span;
}

static void use_feature(struct floors *floors, const char *name, struct pack_span span,
                        unsigned minor)
{
    struct pack_arena *arena = floors->sink->arena;
    if (minor > floors->metadata->minor && pack_map_add(arena, &floors->named, name))
        PACK_APPEND(arena, floors->newer, (struct feature){name, span, minor});
}

static void note_floor(struct floors *floors, const struct pack_schema_mark *mark)
{
    const struct pack_node *since = pack_node_get(mark->schema, "x-since"), *value = mark->value;
    if (!since || (!value->text && !value->count))
        return;
    if (since->kind != PACK_NODE_MAP)
        use_feature(floors, pack_mark_name(mark), pack_mark_span(mark),
                    pack_metadata_minor_of(since));
    else
        use_feature(floors, value->text, value->span,
                    pack_metadata_minor_of(pack_node_get(since, value->text)));
}

static void note_decision_versions(struct floors *floors)
{
    PACK_EACH_ENTRY (key, profile, pack_node_get(floors->metadata->root, "profiles")) {
        struct pack_name version = pack_node_name_at(profile, "version");
        if (!pack_streq(pack_node_text_at(profile, "kind"), "decision"))
            continue;
        if (pack_streq(version.text, "2"))
            use_feature(floors, "version: '2'", version.span, 14);
        if (pack_streq(version.text, "3"))
            use_feature(floors, "version: '3'", version.span, 15);
    }
}

static void note_direct_audio(struct floors *floors)
{
    const struct pack_node *root = floors->metadata->root;
    const struct pack_node *result =
        pack_node_at(pack_node_path(root, "preprocessing.audio.outputs"), 0);
    struct pack_name name = pack_node_name_at(result, "name");
    const struct pack_node *input =
        pack_node_get(pack_node_path(root, "pipeline.workflow.inputs"), name.text);
    if (pack_streq(pack_node_text(pack_node_path(input, "role.role")), "media"))
        use_feature(floors, "preprocessing.audio", name.span, PACK_DIRECT_AUDIO_MINOR);
}

/* Raising the version once mends them all, so they are one finding. */
static void report_floors(const struct floors *floors)
{
    struct pack_sink *sink = floors->sink;
    const struct feature *newest = NULL;
    PACK_EACH (feature, floors->newer) {
        if (!newest || feature->minor > newest->minor)
            newest = feature;
    }
    if (!newest)
        return;
    const struct pack_node *declared = pack_node_get(floors->metadata->root, "schema_version");
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_doc_version_too_low, newest->span,
                    "`%s` as written here needs schema version 1.%u, but the document %s 1.%u",
                    newest->name, newest->minor,
                    declared ? "declares" : "declares none, which means", floors->metadata->minor);
    pack_diag_help(sink, diag, "set `schema_version: v1.%u`", newest->minor);
    if (declared)
        pack_diag_relate(sink, diag, declared->span, "the version is declared here");
    PACK_EACH (feature, floors->newer) {
        if (feature != newest && diag->related.count < MOST_RELATED)
            pack_diag_relate(sink, diag, feature->span, "`%s` needs 1.%u", feature->name,
                             feature->minor);
    }
}

/* An object that lacks several such fields, or many objects that lack one, are one finding. */
static void require_fields(struct floors *floors, const struct pack_schema_mark *mark)
{
    struct pack_sink *sink = floors->sink;
    struct pack_strings missing = {0};
    unsigned since = 0;
    PACK_EACH_ENTRY (key, field, pack_node_get(mark->schema, "x-required-since")) {
        since = pack_metadata_minor_of(field);
        if (since <= floors->metadata->minor && !pack_node_get(mark->value, key->text))
            PACK_APPEND(sink->arena, missing, key->text);
    }
    if (!missing.count)
        return;
    const char *cause =
        pack_format(sink->arena, "lacking %p %s", (const void *)floors->metadata, missing.items[0]);
    pack_report_repeat(sink, cause, &pack_rule_doc_missing_key, pack_mark_span(mark),
                       "`%s` lacks %s, which version 1.%u and later require", pack_mark_name(mark),
                       pack_quote_list(sink->arena, &missing, missing.count), since);
}

void pack_metadata_check_floors(struct pack_sink *sink, const struct pack_metadata *metadata,
                                const struct pack_schema_marks *marks)
{
    struct floors floors = {.sink = sink, .metadata = metadata};
    PACK_EACH (mark, *marks) {
        note_floor(&floors, mark);
        require_fields(&floors, mark);
    }
    note_decision_versions(&floors);
    note_direct_audio(&floors);
    report_floors(&floors);
}
