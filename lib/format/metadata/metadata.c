#include "format/metadata/metadata.h"

#include <string.h>

#include "base/number.h"
#include "diag/rules/doc.def"
#include "diag/rules/limit.def"
#include "diag/suggest.h"
#include "format/metadata/history.h"
#include "format/metadata/limits.h"

enum pack_severity pack_metadata_late_severity(const struct pack_metadata *metadata)
{
    return metadata->dialect == PACK_DIALECT_C ? PACK_ERROR : PACK_WARNING;
}

/* Findings quote names, and many may quote the same one. */
static bool is_within_limits(struct pack_sink *sink, const struct pack_node *node, bool is_key)
{
    size_t limit = is_key ? PACK_MAX_METADATA_KEY : PACK_MAX_METADATA_STRING;
    if (node->text && strlen(node->text) > limit) {
        pack_report(sink, &pack_rule_limit_exceeded, node->span,
                    "a %s is longer than the limit of %zu bytes", is_key ? "key" : "string", limit);
        return false;
    }
    for (size_t i = 0; i < node->count; i++) {
        if ((node->keys && !is_within_limits(sink, node->keys[i], true)) ||
            !is_within_limits(sink, node->items[i], false))
            return false;
    }
    return true;
}

static bool parse_version(struct pack_arena *arena, const char *text, uint64_t *major,
                          uint64_t *minor)
{
    static const char space[] = " \t\r\n";
    char *number = pack_strdup(arena, text + strspn(text, space));
    for (size_t end = strlen(number); end && strchr(space, number[end - 1]); end--)
        number[end - 1] = '\0';
    number += *number == 'v';
    char *dot = strchr(number, '.');
    if (dot)
        *dot = '\0';
    return pack_parse_uint(number, major) && (!dot || pack_parse_uint(dot + 1, minor)) &&
           *major <= UINT32_MAX && *minor <= UINT32_MAX;
}

static void report_unreadable_version(struct pack_sink *sink, const struct pack_node *version)
{
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_doc_version_unreadable, version->span,
                    "`schema_version` is %s, but must be a string such as `v1.2`",
                    pack_node_describe(sink->arena, version));
    if (version->kind == PACK_NODE_INT || version->kind == PACK_NODE_REAL)
        pack_diag_help(sink, diag, "write `v%.40s`", version->text);
}

/* Under a misspelt key too: that is one mistake, not one for each feature of the version. */
static const struct pack_node *find_version(const struct pack_node *root)
{
    static const char key[] = "schema_version";
    if (pack_node_key(root, key))
        return pack_node_get(root, key);
    PACK_EACH_ENTRY (name, item, root) {
        struct pack_suggestion nearest = {.wanted = name->text};
        pack_suggest_offer(&nearest, key);
        if (nearest.best)
            return item;
    }
    return NULL;
}

/* Comes before all else: the fields of another version cannot be checked. */
static bool pass_version_gate(struct pack_sink *sink, struct pack_metadata *metadata)
{
    const struct pack_node *version = find_version(metadata->root);
    uint64_t major = 1, minor = 0;
    if (version && (version->kind != PACK_NODE_STRING ||
                    !parse_version(sink->arena, version->text, &major, &minor))) {
        report_unreadable_version(sink, version);
        return false;
    }
    metadata->minor = (unsigned)minor;
    if (!version || (major == 1 && minor <= PACK_NEWEST_MINOR))
        return true;
    if (major == 0) {
        pack_report(sink, &pack_rule_doc_version_unreadable, version->span,
                    "there is no schema version `%s`; the first is `v1.0`", version->text);
        return false;
    }
    pack_report(sink, &pack_rule_doc_version_newer, version->span,
                "schema version `%s` is newer than v1.%d, the newest that this release reads",
                version->text, PACK_NEWEST_MINOR);
    pack_not_checked(sink, metadata->file->path, "its schema version is newer than v1.%d",
                     PACK_NEWEST_MINOR);
    sink->undetermined = true;
    return false;
}

/* Dialect P shares next to nothing with the rest, so it is one finding. */
static bool refuse_pre_workflow(struct pack_sink *sink, const struct pack_metadata *metadata)
{
    const struct pack_node *pipeline = pack_node_get(metadata->root, "pipeline");
    if (pack_node_key(pipeline, "workflow"))
        return false;
    PACK_EACH_ENTRY (key, item, pipeline) {
        if (!pack_is_one_of(key->text, "models strategy dataflow phases"))
            continue;
        pack_report(sink, &pack_rule_doc_pre_workflow, key->span,
                    "`pipeline.%s` is from the retired form that came before `pipeline.workflow`%s",
                    key->text, metadata->mobius ? ", as Mobius 0.1.0 writes it" : "");
        return true;
    }
    return false;
}

