/* Telling the dialects apart, and holding a document to its own. */
#include "diag/rule.h"
#include "diag/rules/doc.def"
#include "format/metadata/history.h"

/* After this, only readers of the current dialect accept the declared version. */
enum {
    LAST_SHARED_MINOR = 7
};

static bool is_contract(const struct pack_schema_mark *mark)
{
    return pack_node_key(mark->schema, "x-contract") != NULL;
}

/* By majority, so that one stray or forgotten `rank` is one finding. */
static enum pack_dialect detect(const struct pack_node *root, const struct pack_schema_marks *marks)
{
    const struct pack_node *workflow = pack_node_path(root, "pipeline.workflow");
    if (!pack_node_map_size(workflow))
        return pack_node_path(root, "model.io") ? PACK_DIALECT_L : PACK_DIALECT_ANY;
    size_t ranked = 0, unranked = 0;
    PACK_EACH (mark, *marks) {
        if (is_contract(mark))
            ++*(pack_node_get(mark->value, "rank") ? &ranked : &unranked);
    }
    const struct pack_node *manifest = pack_node_get(workflow, "manifest");
    bool listed = pack_node_key(manifest, "capabilities") != NULL;
    if (ranked > unranked || (ranked == unranked && listed))
        return PACK_DIALECT_A;
    return listed ? PACK_DIALECT_B : PACK_DIALECT_C;
}

static void check_contract(struct pack_sink *sink, const struct pack_metadata *metadata,
                           const struct pack_schema_mark *mark)
{
    bool ranked = metadata->dialect == PACK_DIALECT_A;
    const char *needed = ranked ? "rank" : "shape";
    const struct pack_node *rank = pack_node_get(mark->value, "rank");
    if (rank && metadata->dialect == PACK_DIALECT_B) {
        pack_report(sink, &pack_rule_doc_mixed_dialect, pack_node_key(mark->value, "rank")->span,
                    "this contract has `rank`, but the others have only `shape`");
    } else if (!pack_node_get(mark->value, needed) && !rank && !mark->value->has_rejected) {
        struct pack_diag *diag =
            pack_report(sink, &pack_rule_doc_missing_key, pack_mark_span(mark),
                        "`%s` lacks the required key `%s`", pack_mark_name(mark), needed);
        diag->help = ranked ? "the other contracts have `rank`, so every one needs it"
                            : "give one entry per axis, with `Any` for a free size";
    }
}

static void check_packed_layout(struct pack_sink *sink, const struct pack_schema_mark *mark)
{
    bool has_levels = pack_node_get(mark->value, "levels") != NULL;
    const struct pack_node *offsets = pack_node_key(mark->value, "offsets");
    const struct pack_node *owner = pack_node_key(mark->value, "owner");
    if (has_levels && (offsets || owner))
        pack_report(
            sink, &pack_rule_doc_mixed_dialect, (offsets ? offsets : owner)->span,
            "a `token_packed` layout has both `levels` and the older `offsets` and `owner`");
    else if (!has_levels && !(offsets && owner) && !mark->value->has_rejected)
        pack_report(sink, &pack_rule_doc_missing_key, pack_mark_span(mark),
                    "a `token_packed` layout lacks the required key `%s`",
                    offsets ? "owner"
                    : owner ? "offsets"
                            : "levels");
}

static struct pack_diag *report_retired(struct pack_sink *sink,
                                        const struct pack_metadata *metadata, struct pack_span span,
                                        const char *name, const char *help)
{
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_doc_retired_form, span,
                    "`%s` as written here is retired, and readers of %s refuse it", name,
                    metadata->dialect == PACK_DIALECT_C
                        ? "this dialect"
                        : pack_format(sink->arena, "version 1.%u may", metadata->minor));
    diag->severity = pack_metadata_late_severity(metadata);
    diag->help = help;
    return diag;
}

