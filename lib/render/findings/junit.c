/* Findings as JUnit XML: a suite for each pack, and a case for each finding, for each thing not
 * checked, and for the verdict of a pack that no finding fails. */
#include "render/findings/formats.h"

struct totals {
    size_t tests, failures, errors, skipped;
};

struct writer {
    struct pack_arena *arena;
    FILE *file;
    const struct pack_outcome *outcome;
};

/* Inert text holds none of the characters that XML forbids. */
static const char *xml(const struct writer *writer, const char *raw)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&apos;", ['<'] = "&lt;", ['>'] = "&gt;"};
    struct pack_buffer escaped = {.arena = writer->arena};
    for (const char *text = pack_inert(writer->arena, raw); *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < PACK_COUNT_OF(entities) && entities[byte])
            pack_buffer_puts(&escaped, entities[byte]);
        else
            pack_buffer_putc(&escaped, *text);
    }
    return pack_buffer_text(&escaped);
}

static void add_totals(struct totals *totals, const struct pack_outcome *outcome)
{
    totals->tests +=
        outcome->findings.count + outcome->unchecked.count + (outcome->status != PACK_INVALID);
    PACK_EACH (finding, outcome->findings)
        totals->failures += finding->fails;
    totals->errors += outcome->status == PACK_FAILED;
    totals->skipped += outcome->unchecked.count + (outcome->status == PACK_UNSUPPORTED);
}

static void open_group(FILE *file, const char *tag, const char *name, struct totals totals)
{
    fprintf(file, "%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            tag, name, totals.tests, totals.failures, totals.errors, totals.skipped);
}

/* `kind` is NULL for a case that passes. */
static void print_case(const struct writer *writer, const char *name, const char *kind,
                       const char *message)
{
    fprintf(writer->file, "    <testcase classname=\"%s\" name=\"%s\">",
            xml(writer, writer->outcome->path), xml(writer, name));
    if (kind)
        fprintf(writer->file, "<%s message=\"%s\"/>", kind, xml(writer, message));
    fputs("</testcase>\n", writer->file);
}

/* GitLab keeps only the first case of a name, so the name holds the message. */
static void print_finding(const struct writer *writer, const struct pack_finding *finding)
{
    FILE *file = writer->file;
    const char *message = xml(writer, pack_finding_message(writer->arena, finding));
    const char *place = xml(writer, pack_place_name(writer->arena, &finding->place));
    fprintf(file, "    <testcase classname=\"%s\" name=\"%s: %s: %s\" file=\"%s\">\n",
            xml(writer, writer->outcome->path), finding->rule->id, place, message,
            xml(writer, finding->place.on_disk));
    if (finding->fails)
        fprintf(file, "      <failure type=\"%s\" message=\"%s\">", finding->rule->id, message);
    else
        fputs("      <system-out>", file);
    fprintf(file, "%s: %s[%s]: %s\n", place, pack_severity_name(finding->severity),
            finding->rule->id, message);
    PACK_EACH (related, finding->related)
        fprintf(file, "note: %s: %s\n", xml(writer, pack_place_name(writer->arena, related)),
                xml(writer, related->label));
    fprintf(file, "help: %s</%s>\n    </testcase>\n", xml(writer, finding->help),
            finding->fails ? "failure" : "system-out");
}

static void print_suite(const struct writer *writer)
{
    const struct pack_outcome *outcome = writer->outcome;
    struct totals totals = {0};
    add_totals(&totals, outcome);
    open_group(writer->file, "  <testsuite", xml(writer, outcome->path), totals);
    if (outcome->status == PACK_OK)
        print_case(writer, "verdict", NULL, NULL);
    else if (outcome->status == PACK_FAILED)
        print_case(writer, "verdict", "error", outcome->failure);
    else if (outcome->status == PACK_UNSUPPORTED)
        print_case(writer, "verdict", "skipped", "the pack cannot be judged here");
    PACK_EACH (finding, outcome->findings)
        print_finding(writer, finding);
    PACK_EACH (entry, outcome->unchecked)
        print_case(writer, pack_format(writer->arena, "not checked: %s", entry->what), "skipped",
                   entry->reason);
    fputs("  </testsuite>\n", writer->file);
}

void pack_render_junit(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    FILE *file = rendering->out->file;
    struct totals totals = {0};
    PACK_EACH (outcome, *outcomes)
        add_totals(&totals, outcome);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
    open_group(file, "<testsuites", "pack validate", totals);
    PACK_EACH (outcome, *outcomes)
        print_suite(&(struct writer){rendering->arena, file, outcome});
    fputs("</testsuites>\n", file);
}