static void refuse_io_beside_pipeline(struct pack_sink *sink, struct pack_metadata *metadata)
{
    const struct pack_node *root = metadata->root;
    const struct pack_node *model = pack_node_get(root, "model");
    const struct pack_node *key = pack_node_key(model, "io");
    if (!pack_node_get(model, "io") || !pack_node_get(root, "pipeline"))
        return;
    struct pack_diag *diag = pack_report(sink, &pack_rule_doc_io_beside_pipeline, key->span,
                                         "`model.io` and `pipeline` both describe the ports");
    pack_diag_relate(sink, diag, pack_node_key(root, "pipeline")->span, "`pipeline` is here");
    metadata->root = pack_node_without(sink->arena, root, "model", "io");
}

static void check_open_value(struct pack_sink *sink, const struct pack_metadata *metadata,
                             const struct pack_schema_mark *mark)
{
    struct pack_strings names = {0};
    PACK_EACH_ITEM (known, pack_node_get(mark->schema, "examples")) {
        if (pack_streq(known->text, mark->value->text))
            return;
        PACK_APPEND(sink->arena, names, known->text);
    }
    struct pack_diag *diag = pack_report(sink, &pack_rule_doc_unknown_value, mark->value->span,
                                         "`%.200s` is not a known value of `%s`", mark->value->text,
                                         pack_mark_name(mark));
    if (!pack_suggest_affordable(sink) ||
        pack_diag_suggest_among(sink, diag, mark->value->text, names))
        return;
    pack_diag_help(sink, diag, "the known values are %s",
                   pack_quote_list(sink->arena, &names, names.count));
    if (metadata->minor > PACK_FULLY_KNOWN_MINOR)
        diag->severity = PACK_NOTE;
}

static void check_structure(struct pack_sink *sink, struct pack_metadata *metadata)
{
    struct pack_schema_marks marks = {0};
    const struct pack_schema_options options = {
        .unknown_key = &pack_rule_doc_unknown_key,
        .ignored_key = &pack_rule_doc_ignored_key,
        .retired_key = &pack_rule_doc_retired_form,
        .repeated_key = &pack_rule_doc_repeated_key,
        .missing_key = &pack_rule_doc_missing_key,
        .wrong_type = &pack_rule_doc_wrong_type,
        .bad_value = &pack_rule_doc_invalid_value,
        .doubtful_value = &pack_rule_doc_out_of_range,
        .null_is_absent = true,
        .plain_integers = true,
        .yaml = !pack_ends_with(metadata->file->name, ".json"),
        .incomplete = metadata->minor > PACK_FULLY_KNOWN_MINOR,
        .repair = true,
        .marks = &marks,
    };
    metadata->root =
        pack_schema_check(sink, pack_schema_builtin(sink->arena, "inference-metadata.schema.json"),
                          metadata->root, &options);
    pack_metadata_check_floors(sink, metadata, &marks);
    pack_metadata_check_dialect(sink, metadata, &marks);
    PACK_EACH (mark, marks) {
        if (pack_node_key(mark->schema, "x-open"))
            check_open_value(sink, metadata, mark);
    }
    if (options.incomplete)
        pack_not_checked(
            sink, pack_format(sink->arena, "rules added after v1.%d", PACK_FULLY_KNOWN_MINOR),
            "the document declares v1.%u, which is known only in part", metadata->minor);
}

const struct pack_metadata *pack_metadata_read(struct pack_sink *sink, struct pack_file *file)
{
    const struct pack_document *document = pack_document_read(file);
    pack_report_problem(sink, &pack_rule_doc_syntax, &document->problem, (struct pack_span){0});
    if (!document->root || (document->longest_text > PACK_MAX_METADATA_KEY &&
                            !is_within_limits(sink, document->root, false)))
        return NULL;
    struct pack_metadata *metadata = PACK_NEW(sink->arena, struct pack_metadata);
    const struct pack_node *root = document->root;
    *metadata = (struct pack_metadata){.file = file, .root = root};
    if (root->kind == PACK_NODE_NULL) {
        pack_report(sink, &pack_rule_doc_syntax, root->span, "the document is empty");
        return NULL;
    }
    if (pack_ends_with(file->name, ".json"))
        pack_report_byte_order_mark(
            sink, &pack_rule_doc_byte_order_mark, file->path, document->text,
            "the file starts with a byte-order mark, which strict JSON readers refuse");
    if (!pass_version_gate(sink, metadata))
        return NULL;
    metadata->mobius = pack_mobius_sign(root);
    if (refuse_pre_workflow(sink, metadata))
        return NULL;
    if (metadata->mobius)
        metadata->root = pack_mobius_strip(sink->arena, root);
    refuse_io_beside_pipeline(sink, metadata);
    size_t earlier_findings = sink->diags.count;
    check_structure(sink, metadata);
    root = metadata->root;
    pack_count_checked(sink, "documents", 1);
    if (root->has_rejected && sink->diags.count - earlier_findings >= PACK_MAX_FINDINGS_PER_RULE) {
        pack_not_checked(sink, pack_format(sink->arena, "the meaning of `%s`", file->path),
                         "too much of its structure is at fault");
        return NULL;
    }
    return root->kind == PACK_NODE_MAP ? metadata : NULL;
}