static void check_retired(struct pack_sink *sink, struct pack_metadata *metadata,
                          const struct pack_schema_mark *mark)
{
    const char *help = pack_node_text_at(mark->schema, "x-retired");
    const struct pack_node *until = pack_node_get(mark->schema, "x-until");
    bool outlived = until && metadata->minor > pack_metadata_minor_of(until);
    /* The older form of `speculative` is reported as a whole. */
    if (!mark->key && !pack_node_path(metadata->root, "speculative.identity"))
        return;
    if (help && (metadata->dialect == PACK_DIALECT_C || outlived))
        report_retired(sink, metadata, pack_mark_span(mark), pack_mark_name(mark), help);
    else if (help && !metadata->retired)
        metadata->retired = mark->key;
}

static void check_current(struct pack_sink *sink, const struct pack_metadata *metadata)
{
    const struct pack_node *speculative = pack_node_get(metadata->root, "speculative");
    if (speculative && metadata->minor < 6 && !pack_node_get(speculative, "identity"))
        report_retired(sink, metadata, pack_node_key(metadata->root, "speculative")->span,
                       "speculative",
                       "declare v1.6, and add `identity`, `version` and `verification`");
}

static void check_ranked(struct pack_sink *sink, const struct pack_metadata *metadata)
{
    const struct pack_node *package = pack_node_get(metadata->root, "package");
    const struct pack_node *tokenizer = pack_node_get(package, "tokenizer");
    /* Numeric ids below 1.2 are a matter of the version, not of these keys. */
    if (metadata->minor >= 2 || !tokenizer || tokenizer->has_rejected ||
        pack_node_path(tokenizer, "special_tokens.eos_token_id"))
        return;
    const char *missing = !pack_node_get(tokenizer, "algorithm")    ? "algorithm"
                          : !pack_node_get(tokenizer, "vocab_size") ? "vocab_size"
                                                                    : NULL;
    if (missing)
        pack_report(sink, &pack_rule_doc_missing_key, pack_node_key(package, "tokenizer")->span,
                    "`package.tokenizer` lacks `%s`, which is required before version 1.2",
                    missing);
}

const char *pack_dialect_trait(enum pack_dialect dialect)
{
    static const char *const traits[] = {[PACK_DIALECT_L] = "`model.io`",
                                         [PACK_DIALECT_A] = "`rank` in contracts",
                                         [PACK_DIALECT_B] = "`manifest.capabilities`",
                                         [PACK_DIALECT_C] = NULL};
    return traits[dialect];
}

static struct pack_span first_trait(const struct pack_metadata *metadata,
                                    const struct pack_schema_marks *marks)
{
    PACK_EACH (mark, *marks) {
        if (metadata->dialect == PACK_DIALECT_A && is_contract(mark) &&
            pack_node_get(mark->value, "rank"))
            return pack_node_key(mark->value, "rank")->span;
    }
    const struct pack_node *key =
        metadata->dialect == PACK_DIALECT_L
            ? pack_node_key(pack_node_get(metadata->root, "model"), "io")
            : pack_node_key(pack_node_path(metadata->root, "pipeline.workflow.manifest"),
                            "capabilities");
    return key ? key->span : metadata->root->span;
}

static void check_version_fits(struct pack_sink *sink, const struct pack_metadata *metadata)
{
    const char *trait = pack_dialect_trait(metadata->dialect);
    if (metadata->minor <= LAST_SHARED_MINOR || !trait)
        return;
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_doc_mixed_dialect,
                    pack_node_name_at(metadata->root, "schema_version").span,
                    "the document has %s, which the known readers of version 1.%u refuse", trait,
                    metadata->minor);
    diag->severity = PACK_WARNING;
}

void pack_metadata_check_dialect(struct pack_sink *sink, struct pack_metadata *metadata,
                                 const struct pack_schema_marks *marks)
{
    metadata->dialect = detect(metadata->root, marks);
    metadata->dialect_span = first_trait(metadata, marks);
    bool has_workflow = metadata->dialect >= PACK_DIALECT_A;
    PACK_EACH (mark, *marks) {
        if (is_contract(mark) && has_workflow)
            check_contract(sink, metadata, mark);
        else if (pack_node_key(mark->schema, "x-packed"))
            check_packed_layout(sink, mark);
        else
            check_retired(sink, metadata, mark);
    }
    if (metadata->dialect == PACK_DIALECT_C)
        check_current(sink, metadata);
    if (metadata->dialect == PACK_DIALECT_A)
        check_ranked(sink, metadata);
    check_version_fits(sink, metadata);
}
