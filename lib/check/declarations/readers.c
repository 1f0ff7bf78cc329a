/* Whether the released onnx-genai, or the one that the target names, reads the document at all. */
#include "check/declarations/declarations.h"
#include "runtime/target.h"

#include "base/number.h"
#include "base/option.h"
#include "base/text.h"
#include "diag/rules/doc.def"

#define NEWEST_READER "0.1.0.dev6"

enum {
    LAST_BEFORE_WORKFLOWS = 4, /* each counts the releases 0.1.0.devN */
    NEWEST = 6,
};

/* The N of 0.1.0.devN; beyond NEWEST for any other version. */
static uint64_t release_of(const char *version)
{
    static const char series[] = "0.1.0.dev";
    uint64_t number;
    return pack_starts_with(version, series) &&
                   pack_parse_uint(version + sizeof series - 1, &number)
               ? number
               : UINT64_MAX;
}

static void report_old_dialect(struct pack_check *check, const char *wanted)
{
    const struct pack_metadata *metadata = check->program->metadata;
    const char *reader = wanted ? wanted : NEWEST_READER ", the newest release,";
    struct pack_diag *diag;
    if (metadata->mobius)
        diag = pack_report(
            check->sink, &pack_rule_doc_mobius, metadata->mobius->span,
            "Mobius 0.1.0 wrote this document, in a dialect of its own that onnx-genai %s refuses",
            reader);
    else if (pack_dialect_trait(metadata->dialect))
        diag =
            pack_report(check->sink, &pack_rule_doc_old_dialect, metadata->dialect_span,
                        "the document is in an older dialect, with %s, which onnx-genai %s refuses",
                        pack_dialect_trait(metadata->dialect), reader);
    else if (metadata->retired)
        diag = pack_report(check->sink, &pack_rule_doc_old_dialect, metadata->retired->span,
                           "the document has `%s` in a form that onnx-genai %s refuses",
                           metadata->retired->text, reader);
    else
        return;
    pack_diag_help(
        check->sink, diag,
        "`pack fix` migrates it, with " PACK_OPTION(target) " onnx-genai=" NEWEST_READER);
    if (wanted)
        diag->severity = PACK_ERROR;
}

/* The reader counts the mark as a column. That does no harm if the first line is blank or a
 * comment, or if the document has one key or is in braces. */
static void check_byte_order_mark(struct pack_check *check, const char *wanted)
{
    const struct pack_metadata *metadata = check->program->metadata;
    const struct pack_slice text = pack_document_read(metadata->file)->text;
    if ((!wanted && metadata->dialect != PACK_DIALECT_C) ||
        pack_ends_with(metadata->file->name, ".json") ||
        strchr("#{\r\n", text.data[pack_text_byte_order_mark(text)]) ||
        (metadata->root->count == 1 && metadata->root->span.line == 1))
        return;
    struct pack_diag *diag = pack_report_byte_order_mark(
        check->sink, &pack_rule_doc_byte_order_mark, metadata->file->path, text,
        pack_format(
            check->arena,
            "the file starts with a byte-order mark, which onnx-genai %s takes for indentation",
            wanted ? wanted : NEWEST_READER));
    if (diag && wanted)
        diag->severity = PACK_ERROR;
}

void pack_check_declared_readers(struct pack_check *check)
{
    const struct pack_target *target = check->options->target;
    const char *wanted = target ? target->onnx_genai : NULL;
    uint64_t release = release_of(wanted);
    if (release > LAST_BEFORE_WORKFLOWS) {
        report_old_dialect(check, wanted);
        check_byte_order_mark(check, wanted);
    }
    if (release <= LAST_BEFORE_WORKFLOWS && check->program->workflow)
        pack_report(check->sink, &pack_rule_doc_reader_too_old,
                    pack_node_key_span(check->program->metadata->root, "pipeline"),
                    "the document has a workflow, and onnx-genai %s reads only `model.io`", wanted);
    else if (release <= NEWEST && check->program->metadata->minor > PACK_FULLY_KNOWN_MINOR)
        pack_report(check->sink, &pack_rule_doc_reader_too_old,
                    pack_node_span(check->program->metadata->root, "schema_version"),
                    "the document declares v1.%u, and onnx-genai %s reads at most v1.%d",
                    check->program->metadata->minor, wanted, PACK_FULLY_KNOWN_MINOR);
}
